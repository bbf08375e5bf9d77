//! Following the engine when it adds, removes and reorders bodies.

use super::description::NOBODY;
use crate::error::Result;
use crate::memory::Buffer;

/// A new order for an array, as the moves that bring it about.
#[derive(Default)]
pub struct Permutation {
    /// For each old index, the new one or [`NOBODY`].
    pub destinations: Buffer<u32>,
    swaps: Buffer<[u32; 2]>,
    newcomers: Buffer<u32>,
    /// Where each old item is, and which old item each place has, while the swaps are worked out.
    places: Buffer<[u32; 2]>,
    length: usize,
}

impl Permutation {
    /// Plans for an array of `before` items to have, at each index, the item from `origins[index]`.
    #[inline(never)]
    pub fn plan(&mut self, before: usize, origins: &[u32]) -> Result<()> {
        self.length = origins.len();
        self.destinations.refill(before, NOBODY)?;
        self.swaps.clear();
        self.newcomers.clear();
        self.places.clear();
        self.places.extend((0..before.max(origins.len()) as u32).map(|index| [index; 2]))?;
        for (index, &origin) in (0..).zip(origins) {
            if origin == NOBODY {
                self.newcomers.push(index)?;
                continue;
            }
            self.destinations[origin as usize] = index;
            let (from, displaced) = (self.places[origin as usize][0], self.places[index as usize][1]);
            if from != index {
                self.swaps.push([from, index])?;
                self.places[displaced as usize][0] = from;
                self.places[from as usize][1] = displaced;
            }
        }
        Ok(())
    }

    /// Reorders `items`, and makes the new ones `blank`.
    pub fn apply<T: Copy>(&self, items: &mut Buffer<T>, blank: T) -> Result<()> {
        items.resize(self.places.len(), blank)?;
        self.swaps.iter().for_each(|&[from, to]| items.swap(from as usize, to as usize));
        self.newcomers.iter().for_each(|&index| items[index as usize] = blank);
        items.truncate(self.length);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn each_item_arrives_from_its_origin(order in Just((0..24).collect::<Vec<u32>>()).prop_shuffle(), before in 0..24_u32, after in 0..24_usize) {
            let origins: Vec<u32> = order[..after].iter().map(|&origin| if origin < before { origin } else { NOBODY }).collect();
            let (mut shuffle, mut items) = (Permutation::default(), Buffer::collect(0..before).unwrap());
            shuffle.plan(items.len(), &origins).unwrap();
            shuffle.apply(&mut items, NOBODY).unwrap();
            prop_assert_eq!(&items[..], &origins[..]);
        }
    }
}
