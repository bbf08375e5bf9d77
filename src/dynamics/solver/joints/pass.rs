//! One pass over the joints, with one in each lane.

use core::ops::Range;

use super::super::bodies::SharedBodies;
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
use crate::simd::{Arena, Kernel, Lanes, Record, Shared, as_lanes};

/// What a pass does.
#[derive(Clone, Copy)]
pub enum Stage {
    /// Finds the Jacobians, and applies the warm start. The `first` of a step loads the joints. For a correction, it
    /// lists those that need one, with the squares of their errors.
    Linearise { first: bool, goal: Goal },
    /// One iteration: forward through the batches, and then `back` through the trees. The `last` of a substep lists the
    /// joints whose tension may be too much for a body's inertia.
    Solve { goal: Goal, last: bool, back: bool },
    /// Gives the joints their forces.
    Store,
}

/// What passes change.
pub struct State<'a, D: Dynamics> {
    pub joints: Shared<'a, Joint<D>>,
    pub articulations: Shared<'a, Articulation<D>>,
    /// Each body's change of velocity from the joints that have been eliminated.
    pub changes: Shared<'a, Velocity<D>>,
    /// Each body's impulse from the joints that have been substituted back.
    pub impulses: Shared<'a, Velocity<D>>,
    /// From [`Arenas::share`].
    pub records: [Shared<'a, f32>; 3],
    pub motions: SharedBodies<'a, D>,
}

impl<D: Dynamics> State<'_, D> {
    /// # Safety
    ///
    /// See [`Shared::alias`].
    #[allow(unsafe_code)]
    pub unsafe fn alias(&self) -> State<'_, D> {
        // SAFETY: The caller vouches for it.
        unsafe {
            State {
                joints: self.joints.alias(),
                articulations: self.articulations.alias(),
                changes: self.changes.alias(),
                impulses: self.impulses.alias(),
                records: self.records.each_ref().map(|records| records.alias()),
                motions: self.motions.alias(),
            }
        }
    }
}

/// A pass over some batches in a row.
pub struct Pass<'a, D: Dynamics> {
    pub stage: Stage,
    pub batches: Range<usize>,
    /// The number of the part of the job, and where that writes immovable bodies.
    pub part: usize,
    pub discarded: u32,
    pub parameters: &'a Parameters,
    /// For the iterated joints, and for trees.
    pub feedbacks: &'a [Feedback; 2],
    pub schedule: &'a Schedule,
    pub links: &'a [Link<D>],
    pub state: State<'a, D>,
    pub listed: &'a mut Buffer<(JointEdge, f32)>,
}

impl<D: Dynamics> Kernel for Pass<'_, D> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Result<()> {
        let Self {
            parameters, schedule, links, listed, mut state, batches: numbers, part, discarded, feedbacks, ..
        } = self;
        let State { joints, articulations, changes, impulses, records, motions } = &mut state;
        let mut batches = Batches { schedule, records, part, discarded, feedbacks };
        match self.stage {
            Stage::Linearise { first, goal } => {
                for number in numbers {
                    let mut batch = batches.get::<D, F>(number);
                    if first {
                        batch.load(joints, parameters);
                    }
                    batch.linearise(first, links, &motions.displacements);
                    if goal == Goal::Correct { batch.list_errors(listed)? } else { batch.warm_start(motions) }
                }
            }
            Stage::Solve { goal, last, back } => {
                for step in 0..numbers.len() {
                    let number = if back { numbers.end - 1 - step } else { numbers.start + step };
                    let mut batch = batches.get::<D, F>(number);
                    if !back {
                        if goal != Goal::Relax {
                            batch.factor(articulations);
                        }
                        batch.solve(goal, parameters.h, &motions.velocities, changes);
                    }
                    if back || number < schedule.iterated {
                        batch.finish(goal, impulses, motions);
                        if last {
                            batch.list_tensions(parameters.h, listed)?;
                        }
                    }
                }
            }
            Stage::Store => {
                for number in numbers {
                    batches.get::<D, F>(number).store(joints, parameters);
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
    /// One for each row of a tree, and then for each part those that its iterated joints use in turn.
    responses: Arena,
}

impl Arenas {
    /// The floats of each, for a schedule that is solved in up to so many parts.
    #[inline]
    pub fn share<D: Dynamics>(&mut self, schedule: &Schedule, parts: usize) -> Result<[Shared<'_, f32>; 3]> {
        let responses = schedule.rows - schedule.iterated_rows + parts * COORDINATES;
        Ok([
            self.blocks.floats(schedule.width * Block::<D>::COUNT * schedule.batches.len())?,
            self.rows.floats(schedule.width * Row::<D>::COUNT * schedule.rows)?,
            self.responses.floats(schedule.width * Pair::<D, f32>::COUNT * responses)?,
        ])
    }
}

struct Batches<'a, 'r> {
    schedule: &'a Schedule,
    records: &'a mut [Shared<'r, f32>; 3],
    part: usize,
    discarded: u32,
    feedbacks: &'a [Feedback; 2],
}

impl Batches<'_, '_> {
    #[inline(always)]
    fn get<D: Dynamics, F: Lanes>(&mut self, number: usize) -> Batch<'_, D, F> {
        let (Schedule { iterated_rows, rows: all_rows, .. }, batch) = (self.schedule, &self.schedule.batches[number]);
        let own_responses = all_rows - iterated_rows + self.part * COORDINATES;
        let first_response = batch.first_row.checked_sub(*iterated_rows).unwrap_or(own_responses);
        let ([blocks, rows, responses], edges) =
            (&mut *self.records, &self.schedule.edges[number * F::LEN..][..F::LEN]);
        Batch {
            at: LaneEdges { edges, count: batch.joints, discarded: self.discarded },
            list: &batch.list,
            elimination: batch.elimination,
            block: &mut records(blocks, number, 1)[0],
            rows: records(rows, batch.first_row, batch.list.count),
            responses: records(responses, first_response, batch.list.count),
            feedback: &self.feedbacks[usize::from(batch.elimination.is_some())],
        }
    }
}

#[inline(always)]
fn records<'a, R: Record>(floats: &'a mut Shared<f32>, first: usize, count: usize) -> &'a mut [R] {
    let size = size_of::<R>() / size_of::<f32>();
    as_lanes(floats.slice(first * size..(first + count) * size))
}
