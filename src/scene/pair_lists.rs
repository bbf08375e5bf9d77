//! The difference of two sets of pairs, in linear time.

use crate::error::Result;
use crate::memory::Buffer;

const END: u32 = u32::MAX;

/// Pairs of slots, in a linked list for each lesser slot.
#[derive(Default)]
pub struct PairLists {
    heads: Buffer<u32>,
    /// A pair's greater slot, and the place of the next pair.
    links: Buffer<[u32; 2]>,
    /// By slot, the last lesser one that was seen with it.
    seen: Buffer<u32>,
}

impl PairLists {
    /// Takes the `known` pairs out of `pairs`, which are left in no order.
    pub fn subtract(
        &mut self,
        pairs: &mut Buffer<[u32; 2]>,
        known: impl Iterator<Item = [u32; 2]>,
        slots: usize,
    ) -> Result<()> {
        self.heads.refill(slots, END)?;
        self.seen.refill(slots, END)?;
        self.links.clear();
        // The known pairs go in last, so they come first in each list.
        pairs.iter().copied().chain(known).try_for_each(|[a, b]| {
            let next = core::mem::replace(&mut self.heads[a.min(b) as usize], self.links.len() as u32);
            self.links.push([a.max(b), next])
        })?;
        let (found, mut kept) = (pairs.len(), 0);
        for (lesser, &(mut place)) in (0..).zip(self.heads.iter()) {
            while let Some(&[greater, next]) = self.links.get(place as usize) {
                if core::mem::replace(&mut self.seen[greater as usize], lesser) != lesser && (place as usize) < found {
                    pairs[kept] = [lesser, greater];
                    kept += 1;
                }
                place = next;
            }
        }
        pairs.truncate(kept);
        Ok(())
    }
}
