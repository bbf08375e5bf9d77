//! Restitution that never adds energy.
//!
//! The points that meet are stopped together, by impulses `λ`. Applying `s λ` changes the kinetic energy by
//! `s² λᵀKλ / 2 + s λᵀJv`, which is least at `s = -λᵀJv / λᵀKλ`. Taking `1 + e` times that keeps exactly the share of
//! the energy that the restitution `e` asks for, however roughly `λ` was found.

use super::constraint::{Constraint, Motions, PointValues};
use super::parameters::Parameters;
use crate::dynamics::Dynamics;
use crate::simd::{Lanes, Mask, Record};

impl<D: Dynamics, F: Lanes> Constraint<D, F> {
    /// Bounces the lanes whose bodies meet within this substep, and says whether there were any.
    #[inline(always)]
    pub fn solve_restitution(
        &mut self,
        velocities: &mut Motions<D, F>,
        displacements: &Motions<D, F>,
        parameters: &Parameters,
    ) -> bool {
        let n = self.point_count();
        let (speeds, moved) = (self.normal_speeds(n, velocities), self.normal_speeds(n, displacements));
        let (mut meeting, mut fastest) = (PointValues::<D, F>::zero(), F::zero());
        for k in 0..n {
            let left = self.points[k].separation + moved[k] + speeds[k].simd_min(F::zero()) * parameters.h;
            fastest = F::select(self.uses(k) & left.simd_le(F::zero()), fastest.simd_max(-speeds[k]), fastest);
            meeting[k] = F::select(self.uses(k) & left.simd_le(F::splat(parameters.slop)), F::splat(1.0), F::zero());
        }
        let lanes = self.restitution.simd_gt(F::zero()) & fastest.simd_gt(F::splat(parameters.bounce_threshold));
        if !lanes.any() {
            return false;
        }

        let (mut impulses, after) = self.stop(n, &meeting, &speeds, parameters);
        let (mut work, mut cost) = (F::zero(), F::zero());
        for k in 0..n {
            (work, cost) = (work - impulses[k] * speeds[k], cost + impulses[k] * (after[k] - speeds[k]));
        }
        let scale = ((self.restitution + 1.0) * work.div_or_zero(cost)).simd_max(F::zero());
        for k in 0..n {
            impulses[k] = F::select(lanes, impulses[k] * scale, F::zero());
        }
        self.add_to_totals(n, impulses);
        let sum = self.apply_normal_impulses(n, &impulses, velocities);
        self.friction.bounce_impulse = self.friction.bounce_impulse + sum;
        true
    }

    /// The impulses that stop the points whose `meeting` is 1, and the speeds that they leave.
    #[inline(always)]
    fn stop(
        &self,
        n: usize,
        meeting: &PointValues<D, F>,
        speeds: &PointValues<D, F>,
        parameters: &Parameters,
    ) -> (PointValues<D, F>, PointValues<D, F>) {
        // Start with equal impulses, which is exact for a single point and for a level landing.
        let (mut responses, mut speed, mut response) = (PointValues::<D, F>::zero(), F::zero(), F::zero());
        for i in 0..n {
            for j in 0..n {
                responses[i] = responses[i] + self.coupling(i, j) * meeting[j];
            }
            (speed, response) = (speed + speeds[i] * meeting[i], response + responses[i] * meeting[i]);
        }
        let each = (-speed).div_or_zero(response).simd_max(F::zero());
        let (mut impulses, mut after, mut masses) = (PointValues::<D, F>::zero(), *speeds, self.effective_masses(n));
        for k in 0..n {
            (impulses[k], after[k]) = (each * meeting[k], speeds[k] + each * responses[k]);
            masses[k] = masses[k] * meeting[k];
        }
        self.solve_block(n, masses, &mut after, &mut impulses, parameters.speed_tolerance);
        (impulses, after)
    }
}
