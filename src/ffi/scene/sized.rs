//! Structs that may grow in a later release, and so start with their size.

use crate::error::{Error, Result, require};
use crate::ffi::pointer::{Out, items, read};

/// No struct will grow past this, so a greater size was never set.
const MAX_SIZE: usize = 1024;

/// How many bytes the caller's struct has beyond ours. It may come from a newer header, and there is no older one.
fn surplus<T>(size: usize) -> Result<usize> {
    require((size_of::<T>()..=MAX_SIZE).contains(&size), Error::Layout).map(|()| size - size_of::<T>())
}

/// Copies a struct in. Members that this release does not know must be zero. The pointer must be null, or
/// valid for as many bytes as the struct says that it has.
pub unsafe fn read_sized<T: Copy>(pointer: *const T) -> Result<T> {
    // SAFETY: The struct starts with its size.
    let surplus = surplus::<T>(unsafe { read(pointer.cast()) }?)?;
    // SAFETY: Its size covers a `T` and the surplus.
    let unknown = unsafe { items(pointer.add(1).cast::<u8>(), surplus) }?;
    require(unknown.iter().all(|&byte| byte == 0), Error::Reserved)?;
    // SAFETY: Its size covers a `T`.
    unsafe { read(pointer) }
}

/// Fills in a struct of `size` bytes, with zero in the members that this release does not know. The pointer must
/// be null, or valid for that many.
pub unsafe fn write_sized<T>(pointer: *mut T, size: usize, value: T) -> Result<()> {
    // SAFETY: Nothing is written unless `size` covers a `T`.
    let (out, surplus) = (unsafe { Out::new(pointer) }?, surplus::<T>(size)?);
    out.write(value);
    // SAFETY: It is not null, and `size` covers a `T` and the surplus.
    unsafe { pointer.add(1).cast::<u8>().write_bytes(0, surplus) };
    Ok(())
}
