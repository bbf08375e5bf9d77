//! One convex piece against another: the choice of method for each pair of kinds.

use super::{Manifold, ball, ball_ball, ball_box};
use crate::math::{Dimension, Pose, Vector, max, min};
use crate::shape::{Hull, Shape};

/// A gap of less than this share of the smaller shape's size is rounding, and counts as touching.
pub(super) const ROUNDING: f64 = 1e-6;

/// Points and depths closer than this share of the smaller shape's size are alike when a manifold's points are chosen.
/// It is well above the jitter of a body at rest, so that the choice does not flicker.
pub(super) const SLACK: f64 = 1e-4;

/// A convex [`Shape`], or one triangle of a mesh.
#[derive(Clone, Copy, Debug)]
pub enum Convex<'a, D: Dimension> {
    Ball {
        radius: f32,
    },
    Box {
        half: D::Vector,
    },
    Capsule {
        radius: f32,
        half_height: f32,
    },
    Cylinder {
        radius: f32,
        half_height: f32,
    },
    Cone {
        radius: f32,
        half_height: f32,
    },
    Plane,
    Hull(&'a Hull<D>),
    /// A segment in 2D. It has two sides and no thickness.
    Triangle(&'a D::PerAxis<D::Vector>),
}

impl<'a, D: Dimension> Convex<'a, D> {
    /// The shape, if it is convex.
    #[inline(always)]
    pub fn of(shape: &Shape<'a, D>) -> Option<Self> {
        Some(match *shape {
            Shape::Ball { radius } => Self::Ball { radius },
            Shape::Box { half } => Self::Box { half },
            Shape::Capsule { radius, half_height } => Self::Capsule { radius, half_height },
            Shape::Cylinder { radius, half_height } => Self::Cylinder { radius, half_height },
            Shape::Cone { radius, half_height } => Self::Cone { radius, half_height },
            Shape::Plane => Self::Plane,
            Shape::Hull(hull) => Self::Hull(hull),
            Shape::Mesh(_) | Shape::Compound(_) => return None,
        })
    }

    /// Roughly the greatest half extent. Tolerances scale with it.
    #[inline(always)]
    pub(super) fn size(&self) -> f32 {
        match *self {
            Self::Ball { radius } => radius,
            Self::Box { half } => half.greatest(),
            Self::Capsule { radius, half_height } => radius + half_height,
            Self::Cylinder { radius, half_height } | Self::Cone { radius, half_height } => max(radius, half_height),
            Self::Plane => f32::INFINITY,
            Self::Hull(hull) => max(hull.reach() - hull.inner_ball().centre.length(), hull.inner_ball().radius),
            Self::Triangle(corners) => {
                0.5 * (corners[1] - corners[0]).abs().upper((corners[D::AXES - 1] - corners[0]).abs()).greatest()
            }
        }
    }

    /// How far the surface stands off the core. A ball's core is a point, a capsule's a segment, any other's itself.
    #[inline(always)]
    pub(super) fn rounding(&self) -> f64 {
        match *self {
            Self::Ball { radius } | Self::Capsule { radius, .. } => radius.into(),
            _ => 0.0,
        }
    }
}

/// Which points of a contact the caller needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// The deepest or nearest, as exactly as it can be had. There may be others.
    Deepest,
    /// Enough to rest on.
    All,
}

/// The contact geometry that differs between the dimensions.
pub trait Narrowphase: Dimension {
    /// The box test: the least overlap along a separating axis, and the contact there if any points face each other.
    /// `None` when an axis shows a gap wider than `margin`.
    fn boxes(
        first: Self::Vector,
        first_pose: &Pose<Self>,
        second: Self::Vector,
        second_pose: &Pose<Self>,
        margin: f32,
    ) -> Option<(f32, Option<Manifold<Self>>)>;

    /// Gives `corner` the place and a lasting name of up to 32 corners, in order round it, of the face or line of a box,
    /// hull, cylinder or cone that looks most nearly along the unit vector `toward`.
    fn face(
        shape: &Convex<Self>,
        rotation: Self::Rotation,
        toward: Self::Vector,
        corner: impl FnMut(Self::Vector, u32),
    );

    /// The contact of any pair but two balls or two planes. Only `first` may be a ball, and only `second` a plane.
    fn contact(
        first: &Convex<Self>,
        first_pose: &Pose<Self>,
        second: &Convex<Self>,
        second_pose: &Pose<Self>,
        margin: f32,
        wanted: Wanted,
    ) -> Option<Manifold<Self>>;
}

