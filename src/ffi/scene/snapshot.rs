//! Snapshots, for rollback and saved games.

use libc::{c_int, c_void};

use super::handle::{Handle, Memory};
use super::{KlScene2D, KlScene3D};
use crate::error::{Error, contained, require};
use crate::ffi::entry::answer;
use crate::ffi::pointer::{items, length};
use crate::math::{D2, D3};
use crate::sync::Abi;

unsafe fn save<D: Abi>(
    scene: *mut Handle<D>,
    bodies: *const c_void,
    count: c_int,
    buffer: *mut c_void,
    capacity: c_int,
) -> c_int {
    answer(|| {
        // SAFETY: The export's caller vouches for the scene and the bodies.
        let (Memory { scene, cache, joints, snapshots, .. }, array) = unsafe { Handle::open(scene, bodies, count) }?;
        let capacity = length(capacity)?;
        require(capacity == 0 || !buffer.is_null(), Error::Null)?;
        let bytes = contained(|| snapshots.save(&array, cache, joints, scene))?;
        if bytes.len() <= capacity {
            // SAFETY: The caller vouches for the capacity, and the bytes are the scene's own.
            unsafe { buffer.cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
        }
        Ok(bytes.len() as c_int)
    })
}

/// Writes a snapshot: all that the scene remembers of these bodies and of its joints, such as contacts, forces and who
/// sleeps. It changes nothing. You may have edited, added or removed bodies since the last step. The bodies, the joints
/// and the settings are yours to keep beside it. It holds no pointers, and has the same bytes on every target,
/// whether or not the scene has rolled back. Its last 8 are a checksum, which covers the poses and velocities too.
///
/// Returns its size, and writes it only if that is at most capacity. So a null buffer and 0 ask for the size. It is
/// KL_ERROR_LAYOUT to save between changing the layout and the next step or update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneSave3D(
    scene: *mut KlScene3D,
    bodies: *const c_void,
    count: c_int,
    buffer: *mut c_void,
    capacity: c_int,
) -> c_int {
    unsafe { save::<D3>(scene.cast(), bodies, count, buffer, capacity) }
}

/// The 2D twin of klSceneSave3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneSave2D(
    scene: *mut KlScene2D,
    bodies: *const c_void,
    count: c_int,
    buffer: *mut c_void,
    capacity: c_int,
) -> c_int {
    unsafe { save::<D2>(scene.cast(), bodies, count, buffer, capacity) }
}

unsafe fn load<D: Abi>(
    scene: *mut Handle<D>,
    bodies: *const c_void,
    count: c_int,
    buffer: *const c_void,
    size: c_int,
) -> c_int {
    answer(|| {
        // SAFETY: The export's caller vouches for the pointers.
        let ((memory, array), bytes) =
            unsafe { (Handle::open(scene, bodies, count)?, items(buffer.cast(), length(size)?)?) };
        let Memory { scene, cache, joints, snapshots, .. } = memory;
        contained(|| snapshots.read(bytes, &array, cache, joints, scene))?;
        contained(|| snapshots.restore(&array, cache, scene)).inspect_err(|_| memory.reset()).map(|()| 0)
    })
}

/// Puts a scene back as it was at a save. It may be any scene, in any process, and of any later release. First give it
/// the settings and the list of joints that it had then, and restore the bodies that you passed to the save, which
/// klSceneChanged3D need not name. Within a release, the same calls then give the same bits, events and contacts as they
/// did after the save. Only the order of klSceneOverlap3D's results may differ.
///
/// Returns 0. Bytes that are cut short, damaged or of a newer format are KL_ERROR_SNAPSHOT, and change nothing. So are
/// those for another count of bodies or joints, other ids, other kinds of shape, or other poses or velocities. Nothing
/// else is compared. The bytes may come from anyone.
///
/// After KL_ERROR_MEMORY the scene is as it was, or as klSceneReset3D leaves it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneLoad3D(
    scene: *mut KlScene3D,
    bodies: *const c_void,
    count: c_int,
    buffer: *const c_void,
    size: c_int,
) -> c_int {
    unsafe { load::<D3>(scene.cast(), bodies, count, buffer, size) }
}

/// The 2D twin of klSceneLoad3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneLoad2D(
    scene: *mut KlScene2D,
    bodies: *const c_void,
    count: c_int,
    buffer: *const c_void,
    size: c_int,
) -> c_int {
    unsafe { load::<D2>(scene.cast(), bodies, count, buffer, size) }
}
