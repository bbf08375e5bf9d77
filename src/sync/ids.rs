//! Follows bodies by their ids from one array to the next.

use crate::error::{Error, Result, require};
use crate::memory::Buffer;
use crate::scene::NO_BODY;
use crate::sort::ShellSort;

/// Up to this many new ids are each compared with all the old ones, which is quick, and more are searched for.
const FEW_IDS: usize = 16;

/// A body that has come to an index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arrival {
    pub id: u32,
    pub index: u32,
    /// Its slot in the scene, or [`NO_BODY`] if it is new.
    pub slot: u32,
}

/// Matches the ids that have left an index with those that have come to one. Bodies that stay put are never sorted.
#[derive(Default)]
pub struct Renumbering {
    /// Ids and their slots. A match takes the slot out.
    departures: Buffer<(u32, u32)>,
    arrivals: Buffer<Arrival>,
    new_ids: Buffer<u32>,
}

impl Renumbering {
    pub fn clear(&mut self) {
        self.departures.clear();
        self.arrivals.clear();
    }

    /// Notes that the body with this id and slot is no longer at its index. Call it by rising index.
    pub fn depart(&mut self, id: u32, slot: u32) -> Result<()> {
        self.departures.push((id, slot))
    }

    /// Notes that an index holds a body that was not there before. Call it by rising index.
    pub fn arrive(&mut self, id: u32, index: u32) -> Result<()> {
        self.arrivals.push(Arrival { id, index, slot: NO_BODY })
    }

    /// Finds the slot of each body that has arrived, given the id that each index had.
    pub fn solve(&mut self, old_ids: &[u32]) -> Result<()> {
        // Erasing or inserting a body shifts all that follow it, and those need no sorting either.
        let mut shifted = 0;
        for (arrival, (id, slot)) in self.arrivals.iter_mut().rev().zip(self.departures.iter_mut().rev()) {
            if arrival.id != *id || *id == 0 {
                break;
            }
            (arrival.slot, shifted) = (core::mem::replace(slot, NO_BODY), shifted + 1);
        }
        let (arrivals, departures) = (self.arrivals.len() - shifted, self.departures.len() - shifted);
        let (arrivals, departures) = (&mut self.arrivals[..arrivals], &mut self.departures[..departures]);
        arrivals.shell_sort_by(Ord::cmp);
        departures.shell_sort_by(Ord::cmp);

        self.new_ids.clear();
        let mut previous = 0;
        for arrival in arrivals.iter_mut().filter(|arrival| arrival.id != 0) {
            require(core::mem::replace(&mut previous, arrival.id) != arrival.id, Error::DuplicateId)?;
            match departures.binary_search_by_key(&arrival.id, |&(id, _)| id) {
                Ok(place) => arrival.slot = core::mem::replace(&mut departures[place].1, NO_BODY),
                Err(_) => self.new_ids.push(arrival.id)?,
            }
        }
        // The old ids were unique, so only one that seems new can be that of another body.
        let clash = match self.new_ids.len() {
            ..=FEW_IDS => self.new_ids.iter().any(|id| old_ids.contains(id)),
            _ => old_ids.iter().any(|id| self.new_ids.binary_search(id).is_ok()),
        };
        require(!clash, Error::DuplicateId)
    }

    /// The slots of the bodies that have left the array.
    pub fn removed(&self) -> impl Iterator<Item = u32> {
        self.departures.iter().map(|&(_, slot)| slot).filter(|&slot| slot != NO_BODY)
    }

    /// The bodies that are at a new index.
    pub fn arrivals(&self) -> &[Arrival] {
        &self.arrivals
    }
}
