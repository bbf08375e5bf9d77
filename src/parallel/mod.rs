//! Running the stages of a step on several threads.
//!
//! One thread *leads*: it runs the step, and cuts each large loop into a *job* of [`Part`]s. The others help. A part is
//! meant for one worker, so that its data stays in that core's cache, but whoever is free takes it. So nobody ever waits
//! for a thread that has not started.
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

    /// Its share of a range, which is cut only at multiples of `unit` from its start.
    #[inline]
    pub fn share(self, all: Range<usize>, unit: usize) -> Range<usize> {
        if self.count == 1 {
            return all;
        }
        let units = all.len().div_ceil(unit) as u64;
        let cut = |number: usize| all.end.min(all.start + (units * number as u64 / self.count as u64) as usize * unit);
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
