//! One pass over the joints, with one in each lane.

use super::super::SolverBodies;
use super::super::constraint::flush;
use super::super::parameters::Parameters;
use super::block::{Articulation, Block, drive, substitute_back, substitute_forward};
use super::feedback::Feedback;
use super::link::{Link, NEGLIGIBLE_STIFFNESS};
use super::row::{Jacobian, Pair, Row, RowList};
use super::schedule::{JointEdge, Schedule};
use crate::dynamics::joint::{Axis, AxisForces, CONE, Joint, SWINGS};
use crate::dynamics::{Dynamics, Velocity};
use crate::error::Result;
use crate::math::{Linear, Vec2W};
use crate::memory::Buffer;
use crate::simd::{Arena, Kernel, LaneIndex, Lanes, Mask, Record, gather, scatter};

/// A cone is no narrower than this, in radians, which keeps the squares of its inverse radii finite.
const MIN_CONE_RADIUS: f32 = 1e-4;

/// What an iteration is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// The velocities with which the bodies move through a substep.
    Move,
    /// Those that they end it with. The factors are kept, and the iterated joints lose their bias.
    Relax,
    /// Corrections to the positions of trees, which are left as impulses.
    Correct,
}

/// What a pass does.
#[derive(Clone, Copy)]
pub enum Stage {
    /// Finds the Jacobians, and applies the warm start. The `first` of a step loads the joints. For a correction, it
    /// lists those that need one, with the squares of their errors.
    Linearise { first: bool, goal: Goal },
    /// One iteration.
    Solve(Goal),
    /// Lists the joints whose tension may be too much for the inertia of a body.
    Tension,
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
    pub blocks: &'a mut Arena,
    pub rows: &'a mut Arena,
    pub motions: &'a mut SolverBodies<D>,
}

impl<D: Dynamics> Kernel for Pass<'_, D> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Result<()> {
        let Self { parameters, schedule, joints, links, articulations, changes, impulses, motions, .. } = self;
        let (blocks, rows) =
            (self.blocks.records::<Block<D, F>>(schedule.batches.len())?, self.rows.records(schedule.rows)?);
        let trees = schedule.iterated..blocks.len();
        let mut batches = Batches { schedule, blocks, rows, feedbacks: &self.feedbacks };
        let taken = |goal: Goal| if goal == Goal::Correct { trees.clone() } else { 0..trees.end };
        match self.stage {
            Stage::Linearise { first, goal } => {
                for number in taken(goal) {
                    let mut batch = batches.get(number);
                    if first {
                        batch.load(joints, parameters);
                    }
                    batch.linearise(first, links, &motions.displacements);
                    if goal == Goal::Correct {
                        batch.list_errors(self.listed)?;
                    } else {
                        batch.warm_start(motions);
                    }
                }
            }
            Stage::Solve(goal) => {
                for number in taken(goal) {
                    let (mut batch, in_tree) = (batches.get(number), trees.contains(&number));
                    if goal != Goal::Relax {
                        batch.factor(in_tree.then_some(articulations));
                    }
                    batch.solve(goal, parameters.h, motions, in_tree.then_some(changes));
                }
                for number in trees.rev() {
                    batches.get(number).finish_tree(impulses, (goal != Goal::Correct).then_some(motions));
                }
            }
            Stage::Tension => {
                for number in 0..trees.end {
                    batches.get(number).list_tensions(parameters.h, self.listed)?;
                }
            }
            Stage::Store => {
                for number in 0..trees.end {
                    batches.get(number).store(joints, parameters);
                }
            }
        }
        Ok(())
    }
}

struct Batches<'a, D: Dynamics, F: Lanes> {
    schedule: &'a Schedule,
    blocks: &'a mut [Block<D, F>],
    rows: &'a mut [Row<D, F>],
    feedbacks: &'a [Feedback; 2],
}

impl<D: Dynamics, F: Lanes> Batches<'_, D, F> {
    #[inline(always)]
    fn get(&mut self, number: usize) -> Batch<'_, D, F> {
        let batch = &self.schedule.batches[number];
        Batch {
            at: LaneEdges(&self.schedule.edges[number * F::LEN..][..F::LEN]),
            list: &batch.list,
            block: &mut self.blocks[number],
            rows: &mut self.rows[batch.first_row..][..batch.list.count],
            feedback: &self.feedbacks[usize::from(number >= self.schedule.iterated)],
        }
    }
}

/// A joint in each lane.
struct Batch<'a, D: Dynamics, F: Lanes> {
    at: LaneEdges<'a>,
    list: &'a RowList,
    block: &'a mut Block<D, F>,
    rows: &'a mut [Row<D, F>],
    feedback: &'a Feedback,
}

