//! Rolling resistance: `|λr| <= c Σλ`, against the bodies' relative spin across the normal. `c` is a length.

use super::constraint::{Constraint, Motions};
use crate::dynamics::{Dynamics, Surface};
use crate::math::Linear;
use crate::simd::{Lanes, Mask, record};

record! {
    /// What a constraint has besides, in a step in which contacts have their own [`Surface`]s.
    pub struct SurfaceConstraint<D: Dynamics, F> {
        /// That of the second body's surface.
        pub velocity: D::VectorW<F>,
        resistance: F,
        /// One for all axes, so that the torque is exactly against the roll.
        rolling_mass: F,
        /// In a substep.
        pub rolling_impulse: D::AngularW<F>,
    }
}

impl<D: Dynamics, F: Lanes> SurfaceConstraint<D, F> {
    /// For a constraint that is prepared, and whose rolling starts from this impulse.
    #[inline(always)]
    pub fn new(constraint: &Constraint<D, F>, surface: &Surface<D, F>, impulse: D::AngularW<F>) -> Self {
        let (normal, resistance) = (constraint.normal, surface.rolling_resistance);
        // With arms along the normal, the axes of a slip are those of a roll.
        let inverse_mass = D::tangent_inverse_mass(normal, &[normal; 2], &constraint.inverse_masses);
        let limit = constraint.normal_impulse(constraint.point_count()) * resistance;
        Self {
            velocity: surface.velocity,
            resistance,
            rolling_mass: F::splat(1.0).div_or_zero(inverse_mass),
            rolling_impulse: clamp_roll::<D, F>(impulse, normal, limit),
        }
    }

    /// One iteration, with the constraint's present normal impulses.
    #[inline(always)]
    pub fn solve_rolling(&mut self, constraint: &Constraint<D, F>, velocities: &mut Motions<D, F>) {
        if self.resistance.simd_gt(F::zero()).any() {
            let wanted = self.rolling_impulse - (velocities[0].angular - velocities[1].angular) * self.rolling_mass;
            let limit = constraint.normal_impulse(constraint.point_count()) * self.resistance;
            let impulse = clamp_roll::<D, F>(wanted, constraint.normal, limit);
            constraint.apply_moment(impulse - self.rolling_impulse, velocities);
            self.rolling_impulse = impulse;
        }
    }
}

/// The part of a moment that does not twist about the normal, shortened to `limit` if it is longer.
#[inline(always)]
fn clamp_roll<D: Dynamics, F: Lanes>(moment: D::AngularW<F>, normal: D::VectorW<F>, limit: F) -> D::AngularW<F> {
    let roll = moment - D::about(normal) * moment.dot(D::about(normal));
    roll * limit.div_or_zero(roll.length()).simd_min(F::splat(1.0))
}
