//! Structs that grow from release to release, and so start with their size.

use core::mem::offset_of;

use super::{KlSettings2D, KlSettings3D};
use crate::error::{Error, Result, require};
use crate::ffi::pointer::{items, read};
use crate::sync::{KlCharacter2D, KlCharacter3D, KlLayout};

/// No struct will grow past this, so a greater size was never set.
const MAX_SIZE: usize = 1024;

/// A struct that starts with its size, and gains members at its end.
///
/// # Safety
///
/// Any bits are a value of it.
pub unsafe trait Growing: Copy + Default {
    /// The sizes that it had in earlier releases.
    const RELEASED_SIZES: &[usize];

    /// Gives the members that an earlier release lacks.
    fn unset() -> Self {
        Self::default()
    }
}

/// The size of a struct of two pointer-sized members and some words.
const fn size_with(words: usize) -> usize {
    2 * size_of::<usize>() + words * size_of::<u32>()
}

// SAFETY: Its members are numbers, raw pointers and optional function pointers.
unsafe impl Growing for KlSettings3D {
    const RELEASED_SIZES: &[usize] = &[size_with(10), offset_of!(Self, workers)];
}

// SAFETY: Likewise.
unsafe impl Growing for KlSettings2D {
    const RELEASED_SIZES: &[usize] = &[size_with(10), offset_of!(Self, workers)];
}

// SAFETY: Likewise.
unsafe impl Growing for KlLayout {
    const RELEASED_SIZES: &[usize] = &[size_with(16)];

    fn unset() -> Self {
        Self::empty(0)
    }
}

// SAFETY: Likewise.
unsafe impl Growing for KlCharacter3D {
    const RELEASED_SIZES: &[usize] = &[];
}

// SAFETY: Likewise.
unsafe impl Growing for KlCharacter2D {
    const RELEASED_SIZES: &[usize] = &[];
}

/// How many bytes the caller's struct shares with ours. It may come from an older header or a newer one.
fn shared_size<T: Growing>(size: usize) -> Result<usize> {
    let is_possible = T::RELEASED_SIZES.contains(&size) || (size_of::<T>()..=MAX_SIZE).contains(&size);
    require(is_possible, Error::Layout).map(|()| size.min(size_of::<T>()))
}

/// Copies a struct in. Members that this release does not know must be zero. The pointer must be null, or
/// valid for as many bytes as the struct says that it has.
pub unsafe fn read_sized<T: Growing>(pointer: *const T) -> Result<T> {
    // SAFETY: The struct starts with its size.
    let size = unsafe { read(pointer.cast()) }?;
    let shared = shared_size::<T>(size)?;
    // SAFETY: The caller vouches for that size.
    let (known, unknown) = unsafe { items(pointer.cast::<u8>(), size) }?.split_at(shared);
    require(unknown.iter().all(|&byte| byte == 0), Error::Reserved)?;
    let mut value = T::unset();
    // SAFETY: `known` is no longer than a `T`, and any bits are one.
    unsafe { known.as_ptr().copy_to_nonoverlapping((&raw mut value).cast(), shared) };
    Ok(value)
}

/// Fills in a struct of `size` bytes, with zero in the members that this release does not know. The pointer must
/// be null, or valid for that many.
pub unsafe fn write_sized<T: Growing>(pointer: *mut T, size: usize, value: T) -> Result<()> {
    require(!pointer.is_null(), Error::Null)?;
    let (bytes, shared) = (pointer.cast::<u8>(), shared_size::<T>(size)?);
    // SAFETY: It is not null, so the caller vouches for `size` bytes. `shared` is within both that and a `T`.
    unsafe {
        bytes.copy_from_nonoverlapping((&raw const value).cast(), shared);
        bytes.add(shared).write_bytes(0, size - shared);
    }
    Ok(())
}
