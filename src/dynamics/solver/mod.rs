//! The contact solver: sequential impulses in substeps, on a coloured contact graph.
//!
//! Each contact point asks that `J v + bias >= 0` with an impulse `λ >= 0`, and that one of the two be zero (Catto,
//! "Iterative Dynamics with Temporal Coherence", 2005). A step is cut into substeps that share one set of Jacobians
//! (Macklin and others, "Small Steps in Physics Simulation", 2019; Catto, "Solver2D", 2024). Each substep does this:
//!
//! 1. Apply half of gravity, solve [`restitution`], and apply the other half. Position and velocity belong to the same
//!    instant there, so a bounce keeps the energy that it should.
//! 2. Apply the [`warm_start`]. The Jacobians have not changed, so it is the change of velocity that contacts gave each
//!    body in the last substep, and needs no pass over them.
//! 3. Solve the [`normal`] constraints and the [`joints`], and integrate the positions.
//! 4. Solve the normal constraints again, with [`rolling`] resistance and [`friction`], and then the joints.
//!
//! Overlap never enters the velocities. It is removed at the end of the step by [`position`] correction, which gives
//! the bodies no speed. A game may ask for a [`spring`] in place of that.

mod constraint;
mod friction;
mod graph;
mod joints;
mod normal;
mod parameters;
mod pass;
mod position;
mod restitution;
mod rolling;
mod spring;
mod update;
mod warm_start;

use graph::ConstraintGraph;
pub use graph::{Edge, SolverIndex};
use joints::Goal;
pub use joints::{JointEdge, JointSolver};
use parameters::Parameters;
pub use parameters::{SolverSettings, TimeStep};
use pass::{Pass, Stage};
use update::{Update, UpdateAll};

use super::{Dynamics, PersistentManifold, Proximity, RigidBody, Surface, Velocity};
use crate::error::Result;
use crate::memory::Buffer;
use crate::simd::{Arena, Kernel, Record, dispatch, floats, floats_mut, width};

/// An impact passes along a row of bodies by one or two in each round. What is left after these does not bounce.
const MAX_RESTITUTION_ROUNDS: usize = 6;

/// The contacts that a hard impact is passing through get this many more iterations, which stops a short column.
const IMPACT_ITERATIONS: usize = 2;

/// Where there can be no substeps, this many iterations stand in for each.
const ITERATIONS_PER_SUBSTEP: u32 = 4;

/// What there is to solve.
pub struct Problem<'a, D: Dynamics> {
    /// All the bodies.
    pub bodies: &'a [RigidBody<D>],
    /// The indices of those that move, in the order of their solver indices.
    pub awake: &'a [u32],
    /// Each body's index in the solver.
    pub indices: &'a [SolverIndex],
    /// All the manifolds. The first has no points, and is on no edge.
    pub manifolds: &'a mut [PersistentManifold<D>],
    /// Receives how close each manifold that is solved came to touching.
    pub proximities: &'a mut [Proximity],
    /// The manifolds to solve.
    pub edges: &'a [Edge],
    /// Each manifold's own surface. If there are none, they all follow from the bodies.
    pub surfaces: &'a [Surface<D>],
}

/// The constraints of one part of the graph, in lanes.
#[derive(Default)]
struct Constraints {
    arena: Arena,
    surface_arena: Arena,
    /// Those that carry an impact in this substep.
    impacts: Buffer<u32>,
}

/// What the constraints change, by solver index.
#[derive(Default)]
struct SolverBodies<D: Dynamics> {
    velocities: Buffer<Velocity<D>>,
    displacements: Buffer<Velocity<D>>,
    /// Between substeps, the change of velocity that contacts made. Within one, the velocity that they started from.
    warm_starts: Buffer<Velocity<D>>,
}

/// The solver's working memory, and its results. Nothing in it outlasts a solve.
#[derive(Default)]
pub struct Solver<D: Dynamics> {
    motions: SolverBodies<D>,
    accelerations: Buffer<Velocity<D>>,
    graph: ConstraintGraph<D>,
    coloured: Constraints,
    overflow: Constraints,
    /// Whether any contact resists rolling.
    rolls: bool,
}

