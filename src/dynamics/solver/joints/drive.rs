//! Springs, motors and limits, each solved with its joint's locked rows holding.
//!
//! Let `v` be the coordinate's rate without the impulse `λ` in question, so that it ends as `v + s λ`.
//!
//! - A spring is implicit: `λ = -m (h ω² x + h ω (2ζ + h ω) (v + s λ))`, for the mass `m` of the two bodies alone.
//! - A motor asks for its speed, with a bounded impulse.
//! - A limit is speculative: it lets the coordinate arrive in this substep, and go no further.

use core::f32::consts::TAU;

use super::feedback::{Feedback, within};
use super::row::{Row, RowList};
use crate::dynamics::Dynamics;
use crate::dynamics::joint::TWIST;
use crate::math::wide::wrap_angle;
use crate::simd::Lanes;

/// A spring with more than this for `h ω` or for `ζ` is as good as rigid, and its products stay finite.
const MAX_SPRING: f32 = 1e4;

impl<D: Dynamics, F: Lanes> Row<D, F> {
    /// Updates the impulses of a driven row whose coordinate has this `rate`, and gives the change in their sum. With
    /// no length of substep `h`, only the limits count.
    #[inline(always)]
    pub fn drive(&mut self, list: &RowList, row: usize, mut rate: F, h: Option<f32>, feedback: &Feedback) -> F {
        let (Self { axis, impulses, value, .. }, s, mut change) =
            (*self, self.factor[row % self.factor.len()], F::zero());
        let mass = F::splat(1.0).div_or_zero(s + self.compliance);
        if let Some(h) = h.filter(|_| list.is_in(row, list.signature.sprung)) {
            let stretch =
                if list.coordinate(row) == TWIST { wrap_angle(value - axis.target) } else { value - axis.target };
            let omega = (axis.hertz * TAU).simd_min(F::splat(MAX_SPRING / h));
            let damping = omega * h * (axis.damping_ratio.simd_min(F::splat(MAX_SPRING)) * 2.0 + omega * h);
            let pull = omega * h * omega * stretch + damping * (rate - s * impulses.spring);
            let impulse = -pull.div_or_zero(self.inverse_mass + damping * (s + self.compliance));
            self.impulses.spring = within(impulse, axis.max_spring_force * h);
            change = self.impulses.spring - impulses.spring;
            rate = rate + s * change;
        }
        if let Some(h) = h.filter(|_| list.is_in(row, list.signature.motored)) {
            self.impulses.motor = within((axis.speed - (rate - s * impulses.motor)) * mass, axis.max_motor_force * h);
            let added = self.impulses.motor - impulses.motor;
            (change, rate) = (change + added, rate + s * added);
        }
        if list.is_in(row, list.signature.limited) {
            let (free, [lowest, highest]) = (rate - s * impulses.limit, self.allowed(list.is_angle(row), feedback));
            self.impulses.limit = (free.simd_max(lowest).simd_min(highest) - free) * mass;
            let added = self.impulses.limit - impulses.limit;
            (change, rate) = (change + added, rate + s * added);
        }
        self.impulses.rate = rate;
        change
    }

    /// The least and the greatest change that its limits allow.
    #[inline(always)]
    pub fn allowed(&self, is_angle: bool, feedback: &Feedback) -> [F; 2] {
        [
            -feedback.approach(self.value - self.axis.lower, is_angle),
            feedback.approach(self.axis.upper - self.value, is_angle),
        ]
    }
}
