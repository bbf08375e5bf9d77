//! A world as every engine is given it, in either dimension. In 2D, z is dropped and turning is about z.

use glam::{Quat, Vec3};

use crate::joint::Joint;

pub const DT: f32 = 1.0 / 60.0;
/// What Box2D's manual advises, and the default of Rapier and kolari.
pub const SUBSTEPS: i32 = 4;

#[derive(Clone)]
pub enum Convex {
    Sphere {
        radius: f32,
    },
    Box {
        half: Vec3,
    },
    /// Along y. The half height is that of the inner segment.
    Capsule {
        radius: f32,
        half_height: f32,
    },
    Hull {
        points: Vec<Vec3>,
    },
}

#[derive(Clone)]
pub enum Shape {
    Convex(Convex),
    /// Each child with its offset.
    Compound(Vec<(Vec3, Convex)>),
    /// Triangles that run anticlockwise seen from outside. In 2D, segments that join the points in order, with the
    /// solid on their left.
    Mesh {
        points: Vec<Vec3>,
        indices: Vec<u32>,
    },
}

impl Shape {
    /// Its convex parts, each with its offset. A mesh has none.
    pub fn parts(&self) -> Vec<(Vec3, &Convex)> {
        match self {
            Self::Convex(convex) => vec![(Vec3::ZERO, convex)],
            Self::Compound(children) => children.iter().map(|(offset, child)| (*offset, child)).collect(),
            Self::Mesh { .. } => Vec::new(),
        }
    }
}

/// Static, or of density 1.
#[derive(Clone, Copy)]
pub struct Body {
    /// An index into the world's shapes.
    pub shape: usize,
    pub is_static: bool,
    /// Its position is that of the shape's origin.
    pub motion: Motion,
}

/// What a step changes.
#[derive(Clone, Copy, Default)]
pub struct Motion {
    pub position: Vec3,
    pub turn: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
}

impl Motion {
    /// At rest.
    pub fn at(position: Vec3, turn: Quat) -> Self {
        Self { position, turn, ..Self::default() }
    }

    /// Motion in the plane.
    pub fn flat([x, y]: [f32; 2], angle: f32, [vx, vy]: [f32; 2], spin: f32) -> Self {
        let (position, velocity) = (Vec3::new(x, y, 0.0), Vec3::new(vx, vy, 0.0));
        Self { position, turn: Quat::from_rotation_z(angle), velocity, spin: Vec3::Z * spin }
    }

    /// The turn, in 2D.
    pub fn angle(&self) -> f32 {
        2.0 * self.turn.z.atan2(self.turn.w)
    }
}

/// All that an engine is told at the start. Every impact may bounce, however slow.
#[derive(Clone, Default)]
pub struct World {
    pub dimensions: usize,
    pub shapes: Vec<Shape>,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    /// Along y.
    pub gravity: f32,
    pub friction: f32,
    pub restitution: f32,
    pub may_sleep: bool,
    /// Whether kolari runs with `KL_TOLD_CHANGES`. The peers own their bodies, so they are always told.
    pub tells_changes: bool,
    /// The threads of kolari, Box2D and Box3D. Zero is one.
    pub workers: i32,
}

/// A world that is running. Bodies are known by their indices.
pub trait Engine {
    /// Appends a body, which starts with no spin.
    fn add(&mut self, body: &Body);
    /// The last body takes its index.
    fn remove(&mut self, body: usize);
    /// Also wakes the body.
    fn set_velocity(&mut self, body: usize, velocity: Vec3);
    /// Advances by [`DT`], in [`SUBSTEPS`] parts.
    fn step(&mut self);
    /// Its position is that of the centre of mass.
    fn motion(&self, body: usize) -> Motion;
    fn is_asleep(&self, body: usize) -> bool;
}

/// The coordinates that `N` dimensions have.
pub fn coordinates<const N: usize>(vector: Vec3) -> [f32; N] {
    std::array::from_fn(|axis| vector[axis])
}