impl<D: Dynamics> Solver<D> {
    /// Finds each awake body's displacement in a step, and its velocity at the end.
    /// `joints` must have been loaded for it.
    pub fn step(
        &mut self,
        problem: &mut Problem<D>,
        mut joints: Option<&mut JointSolver<D>>,
        settings: &SolverSettings,
        time: TimeStep,
    ) -> Result<()> {
        let parameters = &Parameters::for_step(settings, time);
        let context = &joints::Context { bodies: problem.bodies, awake: problem.awake, parameters, settings, time };
        self.load(problem)?;
        let elastic = self.prepare(problem, parameters)?;
        let relaxes = joints.as_ref().is_some_and(|joints| joints.needs_relaxing(|place| self.has_contact(place)));
        for substep in 0..settings.substeps {
            let moved = substep > 0;
            self.update(if moved { Update::NextHalfKick } else { Update::HalfKick }, parameters.h);
            self.bounce(elastic, problem, parameters)?;
            self.update(Update::HalfKickAndWarmStart, parameters.h);
            if let Some(joints) = &mut joints {
                joints.warm_start(!moved, context, &mut self.motions)?;
            }
            for _ in 0..settings.iterations {
                self.solve_normals(moved, problem, parameters)?;
                if let Some(joints) = &mut joints {
                    joints.solve(Goal::Move, !relaxes, context, &mut self.motions)?;
                }
            }
            self.update(Update::Drift, parameters.h);
            self.finish_substep(settings.iterations, problem, parameters)?;
            if let Some(joints) = &mut joints {
                if relaxes {
                    joints.solve(Goal::Relax, true, context, &mut self.motions)?;
                }
                joints.end_substep(context, &mut self.motions);
            }
        }
        self.store(problem, parameters)?;
        joints.map_or(Ok(()), |joints| joints.finish(context, &mut self.motions))
    }

    /// Finds the velocities with which the bodies can go on for `time`, and moves none. They have been accelerated
    /// for `accelerated` since the last call.
    pub fn resolve(
        &mut self,
        problem: &mut Problem<D>,
        settings: &SolverSettings,
        time: TimeStep,
        accelerated: f32,
    ) -> Result<()> {
        let parameters = &Parameters::for_velocities(settings, time, accelerated);
        self.load(problem)?;
        floats_mut(&mut self.accelerations).fill(0.0);
        let elastic = self.prepare(problem, parameters)?;
        self.bounce(elastic, problem, parameters)?;
        self.update(Update::HalfKickAndWarmStart, time.dt);
        self.solve_normals(false, problem, parameters)?;
        self.finish_substep(ITERATIONS_PER_SUBSTEP * settings.substeps * settings.iterations, problem, parameters)?;
        self.store(problem, parameters)?;
        if parameters.softness.is_none() {
            // This comes after the impulses are stored: a warm start that holds it makes stacks rock.
            self.pass(Stage::Baumgarte, problem, parameters)?;
        }
        Ok(())
    }

    /// Lets the awake bodies go on for `dt` as they are, and then applies gravity and their loads.
    pub fn coast(&mut self, bodies: &[RigidBody<D>], awake: &[u32], dt: f32) -> Result<()> {
        let (manifolds, proximities) = (&mut [], &mut []);
        self.load(&Problem { bodies, awake, indices: &[], manifolds, proximities, edges: &[], surfaces: &[] })?;
        for update in [Update::Drift, Update::HalfKick, Update::HalfKick] {
            self.update(update, dt);
        }
        Ok(())
    }

    /// Each awake body's velocity.
    pub fn velocities(&self) -> &[Velocity<D>] {
        &self.motions.velocities[SolverIndex::FIRST..]
    }

    /// Each awake body's displacement.
    pub fn displacements(&self) -> &[Velocity<D>] {
        &self.motions.displacements[SolverIndex::FIRST..]
    }

    /// Each awake body's displacement, to cut short.
    pub fn displacements_mut(&mut self) -> &mut [Velocity<D>] {
        &mut self.motions.displacements[SolverIndex::FIRST..]
    }

    /// Whether the dynamic body at `place` in the awake list had a contact.
    pub fn has_contact(&self, place: usize) -> bool {
        self.graph.has_contact(place)
    }

    /// Whether it had one with another dynamic body.
    pub fn has_dynamic_contact(&self, place: usize) -> bool {
        self.graph.has_dynamic_contact(place)
    }

