//! A body that has joints. Its rotation and its inertia in world axes follow it through the substeps.

use super::super::SolverIndex;
use super::super::bodies::SharedBodies;
use crate::dynamics::{AngularState, Dynamics, InverseMass, MassProperties, RigidBody, Velocity};
use crate::math::wide::is_valid;
use crate::math::{Linear, Rotation};
use crate::simd::{Kernel, Lanes, Record, Shared, gather, padded, record, scatter};

/// The most that `(ω h)²` may be for a link that its joints' tension makes swing. It is unstable at 4.
pub const MAX_STIFFNESS: f32 = 2.0;
/// The inertia that is added for that loses this share of its spin in each substep. As it comes and goes it adds energy.
const DAMPING: f32 = 0.25;
/// A joint that cannot add this much to it is not worth a closer look.
const NEGLIGIBLE_STIFFNESS: f32 = 0.5;

record! {
    /// A link.
    pub struct Link<D: Dynamics, F> {
        pub rotation: D::RotationW<F>,
        pub inverse_mass: InverseMass<D, F>,
        angle: D::Angle<F>,
        /// The part of the solver's displacement that is in `rotation`.
        turned: D::AngularW<F>,
        /// Multiplies its inverse inertia.
        scale: F,
        /// Its `(ω h)²` from the joints that have been counted.
        stiffness: F,
    }
}

impl<D: Dynamics> Link<D> {
    /// What stands for every static body.
    pub fn world() -> Self {
        Self { rotation: D::rotation_w(D::Rotation::IDENTITY), ..Record::zero() }
    }

    pub fn new(body: &RigidBody<D>) -> Self {
        let (rotation, inverse_mass) = (body.transform.primitive.rotation, body.material.inverse_mass);
        Self { rotation, inverse_mass, angle: body.motion.angle, scale: 1.0, ..Record::zero() }
    }

    /// Whether a joint at `anchor`, whose force times `h²` is `tension`, is worth counting.
    #[inline(always)]
    pub fn feels(&self, tension: f32, anchor: D::VectorW<f32>) -> bool {
        let gain = tension * self.inverse_mass.angular_trace();
        gain * gain * anchor.dot(anchor) > NEGLIGIBLE_STIFFNESS * NEGLIGIBLE_STIFFNESS
    }

    /// Counts one.
    #[inline]
    pub fn add_tension(&mut self, tension: f32, anchor: D::VectorW<f32>, body: &RigidBody<D>) {
        if self.feels(tension, anchor) {
            let (own, length) = (InverseMass::<D> { linear: 0.0, angular: body.mass.inverse_inertia }, anchor.length());
            let along = anchor * (1.0 / length);
            self.stiffness += tension * length * D::tangent_inverse_mass(along, &[along; 2], &[own, Record::zero()]);
        }
    }

    /// A light link in a taut chain swings faster than a substep can follow. Its inertia is raised, for this step, until
    /// that is stable. This is after Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time Constrained
    /// Multibody Dynamics" (2017).
    ///
    /// Nothing is done unless the stiffness is over `margin` times the most.
    #[inline]
    pub fn stiffen(&mut self, margin: f32) {
        let excess = core::mem::take(&mut self.stiffness) * self.scale / MAX_STIFFNESS;
        if excess > margin {
            self.scale /= excess;
            self.scale_inertia(1.0 / excess);
        }
    }

    /// Gives the body that inertia, so that its contacts and its torque agree with its joints.
    #[inline]
    pub fn share_inertia(&self, body: &mut RigidBody<D>) {
        if self.scale < 1.0 {
            body.material.inverse_mass = self.inverse_mass;
            body.acceleration.angular = body.acceleration.angular * self.scale;
        }
    }

    /// Gives the body this rotation, and the spin of the solver's `velocity`.
    #[inline]
    pub fn store(&self, body: &mut RigidBody<D>, velocity: Velocity<D>) {
        if is_valid(&self.rotation) && is_valid(&velocity) {
            body.motion.velocity.angular = velocity.flushed().angular;
            if body.mass.integrated > 0.0 {
                (body.transform.primitive.rotation, body.motion.angle) = (self.rotation, self.angle);
            }
        }
    }
}

impl<D: Dynamics, F: Lanes> Link<D, F> {
    #[inline(always)]
    fn scale_inertia(&mut self, scale: F) {
        for number in self.inverse_mass.angular.numbers_mut() {
            *number = *number * scale;
        }
    }
}

/// Turns links by what has been added to their displacements.
pub struct Advance<'a, D: Dynamics> {
    /// Their solver indices.
    pub indices: &'a [u32],
    pub links: Shared<'a, Link<D>>,
    pub bodies: &'a [RigidBody<D>],
    pub awake: &'a [u32],
    pub motions: SharedBodies<'a, D>,
    /// For how long they have spun, or zero if they have only been corrected.
    pub h: f32,
}

impl<D: Dynamics> Kernel for Advance<'_, D> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(mut self) {
        let SharedBodies { velocities, displacements, warm_starts } = &mut self.motions;
        for indices in self.indices.chunks(F::LEN) {
            let at = padded::<F>(indices);
            let slots = |lane: usize| self.awake[at(lane) as usize - SolverIndex::FIRST];
            let mass: MassProperties<D, F> = gather(self.bodies, slots, |body| &body.mass);
            let mut link: Link<D, F> = gather(&self.links, at, |link| link);
            let velocity: Velocity<D, F> = gather(velocities, at, |velocity| velocity);
            let turned = gather::<Velocity<D, F>, _>(displacements, at, |displacement| displacement).angular;

            let spin = if self.h > 0.0 { velocity.angular } else { Record::zero() };
            let now = AngularState { rotation: link.rotation, angle: link.angle, spin };
            let next = D::advance(now, turned - link.turned, &mass, F::splat(self.h));
            (link.rotation, link.angle, link.turned) = (next.rotation, next.angle, turned);
            if D::TURNS > 1 {
                link.inverse_mass.angular = D::rotate_inertia_w(link.rotation, mass.inverse_inertia);
                link.scale_inertia(link.scale);
            }
            // Neither the gyroscopic term nor the damping is any part of what contacts have done.
            let change = Velocity::new(Record::zero(), next.spin - spin + spin * ((link.scale - 1.0) * DAMPING));
            let start: Velocity<D, F> = gather(warm_starts, at, |start| start);
            scatter(velocity.plus(change), velocities, at, |velocity| velocity);
            scatter(start.plus(change), warm_starts, at, |start| start);
            scatter(link, &mut self.links, at, |link| link);
        }
    }
}
