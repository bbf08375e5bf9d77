//! A scene as it is played: its world, and what the game does to it before each step.

use glam::Vec3;
use kolari_benches::world::{Body, Engine, World};

use crate::quality::Measure;

pub const TIMED_STEPS: usize = 300;

pub enum Event {
    Spawn(Body),
    Remove { body: usize },
    Kick { body: usize, velocity: Vec3 },
}

pub struct Trial {
    pub world: World,
    /// The events before each step. Steps beyond its end have none.
    pub script: Vec<Vec<Event>>,
    /// The steps before the timed ones: at least the first, in which an engine loads the scene.
    pub settling_steps: usize,
    pub measure: Measure,
    /// The far corner of the space that bodies must stay in, whose near corner is the origin.
    pub room: Vec3,
    /// The height of the ground at a point.
    pub ground: fn(Vec3) -> f32,
}

impl Trial {
    /// With a flat floor and no events.
    pub fn new(world: World, room: Vec3, measure: Measure) -> Self {
        Self { world, script: Vec::new(), settling_steps: 1, measure, room, ground: |_| 0.0 }
    }

    /// Plays one step, with its events.
    pub fn play(&self, engine: &mut dyn Engine, step: usize) {
        for event in self.script.get(step).into_iter().flatten() {
            match *event {
                Event::Spawn(ref body) => engine.add(body),
                Event::Remove { body } => engine.remove(body),
                Event::Kick { body, velocity } => engine.set_velocity(body, velocity),
            }
        }
        engine.step();
    }

    /// The bodies that can move and are there at the end, as each began, with its last index.
    pub fn dynamic_bodies(&self) -> Vec<(usize, Body)> {
        let mut bodies = self.world.bodies.clone();
        for event in self.script.iter().flatten() {
            match *event {
                Event::Spawn(body) => bodies.push(body),
                Event::Remove { body } => _ = bodies.swap_remove(body),
                Event::Kick { .. } => {}
            }
        }
        bodies.into_iter().enumerate().filter(|(_, body)| !body.is_static).collect()
    }
}
