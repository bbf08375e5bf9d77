//! A one-way body stops only what comes down on it from its own +y side.

use crate::dynamics::{Dynamics, PersistentManifold, RigidBody, Units};
use crate::math::{Linear, Rotation, Vector, max, min};
use crate::shape::UP;
use crate::simd::Record;

/// A contact is on top when its normal has at least this cosine with the body's y axis: some 45 degrees.
pub const ON_TOP: f32 = 0.7;
/// A body that overlaps by no more than this, in metres, has not yet begun to pass.
const MAX_OVERLAP: f32 = 0.005;

/// Whether the one-way body on one `side` of a manifold stops the other.
pub fn stops<D: Dynamics>(
    manifold: &PersistentManifold<D>,
    bodies: [&RigidBody<D>; 2],
    side: usize,
    units: Units,
) -> bool {
    let (normal, separations) =
        manifold.geometry.update(&bodies[0].transform.primitive, &bodies[1].transform.primitive);
    let outward = if side == 0 { -normal } else { normal };
    let is_on_top = D::Vector::from(outward).dot(bodies[side].pose().rotation.axis(UP)) >= ON_TOP;

    // One that was knocked down onto it may have sunk before it had a contact, so where it was a step ago counts too.
    let [first, second] = bodies.map(|body| body.transform.primitive.position - body.motion.last_position);
    let gap = separations.numbers().iter().copied().fold(f32::MAX, min) + max((second - first).dot(normal), 0.0);
    is_on_top && (manifold.has_landed() || gap >= -MAX_OVERLAP * units.metre)
}
