//! Several convex shapes that move as one.

use super::{Hull, InnerBall, Shape, UnitMass};
use crate::bvh::{Bvh, MAX_LEAVES};
use crate::error::{Error, Result, require};
use crate::math::{Aabb, Dimension, Pose, Rotation, Vector, max};
use crate::memory::Buffer;
use crate::sort::ShellSort;

/// Up to this many children, bounds are joined from theirs. Beyond it they are the tree's, turned: looser, but as
/// quick for any number.
const FEW_CHILDREN: usize = 16;

#[derive(Clone, Copy, Debug)]
enum Solid<D: Dimension> {
    Primitive(Shape<'static, D>),
    /// An index into the compound's own hulls.
    Hull(usize),
}

/// Convex children, each in its place. They may overlap.
#[derive(Debug)]
pub struct Compound<D: Dimension> {
    children: Buffer<(Solid<D>, Pose<D>)>,
    hulls: Buffer<Hull<D>>,
    bvh: Bvh<D>,
    bulk: UnitMass<D>,
    bounding_radius: f32,
    mean_child_radius: f32,
    inner_ball: InnerBall<D>,
}

impl<D: Dimension> Compound<D> {
    /// Copies the children, and each hull once however many of them share it. They must be convex and bounded.
    pub fn new(children: &[(Shape<'_, D>, Pose<D>)]) -> Result<Self> {
        require(!children.is_empty(), Error::Degenerate)?;
        require(children.len() <= MAX_LEAVES, Error::Limit)?;
        let mut originals = Buffer::collect(children.iter().filter_map(|(shape, _)| match shape {
            Shape::Hull(hull) => Some(*hull),
            _ => None,
        }))?;
        // The order of the copies shows in no result.
        originals.shell_sort_by_key(|&hull| address(hull));
        let mut last = 0;
        originals.retain(|hull| core::mem::replace(&mut last, address(hull)) != last);

        let (mut hulls, mut own) = (Buffer::with_capacity(originals.len())?, Buffer::with_capacity(children.len())?);
        originals.iter().try_for_each(|hull| hulls.push(hull.try_clone()?))?;
        children.iter().try_for_each(|&(shape, place)| own.push((solid(shape, &originals)?, place)))?;
        let radii = children.iter().map(|(shape, _)| f64::from(shape.bounding_radius()));
        Ok(Self {
            children: own,
            hulls,
            bvh: Bvh::build_sah(&Buffer::collect(children.iter().map(|(shape, place)| shape.aabb(place)))?)?,
            bulk: total_bulk(children)?,
            bounding_radius: children
                .iter()
                .map(|(shape, place)| place.position.length() + shape.bounding_radius())
                .fold(0.0, max),
            mean_child_radius: (radii.sum::<f64>() / children.len() as f64) as f32,
            inner_ball: largest_inner_ball(children),
        })
    }

    /// The child that has this index, for the caller and in the tree, with its place.
    #[inline(always)]
    pub fn child(&self, index: u32) -> (Shape<'_, D>, &Pose<D>) {
        let (solid, place) = &self.children[index as usize];
        match *solid {
            Solid::Primitive(shape) => (shape, place),
            Solid::Hull(hull) => (Shape::Hull(&self.hulls[hull]), place),
        }
    }

    /// The number of its children.
    pub fn child_count(&self) -> usize {
        self.children.len()
    }

    /// Every child, in order.
    pub fn children(&self) -> impl Iterator<Item = (Shape<'_, D>, &Pose<D>)> {
        (0..self.children.len() as u32).map(|index| self.child(index))
    }

    /// Holds the children.
    #[inline(always)]
    pub fn bvh(&self) -> &Bvh<D> {
        &self.bvh
    }

    /// The sum of the children's: where they overlap, both count.
    #[inline(always)]
    pub fn bulk(&self) -> UnitMass<D> {
        self.bulk
    }

    /// No point is further than this from the origin.
    #[inline(always)]
    pub fn bounding_radius(&self) -> f32 {
        self.bounding_radius
    }

    /// The mean of the children's bounding radii.
    #[inline(always)]
    pub fn mean_child_radius(&self) -> f32 {
        self.mean_child_radius
    }

    /// The largest of the children's.
    #[inline(always)]
    pub fn inner_ball(&self) -> InnerBall<D> {
        self.inner_ball
    }

    /// Bounds that hold the compound at `pose`.
    pub fn aabb(&self, pose: &Pose<D>) -> Aabb<D> {
        if self.children.len() > FEW_CHILDREN {
            return self.bvh.aabb().transformed(pose);
        }
        self.children().fold(Aabb::empty(), |all, (shape, place)| all.union(&shape.aabb(&(*pose * *place))))
    }

    /// A point that is furthest along `direction`. It looks at every child.
    pub fn support(&self, direction: D::Vector) -> D::Vector {
        let points = self
            .children()
            .map(|(shape, place)| place.transform_point(shape.support(place.rotation.inverse_rotate(direction))));
        points.reduce(|best, point| if (point - best).dot(direction) > 0.0 { point } else { best }).unwrap_or_default()
    }
}

fn address<D: Dimension>(hull: &Hull<D>) -> usize {
    core::ptr::from_ref(hull).addr()
}

/// A child that borrows nothing. `hulls` are in order of address.
fn solid<D: Dimension>(shape: Shape<'_, D>, hulls: &[&Hull<D>]) -> Result<Solid<D>> {
    Ok(Solid::Primitive(match shape {
        Shape::Ball { radius } => Shape::Ball { radius },
        Shape::Box { half } => Shape::Box { half },
        Shape::Capsule { radius, half_height } => Shape::Capsule { radius, half_height },
        Shape::Cylinder { radius, half_height } => Shape::Cylinder { radius, half_height },
        Shape::Cone { radius, half_height } => Shape::Cone { radius, half_height },
        Shape::Hull(hull) => return Ok(Solid::Hull(hulls.partition_point(|other| address(other) < address(hull)))),
        Shape::Plane | Shape::Mesh(_) | Shape::Compound(_) => return Err(Error::Unsupported),
    }))
}

/// Adds the children up by the parallel axis theorem.
fn total_bulk<D: Dimension>(children: &[(Shape<'_, D>, Pose<D>)]) -> Result<UnitMass<D>> {
    let mut bulks = Buffer::with_capacity(children.len())?;
    children.iter().try_for_each(|(shape, place)| bulks.push(shape.unit_mass()?.transformed(place)))?;
    Ok(sum(&bulks))
}

/// Summing by halves keeps the rounding small, however many there are.
fn sum<D: Dimension>(bulks: &[UnitMass<D>]) -> UnitMass<D> {
    if let [only] = bulks {
        return *only;
    }
    let (first, second) = bulks.split_at(bulks.len() / 2);
    let (first, second) = (sum(first), sum(second));
    let volume = first.volume + second.volume;
    let share = |part: &UnitMass<D>| if volume > 0.0 { (part.volume / volume) as f32 } else { 0.5 };
    let arm = second.centre - first.centre;
    let own = first.unit_inertia * share(&first) + second.unit_inertia * share(&second);
    let gyration = own + D::point_inertia(arm) * (share(&first) * share(&second));
    UnitMass { volume, centre: first.centre + arm * share(&second), unit_inertia: gyration }
}

fn largest_inner_ball<D: Dimension>(children: &[(Shape<'_, D>, Pose<D>)]) -> InnerBall<D> {
    let none = InnerBall { centre: D::Vector::ZERO, radius: -1.0 };
    children.iter().fold(none, |largest, (shape, place)| match shape.inner_ball() {
        InnerBall { centre, radius } if radius > largest.radius => {
            InnerBall { centre: place.transform_point(centre), radius }
        }
        _ => largest,
    })
}
