//! Keeps the manifolds, each in a place that does not change while it lasts.

use crate::dynamics::{Dynamics, PersistentManifold, Proximity};
use crate::error::{Error, Result, require};
use crate::memory::Buffer;
use crate::simd::{Record, Shared};

/// The end of a list. The manifold there has no points, and pads the solver's lanes.
pub const NO_MANIFOLD: u32 = 0;

/// What walking a list needs of a manifold, apart from it so that the walk stays in the cache.
#[derive(Clone, Copy, Default)]
pub struct Link {
    next: u32,
    /// How many points it has.
    pub points: u32,
}

/// The manifolds. Those of one pair of bodies form a linked list, and so do the free places.
#[derive(Default)]
pub struct ManifoldPool<D: Dynamics> {
    pub manifolds: Buffer<PersistentManifold<D>>,
    pub proximities: Buffer<Proximity>,
    pub links: Buffer<Link>,
    free: u32,
    limit: usize,
}

impl<D: Dynamics> ManifoldPool<D> {
    /// Readies the pool to hold up to `limit` manifolds.
    pub fn open(&mut self, limit: usize) -> Result<()> {
        self.limit = limit;
        self.grow(self.links.len().max(NO_MANIFOLD as usize + 1))
    }

    fn grow(&mut self, length: usize) -> Result<()> {
        self.manifolds.resize(length, PersistentManifold::zero())?;
        self.proximities.resize(length, Proximity::default())?;
        self.links.resize(length, Link::default())
    }

    /// Puts a manifold at the head of `list`.
    #[inline]
    pub fn add(&mut self, list: &mut u32, manifold: &PersistentManifold<D>) -> Result<()> {
        if self.free == NO_MANIFOLD {
            require(self.links.len() < self.limit, Error::Limit)?;
            self.free = self.links.len() as u32;
            self.grow(self.links.len() + 1)?;
        }
        let place = self.free;
        self.manifolds[place as usize] = *manifold;
        let link = Link { next: core::mem::replace(list, place), points: manifold.count() as u32 };
        self.free = core::mem::replace(&mut self.links[place as usize], link).next;
        Ok(())
    }

    /// Makes a list of `count` new manifolds at the end of the pool. `fill` is given each, and gives its proximity.
    #[inline(always)]
    pub fn append(
        &mut self,
        list: &mut u32,
        count: usize,
        mut fill: impl FnMut(&mut PersistentManifold<D>) -> Result<Proximity>,
    ) -> Result<()> {
        let places = self.links.len()..self.links.len() + count;
        *list = if count == 0 { NO_MANIFOLD } else { places.start as u32 };
        for place in places.clone() {
            self.manifolds.push(PersistentManifold::zero())?;
            self.proximities.push(fill(&mut self.manifolds[place])?)?;
            let next = if place + 1 == places.end { NO_MANIFOLD } else { place as u32 + 1 };
            self.links.push(Link { next, points: self.manifolds[place].count() as u32 })?;
        }
        Ok(())
    }

    /// The manifolds, to change in place.
    pub fn share(&mut self) -> SharedPool<'_, D> {
        SharedPool { manifolds: Shared::new(&mut self.manifolds), links: Shared::new(&mut self.links) }
    }

    /// Frees every manifold of a list.
    #[inline]
    pub fn release(&mut self, list: &mut u32) {
        while *list != NO_MANIFOLD {
            let next = &mut self.links[*list as usize].next;
            (*list, *next, self.free) = (*next, self.free, *list);
        }
    }

    /// The places of a list's manifolds.
    #[inline(always)]
    pub fn list(&self, first: u32) -> impl Iterator<Item = u32> {
        walk(first, |place| self.links[place as usize])
    }

    /// Forgets every manifold, and keeps the memory.
    pub fn clear(&mut self) {
        self.manifolds.clear();
        self.proximities.clear();
        self.links.clear();
        self.free = NO_MANIFOLD;
    }
}

/// The manifolds, for the parts of a job that each change those of other pairs.
pub struct SharedPool<'a, D: Dynamics> {
    pub manifolds: Shared<'a, PersistentManifold<D>>,
    pub links: Shared<'a, Link>,
}

impl<D: Dynamics> SharedPool<'_, D> {
    /// # Safety
    ///
    /// See [`Shared::alias`].
    #[allow(unsafe_code)]
    pub unsafe fn alias(&self) -> SharedPool<'_, D> {
        // SAFETY: The caller vouches for it.
        unsafe { SharedPool { manifolds: self.manifolds.alias(), links: self.links.alias() } }
    }

    /// See [`ManifoldPool::list`].
    #[inline(always)]
    pub fn list(&self, first: u32) -> impl Iterator<Item = u32> {
        walk(first, |place| self.links[place as usize])
    }

    /// The place of a list's manifold, if it has just one.
    #[inline(always)]
    pub fn only(&self, list: u32) -> Option<u32> {
        (list != NO_MANIFOLD && self.links[list as usize].next == NO_MANIFOLD).then_some(list)
    }

    /// Notes how many points a manifold has. Other cores read the same cache line, so only a change is written.
    #[inline(always)]
    pub fn set_points(&mut self, place: u32, points: u32) {
        if self.links[place as usize].points != points {
            self.links[place as usize].points = points;
        }
    }

    /// Puts manifolds in the places of a list of as many, in the order that [`ManifoldPool::add`] would give them.
    #[inline(always)]
    pub fn replace(&mut self, mut place: u32, manifolds: &[PersistentManifold<D>]) {
        for manifold in manifolds.iter().rev() {
            self.manifolds[place as usize] = *manifold;
            self.set_points(place, manifold.count() as u32);
            place = self.links[place as usize].next;
        }
    }
}

#[inline(always)]
fn walk(mut place: u32, link: impl Fn(u32) -> Link) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let this = (place != NO_MANIFOLD).then_some(place)?;
        place = link(this).next;
        Some(this)
    })
}
