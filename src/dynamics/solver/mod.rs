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

mod bodies;
mod constraint;
mod friction;
mod graph;
mod joints;
mod normal;
mod parameters;
mod pass;
mod phase;
mod position;
mod restitution;
mod rolling;
mod spring;
mod update;
mod warm_start;

use core::ops::Range;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use bodies::SolverBodies;
use constraint::Constraint;
use graph::ConstraintGraph;
pub use graph::{Edge, SolverIndex};
use joints::Goal;
pub use joints::{JointEdge, JointSolver};
use parameters::Parameters;
pub use parameters::{SolverSettings, TimeStep};
use pass::{Pass, Stage};
use rolling::SurfaceConstraint;
use update::{Update, UpdateAll};

use super::{Dynamics, PersistentManifold, Proximity, RigidBody, Surface, Velocity};
use crate::error::Result;
use crate::memory::Buffer;
use crate::parallel::{Part, Team};
use crate::simd::{Arena, Kernel, Record, Shared, dispatch, floats, floats_mut, width};

/// An impact passes along a row of bodies by one or two in each round. What is left after these does not bounce.
const MAX_RESTITUTION_ROUNDS: usize = 6;

/// The contacts that a hard impact is passing through get this many more iterations, which stops a short column.
const IMPACT_ITERATIONS: usize = 2;

/// Where there can be no substeps, this many iterations stand in for each.
const ITERATIONS_PER_SUBSTEP: u32 = 4;

/// A worker pays for itself from this many bodies.
pub const BODIES_GRAIN: usize = 96;

/// Sharing the constraints that carry an impact pays from this many.
const IMPACTS_GRAIN: u32 = 12;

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

/// What every pass of one solve has.
struct Context<'a, 'p, D: Dynamics> {
    problem: &'a mut Problem<'p, D>,
    parameters: &'a Parameters,
    team: Team<'a>,
}

