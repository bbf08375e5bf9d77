//! The scenes, in metres and seconds, and how to judge the way that each ends.

use std::f32::consts::PI;

use fastrand::Rng;
use glam::{BVec3, Quat, UVec3, Vec3};
use kolari_benches::figure;
use kolari_benches::scene::{Body, Motion, World};

pub const NAMES: [&str; 5] = ["pyramid", "pile", "gas", "heap", "asleep"];

/// Of a room's grid. No two bodies touch at the start, however they are turned.
const CELL: f32 = 1.8;

#[derive(Clone, Copy)]
enum Measure {
    /// The furthest that any body has moved.
    Drift,
    /// The height of the centre of mass, which is lower where bodies sink into each other.
    Height,
    /// The kinetic energy, over what it was.
    Energy,
}

/// A scene, and the stretch of it that is timed.
pub struct Trial {
    pub name: &'static str,
    pub world: World,
    pub settling_steps: usize,
    pub timed_steps: usize,
    measure: Measure,
    /// The far corner of the room, whose near corner is the origin.
    room: Option<Vec3>,
}

impl Trial {
    pub fn new(name: &'static str, dimensions: usize) -> Self {
        let by_dimension = |flat, solid| if dimensions == 2 { flat } else { solid };
        let grid = if dimensions == 2 { UVec3::new(100, 40, 1) } else { UVec3::new(12, 14, 12) };
        let heap = || Self::courses(dimensions, by_dimension(1005, 47), by_dimension(10, 5));
        let mut trial = match name {
            "pyramid" => Self::courses(dimensions, by_dimension(80, 15), by_dimension(80, 15)),
            "pile" => Self::pile(dimensions, grid),
            "gas" => Self::gas(dimensions, grid),
            "heap" => Self { settling_steps: 10, timed_steps: 30, ..heap() },
            _ => Self { settling_steps: 90, ..heap() },
        };
        (trial.name, trial.world.may_sleep) = (name, name == "asleep");
        trial
    }

    /// Balls and boxes that fall from a grid to the floor of a closed room.
    pub fn pile(dimensions: usize, grid: UVec3) -> Self {
        let (room, mut random) = (grid.as_vec3() * CELL, Rng::with_seed(1));
        let in_plane = Vec3::new(1.0, 1.0, if dimensions == 2 { 0.0 } else { 1.0 });
        let mut bodies = Vec::new();
        for axis in &Vec3::AXES[..dimensions] {
            let half = Vec3::select(axis.cmpeq(Vec3::ONE), Vec3::ONE, room / 2.0 + 2.0);
            bodies.extend(
                [-1.0, 1.0].map(|side| fixed((room / 2.0 + side * axis * (room / 2.0 + 1.0)) * in_plane, half)),
            );
        }
        for cell in cells(grid) {
            let position = ((cell.as_vec3() + 0.5) * CELL + 0.1 * signed(&mut random)) * in_plane;
            let axis = if dimensions == 2 { Vec3::Z } else { signed(&mut random).normalize() };
            let motion = Motion { position, turn: Quat::from_axis_angle(axis, PI * random.f32()), ..Motion::default() };
            bodies.push(Body {
                is_ball: random.bool(),
                is_fixed: false,
                half: 0.38 + 0.08 * signed(&mut random),
                motion,
            });
        }
        Self { measure: Measure::Height, room: Some(room), ..Self::of(dimensions, bodies) }
    }

    /// The same bodies flying about, with no gravity, no friction and no loss.
    pub fn gas(dimensions: usize, grid: UVec3) -> Self {
        let (mut trial, mut random) = (Self::pile(dimensions, grid), Rng::with_seed(2));
        let moves = BVec3::new(true, true, dimensions == 3);
        for body in trial.world.bodies.iter_mut().filter(|body| !body.is_fixed) {
            body.motion.velocity = Vec3::select(moves, 5.0 * signed(&mut random), Vec3::ZERO);
        }
        let world = World { gravity: 0.0, friction: 0.0, restitution: 1.0, ..trial.world };
        Self { world, measure: Measure::Energy, ..trial }
    }

