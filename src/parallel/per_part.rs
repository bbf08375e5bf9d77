//! Working memory for each part of a job.

use super::{Padded, Part, Team};
use crate::error::Result;
use crate::memory::Buffer;

/// A `T` for each part. The first is in place, so a scene that has one worker allocates nothing for it.
#[derive(Default)]
pub struct PerPart<T> {
    pub(super) first: T,
    pub(super) rest: Buffer<Padded<T>>,
    /// How many of the rest the last job used.
    used: usize,
}

impl<T: Default> PerPart<T> {
    /// Makes it one for each of so many parts.
    #[inline]
    pub(super) fn resize(&mut self, count: usize) -> Result<()> {
        self.rest.extend((self.rest.len() + 1..count).map(|_| Padded::default()))?;
        self.used = count - 1;
        Ok(())
    }
}

impl<T> PerPart<T> {
    /// Those of the last job, in the order of its parts.
    #[inline]
    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut T> {
        let (first, rest) = self.split_first();
        core::iter::once(first).chain(rest)
    }

    /// The first of those.
    #[inline]
    pub fn first(&mut self) -> &mut T {
        &mut self.first
    }

    /// The first of those, and the rest.
    #[inline]
    pub fn split_first(&mut self) -> (&mut T, impl DoubleEndedIterator<Item = &mut T>) {
        (&mut self.first, self.rest[..self.used].iter_mut().map(|Padded(own)| own))
    }
}

/// Working memory for a job whose parts each list some numbers.
#[derive(Default)]
pub struct Lists(PerPart<Buffer<u32>>);

impl Lists {
    /// Runs such a job, and gives the lists joined in the order of the parts.
    #[inline(never)]
    pub fn collect(
        &mut self,
        team: Team,
        parts: usize,
        job: &(dyn Fn(Part, &mut Buffer<u32>) -> Result<()> + Sync),
    ) -> Result<&mut [u32]> {
        team.run_with(parts, &mut self.0, &|part, list| {
            list.clear();
            job(part, list)
        })?;
        let (all, mut rest) = self.0.split_first();
        rest.try_for_each(|list| all.extend_from_slice(list)).map(|()| &mut all[..])
    }
}
