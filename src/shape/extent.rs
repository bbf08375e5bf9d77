//! How far a shape extends: support points, bounds, and the balls that hold it and that it holds.

use super::{Convex, InnerBall, Shape, UP};
use crate::math::{Aabb, Dimension, MAX_MAGNITUDE, Pose, Rotation, Vector, max, min, sqrt};

/// The half extents of a disc of unit radius about a unit axis.
#[inline(always)]
fn disc_reach<V: Vector>(axis: V) -> V {
    // 1 - axis[k]² would cancel for a disc that is nearly level.
    V::from_fn(|k| V::from_fn(|other| if other == k { 0.0 } else { axis[other] }).length())
}

impl<D: Dimension> Shape<'_, D> {
    /// A point that is furthest along `direction`, which may have any length. A plane gives its origin.
    #[inline(never)]
    pub fn support(&self, direction: D::Vector) -> D::Vector {
        match *self {
            Self::Mesh(mesh) => mesh.support(direction),
            Self::Compound(compound) => compound.support(direction),
            _ => Convex::of(self).map_or(D::Vector::ZERO, |convex| convex.support(direction)),
        }
    }

    /// Bounds of the shape at `pose`, the least if it is convex. A plane's reach to [`MAX_MAGNITUDE`] wherever it has no end.
    #[inline(never)]
    pub fn aabb(&self, pose: &Pose<D>) -> Aabb<D> {
        let (centre, axis) = (pose.position, || pose.rotation.axis(UP));
        match *self {
            Self::Ball { radius } => Aabb::point(centre).expanded(radius),
            Self::Box { half } => Aabb::from_centre(centre, pose.rotation.rotate_extents(half)),
            Self::Capsule { radius, half_height } => {
                Aabb::from_centre(centre, axis().abs() * half_height + D::Vector::splat(radius))
            }
            Self::Cylinder { radius, half_height } => {
                Aabb::from_centre(centre, axis().abs() * half_height + disc_reach(axis()) * radius)
            }
            Self::Cone { radius, half_height } => {
                let tip = axis() * half_height;
                Aabb::from_centre(centre - tip, disc_reach(axis()) * radius).union(&Aabb::point(centre + tip))
            }
            Self::Plane => {
                let (normal, slope) = (axis(), disc_reach(axis()));
                let end = |k: usize, side: f32| {
                    let is_surface = slope[k] == 0.0 && normal[k] * side > 0.0;
                    if is_surface { centre[k] } else { side * max(MAX_MAGNITUDE, side * centre[k]) }
                };
                Aabb { lower: D::Vector::from_fn(|k| end(k, -1.0)), upper: D::Vector::from_fn(|k| end(k, 1.0)) }
            }
            Self::Hull(hull) => hull.aabb(pose),
            Self::Mesh(mesh) => mesh.bvh().aabb().transformed(pose),
            Self::Compound(compound) => compound.aabb(pose),
        }
    }

    /// The distance from the shape's origin to its furthest point. A plane gives [`MAX_MAGNITUDE`].
    #[inline]
    pub fn bounding_radius(&self) -> f32 {
        match *self {
            Self::Ball { radius } => radius,
            Self::Box { half } => half.length(),
            Self::Capsule { radius, half_height } => radius + half_height,
            Self::Cylinder { radius, half_height } | Self::Cone { radius, half_height } => {
                sqrt(radius * radius + half_height * half_height)
            }
            Self::Plane => MAX_MAGNITUDE,
            Self::Hull(hull) => hull.bounding_radius(),
            Self::Mesh(mesh) => mesh.bounding_radius(),
            Self::Compound(compound) => compound.bounding_radius(),
        }
    }

    /// The largest ball within the shape about its centre of mass, or a compound's child's. A plane or mesh gives its origin.
    #[inline]
    pub fn inner_ball(&self) -> InnerBall<D> {
        let central = |radius| InnerBall { centre: D::Vector::ZERO, radius };
        match *self {
            Self::Ball { radius } | Self::Capsule { radius, .. } => central(radius),
            Self::Box { half } => central(half.min_component()),
            Self::Cylinder { radius, half_height } => central(min(radius, half_height)),
            Self::Cone { radius, half_height } => {
                let slant = max(sqrt(radius * radius + 4.0 * half_height * half_height), f32::MIN_POSITIVE);
                let radius = half_height * min(0.5, 1.5 * radius / slant);
                InnerBall { centre: D::Vector::unit(UP) * (-0.5 * half_height), radius }
            }
            Self::Plane | Self::Mesh(_) => central(0.0),
            Self::Hull(hull) => hull.inner_ball(),
            Self::Compound(compound) => compound.inner_ball(),
        }
    }
}
