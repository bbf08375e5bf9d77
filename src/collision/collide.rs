//! Any shape against any other.

use super::{Convex, Manifold, NarrowPhase, Separation, Wanted, composite, distance_convex, touch};
use crate::math::{Pose, Vector};
use crate::shape::Shape;

/// Gives `found` each contact of two shapes that are within `margin` of each other. Two planes or meshes have none.
///
/// Points are in the frame that the poses are given in, so poses taken from a nearby origin give the finest.
#[inline]
pub fn collide<D: NarrowPhase>(
    first: &Shape<D>,
    first_pose: &Pose<D>,
    second: &Shape<D>,
    second_pose: &Pose<D>,
    margin: f32,
    found: &mut dyn FnMut(&Manifold<D>),
) {
    collide_speculative(first, first_pose, second, second_pose, margin, D::Vector::ZERO, found);
}

/// [`collide`] for a first shape that is about to move by `travel`, relative to the second.
///
/// It also gives the faces of a mesh that the shape is not yet over but will land on, such as a ramp ahead, even
/// beyond `margin`. Their points are on the face's plane, which may be beyond its edge.
#[inline]
pub fn collide_speculative<D: NarrowPhase>(
    first: &Shape<D>,
    first_pose: &Pose<D>,
    second: &Shape<D>,
    second_pose: &Pose<D>,
    margin: f32,
    travel: D::Vector,
    found: &mut dyn FnMut(&Manifold<D>),
) {
    let (Some(one), Some(other)) = (Convex::of(first), Convex::of(second)) else {
        return composite::collide((first, first_pose), (second, second_pose), margin, travel, found);
    };
    let mut manifold = Manifold::new(D::Vector::ZERO);
    touch([&one, &other], [first_pose, second_pose], margin, Wanted::All, &mut manifold);
    if manifold.count > 0 {
        found(&manifold);
    }
}

/// The separation of two shapes. `None` for two planes or two meshes.
#[inline(always)]
pub fn distance<D: NarrowPhase>(
    first: &Shape<D>,
    first_pose: &Pose<D>,
    second: &Shape<D>,
    second_pose: &Pose<D>,
) -> Option<Separation<D>> {
    match (Convex::of(first), Convex::of(second)) {
        (Some(one), Some(other)) => distance_convex(&one, first_pose, &other, second_pose, f32::INFINITY),
        _ => composite::distance((first, first_pose), (second, second_pose), f32::INFINITY),
    }
}

/// Whether two shapes touch or overlap. Both sides of a mesh count. Two planes or two meshes never do.
pub fn intersects<D: NarrowPhase>(
    first: &Shape<D>,
    first_pose: &Pose<D>,
    second: &Shape<D>,
    second_pose: &Pose<D>,
) -> bool {
    composite::intersects((first, first_pose), (second, second_pose))
}
