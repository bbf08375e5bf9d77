//! The rotation at which a body that can rock is collided.
//!
//! The solver keeps a contact's arms for the whole step. Taken from its start, they would lag behind a body that rocks
//! on a curved surface, and the restoring torque would add energy at every swing.

use crate::dynamics::Dynamics;
use crate::math::Linear;
use crate::scene::bodies::{Role, Tag};
use crate::simd::Lanes;

/// A body that can rock is collided as it will be after this share of the step, but turned by no more than this angle.
const MIDSTEP: [f32; 2] = [0.6, 0.05];

/// Whether a body may rock on a curved surface.
#[inline(always)]
pub fn rocks(tag: &Tag) -> bool {
    tag.rocks & (tag.role == Role::Awake)
}

/// The rotation of a body with this `spin`, midway through a step of `dt`.
#[inline(always)]
pub fn rotation<D: Dynamics, F: Lanes>(now: D::RotationW<F>, spin: D::AngularW<F>, dt: F) -> D::RotationW<F> {
    D::turned(now, spin * (dt * MIDSTEP[0]).simd_min(F::splat(MIDSTEP[1]) / spin.length()))
}
