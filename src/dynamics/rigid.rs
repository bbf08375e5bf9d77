//! A rigid body as the solver and the integrator see it.

use super::Dynamics;
use crate::collision::wide::PrimitiveW;
use crate::math::Linear;
use crate::simd::{Lanes, Record, record};

/// A speed below this is taken for zero. Left to dwindle, it would reach the subnormal floats, which are slow.
const NEGLIGIBLE: f32 = 1e-15;

record! {
    /// A velocity, an acceleration or a small displacement of a rigid body, in world axes.
    pub struct Velocity<D: Dynamics, F> {
        /// That of the centre of mass.
        pub linear: D::VectorW<F>,
        /// That about the centre of mass.
        pub angular: D::AngularW<F>,
        /// Zeros that fill the last row.
        pub padding: D::Padding<F>,
    }
}

impl<D: Dynamics, F: Lanes> Velocity<D, F> {
    /// From its two parts.
    #[inline(always)]
    pub fn new(linear: D::VectorW<F>, angular: D::AngularW<F>) -> Self {
        Self { linear, angular, padding: Record::zero() }
    }

    /// With each negligible number made zero. That also takes the sign off a zero, which can depend on the width.
    #[inline(always)]
    pub fn flushed(mut self) -> Self {
        for number in self.numbers_mut() {
            *number = F::select(number.abs().simd_lt(F::splat(NEGLIGIBLE)), F::zero(), *number);
        }
        self
    }

    /// A bound on the motion of any point within `reach` of the centre.
    #[inline(always)]
    pub fn most_within(&self, reach: F) -> F {
        self.linear.length() + self.angular.length() * reach
    }

    /// The motion of the point at the end of `arm`.
    #[inline(always)]
    pub fn at(&self, arm: D::VectorW<F>) -> D::VectorW<F> {
        self.linear + D::cross_angular_w(self.angular, arm)
    }
}

record! {
    /// How readily a body gives way.
    pub struct InverseMass<D: Dynamics, F> {
        /// The inverse mass.
        pub linear: F,
        /// The inverse inertia, in world axes.
        pub angular: D::InertiaW<F>,
    }
}

record! {
    /// What a contact needs to know of a body.
    pub struct Material<D: Dynamics, F> {
        /// How it gives way.
        pub inverse_mass: InverseMass<D, F>,
        /// The square root of its friction, so that a pair's is the product.
        pub root_friction: F,
        /// Its restitution.
        pub restitution: F,
    }
}

record! {
    /// Where a body is, and how far it is expected to go in a step.
    pub struct Transform<D: Dynamics, F> {
        /// Its pose, and its size if it is a ball or a box.
        pub solid: PrimitiveW<D, F>,
        /// The displacement of its centre of mass.
        pub travel: D::VectorW<F>,
        /// The most that turning moves its surface outward.
        pub swing: F,
        /// The distance from its centre of mass to its furthest point.
        pub reach: F,
    }
}

record! {
    /// What carries a body from one step to the next, besides its pose.
    pub struct Motion<D: Dynamics, F> {
        /// Its velocity.
        pub velocity: Velocity<D, F>,
        /// Where it was before its last step.
        pub before: D::VectorW<F>,
        /// How far it turned in that step.
        pub turn: D::AngularW<F>,
        /// In 2D, the angle that its rotation comes from.
        pub angle: D::Angle<F>,
        /// For how long it has hardly moved.
        pub sleep_time: F,
    }
}

record! {
    /// What only the engine changes.
    pub struct MassProperties<D: Dynamics, F> {
        /// The acceleration that its steady force gives it.
        pub thrust: D::VectorW<F>,
        /// Its steady torque.
        pub torque: D::AngularW<F>,
        /// In its own axes.
        pub inverse_inertia: D::InertiaW<F>,
        /// In its own axes, or zero if its free spin is steady.
        pub inertia: D::InertiaW<F>,
        /// 1 if the integrator moves it, and 0 if the engine does.
        pub carried: F,
    }
}

record! {
    /// A rigid body. The parts are those that go through lanes together.
    pub struct RigidBody<D: Dynamics, F> {
        /// For finding contacts.
        pub transform: Transform<D, F>,
        /// For solving them.
        pub material: Material<D, F>,
        /// That of gravity and its steady loads.
        pub acceleration: Velocity<D, F>,
        /// Its velocity and history.
        pub motion: Motion<D, F>,
        /// Its mass and loads.
        pub mass: MassProperties<D, F>,
    }
}

impl<D: Dynamics> RigidBody<D> {
    /// Its displacement in its last step.
    #[inline(always)]
    pub fn last_shift(&self) -> Velocity<D> {
        Velocity::new(self.transform.solid.position - self.motion.before, self.motion.turn)
    }

    /// Keeps these shares of its velocity and of its angular velocity, where a force could change them.
    pub fn slow(&mut self, [linear, angular]: [f32; 2]) {
        let velocity = &mut self.motion.velocity;
        if self.material.inverse_mass.linear > 0.0 {
            velocity.linear = velocity.linear * linear;
        }
        if self.mass.inverse_inertia.numbers().iter().any(|&number| number != 0.0) {
            velocity.angular = velocity.angular * angular;
        }
    }
}
