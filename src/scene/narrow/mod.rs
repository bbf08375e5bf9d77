//! Finds the contacts that a step will need, ahead of the bodies' motion.

mod approach;
mod batched;
mod general;

use batched::Batch;
use general::General;
pub use general::Placed;

use super::Simulated;
use super::description::Shapes;
use super::pairs::{Family, Pairs};
use super::pool::NO_CONTACT;
use super::roster::Roster;
use crate::error::Result;
use crate::math::lanes::dispatch;
use crate::memory::Buffer;

/// After one queue for each [`Family`] come those for pairs that are not near: with contacts, and without.
const PARTED: usize = Family::General as usize + 1;
const IDLE: usize = PARTED + 1;

/// The working memory of the narrow phase.
#[derive(Default)]
pub struct Narrow<D: Simulated> {
    /// The indices of the pairs whose contacts the step solves or reports.
    pub live: Buffer<u32>,
    /// The queues of pairs to look at, end to end, each with room for all.
    queues: Buffer<u32>,
    /// The pairs that a kernel has passed on, as their paths need following.
    passed: Buffer<u32>,
    general: General<D>,
}

impl<D: Simulated> Narrow<D> {
    /// Renews the contacts of every pair that has a stirring body. `margin` is how near counts as a contact at rest.
    pub fn find(
        &mut self,
        pairs: &mut Pairs<D>,
        roster: &Roster<D>,
        shapes: &dyn Shapes<D>,
        margin: f32,
    ) -> Result<()> {
        let room = pairs.list.len();
        let ends = self.sort(pairs, roster)?;
        let queue = |number: usize| &self.queues[number * room..ends[number]];
        self.live.clear();
        self.passed.clear();
        for &index in queue(PARTED) {
            pairs.ledger.part(&mut pairs.list[index as usize], &roster.tags)?;
        }
        for family in [Family::Balls, Family::BallBox, Family::Boxes] {
            let (queue, live, passed) = (queue(family as usize), &mut self.live, &mut self.passed);
            dispatch(Batch { family, queue, pairs, roster, margin, live, passed })?;
        }
        for &index in queue(Family::General as usize).iter().chain(self.passed.iter()) {
            let pair = &mut pairs.list[index as usize];
            self.general.find(pair, &mut pairs.ledger, roster, shapes, margin)?;
            if pair.chain != NO_CONTACT {
                self.live.push(index)?;
            }
        }
        Ok(())
    }

    /// Puts each stirring pair in its queue, and gives the queues' ends.
    fn sort(&mut self, pairs: &Pairs<D>, roster: &Roster<D>) -> Result<[usize; IDLE + 1]> {
        let room = pairs.list.len();
        self.queues.resize(self.queues.len().max(IDLE * room + 1), 0)?;
        let mut ends = core::array::from_fn(|number| number * room);
        let (queues, stirring, envelopes) = (&mut self.queues[..], &roster.stirring[..], &roster.envelopes[..]);
        for (index, pair) in (0..).zip(pairs.list.iter()) {
            let [a, b] = pair.bodies.map(|body| body as usize);
            if stirring[a] | stirring[b] {
                let near = envelopes[a].swept.bounds().meets(&envelopes[b].swept.bounds());
                let apart = if pair.chain == NO_CONTACT { IDLE } else { PARTED };
                let number = core::hint::select_unpredictable(near, pair.family as usize, apart);
                queues[ends[number]] = index;
                ends[number] += usize::from(number != IDLE);
            }
        }
        Ok(ends)
    }
}
