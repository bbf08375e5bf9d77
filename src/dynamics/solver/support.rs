//! Resting and sliding contact, by sequential impulses.

use super::constraint::{Constraint, Motions};
use super::tuning::Tuning;
use crate::dynamics::Dynamics;
use crate::math::Linear;
use crate::simd::{Lanes, Record};

impl<D: Dynamics, F: Lanes> Constraint<D, F> {
    /// Applies the impulses that the constraint starts from.
    #[inline(always)]
    pub fn warm_start(&self, motions: &mut Motions<D, F>) {
        let mut parting = self.parting(motions);
        for k in self.used() {
            self.apply_normal_impulse(&mut parting, self.points[k].lever, self.points[k].impulse);
        }
        self.release(&parting, motions);
        self.drag(motions, self.grip.impulse);
        if let [torsion] = self.grip.torsion.numbers() {
            self.apply_twist(motions, *torsion);
        }
    }

    /// Lets each gap close and no more, and parts overlaps as a spring would. `shifts` is the motion so far.
    #[inline(always)]
    pub fn push(&mut self, motions: &mut Motions<D, F>, shifts: &Motions<D, F>, tuning: &Tuning) {
        let (mut parting, parted) = (self.parting(motions), self.parting(shifts));
        let fastest = self.push.simd_min(F::splat(tuning.fastest_push));
        for k in self.used() {
            let point = self.points[k];
            let mut gap = point.gap + self.speed(&parted, point.lever);
            if tuning.play > 0.0 {
                gap = gap - gap.simd_min(F::splat(tuning.play)).simd_max(F::splat(-tuning.play));
            }
            let apart = gap.simd_gt(F::zero());
            let pushing = (gap * self.softness.rate).simd_max(-fastest);
            let bias = F::select(apart, gap * tuning.substeps_a_second, pushing);
            let kept = F::select(apart, F::splat(1.0), F::splat(1.0) - self.softness.impulse_scale);

            let wanted = point.impulse - point.mass * (self.speed(&parting, point.lever) + bias);
            let impulse = (wanted * kept).simd_max(F::zero());
            self.apply_normal_impulse(&mut parting, point.lever, impulse - point.impulse);
            self.points[k].impulse = impulse;
            self.points[k].bias = bias.simd_max(F::zero());
        }
        self.release(&parting, motions);
    }

    /// Takes back the speed that parted overlaps, and applies friction.
    ///
    /// A gap keeps the allowance that it had before the bodies moved, so an impact keeps its speed for the bounce.
    #[inline(always)]
    pub fn relax(&mut self, motions: &mut Motions<D, F>) {
        let (mut parting, mut pressure) = (self.parting(motions), self.grip.bounced);
        for k in self.used() {
            let point = self.points[k];
            let wanted = point.impulse - point.mass * (self.speed(&parting, point.lever) + point.bias);
            let impulse = wanted.simd_max(F::zero());
            self.apply_normal_impulse(&mut parting, point.lever, impulse - point.impulse);
            self.points[k].impulse = impulse;
            pressure = pressure + impulse;
        }
        self.release(&parting, motions);
        self.solve_friction(motions, pressure * self.grip.coefficient);
    }

    /// Coulomb friction, with an impulse of at most `limit`.
    #[inline(always)]
    fn solve_friction(&mut self, motions: &mut Motions<D, F>, limit: F) {
        let grip = self.grip;
        if let [before] = grip.torsion.numbers() {
            let twisting = (motions[0].angular - motions[1].angular).dot(D::about(self.normal));
            let most = limit * grip.radius.numbers()[0];
            let torsion = (*before - twisting * grip.inertia.numbers()[0]).simd_min(most).simd_max(-most);
            self.apply_twist(motions, torsion - *before);
            self.grip.torsion.numbers_mut()[0] = torsion;
        }
        let relative = motions[0].at(grip.arms[0]) - motions[1].at(grip.arms[1]);
        let slip = relative - self.normal * relative.dot(self.normal);
        let wanted = grip.impulse - slip * grip.mass;
        let impulse = wanted * (limit / wanted.length().simd_max(F::splat(SMALLEST_LENGTH))).simd_min(F::splat(1.0));
        self.drag(motions, impulse - grip.impulse);
        self.grip.impulse = impulse;
    }

    /// Adds the impulses of a substep that has ended to the totals.
    #[inline(always)]
    pub fn tally(&mut self) {
        for k in self.used() {
            self.points[k].total = self.points[k].total + self.points[k].impulse;
        }
        self.grip.total = self.grip.total + self.grip.impulse;
        self.grip.bounced = F::zero();
    }

    /// Applies an impulse at the middle of the points.
    #[inline(always)]
    fn drag(&self, [first, second]: &mut Motions<D, F>, impulse: D::VectorW<F>) {
        let (arms, mobility) = (&self.grip.arms, &self.mobility);
        first.linear = first.linear + impulse * mobility[0].linear;
        second.linear = second.linear - impulse * mobility[1].linear;
        first.angular = first.angular + D::mul_inertia_w(mobility[0].angular, D::cross_w(arms[0], impulse));
        second.angular = second.angular - D::mul_inertia_w(mobility[1].angular, D::cross_w(arms[1], impulse));
    }

    /// Applies an angular impulse about the normal.
    #[inline(always)]
    fn apply_twist(&self, [first, second]: &mut Motions<D, F>, torsion: F) {
        let moment = D::about(self.normal) * torsion;
        first.angular = first.angular + D::mul_inertia_w(self.mobility[0].angular, moment);
        second.angular = second.angular - D::mul_inertia_w(self.mobility[1].angular, moment);
    }
}

/// A shorter vector's square underflows, so it is taken to be this long.
const SMALLEST_LENGTH: f32 = 1e-19;