impl<D: Dynamics, F: Lanes> Batch<'_, D, F> {
    #[inline(always)]
    fn load(&mut self, joints: &[Joint<D>], parameters: &Parameters) {
        let at = self.at.joints();
        (self.block.attachment, self.block.total) = (gather(joints, at, |joint| &joint.attachment), Record::zero());
        for (number, row) in self.rows.iter_mut().enumerate() {
            let coordinate = self.list.coordinate(number);
            row.axis = gather(joints, at, |joint| &joint.axes[coordinate]);
            row.impulses = gather(joints, at, |joint| &joint.forces[coordinate]);
            for force in row.impulses.numbers_mut() {
                *force = *force * parameters.force_time;
            }
        }
        if D::AXES == 3 && self.list.signature.limited >> CONE == 1 {
            for (k, coordinate) in SWINGS.into_iter().enumerate() {
                let Axis::<F> { lower, upper, .. } = gather(joints, at, |joint| &joint.axes[coordinate]);
                let [middle, inverse_radii]: &mut [Vec2W<F>; 2] = &mut self.block.cone;
                middle.numbers_mut()[k] = (lower + upper) * 0.5;
                inverse_radii.numbers_mut()[k] =
                    F::splat(1.0) / ((upper - lower) * 0.5).simd_max(F::splat(MIN_CONE_RADIUS));
            }
        }
    }

    #[inline(always)]
    fn linearise(&mut self, first: bool, links: &[Link<D>], displacements: &[Velocity<D>]) {
        let ([a, b], [from, to]): ([Link<D, F>; 2], Pair<D, F>) = (self.at.read(links), self.at.read(displacements));
        self.block.inverse_masses = [a.inverse_mass, b.inverse_mass];
        let placement = self.block.attachment.placed([a.rotation, b.rotation], to.linear - from.linear);
        self.block.linearise(self.rows, self.list, &placement);
        if first {
            for (number, row) in self.rows.iter_mut().enumerate() {
                let softness = if number < self.list.locked { self.feedback.compliance } else { 0.0 };
                row.set_compliance(&self.block.inverse_masses, softness, self.list.is_angle(number), self.feedback);
            }
        }
    }

    #[inline(always)]
    fn warm_start(&mut self, motions: &mut SolverBodies<D>) {
        let mut sum = Jacobian::zero();
        for (number, row) in self.rows.iter().enumerate() {
            sum.add(&row.jacobian, row.impulse(number < self.list.locked));
        }
        self.apply(&sum, motions);
    }

    /// Also forgets the impulses, which have been stored.
    #[inline(always)]
    fn list_errors(&mut self, listed: &mut Buffer<(JointEdge, f32)>) -> Result<()> {
        let mut squared = F::zero();
        for (number, row) in self.rows.iter_mut().enumerate() {
            let is_locked = number < self.list.locked;
            if is_locked || self.list.is_in(number, self.list.signature.limited) {
                let error = (row.axis.lower - row.value).simd_max(row.value - row.axis.upper);
                let excess = self.feedback.excess(error, is_locked, self.list.is_angle(number));
                squared = squared + excess * excess;
            }
            row.unload();
        }
        self.at.list(squared.simd_gt(F::zero()), squared, listed)
    }

    #[inline(always)]
    fn factor(&mut self, articulations: Option<&mut [Articulation<D>]>) {
        let mut both: Option<[Articulation<D, F>; 2]> = None;
        if let Some(articulations) = &articulations {
            both = Some(self.at.read(articulations));
        }
        self.block.factor(self.rows, self.list, both.as_mut());
        if let (Some(both), Some(articulations)) = (&both, articulations) {
            self.at.write(both, articulations);
        }
    }

    /// Solves a joint that is iterated, or eliminates one of a tree into `changes`.
    #[inline(always)]
    fn solve(&mut self, goal: Goal, h: f32, motions: &mut SolverBodies<D>, changes: Option<&mut [Velocity<D>]>) {
        let (mut velocities, mut changed) = (Pair::<D, F>::zero(), Pair::<D, F>::zero());
        if goal != Goal::Correct {
            velocities = self.at.read(&motions.velocities);
        }
        if let Some(changes) = &changes {
            changed = self.at.read(changes);
            velocities = [velocities[0].plus(changed[0]), velocities[1].plus(changed[1])];
        }
        let is_biased = goal != Goal::Relax || changes.is_some();
        for (number, row) in self.rows.iter_mut().enumerate() {
            row.change = row.jacobian.rate(&velocities);
            if number < self.list.locked && is_biased {
                let bias = self.feedback.bias(row.value - row.axis.lower, self.list.is_angle(number));
                row.change = row.change + bias + row.compliance * row.impulses.limit;
            }
        }
        substitute_forward(self.rows, self.list);
        drive(self.rows, self.list, (goal != Goal::Correct).then_some(h), self.feedback);
        if let Some(changes) = changes {
            for row in self.rows.iter() {
                for (change, response) in changed.iter_mut().zip(&row.response) {
                    *change = change.plus(response.times(row.change));
                }
            }
            self.at.write(&changed, changes);
        } else {
            let sum = substitute_back(self.rows, self.list);
            self.apply(&sum, motions);
        }
    }

    /// Allows for the joints that were eliminated later, and applies the result to `motions` if there are any.
    #[inline(always)]
    fn finish_tree(&mut self, impulses: &mut [Velocity<D>], motions: Option<&mut SolverBodies<D>>) {
        let later: Pair<D, F> = self.at.read(impulses);
        for (number, row) in self.rows.iter_mut().enumerate().take(self.list.locked) {
            let rate = row.response[0].dot(later[0]) + row.response[1].dot(later[1]);
            row.change = row.change - rate * row.factor[number % row.factor.len()];
        }
        let sum = substitute_back(self.rows, self.list);
        let own = sum.impulses();
        self.at.write(&[later[0].plus(own[0]), later[1].plus(own[1])], impulses);
        if let Some(motions) = motions {
            self.apply(&sum, motions);
        }
    }

    /// The contacts' warm start is the change of velocity since `warm_starts`, so that gets the same change.
    #[inline(always)]
    fn apply(&mut self, sum: &Jacobian<D, F>, motions: &mut SolverBodies<D>) {
        let (at, changes) = (self.at, self.block.apply(sum));
        F::out_of_line(
            #[inline(always)]
            || {
                for all in [&mut motions.velocities, &mut motions.warm_starts] {
                    let [first, second]: Pair<D, F> = at.read(all);
                    at.write(&[first.plus(changes[0]), second.plus(changes[1])], all);
                }
            },
        );
    }

    #[inline(always)]
    fn list_tensions(&self, h: f32, tensions: &mut Buffer<(JointEdge, f32)>) -> Result<()> {
        let (mut squared, Block { attachment, inverse_masses, .. }) = (F::zero(), &*self.block);
        for (number, row) in self.rows.iter().enumerate().filter(|&(number, _)| !self.list.is_angle(number)) {
            let impulse = row.impulse(number < self.list.locked);
            squared = squared + impulse * impulse;
        }
        let (tension, mut gain) = (squared.sqrt() * h, F::zero());
        for (anchor, inverse_mass) in attachment.anchors.iter().zip(inverse_masses) {
            gain = gain.simd_max(anchor.length() * inverse_mass.angular_trace());
        }
        self.at.list((tension * gain).simd_gt(F::splat(NEGLIGIBLE_STIFFNESS)), tension, tensions)
    }

    #[inline(always)]
    fn store(&self, joints: &mut [Joint<D>], parameters: &Parameters) {
        let (at, (kept, gain)) = (self.at.joints(), parameters.blend::<F>());
        let load = gather::<Velocity<D, F>, _>(joints, at, |joint| &joint.load).times(kept);
        let load = load.plus(self.block.total.times(gain * (1.0 / parameters.substeps)));
        scatter(Velocity::<D, F>::new(load.linear.map(flush), load.angular.map(flush)), joints, at, |joint| {
            &mut joint.load
        });
        for (number, row) in self.rows.iter().enumerate() {
            let coordinate = self.list.coordinate(number);
            let mut forces: AxisForces<F> = gather(joints, at, |joint| &joint.forces[coordinate]);
            for (force, impulse) in forces.numbers_mut().iter_mut().zip(row.impulses.numbers()) {
                *force = flush(*force * kept + *impulse * gain);
            }
            forces.rate = row.impulses.rate;
            scatter(forces, joints, at, |joint| &mut joint.forces[coordinate]);
        }
    }
}

