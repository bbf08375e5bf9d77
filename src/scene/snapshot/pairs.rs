//! The pairs in a snapshot: the contacts that sleep, those that are awake, and the candidates that have been near.

use bytemuck::bytes_of;

use super::manifold::{MAX_UNIT, read_manifold, write_manifold};
use super::read_two;
use crate::collision::PairCache;
use crate::dynamics::{Dynamics, Proximity};
use crate::error::Result;
use crate::memory::{Buffer, Slab};
use crate::scene::Scene;
use crate::scene::bodies::Role;
use crate::scene::contact_graph::{Candidate, Method, NO_CACHE, NO_PAIR, Pair};
use crate::scene::filter::{key, max_pairs};
use crate::scene::manifold_pool::{ManifoldPool, NO_MANIFOLD};
use crate::scene::narrow_phase::{RelativePose, Validity};
use crate::snapshot::{MAX_LENGTH, Reader, Writer, expect, flag};

/// The engine was last told that they touch.
const TOUCHING: u32 = 1;
/// Their last result may be kept, within tolerances.
const VALID: u32 = 2;
/// It was found at another pose than their first manifold was.
const OWN_POSE: u32 = 4;
/// They have a cached axis.
const CACHED: u32 = 8;
/// The number of manifolds is in the bits above these.
const FLAG_BITS: u32 = 8;

/// A pair whose bodies are yet to be looked at.
#[derive(Clone, Copy)]
struct SavedPair {
    bodies: [u32; 2],
    manifolds: u32,
    cache: u32,
    touching: bool,
}

/// The pairs, with what they refer to as the contact graph keeps it.
#[derive(Default)]
pub struct SavedPairs<D: Dynamics> {
    pairs: Buffer<SavedPair>,
    /// Where the contacts that sleep end, and where those that are awake do.
    ends: [usize; 2],
    validities: Buffer<Validity<D>>,
    caches: Slab<PairCache<D>>,
    pool: ManifoldPool<D>,
}

impl<D: Dynamics> SavedPairs<D> {
    pub fn read(&mut self, input: &mut Reader, bodies: usize) -> Result<()> {
        self.pairs.clear();
        self.validities.clear();
        self.caches.clear();
        self.pool.clear();
        self.pool.open(max_pairs(bodies))?;
        for list in 0..=self.ends.len() {
            input.each(|input| self.read_pair(input, bodies, list < 2))?;
            self.ends.iter_mut().skip(list).for_each(|end| *end = self.pairs.len());
        }
        Ok(())
    }

    fn read_pair(&mut self, input: &mut Reader, count: usize, is_contact: bool) -> Result<()> {
        let bodies = read_two(input, count)?;
        let flags = input.flags(VALID | OWN_POSE | CACHED | flag(is_contact, TOUCHING | !0 << FLAG_BITS))?;
        let mut pair = SavedPair { bodies, manifolds: NO_MANIFOLD, cache: NO_CACHE, touching: flags & TOUCHING != 0 };
        let manifolds = (flags >> FLAG_BITS) as usize;
        expect(self.pairs.len().max(self.pool.links.len() + manifolds) <= max_pairs(count))?;
        self.pool.append(&mut pair.manifolds, manifolds, |manifold| {
            read_manifold(input, manifold)
                .map(|disabled| if disabled { Proximity::DISABLED } else { Proximity::default() })
        })?;
        let mut validity = Validity::<D>::expired();
        if flags & VALID != 0 {
            validity.set_tolerances(input.finite()?);
            validity.pose = match flags & OWN_POSE {
                0 => RelativePose::of(&self.pool.manifolds[pair.manifolds as usize]),
                _ => RelativePose { offset: input.within(MAX_LENGTH)?, rotations: input.within(MAX_UNIT)? },
            };
        }
        if flags & CACHED != 0 {
            let cache = input.take()?;
            expect(D::is_valid_cache(&cache))?;
            pair.cache = self.caches.insert(cache)?;
        }
        self.validities.push(validity)?;
        self.pairs.push(pair)
    }
}

impl<D: Dynamics> Scene<D> {
    pub(super) fn save_pairs(&mut self, out: &mut Writer) -> Result<()> {
        // The candidates are in the order in which the trees gave them.
        let Self { graph, bodies, .. } = self;
        graph.sorted.clear();
        let remembered = graph.candidates.iter().filter(|candidate| candidate.pair != NO_PAIR);
        graph.sorted.extend(remembered.map(|candidate| (key(bodies.indices(candidate.bodies)), candidate.pair)))?;
        graph.sorted.sort_unstable();

        out.each(self.sleeping_contacts(), |out, id| self.save_pair(out, id, true));
        out.each(self.graph.contacts.iter(), |out, &id| self.save_pair(out, id, true));
        out.each(self.graph.sorted.iter(), |out, &(_, id)| self.save_pair(out, id, false));
        Ok(())
    }

