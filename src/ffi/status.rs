//! The version, the texts of the errors, and the callback that hears of errors that have no return value.

use core::ffi::CStr;
use core::ptr;

use libc::{c_char, c_int, c_void};

use super::codes::*;
use super::entry::{call_back, enter};
use crate::error::Error;
use crate::lock::Mutex;

/// Hears of bad input to a routine of kolari_legacy.h, on the thread that called it. routine is its name.
pub type KlErrorCallback = Option<unsafe extern "C" fn(routine: *const c_char, error: c_int, user: *mut c_void)>;

/// The callback, and its user pointer as an address so that threads can share it.
static LISTENER: Mutex<(KlErrorCallback, usize)> = Mutex::new((None, 0));

/// Tells the callback, if there is one. No lock is held meanwhile, so it may call the library.
#[cold]
pub(super) fn report(routine: &CStr, error: Error) {
    let (callback, user) = *LISTENER.lock();
    if let Some(callback) = callback {
        // SAFETY: The host gave this function and its user pointer to be called so, and the name ends in a zero.
        call_back(|| unsafe { callback(routine.as_ptr(), code(error), ptr::with_exposed_provenance_mut(user)) });
    }
}

/// The version of the library that is linked, in the form of KOLARI_VERSION. Any at least as new as the header will do.
#[unsafe(no_mangle)]
pub extern "C" fn klVersion() -> c_int {
    KOLARI_VERSION
}

/// An error code in English. The text is never null, and lasts as long as the library is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn klErrorText(error: c_int) -> *const c_char {
    let text = match error {
        0.. => c"no error",
        KL_ERROR_NULL => c"a pointer that is needed is null",
        KL_ERROR_NOT_FINITE => c"a number is NaN, infinite or beyond 1e18",
        KL_ERROR_RANGE => c"a number is out of range, such as a negative size or a zero quaternion",
        KL_ERROR_KIND => {
            c"a joint's or a shape's kind is unknown, absent from this dimension, or not that of its geometry"
        }
        KL_ERROR_RESERVED => c"a reserved word or an unknown flag is set: zero the struct first",
        KL_ERROR_INDEX => c"an index is out of range",
        KL_ERROR_DEGENERATE => c"the geometry has no volume (no area, in 2D)",
        KL_ERROR_UNSUPPORTED => c"there is no answer for these kinds of shape, such as two planes",
        KL_ERROR_MOVING_MESH => c"a mesh has no mass: give a moving body a compound of convex shapes",
        KL_ERROR_LAYOUT => c"the body layout or a structSize cannot be right",
        KL_ERROR_DUPLICATE_ID => c"two bodies, or two joints, have the same id",
        KL_ERROR_LIMIT => c"there are more points, triangles, bodies, joints or contacts than the limit",
        KL_ERROR_MEMORY => c"out of memory",
        KL_ERROR_IN_USE => c"the allocator cannot change while a scene or geometry exists",
        KL_ERROR_INTERNAL => c"a fault in kolari itself: please report it",
        KL_ERROR_SNAPSHOT => c"the snapshot is cut short, damaged, of a newer format, or for other bodies or joints",
        _ => c"unknown error code",
    };
    text.as_ptr()
}

/// Sets the one function that hears of bad input to the routines of kolari_legacy.h, which have no error code to
/// return. Null, the default, hears nothing. Any thread may call this at any time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSetErrorCallback(callback: KlErrorCallback, user: *mut c_void) {
    enter(|| *LISTENER.lock() = (callback, user.expose_provenance()));
}
