//! Indices that many passes gather and scatter by. They are checked, and turned into byte offsets, only once.

use core::marker::PhantomData;
use core::ops::Range;
use core::ptr;

use super::gather::{transpose_in, transpose_out};
use super::{Lanes, MAX_LANES, Record, Shared};
use crate::error::{Error, Result, require};
use crate::memory::Buffer;

/// Rows of four indices into an array of `T`.
pub struct OffsetTable<T> {
    rows: Buffer<[u32; 4]>,
    /// Every index is less. It never falls, as rows are left from one use to the next.
    limit: usize,
    item: PhantomData<T>,
}

impl<T> Default for OffsetTable<T> {
    fn default() -> Self {
        Self { rows: Buffer::new(), limit: 1, item: PhantomData }
    }
}

impl<T> OffsetTable<T> {
    /// Lends so many rows to be set, to indices among so many items. No shorter array can be used with it again.
    pub fn open(&mut self, length: usize, items: usize) -> Result<OffsetRows<'_, T>> {
        require(items.checked_mul(size_of::<T>()).is_some_and(|size| u32::try_from(size).is_ok()), Error::Limit)?;
        self.limit = self.limit.max(items);
        self.rows.resize(length.max(self.rows.len()), [0; 4])?;
        Ok(OffsetRows { rows: Shared::new(&mut self.rows), limit: self.limit as u32, item: PhantomData })
    }

    /// Some of its rows.
    #[inline]
    pub fn rows(&self, range: Range<usize>) -> Offsets<'_, T> {
        Offsets { rows: &self.rows[range], limit: self.limit, item: PhantomData }
    }
}

/// The rows of an [`OffsetTable`], to be set.
pub struct OffsetRows<'a, T> {
    rows: Shared<'a, [u32; 4]>,
    limit: u32,
    item: PhantomData<T>,
}

impl<T> OffsetRows<'_, T> {
    /// # Safety
    ///
    /// See [`Shared::alias`].
    pub unsafe fn alias(&self) -> OffsetRows<'_, T> {
        // SAFETY: The caller vouches for it.
        OffsetRows { rows: unsafe { self.rows.alias() }, limit: self.limit, item: PhantomData }
    }

    /// Whether a row has these indices, which are among the items.
    #[inline(always)]
    pub fn has(&self, row: usize, indices: [u32; 4]) -> bool {
        self.rows[row] == indices.map(|index| index.wrapping_mul(size_of::<T>() as u32))
    }

    /// Sets a row.
    #[inline(always)]
    pub fn set(&mut self, row: usize, indices: [u32; 4]) {
        assert!(indices.iter().fold(true, |all, &index| all & (index < self.limit)), "each index names an item");
        self.rows[row] = indices.map(|index| index * size_of::<T>() as u32);
    }
}

/// Rows of an [`OffsetTable`].
#[derive(Clone, Copy)]
pub struct Offsets<'a, T> {
    rows: &'a [[u32; 4]],
    limit: usize,
    item: PhantomData<T>,
}

impl<T: Record<Number = f32>> Offsets<'_, T> {
    /// The rows for one set of lanes.
    #[inline(always)]
    pub fn lanes<F: Lanes>(self, number: usize) -> Self {
        Self { rows: &self.rows[number * F::LEN..][..F::LEN], ..self }
    }

    /// Brings the item that a column names into each row's lane.
    #[inline(always)]
    pub fn gather<R: Record<In<f32> = T>>(self, column: usize, items: &Shared<T>) -> R {
        assert!(self.limit <= items.len(), "each index names an item");
        let mut sources = [ptr::null(); MAX_LANES];
        for (lane, source) in sources[..R::Number::LEN].iter_mut().enumerate() {
            *source = items.start().wrapping_byte_add(self.rows[lane][column] as usize).cast_const().cast();
        }
        // SAFETY: Each offset is that of an index below `limit`, so it is that of an item.
        unsafe { transpose_in(&sources) }
    }

    /// Writes each row's lane to the item that a column names. If lanes share one, any of them may win.
    #[inline(always)]
    pub fn scatter<R: Record<In<f32> = T>>(self, all: R, column: usize, items: &mut Shared<T>) {
        assert!(self.limit <= items.len(), "each index names an item");
        let (start, mut targets) = (items.start(), [ptr::null_mut(); MAX_LANES]);
        for (lane, target) in targets[..R::Number::LEN].iter_mut().enumerate() {
            *target = start.wrapping_byte_add(self.rows[lane][column] as usize).cast();
        }
        // SAFETY: As in `gather`, and an item is all floats.
        unsafe { transpose_out(all, &targets) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "each index names an item"]
    fn index_past_the_end_is_refused() {
        let mut table = OffsetTable::<[f32; 4]>::default();
        table.open(1, 3).unwrap().set(0, [0, 0, 2, 0]);
        table.rows(0..1).gather::<[f32; 4]>(2, &Shared::new(&mut [[0.0; 4]; 2]));
    }

    #[test]
    #[should_panic = "each index names an item"]
    fn index_past_the_limit_is_refused() {
        OffsetTable::<[f32; 4]>::default().open(1, 2).unwrap().set(0, [0, 0, 2, 0]);
    }
}
