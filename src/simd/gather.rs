//! Moving parts of an array's items into lanes and back, by index.
//!
//! A step does this in dozens of places. They all share one routine for each width, which keeps builds quick. Only the
//! innermost loops have theirs inline.

use core::mem::MaybeUninit;

use super::{Lanes, MAX_LANES, Record, Row, gather_with, scatter_with};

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
pub fn gather<R: Record, T: Record<Number = f32>>(items: &[T], at: &[u32], part: impl Fn(&T) -> &R::In<f32>) -> R {
    let mut all = MaybeUninit::<R>::uninit();
    let (addresses, length) = (Addresses::of(items, at, part), size_of::<R>() / size_of::<R::Number>());
    // SAFETY: The addresses are of `items`. A record is an array of its numbers, and all of them are written.
    unsafe {
        transpose_in::<R::Number>(items.as_ptr().cast(), addresses, all.as_mut_ptr().cast(), length);
        all.assume_init()
    }
}

/// Writes each lane to `part` of the item at `at[lane]`. If lanes share an index, any of them may win.
#[inline(always)]
pub fn scatter<R: Record, T: Record<Number = f32>>(
    all: &R,
    items: &mut [T],
    at: &[u32],
    part: impl Fn(&T) -> &R::In<f32>,
) {
    let addresses = Addresses::of(items, at, part);
    // SAFETY: The addresses are of `items`, and of a part that is `R` with one lane.
    unsafe { transpose_out(items.as_mut_ptr().cast(), addresses, all.numbers()) };
}

/// [`gather`] for whole items, unrolled in place: for the innermost loops.
#[inline(always)]
pub fn gather_inline<R: Record>(items: &[R::In<f32>], at: &[u32]) -> R {
    let at = checked::<R::Number>(at, items.len());
    gather_with(
        // SAFETY: `checked` has found each index in range.
        #[inline(always)]
        |lane| unsafe { items.get_unchecked(at[lane] as usize) },
    )
}

/// [`scatter`] for whole items, unrolled in place.
#[inline(always)]
pub fn scatter_inline<R: Record>(all: R, items: &mut [R::In<f32>], at: &[u32]) {
    let at = checked::<R::Number>(at, items.len());
    scatter_with(
        all,
        items,
        // SAFETY: `checked` has found each index in range.
        #[inline(always)]
        |items, lane| unsafe { items.get_unchecked_mut(at[lane] as usize) },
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

/// Where each lane's numbers are, among the floats of an array.
#[derive(Clone, Copy)]
struct Addresses<'a> {
    at: &'a [u32],
    items: usize,
    stride: usize,
    offset: usize,
}

impl<'a> Addresses<'a> {
    #[inline(always)]
    fn of<T: Record, P>(items: &[T], at: &'a [u32], part: impl Fn(&T) -> &P) -> Self {
        const { assert!(size_of::<P>() >= size_of::<Row>(), "a record that goes through lanes fills a row") };
        let item = T::zero();
        let offset = (&raw const *part(&item)).addr().wrapping_sub((&raw const item).addr());
        assert!(offset < size_of::<T>() && offset + size_of::<P>() <= size_of::<T>(), "the part is within the item");
        Self { at, items: items.len(), stride: size_of::<T>() / size_of::<f32>(), offset: offset / size_of::<f32>() }
    }

    /// The first float of each lane's item. Indices were often just written one by one, so a wide read would stall.
    #[inline(always)]
    fn starts<F: Lanes>(&self) -> [usize; MAX_LANES] {
        let mut starts = [0; MAX_LANES];
        for (start, &index) in starts.iter_mut().zip(&self.at[..F::LEN]) {
            assert!((index as usize) < self.items, "each index names an item");
            *start = index as usize * self.stride;
        }
        starts
    }
}

/// The start of each row of `length` numbers. If that is no multiple of four, the last row overlaps the one before.
#[inline(always)]
fn rows(length: usize) -> impl Iterator<Item = usize> {
    (0..length.div_ceil(4)).map(move |row| (4 * row).min(length - 4))
}

/// `addresses` must have been made for the array at `floats` and a part of `length` numbers, for which `columns` has room.
#[inline(always)]
unsafe fn transpose_in<F: Lanes>(floats: *const f32, addresses: Addresses, columns: *mut F, length: usize) {
    F::out_of_line(
        #[inline(always)]
        move || {
            let starts = addresses.starts::<F>();
            for start in rows(length) {
                let first = floats.wrapping_add(addresses.offset + start);
                let row = F::from_rows(
                    // SAFETY: `starts` has checked the item, and `Addresses::of` that the part, and so the row, is within it.
                    #[inline(always)]
                    |lane| unsafe { first.add(starts[lane]).cast::<Row>().read() },
                );
                // SAFETY: The row ends within `length`.
                unsafe { columns.add(start).cast::<[F; 4]>().write(row) };
            }
        },
    );
}

/// `addresses` must have been made for the array at `floats` and a part as long as `columns`.
#[inline(always)]
unsafe fn transpose_out<F: Lanes>(floats: *mut f32, addresses: Addresses, columns: &[F]) {
    F::out_of_line(
        #[inline(always)]
        move || {
            let starts = addresses.starts::<F>();
            for start in rows(columns.len()) {
                let first = floats.wrapping_add(addresses.offset + start);
                // SAFETY: The row ends within `columns`.
                let row = unsafe { columns.as_ptr().add(start).cast::<[F; 4]>().read() };
                F::to_rows(
                    row,
                    // SAFETY: `starts` has checked the item, and `Addresses::of` that the part, and so the row, is within it.
                    #[inline(always)]
                    |lane, row| unsafe { first.add(starts[lane]).cast::<Row>().write(row) },
                );
            }
        },
    );
}
