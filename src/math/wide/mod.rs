//! Vectors, rotations and angles with one value in each SIMD lane. Their names end in W, for wide.

mod angle;
mod rotation;
mod vector;

pub use angle::{MAX_ANGLE, atan2, sin_cos, wrap_angle};
pub use rotation::{ComplexW, QuaternionW, SymmetricW};
pub use vector::{Linear, Vec2W, Vec3W};

use super::MAX_MAGNITUDE;
use crate::simd::{Lanes, Record};

/// The lanes in which every number of a record is one that the library accepts.
#[inline(always)]
pub fn is_valid<F: Lanes>(record: &impl Record<Number = F>) -> F::Mask {
    let mut valid = F::zero().simd_eq(F::zero());
    for number in record.numbers() {
        valid = valid & number.abs().simd_le(F::splat(MAX_MAGNITUDE));
    }
    valid
}