/// The edges in one batch's lanes.
#[derive(Clone, Copy)]
struct LaneEdges<'a>(&'a [JointEdge]);

impl LaneEdges<'_> {
    #[inline(always)]
    fn joints(self) -> impl LaneIndex {
        #[inline(always)]
        move |lane: usize| self.0[lane].joint
    }

    /// Lists some lanes' joints, each with its number.
    #[inline(always)]
    fn list<F: Lanes>(self, lanes: F::Mask, numbers: F, listed: &mut Buffer<(JointEdge, f32)>) -> Result<()> {
        // A spare lane repeats the one before it.
        let mut lanes = lanes.lanes().filter(|&lane| lane == 0 || self.0[lane].joint != self.0[lane - 1].joint);
        lanes.try_for_each(|lane| listed.push((self.0[lane], numbers.lane(lane))))
    }

    /// Both bodies' records.
    #[inline(always)]
    fn read<R: Record>(self, all: &[R::In<f32>]) -> [R; 2] {
        let first = gather(all, |lane| self.0[lane].indices[0].read, |record| record);
        [first, gather(all, |lane| self.0[lane].indices[1].read, |record| record)]
    }

    #[inline(always)]
    fn write<R: Record>(self, both: &[R; 2], all: &mut [R::In<f32>]) {
        for (side, record) in both.iter().enumerate() {
            scatter(*record, all, |lane| self.0[lane].indices[side].write, |record| record);
        }
    }
}
