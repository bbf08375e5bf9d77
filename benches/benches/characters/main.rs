//! A thousand capsules run and jump about a level, moved by kolari and by each peer's character controller.

// The peers' worlds are those of the step benchmark, which uses more of them.
#[allow(dead_code)]
#[path = "../step/box2d.rs"]
mod box2d;
#[allow(dead_code)]
#[path = "../step/box3d.rs"]
mod box3d;
mod controllers;
mod levels;
#[allow(dead_code)]
#[path = "../step/rapier.rs"]
mod rapier;

use std::env;
use std::f32::consts::TAU;

use controllers::{Controller, HALF_HEIGHT, RADIUS, Walker};
use fastrand::Rng;
use glam::Vec3;
use kolari_benches::world::{DT, World};
use kolari_benches::{Table, cpu_seconds, figure};
use levels::Level;

const CHARACTERS: usize = 1000;
const FRAMES: usize = 90;
/// The frames in which they drop onto the level are not timed.
const SETTLING: usize = 45;
const ROUNDS: usize = 2;
const SPEED: f32 = 4.0;
const JUMP_SPEED: f32 = 5.0;
const GRAVITY: f32 = 10.0;
/// A character turns once in so many frames, and tries to jump once in so many.
const TURN_FRAMES: u32 = 90;
const JUMP_FRAMES: u32 = 240;

/// One controller's characters. Every crowd draws the same random numbers.
struct Crowd {
    walkers: Vec<Walker>,
    wishes: Vec<Vec3>,
    random: Rng,
    dimensions: usize,
}

impl Crowd {
    fn new(level: &Level) -> Self {
        let (mut random, dimensions) = (Rng::with_seed(1), level.world.dimensions);
        let mut walker = |_| {
            let place = level.extent * (0.1 + 0.8 * Vec3::new(random.f32(), 0.0, random.f32()));
            Walker { position: place.with_y(level.top + HALF_HEIGHT + RADIUS + 0.1), ..Walker::default() }
        };
        let walkers = (0..CHARACTERS).map(&mut walker).collect();
        Self { walkers, wishes: vec![Vec3::ZERO; CHARACTERS], random, dimensions }
    }

    fn steer(&mut self) {
        for (walker, wish) in self.walkers.iter_mut().zip(&mut self.wishes) {
            let (sin, cos) = (TAU * self.random.f32()).sin_cos();
            if self.random.u32(..TURN_FRAMES) == 0 || *wish == Vec3::ZERO {
                *wish = SPEED * if self.dimensions == 2 { Vec3::X * cos.signum() } else { Vec3::new(cos, 0.0, sin) };
            }
            let launch = if self.random.u32(..JUMP_FRAMES) == 0 { JUMP_SPEED } else { 0.0 };
            walker.velocity = wish.with_y(if walker.is_grounded { launch } else { walker.velocity.y } - GRAVITY * DT);
        }
    }
}

/// The nanoseconds of a move, and the mean level speed as a share of the wish, for each controller.
fn race(level: &Level, controllers: &mut [Box<dyn Controller>]) -> Vec<[f64; 2]> {
    let mut best = vec![[f64::INFINITY; FRAMES]; controllers.len()];
    let mut travel = vec![0.0; controllers.len()];
    for _ in 0..ROUNDS {
        let mut crowds: Vec<_> = controllers.iter().map(|_| Crowd::new(level)).collect();
        for frame in 0..SETTLING + FRAMES {
            for (who, (controller, crowd)) in controllers.iter_mut().zip(&mut crowds).enumerate() {
                crowd.steer();
                let before = crowd.walkers.clone();
                let seconds = cpu_seconds(|| crowd.walkers.iter_mut().for_each(|walker| controller.advance(walker)));
                if let Some(frame) = frame.checked_sub(SETTLING) {
                    best[who][frame] = best[who][frame].min(seconds);
                    let moves = before.iter().zip(&crowd.walkers).map(|(old, new)| new.position - old.position);
                    travel[who] += f64::from(moves.map(|step| step.with_y(0.0).length()).sum::<f32>());
                }
            }
        }
    }
    let moves = (FRAMES * CHARACTERS) as f64;
    let wished = moves * ROUNDS as f64 * f64::from(SPEED * DT);
    best.iter().zip(travel).map(|(best, travel)| [1e9 * best.iter().sum::<f64>() / moves, travel / wished]).collect()
}

fn table(dimensions: usize, peer: &str, controllers: fn(&World) -> [Box<dyn Controller>; 3]) {
    let title = format!("{dimensions}D, nanoseconds a move, and the share of the wished distance that is covered");
    let table = Table::versus(&title, "Level", &[peer, "Rapier"]);
    for (name, level) in levels::all(dimensions) {
        let results = race(&level, &mut controllers(&level.world));
        let cells = results.iter().map(|[time, share]| format!("{} ({:.0}%)", figure(*time), 100.0 * share));
        table.row(name, cells.chain([format!("{:.1}", results[1][0].min(results[2][0]) / results[0][0])]));
    }
}

/// The argument `2d` or `3d` leaves out the other.
fn main() {
    if !env::args().any(|word| word == "2d") {
        table(3, "Box3D", controllers::in_3d);
    }
    if !env::args().any(|word| word == "3d") {
        table(2, "Box2D", controllers::in_2d);
    }
}
