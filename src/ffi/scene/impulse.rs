//! An impulse on a body in the engine's own struct.

use libc::{c_int, c_void};

use super::handle::Handle;
use super::{KlScene2D, KlScene3D};
use crate::error::contained;
use crate::ffi::entry::answer;
use crate::ffi::pointer::{checked_index, vector};
use crate::math::{D2, D3};
use crate::sync::{Abi, apply_impulse_at};

unsafe fn push<D: Abi>(
    scene: *mut Handle<D>,
    bodies: *mut c_void,
    count: c_int,
    index: c_int,
    impulse: *const f32,
    point: *const f32,
) -> c_int {
    // SAFETY: The export's caller vouches for the pointers, and the scene is not null once it has given its array.
    answer(|| unsafe {
        let array = Handle::array(scene, bodies, count)?;
        let index = checked_index(index, array.len())?;
        contained(|| apply_impulse_at(&array, index, vector(impulse)?, vector(point)?))?;
        (*scene).memory.cache.name(index as u32);
        Ok(0)
    })
}

/// klApplyImpulse3D for the body at an index, through the scene's layout. It needs no klSceneChanged3D.
///
/// Returns 0, KL_ERROR_INDEX, or the error of an invalid body, which it leaves as it was.
///
/// cbindgen:ptrs-as-arrays=[[impulse;3], [point;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneApplyImpulse3D(
    scene: *mut KlScene3D,
    bodies: *mut c_void,
    count: c_int,
    index: c_int,
    impulse: *const f32,
    point: *const f32,
) -> c_int {
    unsafe { push::<D3>(scene.cast(), bodies, count, index, impulse, point) }
}

/// The 2D twin of klSceneApplyImpulse3D.
///
/// cbindgen:ptrs-as-arrays=[[impulse;2], [point;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneApplyImpulse2D(
    scene: *mut KlScene2D,
    bodies: *mut c_void,
    count: c_int,
    index: c_int,
    impulse: *const f32,
    point: *const f32,
) -> c_int {
    unsafe { push::<D2>(scene.cast(), bodies, count, index, impulse, point) }
}
