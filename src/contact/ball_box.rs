//! A circle and a rectangle, or a sphere and a box.

use super::ball_ball::SQUARE_ROUNDING;
use super::{Point, Touch};
use crate::math::{Dimension, Pose, Rotation, Vector};

/// The contact of a ball and a box, unless they are further apart than `margin`. A ball whose centre is in the box
/// leaves by the nearest face.
#[inline(always)]
pub fn ball_box<D: Dimension>(
    centre: D::Vector,
    radius: f32,
    half: D::Vector,
    pose: &Pose<D>,
    margin: f32,
) -> Option<Touch<D>> {
    let (local, reach) = (pose.unapply(centre), radius + margin);
    let outside = local - local.upper(-half).lower(half);
    if outside.length_squared() > reach * reach * SQUARE_ROUNDING {
        return None;
    }
    let (direction, distance) = outside.direction_and_length().unwrap_or_else(|| nearest_face(local, half));
    let normal = pose.rotation.apply(direction);
    let (first, second) = (centre - normal * radius, centre - normal * distance);
    let point = Point { first, second, depth: radius - distance, id: 0 };
    (distance <= reach).then_some(Touch { normal, point, too_deep: distance <= 0.0 })
}

/// The outward normal of the face nearest to a point in a box, and the point's height over it, which is not positive.
#[inline(always)]
fn nearest_face<V: Vector>(point: V, half: V) -> (V, f32) {
    let heights = point.abs() - half;
    let height = heights.greatest();
    let axis = (0..V::AXES).find(|&axis| heights[axis] == height).unwrap_or(0);
    (V::from_fn(|k| if k == axis { 1f32.copysign(point[k]) } else { 0.0 }), height)
}
