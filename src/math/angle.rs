//! Sines and cosines, of two angles at once and without a branch.

use core::f32::consts::FRAC_1_PI;

use glam::Vec4;

/// π as a sum. The first two terms are short, so that their products with a count of half turns are exact
/// (Cody and Waite's reduction).
const PI_TERMS: [f32; 3] = [3.140625, 9.675026e-4, 1.509958e-7];

/// Up to this angle, the count of half turns has the 13 bits or fewer that [`PI_TERMS`] leaves room for.
const WIDEST: f32 = 16384.0;

/// Chebyshev fits in x², over a quarter turn, of (sin x / x - 1) / x² and of (cos x - 1) / x².
const SINE: [f32; 5] = [-0.16666667, 8.333333e-3, -1.9841084e-4, 2.7536298e-6, -2.4076373e-8];
const COSINE: [f32; 5] = [-0.5, 4.166666e-2, -1.3888649e-3, 2.4774366e-5, -2.6292584e-7];

/// The cosine and sine of `first`, then those of `second`. Each is within 2e-7 of the truth.
#[inline(always)]
pub fn cos_sin_pair(first: f32, second: f32) -> Vec4 {
    let angles = Vec4::new(first, first, second, second);
    if !angles.abs().cmple(Vec4::splat(WIDEST)).all() {
        return wide_pair(first, second);
    }
    let half_turns = nearest_whole(angles * FRAC_1_PI);
    let x = PI_TERMS.iter().fold(angles, |rest, &term| rest - half_turns * term);
    let odd = (half_turns - nearest_whole(half_turns * 0.5) * 2.0).abs();
    let leading = (x * Vec4::new(0.0, 1.0, 0.0, 1.0) + Vec4::new(1.0, 0.0, 1.0, 0.0)) * (1.0 - odd * 2.0);

    let term = |power: usize| Vec4::new(COSINE[power], SINE[power], COSINE[power], SINE[power]);
    let (square, fourth) = (x * x, (x * x) * (x * x));
    let series = (term(0) + term(1) * square) + fourth * ((term(2) + term(3) * square) + fourth * term(4));
    leading + (leading * square) * series
}

/// The sine and cosine of an angle in radians.
#[inline]
pub fn sin_cos(angle: f32) -> (f32, f32) {
    let pair = cos_sin_pair(angle, angle);
    (pair.y, pair.x)
}

/// Adding 1.5 × 2²³ leaves a float no bits for a fraction.
#[inline(always)]
fn nearest_whole(x: Vec4) -> Vec4 {
    (x + 12_582_912.0) - 12_582_912.0
}

#[cold]
fn wide_pair(first: f32, second: f32) -> Vec4 {
    // An angle's answer must not depend on its companion.
    let [first, second] = [first, second].map(|x| if x.abs() <= WIDEST { sin_cos(x) } else { libm::sincosf(x) });
    Vec4::new(first.1, first.0, second.1, second.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sines_and_cosines_are_within_their_bound_at_every_scale() {
        for step in [1e-9, 1e-4, 0.37, 1e12] {
            for angle in (-50_000..50_000).map(|k| k as f32 * step) {
                let (sin, cos) = sin_cos(angle);
                assert!((f64::from(sin) - libm::sin(angle.into())).abs() < 2e-7, "sin {angle}");
                assert!((f64::from(cos) - libm::cos(angle.into())).abs() < 2e-7, "cos {angle}");
            }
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
