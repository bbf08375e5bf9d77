//! A kolari scene with its bodies, in either dimension. In 2D, z is dropped and turning is about z.
//!
//! The unsafe blocks are C calls on live buffers of the sizes that the header asks for.

use std::ptr;

use glam::{Quat, Vec3};
use kolari::ffi::*;

use crate::call;
use crate::library::Width;

/// A ball or a box of density 1, as every engine is given it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub is_ball: bool,
    pub is_fixed: bool,
    /// A ball's radius is the first.
    pub half: Vec3,
    pub motion: Motion,
}

/// What a step changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    pub position: Vec3,
    pub turn: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
}

impl Motion {
    /// The turn, in 2D.
    pub fn angle(&self) -> f32 {
        2.0 * self.turn.z.atan2(self.turn.w)
    }

    /// Motion in the plane.
    pub fn flat([x, y]: [f32; 2], angle: f32, [vx, vy]: [f32; 2], spin: f32) -> Self {
        let (position, velocity) = (Vec3::new(x, y, 0.0), Vec3::new(vx, vy, 0.0));
        Self { position, turn: Quat::from_rotation_z(angle), velocity, spin: Vec3::Z * spin }
    }
}

/// All that an engine is told. Every impact may bounce, however slow.
#[derive(Clone, Default)]
pub struct World {
    pub dimensions: usize,
    pub bodies: Vec<Body>,
    /// Along y.
    pub gravity: f32,
    pub friction: f32,
    pub restitution: f32,
    pub may_sleep: bool,
}

/// A world in kolari, with default settings.
pub struct Scene {
    pub width: &'static Width,
    pub state: State,
}

/// The scene's handle, and the bodies that the engine keeps.
pub enum State {
    Flat(*mut KlScene2D, Vec<KlBody2D>),
    Solid(*mut KlScene3D, Vec<KlBody3D>),
}

impl Scene {
    pub fn new(width: &'static Width, world: &World) -> Self {
        let (flags, bodies) = (if world.may_sleep { 0 } else { KL_NO_SLEEP }, world.bodies.iter());
        let state = if world.dimensions == 2 {
            let (mut settings, mut scene) = (KlSettings2D::default(), ptr::null_mut());
            assert_eq!(unsafe { call!(width => klDefaultSettings2D(&mut settings, size_of::<KlSettings2D>())) }, 0);
            settings = KlSettings2D { gravity: [0.0, world.gravity], bounceThreshold: 0.0, flags, ..settings };
            assert_eq!(unsafe { call!(width => klSceneCreate2D(&mut scene, &settings)) }, 0);
            State::Flat(scene, bodies.map(|body| flat_body(world, body)).collect())
        } else {
            let (mut settings, mut scene) = (KlSettings3D::default(), ptr::null_mut());
            assert_eq!(unsafe { call!(width => klDefaultSettings3D(&mut settings, size_of::<KlSettings3D>())) }, 0);
            settings = KlSettings3D { gravity: [0.0, world.gravity, 0.0], bounceThreshold: 0.0, flags, ..settings };
            assert_eq!(unsafe { call!(width => klSceneCreate3D(&mut scene, &settings)) }, 0);
            State::Solid(scene, bodies.map(|body| solid_body(world, body)).collect())
        };
        Self { width, state }
    }

    /// Where a body is now.
    pub fn motion(&self, index: usize) -> Motion {
        match &self.state {
            State::Flat(_, bodies) => {
                let body = &bodies[index];
                Motion::flat(body.position, body.orientation, body.velocity, body.angularVelocity)
            }
            State::Solid(_, bodies) => {
                let KlBody3D { position, orientation: [w, x, y, z], velocity, angularVelocity: spin, .. } =
                    bodies[index];
                let turn = Quat::from_xyzw(x, y, z, w);
                Motion { position: position.into(), turn, velocity: velocity.into(), spin: spin.into() }
            }
        }
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        match self.state {
            State::Flat(scene, _) => unsafe { call!(self.width => klSceneDestroy2D(scene)) },
            State::Solid(scene, _) => unsafe { call!(self.width => klSceneDestroy3D(scene)) },
        }
    }
}

fn kind_and_density(body: &Body) -> (i32, f32) {
    (if body.is_ball { KL_SPHERE } else { KL_BOX }, if body.is_fixed { 0.0 } else { 1.0 })
}

fn flat_body(&World { friction, restitution, .. }: &World, body: &Body) -> KlBody2D {
    let ((kind, density), motion, mut made) = (kind_and_density(body), body.motion, KlBody2D::default());
    let shape = KlShape2D { kind, size: body.half.truncate().into(), ..Default::default() };
    assert_eq!(unsafe { call!(klBodyInit2D(&mut made, &shape, density)) }, 0);
    let (position, velocity) = (motion.position.truncate().into(), motion.velocity.truncate().into());
    KlBody2D { position, velocity, orientation: motion.angle(), friction, restitution, ..made }
}

fn solid_body(&World { friction, restitution, .. }: &World, body: &Body) -> KlBody3D {
    let ((kind, density), motion, mut made) = (kind_and_density(body), body.motion, KlBody3D::default());
    let shape = KlShape3D { kind, size: body.half.into(), ..Default::default() };
    assert_eq!(unsafe { call!(klBodyInit3D(&mut made, &shape, density)) }, 0);
    let (position, velocity, [x, y, z, w]) = (motion.position.into(), motion.velocity.into(), motion.turn.to_array());
    KlBody3D { position, velocity, orientation: [w, x, y, z], friction, restitution, ..made }
}
