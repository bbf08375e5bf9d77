//! The contact solver.
//!
//! It follows the soft step of Box2D (Catto, "Solver2D", 2024): a step is cut into substeps, each of which pushes
//! softly, moves the bodies, and relaxes the push. It differs in three ways.
//!
//! - Impacts bounce in a pass of their own, between two half kicks of gravity, where position and velocity belong to
//!   the same instant. So a bounce keeps the energy that it should.
//! - A contact keeps its arms and normal for the whole step. So the warm start of a substep is simply what contacts did
//!   to each body in the one before, and needs no pass over them.
//! - Friction is solved only while relaxing.

mod bounce;
mod colouring;
mod constraint;
mod pass;
mod support;
mod tuning;
mod update;

use colouring::Colouring;
pub use colouring::{Link, SolverIndex};
use pass::{Pass, Stage};
pub use tuning::Effort;
use tuning::Tuning;
use update::{Update, UpdateAll};

use super::{Dynamics, PersistentManifold, RigidBody, Velocity};
use crate::error::Result;
use crate::memory::Buffer;
use crate::simd::{Arena, Kernel, Record, dispatch, floats, floats_mut, width};

/// The slot that immovable bodies at rest are read from.
const STILL: u32 = 0;
/// The slot that immovable bodies are written to. Nothing reads it.
const BIN: u32 = 1;
const FIRST_MOVER: usize = 2;

/// An impact passes along a row of bodies by one or two in each round. What is left after these does not bounce.
const MOST_BOUNCE_ROUNDS: usize = 6;

/// Where there can be no substeps, this many passes stand in for each.
const PASSES_FOR_A_SUBSTEP: u32 = 4;

/// What there is to solve.
pub struct Problem<'a, D: Dynamics> {
    /// All the bodies.
    pub bodies: &'a [RigidBody<D>],
    /// The indices of those that move, in the order of their seats.
    pub movers: &'a [u32],
    /// Each body's seat.
    pub seats: &'a [SolverIndex],
    /// All the contacts. The first has no points, and is in no link.
    pub contacts: &'a mut [PersistentManifold<D>],
    /// The contacts to solve.
    pub links: &'a [Link],
}

/// The solver's working memory, and its results. Each array has a twist for each slot.
#[derive(Default)]
pub struct Solver<D: Dynamics> {
    velocities: Buffer<Velocity<D>>,
    shifts: Buffer<Velocity<D>>,
    accelerations: Buffer<Velocity<D>>,
    /// Between substeps, the change of velocity that contacts made. Within one, the velocity that they started from.
    carried: Buffer<Velocity<D>>,
    colouring: Colouring,
    coloured: Arena,
    uncoloured: Arena,
}

impl<D: Dynamics> Solver<D> {
    /// Finds each mover's displacement in a step, and its velocity at the end.
    pub fn step(&mut self, problem: &mut Problem<D>, effort: &Effort, dt: f32) -> Result<()> {
        let tuning = &Tuning::stepping(effort, dt);
        self.load(problem)?;
        let bouncy = self.pass(Stage::Prepare, problem, tuning)?;
        for substep in 0..effort.substeps {
            self.update(if substep == 0 { Update::Kick } else { Update::RecallAndKick }, tuning.substep);
            self.bounce(bouncy, problem, tuning)?;
            self.update(Update::KickAndWarm, tuning.substep);
            for _ in 0..effort.iterations {
                self.pass(Stage::Push, problem, tuning)?;
            }
            self.update(Update::Drift, tuning.substep);
            self.relax(effort.iterations, problem, tuning)?;
        }
        self.pass(Stage::Store, problem, tuning).map(drop)
    }

    /// Finds the velocities with which the movers can go on for `dt`. Gravity and loads play no part.
    pub fn resolve(&mut self, problem: &mut Problem<D>, effort: &Effort, dt: f32) -> Result<()> {
        let tuning = &Tuning::resolving(effort, dt);
        self.load(problem)?;
        floats_mut(&mut self.accelerations).fill(0.0);
        let bouncy = self.pass(Stage::Prepare, problem, tuning)?;
        self.bounce(bouncy, problem, tuning)?;
        self.update(Update::KickAndWarm, dt);
        self.pass(Stage::Push, problem, &Tuning { fastest_push: 0.0, ..*tuning })?;
        self.relax(PASSES_FOR_A_SUBSTEP * effort.substeps * effort.iterations, problem, tuning)?;
        self.pass(Stage::Store, problem, tuning)?;
        // Overlaps are parted after the loads are stored. Starting the next call from a push makes stacks rock.
        self.pass(Stage::Push, problem, tuning).map(drop)
    }

