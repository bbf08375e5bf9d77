//! Soft contacts, for a game that asks for them: each point is a damped spring while it overlaps.
//!
//! With the frequency `ω` and damping ratio `ζ`, and the point's effective mass `m`, an implicit step of `h` gives
//! `λ = -m a (J v₀ + b separation)`, where `c = hω (2ζ + hω)`, `a = c / (1 + c)` and `b = ω / (2ζ + hω)`, and `v₀` is
//! the velocity without `λ` (Catto, "Soft Constraints", 2011). A lone body sinks by `g / ω²`.

use super::constraint::{Constraint, Motions, PointValues};
use super::parameters::Parameters;
use crate::dynamics::Dynamics;
use crate::math::min;
use crate::simd::{Lanes, Record};

/// Above 1, so that a short stack, which shares each damper's work, does not swing either.
const DAMPING_RATIO: f32 = 2.0;
/// One sweep over a manifold's points would leave a face leaning.
const SWEEPS: usize = 3;

/// A spring's constants for one length of substep.
#[derive(Clone, Copy)]
pub struct Softness {
    /// `a`.
    mass_scale: f32,
    /// `b`.
    bias_rate: f32,
    /// The fastest that it parts two bodies.
    max_speed: f32,
}

impl Softness {
    pub fn new(omega: f32, h: f32, max_speed: f32) -> Self {
        let damping = 2.0 * DAMPING_RATIO + h * omega;
        let stiffness = min(h * omega * damping, f32::MAX);
        Self { mass_scale: stiffness / (1.0 + stiffness), bias_rate: omega / damping, max_speed }
    }
}

impl<D: Dynamics, F: Lanes> Constraint<D, F> {
    /// Sets the biases for a substep. `moved` is how far each point has parted in the step so far.
    #[inline(always)]
    pub fn set_spring_biases(&mut self, moved: &PointValues<D, F>, softness: &Softness, parameters: &Parameters) {
        for k in 0..self.point_count() {
            let gap = self.points[k].separation + moved[k];
            let push = (gap * softness.bias_rate).simd_max(F::splat(-softness.max_speed));
            self.points[k].bias = F::select(gap.simd_gt(F::zero()), gap * parameters.inverse_h, push);
        }
    }

    /// One iteration with the present biases. Across a gap, a point is speculative and rigid.
    #[inline(always)]
    pub fn solve_springs(&mut self, velocities: &mut Motions<D, F>, softness: &Softness) {
        let n = self.point_count();
        let (mut speeds, mut changes) = (self.normal_speeds(n, velocities), PointValues::<D, F>::zero());
        for i in (0..SWEEPS * n).map(|turn| turn % n) {
            let (point, before) = (&self.points[i], self.impulses[i]);
            let scale = F::select(point.bias.simd_gt(F::zero()), F::splat(1.0), F::splat(softness.mass_scale));
            self.impulses[i] = ((before - point.effective_mass * (speeds[i] + point.bias)) * scale).simd_max(F::zero());
            changes[i] = changes[i] + (self.impulses[i] - before);
            for j in 0..n {
                speeds[j] = speeds[j] + self.coupling(i, j) * (self.impulses[i] - before);
            }
        }
        self.apply_normal_impulses(n, &changes, velocities);
    }
}
