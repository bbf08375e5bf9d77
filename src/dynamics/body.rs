//! A rigid body as the solver and the integrator see it.

use super::Dynamics;
use crate::collision::wide::PrimitiveW;
use crate::math::{Linear, Pose};
use crate::simd::{LaneIndex, Lanes, Record, Shared, gather, record};

/// A speed below this is taken for zero. Left to decay, it would reach the subnormal floats, which are slow.
const NEGLIGIBLE: f32 = 1e-15;

record! {
    /// A velocity, an acceleration, an impulse or a small displacement of a rigid body, in world axes.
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

    /// The sum of two.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self::new(self.linear + other.linear, self.angular + other.angular)
    }

    /// The product with a number.
    #[inline(always)]
    pub fn times(self, scale: F) -> Self {
        Self::new(self.linear * scale, self.angular * scale)
    }

    /// The dot product, such as the power of a force.
    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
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
    pub fn max_within(&self, reach: F) -> F {
        self.linear.length() + self.angular.length() * reach
    }

    /// A closer bound on the motion of any point of a body.
    #[inline(always)]
    pub fn max_over(&self, body: &PrimitiveW<D, F>, reach: F) -> F {
        self.linear.length() + D::swing(self.angular, body, reach)
    }

    /// The motion of the point at the end of `arm`.
    #[inline(always)]
    pub fn at(&self, arm: D::VectorW<F>) -> D::VectorW<F> {
        self.linear + D::cross_angular_w(self.angular, arm)
    }
}

record! {
    /// The inverse of a body's mass matrix.
    pub struct InverseMass<D: Dynamics, F> {
        /// The inverse mass.
        pub linear: F,
        /// The inverse inertia, in world axes.
        pub angular: D::InertiaW<F>,
    }
}

impl<D: Dynamics, F: Lanes> InverseMass<D, F> {
    /// The change of velocity that an impulse makes.
    #[inline(always)]
    pub fn times(&self, impulse: Velocity<D, F>) -> Velocity<D, F> {
        Velocity::new(impulse.linear * self.linear, D::mul_inertia_w(self.angular, impulse.angular))
    }

    /// The sum of the inverse inertia's diagonal, which bounds it about any axis.
    #[inline(always)]
    pub fn angular_trace(&self) -> F {
        let mut trace = F::zero();
        for k in 0..D::TURNS {
            trace = trace + self.angular.numbers()[k];
        }
        trace
    }
}

record! {
    /// What a contact needs to know of a body.
    pub struct Material<D: Dynamics, F> {
        /// Zero if it is immovable.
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
        /// Its pose, and how far it reaches along each of its own axes.
        pub primitive: PrimitiveW<D, F>,
        /// The displacement of its centre of mass.
        pub travel: D::VectorW<F>,
        /// The most that turning moves its surface outward.
        pub swing: F,
        /// The distance from its centre of mass to its furthest point.
        pub reach: F,
        /// The radius of a ball within its shape.
        pub thickness: F,
    }
}

record! {
    /// What carries a body from one step to the next, besides its pose.
    pub struct Motion<D: Dynamics, F> {
        /// Its velocity.
        pub velocity: Velocity<D, F>,
        /// Where it was before its last step.
        pub last_position: D::VectorW<F>,
        /// In 2D, the angle that its rotation comes from.
        pub angle: D::Angle<F>,
        /// For how long it has hardly moved.
        pub sleep_time: F,
        /// Its net displacement in that time.
        pub excursion: Velocity<D, F>,
    }
}

record! {
    /// What only the engine changes.
    pub struct MassProperties<D: Dynamics, F> {
        /// The acceleration that its steady force gives it.
        pub force_acceleration: D::VectorW<F>,
        /// Its steady torque.
        pub torque: D::AngularW<F>,
        /// In its own axes.
        pub inverse_inertia: D::InertiaW<F>,
        /// In its own axes, or zero if its free spin is steady.
        pub inertia: D::InertiaW<F>,
        /// 1 if the integrator moves it, and 0 if the engine does.
        pub integrated: F,
        /// The most that any turn can move its surface outward.
        pub max_swing: F,
        /// Multiplies gravity. It is zero for a body that has no mass.
        pub gravity_scale: F,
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
        /// Its velocity and sleep timer.
        pub motion: Motion<D, F>,
        /// Its mass and loads.
        pub mass: MassProperties<D, F>,
    }
}

impl<D: Dynamics, F: Lanes> RigidBody<D, F> {
    /// The body at `at(lane)` in each lane.
    #[inline(always)]
    pub fn gather(bodies: &Shared<RigidBody<D>>, at: impl LaneIndex) -> Self {
        Self {
            transform: gather(bodies, at, |body| &body.transform),
            material: gather(bodies, at, |body| &body.material),
            acceleration: gather(bodies, at, |body| &body.acceleration),
            motion: gather(bodies, at, |body| &body.motion),
            mass: gather(bodies, at, |body| &body.mass),
        }
    }

    /// Sets its inverse inertia and acceleration in world axes, and its travel and swing in a step of `dt`. A falling
    /// body has its mean velocity at the time `midway`. Gives the swing before it is capped.
    #[inline(always)]
    pub fn predict(&mut self, gravity: D::Vector, dt: F, midway: F) -> F {
        let Self { transform, material: Material { inverse_mass, .. }, motion: Motion { velocity, .. }, mass, .. } =
            self;
        inverse_mass.angular = D::rotate_inertia_w(transform.primitive.rotation, mass.inverse_inertia);
        let acceleration = Velocity::<D, F>::new(
            mass.force_acceleration + D::VectorW::<F>::from(gravity) * mass.gravity_scale,
            D::mul_inertia_w(inverse_mass.angular, mass.torque),
        );
        transform.travel = (velocity.linear + acceleration.linear * midway) * dt;
        let swing =
            D::swing((velocity.angular + acceleration.angular * midway) * dt, &transform.primitive, transform.reach);
        transform.swing = swing.simd_min(mass.max_swing);
        self.acceleration = acceleration;
        swing
    }
}

impl<D: Dynamics> RigidBody<D> {
    /// The pose of its centre of mass.
    #[inline(always)]
    pub fn pose(&self) -> Pose<D> {
        let primitive = &self.transform.primitive;
        Pose { position: primitive.position.into(), rotation: D::rotation_from_w(primitive.rotation) }
    }

    /// Keeps these shares of its velocity and of its angular velocity, where a force could change them.
    pub fn damp(&mut self, [linear, angular]: [f32; 2]) {
        let velocity = &mut self.motion.velocity;
        if self.material.inverse_mass.linear > 0.0 {
            velocity.linear = velocity.linear * linear;
        }
        if self.mass.inverse_inertia.numbers().iter().any(|&number| number != 0.0) {
            velocity.angular = velocity.angular * angular;
        }
    }
}
