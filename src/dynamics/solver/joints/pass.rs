//! One pass over the joints, with one in each lane.

use super::super::SolverBodies;
use super::super::parameters::Parameters;
use super::batch::{Batch, Goal, LaneEdges};
use super::block::{Articulation, Block};
use super::feedback::Feedback;
use super::link::Link;
use super::row::{Pair, Row};
use super::schedule::{JointEdge, Schedule};
use crate::dynamics::joint::{COORDINATES, Joint};
use crate::dynamics::{Dynamics, Velocity};
use crate::error::Result;
use crate::memory::Buffer;
use crate::simd::{Arena, Kernel, Lanes};

/// What a pass does.
#[derive(Clone, Copy)]
pub enum Stage {
    /// Finds the Jacobians, and applies the warm start. The `first` of a step loads the joints. For a correction, it
    /// lists those that need one, with the squares of their errors.
    Linearise { first: bool, goal: Goal },
    /// One iteration. The `last` of a substep lists the joints whose tension may be too much for a body's inertia.
    Solve { goal: Goal, last: bool },
    /// Gives the joints their forces.
    Store,
}

/// A pass.
pub struct Pass<'a, D: Dynamics> {
    pub stage: Stage,
    pub parameters: &'a Parameters,
    /// For the iterated joints, and for trees.
    pub feedbacks: [Feedback; 2],
    pub schedule: &'a Schedule,
    pub joints: &'a mut [Joint<D>],
    pub links: &'a [Link<D>],
    pub articulations: &'a mut [Articulation<D>],
    /// Each body's change of velocity from the joints that have been eliminated.
    pub changes: &'a mut [Velocity<D>],
    /// Each body's impulse from the joints that have been substituted back.
    pub impulses: &'a mut [Velocity<D>],
    pub listed: &'a mut Buffer<(JointEdge, f32)>,
    pub arenas: &'a mut Arenas,
    pub motions: &'a mut SolverBodies<D>,
}

impl<D: Dynamics> Kernel for Pass<'_, D> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Result<()> {
        let Self { parameters, schedule, joints, links, articulations, changes, impulses, listed, motions, .. } = self;
        let (all, trees) = (0..schedule.batches.len(), schedule.iterated..schedule.batches.len());
        let iterated_rows = schedule.batches.get(trees.start).map_or(schedule.rows, |batch| batch.first_row);
        let mut batches = Batches {
            schedule,
            blocks: self.arenas.blocks.records::<Block<D, F>>(all.end)?,
            rows: self.arenas.rows.records(schedule.rows)?,
            responses: self.arenas.responses.records(COORDINATES + schedule.rows - iterated_rows)?,
            iterated_rows,
            feedbacks: &self.feedbacks,
        };
        match self.stage {
            Stage::Linearise { first, goal } => {
                for number in if goal == Goal::Correct { trees } else { all } {
                    let mut batch = batches.get(number);
                    if first {
                        batch.load(joints, parameters);
                    }
                    batch.linearise(first, links, &motions.displacements);
                    if goal == Goal::Correct { batch.list_errors(listed)? } else { batch.warm_start(motions) }
                }
            }
            Stage::Solve { goal, last } => {
                // Forward through them all, and then back through the trees.
                let forward = if goal == Goal::Correct { trees.clone() } else { all }.map(|number| (number, false));
                for (number, is_back) in forward.chain(trees.clone().rev().map(|number| (number, true))) {
                    let mut batch = batches.get(number);
                    if !is_back {
                        if goal != Goal::Relax {
                            batch.factor(articulations);
                        }
                        batch.solve(goal, parameters.h, &motions.velocities, changes);
                    }
                    if is_back || !trees.contains(&number) {
                        batch.finish(goal, impulses, motions);
                        if last {
                            batch.list_tensions(parameters.h, listed)?;
                        }
                    }
                }
            }
            Stage::Store => {
                for number in all {
                    batches.get(number).store(joints, parameters);
                }
            }
        }
        Ok(())
    }
}

/// The memory for records in lanes.
#[derive(Default)]
pub struct Arenas {
    blocks: Arena,
    rows: Arena,
    responses: Arena,
}

struct Batches<'a, D: Dynamics, F: Lanes> {
    schedule: &'a Schedule,
    blocks: &'a mut [Block<D, F>],
    rows: &'a mut [Row<D, F>],
    /// Those that the iterated joints use in turn, and then one for each row of a tree.
    responses: &'a mut [Pair<D, F>],
    iterated_rows: usize,
    feedbacks: &'a [Feedback; 2],
}

impl<D: Dynamics, F: Lanes> Batches<'_, D, F> {
    #[inline(always)]
    fn get(&mut self, number: usize) -> Batch<'_, D, F> {
        let batch = &self.schedule.batches[number];
        let first_response = batch.first_row.checked_sub(self.iterated_rows).map_or(0, |row| COORDINATES + row);
        Batch {
            at: LaneEdges(&self.schedule.edges[number * F::LEN..][..F::LEN], batch.joints),
            list: &batch.list,
            elimination: batch.elimination,
            block: &mut self.blocks[number],
            rows: &mut self.rows[batch.first_row..][..batch.list.count],
            responses: &mut self.responses[first_response..][..batch.list.count],
            feedback: &self.feedbacks[usize::from(batch.elimination.is_some())],
        }
    }
}
