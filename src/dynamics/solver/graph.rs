//! Colours the contact graph: no dynamic body appears twice in a colour, so its constraints can be solved side by side.
//!
//! The order within a colour cannot affect a result. That is why the number of lanes does not. As in Box2D, contacts
//! with immovable bodies take the last colours, so that a floor has the last word over what is pressed into it.

use core::hint::select_unpredictable;
use core::ops::Range;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use super::phase::{Phase, add_phase};
use crate::dynamics::{Dynamics, Velocity};
use crate::error::Result;
use crate::memory::Buffer;
use crate::parallel::{Part, Team};
use crate::simd::{OffsetTable, Shared};

/// A contact between bodies that have used up these colours is overflow, and is solved alone after the rest.
const COLOURS: usize = u64::BITS as usize;
/// Within a colour, manifolds of one point, of two and of more go apart, so that few lanes idle.
const SIZES: usize = 3;
/// A worker pays for itself from this many manifolds.
const GRAIN: usize = 64;
/// Stands for an edge in a lane that has none.
const PADDING: u32 = u32::MAX;

/// An edge of the contact graph: a manifold to solve.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edge {
    /// Its index among the manifolds.
    pub manifold: u32,
    /// The indices of its bodies.
    pub bodies: [u32; 2],
    /// The number of its points.
    pub points: u32,
}

/// Where the solver reads a body's velocity, and where it writes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolverIndex {
    pub(super) read: u32,
    pub(super) write: u32,
}

impl SolverIndex {
    /// Static bodies are read from here.
    const AT_REST: u32 = 0;
    /// Immovable bodies are written to here, unless a job has several parts. Nothing reads it.
    const DISCARDED: u32 = 1;
    /// A cache line holds no more velocities than this.
    const LINE: usize = 4;
    /// The first awake body is here, on another cache line than the one that every worker reads.
    pub(super) const FIRST: usize = Self::LINE;

    /// That of a body that is not in the awake list.
    pub const STATIC: Self = Self { read: Self::AT_REST, write: Self::DISCARDED };

    /// That of the body at this place in the awake list.
    pub fn awake(place: usize, dynamic: bool) -> Self {
        let index = (Self::FIRST + place) as u32;
        Self { read: index, write: if dynamic { index } else { Self::DISCARDED } }
    }

    /// Where a part of a job writes immovable bodies, given the index after the last awake one. Each has a cache line.
    #[inline]
    pub(super) fn discarded(part: Part, count: usize) -> u32 {
        if part.count == 1 { Self::DISCARDED } else { (count + Self::LINE * (2 * part.number + 2)) as u32 }
    }

    /// How many indices there are with those of up to so many parts.
    pub(super) fn with_discarded(count: usize, parts: usize) -> usize {
        count.max(Self::discarded(Part { number: parts - 1, count: parts }, count) as usize + 1)
    }

    /// Where such a part writes this body.
    #[inline(always)]
    pub(super) fn write_or(self, discarded: u32) -> u32 {
        select_unpredictable(self.is_dynamic(), self.write, discarded)
    }

    /// Whether contacts can move the body.
    #[inline(always)]
    pub fn is_dynamic(self) -> bool {
        self.write != Self::DISCARDED
    }

    /// The place in the awake list, if it has one.
    #[inline(always)]
    pub fn place(self) -> Option<usize> {
        (self.read as usize).checked_sub(Self::FIRST)
    }
}

/// The manifolds in the order of solving. Each colour is a range, padded to the width with manifold 0.
///
/// The awake list is cut into a region for each worker, and a colour's manifolds are in the order of their regions. So
/// a worker's part of each colour has mostly the same bodies, and those stay in its cache.
#[derive(Default)]
pub struct ConstraintGraph<D: Dynamics> {
    pub edges: Buffer<Edge>,
    /// Where each edge's first body is read and written, and then its second.
    pub indices: OffsetTable<Velocity<D>>,
    /// The colours, as they are shared out. The overflow comes after them.
    pub phases: Buffer<Phase>,
    pub overflow: Range<usize>,
    /// For each body, a bit for each colour that it is in.
    colours: Buffer<u64>,
    /// For each body, whether it has an edge to a dynamic one.
    coupled: Buffer<bool>,
    /// Each edge's colour, region and size, as one number.
    keys: Buffer<u16>,
    /// By key, how many edges there are, and then where the next goes.
    starts: Buffer<u32>,
    /// The place among those given of each edge in the order of solving.
    order: Buffer<u32>,
    /// The counts of edges, indices, lanes and workers that it has.
    made_for: Option<[usize; 4]>,
}

impl<D: Dynamics> ConstraintGraph<D> {
    /// Makes it that of some edges. `bodies` is the index after the last awake one.
    pub fn update(
        &mut self,
        edges: &[Edge],
        indices: &[SolverIndex],
        bodies: usize,
        width: usize,
        team: Team,
    ) -> Result<()> {
        // Colouring cannot be shared, so it is skipped if the last order turns out to be that of these edges too.
        let sizes = Some([edges.len(), bodies, width, team.size()]);
        if self.made_for.take() != sizes || !self.lay_out(edges, indices, bodies, width, true, team)? {
            self.colour(edges, indices, bodies, width, team)?;
            self.lay_out(edges, indices, bodies, width, false, team)?;
        }
        self.made_for = sizes;
        Ok(())
    }

