//! The joint solver, which takes part in each of the contact solver's substeps.
//!
//! A locked coordinate `C` asks that `J v + C / h = 0`, where `J` is taken afresh at each substep. The bias undoes the
//! drift of the substep before, and is never relaxed away. So this is the SHAKE method (Ryckaert, Ciccotti and
//! Berendsen, 1977) with its correction one substep late, and a pendulum keeps its energy.
//!
//! The joints that form a tree are solved exactly, in linear time (Baraff, "Linear-Time Dynamics using Lagrange
//! Multipliers", 1996): see [`block`]. Their errors beyond a tolerance stay out of the velocities, and are mended by
//! moving the bodies. Each joint that closes a loop, and all those of a net, are iterated as stiff springs instead: see
//! [`schedule`]. Limits, springs and motors are always iterated: see [`drive`].

mod batch;
mod block;
mod drive;
mod feedback;
mod link;
mod pass;
mod position;
mod row;
mod schedule;

use core::ops::Range;

pub(super) use batch::Goal;
use block::Articulation;
use feedback::Feedback;
use link::{Advance, Link};
use pass::{Arenas, Pass, Stage, State};
use position::LineSearch;
pub use schedule::JointEdge;
use schedule::Schedule;

use super::SolverIndex;
use super::bodies::SolverBodies;
use super::parameters::{Parameters, SolverSettings, TimeStep};
use super::phase::{Phase, add_phase};
use crate::dynamics::joint::Joint;
use crate::dynamics::{Dynamics, RigidBody, Velocity};
use crate::error::Result;
use crate::math::Linear;
use crate::memory::Buffer;
use crate::parallel::{Part, PerPart, Team};
use crate::simd::{Kernel, Record, Shared, dispatch};

/// Within a step, an inertia is raised only if it is too small by this factor. To follow every ripple would add energy.
const STIFFNESS_MARGIN: f32 = 2.0;

/// A worker pays for itself from this many joints, or links to turn.
const JOINTS_GRAIN: usize = 16;
const LINKS_GRAIN: usize = 64;

/// The joints, and the memory for solving them.
#[derive(Default)]
pub struct JointSolver<D: Dynamics> {
    /// In the order of the engine's list.
    pub joints: Buffer<Joint<D>>,
    /// Those to solve in this step, in that order.
    pub edges: Buffer<JointEdge>,
    schedule: Schedule,
    /// Its levels, as they are shared out.
    phases: Buffer<Phase>,
    /// These four are by solver index, and mean nothing for a body that has no joint.
    links: Buffer<Link<D>>,
    articulations: Buffer<Articulation<D>>,
    changes: Buffer<Velocity<D>>,
    impulses: Buffer<Velocity<D>>,
    /// The joints that the last pass has picked out, each with a number.
    listed: Buffer<(JointEdge, f32)>,
    /// Those of each part of a phase.
    lists: PerPart<Buffer<(JointEdge, f32)>>,
    searches: Buffer<LineSearch>,
    /// In the order of the schedule's links, what the last iteration on the positions has added to each.
    corrections: Buffer<Velocity<D>>,
    arenas: Arenas,
}

/// What every stage of a step needs.
pub struct Context<'a, D: Dynamics> {
    pub bodies: &'a [RigidBody<D>],
    pub awake: &'a [u32],
    pub parameters: &'a Parameters,
    pub settings: &'a SolverSettings,
    pub time: TimeStep,
    pub team: Team<'a>,
}

