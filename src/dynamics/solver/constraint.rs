//! One contact in each lane, in the form that the passes work on.

use super::tuning::{Softness, Tuning};
use crate::collision::wide::ContactPatch;
use crate::dynamics::{Dynamics, InverseMass, Load, Material, Velocity};
use crate::math::Linear;
use crate::simd::{Lanes, Mask, Record, broadcast, record, select};

/// A point this many slops further from touching than the closest takes no part in friction.
const GRIPPING_SLOPS: f32 = 10.0;

/// Even a single point resists twisting as a spot of this radius would, as a share of the shorter arm. Otherwise a ball
/// would spin on the floor for ever, and keep its island awake.
const SMALLEST_SPOT: f32 = 0.01;

/// The motions of a contact's two bodies.
pub type Motions<D, F> = [Velocity<D, F>; 2];

record! {
    /// A point that keeps the bodies apart. One that is not in use has no mass.
    pub struct ConstraintPoint<D: Dynamics, F> {
        /// The first body's arm × the normal.
        pub lever: D::AngularW<F>,
        /// When the step began.
        pub gap: F,
        /// The impulse that changes its speed by one unit.
        pub mass: F,
        /// The fastest that it may close in this substep.
        pub bias: F,
        /// In a substep.
        pub impulse: F,
        /// In the step so far.
        pub total: F,
    }
}

record! {
    /// Friction acts once, at the middle of the points, with a moment against twisting.
    pub struct Friction<D: Dynamics, F> {
        pub arms: [D::VectorW<F>; 2],
        pub coefficient: F,
        /// One mass for all directions, so that sliding friction is exactly against the slip.
        pub mass: F,
        pub impulse: D::VectorW<F>,
        pub total: D::VectorW<F>,
        /// What bounces added to the normal impulse in this substep.
        pub bounced: F,
        /// The mean distance of the points from their middle.
        pub radius: D::Torsion<F>,
        pub inertia: D::Torsion<F>,
        pub torsion: D::Torsion<F>,
    }
}

record! {
    /// The fields are in the order in which the passes need them.
    pub struct Constraint<D: Dynamics, F> {
        pub restitution: F,
        /// The bits of the greatest count of points in any lane.
        most_points: F,
        pub normal: D::VectorW<F>,
        /// The second body's lever less the first's, which is the same at every point.
        pub offset: D::AngularW<F>,
        pub mobility: [InverseMass<D, F>; 2],
        pub softness: Softness<F>,
        /// The fastest that it parts an overlap.
        pub push: F,
        pub points: D::PerPoint<ConstraintPoint<D, F>>,
        pub grip: Friction<D, F>,
    }
}

/// The part of two bodies' motion that the normal sees.
#[derive(Clone, Copy)]
pub struct RelativeVelocity<D: Dynamics, F: Lanes> {
    /// Of the centres, along the normal.
    pub along: F,
    pub spins: [D::AngularW<F>; 2],
    /// The sum of the impulses that [`Constraint::press`] has applied.
    pub pressed: F,
}

impl<D: Dynamics, F: Lanes> Constraint<D, F> {
    /// The points that any lane uses. Working on one in a lane that does not use it changes nothing.
    #[inline(always)]
    pub fn used(&self) -> impl Iterator<Item = usize> + use<D, F> {
        // The remainder spares the bounds checks, and with them the limit that would have every loop unrolled.
        (0..self.most_points.lane(0).to_bits() as usize).map(|k| k % D::MAX_POINTS)
    }