    #[inline(never)]
    fn save_pair(&self, out: &mut Writer, id: u32, is_contact: bool) {
        let (pair, validity, pool) =
            (&self.graph.pairs[id as usize], &self.graph.validities[id as usize], &self.graph.pool);
        // A kernel collides its candidates afresh in each step.
        let valid = !validity.is_unknown() && (is_contact || pair.method == Method::General);
        let own_pose =
            valid && bytes_of(&validity.pose) != bytes_of(&RelativePose::of(&pool.manifolds[pair.manifolds as usize]));
        let own_pose = own_pose || valid && pair.manifolds == NO_MANIFOLD;
        let cache = self.graph.caches.get(pair.cache as usize).filter(|&cache| *cache != PairCache::<D>::default());
        let flags = flag(pair.touching, TOUCHING)
            | flag(valid, VALID)
            | flag(own_pose, OWN_POSE)
            | flag(cache.is_some(), CACHED);
        let [a, b] = self.bodies.indices(pair.bodies);
        out.put(&[a, b, flags | (pool.list(pair.manifolds).count() as u32) << FLAG_BITS]);
        for place in pool.list(pair.manifolds).map(|place| place as usize) {
            write_manifold(out, &pool.manifolds[place], !pair.sensor && pool.proximities[place] == Proximity::DISABLED);
        }
        if valid {
            out.put(&validity.tolerances());
        }
        if own_pose {
            out.put(&validity.pose);
        }
        cache.into_iter().for_each(|cache| out.put(cache));
    }

    /// A snapshot lacks the pairs that have never been near. In a rollback the scene has most of them, so this lists its
    /// own, and says whether those are all that overlapped at the last search.
    pub(super) fn list_earlier_pairs(&mut self) -> Result<bool> {
        let Self { graph, bodies, .. } = self;
        let contacts = graph.contacts.iter().map(|&id| graph.pairs[id as usize].bodies);
        let all = contacts.chain(graph.candidates.iter().map(|candidate| candidate.bodies));
        graph.known.earlier.clear();
        graph.known.earlier.extend(all.filter(|&[a, b]| bodies.tag(a).role.moves() || bodies.tag(b).role.moves()))?;
        Ok(graph.reset.is_empty() && !graph.restored)
    }

    /// Has the next search find every pair instead.
    pub(super) fn search_afresh(&mut self) {
        self.graph.known.earlier.clear();
        self.broad_phase.end_search();
        self.bodies.awake.iter().for_each(|&slot| self.broad_phase.forget_pairs(slot));
    }

    /// The graph must have no pairs. It trades its memory for that of `saved`.
    pub(super) fn restore_pairs(&mut self, saved: &mut SavedPairs<D>) -> Result<()> {
        let Self { graph, bodies, .. } = self;
        core::mem::swap(&mut graph.validities, &mut saved.validities);
        core::mem::swap(&mut graph.caches, &mut saved.caches);
        core::mem::swap(&mut graph.pool, &mut saved.pool);
        for &SavedPair { bodies: indices, manifolds, cache, touching } in saved.pairs.iter() {
            let pair = Pair::in_order(indices.map(|index| bodies.slots[index as usize]), bodies);
            graph.pairs.insert(Pair { manifolds, cache, touching, ..pair })?;
        }

        // An island's list is built from its end.
        let [asleep, awake] = saved.ends.map(|end| end as u32);
        for id in (0..asleep).rev().chain(asleep..saved.pairs.len() as u32) {
            let Self { graph, bodies, .. } = self;
            let pair = &mut graph.pairs[id as usize];
            let [first, second] = pair.bodies.map(|slot| bodies.tag(slot).role);
            if first == Role::Absent
                || second == Role::Absent
                || !(pair.sensor | first.is_dynamic() | second.is_dynamic())
            {
                pair.touching = false;
                graph.end_contact(id, bodies, false)?;
            } else if id < awake {
                graph.contacts.push(id)?;
            } else {
                graph.candidates.push(Candidate { bodies: pair.bodies, pair: id })?;
            }
            if id == 0 && asleep > 0 {
                self.retire_idle_pairs()?;
            }
        }
        self.graph.restored = true;
        Ok(())
    }
}
