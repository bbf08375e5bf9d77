//! The non-penetration constraints: `J v + bias >= 0` and `λ >= 0`, with one of the two zero.
//!
//! Across a gap a contact is speculative: `bias = separation / h`, so the bodies may close the gap and no more (Firth,
//! "Speculative Contacts", 2011). In overlap the bias is zero.
//!
//! The points of a manifold are solved as a block, exactly in 2D, and by projected Gauss-Seidel on `K` in 3D.
//! The bodies' velocities are
//! changed once, afterwards. So a face that lands flat is stopped flat.

use super::constraint::{Constraint, Motions, PointValues};
use super::parameters::Parameters;
use crate::dynamics::Dynamics;
use crate::simd::{Lanes, Mask, Record};

/// Two sweeps are always made, as one leaves a stack leaning. A hard landing takes more, up to this.
const MAX_SWEEPS: usize = 12;

/// Two points that are so close that `det K / (K00 K11)` is less than this are solved as if it were this.
const MIN_INDEPENDENCE: f32 = 1e-3;

impl<D: Dynamics, F: Lanes> Constraint<D, F> {
    /// Lets each gap close and no more. `moved` is how far each point has parted in the step so far.
    #[inline(always)]
    pub fn solve_speculative(
        &mut self,
        n: usize,
        velocities: &mut Motions<D, F>,
        moved: &PointValues<D, F>,
        parameters: &Parameters,
    ) {
        for k in 0..n {
            let gap = self.points[k].separation + moved[k] - parameters.dead_zone;
            self.points[k].bias = gap.simd_max(F::zero()) * parameters.inverse_h;
        }
        let (_, gaps) = self.solve_normal(n, None, velocities, parameters);

        // Bodies that took an impulse will have met, and get the rest of the blow in this same substep. Elastic ones
        // keep their speed, for the next substep's bounce.
        if parameters.drifts {
            let met = self.restitution.simd_eq(F::zero()) & self.normal_impulse(n).simd_gt(F::zero());
            for k in 0..n {
                let bias = self.points[k].bias;
                self.points[k].bias = F::select(met, gaps[k].simd_max(F::zero()).simd_min(bias), bias);
            }
        }
    }

    /// One iteration with the present biases, in `lanes` or else in all. Gives the change in each impulse, and the
    /// value of each `J v + bias` that is left.
    #[inline(always)]
    pub fn solve_normal(
        &mut self,
        n: usize,
        lanes: Option<F::Mask>,
        velocities: &mut Motions<D, F>,
        parameters: &Parameters,
    ) -> (PointValues<D, F>, PointValues<D, F>) {
        let (mut speeds, mut masses) = (self.normal_speeds(n, velocities), self.effective_masses(n));
        let (mut impulses, mut changes) = (PointValues::<D, F>::zero(), PointValues::<D, F>::zero());
        for k in 0..n {
            (speeds[k], impulses[k]) = (speeds[k] + self.points[k].bias, self.impulses[k]);
            if let Some(lanes) = lanes {
                masses[k] = F::select(lanes, masses[k], F::zero());
            }
        }
        self.solve_block(n, masses, &mut speeds, &mut impulses, parameters.speed_tolerance);
        for k in 0..n {
            (changes[k], self.impulses[k]) = (impulses[k] - self.impulses[k], impulses[k]);
        }
        self.growth = self.apply_normal_impulses(n, &changes, velocities);
        (changes, speeds)
    }

    #[inline(always)]
    pub fn effective_masses(&self, n: usize) -> PointValues<D, F> {
        let mut masses = PointValues::<D, F>::zero();
        for k in 0..n {
            masses[k] = self.points[k].effective_mass;
        }
        masses
    }