    /// Sets the constraint up to start from `force`.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        count: F,
        patch: &ContactPatch<D, F>,
        force: &Load<D, F>,
        of: &[Material<D, F>; 2],
        tuning: &Tuning,
    ) {
        let substep = F::splat(tuning.substep);
        self.restitution = of[0].restitution.simd_max(of[1].restitution);
        let mut most_points = 1;
        for k in 1..D::MAX_POINTS {
            most_points += u32::from(count.simd_gt(F::splat(k as f32)).any());
        }
        (self.most_points, self.normal) = (F::splat(f32::from_bits(most_points)), patch.normal);
        self.offset = D::cross_w(patch.offset, patch.normal);
        self.mobility = [of[0].inverse_mass, of[1].inverse_mass];
        let both_move = of[0].inverse_mass.linear.simd_min(of[1].inverse_mass.linear).simd_gt(F::zero());
        self.softness = select(both_move, broadcast(&tuning.soft), broadcast(&tuning.firm));
        let mut strain = F::zero();
        for k in self.used() {
            let (used, lever) = (count.simd_gt(F::splat(k as f32)), D::cross_w(patch.points[k].anchor, patch.normal));
            let point = ConstraintPoint {
                lever,
                gap: patch.points[k].separation,
                mass: self.effective_mass(lever),
                impulse: force.normal[k] * substep,
                ..Record::zero()
            };
            self.points[k] = select(used, point, Record::zero());
            strain = strain.simd_max(self.points[k].impulse.div_or_zero(self.points[k].mass));
        }
        // The spring holds a load by pushing at give × strain. Twice that leaves room for the load to grow, and bodies
        // that merely overlap get next to none of it.
        self.push = self.softness.impulse_scale * strain * 2.0 + tuning.gentle_push;
        self.prepare_grip(patch, force, of[0].root_friction * of[1].root_friction, tuning);
    }

    #[inline(always)]
    fn prepare_grip(&mut self, patch: &ContactPatch<D, F>, force: &Load<D, F>, coefficient: F, tuning: &Tuning) {
        let normal = self.normal;
        let closest = patch.min_separation();
        let (mut weights, mut sum) = (D::PerPoint::<F>::zero(), F::zero());
        let (mut arm, mut gap) = (D::VectorW::<F>::zero(), F::zero());
        for k in self.used() {
            let point = patch.points[k];
            weights[k] =
                ((closest - point.separation) * (1.0 / (GRIPPING_SLOPS * tuning.slop)) + 1.0).simd_max(F::zero());
            (arm, gap, sum) = (arm + point.anchor * weights[k], gap + point.separation * weights[k], sum + weights[k]);
        }
        let share = F::splat(1.0) / sum;
        let arms = [arm * share, arm * share + patch.offset - normal * (gap * share)];

        let mobility =
            self.mobility[0].linear + self.mobility[1].linear + D::tangent_inverse_mass(normal, &arms, &self.mobility);
        let impulse = (force.friction - normal * force.friction.dot(normal)) * F::splat(tuning.substep);
        self.grip =
            Friction { arms, coefficient, mass: F::splat(1.0).div_or_zero(mobility), impulse, ..Record::zero() };

        if let [force] = force.torsion.numbers() {
            let mut radius = F::zero();
            for k in self.used() {
                radius = radius + (patch.points[k].anchor - arms[0]).length() * weights[k];
            }
            let spot = arms[0].dot(arms[0]).simd_min(arms[1].dot(arms[1])).sqrt() * SMALLEST_SPOT;
            let axis = D::about(normal);
            let turn =
                D::mul_inertia_w(self.mobility[0].angular, axis) + D::mul_inertia_w(self.mobility[1].angular, axis);
            self.grip.radius.numbers_mut()[0] = (radius * share).simd_max(spot);
            self.grip.inertia.numbers_mut()[0] = F::splat(1.0).div_or_zero(turn.dot(axis));
            self.grip.torsion.numbers_mut()[0] = *force * tuning.substep;
        }
    }

    /// The impulse along the normal that changes the speed at `lever` by one unit.
    #[inline(always)]
    pub fn effective_mass(&self, lever: D::AngularW<F>) -> F {
        let mut response = RelativeVelocity::still();
        self.apply_normal_impulse(&mut response, lever, F::splat(1.0));
        F::splat(1.0).div_or_zero(self.speed(&response, lever))
    }

    /// What the normal sees of two motions.
    #[inline(always)]
    pub fn parting(&self, [first, second]: &Motions<D, F>) -> RelativeVelocity<D, F> {
        let along = (first.linear - second.linear).dot(self.normal);
        RelativeVelocity { along, spins: [first.angular, second.angular], pressed: F::zero() }
    }

    /// How fast, or how far, the bodies part at `lever`.
    #[inline(always)]
    pub fn speed(&self, parting: &RelativeVelocity<D, F>, lever: D::AngularW<F>) -> F {
        parting.along + (parting.spins[0].dot(lever) - parting.spins[1].dot(lever + self.offset))
    }

    /// Applies an impulse along the normal at `lever`.
    #[inline(always)]
    pub fn apply_normal_impulse(&self, parting: &mut RelativeVelocity<D, F>, lever: D::AngularW<F>, impulse: F) {
        let [first, second] = &self.mobility;
        parting.along = parting.along + (first.linear + second.linear) * impulse;
        parting.spins[0] = parting.spins[0] + D::mul_inertia_w(first.angular, lever) * impulse;
        parting.spins[1] = parting.spins[1] - D::mul_inertia_w(second.angular, lever + self.offset) * impulse;
        parting.pressed = parting.pressed + impulse;
    }

    /// Gives the motions that `parting` came from what has been pressed since.
    #[inline(always)]
    pub fn release(&self, parting: &RelativeVelocity<D, F>, [first, second]: &mut Motions<D, F>) {
        first.linear = first.linear + self.normal * (parting.pressed * self.mobility[0].linear);
        second.linear = second.linear - self.normal * (parting.pressed * self.mobility[1].linear);
        [first.angular, second.angular] = parting.spins;
    }

    /// The force at the end of the step, and the impulse over all of it.
    #[inline(always)]
    pub fn loads(&self, tuning: &Tuning) -> (Load<D, F>, Load<D, F>) {
        let mut force =
            Load::<D, F> { normal: Record::zero(), friction: self.grip.impulse, torsion: self.grip.torsion };
        let mut impulse = Load::<D, F> { friction: self.grip.total, ..Record::zero() };
        for k in self.used() {
            (force.normal[k], impulse.normal[k]) = (self.points[k].impulse, self.points[k].total);
        }
        for k in 0..force.numbers().len() {
            force.numbers_mut()[k] = tidy(force.numbers()[k] * tuning.substeps_a_second);
            impulse.numbers_mut()[k] = tidy(impulse.numbers()[k]);
        }
        (force, impulse)
    }
}

impl<D: Dynamics, F: Lanes> RelativeVelocity<D, F> {
    /// No motion.
    #[inline(always)]
    pub fn still() -> Self {
        Self { along: F::zero(), spins: Record::zero(), pressed: F::zero() }
    }
}

/// Zero for a load that overflowed, or is so small that it would soon be subnormal. Zero loses its sign.
#[inline(always)]
fn tidy<F: Lanes>(load: F) -> F {
    F::select(load.abs().simd_gt(F::splat(1e-30)) & load.abs().simd_le(F::splat(f32::MAX)), load, F::zero())
}
