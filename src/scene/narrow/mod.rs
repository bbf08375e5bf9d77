//! Finds the contacts that a step will need, ahead of the bodies' motion.

mod approach;
mod batched;
mod general;

use batched::Batch;
use general::General;
pub use general::Placed;

use super::description::Shapes;
use super::pairs::{Family, Pair, Pairs};
use super::pool::{NO_CONTACT, Pool};
use super::roster::BodySet;
use crate::dynamics::{Dynamics, Link};
use crate::error::Result;
use crate::memory::Buffer;
use crate::simd::dispatch;

/// After one queue for each [`Family`] come those for pairs that are not near: with contacts, and without.
const PARTED: usize = Family::General as usize + 1;
const IDLE: usize = PARTED + 1;

/// What a step has to do with the contacts.
#[derive(Default)]
pub struct Found {
    /// The contacts to solve.
    pub links: Buffer<Link>,
    /// The pairs that may turn out to have begun or ceased to touch.
    pub unsure: Buffer<u32>,
}

impl Found {
    /// Takes the contacts of the pair at `index`.
    pub fn add<D: Dynamics>(&mut self, index: u32, pair: &Pair, pool: &Pool<D>) -> Result<()> {
        if pair.chain == NO_CONTACT {
            return Ok(());
        }
        if !pair.sensor {
            let points = |contact: u32| pool.contacts[contact as usize].found.count as u32;
            self.links.extend(pool.chain(pair.chain).map(|contact| Link {
                contact,
                bodies: pair.bodies,
                points: points(contact),
            }))?;
        }
        self.unsure.push(index)
    }
}

/// The working memory of the narrow phase.
#[derive(Default)]
pub struct Narrow<D: Dynamics> {
    pub found: Found,
    /// The queues of pairs to look at, end to end, each with room for all.
    queues: Buffer<u32>,
    /// The pairs that a kernel has passed on, as their paths need following.
    passed: Buffer<u32>,
    general: General<D>,
}

impl<D: Dynamics> Narrow<D> {
    /// Renews the contacts of every pair that has a stirring body. `margin` is how near counts as a contact at rest.
    pub fn find(
        &mut self,
        pairs: &mut Pairs<D>,
        roster: &BodySet<D>,
        shapes: &dyn Shapes<D>,
        margin: f32,
    ) -> Result<()> {
        let fat_aabb = pairs.list.len();
        let ends = self.sort(pairs, roster)?;
        let queue = |number: usize| &self.queues[number * fat_aabb..ends[number]];
        self.found.links.clear();
        self.found.unsure.clear();
        self.passed.clear();
        for &index in queue(PARTED) {
            pairs.graph.part(&mut pairs.list[index as usize], &roster.tags)?;
        }
        for family in [Family::Balls, Family::BallBox, Family::Boxes] {
            let (queue, found, passed) = (queue(family as usize), &mut self.found, &mut self.passed);
            dispatch(Batch { family, queue, pairs, roster, margin, found, passed })?;
        }
        for &index in queue(Family::General as usize).iter().chain(self.passed.iter()) {
            let pair = &mut pairs.list[index as usize];
            self.general.find(pair, &mut pairs.graph, roster, shapes, margin)?;
            self.found.add(index, pair, &pairs.graph.pool)?;
        }
        Ok(())
    }

    /// Puts each stirring pair in its queue, and gives the queues' ends.
    #[inline(never)]
    fn sort(&mut self, pairs: &Pairs<D>, roster: &BodySet<D>) -> Result<[usize; IDLE + 1]> {
        let fat_aabb = pairs.list.len();
        self.queues.resize(self.queues.len().max(IDLE * fat_aabb + 1), 0)?;
        let mut ends = core::array::from_fn(|number| number * fat_aabb);
        let (queues, stirring, proxies) = (&mut self.queues[..], &roster.stirring[..], &roster.proxies[..]);
        for (index, pair) in (0..).zip(pairs.list.iter()) {
            let [a, b] = pair.bodies.map(|body| body as usize);
            if stirring[a] | stirring[b] {
                let near = proxies[a].swept.bounds().overlaps(&proxies[b].swept.bounds());
                let apart = if pair.chain == NO_CONTACT { IDLE } else { PARTED };
                let number = core::hint::select_unpredictable(near, pair.family as usize, apart);
                queues[ends[number]] = index;
                ends[number] += usize::from(number != IDLE);
            }
        }
        Ok(ends)
    }
}
