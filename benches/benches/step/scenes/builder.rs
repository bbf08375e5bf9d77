//! Lays out a world in three dimensions, and flattens what it is given when the world has two.

use std::f32::consts::PI;

use fastrand::Rng;
use glam::{Quat, Vec3};
use kolari_benches::joint::{Joint, JointKind};
use kolari_benches::world::{Body, Convex, Motion, Shape, World};

pub struct Builder {
    pub world: World,
    pub random: Rng,
}

impl Builder {
    pub fn new(dimensions: usize) -> Self {
        let world = World { dimensions, gravity: -10.0, friction: 0.6, ..World::default() };
        Self { world, random: Rng::with_seed(1) }
    }

    pub fn is_flat(&self) -> bool {
        self.world.dimensions == 2
    }

    pub fn flatten(&self, vector: Vec3) -> Vec3 {
        if self.is_flat() { vector.with_z(0.0) } else { vector }
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.f32()
    }

    /// Each coordinate is from -1 to 1.
    pub fn signed(&mut self) -> Vec3 {
        let vector = Vec3::from_array([(); 3].map(|()| self.between(-1.0, 1.0)));
        self.flatten(vector)
    }

    /// Returns its index.
    pub fn shape(&mut self, shape: Shape) -> usize {
        self.world.shapes.push(shape);
        self.world.shapes.len() - 1
    }

    pub fn cuboid(&mut self, half: Vec3) -> usize {
        self.shape(Shape::Convex(Convex::Box { half }))
    }

    pub fn add_static(&mut self, shape: usize, position: Vec3) {
        let motion = Motion::at(self.flatten(position), Quat::IDENTITY);
        self.world.bodies.push(Body { shape, is_static: true, motion });
    }

    pub fn add_dynamic(&mut self, shape: usize, position: Vec3, turn: Quat) {
        self.world.bodies.push(Body { shape, is_static: false, motion: Motion::at(self.flatten(position), turn) });
    }

    pub fn join(&mut self, kind: JointKind, bodies: [usize; 2], anchor: Vec3) {
        self.world.joints.push(Joint { kind, bodies, anchor: self.flatten(anchor) });
    }

    /// A body with one of these shapes, at any angle, within 0.1 of a position along each axis.
    pub fn tumbled(&mut self, shapes: &[usize], position: Vec3) -> Body {
        let axis = if self.is_flat() { Vec3::Z } else { self.signed().normalize() };
        let turn = Quat::from_axis_angle(axis, self.between(-PI, PI));
        let motion = Motion::at(self.flatten(position) + 0.1 * self.signed(), turn);
        Body { shape: shapes[self.random.usize(..shapes.len())], is_static: false, motion }
    }

    pub fn add_tumbled(&mut self, shapes: &[usize], position: Vec3) {
        let body = self.tumbled(shapes, position);
        self.world.bodies.push(body);
    }

    /// Closes in the space from the origin to `room`, with boxes 2 thick.
    pub fn add_walls(&mut self, room: Vec3) {
        for axis in &Vec3::AXES[..self.world.dimensions] {
            let wall = self.cuboid(Vec3::select(axis.cmpeq(Vec3::ONE), Vec3::ONE, room / 2.0 + 2.0));
            for side in [-1.0, 1.0] {
                self.add_static(wall, room / 2.0 + side * axis * (room / 2.0 + 1.0));
            }
        }
    }
}
