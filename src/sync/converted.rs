//! What the scene keeps of each body under a layout that converts.

use super::abi::Abi;
use super::body::Fault;
use super::conversion::{Conversion, Precise};
use super::foreign::ForeignBody;
use crate::error::{Error, Result};
use crate::memory::Buffer;
use crate::scene::Body;
use crate::simd::Shared;

/// By slot, the raw bytes of a body's members as the last call left them, and its conversion. Under other layouts it is
/// empty.
#[derive(Default)]
pub struct ConvertedBodies<D: Abi> {
    packed: Buffer<u8>,
    packed_size: usize,
    conversions: Buffer<Conversion<D>>,
}

impl<D: Abi> ConvertedBodies<D> {
    /// Makes room for so many slots. If their size has changed, their contents mean nothing.
    pub fn resize(&mut self, slots: usize, packed_size: usize) -> Result<()> {
        self.packed_size = packed_size;
        self.packed.resize(slots.checked_mul(packed_size).ok_or(Error::Memory)?, 0)?;
        self.conversions.resize(if packed_size == 0 { 0 } else { slots }, Conversion::default())
    }

    /// Takes the bytes of a body that is new or has changed, or is missing, and puts a valid one in the core's terms.
    /// `was_valid` says that the slot has held the same body, read through the same layout.
    #[inline(never)]
    pub fn put(
        &mut self,
        slot: u32,
        foreign: Option<ForeignBody<D>>,
        checked: &mut Result<Body<D>, Fault>,
        was_valid: bool,
    ) {
        let Some((kept, packed)) = self.get_mut(slot) else { return };
        let Some(foreign) = foreign else { return packed.fill(0) };
        if let Ok(body) = checked {
            match Conversion::new(foreign.layout, foreign.centre_of_mass(), body) {
                Ok(mut conversion) => {
                    if was_valid {
                        body.state = conversion.keep_unedited(kept, &foreign, packed);
                    }
                    *kept = conversion;
                }
                Err(fault) => *checked = Err(fault),
            }
        }
        foreign.copy_to(packed);
    }

    /// Gives a body that has just been put the state that a snapshot has for it, if it has one.
    pub fn resume(&mut self, slot: u32, checked: &mut Result<Body<D>, Fault>, precise: Option<&Precise<D>>) {
        if let (Ok(body), Some(&precise)) = (checked, precise) {
            self.conversions[slot as usize].resume(precise);
            body.state = precise.state;
        }
    }

    #[inline(always)]
    pub fn packed(&self, slot: u32) -> &[u8] {
        &self.packed[slot as usize * self.packed_size..][..self.packed_size]
    }

    /// A body's conversion, if the layout has them.
    #[inline(always)]
    pub fn get(&self, slot: u32) -> Option<&Conversion<D>> {
        self.conversions.get(slot as usize)
    }

    /// The same bodies, for the parts of a job.
    pub fn share(&mut self) -> SharedConversions<'_, D> {
        let (packed, conversions) = (Shared::new(&mut self.packed), Shared::new(&mut self.conversions));
        SharedConversions { packed, packed_size: self.packed_size, conversions }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, slot: u32) -> Option<(&mut Conversion<D>, &mut [u8])> {
        let conversion = self.conversions.get_mut(slot as usize)?;
        Some((conversion, &mut self.packed[slot as usize * self.packed_size..][..self.packed_size]))
    }
}

/// [`ConvertedBodies`], for the parts of a job that each have other slots.
pub struct SharedConversions<'a, D: Abi> {
    packed: Shared<'a, u8>,
    packed_size: usize,
    conversions: Shared<'a, Conversion<D>>,
}

impl<D: Abi> SharedConversions<'_, D> {
    /// # Safety
    ///
    /// See [`Shared::alias`].
    #[inline(always)]
    pub unsafe fn alias(&self) -> SharedConversions<'_, D> {
        // SAFETY: The caller vouches for it.
        unsafe { SharedConversions { packed: self.packed.alias(), conversions: self.conversions.alias(), ..*self } }
    }

    #[inline(always)]
    pub fn packed(&mut self, slot: u32) -> &[u8] {
        let start = slot as usize * self.packed_size;
        self.packed.slice(start..start + self.packed_size)
    }

    /// The layout must convert.
    #[inline(always)]
    pub fn get_mut(&mut self, slot: u32) -> (&mut Conversion<D>, &mut [u8]) {
        let start = slot as usize * self.packed_size;
        (&mut self.conversions[slot as usize], self.packed.slice(start..start + self.packed_size))
    }
}