/// The solver's working memory, and its results. Nothing in it outlasts a solve.
#[derive(Default)]
pub struct Solver<D: Dynamics> {
    motions: SolverBodies<D>,
    accelerations: Buffer<Velocity<D>>,
    graph: ConstraintGraph<D>,
    /// The constraints of the graph's edges in lanes, and those of their surfaces.
    arena: Arena,
    surface_arena: Arena,
    /// At the place of each constraint's first edge, whether it carries an impact in this substep.
    impacts: Buffer<bool>,
    /// How many do in each phase.
    phase_impacts: Buffer<u32>,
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
        team: Team,
    ) -> Result<()> {
        let parameters = &Parameters::for_step(settings, time);
        let links = &joints::Context { bodies: problem.bodies, awake: problem.awake, parameters, settings, time, team };
        self.load(problem, team)?;
        let context = &mut Context { problem, parameters, team };
        let elastic = self.prepare(context)?;
        let relaxes = joints.as_ref().is_some_and(|joints| joints.needs_relaxing(|place| self.has_contact(place)));
        for substep in 0..settings.substeps {
            let moved = substep > 0;
            let kick = if moved { Update::NextHalfKick } else { Update::HalfKick };
            if elastic {
                self.update(&[kick], parameters.h, team)?;
                self.bounce(context)?;
            }
            self.update(&[kick, Update::HalfKickAndWarmStart][usize::from(elastic)..], parameters.h, team)?;
            if let Some(joints) = &mut joints {
                joints.warm_start(!moved, links, &mut self.motions)?;
            }
            for _ in 0..settings.iterations {
                self.solve_normals(moved, context)?;
                if let Some(joints) = &mut joints {
                    joints.solve(Goal::Move, !relaxes, links, &mut self.motions)?;
                }
            }
            self.update(&[Update::Drift], parameters.h, team)?;
            self.finish_substep(settings.iterations, context)?;
            if let Some(joints) = &mut joints {
                if relaxes {
                    joints.solve(Goal::Relax, true, links, &mut self.motions)?;
                }
                joints.end_substep(links, &mut self.motions)?;
            }
        }
        self.store(context)?;
        joints.map_or(Ok(()), |joints| joints.finish(links, &mut self.motions))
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
        let (parameters, team) = (&Parameters::for_velocities(settings, time, accelerated), Team::ALONE);
        self.load(problem, team)?;
        floats_mut(&mut self.accelerations).fill(0.0);
        let context = &mut Context { problem, parameters, team };
        if self.prepare(context)? {
            self.bounce(context)?;
        }
        self.update(&[Update::HalfKickAndWarmStart], time.dt, team)?;
        self.solve_normals(false, context)?;
        self.finish_substep(ITERATIONS_PER_SUBSTEP * settings.substeps * settings.iterations, context)?;
        self.store(context)?;
        if parameters.softness.is_none() {
            // This comes after the impulses are stored: a warm start that holds it makes stacks rock.
            self.pass(Stage::Baumgarte, context)?;
        }
        Ok(())
    }

    /// Lets the awake bodies go on for `dt` as they are, and then applies gravity and their loads.
    pub fn coast(&mut self, bodies: &[RigidBody<D>], awake: &[u32], dt: f32) -> Result<()> {
        let (manifolds, proximities) = (&mut [], &mut []);
        self.load(
            &Problem { bodies, awake, indices: &[], manifolds, proximities, edges: &[], surfaces: &[] },
            Team::ALONE,
        )?;
        self.update(&[Update::Drift, Update::HalfKick, Update::HalfKick], dt, Team::ALONE)
    }

    /// Each awake body's velocity.
    pub fn velocities(&self) -> &[Velocity<D>] {
        &self.motions.velocities[SolverIndex::FIRST..self.motions.count]
    }

    /// Each awake body's displacement.
    pub fn displacements(&self) -> &[Velocity<D>] {
        self.motions.displacements.get(SolverIndex::FIRST..self.motions.count).unwrap_or_default()
    }

    /// Each awake body's displacement, to cut short.
    pub fn displacements_mut(&mut self) -> &mut [Velocity<D>] {
        &mut self.motions.displacements[SolverIndex::FIRST..self.motions.count]
    }

    /// Whether the dynamic body at `place` in the awake list had a contact.
    pub fn has_contact(&self, place: usize) -> bool {
        self.graph.has_contact(place)
    }

    /// Whether it had one with another dynamic body.
    pub fn has_dynamic_contact(&self, place: usize) -> bool {
        self.graph.has_dynamic_contact(place)
    }

    #[allow(unsafe_code)]
    fn load(&mut self, problem: &Problem<D>, team: Team) -> Result<()> {
        let Problem { bodies, awake, edges, surfaces, .. } = *problem;
        let count = SolverIndex::FIRST + awake.len();
        self.motions.resize(count, team.most_parts())?;
        self.accelerations.resize(count, Record::zero())?;
        let (motions, accelerations) = (self.motions.share(), Shared::new(&mut self.accelerations));
        team.run(team.parts(awake.len(), BODIES_GRAIN), &|part| {
            // SAFETY: The parts' ranges do not overlap.
            let (mut motions, mut accelerations) = unsafe { (motions.alias(), accelerations.alias()) };
            let own = indices_of(part, awake.len());
            motions.displacements.slice(own.clone()).fill(Record::zero());
            motions.warm_starts.slice(own.clone()).fill(Record::zero());
            let places = motions.velocities.slice(own.clone()).iter_mut().zip(accelerations.slice(own));
            for ((velocity, acceleration), &body) in places.zip(part.of(awake)) {
                let body = &bodies[body as usize];
                (*velocity, *acceleration) = (body.motion.velocity, body.acceleration);
            }
            Ok(())
        })?;
        let rolls = |edge: &Edge| surfaces[edge.manifold as usize].rolling_resistance > 0.0;
        self.rolls = !surfaces.is_empty() && edges.iter().any(rolls);
        self.graph.update(edges, problem.indices, count, width(), team)?;
        self.phase_impacts.resize(self.graph.phases.len(), 0)?;
        self.impacts.resize(self.graph.overflow.end.max(self.impacts.len()), false)
    }

    /// Makes the constraints, and says whether any could bounce.
    fn prepare(&mut self, context: &mut Context<D>) -> Result<bool> {
        let elastic = self.pass(Stage::Prepare, context)?;
        if context.problem.surfaces.is_empty() { Ok(elastic) } else { self.pass(Stage::PrepareSurfaces, context) }
    }

    fn solve_normals(&mut self, moved: bool, context: &mut Context<D>) -> Result<()> {
        let stage = match context.parameters.softness {
            Some(softness) => Stage::Springs { softness, friction: false, last: false },
            None => Stage::Normal { moved },
        };
        self.pass(stage, context).map(drop)
    }

    fn store(&mut self, context: &mut Context<D>) -> Result<()> {
        if !context.problem.surfaces.is_empty() {
            self.pass(Stage::StoreRolling, context)?;
        }
        let correct_positions = context.parameters.drifts && context.parameters.softness.is_none();
        self.pass(Stage::Store { correct_positions }, context).map(drop)
    }

    fn bounce(&mut self, context: &mut Context<D>) -> Result<()> {
        for _ in 0..MAX_RESTITUTION_ROUNDS {
            if !self.pass(Stage::Restitution, context)? {
                break;
            }
        }
        Ok(())
    }

    fn finish_substep(&mut self, iterations: u32, context: &mut Context<D>) -> Result<()> {
        let mut any_impact = false;
        for iteration in 1..=iterations {
            if self.rolls {
                self.pass(Stage::Rolling, context)?;
            }
            let last = iteration == iterations;
            let stage = match context.parameters.softness {
                Some(softness) => Stage::Springs { softness, friction: true, last },
                None => Stage::NormalAndFriction { last },
            };
            any_impact = self.pass(stage, context)?;
        }
        if any_impact {
            for _ in 0..IMPACT_ITERATIONS {
                self.pass(Stage::Impact, context)?;
            }
            self.pass(Stage::Restart, context)?;
        }
        Ok(())
    }

    /// Runs a stage over the colours in lanes, and then over the overflow one by one.
    #[allow(unsafe_code)]
    #[inline(never)]
    fn pass(&mut self, stage: Stage, context: &mut Context<D>) -> Result<bool> {
        let ConstraintGraph { edges, indices, phases, overflow, .. } = &self.graph;
        let (Problem { bodies, surfaces, .. }, parameters) = (&*context.problem, context.parameters);
        let (bodies, surfaces) = (*bodies, *surfaces);
        let sizes = [Constraint::<D>::COUNT, if surfaces.is_empty() { 0 } else { SurfaceConstraint::<D>::COUNT }];
        let arenas = [self.arena.floats(sizes[0] * overflow.end)?, self.surface_arena.floats(sizes[1] * overflow.end)?];
        let (manifolds, proximities) =
            (Shared::new(context.problem.manifolds), Shared::new(context.problem.proximities));
        let (motions, impacts, answer) = (self.motions.share(), Shared::new(&mut self.impacts), AtomicU32::new(0));
        let run = |places: Range<usize>, in_lanes: bool| {
            // SAFETY: The parts of a phase have other edges, so other manifolds and constraints, and only the last has
            // padding. They share no body that they write: each has its own index for the immovable ones.
            let ([mut constraints, mut surface_constraints], mut impacts, manifolds, proximities, motions) = unsafe {
                (
                    arenas.each_ref().map(|arena| arena.alias()),
                    impacts.alias(),
                    manifolds.alias(),
                    proximities.alias(),
                    motions.alias(),
                )
            };
            let pass = Pass {
                stage,
                parameters,
                edges: &edges[places.clone()],
                indices: indices.rows(places.clone()),
                constraints: constraints.slice(sizes[0] * places.start..sizes[0] * places.end),
                surface_constraints: surface_constraints.slice(sizes[1] * places.start..sizes[1] * places.end),
                impacts: impacts.slice(places),
                bodies,
                manifolds,
                proximities,
                surfaces,
                motions,
            };
            match if in_lanes { dispatch(pass) } else { pass.run::<f32>() } {
                0 => {}
                count => _ = answer.fetch_add(count, Relaxed),
            }
            Ok(())
        };
        let (run, width): (&(dyn Fn(_, _) -> _ + Sync), _) = (&run, width());
        for (phase, impacts) in phases.iter().zip(self.phase_impacts.iter_mut()) {
            let parts = match stage {
                Stage::Impact | Stage::Restart if *impacts == 0 => continue,
                Stage::Impact | Stage::Restart if *impacts < IMPACTS_GRAIN => 1,
                _ => phase.parts,
            };
            let earlier = answer.load(Relaxed);
            context.team.run(parts, &|part| run(part.share(phase.range.clone(), width), true))?;
            if let Stage::NormalAndFriction { .. } = stage {
                *impacts = answer.load(Relaxed) - earlier;
            }
        }
        if !overflow.is_empty() {
            run(overflow.clone(), false)?;
        }
        Ok(answer.into_inner() > 0)
    }

    #[allow(unsafe_code)]
    #[inline(never)]
    fn update(&mut self, updates: &[Update], h: f32, team: Team) -> Result<()> {
        let (awake, accelerations) = (self.motions.count - SolverIndex::FIRST, &self.accelerations[..]);
        let motions = self.motions.share();
        team.run(team.parts(awake, BODIES_GRAIN), &|part| {
            // SAFETY: The parts' ranges do not overlap.
            let (mut motions, own) = (unsafe { motions.alias() }, indices_of(part, awake));
            for &update in updates {
                dispatch(UpdateAll {
                    update,
                    h,
                    velocities: floats_mut(motions.velocities.slice(own.clone())),
                    displacements: floats_mut(motions.displacements.slice(own.clone())),
                    accelerations: floats(&accelerations[own.clone()]),
                    warm_starts: floats_mut(motions.warm_starts.slice(own.clone())),
                });
            }
            Ok(())
        })
    }
}

/// The solver indices of a part of so many awake bodies.
fn indices_of(part: Part, awake: usize) -> Range<usize> {
    let places = part.range(awake);
    SolverIndex::FIRST + places.start..SolverIndex::FIRST + places.end
}
