//! The engine's bodies, read straight into lanes.

use super::{KL_BOX, KL_SPHERE};
use crate::collision::wide::PrimitiveW;
use crate::math::Dimension;
use crate::math::wide::is_valid;
use crate::simd::{Lanes, Record, Row};

/// A body in each lane.
pub struct Column<D: Dimension, F: Lanes> {
    pub solid: PrimitiveW<D, F>,
    /// Where it is a ball or a box that has its body's own frame, and valid numbers that need no special care. In the
    /// other lanes, the rest means nothing.
    pub is_usual: F::Mask,
    pub is_box: F::Mask,
}

impl<D: Dimension, F: Lanes> Column<D, F> {
    /// The shape has its body's frame where all of `zeros` are zero.
    #[inline(always)]
    pub fn new(solid: PrimitiveW<D, F>, kind: F, is_turn_usual: F::Mask, zeros: &[F]) -> Self {
        let (is_ball, is_box) = (kind.simd_eq(F::splat(KL_SPHERE as f32)), kind.simd_eq(F::splat(KL_BOX as f32)));
        let mut is_usual = (is_ball | is_box) & is_turn_usual & is_valid(&solid.position) & is_valid(&solid.half);
        for &size in solid.half.numbers() {
            is_usual = is_usual & F::zero().simd_le(size);
        }
        for &zero in zeros {
            is_usual = is_usual & zero.simd_eq(F::zero());
        }
        Self { solid, is_usual, is_box }
    }
}

/// Gives the address of each lane's body.
pub struct Rows<B>(B);

impl<T, B: Fn(usize) -> *const T> Rows<B> {
    /// # Safety
    ///
    /// Each address must be valid for as long as the result is used.
    #[inline(always)]
    pub unsafe fn new(bodies: B) -> Self {
        Self(bodies)
    }

    /// The four words at a byte offset in each lane's body.
    #[inline(always)]
    pub fn at<F: Lanes>(&self, offset: usize) -> [F; 4] {
        assert!(offset + size_of::<Row>() <= size_of::<T>());
        F::from_rows(
            // SAFETY: The body is valid, the words are within it, and any bits are floats.
            #[inline(always)]
            |lane| unsafe { self.0(lane).byte_add(offset).cast::<Row>().read() },
        )
    }
}
