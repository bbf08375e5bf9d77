//! The difference of two sets of pairs, in linear time.

use crate::error::Result;
use crate::memory::Buffer;

/// Marks the greater slot of a pair that is known. No slot has this bit.
const KNOWN: u32 = 1 << 31;

/// Pairs of slots, in a list for each lesser slot.
#[derive(Default)]
pub struct PairLists {
    /// The pairs that the broad phase had found before a load, and will not find again.
    pub earlier: Buffer<[u32; 2]>,
    /// By slot: first the end of its list, and then the last lesser slot that was seen with it.
    marks: Buffer<u32>,
    lists: Buffer<[u32; 2]>,
}

impl PairLists {
    /// Adds the earlier pairs to `pairs`, and takes out those that are `known`. The rest are left in no order, each once.
    #[inline(always)]
    pub fn subtract(
        &mut self,
        pairs: &mut Buffer<[u32; 2]>,
        known: impl Iterator<Item = [u32; 2]>,
        slots: usize,
    ) -> Result<()> {
        pairs.iter_mut().for_each(|pair| *pair = [pair[0].min(pair[1]), pair[0].max(pair[1])]);
        pairs.extend(self.earlier.iter().map(|&[a, b]| [a.min(b), a.max(b)]))?;
        pairs.extend(known.map(|[a, b]| [a.min(b), a.max(b) | KNOWN]))?;
        self.keep_unknown(pairs, slots)
    }

    /// A counting sort and a sweep, neither of which branches on a pair.
    #[inline(never)]
    fn keep_unknown(&mut self, pairs: &mut Buffer<[u32; 2]>, slots: usize) -> Result<()> {
        self.marks.refill(slots, 0)?;
        self.lists.resize(pairs.len().max(self.lists.len()), [0; 2])?;
        let (marks, lists, all) = (&mut self.marks[..], &mut self.lists[..pairs.len()], &mut pairs[..]);
        all.iter().for_each(|&[lesser, _]| marks[lesser as usize] += 1);
        marks.iter_mut().fold(0, |start, end| {
            *end += start;
            *end
        });
        // A list is filled from its end, so the known pairs come first in it.
        for &pair in all.iter() {
            marks[pair[0] as usize] -= 1;
            lists[marks[pair[0] as usize] as usize] = pair;
        }
        marks.fill(KNOWN);
        let mut kept = 0;
        for &[lesser, greater] in lists.iter() {
            let is_first = core::mem::replace(&mut marks[(greater & !KNOWN) as usize], lesser) != lesser;
            all[kept] = [lesser, greater];
            kept += usize::from(is_first & (greater < KNOWN));
        }
        pairs.truncate(kept);
        Ok(())
    }
}
