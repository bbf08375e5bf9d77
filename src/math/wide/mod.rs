//! Vectors, rotations and angles with one value in each SIMD lane. Their names end in W, for wide.

mod angle;
mod rotation;
mod vector;

pub use angle::{WIDEST_ANGLE, sin_cos, wrap_angle};
pub use rotation::{Complexes, Quaternions, Symmetric};
pub use vector::{Linear, Vec2s, Vec3s};

use super::LARGEST;
use crate::simd::{Lanes, Record};

/// The lanes in which every number of a record is one that the library accepts.
#[inline(always)]
pub fn is_sound<F: Lanes>(record: &impl Record<Number = F>) -> F::Mask {
    let mut sound = F::zero().equals(F::zero());
    for number in record.numbers() {
        sound = sound & number.abs().at_most(F::splat(LARGEST));
    }
    sound
}