impl<D: Dynamics> JointSolver<D> {
    /// Readies the joints of `edges` for a step. It may raise the bodies' inertias for that step.
    pub fn load(&mut self, bodies: &mut [RigidBody<D>], awake: &[u32], h: f32, team: Team) -> Result<()> {
        let count = SolverIndex::FIRST + awake.len();
        self.schedule.update(&self.edges, count)?;
        if self.is_idle() {
            return Ok(());
        }
        self.links.resize(count, Link::world())?;
        let length = SolverIndex::with_discarded(count, team.most_parts());
        self.articulations.resize(length, Record::zero())?;
        self.changes.resize(length, Record::zero())?;
        self.impulses.resize(length, Record::zero())?;
        self.share_out(team)?;
        let slot = |index: u32| awake[index as usize - SolverIndex::FIRST] as usize;
        self.schedule.links.iter().for_each(|&index| self.links[index as usize] = Link::new(&bodies[slot(index)]));
        // Room for all now, so that a later step with more tension or larger errors does not allocate.
        self.listed.clear();
        self.listed.reserve(self.edges.len())?;
        self.searches.reserve_total(count)?;
        self.corrections.reserve_total(self.schedule.links.len())?;
        for edge in self.edges.iter().filter(|edge| edge.signature.rows() > 0) {
            let Joint { attachment, load, .. } = &self.joints[edge.joint as usize];
            let tension = h * h * load.linear.length();
            if (0..2).any(|side| self.links[edge.indices[side].read as usize].feels(tension, attachment.anchors[side]))
            {
                self.listed.push((*edge, tension))?;
            }
        }
        self.stiffen_links(bodies, awake, 1.0);
        self.schedule
            .links
            .iter()
            .for_each(|&index| self.links[index as usize].share_inertia(&mut bodies[slot(index)]));
        Ok(())
    }

    fn share_out(&mut self, team: Team) -> Result<()> {
        let (Schedule { levels, width, .. }, mut start) = (&self.schedule, 0);
        self.phases.clear();
        levels.iter().try_for_each(|&end| {
            let batches = core::mem::replace(&mut start, end)..end;
            let parts = team.parts(batches.len() * width, JOINTS_GRAIN);
            add_phase(&mut self.phases, batches, parts)
        })
    }

    /// Raises the inertias that are too small for the listed joints, which come with their forces times `h²`.
    fn stiffen_links(&mut self, bodies: &[RigidBody<D>], awake: &[u32], margin: f32) {
        // A pendulum cannot turn without moving its whole mass.
        for (edge, tension) in self.listed.iter().filter(|(edge, _)| !self.schedule.is_pendulum(edge)) {
            for (index, anchor) in edge.indices.into_iter().zip(self.joints[edge.joint as usize].attachment.anchors) {
                if let Some(place) = index.place() {
                    self.links[index.read as usize].add_tension(*tension, anchor, &bodies[awake[place] as usize]);
                }
            }
        }
        for index in self.listed.iter().flat_map(|(edge, _)| edge.indices) {
            self.links[index.read as usize].stiffen(margin);
        }
    }

    /// Whether this step has nothing to solve.
    pub fn is_idle(&self) -> bool {
        self.schedule.batches.is_empty()
    }

    /// Whether a joint acts on the body at this place in the awake list.
    pub fn holds(&self, place: usize) -> bool {
        self.schedule.holds(SolverIndex::FIRST + place)
    }

    /// Gives the bodies the rotations and spins that they ended the step with, once the integrator has moved them.
    pub fn store_rotations(&self, bodies: &mut [RigidBody<D>], awake: &[u32], velocities: &[Velocity<D>]) {
        for &index in self.schedule.links.iter() {
            let place = index as usize - SolverIndex::FIRST;
            self.links[index as usize].store(&mut bodies[awake[place] as usize], velocities[place]);
        }
    }

    /// Finds the Jacobians for a substep, and applies the impulses of the last.
    pub(super) fn warm_start(
        &mut self,
        first: bool,
        context: &Context<D>,
        motions: &mut SolverBodies<D>,
    ) -> Result<()> {
        self.pass(Stage::Linearise { first, goal: Goal::Move }, context, motions)
    }

    /// One iteration, which is exact for the locked coordinates of trees. The `last` of a substep notes
    /// the tensions.
    pub(super) fn solve(
        &mut self,
        goal: Goal,
        last: bool,
        context: &Context<D>,
        motions: &mut SolverBodies<D>,
    ) -> Result<()> {
        // Lanes that are next to a busier one read what no joint has written.
        for index in self.schedule.links.iter().take_while(|_| self.schedule.has_trees()).map(|&index| index as usize) {
            (self.changes[index], self.impulses[index]) = (Record::zero(), Record::zero());
            if goal != Goal::Relax && self.schedule.width > 1 {
                self.articulations[index] = Record::zero();
            }
        }
        self.pass(Stage::Solve { goal, last, back: false }, context, motions)?;
        if self.schedule.has_trees() {
            self.pass(Stage::Solve { goal, last, back: true }, context, motions)
        } else {
            Ok(())
        }
    }

