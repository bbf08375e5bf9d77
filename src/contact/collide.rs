//! Any shape against any other.

use super::{Convex, Manifold, Narrowphase, Separation, collide_convex, distance_convex};
use crate::math::Pose;
use crate::shape::Shape;

/// Gives `found` each contact of two shapes that are within `margin` of each other. Two planes have none.
///
/// Points are in the frame that the poses are given in, so poses taken from a nearby origin give the finest.
#[inline]
pub fn collide<D: Narrowphase>(
    first: &Shape<D>,
    first_pose: &Pose<D>,
    second: &Shape<D>,
    second_pose: &Pose<D>,
    margin: f32,
    found: &mut dyn FnMut(&Manifold<D>),
) {
    if let (Some(first), Some(second)) = (Convex::of(first), Convex::of(second))
        && let Some(manifold) = &collide_convex(&first, first_pose, &second, second_pose, margin)
    {
        found(manifold);
    }
}

/// The separation of two shapes. `None` for two planes.
pub fn distance<D: Narrowphase>(
    first: &Shape<D>,
    first_pose: &Pose<D>,
    second: &Shape<D>,
    second_pose: &Pose<D>,
) -> Option<Separation<D>> {
    distance_convex(&Convex::of(first)?, first_pose, &Convex::of(second)?, second_pose, f32::INFINITY)
}
