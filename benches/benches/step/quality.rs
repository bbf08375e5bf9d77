//! How to judge the way that a scene ends, so that no engine is fast by being wrong.

use std::f32::consts::PI;

use glam::Vec3;
use kolari_benches::figure;
use kolari_benches::world::{Body, Convex, Engine, Motion, Shape, World};

use crate::trial::Trial;

/// A body whose centre is this far under the ground has gone through it.
const LOST_DEPTH: f32 = 0.5;

#[derive(Clone, Copy)]
pub enum Measure {
    /// The furthest that any body has moved.
    Drift,
    /// The mean height of the centres of mass above the ground, which is lower where bodies sink into each other.
    Height,
    /// The kinetic energy of balls and boxes, over what it was.
    Energy,
    /// The number of bodies that are awake.
    Awake,
}

impl Measure {
    pub fn name(self) -> &'static str {
        match self {
            Self::Drift => "furthest move, mm",
            Self::Height => "mean height, m",
            Self::Energy => "share of energy kept",
            Self::Awake => "bodies awake",
        }
    }
}

/// The trial's measure, with the number of bodies that left the room or went through the ground, if any did.
pub fn judge(trial: &Trial, engine: &dyn Engine) -> String {
    let bodies = trial.dynamic_bodies();
    let ends = || bodies.iter().map(|(index, body)| (body, engine.motion(*index)));
    let sum = |term: &dyn Fn(&Body, &Motion) -> f32| ends().map(|(body, end)| f64::from(term(body, &end))).sum::<f64>();
    let height = |at: Vec3| at.y - (trial.ground)(at);
    let value = match trial.measure {
        Measure::Drift => {
            let moves = ends().map(|(body, end)| body.motion.position.distance(end.position));
            figure(1e3 * f64::from(moves.fold(0.0, f32::max)))
        }
        Measure::Height => figure(sum(&|_, end| height(end.position)) / bodies.len() as f64),
        Measure::Energy => {
            let start = sum(&|body, _| energy(&trial.world, body, &body.motion));
            figure(sum(&|body, end| energy(&trial.world, body, end)) / start)
        }
        Measure::Awake => bodies.iter().filter(|(index, _)| !engine.is_asleep(*index)).count().to_string(),
    };
    let is_lost = |at: Vec3| at.clamp(Vec3::ZERO, trial.room) != at || height(at) < -LOST_DEPTH;
    match ends().filter(|(_, end)| is_lost(end.position)).count() {
        0 => value,
        lost => format!("{value}, {lost} lost"),
    }
}

/// The widest gap that any joint now has, in millimetres. One that is not a number is infinite.
pub fn widest_gap(world: &World, engine: &dyn Engine) -> f64 {
    let gaps = world.joints.iter().map(|joint| 1e3 * f64::from(joint.gap(world, engine)));
    gaps.map(|gap| if gap.is_nan() { f64::INFINITY } else { gap }).fold(0.0, f64::max)
}

fn energy(world: &World, body: &Body, motion: &Motion) -> f32 {
    let n = world.dimensions;
    // The mass, and the mean square of each coordinate over the body.
    let (mass, squares) = match world.shapes[body.shape] {
        Shape::Convex(Convex::Sphere { radius }) => {
            let unit_volume = if n == 2 { PI } else { 4.0 / 3.0 * PI };
            (unit_volume * radius.powi(n as i32), Vec3::splat(radius * radius / (n + 2) as f32))
        }
        Shape::Convex(Convex::Box { half }) => ((0..n).map(|axis| 2.0 * half[axis]).product(), half * half / 3.0),
        _ => unreachable!("the gas has only balls and boxes"),
    };
    let spin = motion.turn.inverse() * motion.spin;
    0.5 * mass * (motion.velocity.length_squared() + (squares.element_sum() - squares).dot(spin * spin))
}
