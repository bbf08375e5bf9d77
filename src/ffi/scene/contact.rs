//! The contacts of the last step.

use libc::c_int;

use super::handle::Handle;
use super::{KlScene2D, KlScene3D};
use crate::error::contained;
use crate::ffi::entry::answer;
use crate::ffi::pointer::OutList;
use crate::math::{D2, D3};
use crate::sync::{Abi, KlContact2D, KlContact3D, export_contact};

unsafe fn list<D: Abi>(scene: *const Handle<D>, out: *mut D::Contact, capacity: c_int) -> c_int {
    answer(|| {
        let (handle, mut out) = unsafe { (Handle::borrow(scene)?, OutList::new(out, capacity)?) };
        let scene = &handle.memory.scene;
        contained(|| {
            scene.contacts(&mut |contact| out.push(export_contact(scene, contact)));
            Ok(out.count())
        })
    })
}

/// The contacts of the last step, those of sleeping bodies and sensors included, with the impulses of the whole step.
/// The manifolds are those from its start. Read them before the next stage or update.
///
/// Returns how many there are, and writes at most capacity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneContacts3D(
    scene: *const KlScene3D,
    contacts: *mut KlContact3D,
    capacity: c_int,
) -> c_int {
    unsafe { list::<D3>(scene.cast(), contacts, capacity) }
}

/// The 2D twin of klSceneContacts3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneContacts2D(
    scene: *const KlScene2D,
    contacts: *mut KlContact2D,
    capacity: c_int,
) -> c_int {
    unsafe { list::<D2>(scene.cast(), contacts, capacity) }
}