/// How far apart two shapes are, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Separation<D: Dimension> {
    /// In overlap it is negative: minus the length of the shortest move that parts the shapes.
    pub distance: f32,
    /// Of unit length, from the second shape to the first.
    pub normal: D::Vector,
    /// The nearest or deepest point of the first shape.
    pub first: D::Vector,
    /// That of the second: `first - second` is `distance` times `normal`.
    pub second: D::Vector,
    /// As in [`Manifold`].
    pub child: [u32; 2],
    /// As in [`Manifold`].
    pub triangle: [u32; 2],
}

impl<D: Dimension> Separation<D> {
    /// The separation of the same shapes in the other order.
    pub fn flipped(self) -> Self {
        let Self { distance, normal, first, second, child: [a, b], triangle: [c, d] } = self;
        Self { distance, normal: -normal, first: second, second: first, child: [b, a], triangle: [d, c] }
    }
}

/// The contact of two convex pieces. `None` when they are further apart than `margin`, and for two planes.
#[inline(always)]
pub fn collide_convex<D: Narrowphase>(
    first: &Convex<D>,
    first_pose: &Pose<D>,
    second: &Convex<D>,
    second_pose: &Pose<D>,
    margin: f32,
) -> Option<Manifold<D>> {
    in_either_order(first, first_pose, second, second_pose, margin, Wanted::All)
}

/// The separation of two convex pieces. `None` when it is more than `limit`, which may be infinite, and for two planes.
pub fn distance_convex<D: Narrowphase>(
    first: &Convex<D>,
    first_pose: &Pose<D>,
    second: &Convex<D>,
    second_pose: &Pose<D>,
    limit: f32,
) -> Option<Separation<D>> {
    let manifold = in_either_order(first, first_pose, second, second_pose, limit, Wanted::Deepest)?;
    let point = manifold.points().iter().reduce(|best, point| if point.depth > best.depth { point } else { best })?;
    let Manifold { normal, child, triangle, .. } = manifold;
    Some(Separation { distance: 0.0 - point.depth, normal, first: point.first, second: point.second, child, triangle })
}

fn in_either_order<D: Narrowphase>(
    first: &Convex<D>,
    first_pose: &Pose<D>,
    second: &Convex<D>,
    second_pose: &Pose<D>,
    margin: f32,
    wanted: Wanted,
) -> Option<Manifold<D>> {
    let swap = match (first, second) {
        (Convex::Plane, Convex::Plane) => return None,
        (Convex::Ball { .. }, _) => false,
        (Convex::Plane, _) | (_, Convex::Ball { .. }) => true,
        _ => false,
    };
    let (first, first_pose, second, second_pose) =
        if swap { (second, second_pose, first, first_pose) } else { (first, first_pose, second, second_pose) };
    let centre = first_pose.position;
    let mut manifold = match (*first, *second) {
        (Convex::Ball { radius }, Convex::Ball { radius: other }) => {
            return Some(ball_ball(centre, radius, second_pose.position, other, margin)?.manifold());
        }
        (Convex::Ball { radius }, Convex::Box { half }) => {
            Some(ball_box(centre, radius, half, second_pose, margin)?.manifold())
        }
        (Convex::Box { half }, Convex::Box { half: other }) if wanted == Wanted::All => {
            let (depth, manifold) = D::boxes(half, first_pose, other, second_pose, margin)?;
            // Across a gap, the nearest points may be corners or edges that no separating axis joins.
            let slack = SLACK as f32 * min(half.greatest(), other.greatest());
            if depth >= 0.0 || manifold.as_ref().is_some_and(|manifold| manifold.depth() >= depth - slack) {
                return manifold;
            }
            D::contact(first, first_pose, second, second_pose, margin, wanted)
        }
        (Convex::Ball { radius }, Convex::Capsule { radius: other, half_height }) => {
            ball::capsule(centre, radius, other, half_height, second_pose, margin)
        }
        (Convex::Ball { radius }, Convex::Plane) => ball::plane(centre, radius, second_pose, margin),
        _ => D::contact(first, first_pose, second, second_pose, margin, wanted),
    };
    if swap && let Some(manifold) = &mut manifold {
        manifold.flip();
    }
    manifold
}
