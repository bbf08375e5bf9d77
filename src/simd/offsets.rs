//! Indices that many passes gather and scatter by. They are checked, and turned into byte offsets, only once.

use core::marker::PhantomData;
use core::ops::Range;
use core::ptr;

use super::gather::{transpose_in, transpose_out};
use super::{Lanes, MAX_LANES, Record};
use crate::error::Result;
use crate::memory::Buffer;

/// Rows of four indices into an array of `T`.
pub struct OffsetTable<T> {
    rows: Buffer<[u32; 4]>,
    /// No index in each column is greater.
    greatest: [u32; 4],
    item: PhantomData<T>,
}

impl<T> Default for OffsetTable<T> {
    fn default() -> Self {
        Self { rows: Buffer::new(), greatest: [0; 4], item: PhantomData }
    }
}

impl<T> OffsetTable<T> {
    /// Makes it so many rows of zeros.
    pub fn reset(&mut self, length: usize) -> Result<()> {
        self.rows.refill(length, [0; 4]).map(|()| self.greatest = [0; 4])
    }

    /// Sets a row.
    #[inline(always)]
    pub fn set(&mut self, row: usize, indices: [u32; 4]) {
        self.greatest = core::array::from_fn(|column| self.greatest[column].max(indices[column]));
        self.rows[row] = indices.map(|index| index.wrapping_mul(size_of::<T>() as u32));
    }

    /// Some of its rows.
    pub fn rows(&self, range: Range<usize>) -> Offsets<'_, T> {
        let greatest = self.greatest.into_iter().fold(0, u32::max);
        assert!(greatest.checked_mul(size_of::<T>() as u32).is_some(), "no offset has wrapped");
        Offsets { rows: &self.rows[range], greatest: greatest as usize, item: PhantomData }
    }
}

/// Rows of an [`OffsetTable`].
#[derive(Clone, Copy)]
pub struct Offsets<'a, T> {
    rows: &'a [[u32; 4]],
    greatest: usize,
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
    pub fn gather<R: Record<In<f32> = T>>(self, column: usize, items: &[T]) -> R {
        assert!(self.greatest < items.len(), "each index names an item");
        let mut sources = [ptr::null(); MAX_LANES];
        for (lane, source) in sources[..R::Number::LEN].iter_mut().enumerate() {
            *source = items.as_ptr().wrapping_byte_add(self.rows[lane][column] as usize).cast();
        }
        // SAFETY: Each offset is that of an index no greater than `greatest`, so it is that of an item.
        unsafe { transpose_in(&sources) }
    }

    /// Writes each row's lane to the item that a column names. If lanes share one, any of them may win.
    #[inline(always)]
    pub fn scatter<R: Record<In<f32> = T>>(self, all: R, column: usize, items: &mut [T]) {
        assert!(self.greatest < items.len(), "each index names an item");
        let (start, mut targets) = (items.as_mut_ptr(), [ptr::null_mut(); MAX_LANES]);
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
        table.reset(1).unwrap();
        table.set(0, [0, 0, 2, 0]);
        table.rows(0..1).gather::<[f32; 4]>(2, &[[0.0; 4]; 2]);
    }
}
