//! The first test of a pair that was apart last time: whether the same axis still separates it.

use super::tolerance::ROUNDING;
use crate::math::{Dimension, Pose, Rotation, Vector};
use crate::shape::Convex;

/// An axis is kept while its gap is this share of what it was when found. Then a better one is worth the search.
const MIN_GAP_LEFT: f32 = 0.5;

/// The gap of two shapes along a unit `axis` from the second to the first, if it is more than `margin` and is still most
/// of `found_gap`. That is zero if they were not apart.
#[inline(always)]
pub fn still_separates<D: Dimension>(
    shapes: [&Convex<D>; 2],
    poses: [&Pose<D>; 2],
    axis: D::Vector,
    found_gap: f32,
    margin: f32,
) -> Option<f32> {
    if found_gap == 0.0 {
        return None;
    }
    let first = shapes[0].extent_along(poses[0].rotation.inverse_rotate(-axis));
    let second = shapes[1].extent_along(poses[1].rotation.inverse_rotate(axis));
    let offset = poses[0].position - poses[1].position;
    let rounding = ROUNDING as f32 * (offset.abs().max_component() + shapes[0].size() + shapes[1].size());
    let gap = offset.dot(axis) - (first + second) - rounding;
    (gap > margin && gap > MIN_GAP_LEFT * found_gap).then_some(gap)
}
