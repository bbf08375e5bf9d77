//! Two capsules that touch at one point.

use super::Point;
use super::manifold::NO_FEATURE;
use super::tolerance::{MIN_AXIS_DISTANCE, NEAR_PARALLEL_AXES, ROUNDING};
use crate::math::{Dimension, Pose, Rotation, Segment, Vector, max, min};
use crate::shape::UP;

/// A capsule's radius and half height, and its pose.
pub type Capsule<'a, D> = (f32, f32, &'a Pose<D>);

/// How two capsules lie.
pub enum CapsuleContact<D: Dimension> {
    /// Further apart than the margin, by this distance.
    Apart(f32),
    /// With this normal and this one point.
    At(D::Vector, Point<D>),
    /// Nearly parallel, or with axes that nearly meet. The general method must decide.
    Undecided,
}

/// Finds the nearest points of the axes, as in Christer Ericson's Real-Time Collision Detection.
#[inline(always)]
pub fn capsule_capsule<D: Dimension>(first: Capsule<D>, second: Capsule<D>, margin: f32) -> CapsuleContact<D> {
    let ((radius1, half1, pose1), (radius2, half2, pose2)) = (first, second);
    let (axis1, axis2, offset) = (pose1.rotation.axis(UP), pose2.rotation.axis(UP), pose1.position - pose2.position);
    let cos = axis1.dot(axis2);
    if 1.0 - cos * cos < NEAR_PARALLEL_AXES {
        return CapsuleContact::Undecided;
    }
    let [on_first, on_second] =
        Segment::centred(offset, axis1, half1).closest_to_segment(&Segment::centred(D::Vector::ZERO, axis2, half2));
    let arm = axis1 * on_first;
    match (offset + arm - axis2 * on_second).direction_and_length() {
        Some((normal, distance)) if distance > MIN_AXIS_DISTANCE * (half1 + half2) => {
            let depth = radius1 + radius2 - distance;
            if depth + ROUNDING as f32 * min(radius1 + half1, radius2 + half2) < -margin {
                return CapsuleContact::Apart(-depth);
            }
            let (first, depth) = (pose1.position + (arm - normal * radius1), max(depth, 0.0 - margin));
            CapsuleContact::At(normal, Point { first, second: first + normal * depth, depth, id: NO_FEATURE })
        }
        _ => CapsuleContact::Undecided,
    }
}
