//! Box2D. The unsafe blocks are C calls on ids that are live until the world is dropped.

use boxdd_sys::ffi::*;
use glam::Vec3;
use kolari_benches::scene::{Body, Motion, World};

use crate::{DT, Engine, SUBSTEPS};

pub struct Box2D {
    id: b2WorldId,
    bodies: Vec<b2BodyId>,
}

impl Box2D {
    pub fn new(world: &World) -> Self {
        let mut settings = unsafe { b2DefaultWorldDef() };
        (settings.gravity, settings.enableSleep) = (vector(Vec3::Y * world.gravity), world.may_sleep);
        (settings.restitutionThreshold, settings.workerCount) = (0.0, 1);
        let id = unsafe { b2CreateWorld(&settings) };
        Self { id, bodies: world.bodies.iter().map(|body| add(id, world, body)).collect() }
    }
}

fn vector(Vec3 { x, y, .. }: Vec3) -> b2Vec2 {
    b2Vec2 { x, y }
}

fn add(to: b2WorldId, world: &World, &Body { is_ball, is_fixed, half, motion }: &Body) -> b2BodyId {
    let (mut body, mut shape) = unsafe { (b2DefaultBodyDef(), b2DefaultShapeDef()) };
    body.type_ = if is_fixed { b2BodyType_b2_staticBody } else { b2BodyType_b2_dynamicBody };
    (body.position, body.linearVelocity) = (vector(motion.position), vector(motion.velocity));
    (body.rotation.s, body.rotation.c) = motion.angle().sin_cos();
    (shape.density, shape.material.friction, shape.material.restitution) = (1.0, world.friction, world.restitution);
    unsafe {
        let id = b2CreateBody(to, &body);
        if is_ball {
            b2CreateCircleShape(id, &shape, &b2Circle { center: vector(Vec3::ZERO), radius: half.x });
        } else {
            b2CreatePolygonShape(id, &shape, &b2MakeBox(half.x, half.y));
        }
        id
    }
}

impl Engine for Box2D {
    fn step(&mut self) {
        unsafe { b2World_Step(self.id, DT, SUBSTEPS) }
    }

    fn motion(&self, body: usize) -> Motion {
        let id = self.bodies[body];
        let (at, turn, velocity) =
            unsafe { (b2Body_GetPosition(id), b2Body_GetRotation(id), b2Body_GetLinearVelocity(id)) };
        Motion::flat([at.x, at.y], turn.s.atan2(turn.c), [velocity.x, velocity.y], unsafe {
            b2Body_GetAngularVelocity(id)
        })
    }
}

impl Drop for Box2D {
    fn drop(&mut self) {
        unsafe { b2DestroyWorld(self.id) }
    }
}
