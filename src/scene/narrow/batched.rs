//! The contacts of balls and boxes, a pair in each lane.

use super::Found;
use super::approach::Approach;
use crate::collision::wide;
use crate::collision::wide::ManifoldW;
use crate::dynamics::{Dynamics, Link, Load, PersistentManifold, Transform};
use crate::error::Result;
use crate::math::Linear;
use crate::memory::Buffer;
use crate::scene::pairs::{CEASES_TOUCHING, Family, Pair, Pairs};
use crate::scene::pool::{NO_CONTACT, SCRAP};
use crate::scene::roster::BodySet;
use crate::simd::{Kernel, Lanes, Lookahead, MAX_LANES, Mask, Record, floats, gather, scatter, set_bits};

/// Renews the contacts of a queue of pairs of one family.
pub struct Batch<'a, D: Dynamics> {
    pub family: Family,
    pub queue: &'a [u32],
    pub pairs: &'a mut Pairs<D>,
    pub roster: &'a BodySet<D>,
    pub margin: f32,
    pub found: &'a mut Found,
    /// Receives the pairs that are left for the general method.
    pub passed: &'a mut Buffer<u32>,
}

impl<D: Dynamics> Kernel for Batch<'_, D> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<F: Lanes>(mut self) -> Result<()> {
        for queue in self.queue.chunks(F::LEN) {
            let mut lanes = Lineup::new();
            for lane in 0..F::LEN {
                let pair = &self.pairs.list[queue[lane.min(queue.len() - 1)] as usize];
                lanes.set(lane, pair);
                self.pairs.graph.pool.contacts[pair.chain as usize].prefetch();
            }
            let first: Transform<D, F> = gather(&self.roster.rigids, &lanes.bodies[0], |rigid| &rigid.transform);
            let second: Transform<D, F> = gather(&self.roster.rigids, &lanes.bodies[1], |rigid| &rigid.transform);
            let approach = Approach::new(&first, &second, self.margin);
            let margin = approach.slack + approach.travel.length();
            let found = match self.family {
                Family::Balls => wide::ball_ball(&first.solid, &second.solid, margin),
                Family::BallBox => wide::ball_box(&first.solid, &second.solid, margin),
                Family::Boxes | Family::General => {
                    D::boxes_wide(&first.solid, &second.solid, margin, &mut Lookahead::default())
                }
            };
            let (needed, drifts) = approach.judge(&found.patch);
            let near = found.count.simd_gt(F::zero()).bits() & ((1 << queue.len()) - 1);
            let close = found.patch.min_separation().simd_le(F::splat(CEASES_TOUCHING * self.margin)).bits();
            let verdict = Verdict { needed: near & needed.bits(), passed: near & drifts.bits(), close };
            self.allot(queue, &verdict, floats(core::slice::from_ref(&found.count)), &mut lanes)?;
            if verdict.needed != 0 {
                store(&found, &mut self.pairs.graph.pool.contacts, &lanes.places);
            }
        }
        Ok(())
    }
}

/// The pairs in the lanes.
struct Lineup {
    bodies: [[u32; MAX_LANES]; 2],
    /// Where each lane's contact goes.
    places: [u32; MAX_LANES],
    /// A bit for each lane that had a contact.
    had: u32,
    /// And for each that was touching.
    touching: u32,
}

impl Lineup {
    #[inline(always)]
    fn new() -> Self {
        Self { bodies: [[0; MAX_LANES]; 2], places: [SCRAP; MAX_LANES], had: 0, touching: 0 }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, pair: &Pair) {
        [self.bodies[0][lane], self.bodies[1][lane]] = pair.bodies;
        self.had |= u32::from(pair.chain != NO_CONTACT) << lane;
        self.touching |= u32::from(pair.touching) << lane;
    }
}

/// A bit for each lane.
struct Verdict {
    needed: u32,
    /// Left for the general method.
    passed: u32,
    /// Close enough to go on touching.
    close: u32,
}

impl<D: Dynamics> Batch<'_, D> {
    /// Gives a place in the pool to each lane that needs one, and frees those of the others.
    ///
    /// It goes lane by lane, so the pool and the events are in the same order at every width.
    #[inline(never)]
    fn allot(&mut self, queue: &[u32], verdict: &Verdict, counts: &[f32], lanes: &mut Lineup) -> Result<()> {
        let Pairs { list, graph } = self.pairs;
        let (present, taken) = ((1 << queue.len()) - 1, verdict.needed & !verdict.passed);
        for lane in set_bits(((lanes.had ^ verdict.needed) | verdict.passed) & present) {
            let pair = &mut list[queue[lane] as usize];
            if verdict.passed >> lane & 1 == 1 {
                self.passed.push(queue[lane])?;
            } else if pair.chain == NO_CONTACT {
                graph.pool.add(&mut pair.chain, PersistentManifold::zero())?;
            } else {
                graph.part(pair, &self.roster.tags)?;
            }
        }
        for lane in set_bits(taken) {
            let Pair { chain: contact, bodies, .. } = list[queue[lane] as usize];
            lanes.places[lane] = contact;
            self.found.links.push(Link { contact, bodies, points: counts[lane] as u32 })?;
        }
        set_bits(taken & !(lanes.touching & verdict.close)).try_for_each(|lane| self.found.unsure.push(queue[lane]))
    }
}

/// Replaces the contacts at `places`, and carries their forces over.
#[inline(always)]
fn store<D: Dynamics, F: Lanes>(
    found: &ManifoldW<D, F>,
    contacts: &mut [PersistentManifold<D>],
    places: &[u32; MAX_LANES],
) {
    let old: ManifoldW<D, F> = gather(contacts, places, |contact| &contact.found);
    let force: Load<D, F> = gather(contacts, places, |contact| &contact.force);
    let force = force.match_warm_start(&old.patch.points, &found.patch.points);
    scatter(found, contacts, places, |contact| &contact.found);
    scatter(&force, contacts, places, |contact| &contact.force);
}
