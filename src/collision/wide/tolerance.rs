//! How near two lengths must be to count as the same.

use crate::math::Linear;
use crate::simd::Lanes;

/// Below this, the square of a length has too few bits to give a direction.
pub const MIN_LENGTH_SQUARED: f32 = 1e-36;

/// A few roundings of a float.
const ROUNDING: f32 = 6e-7;

/// Of the thinnest half extent: more than a resting box trembles, and far less than an eye sees.
const PREFERENCE: f32 = 2e-4;

/// A face stands for a contact if it gives the gap to within this part of it, so that boxes land on several points.
pub const NEARLY: f32 = 0.02;

/// `x` held between `-limit` and `limit`. A NaN gives `limit`.
#[inline(always)]
pub fn clamp_abs<F: Lanes>(x: F, limit: F) -> F {
    x.simd_min(limit).simd_max(-limit)
}

/// The tolerances of a pair of boxes or polygons.
#[derive(Clone, Copy)]
pub struct Tolerance<F> {
    /// The error of a length near the contact. A huge floor adds none under its own centre.
    pub rounding: F,
    /// By how much an axis must beat an earlier one, so that the choice does not flicker.
    pub preference: F,
}

impl<F: Lanes> Tolerance<F> {
    /// For boxes with these half extents, whose centres are `offset` apart.
    #[inline(always)]
    pub fn new<V: Linear<F>>(first: V, second: V, offset: V) -> Self {
        let (a, b, offset) = (first.numbers(), second.numbers(), offset.numbers());
        let (mut sizes, mut distance, mut thinnest) = ([a[0], b[0]], offset[0].abs(), a[0].simd_min(b[0]));
        for k in 1..a.len() {
            sizes = [sizes[0] + a[k], sizes[1] + b[k]];
            distance = distance + offset[k].abs();
            thinnest = thinnest.simd_min(a[k].simd_min(b[k]));
        }
        let rounding = (sizes[0].simd_min(sizes[1]) + distance) * ROUNDING;
        Self { rounding, preference: rounding + thinnest * PREFERENCE }
    }

    /// Whether points that are `found` apart confirm the `gap` along an axis.
    #[inline(always)]
    pub fn confirms(&self, found: F, gap: F) -> F::Mask {
        found.simd_le(gap + gap.abs() * NEARLY + self.preference)
    }

    /// Points closer than this are one point.
    #[inline(always)]
    pub fn merging(&self) -> F {
        self.preference * 3.0
    }
}
