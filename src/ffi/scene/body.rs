//! The ready-made body.

use libc::c_int;

use crate::error::Error;
use crate::ffi::entry::answer;
use crate::ffi::pointer::{Out, read, vector};
use crate::math::{D2, D3};
use crate::sync::{Abi, KlBody2D, KlBody3D, KlShape2D, KlShape3D, apply_impulse, new_body};

unsafe fn init<D: Abi>(body: *mut D::Body, shape: *const D::Shape, density: f32) -> c_int {
    answer(|| unsafe {
        Out::new(body)?.write(new_body::<D>(read(shape)?, density)?);
        Ok(0)
    })
}

/// Fills in a body that is at rest at the origin, unturned, with friction 0.5 and all else zero. Its mass comes from
/// density, and shape.offset is replaced by the one that puts the centre of mass at the body's position. A density
/// of 0 makes it immovable and keeps the offset.
///
/// Returns 0. With a density, a mesh is KL_ERROR_MOVING_MESH, a plane KL_ERROR_UNSUPPORTED, a flat shape
/// KL_ERROR_DEGENERATE, and an inverse mass or inertia beyond 1e18 KL_ERROR_RANGE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klBodyInit3D(body: *mut KlBody3D, shape: *const KlShape3D, density: f32) -> c_int {
    unsafe { init::<D3>(body, shape, density) }
}

/// The 2D twin of klBodyInit3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klBodyInit2D(body: *mut KlBody2D, shape: *const KlShape2D, density: f32) -> c_int {
    unsafe { init::<D2>(body, shape, density) }
}

unsafe fn push<D: Abi>(body: *mut D::Body, impulse: *const f32, point: *const f32) -> c_int {
    answer(|| unsafe {
        let (impulse, point) = (vector(impulse)?, vector(point)?);
        apply_impulse::<D>(body.as_mut().ok_or(Error::Null)?, impulse, point).map(|()| 0)
    })
}

/// Changes a body's velocity and angular velocity at once, as a blow would. The impulse and the point where it acts
/// are in the world. A sleeping body wakes at the next step, and an immovable one is left as it is. Returns 0.
///
/// cbindgen:ptrs-as-arrays=[[impulse;3], [point;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klApplyImpulse3D(body: *mut KlBody3D, impulse: *const f32, point: *const f32) -> c_int {
    unsafe { push::<D3>(body, impulse, point) }
}

/// The 2D twin of klApplyImpulse3D.
///
/// cbindgen:ptrs-as-arrays=[[impulse;2], [point;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klApplyImpulse2D(body: *mut KlBody2D, impulse: *const f32, point: *const f32) -> c_int {
    unsafe { push::<D2>(body, impulse, point) }
}
