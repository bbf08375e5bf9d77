//! Free rotation in space, with the gyroscopic term: `I dω/dt = Iω × ω`.
//!
//! Euler's equations are stepped by the implicit midpoint rule, which keeps energy and the size of the angular
//! momentum. Turning the body by the matching Cayley rotation keeps the momentum's direction too (Austin, Krishnaprasad
//! and Wang, "Almost Poisson Integration of Rigid Body Systems", 1993).

use glam::Mat3;

use super::body::MassProperties;
use super::dimension::AngularState;
use crate::math::wide::sin_cos;
use crate::math::{D3, Dimension, Linear, QuaternionW, Vec3W};
use crate::simd::{Lanes, Mask, select};

/// The most that a body turns in one application of the rule, in radians. The iteration gains two bits a round at this.
const MAX_STRIDE: f32 = 0.5;
/// A body that turns further in a step than this many strides turns steadily for the rest.
const MAX_STRIDES: usize = 16;
/// Covers the rounding of a turn that is summed over substeps.
const SPUN_ROUNDING: f32 = 1.0001;
/// An inertia this close to the same about every axis, as a share of its size, differs only by rounding.
const ISOTROPIC: f64 = 1e-6;
/// With a determinant below this, an inverse inertia of unit trace is taken to lock an axis.
const LOCKED: f64 = 1e-14;

/// The inertia that makes a body tumble: zero if it is the same about every axis, or if an axis is locked.
pub fn inertia_of(inverse: Mat3) -> Mat3 {
    let inverse = inverse.as_dmat3();
    let trace = inverse.x_axis.x + inverse.y_axis.y + inverse.z_axis.z;
    let unit = inverse * (1.0 / trace);
    let round = unit.abs_diff_eq(glam::DMat3::IDENTITY * (1.0 / 3.0), ISOTROPIC);
    let inertia = (unit.inverse() * (1.0 / trace)).as_mat3();
    if !round && unit.determinant() > LOCKED && inertia.is_finite() { inertia } else { Mat3::ZERO }
}

/// See [`super::Dynamics::advance`].
#[inline(always)]
pub fn rotate_freely<F: Lanes>(
    now: AngularState<D3, F>,
    turn: Vec3W<F>,
    mass: &MassProperties<D3, F>,
    dt: F,
) -> AngularState<D3, F> {
    let speed = now.spin.length();
    let tumbles = mass.inertia.diagonal.x.simd_gt(F::zero()) & speed.simd_gt(F::zero());
    // A body that was set spinning late in the step has had that spin only for as long as its turn accounts for.
    let spun = (turn.dot(now.spin) * SPUN_ROUNDING).div_or_zero(speed * speed).simd_max(F::zero()).simd_min(dt);
    let (mut rotation, mut own_spin, mut left) = (now.rotation, D3::inverse_rotate_w(now.rotation, now.spin), spun);
    let longest = F::splat(MAX_STRIDE).div_or_zero(speed);
    for _ in 0..MAX_STRIDES {
        let striding = tumbles & left.simd_gt(F::zero());
        if !striding.any() {
            break;
        }
        let time = left.simd_min(longest);
        let (own_turn, spin) = stride(own_spin, mass, time, speed);
        (rotation, own_spin) = (select(striding, rotation * own_turn, rotation), select(striding, spin, own_spin));
        left = select(striding, left - time, left);
    }

    // What contacts added to the turn, or all of it for a body whose spin is steady.
    let rest = turn - now.spin * (spun - left);
    let angle = rest.length();
    let (sin, cos) = sin_cos(angle * 0.5);
    let rotation = (QuaternionW { w: cos, v: rest * sin.div_or_zero(angle) } * rotation).normalized();
    AngularState { rotation, angle: [], spin: select(tumbles, D3::rotate_w(rotation, own_spin), now.spin) }
}

/// The turn, not of unit length, and the spin after `time`, both in the body's axes.
#[inline(always)]
fn stride<F: Lanes>(spin: Vec3W<F>, mass: &MassProperties<D3, F>, time: F, speed: F) -> (QuaternionW<F>, Vec3W<F>) {
    // A Cayley rotation turns by twice the arctangent. Stretching time by the series for tan(x) / x undoes that.
    let x = speed * time * 0.5;
    let half_time = time * 0.5 * (x * x * (x * x * (2.0 / 15.0) + 1.0 / 3.0) + 1.0);
    let mut middle = spin;
    for _ in 0..3 {
        let torque = D3::mul_inertia_w(mass.inertia, middle).cross(middle);
        middle = spin + D3::mul_inertia_w(mass.inverse_inertia, torque) * half_time;
    }
    // The iteration stops short of its limit, so put the energy right.
    let end = middle + middle - spin;
    let (before, after) =
        (D3::mul_inertia_w(mass.inertia, spin).dot(spin), D3::mul_inertia_w(mass.inertia, end).dot(end));
    let kept = select(after.simd_gt(F::zero()), end * (before.abs() / after).sqrt(), spin);
    (QuaternionW { w: F::splat(1.0), v: middle * half_time }, kept)
}
