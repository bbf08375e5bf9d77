//! Moving parts of an array's items into lanes and back, by index.
//!
//! Both are unrolled in place, so the rows of a record that a kernel never reads are not loaded.

use super::{Lanes, MAX_LANES, Record, gather_with, scatter_with};

/// Gives the index of the item in each lane.
pub trait LaneIndex: Fn(usize) -> u32 + Copy {}

impl<T: Fn(usize) -> u32 + Copy> LaneIndex for T {}

/// Takes up to one index a lane from a list, and repeats the last in the lanes that are left.
#[inline(always)]
pub fn padded<F: Lanes>(indices: &[u32]) -> impl LaneIndex + use<F> {
    let mut all = [indices[indices.len() - 1]; MAX_LANES];
    if indices.len() == F::LEN {
        all[..F::LEN].copy_from_slice(indices);
    } else {
        all[..indices.len()].copy_from_slice(indices);
    }
    #[inline(always)]
    move |lane| all[lane]
}

/// Brings `part` of the item at `at(lane)` into each lane.
#[inline(always)]
pub fn gather<R: Record, T>(items: &[T], at: impl LaneIndex, part: impl Fn(&T) -> &R::In<f32>) -> R {
    let at = checked::<R::Number>(at, items.len());
    gather_with(
        #[inline(always)]
        |lane| part(&items[at[lane]]),
    )
}

/// Writes each lane to `part` of the item at `at(lane)`. If lanes share an index, any of them may win.
#[inline(always)]
pub fn scatter<R: Record, T>(all: R, items: &mut [T], at: impl LaneIndex, part: impl Fn(&mut T) -> &mut R::In<f32>) {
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
fn checked<F: Lanes>(at: impl LaneIndex, length: usize) -> [usize; MAX_LANES] {
    let mut indices = [0; MAX_LANES];
    for (lane, index) in indices[..F::LEN].iter_mut().enumerate() {
        *index = at(lane) as usize;
        assert!(*index < length, "each index names an item");
    }
    indices
}
