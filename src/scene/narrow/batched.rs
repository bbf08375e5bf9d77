//! The contacts of balls and boxes, a pair in each lane.

use super::approach::Approach;
use crate::contact::batch::Contacts;
use crate::dynamics::{Dynamic, Load, Stance, Touching};
use crate::error::Result;
use crate::math::lanes::{Kernel, Lanes, Linear, MOST_LANES, Mask, Record, deposit, fetch};
use crate::math::set_bits;
use crate::memory::Buffer;
use crate::scene::pairs::{Family, Pairs};
use crate::scene::pool::{NO_CONTACT, SCRAP};
use crate::scene::roster::Roster;

/// Renews the contacts of a queue of pairs of one family.
pub struct Batch<'a, D: Dynamic> {
    pub family: Family,
    pub queue: &'a [u32],
    pub pairs: &'a mut Pairs<D>,
    pub roster: &'a Roster<D>,
    pub margin: f32,
    /// Receives the pairs that have a contact.
    pub live: &'a mut Buffer<u32>,
    /// Receives the pairs that are left for the general method.
    pub passed: &'a mut Buffer<u32>,
}

impl<D: Dynamic> Kernel for Batch<'_, D> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<F: Lanes>(mut self) -> Result<()> {
        for queue in self.queue.chunks(F::LEN) {
            let mut sides = [[0; MOST_LANES]; 2];
            for lane in 0..F::LEN {
                [sides[0][lane], sides[1][lane]] = self.pairs.list[queue[lane.min(queue.len() - 1)] as usize].bodies;
            }
            let first: Stance<D, F> = fetch(&self.roster.rigids, &sides[0], |rigid| &rigid.stance);
            let second: Stance<D, F> = fetch(&self.roster.rigids, &sides[1], |rigid| &rigid.stance);
            let approach = Approach::new(&first, &second, self.margin);
            let margin = approach.slack + approach.travel.length();
            let found = match self.family {
                Family::Balls => D::balls(&first.solid, &second.solid, margin),
                Family::BallBox => D::ball_box(&first.solid, &second.solid, margin),
                Family::Boxes | Family::General => D::boxes(&first.solid, &second.solid, margin),
            };
            let (needed, drifts) = approach.judge(&found.patch);
            let near = found.count.above(F::zero());
            let mut places = [SCRAP; MOST_LANES];
            if self.allot(queue, (near & needed).bits(), (near & drifts).bits(), &mut places)? {
                store(&found, &mut self.pairs.ledger.pool.contacts, &places);
            }
        }
        Ok(())
    }
}

impl<D: Dynamic> Batch<'_, D> {
    /// Gives a place in the pool to each lane that needs one, and says whether any does.
    ///
    /// It goes lane by lane, so the pool and the events are in the same order at every width.
    #[inline(never)]
    fn allot(&mut self, queue: &[u32], needed: u32, passed: u32, places: &mut [u32; MOST_LANES]) -> Result<bool> {
        let Pairs { list, ledger } = self.pairs;
        let had =
            queue.iter().rev().fold(0, |had, &index| had << 1 | u32::from(list[index as usize].chain != NO_CONTACT));
        let (present, taken) = ((1 << queue.len()) - 1, needed & !passed);
        for lane in set_bits(((had ^ needed) | passed) & present) {
            let pair = &mut list[queue[lane] as usize];
            if passed >> lane & 1 == 1 {
                self.passed.push(queue[lane])?;
            } else if pair.chain == NO_CONTACT {
                ledger.pool.add(&mut pair.chain, Touching::zero())?;
            } else {
                ledger.part(pair, &self.roster.tags)?;
            }
        }
        for lane in set_bits(taken & present) {
            places[lane] = list[queue[lane] as usize].chain;
            self.live.push(queue[lane])?;
        }
        Ok(taken & present != 0)
    }
}

/// Replaces the contacts at `places`, and carries their forces over.
#[inline(always)]
fn store<D: Dynamic, F: Lanes>(found: &Contacts<D, F>, contacts: &mut [Touching<D>], places: &[u32; MOST_LANES]) {
    let old: Contacts<D, F> = fetch(contacts, places, |contact| &contact.found);
    let force: Load<D, F> = fetch(contacts, places, |contact| &contact.force);
    let force = force.inherited(&old.patch.points, &found.patch.points);
    deposit(found, contacts, places, |contact| &contact.found);
    deposit(&force, contacts, places, |contact| &contact.force);
}