    /// Changes `impulses` until no speed is negative, and keeps `speeds` up to date. A point whose mass is zero is
    /// left as it is. Each lane stops when it has converged, so it does not depend on the others.
    #[inline(always)]
    pub fn solve_block(
        &self,
        n: usize,
        mut masses: PointValues<D, F>,
        speeds: &mut PointValues<D, F>,
        impulses: &mut PointValues<D, F>,
        tolerance: f32,
    ) {
        if const { D::MAX_POINTS == 2 } && n == 2 {
            return self.solve_two(&masses, speeds, impulses);
        }
        self.sweep(n, &masses, speeds, impulses);
        if n == 1 {
            return;
        }
        let mut unsettled = self.uses(1);
        for _ in 1..MAX_SWEEPS {
            for k in 0..n {
                masses[k] = F::select(unsettled, masses[k], F::zero());
            }
            unsettled = self.sweep(n, &masses, speeds, impulses).simd_gt(self.mass * tolerance);
            if !unsettled.any() {
                break;
            }
        }
    }

    /// Sets up [`Self::solve_two`].
    #[inline(always)]
    pub fn prepare_block(&mut self, n: usize) {
        if const { D::MAX_POINTS == 2 } && n == 2 {
            let (first, second) = (self.points[0].effective_mass, self.points[1].effective_mass);
            let ratio = self.coupling(0, 1) * second;
            let independence = F::splat(1.0) - ratio * (self.coupling(0, 1) * first);
            let mass = first / independence.simd_max(F::splat(MIN_INDEPENDENCE));
            self.inverse_row.numbers_mut().copy_from_slice(&[mass, -mass * ratio]);
        }
    }

    /// Solves two points exactly. The first gets its impulse in the solution with both touching, or if that would have
    /// the second pull, its impulse alone. The second then follows.
    #[inline(always)]
    fn solve_two(&self, masses: &PointValues<D, F>, speeds: &mut PointValues<D, F>, impulses: &mut PointValues<D, F>) {
        let (row, coupling, zero) = (self.inverse_row.numbers(), self.coupling(0, 1), F::zero());
        let together = -(row[0] * speeds[0] + row[1] * speeds[1]);
        let second_alone = impulses[1] - masses[1] * speeds[1];
        let second_pushes = second_alone.simd_gt(masses[1] * coupling * together) & masses[1].simd_gt(zero);
        let released = F::select(masses[1].simd_gt(zero), impulses[1], zero);
        let alone = masses[0] * (coupling * released - speeds[0]);
        let first = (impulses[0] + F::select(second_pushes & masses[0].simd_gt(zero), together, alone)).simd_max(zero);
        let second = (second_alone - masses[1] * coupling * (first - impulses[0])).simd_max(zero);
        for (k, impulse) in [first, second].into_iter().enumerate() {
            for j in 0..2 {
                speeds[j] = speeds[j] + self.coupling(k, j) * (impulse - impulses[k]);
            }
            impulses[k] = impulse;
        }
    }

    /// One sweep of projected Gauss-Seidel. Gives the sum of the sizes of the changes.
    #[inline(always)]
    fn sweep(
        &self,
        n: usize,
        masses: &PointValues<D, F>,
        speeds: &mut PointValues<D, F>,
        impulses: &mut PointValues<D, F>,
    ) -> F {
        let mut sum = F::zero();
        for i in 0..n {
            let impulse = (impulses[i] - masses[i] * speeds[i]).simd_max(F::zero());
            let change = impulse - impulses[i];
            for j in 0..n {
                speeds[j] = speeds[j] + self.coupling(i, j) * change;
            }
            (impulses[i], sum) = (impulse, sum + change.abs());
        }
        sum
    }

    /// The sum of the first `n` impulses.
    #[inline(always)]
    pub fn normal_impulse(&self, n: usize) -> F {
        let mut sum = self.impulses[0];
        for k in 1..n {
            sum = sum + self.impulses[k];
        }
        sum
    }

    /// Counts impulses toward the step's totals.
    #[inline(always)]
    pub fn add_to_totals(&mut self, n: usize, impulses: PointValues<D, F>) {
        for k in 0..n {
            self.points[k].total_impulse = self.points[k].total_impulse + impulses[k];
        }
    }
}
