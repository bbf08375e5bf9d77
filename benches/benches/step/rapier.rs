//! Rapier, whose defaults are 60 steps a second of 4 substeps each.

use glam::{Quat, Vec3};
use kolari_benches::scene::{Body, Motion, World};
use {rapier2d::prelude as r2, rapier3d::prelude as r3};

use crate::Engine;

pub struct Flat(r2::PhysicsWorld, Vec<r2::RigidBodyHandle>);

impl Flat {
    pub fn new(world: &World) -> Self {
        let vector = |Vec3 { x, y, .. }| r2::Vector::new(x, y);
        let mut physics = r2::PhysicsWorld::new();
        physics.gravity = r2::Vector::Y * world.gravity;
        let handles = world.bodies.iter().map(|&Body { is_ball, is_fixed, half, motion }| {
            let body = if is_fixed { r2::RigidBodyBuilder::fixed() } else { r2::RigidBodyBuilder::dynamic() };
            let body = body.translation(vector(motion.position)).rotation(motion.angle());
            let shape =
                if is_ball { r2::ColliderBuilder::ball(half.x) } else { r2::ColliderBuilder::cuboid(half.x, half.y) };
            let shape = shape.friction(world.friction).restitution(world.restitution);
            physics.insert(body.linvel(vector(motion.velocity)).can_sleep(world.may_sleep), shape).0
        });
        let handles = handles.collect();
        Self(physics, handles)
    }
}

impl Engine for Flat {
    fn step(&mut self) {
        self.0.step();
    }

    fn motion(&self, body: usize) -> Motion {
        let body = &self.0.bodies[self.1[body]];
        Motion::flat(body.translation().to_array(), body.rotation().angle(), body.linvel().to_array(), body.angvel())
    }
}

pub struct Solid(r3::PhysicsWorld, Vec<r3::RigidBodyHandle>);

impl Solid {
    pub fn new(world: &World) -> Self {
        let vector = |Vec3 { x, y, z }| r3::Vector::new(x, y, z);
        let mut physics = r3::PhysicsWorld::new();
        physics.gravity = r3::Vector::Y * world.gravity;
        let handles = world.bodies.iter().map(|&Body { is_ball, is_fixed, half: Vec3 { x, y, z }, motion }| {
            let body = if is_fixed { r3::RigidBodyBuilder::fixed() } else { r3::RigidBodyBuilder::dynamic() };
            let body = body.translation(vector(motion.position)).rotation(vector(motion.turn.to_scaled_axis()));
            let shape = if is_ball { r3::ColliderBuilder::ball(x) } else { r3::ColliderBuilder::cuboid(x, y, z) };
            let shape = shape.friction(world.friction).restitution(world.restitution);
            physics.insert(body.linvel(vector(motion.velocity)).can_sleep(world.may_sleep), shape).0
        });
        let handles = handles.collect();
        Self(physics, handles)
    }
}

impl Engine for Solid {
    fn step(&mut self) {
        self.0.step();
    }

    fn motion(&self, body: usize) -> Motion {
        let body = &self.0.bodies[self.1[body]];
        Motion {
            position: body.translation().to_array().into(),
            turn: Quat::from_array(body.rotation().to_array()),
            velocity: body.linvel().to_array().into(),
            spin: body.angvel().to_array().into(),
        }
    }
}
