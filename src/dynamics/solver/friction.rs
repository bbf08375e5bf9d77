//! Coulomb friction: `|λt| <= μ Σλ`, against the slip at the middle of a manifold's points.
//!
//! In 3D a second constraint resists twisting about the normal, with `|λw| <= μ r Σλ`, where `r` is the mean distance
//! of the points from their middle. Box3D and Jolt do likewise.

use super::constraint::{Constraint, Motions, PointValues};
use crate::collision::wide::ContactPatch;
use crate::dynamics::{Dynamics, WarmStart};
use crate::math::Linear;
use crate::simd::{Lanes, Record, record};

/// An unloaded point this many slops further from touching than the closest takes no part in friction.
const CONTACT_SLOPS: f32 = 5.0;

/// Even a single point resists twisting as a disc of this radius would, as a share of the shorter arm. Otherwise a ball
/// would spin on the floor for ever, and keep its island awake.
const MIN_TWIST_RADIUS: f32 = 0.01;

record! {
    /// A manifold's friction constraints.
    pub struct Friction<D: Dynamics, F> {
        arms: [D::VectorW<F>; 2],
        pub coefficient: F,
        /// One for all directions, so that sliding friction is exactly against the slip.
        effective_mass: F,
        /// In a substep.
        pub impulse: D::VectorW<F>,
        /// In the step so far.
        pub total_impulse: D::VectorW<F>,
        /// What restitution added to the normal impulse in this substep.
        pub bounce_impulse: F,
        twist_radius: D::Twist<F>,
        twist_mass: D::Twist<F>,
        pub twist_impulse: D::Twist<F>,
    }
}

impl<D: Dynamics, F: Lanes> Constraint<D, F> {
    /// Sets up friction, to start from the impulse of its last force over `time`.
    #[inline(always)]
    pub fn prepare_friction(
        &mut self,
        n: usize,
        patch: &ContactPatch<D, F>,
        shorter_arm: F,
        start: &WarmStart<D, F>,
        time: F,
    ) {
        let (normal, weights) = (self.normal, self.friction_weights(n));
        let (mut arm, mut gap, mut sum) = (D::VectorW::<F>::zero(), F::zero(), F::zero());
        for k in 0..n {
            let point = patch.points[k];
            (arm, gap, sum) = (arm + point.anchor * weights[k], gap + point.separation * weights[k], sum + weights[k]);
        }
        let share = F::splat(1.0).div_or_zero(sum);
        let arms = [arm * share, arm * share + patch.offset - normal * (gap * share)];

        let ([first, second], force) = (&self.inverse_masses, start.friction);
        let inverse_mass = first.linear + second.linear + D::tangent_inverse_mass(normal, &arms, &self.inverse_masses);
        self.friction = Friction {
            arms,
            coefficient: self.friction.coefficient,
            effective_mass: F::splat(1.0).div_or_zero(inverse_mass),
            impulse: (force - normal * force.dot(normal)) * time,
            ..Record::zero()
        };

        if let [torque] = start.twist.numbers() {
            let mut radius = F::zero();
            for k in 0..n {
                radius = radius + (patch.points[k].anchor - arms[0]).length() * weights[k];
            }
            let axis = D::about(normal);
            let turn = D::mul_inertia_w(first.angular, axis) + D::mul_inertia_w(second.angular, axis);
            self.friction.twist_radius.numbers_mut()[0] = (radius * share).simd_max(shorter_arm * MIN_TWIST_RADIUS);
            self.friction.twist_mass.numbers_mut()[0] = F::splat(1.0).div_or_zero(turn.dot(axis));
            self.friction.twist_impulse.numbers_mut()[0] = *torque * time;
        }
    }

    /// How much each point counts toward the middle: fully if it touches, and less the further it is from that.
    #[inline(always)]
    fn friction_weights(&self, n: usize) -> PointValues<D, F> {
        let (one, mut closest) = (F::splat(1.0), self.points[0].separation);
        for k in 1..n {
            closest = F::select(self.uses(k), closest.simd_min(self.points[k].separation), closest);
        }
        let (level, falloff) = (closest.simd_max(F::zero()), one.div_or_zero(self.slop * CONTACT_SLOPS));
        let mut weights = PointValues::<D, F>::zero();
        for k in 0..n {
            let weight = (one - (self.points[k].separation - level) * falloff).simd_min(one).simd_max(F::zero());
            weights[k] = F::select(self.uses(k), weight, F::zero());
        }
        weights
    }

    /// One iteration, with the normal impulses of the first `n` points. `belt` is the second surface's own velocity.
    #[inline(always)]
    pub fn solve_friction(&mut self, n: usize, belt: D::VectorW<F>, velocities: &mut Motions<D, F>) {
        let friction = self.friction;
        let limit = (self.normal_impulse(n) + friction.bounce_impulse) * friction.coefficient;
        let mut twist = friction.twist_impulse;
        if let [change] = twist.numbers_mut() {
            let speed = (velocities[0].angular - velocities[1].angular).dot(D::about(self.normal));
            let (before, most) = (*change, limit * friction.twist_radius.numbers()[0]);
            let after = (before - speed * friction.twist_mass.numbers()[0]).simd_min(most).simd_max(-most);
            (self.friction.twist_impulse.numbers_mut()[0], *change) = (after, after - before);
            self.apply_moment(D::about(self.normal) * *change, velocities);
        }
        let relative = velocities[0].at(friction.arms[0]) - velocities[1].at(friction.arms[1]) - belt;
        let impulse = D::clamp_tangent(friction.impulse - relative * friction.effective_mass, self.normal, limit);
        self.apply_tangent_impulse(impulse - friction.impulse, velocities);
        self.friction.impulse = impulse;
    }

    /// Counts a substep's impulses toward the step's totals.
    #[inline(always)]
    pub fn end_substep(&mut self, n: usize) {
        self.add_to_totals(n, self.impulses);
        let friction = &mut self.friction;
        (friction.total_impulse, friction.bounce_impulse) = (friction.total_impulse + friction.impulse, F::zero());
    }

    /// Applies a share of the present friction impulses.
    #[inline(always)]
    pub fn apply_friction(&self, share: F, motions: &mut Motions<D, F>) {
        self.apply_tangent_impulse(self.friction.impulse * share, motions);
        if let [twist] = self.friction.twist_impulse.numbers() {
            self.apply_moment(D::about(self.normal) * (*twist * share), motions);
        }
    }

    #[inline(always)]
    fn apply_tangent_impulse(&self, impulse: D::VectorW<F>, [first, second]: &mut Motions<D, F>) {
        let (arms, [a, b]) = (&self.friction.arms, &self.inverse_masses);
        first.linear = first.linear + impulse * a.linear;
        second.linear = second.linear - impulse * b.linear;
        first.angular = first.angular + D::mul_inertia_w(a.angular, D::cross_w(arms[0], impulse));
        second.angular = second.angular - D::mul_inertia_w(b.angular, D::cross_w(arms[1], impulse));
    }

    /// Applies an angular impulse to the first body, and its opposite to the second.
    #[inline(always)]
    pub fn apply_moment(&self, moment: D::AngularW<F>, [first, second]: &mut Motions<D, F>) {
        first.angular = first.angular + D::mul_inertia_w(self.inverse_masses[0].angular, moment);
        second.angular = second.angular - D::mul_inertia_w(self.inverse_masses[1].angular, moment);
    }
}