    /// Square courses of unit cubes, each one cube narrower than the course below.
    fn courses(dimensions: usize, base: u32, height: u32) -> Self {
        let pitch = if dimensions == 2 { 1.0 } else { 1.1 };
        let mut bodies = vec![fixed(Vec3::NEG_Y, Vec3::new(base as f32, 1.0, base as f32))];
        for course in 0..height {
            let grid = UVec3::new(base - course, 1, if dimensions == 2 { 1 } else { base - course });
            bodies.extend(cells(grid).map(|cell| {
                let position = (pitch * (cell.as_vec3() - (grid - 1).as_vec3() / 2.0)).with_y(course as f32 + 0.5);
                Body { is_fixed: false, ..fixed(position, Vec3::splat(0.5)) }
            }));
        }
        Self::of(dimensions, bodies)
    }

    fn of(dimensions: usize, bodies: Vec<Body>) -> Self {
        let world = World { dimensions, bodies, gravity: -10.0, friction: 0.6, restitution: 0.0, may_sleep: false };
        Self { name: "", world, settling_steps: 0, timed_steps: 300, measure: Measure::Drift, room: None }
    }

    /// The indices of the bodies that can move.
    pub fn movable(&self) -> impl Iterator<Item = usize> {
        (0..self.world.bodies.len()).filter(|&index| !self.world.bodies[index].is_fixed)
    }

    /// What [`Self::quality`] gives.
    pub fn measure(&self) -> &'static str {
        match self.measure {
            Measure::Drift => "furthest move, mm",
            Measure::Height => "mean height, m",
            Measure::Energy => "energy, as a share of the start",
        }
    }

    /// A figure for the scene's end, with the number of bodies that left the room, if any did.
    pub fn quality(&self, end: &[Motion]) -> String {
        let each = || self.movable().map(|index| (&self.world.bodies[index], &end[index]));
        let sum =
            |term: &dyn Fn(&Body, &Motion) -> f32| each().map(|(body, end)| f64::from(term(body, end))).sum::<f64>();
        let value = match self.measure {
            Measure::Drift => {
                1e3 * f64::from(
                    each().map(|(body, end)| body.motion.position.distance(end.position)).fold(0.0, f32::max),
                )
            }
            Measure::Height => sum(&|body, end| self.mass(body) * end.position.y) / sum(&|body, _| self.mass(body)),
            Measure::Energy => {
                sum(&|body, end| self.energy(body, end)) / sum(&|body, _| self.energy(body, &body.motion))
            }
        };
        let is_lost = |at: Vec3| self.room.is_some_and(|room| at.clamp(Vec3::ZERO, room) != at);
        match each().filter(|(_, end)| is_lost(end.position)).count() {
            0 => figure(value),
            lost => format!("{}, {lost} lost", figure(value)),
        }
    }

    fn mass(&self, body: &Body) -> f32 {
        match (body.is_ball, self.world.dimensions) {
            (true, 2) => PI * body.half.x.powi(2),
            (true, _) => 4.0 / 3.0 * PI * body.half.x.powi(3),
            (false, 2) => 4.0 * body.half.x * body.half.y,
            (false, _) => 8.0 * body.half.element_product(),
        }
    }

    fn energy(&self, body: &Body, motion: &Motion) -> f32 {
        // The mean square of each coordinate over the body.
        let ball = Vec3::splat(body.half.x.powi(2) / (self.world.dimensions + 2) as f32);
        let squares = if body.is_ball { ball } else { body.half * body.half / 3.0 };
        let spin = motion.turn.inverse() * motion.spin;
        0.5 * self.mass(body) * (motion.velocity.length_squared() + (squares.element_sum() - squares).dot(spin * spin))
    }
}

fn fixed(position: Vec3, half: Vec3) -> Body {
    Body { is_ball: false, is_fixed: true, half, motion: Motion { position, ..Motion::default() } }
}

fn cells(grid: UVec3) -> impl Iterator<Item = UVec3> {
    (0..grid.element_product()).map(move |n| UVec3::new(n % grid.x, n / (grid.x * grid.z), n / grid.x % grid.z))
}

/// Each coordinate is from -1 to 1.
fn signed(random: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| 2.0 * random.f32() - 1.0))
}