    /// Colours greedily, in the order given.
    #[inline(never)]
    fn colour(
        &mut self,
        edges: &[Edge],
        indices: &[SolverIndex],
        bodies: usize,
        width: usize,
        team: Team,
    ) -> Result<()> {
        let regions = team.workers_for(edges.len(), GRAIN);
        let (keys_per_colour, scale) = (regions * SIZES, ((regions as u64) << u32::BITS) / bodies as u64);
        self.colours.refill(bodies, 0)?;
        self.coupled.refill(bodies, false)?;
        self.keys.resize(edges.len(), 0)?;
        self.starts.refill((COLOURS + 1) * keys_per_colour, 0)?;
        let (colours, coupled, starts, mut used) =
            (&mut self.colours[..], &mut self.coupled[..], &mut self.starts[..], 0);
        for (edge, key) in edges.iter().zip(self.keys.iter_mut()) {
            let [first, second] = edge.bodies.map(|body| indices[body as usize].write as usize);
            let (free, dynamic) = (!(colours[first] | colours[second]), first.min(second) >= SolverIndex::FIRST);
            let colour = if dynamic { free.trailing_zeros() } else { free.checked_ilog2().unwrap_or(u64::BITS) };
            let bit = 1_u64.checked_shl(colour).unwrap_or(0);
            for body in [first, second] {
                colours[body] |= bit;
                coupled[body] |= dynamic;
            }
            (colours[SolverIndex::DISCARDED as usize], used) = (0, used | bit);
            // The order of the overflow shows in the result, so it has no regions.
            let region = if bit == 0 { 0 } else { ((first.max(second) as u64 * scale) >> u32::BITS) as usize };
            *key = (colour as usize * keys_per_colour + region * SIZES + (edge.points as usize).min(SIZES) - 1) as u16;
            starts[usize::from(*key)] += 1;
        }

        self.order.resize(edges.len() + used.count_ones() as usize * width, PADDING)?;
        self.phases.clear();
        let mut allot = |colour: usize, length: usize| {
            let own = starts[colour * keys_per_colour..][..keys_per_colour].iter_mut();
            length..own.fold(length, |length, start| length + core::mem::replace(start, length as u32) as usize)
        };
        let mut length = 0;
        while used != 0 {
            let places = allot(used.trailing_zeros() as usize, length);
            (used, length) = (used & (used - 1), (places.end + width - 1) & !(width - 1));
            self.order[places.end..length].fill(PADDING);
            add_phase(&mut self.phases, places.start..length, team.parts(places.len(), GRAIN))?;
        }
        self.overflow = allot(COLOURS, length);
        let order = &mut self.order[..];
        for (number, &key) in (0..).zip(self.keys.iter()) {
            order[starts[usize::from(key)] as usize] = number;
            starts[usize::from(key)] += 1;
        }
        Ok(())
    }

    /// Puts the edges and their indices in order. Each is written by the worker that is meant to solve it.
    /// To `confirm` an old order, it stops and says no at an edge that has other bodies or another size than before.
    #[allow(unsafe_code)]
    #[inline(never)]
    fn lay_out(
        &mut self,
        edges: &[Edge],
        indices: &[SolverIndex],
        bodies: usize,
        width: usize,
        confirm: bool,
        team: Team,
    ) -> Result<bool> {
        self.edges.resize(self.overflow.end.max(self.edges.len()), Edge::default())?;
        let table = self.indices.open(self.overflow.end, SolverIndex::with_discarded(bodies, team.most_parts()))?;
        let (sorted, overflow) = (Shared::new(&mut self.edges), Phase { range: self.overflow.clone(), parts: 1 });
        let (phases, order, holds) = (&self.phases[..], &self.order[..], AtomicBool::new(true));
        team.run(phases.iter().fold(1, |most, phase| most.max(phase.parts)), &|Part { number, .. }| {
            // SAFETY: The shares of the phases do not overlap.
            let (mut sorted, mut table) = unsafe { (sorted.alias(), table.alias()) };
            for phase in phases.iter().chain([&overflow]).filter(|phase| number < phase.parts) {
                let part = Part { number, count: phase.parts };
                let (places, discarded) =
                    (part.share(phase.range.clone(), width), SolverIndex::discarded(part, bodies));
                for ((place, &source), sorted) in (places.start..).zip(&order[places.clone()]).zip(sorted.slice(places))
                {
                    let edge = edges.get(source as usize);
                    let [a, b] =
                        edge.map_or([SolverIndex::STATIC; 2], |edge| edge.bodies.map(|body| indices[body as usize]));
                    let (edge, row) = (
                        edge.copied().unwrap_or_default(),
                        [a.read, a.write_or(discarded), b.read, b.write_or(discarded)],
                    );
                    if !confirm {
                        table.set(place, row);
                    } else if sorted.points != edge.points || !table.has(place, row) {
                        holds.store(false, Relaxed);
                        return Ok(());
                    }
                    *sorted = edge;
                }
            }
            Ok(())
        })?;
        Ok(holds.into_inner())
    }

    pub fn has_contact(&self, place: usize) -> bool {
        self.colours[SolverIndex::FIRST + place] != 0
    }

    pub fn has_dynamic_contact(&self, place: usize) -> bool {
        self.coupled[SolverIndex::FIRST + place]
    }
}
