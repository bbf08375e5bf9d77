//! Follows bodies by their ids from one array to the next.

use crate::error::{Error, Result, require};
use crate::memory::Buffer;
use crate::scene::NOBODY;

/// Matches the ids that have left an index with those that have come to one. Bodies that stay put are never sorted.
#[derive(Default)]
pub struct Renumbering {
    /// Ids and their old indices.
    departures: Buffer<(u32, u32)>,
    /// Ids and their new indices.
    arrivals: Buffer<(u32, u32)>,
    origins: Buffer<u32>,
}

impl Renumbering {
    pub fn clear(&mut self) {
        self.departures.clear();
        self.arrivals.clear();
    }

    /// Notes that an index no longer holds the body that had this id.
    pub fn depart(&mut self, id: u32, index: usize) -> Result<()> {
        self.departures.push((id, index as u32))
    }

    /// Notes that an index holds a body that was not there before.
    pub fn arrive(&mut self, id: u32, index: usize) -> Result<()> {
        self.arrivals.push((id, index as u32))
    }

    pub fn is_empty(&self) -> bool {
        self.departures.is_empty() && self.arrivals.is_empty()
    }

    /// Finds the old index of each of `count` bodies. `old_id` is asked only for those that stayed put.
    pub fn solve(&mut self, count: usize, old_id: impl Fn(usize) -> u32) -> Result<()> {
        self.origins.clear();
        self.origins.extend(0..count as u32)?;
        for list in [&mut self.departures, &mut self.arrivals] {
            list.sort_unstable();
        }

        let (mut previous, mut any_new_id) = (0, false);
        for &(id, index) in self.arrivals.iter() {
            require(id == 0 || id != previous, Error::DuplicateId)?;
            let origin = index_of(&self.departures, id);
            any_new_id |= id != 0 && origin.is_none();
            self.origins[index as usize] = origin.unwrap_or(NOBODY);
            previous = id;
        }
        // The old ids were unique, so only one that is new can be that of a body that stayed.
        let mut stayed = (0..count).filter(|&index| self.origins[index] == index as u32);
        let clash = any_new_id && stayed.any(|index| index_of(&self.arrivals, old_id(index)).is_some());
        require(!clash, Error::DuplicateId)
    }

    /// For each body, its old index or [`NOBODY`].
    pub fn origins(&self) -> &[u32] {
        &self.origins
    }

    /// The index and origin of each body that did not stay put.
    pub fn moves(&self) -> impl Iterator<Item = (usize, u32)> {
        self.arrivals.iter().map(|&(_, index)| (index as usize, self.origins[index as usize]))
    }
}

/// Looks an id up in a sorted list. Zero is no id.
fn index_of(list: &[(u32, u32)], id: u32) -> Option<u32> {
    list.binary_search_by_key(&id, |&(id, _)| id).ok().filter(|_| id != 0).map(|place| list[place].1)
}
