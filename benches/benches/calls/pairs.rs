//! Seeded pairs of shapes, in families that take different paths through a collision test.

use std::array;
use std::f32::consts::PI;

use fastrand::Rng;
use glam::{Mat3, Quat, Vec3};

const PAIRS: usize = 32768;
/// Shapes come in a few sizes, so that a peer which prepares its shapes finds them in the cache.
const SIZES: usize = 32;
/// Box2D and Box3D report contacts up to 0.02 apart. No pair is left in doubt by being closer.
const LEAST_GAP: f32 = 0.025;

/// A box as an engine holds it, and as native/pose.h declares it. A ball's radius is its first half extent.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Cuboid {
    pub position: [f32; 3],
    pub half_extents: [f32; 3],
    /// w, x, y, z
    pub orientation: [f32; 4],
    /// The same turn, in 2D.
    pub angle: f32,
}

impl Cuboid {
    pub fn radius(&self) -> f32 {
        self.half_extents[0]
    }

    /// x, y, z, w
    pub fn quaternion(&self) -> [f32; 4] {
        let [w, x, y, z] = self.orientation;
        [x, y, z, w]
    }

    fn axes(&self) -> [Vec3; 3] {
        Mat3::from_quat(Quat::from_array(self.quaternion())).to_cols_array_2d().map(Vec3::from)
    }

    fn extent_along(&self, direction: Vec3) -> f32 {
        self.axes().iter().zip(self.half_extents).map(|(axis, half)| half * axis.dot(direction).abs()).sum()
    }

    fn distance_to(&self, point: Vec3) -> f32 {
        let local = Vec3::from(self.axes().map(|axis| axis.dot(point - Vec3::from(self.position))));
        (local.abs() - Vec3::from(self.half_extents)).max(Vec3::ZERO).length()
    }
}

pub struct Pair {
    pub first: Cuboid,
    pub second: Cuboid,
    /// Which of [`Sample::sizes`] each has.
    pub sizes: [usize; 2],
    pub touches: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    /// Boxes at any angles that overlap by up to 0.05.
    Shallow,
    /// A box on top of another, flat or very nearly.
    Resting,
    /// Shallow or apart, at even odds.
    Mixed,
    /// Boxes that do not touch, though their axis-aligned bounds do.
    Apart,
    /// A ball just in or just out of another, at even odds.
    BallBall,
    /// The same against a box.
    BallBox,
}

pub struct Sample {
    pub sizes: Vec<[f32; 3]>,
    pub pairs: Vec<Pair>,
}

impl Sample {
    pub fn new(family: Family, dimensions: usize) -> Self {
        let mut maker = Maker { random: Rng::with_seed(1), dimensions, sizes: Vec::new() };
        maker.sizes = (0..SIZES).map(|_| maker.vector(0.25, 1.0).into()).collect();
        Self { pairs: (0..PAIRS).map(|_| maker.pair(family)).collect(), sizes: maker.sizes }
    }
}

struct Maker {
    random: Rng,
    dimensions: usize,
    sizes: Vec<[f32; 3]>,
}

impl Maker {
    fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.random.f32()
    }

    fn vector(&mut self, least: f32, most: f32) -> Vec3 {
        Vec3::from(array::from_fn(|axis| if axis < self.dimensions { self.between(least, most) } else { 0.0 }))
    }

    fn direction(&mut self) -> Vec3 {
        loop {
            let vector = self.vector(-1.0, 1.0);
            if (0.1..1.0).contains(&vector.length()) {
                return vector.normalize();
            }
        }
    }

    /// At any angle, or else `upright` but for the given tilt.
    fn cuboid(&mut self, size: usize, position: Vec3, upright: Option<f32>) -> Cuboid {
        let angle = self.between(-PI, PI);
        let (turn, angle) = match (self.dimensions, upright) {
            (2, _) => (Quat::from_rotation_z(upright.unwrap_or(angle)), upright.unwrap_or(angle)),
            (_, Some(tilt)) => (Quat::from_rotation_y(angle) * Quat::from_rotation_x(tilt), 0.0),
            (_, None) => (Quat::from_axis_angle(self.direction(), angle), 0.0),
        };
        let orientation = [turn.w, turn.x, turn.y, turn.z];
        Cuboid { position: position.into(), half_extents: self.sizes[size], orientation, angle }
    }

    fn pair(&mut self, family: Family) -> Pair {
        let touches = match family {
            Family::Shallow | Family::Resting => true,
            Family::Apart => false,
            Family::Mixed | Family::BallBall | Family::BallBox => self.random.bool(),
        };
        loop {
            let sizes = array::from_fn(|_| self.random.usize(..SIZES));
            let centre = self.vector(-5.0, 5.0);
            let tilt = if self.random.bool() { 0.0 } else { self.between(-0.002, 0.002) };
            let mut first = self.cuboid(sizes[0], centre, (family == Family::Resting).then_some(tilt));
            let second = self.cuboid(sizes[1], centre, (family == Family::Resting).then_some(0.0));
            if let Some(offset) = self.offset(family, touches, &first, &second) {
                first.position = (centre + offset).into();
                return Pair { first, second, sizes, touches };
            }
        }
    }

    /// Where the first shape goes, from the second. None means try again.
    fn offset(&mut self, family: Family, touches: bool, first: &Cuboid, second: &Cuboid) -> Option<Vec3> {
        let depth = if touches { self.between(0.005, 0.05) } else { -self.between(LEAST_GAP, 0.5) };
        let direction = self.direction();
        match family {
            Family::Resting => {
                Some(self.vector(-0.2, 0.2).with_y(first.half_extents[1] + second.half_extents[1] - depth))
            }
            Family::BallBall => Some(direction * (first.radius() + second.radius() - depth)),
            Family::BallBox => Some(direction * stand_off(second, direction, first.radius() - depth)),
            Family::Shallow | Family::Mixed | Family::Apart => {
                let reach = |axis| first.extent_along(axis) + second.extent_along(axis);
                let travel = |axis: Vec3| (reach(axis) - depth) / axis.dot(direction).abs();
                let offset = direction * self.separating_axes(first, second).map(travel).fold(f32::INFINITY, f32::min);
                Vec3::AXES.iter().all(|&axis| offset.dot(axis).abs() <= reach(axis)).then_some(offset)
            }
        }
    }

    fn separating_axes(&self, first: &Cuboid, second: &Cuboid) -> impl Iterator<Item = Vec3> {
        let (a, b) = (first.axes(), second.axes());
        let faces = a.into_iter().take(self.dimensions).chain(b.into_iter().take(self.dimensions));
        let edge_pairs = if self.dimensions == 3 { 0..9 } else { 0..0 };
        faces.chain(edge_pairs.filter_map(move |pair| a[pair / 3].cross(b[pair % 3]).try_normalize()))
    }
}

/// How far from the centre of a box, in this direction, a point is `distance` from its surface.
fn stand_off(cuboid: &Cuboid, direction: Vec3, distance: f32) -> f32 {
    let (mut near, mut far) = (0.0, 4.0);
    for _ in 0..20 {
        let middle = f32::midpoint(near, far);
        if cuboid.distance_to(Vec3::from(cuboid.position) + middle * direction) < distance {
            near = middle;
        } else {
            far = middle;
        }
    }
    near
}
