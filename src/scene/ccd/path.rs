//! A body's path through a step, at a steady velocity.

use crate::cast::{Motion, sweep_time};
use crate::collision::wide::PrimitiveW;
use crate::dynamics::{AngularState, Dynamics, MassProperties, RigidBody, Transform, Velocity};
use crate::math::{Aabb, Linear, Pose, Vector, min};
use crate::scene::description::LocalShape;
use crate::scene::proxy::Proxy;
use crate::shape::Shape;
use crate::simd::Record;

/// Where a body starts, and how it moves.
#[derive(Clone, Copy)]
pub struct Path<D: Dynamics> {
    pub position: D::Vector,
    pub velocity: D::Vector,
    /// The mean angular velocity.
    spin: D::AngularW<f32>,
    /// The rotation at the start, and the angular velocity at the end.
    angular: AngularState<D, f32>,
    mass: MassProperties<D>,
    reach: f32,
}

impl<D: Dynamics> Path<D> {
    /// From a body's present pose, at a mean velocity of `scale` times `motion`, and ending with the velocity `last`.
    pub fn new(body: &RigidBody<D>, motion: &Velocity<D>, scale: f32, last: &Velocity<D>) -> Self {
        let Transform { primitive, reach, .. } = body.transform;
        Self {
            position: primitive.position.into(),
            velocity: (motion.linear * scale).into(),
            spin: motion.angular * scale,
            angular: AngularState { rotation: primitive.rotation, angle: body.motion.angle, spin: last.angular },
            mass: body.mass,
            reach,
        }
    }

    /// The pose at the start.
    pub fn start(&self) -> Pose<D> {
        Pose { position: self.position, rotation: D::rotation_from_w(self.angular.rotation) }
    }

    /// The pose at a time, with its position taken from `origin`.
    pub fn at(&self, time: f32, origin: D::Vector) -> Pose<D> {
        let position = (self.position - origin) + self.velocity * time;
        Pose { position, rotation: D::rotation_from_w(self.angular_at(time).rotation) }
    }

    /// It turns as the integrator will turn it, precession included.
    fn angular_at(&self, time: f32) -> AngularState<D, f32> {
        let turns = time != 0.0 && self.angular_speed() > 0.0;
        if turns { D::advance(self.angular, self.spin * time, &self.mass, time) } else { self.angular }
    }

    /// The rest of the path, from a time on.
    pub fn after(&self, time: f32) -> Self {
        Self { position: self.position + self.velocity * time, angular: self.angular_at(time), ..*self }
    }

    /// The rate of turning, or zero if turning does not move the surface.
    pub fn angular_speed(&self) -> f32 {
        if self.mass.max_swing > 0.0 { self.spin.length() } else { 0.0 }
    }

    /// A bound on the speed of its surface.
    pub fn surface_speed(&self) -> f32 {
        self.velocity.length() + self.angular_speed() * self.reach
    }

    /// A bound on how fast the surfaces of this body and an obstacle close, within `duration`.
    pub fn closing_speed(&self, obstacle: &Self, duration: f32) -> f32 {
        let speed = (self.velocity - obstacle.velocity).length();
        let arm = (self.position - obstacle.position).length() + self.reach + speed * duration;
        speed + self.angular_speed() * self.reach + obstacle.angular_speed() * min(arm, obstacle.reach)
    }

    /// An AABB of all that the body passes in `duration`.
    pub fn aabb(&self, proxy: &Proxy<D>, duration: f32) -> Aabb<D> {
        let mut primitive = PrimitiveW::<D>::zero();
        (primitive.position, primitive.rotation) = (self.position.into(), self.angular.rotation);
        let swing = min(self.angular_speed() * duration * self.reach, self.mass.max_swing);
        let (start, travel) = (proxy.bounds.aabb(&primitive).aabb().expanded(swing), self.velocity * duration);
        start.union(&Aabb { lower: start.lower + travel, upper: start.upper + travel })
    }

    /// A time before which the body cannot touch an obstacle however it turns, or `None` if that is `duration`.
    pub fn earliest_contact(&self, obstacle: &Self, shape: &LocalShape<D>, duration: f32) -> Option<f32> {
        let velocity = self.velocity - obstacle.velocity;
        // Only a path that is longer than the body has any time to skip.
        if velocity.length() * duration <= self.reach || obstacle.angular_speed() > 0.0 {
            return Some(0.0);
        }
        let pose = shape.placed(Pose { position: obstacle.position - self.position, ..obstacle.start() });
        let motion = |pose, velocity| Motion { position: D::Vector::ZERO, pose, velocity, spin: D::Angular::default() };
        let (ball, other) = (motion(Pose::IDENTITY, velocity), motion(pose, D::Vector::ZERO));
        sweep_time(&Shape::Ball { radius: self.reach }, &ball, &shape.shape, &other, duration)
    }

    /// A copy of the body that has the pose at which the path starts.
    pub fn place(&self, body: &RigidBody<D>) -> RigidBody<D> {
        let mut placed = *body;
        let primitive = &mut placed.transform.primitive;
        (primitive.position, primitive.rotation) = (self.position.into(), self.angular.rotation);
        placed.motion.angle = self.angular.angle;
        placed
    }
}