    fn load(&mut self, problem: &Problem<D>) -> Result<()> {
        let count = SolverIndex::FIRST + problem.awake.len();
        self.motions.velocities.resize(count, Record::zero())?;
        self.accelerations.resize(count, Record::zero())?;
        self.motions.displacements.refill(count, Record::zero())?;
        self.motions.warm_starts.refill(count, Record::zero())?;
        self.motions.velocities[..SolverIndex::FIRST].fill(Record::zero());
        let places = self.motions.velocities.iter_mut().zip(self.accelerations.iter_mut()).skip(SolverIndex::FIRST);
        for ((velocity, acceleration), &body) in places.zip(problem.awake) {
            let body = &problem.bodies[body as usize];
            (*velocity, *acceleration) = (body.motion.velocity, body.acceleration);
        }
        let rolls = |edge: &Edge| problem.surfaces[edge.manifold as usize].rolling_resistance > 0.0;
        self.rolls = !problem.surfaces.is_empty() && problem.edges.iter().any(rolls);
        self.graph.colour(problem.edges, problem.indices, count, width())
    }

    /// Makes the constraints, and says whether any could bounce.
    fn prepare(&mut self, problem: &mut Problem<D>, parameters: &Parameters) -> Result<bool> {
        let elastic = self.pass(Stage::Prepare, problem, parameters)?;
        if problem.surfaces.is_empty() { Ok(elastic) } else { self.pass(Stage::PrepareSurfaces, problem, parameters) }
    }

    fn solve_normals(&mut self, moved: bool, problem: &mut Problem<D>, parameters: &Parameters) -> Result<()> {
        let stage = match parameters.softness {
            Some(softness) => Stage::Springs { softness, friction: false, last: false },
            None => Stage::Normal { moved },
        };
        self.pass(stage, problem, parameters).map(drop)
    }

    fn store(&mut self, problem: &mut Problem<D>, parameters: &Parameters) -> Result<()> {
        if !problem.surfaces.is_empty() {
            self.pass(Stage::StoreRolling, problem, parameters)?;
        }
        let correct_positions = parameters.drifts && parameters.softness.is_none();
        self.pass(Stage::Store { correct_positions }, problem, parameters).map(drop)
    }

    fn bounce(&mut self, elastic: bool, problem: &mut Problem<D>, parameters: &Parameters) -> Result<()> {
        for _ in 0..MAX_RESTITUTION_ROUNDS {
            if !(elastic && self.pass(Stage::Restitution, problem, parameters)?) {
                break;
            }
        }
        Ok(())
    }

    fn finish_substep(&mut self, iterations: u32, problem: &mut Problem<D>, parameters: &Parameters) -> Result<()> {
        let mut any_impact = false;
        for iteration in 1..=iterations {
            if self.rolls {
                self.pass(Stage::Rolling, problem, parameters)?;
            }
            let last = iteration == iterations;
            let stage = match parameters.softness {
                Some(softness) => Stage::Springs { softness, friction: true, last },
                None => Stage::NormalAndFriction { last },
            };
            any_impact = self.pass(stage, problem, parameters)?;
        }
        if any_impact {
            for _ in 0..IMPACT_ITERATIONS {
                self.pass(Stage::Impact, problem, parameters)?;
            }
            self.pass(Stage::Restart, problem, parameters)?;
        }
        Ok(())
    }

    /// Runs a stage over the colours in lanes, and then over the overflow one by one.
    fn pass(&mut self, stage: Stage, problem: &mut Problem<D>, parameters: &Parameters) -> Result<bool> {
        let ConstraintGraph { edges, indices, coloured, length, .. } = &self.graph;
        let mut answer = false;
        let parts = [(0..*coloured, &mut self.coloured, true), (*coloured..*length, &mut self.overflow, false)];
        for (places, constraints, in_lanes) in parts {
            if !places.is_empty() {
                let pass = Pass {
                    stage,
                    parameters,
                    edges: &edges[places.clone()],
                    indices: indices.rows(places),
                    constraints,
                    bodies: problem.bodies,
                    manifolds: problem.manifolds,
                    proximities: problem.proximities,
                    surfaces: problem.surfaces,
                    velocities: &mut self.motions.velocities,
                    displacements: &mut self.motions.displacements,
                    warm_starts: &mut self.motions.warm_starts,
                };
                answer |= if in_lanes { dispatch(pass) } else { pass.run::<f32>() }?;
            }
        }
        Ok(answer)
    }

    fn update(&mut self, update: Update, h: f32) {
        dispatch(UpdateAll {
            update,
            h,
            velocities: floats_mut(&mut self.motions.velocities),
            displacements: floats_mut(&mut self.motions.displacements),
            accelerations: floats(&self.accelerations),
            warm_starts: floats_mut(&mut self.motions.warm_starts),
        });
    }
}
