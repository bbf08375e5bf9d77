//! A rigid body as the solver and the integrator see it.

use super::Dynamic;
use crate::collision::wide::Solid;
use crate::math::Linear;
use crate::simd::{Lanes, Record, record};

/// A speed below this is taken for zero. Left to dwindle, it would reach the subnormal floats, which are slow.
const NEGLIGIBLE: f32 = 1e-15;

record! {
    /// A velocity, an acceleration or a small displacement of a rigid body, in world axes.
    pub struct Twist<D: Dynamic, F> {
        /// That of the centre of mass.
        pub linear: D::Vectors<F>,
        /// That about the centre of mass.
        pub angular: D::Spins<F>,
        /// Zeros that fill the last row.
        pub spare: D::Spare<F>,
    }
}

impl<D: Dynamic, F: Lanes> Twist<D, F> {
    /// From its two parts.
    #[inline(always)]
    pub fn new(linear: D::Vectors<F>, angular: D::Spins<F>) -> Self {
        Self { linear, angular, spare: Record::zero() }
    }

    /// With each negligible number made zero. That also takes the sign off a zero, which can depend on the width.
    #[inline(always)]
    pub fn flushed(mut self) -> Self {
        for number in self.numbers_mut() {
            *number = F::select(number.abs().below(F::splat(NEGLIGIBLE)), F::zero(), *number);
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
    pub fn at(&self, arm: D::Vectors<F>) -> D::Vectors<F> {
        self.linear + D::swings(self.angular, arm)
    }
}

record! {
    /// How readily a body gives way.
    pub struct Mobility<D: Dynamic, F> {
        /// The inverse mass.
        pub linear: F,
        /// The inverse inertia, in world axes.
        pub angular: D::Inertias<F>,
    }
}

record! {
    /// What a contact needs to know of a body.
    pub struct Substance<D: Dynamic, F> {
        /// How it gives way.
        pub mobility: Mobility<D, F>,
        /// The square root of its friction, so that a pair's is the product.
        pub root_friction: F,
        /// Its restitution.
        pub restitution: F,
    }
}

record! {
    /// Where a body is, and how far it is expected to go in a step.
    pub struct Stance<D: Dynamic, F> {
        /// Its pose, and its size if it is a ball or a box.
        pub solid: Solid<D, F>,
        /// The displacement of its centre of mass.
        pub travel: D::Vectors<F>,
        /// The most that turning moves its surface outward.
        pub swing: F,
        /// The distance from its centre of mass to its furthest point.
        pub reach: F,
    }
}

record! {
    /// What carries a body from one step to the next, besides its pose.
    pub struct Progress<D: Dynamic, F> {
        /// Its velocity.
        pub velocity: Twist<D, F>,
        /// Where it was before its last step.
        pub before: D::Vectors<F>,
        /// How far it turned in that step.
        pub turn: D::Spins<F>,
        /// In 2D, the angle that its rotation comes from.
        pub angle: D::Angle<F>,
        /// For how long it has hardly moved.
        pub calm: F,
    }
}

record! {
    /// What only the engine changes.
    pub struct Build<D: Dynamic, F> {
        /// The acceleration that its steady force gives it.
        pub thrust: D::Vectors<F>,
        /// Its steady torque.
        pub torque: D::Spins<F>,
        /// In its own axes.
        pub inverse_inertia: D::Inertias<F>,
        /// In its own axes, or zero if its free spin is steady.
        pub inertia: D::Inertias<F>,
        /// 1 if the integrator moves it, and 0 if the engine does.
        pub carried: F,
    }
}

record! {
    /// A rigid body. The parts are those that go through lanes together.
    pub struct Rigid<D: Dynamic, F> {
        /// For finding contacts.
        pub stance: Stance<D, F>,
        /// For solving them.
        pub substance: Substance<D, F>,
        /// That of gravity and its steady loads.
        pub acceleration: Twist<D, F>,
        /// Its velocity and history.
        pub progress: Progress<D, F>,
        /// Its mass and loads.
        pub build: Build<D, F>,
    }
}

impl<D: Dynamic> Rigid<D> {
    /// Its displacement in its last step.
    #[inline(always)]
    pub fn last_shift(&self) -> Twist<D> {
        Twist::new(self.stance.solid.position - self.progress.before, self.progress.turn)
    }

    /// Keeps these shares of its velocity and of its angular velocity, where a force could change them.
    pub fn slow(&mut self, [linear, angular]: [f32; 2]) {
        let velocity = &mut self.progress.velocity;
        if self.substance.mobility.linear > 0.0 {
            velocity.linear = velocity.linear * linear;
        }
        if self.build.inverse_inertia.numbers().iter().any(|&number| number != 0.0) {
            velocity.angular = velocity.angular * angular;
        }
    }
}
