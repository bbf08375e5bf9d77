//! Tells which pairs of bodies have come near each other, and which no longer are.
//!
//! Each body has room in a tree, and is searched for again only when it leaves that room. The scene's list of pairs is
//! exactly those whose rooms met at the last search, so a pair is new if they meet now and did not then.

use core::ops::ControlFlow;

use super::shuffle::Permutation;
use crate::bvh::Bvh;
use crate::error::{Error, Result};
use crate::math::{Aabb, Dimension};
use crate::memory::Buffer;

/// A search gives up after this many meetings for each pair that is allowed, as bodies that ignore each other meet too.
const MEETINGS_A_PAIR: usize = 64;

/// The most pairs, and the most contacts, among so many bodies. A close pile has under a third of this.
pub fn most_pairs(bodies: usize) -> usize {
    (1 << 18) + 48 * bodies
}

/// What decides whether two bodies may pair.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Filter {
    pub category: u32,
    pub ignore: u32,
    pub movable: bool,
}

impl Filter {
    #[inline(always)]
    fn admits(&self, other: &Self) -> bool {
        (self.movable | other.movable) & (self.category & other.ignore | other.category & self.ignore == 0)
    }
}

/// What the tree needs before it can be searched.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
enum Need {
    #[default]
    Nothing,
    Refit,
    Rebuild,
}

/// The tree of rooms.
#[derive(Default)]
pub struct BroadPhase<D: Dimension> {
    tree: Bvh<D>,
    need: Need,
    /// How many rooms have changed since the tree was built.
    wear: usize,
    fat_aabbs: Buffer<Aabb<D>>,
    filters: Buffer<Filter>,
    /// Each room and filter at the last search.
    searched: Buffer<(Aabb<D>, Filter)>,
    /// The bodies whose room or filter has changed since. It has capacity for them all.
    moved: Buffer<u32>,
    has_moved: Buffer<bool>,
}

impl<D: Dimension> BroadPhase<D> {
    pub fn tree(&self) -> &Bvh<D> {
        &self.tree
    }

    /// Gives a body new room. Empty bounds take it out.
    #[inline]
    pub fn place(&mut self, body: u32, fat_aabb: Aabb<D>) {
        let old = core::mem::replace(&mut self.fat_aabbs[body as usize], fat_aabb);
        if old != fat_aabb {
            let comes_or_goes = old == Aabb::empty() || fat_aabb == Aabb::empty();
            self.need = if comes_or_goes || self.need == Need::Rebuild { Need::Rebuild } else { Need::Refit };
            self.wear += 1;
            self.note(body);
        }
    }

    pub fn set_filter(&mut self, body: u32, filter: Filter) {
        if core::mem::replace(&mut self.filters[body as usize], filter) != filter {
            self.note(body);
        }
    }

    #[inline]
    fn note(&mut self, body: u32) {
        if !core::mem::replace(&mut self.has_moved[body as usize], true) {
            self.moved.push(body).expect("there is capacity for every body");
        }
    }

    /// Follows a new order of the bodies.
    pub fn shuffle(&mut self, shuffle: &Permutation) -> Result<()> {
        shuffle.apply(&mut self.fat_aabbs, Aabb::empty())?;
        shuffle.apply(&mut self.filters, Filter::default())?;
        shuffle.apply(&mut self.searched, (Aabb::empty(), Filter::default()))?;
        shuffle.apply(&mut self.has_moved, false)?;
        self.moved.clear();
        self.moved.reserve(self.fat_aabbs.len())?;
        self.need = Need::Rebuild;
        self.moved.extend((0..).zip(self.has_moved.iter()).filter_map(|(body, &moved)| moved.then_some(body)))
    }

    /// Makes the tree agree with the rooms.
    pub fn update_tree(&mut self) -> Result<()> {
        // By the time that every body could have moved once, a new tree pays for itself.
        if self.need == Need::Rebuild || self.wear > self.fat_aabbs.len() {
            self.tree.rebuild(&self.fat_aabbs)?;
            self.wear = 0;
        } else if self.need == Need::Refit {
            self.tree.refit(&self.fat_aabbs)?;
        }
        self.need = Need::Nothing;
        Ok(())
    }

    /// Whether any pair may have come or gone since the last search.
    pub fn has_changed(&self) -> bool {
        !self.moved.is_empty()
    }

    /// Whether a pair from the last search is one still.
    #[inline(always)]
    pub fn keeps(&self, [a, b]: [u32; 2]) -> bool {
        self.fat_aabbs[a as usize].overlaps(&self.fat_aabbs[b as usize]) & self.admits([a, b])
    }

    /// Whether the filters let two bodies pair.
    #[inline(always)]
    pub fn admits(&self, [a, b]: [u32; 2]) -> bool {
        self.filters[a as usize].admits(&self.filters[b as usize])
    }

    /// Gives `found` each pair that is new since the last search. The tree must be up to date.
    pub fn search(&mut self, mut found: impl FnMut([u32; 2]) -> Result<()>) -> Result<()> {
        let mut meetings = Meetings::among(self.fat_aabbs.len());
        let mut meet = |a: u32, b: u32| {
            meetings.count()?;
            let (first, second) = (&self.searched[a as usize], &self.searched[b as usize]);
            let known = first.0.overlaps(&second.0) & first.1.admits(&second.1);
            if !known && self.admits([a, b]) { flow(found([a.min(b), a.max(b)])) } else { ControlFlow::Continue(()) }
        };
        // A search for one body costs about as much as four bodies' share of a search for all.
        let outcome = if 4 * self.moved.len() > self.fat_aabbs.len() {
            self.tree.pairs(meet)
        } else {
            self.moved.iter().try_for_each(|&body| {
                self.tree.overlapping(&self.fat_aabbs[body as usize], |other| {
                    let is_for_other = other <= body && self.has_moved[other as usize];
                    if is_for_other { ControlFlow::Continue(()) } else { meet(body, other) }
                })
            })
        };
        for &body in self.moved.iter() {
            let body = body as usize;
            (self.searched[body], self.has_moved[body]) = ((self.fat_aabbs[body], self.filters[body]), false);
        }
        self.moved.clear();
        outcome.break_value().map_or(Ok(()), Err)
    }

    /// Forgets every body, and keeps the memory.
    pub fn clear(&mut self) {
        self.tree.clear();
        (self.need, self.wear) = (Need::Nothing, 0);
        self.fat_aabbs.clear();
        self.filters.clear();
        self.searched.clear();
        self.moved.clear();
        self.has_moved.clear();
    }
}

/// How many more meetings of bounds a search may look at.
pub struct Meetings(usize);

impl Meetings {
    pub fn among(bodies: usize) -> Self {
        Self(most_pairs(bodies).saturating_mul(MEETINGS_A_PAIR))
    }

    /// Counts one, and stops the search if it is one too many.
    #[inline(always)]
    pub fn count(&mut self) -> ControlFlow<Error> {
        self.0 = self.0.saturating_sub(1);
        if self.0 == 0 { ControlFlow::Break(Error::Limit) } else { ControlFlow::Continue(()) }
    }
}

/// Lets an error stop a walk of a tree.
#[inline(always)]
pub fn flow(result: Result<()>) -> ControlFlow<Error> {
    result.map_or_else(ControlFlow::Break, ControlFlow::Continue)
}
