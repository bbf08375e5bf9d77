//! Moving parts of an array's items into lanes and back, by index.
//!
//! Both are unrolled in place, so the rows of a record that a kernel never reads are not loaded.

use super::{Lanes, MAX_LANES, Record, gather_with, scatter_with};

/// The indices of up to one item a lane, with the last repeated to fill the lanes.
#[inline(always)]
pub fn padded<F: Lanes>(indices: &[u32]) -> [u32; MAX_LANES] {
    let mut all = [indices[indices.len() - 1]; MAX_LANES];
    if indices.len() == F::LEN {
        all[..F::LEN].copy_from_slice(indices);
    } else {
        all[..indices.len()].copy_from_slice(indices);
    }
    all
}

/// Brings `part` of the item at `at[lane]` into each lane.
#[inline(always)]
pub fn gather<R: Record, T>(items: &[T], at: &[u32], part: impl Fn(&T) -> &R::In<f32>) -> R {
    let at = checked::<R::Number>(at, items.len());
    gather_with(
        #[inline(always)]
        // SAFETY: The index has been checked.
        |lane| part(unsafe { items.get_unchecked(at[lane] as usize) }),
    )
}

/// Writes each lane to `part` of the item at `at[lane]`. If lanes share an index, any of them may win.
#[inline(always)]
pub fn scatter<R: Record, T>(all: R, items: &mut [T], at: &[u32], part: impl Fn(&mut T) -> &mut R::In<f32>) {
    let at = checked::<R::Number>(at, items.len());
    scatter_with(
        all,
        items,
        #[inline(always)]
        // SAFETY: The index has been checked.
        |items, lane| part(unsafe { items.get_unchecked_mut(at[lane] as usize) }),
    );
}

/// The index of each lane, which must be below `length`. One comparison checks them all.
#[inline(always)]
fn checked<F: Lanes>(at: &[u32], length: usize) -> &[u32] {
    let (at, length) = (&at[..F::LEN], u32::try_from(length).unwrap_or(u32::MAX));
    let mut beyond = false;
    for &index in at {
        beyond |= index >= length;
    }
    assert!(!beyond, "each index names an item");
    at
}
