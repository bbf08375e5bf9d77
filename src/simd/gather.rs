//! Moving parts of an array's items into lanes and back, by index.
//!
//! Both are unrolled in place, so the rows of a record that a kernel never reads are not loaded.

use core::ptr;

use super::{Items, ItemsMut, Lanes, MAX_LANES, Record, Row};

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
pub fn gather<R: Record, T>(
    items: &(impl Items<Item = T> + ?Sized),
    at: impl LaneIndex,
    part: impl Fn(&T) -> &R::In<f32>,
) -> R {
    let mut sources = [ptr::null(); MAX_LANES];
    // Indices are checked one by one: taking them out of a vector would compete with the transposes for shuffles.
    for (lane, source) in sources[..R::Number::LEN].iter_mut().enumerate() {
        // SAFETY: The address is that of an item.
        *source = ptr::from_ref(part(unsafe { &*items.address(at(lane) as usize) })).cast();
    }
    // SAFETY: Each lane's pointer is to a record within `items`.
    unsafe { transpose_in(&sources) }
}

/// Writes each lane to `part` of the item at `at(lane)`. If lanes share an index, any of them may win.
#[inline(always)]
pub fn scatter<R: Record, T: Record<Number = f32>>(
    all: R,
    items: &mut impl ItemsMut<Item = T>,
    at: impl LaneIndex,
    part: impl Fn(&mut T) -> &mut R::In<f32>,
) {
    let (first, mut targets) = (items.address(at(0) as usize).cast_mut(), [ptr::null_mut(); MAX_LANES]);
    // SAFETY: The address is that of an item, which may be written.
    let offset = ptr::from_mut(part(unsafe { &mut *first })).addr().wrapping_sub(first.addr());
    assert!(offset < size_of::<T>() && offset + size_of::<R::In<f32>>() <= size_of::<T>(), "the part is in the item");
    for (lane, target) in targets[..R::Number::LEN].iter_mut().enumerate() {
        *target = items.address(at(lane) as usize).wrapping_byte_add(offset).cast_mut().cast();
    }
    // SAFETY: Each lane's pointer is to a record's length of floats within an item, which is all floats.
    unsafe { transpose_out(all, &targets) }
}

/// Runs `$body` for the start of each row of a record, unrolled so that its numbers can stay in registers. When the
/// length is no multiple of four, the last row overlaps the one before.
macro_rules! each_row {
    ($record:ty, |$start:ident| $body:block) => {
        let length = const {
            let length = size_of::<$record>() / size_of::<f32>();
            assert!(4 <= length && length <= 40, "a record that goes through lanes has 4 to 40 numbers");
            length
        };
        each_row!($record, length, $start, $body, 0 4 8 12 16 20 24 28 32 36);
    };
    ($record:ty, $length:ident, $start:ident, $body:block, $($row:literal)*) => {$(
        if const { $row < size_of::<$record>() / size_of::<f32>() } {
            let $start: usize = if $row + 4 <= $length { $row } else { $length - 4 };
            $body
        }
    )*};
}

/// Unrolled in place, except in a debug build, which would take several times as long to compile.
#[inline(always)]
fn inline_if_optimised<F: Lanes, T>(work: impl FnOnce() -> T) -> T {
    if const { cfg!(debug_assertions) } { F::out_of_line(work) } else { work() }
}

/// # Safety
///
/// Each lane's pointer must be to the numbers of a record.
#[inline(always)]
pub(super) unsafe fn transpose_in<R: Record>(sources: &[*const f32; MAX_LANES]) -> R {
    inline_if_optimised::<R::Number, R>(
        #[inline(always)]
        || {
            let mut all = R::zero();
            each_row!(R::In<f32>, |start| {
                let columns = R::Number::from_rows(
                    #[inline(always)]
                    // SAFETY: The row is within the record.
                    |lane| unsafe { *sources[lane].wrapping_add(start).cast::<Row>() },
                );
                all.numbers_mut()[start..start + 4].copy_from_slice(&columns);
            });
            all
        },
    )
}

/// # Safety
///
/// Each lane's pointer must be to the numbers of a record, which nothing else refers to.
#[inline(always)]
pub(super) unsafe fn transpose_out<R: Record>(all: R, targets: &[*mut f32; MAX_LANES]) {
    inline_if_optimised::<R::Number, ()>(
        #[inline(always)]
        || {
            scatter_rows(
                all,
                #[inline(always)]
                // SAFETY: The row is within the record.
                |lane, start, row| unsafe { *targets[lane].wrapping_add(start).cast::<Row>() = row },
            );
        },
    );
}

/// Gives `put` each row of each lane's record, with the lane and the index of the row's first number.
#[inline(always)]
pub fn scatter_rows<R: Record>(all: R, mut put: impl FnMut(usize, usize, Row)) {
    each_row!(R::In<f32>, |start| {
        R::Number::to_rows(
            *all.numbers()[start..].first_chunk().expect("the row is within the record"),
            #[inline(always)]
            |lane, row| put(lane, start, row),
        );
    });
}
