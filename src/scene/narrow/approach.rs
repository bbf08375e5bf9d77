//! Judges a contact by how its bodies are moving.

use crate::collision::wide::ContactPatch;
use crate::dynamics::{Dynamics, Transform};
use crate::math::Linear;
use crate::simd::Lanes;

/// A contact is taken as it is now if the bodies shift across its normal, before they meet, by less than this share of
/// the smaller's reach. Two like balls then meet within 2 degrees of the normal.
const MOST_DRIFT: f32 = 0.0625;

/// How two bodies move in a step, relative to each other.
pub struct Approach<D: Dynamics, F: Lanes> {
    /// The displacement of the first, seen from the second.
    pub travel: D::VectorW<F>,
    /// The gap that turning can close.
    pub swing: F,
    /// The gap within which they are in contact, whichever way they travel.
    pub slack: F,
    /// The reach of the smaller.
    pub size: F,
}

impl<D: Dynamics, F: Lanes> Approach<D, F> {
    #[inline(always)]
    pub fn new(first: &Transform<D, F>, second: &Transform<D, F>, margin: f32) -> Self {
        let swing = first.swing + second.swing;
        Self {
            travel: first.travel - second.travel,
            swing,
            slack: swing + margin,
            size: first.reach.simd_min(second.reach),
        }
    }

    /// Whether the gap of a contact may close in the step, and whether the bodies drift too far across it first.
    #[inline(always)]
    pub fn judge(&self, patch: &ContactPatch<D, F>) -> (F::Mask, F::Mask) {
        let gap = patch.min_separation();
        let closing = -self.travel.dot(patch.normal);
        let needed = gap.simd_le(self.slack + closing.simd_max(F::zero()));
        // They meet after gap / closing of the step.
        let across = (self.travel + patch.normal * closing).length();
        let drifts =
            gap.simd_lt(closing) & (across * gap).simd_gt(self.size * closing * MOST_DRIFT) & gap.simd_gt(F::zero());
        (needed, drifts)
    }
}
