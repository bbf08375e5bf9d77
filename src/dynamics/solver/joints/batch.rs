//! What the passes do to a batch of joints, with one in each lane.

use super::super::bodies::SharedBodies;
use super::super::constraint::flush;
use super::super::parameters::Parameters;
use super::block::{Articulation, Block, drive, substitute_back, substitute_forward};
use super::feedback::Feedback;
use super::link::{Link, MAX_STIFFNESS};
use super::row::{Jacobian, Pair, Row, RowList};
use super::schedule::{Elimination, JointEdge};
use crate::dynamics::joint::{Axis, AxisForces, CONE, COORDINATES, Joint, SWINGS};
use crate::dynamics::{Dynamics, Velocity};
use crate::error::Result;
use crate::math::{Linear, Vec2W};
use crate::memory::Buffer;
use crate::simd::{Items, LaneIndex, Lanes, MAX_LANES, Mask, Record, Shared, gather, scatter};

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

/// A joint in each lane.
pub struct Batch<'a, D: Dynamics, F: Lanes> {
    pub at: LaneEdges<'a>,
    pub list: &'a RowList,
    pub elimination: Option<Elimination>,
    pub block: &'a mut Block<D, F>,
    pub rows: &'a mut [Row<D, F>],
    pub responses: &'a mut [Pair<D, F>],
    pub feedback: &'a Feedback,
}

