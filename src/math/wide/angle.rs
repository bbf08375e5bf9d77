//! Angles in lanes.
//!
//! The sine here takes off quarter turns, which leaves short series and so the fewest operations for a full register.
//! That of `math::angle` serves a single pair of shapes, and spends more of them to have its answer sooner.

use core::f32::consts::{FRAC_1_PI, FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use crate::simd::Lanes;

/// The greatest angle, in radians, that these functions reduce to within a rounding or two.
pub const MAX_ANGLE: f32 = 4096.0;

/// The nearest whole number, for magnitudes up to 2²². Adding 1.5 × 2²³ leaves no bits for a fraction.
#[inline(always)]
fn round<F: Lanes>(x: F) -> F {
    (x + 12_582_912.0) - 12_582_912.0
}

/// `angle - half_turns × π`. After Cody and Waite, π is split so that the first two products are exact.
#[inline(always)]
fn reduce<F: Lanes>(angle: F, half_turns: F) -> F {
    const HIGH: f32 = 3.140_625;
    const MIDDLE: f32 = 9.675_026e-4;
    const LOW: f32 = (core::f64::consts::PI - HIGH as f64 - MIDDLE as f64) as f32;
    angle - half_turns * HIGH - half_turns * MIDDLE - half_turns * LOW
}

/// The same turn as an angle from -π to π. It is in that range whatever the input.
#[inline(always)]
pub fn wrap_angle<F: Lanes>(angle: F) -> F {
    reduce(angle, round(angle * (0.5 * FRAC_1_PI)) * 2.0).simd_max(F::splat(-PI)).simd_min(F::splat(PI))
}

/// The sine and cosine, within 2e-7 up to [`MAX_ANGLE`]. Beyond it they are still those of some angle.
#[inline(always)]
pub fn sin_cos<F: Lanes>(angle: F) -> (F, F) {
    let quarters = round(angle * (2.0 * FRAC_1_PI));
    let x = reduce(angle, quarters * 0.5).simd_max(F::splat(-0.8)).simd_min(F::splat(0.8));

    // Taylor's series, to the last term that shows within an eighth of a turn.
    let xx = x * x;
    let sin = x + x * xx * (((xx * (1.0 / 362_880.0) - 1.0 / 5040.0) * xx + 1.0 / 120.0) * xx - 1.0 / 6.0);
    let cos = xx * (((xx * (1.0 / 40_320.0) - 1.0 / 720.0) * xx + 1.0 / 24.0) * xx - 0.5) + 1.0;

    let quadrant = quarters - round(quarters * 0.25) * 4.0; // From -2 to 2.
    let (odd, opposite) = (quadrant.abs().simd_eq(F::splat(1.0)), (quadrant - 0.5).abs().simd_gt(F::splat(1.0)));
    let (sin, cos) = (F::select(odd, cos, sin), F::select(odd, -sin, cos));
    (F::select(opposite, -sin, sin), F::select(opposite, -cos, cos))
}

/// The angle of the point (x, y), within 4e-7. It is zero at the origin.
#[inline(always)]
pub fn atan2<F: Lanes>(y: F, x: F) -> F {
    let (low, high) = (y.abs().simd_min(x.abs()), y.abs().simd_max(x.abs()));
    // The tangent of the angle from the nearest axis or diagonal, and Gregory's series for it.
    let diagonal = low.simd_gt(high * (SQRT_2 - 1.0));
    let t = F::select(diagonal, low - high, low).div_or_zero(F::select(diagonal, low + high, high));
    let mut series = F::zero();
    for power in [15.0, -13.0, 11.0, -9.0, 7.0, -5.0, 3.0] {
        series = (series - 1.0 / power) * (t * t);
    }
    let angle = t + t * series + F::select(diagonal, F::splat(FRAC_PI_4), F::zero());
    let angle = F::select(y.abs().simd_gt(x.abs()), -angle + FRAC_PI_2, angle);
    let angle = F::select(x.simd_lt(F::zero()), -angle + PI, angle);
    F::select(y.simd_lt(F::zero()), -angle, angle)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arctangent_agrees_with_double_precision() {
        for step in -3141..=3141 {
            let (y, x) = sin_cos(step as f32 * 0.001);
            assert!((f64::from(atan2(y, x)) - libm::atan2(y.into(), x.into())).abs() < 4e-7, "{step}");
        }
        assert_eq!(atan2(0.0, 0.0), 0.0);
    }

    #[test]
    fn sine_and_cosine_agree_with_double_precision() {
        for step in -100_000..=100_000 {
            let angle = step as f32 * (MAX_ANGLE / 100_000.0);
            let (sin, cos) = sin_cos(angle);
            assert!((f64::from(sin) - libm::sin(angle.into())).abs() < 2e-7, "{angle}");
            assert!((f64::from(cos) - libm::cos(angle.into())).abs() < 2e-7, "{angle}");
        }
    }

    #[test]
    fn any_angle_gives_a_point_on_the_circle() {
        for angle in [1e5, -3e9, 1e18] {
            let (sin, cos) = sin_cos(angle);
            assert!((sin * sin + cos * cos - 1.0).abs() < 1e-6);
            assert!(wrap_angle(angle).abs() <= PI);
        }
    }

    #[test]
    fn wrapping_takes_off_whole_turns() {
        assert_eq!(wrap_angle(3.0), 3.0);
        assert!((f64::from(wrap_angle(-100.0)) - (32.0 * core::f64::consts::PI - 100.0)).abs() < 1e-6);
    }
}
