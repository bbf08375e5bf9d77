//! A rotation in space as a twist about x, and then a swing about an axis that is square to x.
//!
//! Let the swing be by `θ` about the unit vector `u`, and let `m = u × x`. With the angular velocity `ω`, the twist
//! changes at `ω · (x + tan(θ/2) m)`, and the swing's rotation vector at `(ω · u) u + θ (cot θ ω · m - ω · x) m`.

use crate::math::wide::atan2;
use crate::math::{Linear, QuaternionW, Vec2W, Vec3W};
use crate::simd::Lanes;

/// Both rates grow without bound as the swing nears half a turn. They are held at those for this `cos(θ/2)`.
const MIN_COSINE: f32 = 0.1;

/// See [`super::Dynamics::angles`].
#[inline(always)]
pub fn swing_twist<F: Lanes>([first, second]: [QuaternionW<F>; 2]) -> [(F, Vec3W<F>); 3] {
    let (one, QuaternionW { w, v }) = (F::splat(1.0), first.inverse() * second);
    let sign = F::select(w.simd_lt(F::zero()), -one, one);
    let (w, v) = (w * sign, v * sign);
    let (cos, sin) = (Vec2W { x: w, y: v.x }.length(), Vec2W { x: v.y, y: v.z }.length());
    let (twist, swing) = (atan2(v.x, w) * 2.0, atan2(sin, cos) * 2.0);
    let u = Vec2W { x: v.y * w - v.z * v.x, y: v.z * w + v.y * v.x } * one.div_or_zero(cos * sin);

    let [x, y, z] = first.axes();
    let (m, tan) = (y * u.y - z * u.x, sin / cos.simd_max(F::splat(MIN_COSINE)));
    let bend = m * ((swing * (one - tan * tan)).div_or_zero(tan + tan) - one) - x * swing;
    [(twist, x + m * tan), (u.x * swing, y + bend * u.y), (u.y * swing, z - bend * u.x)]
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::math::{D3, Dimension, Quaternion};

    #[test]
    fn axes_give_the_rates_of_the_angles() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = |size: f32| Vec3::from_array([(); 3].map(|()| size * (2.0 * random.f32() - 1.0)));
        for _ in 0..200 {
            let (first, turn) = (Quaternion::from_scaled_axis(vector(3.0)), vector(0.01));
            let second = first * Quaternion::from_scaled_axis(vector(1.2));
            let [before, middle, after] = [-0.5, 0.0, 0.5].map(|time| {
                swing_twist([first, Quaternion::from_scaled_axis(turn * time) * second].map(D3::rotation_w))
            });
            for k in 0..3 {
                assert!((after[k].0 - before[k].0 - middle[k].1.dot(turn.into())).abs() < 5e-6);
            }
        }
    }
}
