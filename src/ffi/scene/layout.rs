//! Where the members of a body lie in the engine's own struct.

use libc::c_int;

use super::sized::write_sized;
use crate::ffi::entry::answer;
use crate::sync::KlLayout;

/// Starts a layout with no stride, no options, and every member absent. structSize is sizeof(KlLayout). Returns 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klLayoutInit(layout: *mut KlLayout, structSize: usize) -> c_int {
    answer(|| unsafe { write_sized(layout, structSize, KlLayout::empty(structSize)) }.map(|()| 0))
}
