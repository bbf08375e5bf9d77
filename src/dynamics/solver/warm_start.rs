//! What a contact carries from one substep to the next, and from one step to the next.
//!
//! An iteration adds `-m J v` to an impulse that is then applied again in every substep. So where iterations do not
//! converge, as in a stack, a warm-started contact is a spring, and its impulse is stored energy. Three rules keep
//! that energy from coming back out. Each goes by the *sustained* force, a running mean that leaves impacts out.
//!
//! - An impact's impulse is dropped as it stops growing, so a column lands dead. This is after the adaptive restart
//!   of O'Donoghue and Candès (2015), taken contact by contact.
//! - Each step, the force relaxes toward the sustained force. That makes the spring a standard linear solid, which
//!   damps vibration and does not creep. Friction does likewise, or a tall wall would sway.
//! - A step that is shorter than usual changes the force only in proportion, except that it drops an impact which it has
//!   found to be over. One that is longer scales up only the sustained force. So the impulse of a short step is never
//!   multiplied by a long one.

use super::constraint::{Constraint, Motions, PointValues, flush};
use super::parameters::Parameters;
use crate::dynamics::Dynamics;
use crate::dynamics::manifold::WarmStart;
use crate::math::Linear;
use crate::simd::{Lanes, Record};

/// The share of the way that the sustained force moves toward the force in a step.
const SUSTAINED_RATE: f32 = 0.25;
/// And the force toward the sustained force. More damps a stack better, and lets it sink further at first.
const RELAXATION: f32 = 0.08;
/// The same two for friction. They are slower, as a tall wall sways more slowly than it bounces.
const FRICTION_RATE: f32 = 0.05;
const FRICTION_RELAXATION: f32 = 0.06;
/// The share of a step's change of friction that is carried on. The rest acts as a damper.
const FRICTION_GAIN: f32 = 0.5;
/// The sustained force follows a rise of no more than this many times itself, plus the least impact for each substep.
const MAX_RISE: f32 = 2.0;
/// A load that lasts is no impact, so the least impact grows by this share in each substep that exceeds it.
const IMPACT_RISE: f32 = 0.75;
/// An impact's impulse is carried on up to this many times what the last iteration added to it. More stops a heavy
/// body sooner, and lets a short column overshoot.
const MAX_MOMENTUM: f32 = 10.0;

impl<D: Dynamics, F: Lanes> Constraint<D, F> {
    /// Sets the normal impulses to start from. Gives the time by which it has multiplied the forces.
    #[inline(always)]
    pub fn prepare_warm_start(&mut self, n: usize, start: &WarmStart<D, F>, parameters: &Parameters) -> F {
        let (mut force, mut sustained) = (F::zero(), F::zero());
        for k in 0..n {
            (force, sustained) = (force + start.normal[k], sustained + start.sustained[k]);
        }
        let mut time = F::splat(parameters.force_time);
        if parameters.sustained_time > 0.0 {
            time = time + sustained.simd_min(force).div_or_zero(force) * parameters.sustained_time;
        }
        for k in 0..n {
            self.impulses[k] = F::select(self.uses(k), start.normal[k] * time, F::zero());
        }
        let load_time = parameters.force_time + parameters.sustained_time;
        self.impact_impulse = sustained * load_time + self.mass * parameters.impact_speed;
        time
    }

    /// Applies the impulses that the constraint starts from.
    #[inline(always)]
    pub fn warm_start(&self, n: usize, motions: &mut Motions<D, F>) {
        self.apply_normal_impulses(n, &self.impulses, motions);
        self.apply_friction(F::splat(1.0), motions);
    }

    /// The lanes whose impulse is enough to stop `speed` beyond the least impact.
    #[inline(always)]
    pub fn carries_impact(&self, n: usize, speed: f32) -> F::Mask {
        self.normal_impulse(n).simd_gt(self.impact_impulse + self.mass * speed)
    }

    /// The share of the impulse that is more than an impact which is still being stopped can use.
    #[inline(always)]
    pub fn spent_share(&self) -> F {
        let impulse = self.normal_impulse(self.point_count());
        let useful = self.impact_impulse + self.growth.simd_max(F::zero()) * MAX_MOMENTUM;
        (impulse - useful).simd_max(F::zero()).div_or_zero(impulse)
    }

    /// Cuts a share of the impulses, and applies what it has cut to `motions`.
    #[inline(always)]
    pub fn restart(&mut self, dropped: F, motions: &mut Motions<D, F>, parameters: &Parameters) {
        let (n, rise) = (self.point_count(), self.mass * (IMPACT_RISE * parameters.impact_speed));
        self.impact_impulse = self.impact_impulse + F::select(dropped.simd_gt(F::zero()), rise, F::zero());
        let mut cuts = PointValues::<D, F>::zero();
        for k in 0..n {
            cuts[k] = self.impulses[k] * dropped;
            self.impulses[k] = self.impulses[k] - cuts[k];
        }
        self.apply_normal_impulses(n, &cuts, motions);
        self.apply_friction(dropped, motions);
        let friction = &mut self.friction;
        friction.impulse = friction.impulse - friction.impulse * dropped;
        if let [twist] = friction.twist_impulse.numbers_mut() {
            *twist = *twist - *twist * dropped;
        }
    }

    /// The forces for the next step to start from, given those that this one did.
    #[inline(always)]
    pub fn next_warm_start(&self, n: usize, start: &WarmStart<D, F>, parameters: &Parameters) -> WarmStart<D, F> {
        let (weight, (kept, gain)) = (parameters.weight, parameters.blend::<F>());
        let (solved, sustained) = (start.friction * kept + self.friction.impulse * gain, start.sustained_friction);
        let friction = start.friction + (solved - start.friction) * F::splat(FRICTION_GAIN);
        let mut next = WarmStart::<D, F> {
            friction: (friction + (sustained - friction) * F::splat(FRICTION_RELAXATION * weight)).map(flush),
            sustained_friction: (sustained + (friction - sustained) * F::splat(FRICTION_RATE * weight)).map(flush),
            ..Record::zero()
        };
        if let [twist] = next.twist.numbers_mut() {
            *twist = flush(start.twist.numbers()[0] * kept + self.friction.twist_impulse.numbers()[0] * gain);
        }
        for k in 0..n {
            let (mut force, sustained) = (start.normal[k] * kept + self.impulses[k] * gain, start.sustained[k]);
            if weight < 1.0 {
                let load = sustained + self.mass * gain * parameters.impact_speed;
                force = force.simd_min(load.simd_max(self.impulses[k] * parameters.inverse_load_time));
            }
            let least_impact = self.points[k].effective_mass * gain * parameters.impact_speed;
            let rise = (force - sustained).simd_min(sustained * MAX_RISE + least_impact * parameters.substeps);
            next.sustained[k] = flush(sustained + rise * (SUSTAINED_RATE * weight));
            // A point that has lifted off bears nothing, whatever it bore before.
            next.normal[k] = flush(force + (sustained.simd_min(force + force) - force) * (RELAXATION * weight));
        }
        next
    }
}