    /// Lets the movers go on for `dt` as they are, and then applies gravity and their loads.
    pub fn coast(&mut self, bodies: &[RigidBody<D>], movers: &[u32], dt: f32) -> Result<()> {
        self.load(&Problem { bodies, movers, seats: &[], contacts: &mut [], links: &[] })?;
        for update in [Update::Drift, Update::Kick, Update::Kick] {
            self.update(update, dt);
        }
        Ok(())
    }

    /// Each mover's velocity.
    pub fn velocities(&self) -> &[Velocity<D>] {
        &self.velocities[FIRST_MOVER..]
    }

    /// Each mover's displacement.
    pub fn shifts(&self) -> &[Velocity<D>] {
        &self.shifts[FIRST_MOVER..]
    }

    /// Each mover's displacement, to cut short.
    pub fn shifts_mut(&mut self) -> &mut [Velocity<D>] {
        &mut self.shifts[FIRST_MOVER..]
    }

    /// Whether the movable mover at `place` had a contact.
    pub fn holds(&self, place: usize) -> bool {
        self.colouring.holds(place)
    }

    fn load(&mut self, problem: &Problem<D>) -> Result<()> {
        let slots = FIRST_MOVER + problem.movers.len();
        self.velocities.resize(slots, Record::zero())?;
        self.accelerations.resize(slots, Record::zero())?;
        self.shifts.refill(slots, Record::zero())?;
        self.carried.refill(slots, Record::zero())?;
        self.velocities[..FIRST_MOVER].fill(Record::zero());
        let places = self.velocities[FIRST_MOVER..].iter_mut().zip(&mut self.accelerations[FIRST_MOVER..]);
        for ((velocity, acceleration), &mover) in places.zip(problem.movers) {
            let body = &problem.bodies[mover as usize];
            (*velocity, *acceleration) = (body.motion.velocity, body.acceleration);
        }
        self.colouring.arrange(problem.links, problem.seats, slots, width())
    }

    fn bounce(&mut self, bouncy: bool, problem: &mut Problem<D>, tuning: &Tuning) -> Result<()> {
        for _ in 0..MOST_BOUNCE_ROUNDS {
            if !(bouncy && self.pass(Stage::Bounce, problem, tuning)?) {
                break;
            }
        }
        Ok(())
    }

    fn relax(&mut self, passes: u32, problem: &mut Problem<D>, tuning: &Tuning) -> Result<()> {
        (1..=passes)
            .try_for_each(|pass| self.pass(Stage::Relax { ends_substep: pass == passes }, problem, tuning).map(drop))
    }

    fn pass(&mut self, stage: Stage, problem: &mut Problem<D>, tuning: &Tuning) -> Result<bool> {
        let Colouring { blocks, coloured, length, .. } = &self.colouring;
        let motions = if stage == Stage::Prepare { &mut self.carried } else { &mut self.velocities };
        let mut answer = false;
        let parts = [(0..*coloured, &mut self.coloured, true), (*coloured..*length, &mut self.uncoloured, false)];
        for (places, constraints, side_by_side) in parts {
            if !places.is_empty() {
                let (bodies, contacts, shifts) = (problem.bodies, &mut *problem.contacts, &self.shifts);
                let pass = Pass { stage, tuning, blocks, places, constraints, bodies, contacts, motions, shifts };
                answer |= if side_by_side { dispatch(pass) } else { pass.run::<f32>() }?;
            }
        }
        Ok(answer)
    }

    fn update(&mut self, update: Update, time: f32) {
        dispatch(UpdateAll {
            update,
            time,
            velocities: floats_mut(&mut self.velocities),
            shifts: floats_mut(&mut self.shifts),
            accelerations: floats(&self.accelerations),
            carried: floats_mut(&mut self.carried),
        });
    }
}
