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
        |lane| part(&items[at[lane]]),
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
        |items, lane| part(&mut items[at[lane]]),
    );
}

/// The index of each lane, checked once for all the rows. They are compared one by one: taking them out of a vector
/// afterwards would compete with the transposes for the shuffle units.
#[inline(always)]
fn checked<F: Lanes>(at: &[u32], length: usize) -> [usize; MAX_LANES] {
    let mut indices = [0; MAX_LANES];
    for (index, &given) in indices.iter_mut().zip(&at[..F::LEN]) {
        *index = given as usize;
        assert!(*index < length, "each index names an item");
    }
    indices
}
