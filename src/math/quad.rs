//! Four floats in one register, for kernels that work on a single pair of shapes.
//!
//! A *triple* is a quad that holds a vector in space as x, y, z, z. Its spare lane repeats the last, so a test of all
//! four lanes needs no mask.
//!
//! The kernels spell out their small arrays, because `array::map` is often not inlined and then costs a call.

use glam::{BVec4A, Vec3, Vec4, Vec4Swizzles};

use super::MAX_MAGNITUDE;

/// The operations on a `Vec4` that glam lacks, or that differ there from target to target.
pub trait Quad: Copy {
    /// The triple that holds a vector.
    fn triple(vector: Vec3) -> Self;

    /// The triples of the unit vectors along an axis and the two after it.
    fn units(axis: usize) -> [Self; 3];

    /// A triple's components along an axis and the two after it, each in every lane.
    fn cycle(self, axis: usize) -> [Self; 3];

    /// The lesser of each pair of lanes. Gives `other` on a tie or a NaN.
    fn simd_min(self, other: Self) -> Self;

    /// The greater of each pair of lanes. Gives `other` on a tie or a NaN.
    fn simd_max(self, other: Self) -> Self;

    /// Each lane held between `-limit` and `limit`.
    fn clamp_abs(self, limit: Self) -> Self;

    /// The least lane, in every lane.
    fn reduce_min(self) -> Self;

    /// The index of the least lane, or of the first of those that tie.
    fn min_lane(self) -> usize;

    /// The greatest lane, in every lane.
    fn reduce_max(self) -> Self;

    /// 1 or -1, by the sign bit of each lane.
    fn sign(self) -> Self;

    /// Which lanes hold a number that the library accepts.
    fn valid_lanes(self) -> BVec4A;

    /// The triple y, z, x.
    fn next(self) -> Self;

    /// The triple z, x, y.
    fn previous(self) -> Self;

    /// The dot product of two triples.
    fn dot3(self, other: Self) -> f32;

    /// The cross product of two triples.
    fn cross3(self, other: Self) -> Self;
}

impl Quad for Vec4 {
    #[inline(always)]
    fn triple(vector: Vec3) -> Self {
        vector.extend(vector.z)
    }

    #[inline(always)]
    fn units(axis: usize) -> [Self; 3] {
        const Z: Vec4 = Vec4::new(0.0, 0.0, 1.0, 1.0);
        const UNITS: &[Vec4; 6] = &[Vec4::X, Vec4::Y, Z, Vec4::X, Vec4::Y, Z];
        [UNITS[axis % 4], UNITS[axis % 4 + 1], UNITS[axis % 4 + 2]]
    }

    #[inline(always)]
    fn cycle(self, axis: usize) -> [Self; 3] {
        // The lanes 0, 1, 2, 0, 1, 2, in two bits each.
        let (lanes, order) = (self.to_array(), 0b10_01_00_10_01_00 >> (2 * (axis % 4)));
        [Self::splat(lanes[order & 3]), Self::splat(lanes[order >> 2 & 3]), Self::splat(lanes[order >> 4 & 3])]
    }

    #[inline(always)]
    #[allow(clippy::disallowed_methods)] // With SSE2 it is exactly this, in one instruction.
    fn simd_min(self, other: Self) -> Self {
        if cfg!(target_feature = "sse2") { self.min(other) } else { Self::select(self.cmplt(other), self, other) }
    }

    #[inline(always)]
    #[allow(clippy::disallowed_methods)] // Likewise.
    fn simd_max(self, other: Self) -> Self {
        if cfg!(target_feature = "sse2") { self.max(other) } else { Self::select(self.cmpgt(other), self, other) }
    }

    #[inline(always)]
    fn clamp_abs(self, limit: Self) -> Self {
        self.simd_max(-limit).simd_min(limit)
    }

    #[inline(always)]
    fn reduce_min(self) -> Self {
        let halves = self.simd_min(self.zwxy());
        halves.simd_min(halves.yxwz())
    }

    #[inline(always)]
    fn min_lane(self) -> usize {
        let least = self.cmple(self.yzwx()) & self.cmple(self.zwxy()) & self.cmple(self.wxyz());
        (least.bitmask() | 0b1000).trailing_zeros() as usize
    }

    #[inline(always)]
    fn reduce_max(self) -> Self {
        let halves = self.simd_max(self.zwxy());
        halves.simd_max(halves.yxwz())
    }

    #[inline(always)]
    fn sign(self) -> Self {
        Self::ONE.copysign(self)
    }

    #[inline(always)]
    fn valid_lanes(self) -> BVec4A {
        self.abs().cmple(Self::splat(MAX_MAGNITUDE))
    }

    #[inline(always)]
    fn next(self) -> Self {
        self.yzxx()
    }

    #[inline(always)]
    fn previous(self) -> Self {
        self.zxyy()
    }

    #[inline(always)]
    fn dot3(self, other: Self) -> f32 {
        let products = self * other;
        products.x + products.y + products.z
    }

    #[inline(always)]
    fn cross3(self, other: Self) -> Self {
        (self * other.next() - self.next() * other).next()
    }
}
