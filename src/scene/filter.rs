//! Collision filtering, and finding the pairs in a tree that pass it.

use core::ops::ControlFlow::{Break, Continue};

use super::description::Body;
use crate::bvh::Bvh;
use crate::error::{Error, Result, require};
use crate::math::{Aabb, Dimension};
use crate::memory::Buffer;
use crate::parallel::Part;

/// Once the filters have refused this many overlaps for each leaf, it pays to ask them before entering a node.
const REFUSALS_PER_LEAF: usize = 32;
/// A search gives up after this many refusals for each pair that is allowed.
const REFUSALS_PER_PAIR: usize = 64;

/// The most pairs, and the most manifolds, among so many bodies. A close pile has under a third of this.
pub fn max_pairs(bodies: usize) -> usize {
    (1 << 18) + 48 * bodies
}

/// Two numbers as one, the same in either order.
pub fn key([a, b]: [u32; 2]) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

/// The two numbers of a key, the lesser first.
pub fn unkey(key: u64) -> [u32; 2] {
    [(key >> u32::BITS) as u32, key as u32]
}

/// What decides whether two bodies may pair.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Filter {
    /// With masks, this and `ignore` are the complements of the body's, so that filters of both kinds join alike.
    category: u32,
    ignore: u32,
    masked: bool,
    /// The kinds of body that it is, and those that it pairs with.
    kinds: u8,
    seeks: u8,
}

impl Filter {
    /// The join of no filters.
    const NONE: Self = Self { category: !0, ignore: !0, masked: false, kinds: 0, seeks: 0 };
    /// The kind of every body, which dynamic ones seek.
    const BODY: u8 = 1;
    /// The kind that sensors seek.
    const SENSED: u8 = 2;

    pub fn new<D: Dimension>(body: &Body<D>, dynamic: bool) -> Self {
        let kinds = Self::BODY | if body.sensed { Self::SENSED } else { 0 };
        let seeks = if dynamic { Self::BODY } else { 0 } | if body.sensor { Self::SENSED } else { 0 };
        let [category, ignore] = [body.category, body.ignore].map(|bits| if body.masked { !bits } else { bits });
        Self { category, ignore, masked: body.masked, kinds, seeks }
    }

    #[inline(always)]
    pub fn admits(&self, other: &Self) -> bool {
        let is_sought = self.seeks & other.kinds | other.seeks & self.kinds != 0;
        let passes = if self.masked | other.masked {
            (self.category | other.ignore != !0) & (other.category | self.ignore != !0)
        } else {
            self.category & other.ignore | other.category & self.ignore == 0
        };
        is_sought & passes
    }

    /// Whether it admits any immovable body.
    pub fn meets_immovables(&self) -> bool {
        self.seeks | self.kinds & Self::SENSED != 0
    }

    /// A filter that admits all that either does.
    fn join(self, other: Self) -> Self {
        Self {
            category: self.category & other.category,
            ignore: self.ignore & other.ignore,
            masked: self.masked | other.masked,
            kinds: self.kinds | other.kinds,
            seeks: self.seeks | other.seeks,
        }
    }
}

/// The pairs that a search has found.
#[derive(Default)]
pub struct PairSearch {
    /// In no order.
    pub pairs: Buffer<[u32; 2]>,
    /// See [`Self::find_all`].
    pub gave_up: bool,
    max_pairs: usize,
    refusals_left: usize,
    node_filters: Buffer<Filter>,
}

impl PairSearch {
    /// Starts a search among so many bodies.
    pub fn start(&mut self, bodies: usize) {
        self.pairs.clear();
        self.max_pairs = max_pairs(bodies);
        self.refusals_left = self.max_pairs.saturating_mul(REFUSALS_PER_PAIR);
    }

    /// Takes a pair that the filters admit.
    #[inline(always)]
    pub fn accept(&mut self, pair: [u32; 2]) -> Result<()> {
        require(self.pairs.len() < self.max_pairs, Error::Limit)?;
        self.pairs.push(pair)
    }

    /// Counts an overlap that they refuse.
    #[inline(always)]
    pub fn refuse(&mut self) -> Result<()> {
        self.refusals_left = self.refusals_left.checked_sub(1).ok_or(Error::Limit)?;
        Ok(())
    }

    /// Finds a part of the pairs of leaves that overlap and that the filters admit. `select` names each that is wanted.
    /// If the filters refuse too many, it gives up, and [`Self::find_all_filtered`] must stand in for all the parts.
    #[inline(always)]
    pub fn find_all<D: Dimension>(
        &mut self,
        part: Part,
        tree: &Bvh<D>,
        filters: &[Filter],
        select: impl Fn([u32; 2]) -> Option<[u32; 2]>,
    ) -> Result<()> {
        let mut patience = REFUSALS_PER_LEAF * filters.len();
        let outcome = tree.pairs(part, |a, b| {
            if !filters[a as usize].admits(&filters[b as usize]) {
                patience -= 1;
                return if patience == 0 { Break(None) } else { Continue(()) };
            }
            select([a, b]).map_or(Ok(()), |pair| self.accept(pair)).map_or_else(|error| Break(Some(error)), Continue)
        });
        self.gave_up = outcome == Break(None);
        outcome.break_value().flatten().map_or(Ok(()), Err)
    }

    /// Finds all those pairs, in place of any found so far. A pool of bodies that are parked at one point and ignore
    /// each other costs it time in proportion to their number.
    #[inline(never)]
    pub fn find_all_filtered<D: Dimension>(
        &mut self,
        tree: &Bvh<D>,
        leaves: &[Aabb<D>],
        filters: &[Filter],
        select: &dyn Fn([u32; 2]) -> Option<[u32; 2]>,
    ) -> Result<()> {
        self.pairs.clear();
        let admits = |a: u32, b: u32| filters[a as usize].admits(&filters[b as usize]);
        let mut nodes = core::mem::take(&mut self.node_filters);
        tree.summarise(&mut nodes, Filter::NONE, |leaf| filters[leaf as usize], Filter::join)?;
        let outcome = (0..).zip(leaves).try_for_each(|(a, aabb)| {
            let visit = |b| match admits(a, b) {
                true => select([a, b]).filter(|_| a < b).map_or(Ok(()), |pair| self.accept(pair)),
                false => self.refuse(),
            };
            for_each_overlap(tree, aabb, |node| nodes[node].admits(&filters[a as usize]), visit)
        });
        self.node_filters = nodes;
        outcome
    }
}

/// [`Bvh::overlapping_within`], until `visit` fails.
#[inline(always)]
pub fn for_each_overlap<D: Dimension>(
    tree: &Bvh<D>,
    aabb: &Aabb<D>,
    enters: impl Fn(usize) -> bool,
    mut visit: impl FnMut(u32) -> Result<()>,
) -> Result<()> {
    tree.overlapping_within(aabb, enters, |leaf| visit(leaf).map_or_else(Break, Continue))
        .break_value()
        .map_or(Ok(()), Err)
}
