//! Joints.

use libc::{c_int, c_void};

use super::handle::{Handle, Memory};
use super::{KlScene2D, KlScene3D};
use crate::error::{Error, Result, contained};
use crate::ffi::codes::code;
use crate::ffi::entry::answer;
use crate::ffi::pointer::{Out, OutList, checked_index, items, length, vector};
use crate::math::{D2, D3};
use crate::sync::{Abi, JointStruct, KL_MAX_JOINTS, KlJoint2D, KlJoint3D, KlJointState2D, KlJointState3D, new_joint};

const _: () = assert!(KL_MAX_JOINTS as usize == crate::scene::MAX_JOINTS);

unsafe fn init<D: Abi>(
    joint: *mut D::Joint,
    kind: c_int,
    scene: *const Handle<D>,
    (bodies, count): (*const c_void, c_int),
    [first, second]: [c_int; 2],
    [anchor1, anchor2, x, y]: [*const f32; 4],
) -> c_int {
    // SAFETY: The export's caller vouches for the pointers.
    answer(|| unsafe {
        let (out, array) = (Out::new(joint)?, Handle::array(scene, bodies, count)?);
        let body = |index: c_int| (index != -1).then(|| checked_index(index, array.len())).transpose();
        let optional = |pointer: *const f32| -> Result<_> { (!pointer.is_null()).then(|| vector(pointer)).transpose() };
        let (anchor, axes) = (vector(anchor1)?, [optional(x)?, optional(y)?]);
        out.write(new_joint(
            kind,
            &array,
            [body(first)?, body(second)?],
            [anchor, optional(anchor2)?.unwrap_or(anchor)],
            axes,
        )?);
        Ok(0)
    })
}

/// Fills in a joint of one of the named kinds, between two bodies as they now stand. Either index may be -1, the world.
/// Both frames get the same world axes, the bodies' ids are copied, and the rest is zero. The scene is only asked for its
/// layout.
///
/// The points and axes are in the world. A null anchor2 is anchor1, and a null xAxis is the world's. A null yAxis is the
/// world's y made square to x, or else its z. The axes need not be of unit length.
///
/// Returns 0, KL_ERROR_KIND, KL_ERROR_INDEX, KL_ERROR_RANGE for a body with itself, or KL_ERROR_DEGENERATE for an axis
/// that is zero or two that are parallel.
///
/// cbindgen:ptrs-as-arrays=[[anchor1;3], [anchor2;3], [xAxis;3], [yAxis;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klJointInit3D(
    joint: *mut KlJoint3D,
    kind: c_int,
    scene: *const KlScene3D,
    bodies: *const c_void,
    count: c_int,
    first: c_int,
    second: c_int,
    anchor1: *const f32,
    anchor2: *const f32,
    xAxis: *const f32,
    yAxis: *const f32,
) -> c_int {
    unsafe { init::<D3>(joint, kind, scene.cast(), (bodies, count), [first, second], [anchor1, anchor2, xAxis, yAxis]) }
}

/// The 2D twin of klJointInit3D.
///
/// cbindgen:ptrs-as-arrays=[[anchor1;2], [anchor2;2], [xAxis;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klJointInit2D(
    joint: *mut KlJoint2D,
    kind: c_int,
    scene: *const KlScene2D,
    bodies: *const c_void,
    count: c_int,
    first: c_int,
    second: c_int,
    anchor1: *const f32,
    anchor2: *const f32,
    xAxis: *const f32,
) -> c_int {
    let vectors = [anchor1, anchor2, xAxis, core::ptr::null()];
    unsafe { init::<D2>(joint, kind, scene.cast(), (bodies, count), [first, second], vectors) }
}

unsafe fn set<D: Abi>(scene: *mut Handle<D>, joints: *const D::Joint, count: c_int) -> c_int {
    answer(|| {
        // SAFETY: The export's caller vouches for the pointers, and that nothing else is using the scene.
        let (handle, list) = unsafe { (scene.as_mut().ok_or(Error::Null)?, items(joints, length(count)?)?) };
        let Memory { scene, joints, .. } = &mut handle.memory;
        contained(|| joints.load(list, scene)).map(|()| 0)
    })
}

/// Gives a scene its list of joints, of which it keeps a copy. Call it whenever the list changes: every frame is cheap,
/// and wakes only the bodies of joints that were added, changed or removed. Only klStep3D solves joints, but all pair
/// finding heeds KL_JOINT_COLLIDE.
///
/// Returns 0. After an error the old list stays: KL_ERROR_RANGE for a lower above its upper, a negative hertz or force,
/// or a body joined to itself; KL_ERROR_DUPLICATE_ID; KL_ERROR_LIMIT. A body that is not there is no error yet: see
/// KlJointState3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneSetJoints3D(scene: *mut KlScene3D, joints: *const KlJoint3D, count: c_int) -> c_int {
    unsafe { set::<D3>(scene.cast(), joints, count) }
}

/// The 2D twin of klSceneSetJoints3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneSetJoints2D(scene: *mut KlScene2D, joints: *const KlJoint2D, count: c_int) -> c_int {
    unsafe { set::<D2>(scene.cast(), joints, count) }
}

unsafe fn list_states<D: Abi>(
    scene: *const Handle<D>,
    out: *mut <D::Joint as JointStruct<D>>::State,
    capacity: c_int,
) -> c_int {
    answer(|| {
        // SAFETY: The export's caller vouches for the pointers.
        let (scene, out) = unsafe { (&Handle::borrow(scene)?.memory.scene, OutList::new(out, capacity)?) };
        let states = (0..scene.joint_count()).take(length(capacity)?).map(|place| scene.joint_state(place));
        out.fill(states.map(|state| D::Joint::state(&state, state.error.map_or(0, code))));
        Ok(scene.joint_count() as c_int)
    })
}

/// The state of each joint, in the order of the list. Returns how many there are, and writes at most capacity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneJointStates3D(
    scene: *const KlScene3D,
    states: *mut KlJointState3D,
    capacity: c_int,
) -> c_int {
    unsafe { list_states::<D3>(scene.cast(), states, capacity) }
}

/// The 2D twin of klSceneJointStates3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneJointStates2D(
    scene: *const KlScene2D,
    states: *mut KlJointState2D,
    capacity: c_int,
) -> c_int {
    unsafe { list_states::<D2>(scene.cast(), states, capacity) }
}
