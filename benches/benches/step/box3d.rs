//! Box3D. The unsafe blocks are C calls on ids that are live until the world is dropped.

use boxddd_sys::ffi::*;
use glam::{Quat, Vec3};
use kolari_benches::scene::{Body, Motion, World};

use crate::{DT, Engine, SUBSTEPS};

pub struct Box3D {
    id: b3WorldId,
    bodies: Vec<b3BodyId>,
}

impl Box3D {
    pub fn new(world: &World) -> Self {
        let mut settings = unsafe { b3DefaultWorldDef() };
        (settings.gravity, settings.enableSleep) = (vector(Vec3::Y * world.gravity), world.may_sleep);
        (settings.restitutionThreshold, settings.workerCount) = (0.0, 1);
        let id = unsafe { b3CreateWorld(&settings) };
        Self { id, bodies: world.bodies.iter().map(|body| add(id, world, body)).collect() }
    }
}

fn vector(Vec3 { x, y, z }: Vec3) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

fn from_vector(b3Vec3 { x, y, z }: b3Vec3) -> Vec3 {
    Vec3 { x, y, z }
}

fn add(to: b3WorldId, world: &World, &Body { is_ball, is_fixed, half, motion }: &Body) -> b3BodyId {
    let (mut body, mut shape) = unsafe { (b3DefaultBodyDef(), b3DefaultShapeDef()) };
    body.type_ = if is_fixed { b3BodyType_b3_staticBody } else { b3BodyType_b3_dynamicBody };
    (body.position, body.linearVelocity) = (vector(motion.position), vector(motion.velocity));
    body.rotation = b3Quat { v: vector(motion.turn.xyz()), s: motion.turn.w };
    (shape.baseMaterial.friction, shape.baseMaterial.restitution) = (world.friction, world.restitution);
    shape.density = 1.0;
    unsafe {
        let id = b3CreateBody(to, &body);
        if is_ball {
            b3CreateSphereShape(id, &shape, &b3Sphere { center: vector(Vec3::ZERO), radius: half.x });
        } else {
            let hull = b3MakeBoxHull(half.x, half.y, half.z);
            b3CreateHullShape(id, &shape, (&raw const hull).cast());
        }
        id
    }
}

impl Engine for Box3D {
    fn step(&mut self) {
        unsafe { b3World_Step(self.id, DT, SUBSTEPS) }
    }

    fn motion(&self, body: usize) -> Motion {
        let id = self.bodies[body];
        let b3Transform { p, q } = unsafe { b3Body_GetTransform(id) };
        Motion {
            position: from_vector(p),
            turn: Quat::from_xyzw(q.v.x, q.v.y, q.v.z, q.s),
            velocity: from_vector(unsafe { b3Body_GetLinearVelocity(id) }),
            spin: from_vector(unsafe { b3Body_GetAngularVelocity(id) }),
        }
    }
}

impl Drop for Box3D {
    fn drop(&mut self) {
        unsafe { b3DestroyWorld(self.id) }
    }
}
