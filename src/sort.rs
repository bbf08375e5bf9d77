//! A sort for lists that are short or seldom sorted.
//!
//! `sort_unstable` is quicker on long ones, but adds 5 to 15 KB to the library for each type and order. Lists of `u32`,
//! `u64` and `(u64, u32)` in their natural order already have a copy of it to share.

use core::cmp::Ordering;

/// Ciura, "Best Increments for the Average Case of Shellsort" (2001), and from there on each 2.25 times the last.
const GAPS: [usize; 18] =
    [1, 4, 10, 23, 57, 132, 301, 701, 1577, 3548, 7983, 17_961, 40_412, 90_927, 204_585, 460_316, 1_035_711, 2_330_349];

/// Shellsort. Like `sort_unstable`, it may reorder items that tie.
pub trait ShellSort<T> {
    /// Sorts by a comparison.
    fn shell_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Sorts by rising key.
    #[inline]
    fn shell_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.shell_sort_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> ShellSort<T> for [T] {
    #[inline(never)]
    fn shell_sort_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for &gap in gaps(self.len()).iter().rev() {
            for mut place in gap..self.len() {
                while place >= gap && compare(&self[place], &self[place - gap]).is_lt() {
                    self.swap(place, place - gap);
                    place -= gap;
                }
            }
        }
    }
}

#[inline(never)]
fn gaps(length: usize) -> &'static [usize] {
    &GAPS[..GAPS.iter().take_while(|&&gap| gap < length).count()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shell_sort_agrees_with_the_standard_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in (0..60).chain([1000, 50_000]) {
            let mut items: Vec<_> = (0..length).map(|_| random.u32(..=length)).collect();
            let mut expected = items.clone();
            expected.sort_unstable();
            items.shell_sort_by_key(|&item| item);
            assert_eq!(items, expected);
        }
    }
}
