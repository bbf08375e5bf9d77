//! Keeps the contacts, each in a place that does not change while it lasts.

use crate::dynamics::{Dynamics, PersistentManifold};
use crate::error::{Error, Result, require};
use crate::memory::Buffer;
use crate::simd::Record;

/// The end of a chain. The contact there has no points, and pads the solver's lanes.
pub const NO_CONTACT: u32 = 0;
/// Takes what idle lanes write.
pub const SCRAP: u32 = 1;

/// The contacts. Those of one pair of bodies form a chain, and so do the free places.
#[derive(Default)]
pub struct Pool<D: Dynamics> {
    pub contacts: Buffer<PersistentManifold<D>>,
    next: Buffer<u32>,
    free: u32,
    most: usize,
}

impl<D: Dynamics> Pool<D> {
    /// Readies the pool to hold up to `most` contacts.
    pub fn open(&mut self, most: usize) -> Result<()> {
        self.most = most;
        let length = self.next.len().max(SCRAP as usize + 1);
        self.contacts.resize(length, PersistentManifold::zero())?;
        self.next.resize(length, NO_CONTACT)
    }

    /// Puts a contact at the head of `chain`.
    pub fn add(&mut self, chain: &mut u32, contact: PersistentManifold<D>) -> Result<()> {
        if self.free == NO_CONTACT {
            require(self.next.len() < self.most, Error::Limit)?;
            self.contacts.push(contact)?;
            self.next.push(NO_CONTACT)?;
            self.free = self.next.len() as u32 - 1;
        }
        let place = self.free as usize;
        self.contacts[place] = contact;
        (self.free, self.next[place], *chain) = (self.next[place], *chain, place as u32);
        Ok(())
    }

    /// Frees every contact of a chain.
    pub fn release(&mut self, chain: &mut u32) {
        while *chain != NO_CONTACT {
            let place = *chain as usize;
            (*chain, self.next[place], self.free) = (self.next[place], self.free, place as u32);
        }
    }

    /// The places of a chain's contacts.
    #[inline(always)]
    pub fn chain(&self, mut place: u32) -> impl Iterator<Item = u32> {
        core::iter::from_fn(move || {
            let this = (place != NO_CONTACT).then_some(place)?;
            place = self.next[this as usize];
            Some(this)
        })
    }

    /// Applies `change` to each contact of a chain.
    pub fn change_chain(&mut self, mut place: u32, change: impl Fn(&mut PersistentManifold<D>)) {
        while place != NO_CONTACT {
            change(&mut self.contacts[place as usize]);
            place = self.next[place as usize];
        }
    }

    /// Forgets every contact, and keeps the memory.
    pub fn clear(&mut self) {
        self.contacts.clear();
        self.next.clear();
        self.free = NO_CONTACT;
    }
}
