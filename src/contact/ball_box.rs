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
    ball_box_seen(centre, pose.unapply(centre), radius, half, |direction| pose.rotation.apply(direction), margin)
}

/// The same, given the centre in the box's frame as `local`, and a way to turn a direction out of that frame.
#[inline(always)]
pub fn ball_box_seen<D: Dimension>(
    centre: D::Vector,
    local: D::Vector,
    radius: f32,
    half: D::Vector,
    turn_out: impl FnOnce(D::Vector) -> D::Vector,
    margin: f32,
) -> Option<Touch<D>> {
    let reach = radius + margin;
    let outside = local - local.upper(-half).lower(half);
    if outside.length_squared() > reach * reach * SQUARE_ROUNDING {
        return None;
    }
    let (direction, distance) = outside.direction_and_length().unwrap_or_else(|| nearest_face(local, half));
    let normal = turn_out(direction);
    let (first, second) = (centre - normal * radius, centre - normal * distance);
    let point = Point { first, second, depth: radius - distance, id: 0 };
    (distance <= reach).then_some(Touch { normal, point, too_deep: distance <= 0.0 })
}

/// The outward normal of the face nearest to a point in a box, and the point's height over it, which is not positive.
#[inline(always)]
fn nearest_face<V: Vector>(point: V, half: V) -> (V, f32) {
    let heights = point.abs() - half;
    let height = heights.greatest();
    let axis = if heights[0] == height {
        0
    } else if heights[1] == height {
        1
    } else {
        2
    };
    (V::from_fn(|k| if k == axis { 1f32.copysign(point[k]) } else { 0.0 }), height)
}
