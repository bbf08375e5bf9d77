//! The narrow phase: finds the speculative contacts that a step will need, ahead of the bodies' motion.
//!
//! A pair is looked at again only when its last result has run out: see [`recycle`]. Balls, boxes, capsules and small
//! polygons then go through the kernels of [`batch`], and all else through [`general`].

mod batch;
mod edges;
mod edits;
mod general;
mod midstep;
mod placed;
mod queue;
mod recycle;
mod relative_motion;

use batch::Batch;
pub use edges::EdgeList;
use edits::Edits;
use general::General;
pub use placed::PlacedPair;
use queue::Sorting;
pub use recycle::{RelativePose, Validity};

use super::bodies::{BodySet, ShapeClass};
use super::contact_graph::{ContactGraph, Method, NO_CACHE, NO_PAIR, Pair};
use super::description::{NO_BODY, Shapes};
use super::manifold_pool::SharedPool;
use crate::collision::PairCache;
use crate::dynamics::Dynamics;
use crate::error::Result;
use crate::memory::Buffer;
use crate::parallel::{PerPart, Team};
use crate::simd::{MAX_LANES, Shared, dispatch};

/// A worker pays for itself from this many pairs to look over, to put through a kernel, or to collide one by one.
pub const PAIRS_GRAIN: usize = 256;
const BATCH_GRAIN: usize = 32;
const GENERAL_GRAIN: usize = 8;
/// A worker collides up to this many pairs before its edits are made, so that the workers seldom wait for each other.
const SHARED_ROUND: usize = 4096;
/// One that is alone takes a pair for every 8 awake bodies, within these bounds. Its edits then stay small and in the cache.
const LONE_ROUND: [usize; 2] = [48, 128];

/// What the bodies are collided for.
#[derive(Clone, Copy)]
pub struct Context<'a, D: Dynamics> {
    pub bodies: &'a BodySet<D>,
    pub shapes: &'a dyn Shapes<D>,
    /// How near counts as a contact at rest.
    pub margin: f32,
    pub dt: f32,
}

/// The contact graph, as a part that collides some of its pairs sees it.
struct SharedGraph<'a, D: Dynamics> {
    pairs: &'a [Pair],
    validities: Shared<'a, Validity<D>>,
    caches: Shared<'a, PairCache<D>>,
    pool: SharedPool<'a, D>,
}

/// The working memory of such a part.
#[derive(Default)]
struct Collider<D: Dynamics> {
    edits: Edits<D>,
    /// The pairs that a kernel has left for the general method.
    passed: Buffer<u32>,
    general: General<D>,
}

/// The narrow phase's working memory, and what it leaves for the rest of the step.
#[derive(Default)]
pub struct ContactFinder<D: Dynamics> {
    /// By place in the awake list, whether a body may meet parts of a mesh or compound that it has no contact with.
    pub swept: Buffer<bool>,
    sortings: PerPart<Sorting>,
    colliders: PerPart<Collider<D>>,
    /// The first ends up with the edges of them all.
    edge_lists: PerPart<EdgeList>,
}

impl<D: Dynamics> ContactFinder<D> {
    /// Brings the manifolds of every pair up to date. The candidates that gain some are left in `graph.joining`.
    pub fn update_pairs(&mut self, graph: &mut ContactGraph<D>, context: Context<D>, team: Team) -> Result<()> {
        let (bodies, parts) = (context.bodies, team.parts(graph.contacts.len() + graph.candidates.len(), PAIRS_GRAIN));
        team.run_with(parts, &mut self.sortings, &|part, sorting| sorting.sort(part, graph, bodies))?;
        self.sortings.iter_mut().try_for_each(|sorting| sorting.commit(graph, bodies))?;
        let (Sorting { queues, .. }, rest) = self.sortings.split_first();
        for sorting in rest {
            queues.iter_mut().zip(&sorting.queues).try_for_each(|(queue, more)| queue.extend_from_slice(more))?;
        }

        let lone_round = (bodies.awake.len() / 8).clamp(LONE_ROUND[0], LONE_ROUND[1]) / MAX_LANES * MAX_LANES;
        let round = if team.size() > 1 { SHARED_ROUND * team.size() } else { lone_round };
        let [batches @ .., general] = queues;
        for (queue, method) in batches.iter().zip(Method::BATCHED) {
            for ids in queue.chunks(round) {
                collide(ids, method, &mut self.colliders, graph, context, team)?;
                self.colliders.iter_mut().try_for_each(|collider| general.extend_from_slice(&collider.passed))?;
            }
        }
        self.swept.refill(bodies.awake.len(), false)?;
        for ids in general.chunks(round) {
            ids.iter().try_for_each(|&id| give_cache(id, graph))?;
            collide(ids, Method::General, &mut self.colliders, graph, context, team)?;
            ids.iter().for_each(|&id| note_swept(id, &mut self.swept, graph, bodies));
        }

        team.run_with(parts, &mut self.sortings, &|_, sorting| sorting.find_joining(graph))?;
        self.remove_candidates(graph)
    }

