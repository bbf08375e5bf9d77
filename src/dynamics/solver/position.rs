//! Removing overlap.
//!
//! A step moves the bodies apart by `M⁻¹ Jᵀ λ`, with `K λ = β × overlap`, and leaves their velocities alone. This is
//! Catto's split impulse, or one iteration of his nonlinear Gauss-Seidel ("Modeling and Solving Constraints", 2009).
//! Where the engine moves the bodies, the same correction has to go into the velocities (Baumgarte, 1972).

use super::constraint::{Constraint, Motions, PointValues};
use super::parameters::Parameters;
use crate::dynamics::Dynamics;
use crate::simd::{Lanes, Mask, Record};

impl<D: Dynamics, F: Lanes> Constraint<D, F> {
    /// Adds the correction to a step's displacements. Says whether any lane needed one.
    #[inline(always)]
    pub fn correct_positions(&self, n: usize, displacements: &mut Motions<D, F>, parameters: &Parameters) -> bool {
        let mut errors = self.normal_speeds(n, displacements);
        for k in 0..n {
            // The limit is on how far they part in the whole step, for any reason.
            let limit = (F::splat(parameters.max_correction) - errors[k]).simd_max(F::zero());
            errors[k] = bias(self.points[k].separation + errors[k] + self.slop, 1.0, limit, parameters);
        }
        self.push_apart(n, errors, displacements, parameters.slop)
    }

    /// Adds the correction to the velocities. Says whether any lane needed one.
    #[inline(always)]
    pub fn apply_baumgarte(&self, velocities: &mut Motions<D, F>, parameters: &Parameters) -> bool {
        let n = self.point_count();
        let mut errors = self.normal_speeds(n, velocities);
        for k in 0..n {
            let gap = self.points[k].separation + parameters.dead_zone;
            errors[k] = errors[k] + bias(gap, parameters.inverse_h, F::splat(parameters.max_correction), parameters);
        }
        self.push_apart(n, errors, velocities, parameters.speed_tolerance)
    }

    #[inline(always)]
    fn push_apart(&self, n: usize, mut errors: PointValues<D, F>, motions: &mut Motions<D, F>, tolerance: f32) -> bool {
        let mut needed = self.uses(0) & errors[0].simd_lt(F::zero());
        for k in 1..n {
            needed = needed | self.uses(k) & errors[k].simd_lt(F::zero());
        }
        if needed.any() {
            let mut impulses = PointValues::<D, F>::zero();
            self.solve_block(n, self.effective_masses(n), &mut errors, &mut impulses, tolerance);
            self.apply_normal_impulses(n, &impulses, motions);
        }
        needed.any()
    }
}

/// A gap may close at `rate`, and an overlap must open by a share, up to `limit`.
#[inline(always)]
fn bias<F: Lanes>(gap: F, rate: f32, limit: F, parameters: &Parameters) -> F {
    let opening = (gap * parameters.correction).simd_max(-limit);
    F::select(gap.simd_gt(F::zero()), gap * rate, opening)
}
