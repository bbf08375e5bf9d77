//! A circle and a rectangle, or a sphere and a box: Ericson, *Real-Time Collision Detection*, 5.2.5.

use glam::Vec4;

use super::ball_ball::SQUARE_ROUNDING;
use super::{Cuboid, Point, Touch};
use crate::math::{D3, Dimension, Pose, Quad, Rotation, Vector};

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
    let local = pose.inverse_transform_point(centre);
    let outside = local - local.component_max(-half).component_min(half);
    touch(centre, radius, [local, outside, half], |direction| pose.rotation.rotate(direction), margin)
}

/// The same in space, for a box in triples. Its quaternion need not be normalised, which saves a square root.
#[inline(always)]
pub fn ball_cuboid(centre: Vec4, radius: f32, cuboid: &Cuboid, margin: f32) -> Option<Touch<D3>> {
    let local = cuboid.turn.inverse_rotate(centre - cuboid.centre);
    let seen = [local.truncate(), (local - local.clamp_abs(cuboid.half)).truncate(), cuboid.half.truncate()];
    touch(centre.truncate(), radius, seen, |direction| cuboid.turn.rotate(Vec4::triple(direction)).truncate(), margin)
}

/// In the box's frame, the ball's centre is at `local`, which is `outside` away from the nearest point of the box.
#[inline(always)]
fn touch<D: Dimension>(
    centre: D::Vector,
    radius: f32,
    [local, outside, half]: [D::Vector; 3],
    turn_out: impl FnOnce(D::Vector) -> D::Vector,
    margin: f32,
) -> Option<Touch<D>> {
    let reach = radius + margin;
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
    let height = heights.max_component();
    let axis = if heights[0] == height {
        0
    } else if heights[1] == height {
        1
    } else {
        2
    };
    (V::from_fn(|k| if k == axis { 1f32.copysign(point[k]) } else { 0.0 }), height)
}
