//! Sines and cosines, of two angles at once and without a branch.
//!
//! `wide::angle` has a second sine, for full registers. With that one, the test of a single pair of rectangles takes a
//! fifth longer, because its chain of dependent steps is longer.

use core::f32::consts::FRAC_1_PI;
use core::f64::consts::{PI, TAU};

use glam::{BVec4A, Vec4};

use super::{max, min};

/// π as a sum. The first term has 12 bits, so that its product with a count of half turns is exact (Cody and Waite's
/// reduction).
const PI_TERMS: [f32; 2] = [3217.0 / 1024.0, (PI - 3217.0 / 1024.0) as f32];

/// Up to this angle, the count of half turns fits in the other 12 bits.
const MAX_ANGLE: f32 = 8192.0;

/// 1.5 × 2²³. A sum with it has no bits for a fraction, so it rounds to a whole number, whose units are the last bit.
const ROUNDER: f32 = 12_582_912.0;

/// Chebyshev fits in x², over a quarter turn, of (sin x / x - 1) / x² and of (cos x - 1) / x².
const SINE: [f32; 5] = [-0.16666667, 8.333333e-3, -1.9841084e-4, 2.7536298e-6, -2.4076373e-8];
const COSINE: [f32; 5] = [-0.5, 4.166666e-2, -1.3888649e-3, 2.4774366e-5, -2.6292584e-7];

/// The cosine and sine of `first`, then those of `second`. Each is within 3e-7 of the truth up to 1e8 radians, where
/// floats are more than a turn apart. Beyond that they are still those of some angle.
#[inline(always)]
pub fn cos_sin_pair(first: f32, second: f32) -> Vec4 {
    let mut angles = Vec4::new(first, first, second, second);
    let narrow = angles.abs().cmple(Vec4::splat(MAX_ANGLE));
    if !narrow.all() {
        crate::error::cold_path();
        let (first, second) = (reduce_angle(first), reduce_angle(second));
        angles = Vec4::select(narrow, angles, Vec4::new(first, first, second, second));
    }
    let rounded = angles * FRAC_1_PI + ROUNDER;
    let half_turns = rounded - ROUNDER;
    let x = angles - half_turns * PI_TERMS[0] - half_turns * PI_TERMS[1];
    let sign = rounded.map(|count| f32::from_bits(count.to_bits() << 31 | 1f32.to_bits()));
    let leading = Vec4::select(BVec4A::new(false, true, false, true), x, Vec4::ONE) * sign;

    // Estrin's order, which has a short chain of dependent steps.
    let term = |power: usize| Vec4::new(COSINE[power], SINE[power], COSINE[power], SINE[power]);
    let square = x * x;
    let (second, fourth) = (leading * square, square * square);
    let tail = (term(2) + term(3) * square) + term(4) * fourth;
    (leading + second * (term(0) + term(1) * square)) + (second * fourth) * tail
}

/// The sine and cosine of an angle in radians.
#[inline(never)]
pub fn sin_cos(angle: f32) -> (f32, f32) {
    let pair = cos_sin_pair(angle, angle);
    (pair.y, pair.x)
}

/// Takes whole turns off a wide angle, in double precision. What is left is never wide.
#[inline(always)]
fn reduce_angle(angle: f32) -> f32 {
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let turns = (f64::from(angle) / TAU + ROUNDER) - ROUNDER;
    min(MAX_ANGLE, max(-MAX_ANGLE, (f64::from(angle) - turns * TAU) as f32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sines_and_cosines_are_within_their_bound_at_every_scale() {
        for step in [1e-9, 1e-4, 0.37, 2e3] {
            for angle in (-50_000..50_000).map(|k| k as f32 * step) {
                let (sin, cos) = sin_cos(angle);
                assert!((f64::from(sin) - libm::sin(angle.into())).abs() < 3e-7, "sin {angle}");
                assert!((f64::from(cos) - libm::cos(angle.into())).abs() < 3e-7, "cos {angle}");
            }
        }
    }

    #[test]
    fn any_angle_gives_a_point_on_the_circle() {
        for angle in [3e9, -1e18, f32::MAX] {
            let (sin, cos) = sin_cos(angle);
            assert!((sin * sin + cos * cos - 1.0).abs() < 1e-6, "{angle}");
        }
    }

    #[test]
    fn no_angle_is_exactly_no_turn_beside_any_other() {
        for other in [0.0, 2.0, 1e9] {
            let (sin, cos) = sin_cos(other);
            assert_eq!(cos_sin_pair(0.0, other), Vec4::new(1.0, 0.0, cos, sin));
        }
    }
}
