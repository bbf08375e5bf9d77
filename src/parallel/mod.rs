//! Running the stages of a step on several threads.
//!
//! One thread *leads*: it runs the step, and cuts each large loop into a *job* of [`Part`]s. The others help. Each worker
//! is offered the same share of every job, so that its data stays in that core's cache, and one that runs out of parts
//! steals the last of another's. So nobody waits for a thread that has not started, nor long for one that is slow.
//!
//! No part writes what another reads or writes, and what the parts list is joined in their order. That is why neither
//! their number nor their timing shows in a result.

mod board;
mod per_part;
mod team;
#[cfg(test)]
mod tests;
#[cfg(feature = "std")]
mod threads;
mod workers;

use core::ops::Range;

pub use per_part::{Lists, PerPart};
pub use team::Team;
pub use workers::{MAX_WORKERS, Runner, Workers};

use crate::simd::MAX_LANES;

/// Where a worker's share is cut into parts, in eighths. Those that are stolen first are the smallest.
const CUTS: [u64; 4] = [0, 4, 6, 7];

/// One of the pieces of a job.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    /// Which it is.
    pub number: usize,
    /// How many there are.
    pub count: usize,
}

impl Part {
    /// All of a job.
    pub const WHOLE: Self = Self { number: 0, count: 1 };

    /// How many parts a job for so many workers has.
    #[inline]
    pub fn count_for(workers: usize) -> usize {
        if workers == 1 { 1 } else { workers * CUTS.len() }
    }

    /// Its share of a range, which is cut only at multiples of `unit` from its start.
    #[inline]
    pub fn share(self, all: Range<usize>, unit: usize) -> Range<usize> {
        if self.count == 1 {
            return all;
        }
        let eighths = |number: usize| 8 * (number / CUTS.len()) as u64 + CUTS[number % CUTS.len()];
        let units = all.len().div_ceil(unit) as u64;
        let cut = |number| all.end.min(all.start + (units * eighths(number) / eighths(self.count)) as usize * unit);
        cut(self.number)..cut(self.number + 1)
    }

    /// Its share of so many items, in whole sets of lanes.
    #[inline]
    pub fn range(self, count: usize) -> Range<usize> {
        self.share(0..count, MAX_LANES)
    }

    /// Its share of a list.
    #[inline]
    pub fn of<T>(self, items: &[T]) -> &[T] {
        &items[self.range(items.len())]
    }
}

/// A value on cache lines of its own. Some CPUs fetch them in pairs.
#[derive(Default)]
#[repr(align(128))]
struct Padded<T>(T);
