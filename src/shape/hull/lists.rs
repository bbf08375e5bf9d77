//! Many short lists of indices in two flat arrays.

use crate::error::Result;
use crate::memory::Buffer;

/// A list of indices for each of a run of keys.
#[derive(Debug)]
pub struct Lists {
    /// Where each list starts in `items`, and last where they all end.
    starts: Buffer<u32>,
    items: Buffer<u32>,
}

impl Lists {
    /// A copy.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { starts: self.starts.try_clone()?, items: self.items.try_clone()? })
    }

    /// The list of one key.
    #[inline(always)]
    pub fn get(&self, key: usize) -> &[u32] {
        &self.items[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
