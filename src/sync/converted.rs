//! What the scene keeps of each body under a layout that converts.

use super::abi::Abi;
use super::conversion::Conversion;
use crate::error::{Error, Result};
use crate::memory::Buffer;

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

    #[inline(always)]
    pub fn packed(&self, slot: u32) -> &[u8] {
        &self.packed[slot as usize * self.packed_size..][..self.packed_size]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, slot: u32) -> Option<(&mut Conversion<D>, &mut [u8])> {
        let conversion = self.conversions.get_mut(slot as usize)?;
        Some((conversion, &mut self.packed[slot as usize * self.packed_size..][..self.packed_size]))
    }
}