impl<D: Dynamics, F: Lanes> Batch<'_, D, F> {
    #[inline(always)]
    pub fn load(&mut self, joints: &Shared<Joint<D>>, parameters: &Parameters) {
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
    pub fn linearise(&mut self, first: bool, links: &[Link<D>], displacements: &Shared<Velocity<D>>) {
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
    pub fn warm_start(&mut self, motions: &mut SharedBodies<D>) {
        let mut sum = Jacobian::zero();
        for (number, row) in self.rows.iter().enumerate() {
            sum.add(&row.jacobian, row.impulse(number < self.list.locked));
        }
        self.apply(&sum, motions);
    }

    /// Also forgets the impulses, which have been stored.
    #[inline(always)]
    pub fn list_errors(&mut self, listed: &mut Buffer<(JointEdge, f32)>) -> Result<()> {
        Block::shorten_levers(self.rows, self.list);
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

    /// In a tree, also makes the locked rows hold for the joints that come later.
    #[inline(always)]
    pub fn factor(&mut self, articulations: &mut Shared<Articulation<D>>) {
        let Elimination { follows, precedes } = self.elimination.unwrap_or_default();
        let mut both: [Option<Articulation<D, F>>; 2] = [None, None];
        for side in (0..2).filter(|&side| follows[side]) {
            both[side] = Some(gather(articulations, self.at.reads(side), |record| record));
        }
        self.block.factor(self.rows, self.responses, self.list, [both[0].as_ref(), both[1].as_ref()]);
        for side in (0..2).filter(|&side| precedes[side]) {
            let articulation = both[side].get_or_insert(Record::zero());
            for (number, (row, response)) in
                self.rows.iter().zip(self.responses.iter()).enumerate().take(self.list.locked)
            {
                articulation.hold(&response[side], row.factor[number % COORDINATES]);
            }
            scatter(*articulation, articulations, self.at.writes(side), |record| record);
        }
    }

    /// Finds the rows' changes, but for the substitution back. In a tree, adds their effect to `changes`.
    #[inline(always)]
    pub fn solve(&mut self, goal: Goal, h: f32, velocities: &Shared<Velocity<D>>, changes: &mut Shared<Velocity<D>>) {
        let Elimination { follows, precedes } = self.elimination.unwrap_or_default();
        let mut velocities: Pair<D, F> = if goal == Goal::Correct { Record::zero() } else { self.at.read(velocities) };
        let mut changed = Pair::<D, F>::zero();
        for side in (0..2).filter(|&side| follows[side]) {
            changed[side] = gather(changes, self.at.reads(side), |record| record);
            velocities[side] = velocities[side].plus(changed[side]);
        }
        let is_biased = goal != Goal::Relax || self.elimination.is_some();
        for (number, row) in self.rows.iter_mut().enumerate() {
            row.change = row.jacobian.rate(&velocities);
            if number < self.list.locked && is_biased {
                let bias = self.feedback.bias(row.value - row.axis.lower, self.list.is_angle(number));
                row.change = row.change + bias + row.compliance * row.impulses.limit;
            }
        }
        substitute_forward(self.rows, self.list);
        drive(self.rows, self.list, (goal != Goal::Correct).then_some(h), self.feedback);
        for side in (0..2).filter(|&side| precedes[side]) {
            let mut change = changed[side];
            for (row, response) in self.rows.iter().zip(self.responses.iter()) {
                change = change.plus(response[side].times(row.change));
            }
            scatter(change, changes, self.at.writes(side), |record| record);
        }
    }

    /// Allows for the `impulses` of a tree's later joints, and adds its own. Applies them unless they are a correction.
    #[inline(always)]
    pub fn finish(&mut self, goal: Goal, impulses: &mut Shared<Velocity<D>>, motions: &mut SharedBodies<D>) {
        let Elimination { follows, precedes } = self.elimination.unwrap_or_default();
        let mut later = Pair::<D, F>::zero();
        for side in (0..2).filter(|&side| precedes[side]) {
            later[side] = gather(impulses, self.at.reads(side), |record| record);
            for (number, (row, response)) in
                self.rows.iter_mut().zip(self.responses.iter()).enumerate().take(self.list.locked)
            {
                row.change = row.change - response[side].dot(later[side]) * row.factor[number % COORDINATES];
            }
        }
        let sum = substitute_back(self.rows, self.list);
        for side in (0..2).filter(|&side| follows[side] || goal == Goal::Correct) {
            scatter(later[side].plus(sum.impulses()[side]), impulses, self.at.writes(side), |record| record);
        }
        if goal != Goal::Correct {
            self.apply(&sum, motions);
        }
    }

    /// The contacts' warm start is the change of velocity since `warm_starts`, so that gets the same change.
    #[inline(always)]
    fn apply(&mut self, sum: &Jacobian<D, F>, motions: &mut SharedBodies<D>) {
        let (at, changes) = (self.at, self.block.apply(sum));
        let (velocities, warm_starts) = (&mut motions.velocities, &mut motions.warm_starts);
        F::out_of_line(
            #[inline(always)]
            || {
                for (side, change) in changes.into_iter().enumerate() {
                    let mut each = [Velocity::<D>::zero(); MAX_LANES];
                    scatter(change, &mut Shared::new(&mut each), |lane| lane as u32, |record| record);
                    for (edge, change) in at.edges.iter().zip(&each).take(at.count) {
                        let index = edge.indices[side].write_or(at.discarded) as usize;
                        for all in [&mut *velocities, &mut *warm_starts] {
                            all[index]
                                .numbers_mut()
                                .iter_mut()
                                .zip(change.numbers())
                                .for_each(|(sum, more)| *sum += more);
                        }
                    }
                }
            },
        );
    }

    #[inline(always)]
    pub fn list_tensions(&self, h: f32, tensions: &mut Buffer<(JointEdge, f32)>) -> Result<()> {
        let (mut squared, Block { attachment, inverse_masses, .. }) = (F::zero(), &*self.block);
        for (number, row) in self.rows.iter().enumerate().filter(|&(number, _)| !self.list.is_angle(number)) {
            let impulse = row.impulse(number < self.list.locked);
            squared = squared + impulse * impulse;
        }
        let (tension, mut gain) = (squared.sqrt() * h, F::zero());
        for (anchor, inverse_mass) in attachment.anchors.iter().zip(inverse_masses) {
            gain = gain.simd_max(anchor.length() * inverse_mass.angular_trace());
        }
        self.at.list((tension * gain).simd_gt(F::splat(MAX_STIFFNESS)), tension, tensions)
    }

    #[inline(always)]
    pub fn store(&self, joints: &mut Shared<Joint<D>>, parameters: &Parameters) {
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
pub struct LaneEdges<'a> {
    pub edges: &'a [JointEdge],
    /// How many are not spare.
    pub count: usize,
    /// Where their immovable bodies are written.
    pub discarded: u32,
}

impl LaneEdges<'_> {
    #[inline(always)]
    fn joints(self) -> impl LaneIndex {
        #[inline(always)]
        move |lane: usize| self.edges[lane].joint
    }

    /// Lists some lanes' joints, each with its number.
    #[inline(always)]
    fn list<F: Lanes>(self, lanes: F::Mask, numbers: F, listed: &mut Buffer<(JointEdge, f32)>) -> Result<()> {
        lanes
            .lanes()
            .take_while(|&lane| lane < self.count)
            .try_for_each(|lane| listed.push((self.edges[lane], numbers.lane(lane))))
    }

    #[inline(always)]
    fn reads(self, side: usize) -> impl LaneIndex {
        #[inline(always)]
        move |lane: usize| self.edges[lane].indices[side].read
    }

    #[inline(always)]
    fn writes(self, side: usize) -> impl LaneIndex {
        #[inline(always)]
        move |lane: usize| self.edges[lane].indices[side].write_or(self.discarded)
    }

    /// Both bodies' records.
    #[inline(always)]
    fn read<R: Record>(self, all: &(impl Items<Item = R::In<f32>> + ?Sized)) -> [R; 2] {
        [gather(all, self.reads(0), |record| record), gather(all, self.reads(1), |record| record)]
    }
}
