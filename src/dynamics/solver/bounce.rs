//! Restitution that never adds energy.
//!
//! The points of a contact are stopped together. That impulse is then scaled to take exactly the share of energy that
//! the restitution asks for, however roughly it was found.

use super::constraint::{Constraint, Motions, RelativeVelocity};
use super::tuning::Tuning;
use crate::dynamics::Dynamics;
use crate::simd::{Lanes, Mask, Record};

/// Rounds of point by point correction. Four leave a box's corners within a thousandth of their shares.
const ROUNDS: usize = 4;

/// The points that meet within this substep.
pub struct Impact<D: Dynamics, F: Lanes> {
    /// The lanes that bounce.
    pub lanes: F::Mask,
    /// The speed of parting at each point.
    speeds: D::PerPoint<F>,
    /// 1 for each point that takes part, and 0 for the others.
    meeting: D::PerPoint<F>,
}

impl<D: Dynamics, F: Lanes> Constraint<D, F> {
    /// Looks for an impact. `shifts` is the motion so far.
    #[inline(always)]
    pub fn impact(&self, motions: &Motions<D, F>, shifts: &Motions<D, F>, tuning: &Tuning) -> Impact<D, F> {
        let (parting, parted) = (self.parting(motions), self.parting(shifts));
        let (mut speeds, mut meeting) = (D::PerPoint::<F>::zero(), D::PerPoint::<F>::zero());
        let mut fastest = F::zero();
        for k in self.used() {
            let point = &self.points[k];
            let (used, speed) = (point.mass.simd_gt(F::zero()), self.speed(&parting, point.lever));
            let left = point.gap + self.speed(&parted, point.lever) + speed.simd_min(F::zero()) * tuning.substep;
            fastest = F::select(used & left.simd_le(F::zero()), fastest.simd_max(-speed), fastest);
            meeting[k] = F::select(used & left.simd_le(F::splat(tuning.slop)), F::splat(1.0), F::zero());
            speeds[k] = speed;
        }
        let lanes = self.restitution.simd_gt(F::zero()) & fastest.simd_gt(F::splat(tuning.bounce_threshold));
        Impact { lanes, speeds, meeting }
    }

    /// Bounces the lanes that have an impact.
    #[inline(always)]
    pub fn bounce(&mut self, impact: &Impact<D, F>, motions: &mut Motions<D, F>) {
        let (impulses, change) = self.stop(impact);
        // At a scale s the energy changes by s² × cost / 2 - s × work, which is least at work / cost.
        let (mut work, mut cost) = (F::zero(), F::zero());
        for k in self.used() {
            work = work - impulses[k] * impact.speeds[k];
            cost = cost + impulses[k] * self.speed(&change, self.points[k].lever);
        }
        let scale = ((self.restitution + 1.0) * work.div_or_zero(cost)).simd_max(F::zero());

        let mut parting = self.parting(motions);
        for k in self.used() {
            let impulse = F::select(impact.lanes, impulses[k] * scale, F::zero());
            self.apply_normal_impulse(&mut parting, self.points[k].lever, impulse);
            self.points[k].total = self.points[k].total + impulse;
        }
        self.grip.bounced = self.grip.bounced + parting.pressed;
        self.release(&parting, motions);
    }

    /// The impulses that stop the meeting points, and the change that they make.
    #[inline(always)]
    fn stop(&self, impact: &Impact<D, F>) -> (D::PerPoint<F>, RelativeVelocity<D, F>) {
        // Start with equal shares, which is exact for a single point and for a level landing.
        let (mut count, mut speed, mut lever) = (F::zero(), F::zero(), D::AngularW::<F>::zero());
        for k in self.used() {
            let meets = impact.meeting[k];
            (count, speed, lever) =
                (count + meets, speed + impact.speeds[k] * meets, lever + self.points[k].lever * meets);
        }
        let share = F::splat(1.0).div_or_zero(count);
        let whole = (-speed * share * self.effective_mass(lever * share)).simd_max(F::zero());
        let (mut impulses, mut change) = (D::PerPoint::<F>::zero(), RelativeVelocity::still());
        self.apply_normal_impulse(&mut change, lever * share, whole);
        for k in self.used() {
            impulses[k] = whole * share * impact.meeting[k];
        }

        let several = impact.lanes & count.simd_gt(F::splat(1.0));
        for _ in 0..if several.any() { ROUNDS } else { 0 } {
            for k in self.used() {
                let point = &self.points[k];
                let mass = F::select(several, point.mass * impact.meeting[k], F::zero());
                let impulse =
                    (impulses[k] - mass * (impact.speeds[k] + self.speed(&change, point.lever))).simd_max(F::zero());
                self.apply_normal_impulse(&mut change, point.lever, impulse - impulses[k]);
                impulses[k] = impulse;
            }
        }
        (impulses, change)
    }
}
