//! Buffers that notice a stray write, and what every answer must satisfy.

use std::{ptr, slice};

use kolari::ffi::{KL_ERROR_INTERNAL, KL_ERROR_SNAPSHOT};

use super::input::shown;

/// Floats of this byte are NaN, so an answer that is left unwritten fails too.
const UNWRITTEN: u8 = 0xff;
/// The guards on each side, in items.
const GUARDS: usize = 4;

/// Room for an answer, between guards. `T` is one of the C types, which have no padding and allow any bits.
pub struct Output<T>(Vec<T>);

impl<T: Copy + Default> Output<T> {
    pub fn new(capacity: usize) -> Self {
        let mut items = vec![T::default(); capacity + 2 * GUARDS];
        unsafe { ptr::write_bytes(items.as_mut_ptr(), UNWRITTEN, items.len()) };
        Self(items)
    }

    /// For an argument that is both read and written.
    pub fn holding(items: &[T]) -> Self {
        let mut output = Self::new(items.len());
        output.0[GUARDS..][..items.len()].copy_from_slice(items);
        output
    }

    pub fn pointer(&mut self) -> *mut T {
        self.0.as_mut_ptr().wrapping_add(GUARDS)
    }

    pub fn capacity(&self) -> i32 {
        (self.0.len() - 2 * GUARDS) as i32
    }

    /// As many of `count` items as fit, or none if it is an error code. Nothing else may have been written.
    #[track_caller]
    pub fn written(&self, count: i32) -> &[T] {
        let (before, rest) = self.0.split_at(GUARDS);
        let (items, after) = rest.split_at(status(count).clamp(0, self.capacity()) as usize);
        assert!(is_unwritten(before) && is_unwritten(after), "a stray write");
        items
    }

    pub fn all(&self) -> &[T] {
        self.written(self.capacity())
    }

    /// The one answer of a call that gives it unless it fails.
    #[track_caller]
    pub fn unless_failed(&self, code: i32) -> Option<T> {
        self.written((status(code) >= 0).into()).first().copied()
    }
}

fn is_unwritten<T>(items: &[T]) -> bool {
    let bytes = bytes_of(items);
    // Each byte equals the next: one memcmp, where a loop would be instrumented for coverage.
    bytes[0] == UNWRITTEN && bytes[1..] == bytes[..bytes.len() - 1]
}

/// For comparisons in which NaN equals itself.
pub fn bytes_of<T: ?Sized>(value: &T) -> &[u8] {
    unsafe { slice::from_raw_parts(ptr::from_ref(value).cast(), size_of_val(value)) }
}

/// A return value, which must be an answer or an error that is the caller's.
#[track_caller]
pub fn status(code: i32) -> i32 {
    assert!(code > KL_ERROR_INTERNAL || code == KL_ERROR_SNAPSHOT, "error {code}");
    code
}

#[track_caller]
pub fn assert_finite(numbers: &[f32]) {
    assert!(numbers.iter().all(|number| number.is_finite()), "not finite: {numbers:?}");
}

#[track_caller]
pub fn assert_unit(normal: &[f32]) {
    let square: f32 = shown("normal", normal).iter().map(|x| x * x).sum();
    assert!((square - 1.0).abs() < 0.01, "not of unit length: {normal:?}");
}