    /// Takes out the candidates that are leaving. Those that still have a pair join the contacts.
    fn remove_candidates(&mut self, graph: &mut ContactGraph<D>) -> Result<()> {
        let candidates = &mut graph.candidates;
        for &place in self.sortings.iter_mut().flat_map(|sorting| sorting.leaving.iter()) {
            let candidate = &mut candidates[place as usize];
            candidate.bodies[0] = NO_BODY;
            graph.joining.extend(Some(candidate.pair).filter(|&id| id != NO_PAIR))?;
        }
        for &place in self.sortings.iter_mut().flat_map(|sorting| sorting.leaving.iter()) {
            while candidates.get(place as usize).is_some_and(|candidate| candidate.bodies[0] == NO_BODY) {
                candidates.swap_remove(place as usize);
            }
        }
        Ok(())
    }

    /// Lists the manifolds to solve, and ends the contacts that have none left.
    pub fn list_edges(&mut self, graph: &mut ContactGraph<D>, bodies: &BodySet<D>, team: Team) -> Result<()> {
        let parts = team.parts(graph.contacts.len(), PAIRS_GRAIN);
        team.run_with(parts, &mut self.edge_lists, &|part, list| list.fill(part, graph))?;
        let (all, mut rest) = self.edge_lists.split_first();
        rest.try_for_each(|list| all.append(list))?;
        all.ended.iter().try_for_each(|&place| graph.end_contact(graph.contacts[place as usize], bodies, true))?;
        graph.contacts.remove_all(&all.ended);
        Ok(())
    }

    /// What was listed.
    pub fn edge_list(&mut self) -> &mut EdgeList {
        self.edge_lists.first()
    }
}

/// Collides some pairs that have one method.
#[allow(unsafe_code)]
fn collide<D: Dynamics>(
    ids: &[u32],
    method: Method,
    colliders: &mut PerPart<Collider<D>>,
    graph: &mut ContactGraph<D>,
    context: Context<D>,
    team: Team,
) -> Result<()> {
    let (pairs, pool) = (&graph.pairs[..], graph.pool.share());
    let (validities, caches) = (Shared::new(&mut graph.validities), Shared::new(&mut graph.caches));
    let parts = team.parts(ids.len(), if method == Method::General { GENERAL_GRAIN } else { BATCH_GRAIN });
    team.run_with(parts, colliders, &|part, Collider { edits, passed, general }| {
        // SAFETY: No pair is queued twice, and each has a validity, a cache and manifolds of its own.
        let graph = unsafe {
            &mut SharedGraph { pairs, validities: validities.alias(), caches: caches.alias(), pool: pool.alias() }
        };
        edits.clear()?;
        passed.clear();
        match method {
            Method::General => general.collide_all(&ids[part.share(0..ids.len(), 1)], graph, context, edits),
            _ => dispatch(Batch { method, queue: part.of(ids), graph, context, edits, passed }),
        }
    })?;
    colliders.iter_mut().try_for_each(|collider| collider.edits.commit(graph))
}

#[inline(always)]
fn give_cache<D: Dynamics>(id: u32, graph: &mut ContactGraph<D>) -> Result<()> {
    let pair = &mut graph.pairs[id as usize];
    if pair.cache == NO_CACHE && !pair.sensor {
        pair.cache = graph.caches.insert(PairCache::<D>::default())?;
    }
    Ok(())
}

/// Notes a dynamic body that has contacts with a mesh or compound only where its path first meets it.
#[inline(always)]
fn note_swept<D: Dynamics>(id: u32, swept: &mut [bool], graph: &ContactGraph<D>, bodies: &BodySet<D>) {
    let Pair { bodies: [a, b], grounded, sensor, .. } = graph.pairs[id as usize];
    if grounded && !sensor && graph.validities[id as usize].is_unknown() {
        let [body, obstacle] = if bodies.tag(a).role.is_dynamic() { [a, b] } else { [b, a] };
        if let Some(place) = bodies.solver_indices[body as usize].place() {
            swept[place] |= bodies.tag(obstacle).class == ShapeClass::Composite;
        }
    }
}
