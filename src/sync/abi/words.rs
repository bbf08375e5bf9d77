//! C structs as arrays of 32-bit words.

use core::slice;

use super::{KlBody2D, KlBody3D, KlShape2D, KlShape3D};

/// A struct that can be read and written word by word. It may hold a pointer, which rules out `bytemuck::Pod`.
///
/// # Safety
///
/// It has no padding, is aligned to a word at least, and any bits are a value of it.
pub unsafe trait Words: Copy {
    /// Its words.
    #[inline(always)]
    fn words(&self) -> &[u32] {
        // SAFETY: By the trait's contract, every byte is initialised and the alignment is enough.
        unsafe { slice::from_raw_parts((&raw const *self).cast(), size_of::<Self>() / 4) }
    }

    /// Its words, to change. A pointer that is written this way must not be followed.
    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u32] {
        // SAFETY: As above, and whatever is written leaves a valid value.
        unsafe { slice::from_raw_parts_mut((&raw mut *self).cast(), size_of::<Self>() / 4) }
    }
}

/// Implements [`Words`] for a `repr(C)` struct of floats, integers and one pointer.
macro_rules! words {
    ($($name:ty: $count:literal),*) => {$(
        // SAFETY: The members add up to the whole size, so there is no padding.
        unsafe impl Words for $name {}
        const _: () = assert!(size_of::<$name>() == 4 * $count + size_of::<usize>());
    )*};
}
words!(KlShape2D: 8, KlShape3D: 12, KlBody2D: 30, KlBody3D: 54);

/// Compares without a branch. A NaN equals itself.
#[inline(always)]
pub fn same_bits<T: Words>(a: &T, b: &T) -> bool {
    a.words().iter().zip(b.words()).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
}
