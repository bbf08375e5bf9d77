//! A ball against a shape whose nearest point has a closed form.

use super::{Manifold, Point};
use crate::math::{Dimension, Pose, Rotation, Vector, clamp};
use crate::shape::UP;

/// The contact of a ball whose centre is `height` above a surface, along the surface's `normal`.
#[inline(always)]
pub fn above<D: Dimension>(
    centre: D::Vector,
    radius: f32,
    normal: impl FnOnce() -> D::Vector,
    height: f32,
    margin: f32,
) -> Option<Manifold<D>> {
    let depth = radius - height;
    (depth >= -margin).then(|| {
        let normal = normal();
        Manifold::single(
            normal,
            Point { first: centre - normal * radius, second: centre - normal * height, depth, id: 0 },
        )
    })
}

/// A ball against a capsule.
#[inline(always)]
pub fn capsule<D: Dimension>(
    centre: D::Vector,
    radius: f32,
    capsule_radius: f32,
    half_height: f32,
    pose: &Pose<D>,
    margin: f32,
) -> Option<Manifold<D>> {
    let mut offset = pose.inverse_transform_point(centre);
    offset[UP] -= clamp(offset[UP], -half_height, half_height);
    let (direction, distance) = offset.direction_and_length().unwrap_or((D::Vector::unit(0), 0.0));
    above(centre, radius, || pose.rotation.rotate(direction), distance - capsule_radius, margin)
}

/// A ball against a plane.
#[inline(always)]
pub fn plane<D: Dimension>(centre: D::Vector, radius: f32, pose: &Pose<D>, margin: f32) -> Option<Manifold<D>> {
    let normal = pose.rotation.axis(UP);
    above(centre, radius, || normal, normal.dot(centre - pose.position), margin)
}