    /// Whether a second iteration could change anything, given which places in the awake list have contacts.
    pub(super) fn needs_relaxing(&self, has_contact: impl Fn(usize) -> bool) -> bool {
        let Schedule { iterated, batches, links, .. } = &self.schedule;
        *iterated > 0
            || batches.iter().any(|batch| batch.list.count > batch.list.locked)
            || links.iter().any(|&index| has_contact(index as usize - SolverIndex::FIRST))
    }

    /// Readies the bodies for the next substep.
    pub(super) fn end_substep(&mut self, context: &Context<D>, motions: &mut SolverBodies<D>) -> Result<()> {
        self.stiffen_links(context.bodies, context.awake, STIFFNESS_MARGIN);
        self.advance(context.parameters.h, context, motions)
    }

    /// Turns the bodies by what has been added to their displacements, over a time of `h`.
    #[allow(unsafe_code)]
    #[inline(never)]
    fn advance(&mut self, h: f32, context: &Context<D>, motions: &mut SolverBodies<D>) -> Result<()> {
        let (&Context { bodies, awake, team, .. }, indices) = (context, &self.schedule.links[..]);
        let (links, motions) = (Shared::new(&mut self.links), motions.share());
        team.run(team.parts(indices.len(), LINKS_GRAIN), &|part| {
            // SAFETY: No link is listed twice.
            let (links, motions) = unsafe { (links.alias(), motions.alias()) };
            dispatch(Advance { indices: part.of(indices), links, bodies, awake, motions, h });
            Ok(())
        })
    }

    /// Keeps the forces, and mends the errors that are beyond the tolerance.
    pub(super) fn finish(&mut self, context: &Context<D>, motions: &mut SolverBodies<D>) -> Result<()> {
        self.pass(Stage::Store, context, motions)?;
        self.advance(0.0, context, motions)?;
        self.correct_positions(context, motions)
    }

    #[allow(unsafe_code)]
    #[inline(never)]
    fn pass(&mut self, stage: Stage, context: &Context<D>, motions: &mut SolverBodies<D>) -> Result<()> {
        let Context { parameters, settings, time, team, .. } = *context;
        let Self { schedule, links, listed, lists, .. } = self;
        let back = matches!(stage, Stage::Solve { back: true, .. });
        let corrects =
            matches!(stage, Stage::Linearise { goal: Goal::Correct, .. } | Stage::Solve { goal: Goal::Correct, .. });
        let exact = if corrects {
            Feedback::for_positions(settings, time)
        } else {
            Feedback::for_trees(settings, time, parameters)
        };
        let (feedbacks, count) = (&[Feedback::for_loops(settings, time, parameters), exact], motions.count);
        let state = State {
            joints: Shared::new(&mut self.joints),
            articulations: Shared::new(&mut self.articulations),
            changes: Shared::new(&mut self.changes),
            impulses: Shared::new(&mut self.impulses),
            records: self.arenas.share::<D>(schedule, team.most_parts())?,
            motions: motions.share(),
        };
        let run: &(dyn Fn(Part, Range<usize>, &mut _) -> _ + Sync) = &|part, all, listed| {
            // SAFETY: The parts of a phase have other batches of one level, so other joints and movable bodies. Each has
            // its own index for the immovable ones, and its own responses for the iterated joints.
            let (state, discarded) = (unsafe { state.alias() }, SolverIndex::discarded(part, count));
            let (batches, part) = (part.share(all, 1), part.number);
            let pass = Pass { stage, batches, part, discarded, parameters, feedbacks, schedule, links, state, listed };
            if schedule.width == 1 { pass.run::<f32>() } else { dispatch(pass) }
        };

        if !back {
            listed.clear();
        }
        let first = if back || corrects { schedule.iterated } else { 0 };
        for step in 0..self.phases.len() {
            let Phase { range, parts } = &self.phases[if back { self.phases.len() - 1 - step } else { step }];
            let batches = range.start.max(first)..range.end;
            if batches.is_empty() {
                continue;
            } else if *parts == 1 {
                run(Part::WHOLE, batches, listed)?;
            } else {
                team.run_with(*parts, lists, &|part, list| {
                    list.clear();
                    run(part, batches.clone(), list)
                })?;
                lists.iter_mut().try_for_each(|list| listed.extend_from_slice(list))?;
            }
        }
        Ok(())
    }
}
