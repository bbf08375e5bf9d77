//! Decides, from how two bodies are moving, whether a speculative contact between them is needed and can be trusted.

use crate::collision::wide::ContactPatch;
use crate::dynamics::{Dynamics, Transform};
use crate::math::Linear;
use crate::simd::Lanes;

/// A contact is taken as it is now if the bodies slide across its normal, before they meet, by less than this share of
/// the smaller's reach. Two like balls then meet within 2 degrees of the normal.
const MAX_SLIDE: f32 = 0.0625;

/// How two bodies move in a step, relative to each other.
pub struct RelativeMotion<D: Dynamics, F: Lanes> {
    /// The displacement of the first, seen from the second.
    pub travel: D::VectorW<F>,
    /// The gap that turning can close.
    pub swing: F,
    /// The gap within which they have a contact, whichever way they travel.
    pub margin: F,
    /// The reach of the smaller.
    pub size: F,
}

impl<D: Dynamics, F: Lanes> RelativeMotion<D, F> {
    /// `margin` is the gap within which bodies at rest have a contact.
    #[inline(always)]
    pub fn new(first: &Transform<D, F>, second: &Transform<D, F>, margin: f32) -> Self {
        let swing = first.swing + second.swing;
        Self {
            travel: first.travel - second.travel,
            swing,
            margin: swing + margin,
            size: first.reach.simd_min(second.reach),
        }
    }

    /// Whether the gap of a contact may close in the step.
    #[inline(always)]
    pub fn needs(&self, patch: &ContactPatch<D, F>) -> F::Mask {
        patch.min_separation().simd_le(self.margin + (-self.travel.dot(patch.normal)).simd_max(F::zero()))
    }

    /// Whether the bodies slide too far across a contact before they meet, so that it could be a ghost collision.
    #[inline(always)]
    pub fn slides_past(&self, patch: &ContactPatch<D, F>) -> F::Mask {
        let (gap, closing) = (patch.min_separation(), -self.travel.dot(patch.normal));
        // They meet after gap / closing of the step.
        let across = (self.travel + patch.normal * closing).length();
        gap.simd_gt(F::zero()) & gap.simd_lt(closing) & (across * gap).simd_gt(self.size * closing * MAX_SLIDE)
    }
}
