//! The first time of impact of two moving, turning shapes.
//!
//! Shapes that only touch do not stop each other: one must go on to sink into the other. So a crate slides along a
//! floor, and across the seam to the next tile.

use super::pair::Outcome;
use super::sweep_mesh::composite;
use super::time_of_impact::sweep_convex;
use super::{Hit, Motion, linear};
use crate::collision::{Convex, NarrowPhase};
use crate::math::Vector;
use crate::shape::Shape;

/// When `first` runs into `second`, up to time `limit`. Two planes never do, nor two meshes.
#[inline(always)]
pub fn sweep<D: NarrowPhase>(
    first: &Shape<D>,
    first_motion: &Motion<D>,
    second: &Shape<D>,
    second_motion: &Motion<D>,
    limit: f32,
) -> Option<Hit<D>> {
    if let (&Shape::Ball { radius }, &Shape::Ball { radius: other }) = (first, second)
        && (first_motion.pose.position == Vector::ZERO) & (second_motion.pose.position == Vector::ZERO)
    {
        match linear::balls([radius, other], first_motion, second_motion, limit.into()) {
            Outcome::Miss => return None,
            Outcome::Hit(hit) => return Some(hit),
            Outcome::Undecided => {}
        }
    }
    match (Convex::of(first), Convex::of(second)) {
        (Some(first), Some(second)) => sweep_convex(&first, first_motion, &second, second_motion, limit),
        _ => composite((first, first_motion), (second, second_motion), limit),
    }
}
