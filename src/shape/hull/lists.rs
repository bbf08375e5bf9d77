//! Many short lists of indices in two flat arrays.

use crate::error::Result;
use crate::memory::Buffer;

/// A list of indices for each of a run of keys.
#[derive(Debug)]
pub struct IndexLists {
    /// Where each list starts in `items`, and last where they all end.
    starts: Buffer<u32>,
    items: Buffer<u32>,
}

impl IndexLists {
    /// A copy.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { starts: self.starts.try_clone()?, items: self.items.try_clone()? })
    }

    /// Groups pairs of a key below `keys` and an item. The items of one key keep their order.
    pub fn group(keys: usize, pairs: &[[u32; 2]]) -> Result<Self> {
        let (mut starts, mut items) = (Buffer::filled(keys + 1, 0)?, Buffer::filled(pairs.len(), 0)?);
        for &[key, _] in pairs {
            starts[key as usize] += 1;
        }
        for key in 0..keys {
            starts[key + 1] += starts[key];
        }
        for &[key, item] in pairs.iter().rev() {
            starts[key as usize] -= 1;
            items[starts[key as usize] as usize] = item;
        }
        Ok(Self { starts, items })
    }

    /// The list of one key.
    #[inline(always)]
    pub fn get(&self, key: usize) -> &[u32] {
        &self.items[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
