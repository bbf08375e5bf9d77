//! Moving parts of an array's items into lanes and back, by index.
//!
//! A step does this in dozens of places. They all share one routine for each width, which keeps the library small and
//! quick to build.

use core::mem::MaybeUninit;

use super::{Lanes, MOST_LANES, Record, Row, floats, floats_mut};

/// The indices of up to one item a lane, with the last repeated to fill the lanes.
#[inline(always)]
pub fn padded<F: Lanes>(indices: &[u32]) -> [u32; MOST_LANES] {
    let mut all = [indices[indices.len() - 1]; MOST_LANES];
    if indices.len() == F::LEN {
        all[..F::LEN].copy_from_slice(indices);
    } else {
        all[..indices.len()].copy_from_slice(indices);
    }
    all
}

/// Brings `part` of the item at `at[lane]` into each lane.
#[inline(always)]
pub fn fetch<R: Record, T: Record<Number = f32>>(items: &[T], at: &[u32], part: impl Fn(&T) -> &R::In<f32>) -> R {
    let mut all = MaybeUninit::<R>::uninit();
    let (places, length) = (Places::of(at, part), size_of::<R>() / size_of::<R::Number>());
    // A record is an array of its numbers, and all of them are written.
    unsafe {
        transpose_in::<R::Number>(floats(items), places, all.as_mut_ptr().cast(), length);
        all.assume_init()
    }
}

/// Writes each lane to `part` of the item at `at[lane]`. If lanes share an index, any of them may win.
#[inline(always)]
pub fn deposit<R: Record, T: Record<Number = f32>>(
    all: &R,
    items: &mut [T],
    at: &[u32],
    part: impl Fn(&T) -> &R::In<f32>,
) {
    unsafe { transpose_out(floats_mut(items), Places::of(at, part), all.numbers()) };
}

/// Where each lane's numbers are, among the floats of an array.
#[derive(Clone, Copy)]
struct Places<'a> {
    at: &'a [u32],
    stride: usize,
    offset: usize,
}

impl<'a> Places<'a> {
    #[inline(always)]
    fn of<T: Record, P>(at: &'a [u32], part: impl Fn(&T) -> &P) -> Self {
        const { assert!(size_of::<P>() >= size_of::<Row>(), "a record that goes through lanes fills a row") };
        let item = T::zero();
        let offset = (&raw const *part(&item)).addr().wrapping_sub((&raw const item).addr());
        assert!(offset < size_of::<T>() && offset + size_of::<P>() <= size_of::<T>(), "the part is within the item");
        Self { at, stride: size_of::<T>() / size_of::<f32>(), offset: offset / size_of::<f32>() }
    }

    /// Checks that the item of each lane is among `floats` floats.
    #[inline(always)]
    fn check<F: Lanes>(&self, floats: usize) -> &'a [u32] {
        let at = &self.at[..F::LEN];
        let last = at.iter().fold(0, |last, &index| index.max(last));
        assert!((u64::from(last) + 1) * self.stride as u64 <= floats as u64, "each index names an item");
        at
    }
}

/// The start of each row of `length` numbers. If that is no multiple of four, the last row overlaps the one before.
#[inline(always)]
fn rows(length: usize) -> impl Iterator<Item = usize> {
    (0..length.div_ceil(4)).map(move |row| (4 * row).min(length - 4))
}

/// `columns` must have room for `length` numbers, which must be the length of the part that `places` was made for.
#[inline(always)]
unsafe fn transpose_in<F: Lanes>(floats: &[f32], places: Places, columns: *mut F, length: usize) {
    F::out_of_line(
        #[inline(always)]
        move || {
            let at = places.check::<F>(floats.len());
            for start in rows(length) {
                let first = floats.as_ptr().wrapping_add(places.offset + start);
                let row = F::from_rows(
                    #[inline(always)]
                    |lane| unsafe { first.add(at[lane] as usize * places.stride).cast::<Row>().read() },
                );
                unsafe { columns.add(start).cast::<[F; 4]>().write(row) };
            }
        },
    );
}

/// `columns` must be as long as the part that `places` was made for.
#[inline(always)]
unsafe fn transpose_out<F: Lanes>(floats: &mut [f32], places: Places, columns: &[F]) {
    F::out_of_line(
        #[inline(always)]
        move || {
            let mut at = [0; MOST_LANES];
            at[..F::LEN].copy_from_slice(places.check::<F>(floats.len()));
            for start in rows(columns.len()) {
                let first = floats.as_mut_ptr().wrapping_add(places.offset + start);
                let row = unsafe { columns.as_ptr().add(start).cast::<[F; 4]>().read() };
                F::to_rows(
                    row,
                    #[inline(always)]
                    |lane, row| unsafe { first.add(at[lane] as usize * places.stride).cast::<Row>().write(row) },
                );
            }
        },
    );
}
