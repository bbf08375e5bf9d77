//! The stages of a step, for engines that keep some of their own. No body sleeps in these.

use libc::{c_int, c_void};

use super::handle::{Handle, Memory};
use super::step::time_step;
use super::{KlScene2D, KlScene3D};
use crate::error::{Error, Result};
use crate::ffi::entry::answer;
use crate::ffi::pointer::{OutList, items, length};
use crate::math::{D2, D3, checked_size};
use crate::memory::Buffer;
use crate::parallel::Team;
use crate::sync::{Abi, KlContact2D, KlContact3D, checked_contact, export_contact};

/// Keeps the first `capacity` items that `find` comes upon, and returns how many there were in all.
fn gather<T: Copy>(
    kept: &mut Buffer<T>,
    capacity: c_int,
    find: impl FnOnce(&mut dyn FnMut(&T)) -> Result<()>,
) -> Result<c_int> {
    let (mut count, mut outcome): (c_int, _) = (0, Ok(()));
    kept.clear();
    find(&mut |item| {
        if count < capacity && outcome.is_ok() {
            outcome = kept.push(*item);
        }
        count = count.saturating_add(1);
    })?;
    outcome.map(|()| count)
}

unsafe fn find_pairs<D: Abi>(
    scene: *mut Handle<D>,
    bodies: *const c_void,
    count: c_int,
    margin: f32,
    out: *mut c_int,
    capacity: c_int,
) -> c_int {
    answer(|| unsafe {
        let (margin, out) = (checked_size(margin)?, OutList::new(out.cast::<[c_int; 2]>(), capacity)?);
        Handle::run(scene, bodies, count, |Memory { scene, pairs, .. }, _| {
            let found = gather(pairs, capacity, |visit| scene.find_pairs(margin, &mut |pair| visit(&pair)))?;
            out.fill(pairs.iter().map(|pair| pair.map(u32::cast_signed)));
            Ok(found)
        })
    })
}

/// The broad phase: finds the pairs of bodies whose AABBs are within margin of each other, and maybe some a little
/// further apart. It leaves out invalid bodies, pairs that the filters skip, and pairs of immovable bodies
/// other than a sensor and one that is KL_SENSED.
///
/// Returns how many pairs there are, and writes at most capacity of them, as two indices each. Fails as
/// klStep3D does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klFindPairs3D(
    scene: *mut KlScene3D,
    bodies: *const c_void,
    count: c_int,
    margin: f32,
    pairs: *mut c_int,
    capacity: c_int,
) -> c_int {
    unsafe { find_pairs::<D3>(scene.cast(), bodies, count, margin, pairs, capacity) }
}

/// The 2D twin of klFindPairs3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klFindPairs2D(
    scene: *mut KlScene2D,
    bodies: *const c_void,
    count: c_int,
    margin: f32,
    pairs: *mut c_int,
    capacity: c_int,
) -> c_int {
    unsafe { find_pairs::<D2>(scene.cast(), bodies, count, margin, pairs, capacity) }
}

unsafe fn find_contacts<D: Abi>(
    scene: *mut Handle<D>,
    bodies: *const c_void,
    count: c_int,
    margin: f32,
    out: *mut D::Contact,
    capacity: c_int,
) -> c_int {
    answer(|| unsafe {
        let (margin, out) = (checked_size(margin)?, OutList::new(out, capacity)?);
        Handle::run(scene, bodies, count, |Memory { scene, cache, contacts, .. }, array| {
            let found = gather(contacts, capacity, |visit| scene.find_contacts(margin, &cache.shapes(array), visit))?;
            out.fill(contacts.iter().map(|contact| export_contact(scene, contact)));
            Ok(found)
        })
    })
}

/// Finds every contact within margin among the pairs of klFindPairs3D. The impulses are zero.
///
/// Returns how many contacts there are, and writes at most capacity. Fails as klStep3D does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klFindContacts3D(
    scene: *mut KlScene3D,
    bodies: *const c_void,
    count: c_int,
    margin: f32,
    contacts: *mut KlContact3D,
    capacity: c_int,
) -> c_int {
    unsafe { find_contacts::<D3>(scene.cast(), bodies, count, margin, contacts, capacity) }
}

/// The 2D twin of klFindContacts3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klFindContacts2D(
    scene: *mut KlScene2D,
    bodies: *const c_void,
    count: c_int,
    margin: f32,
    contacts: *mut KlContact2D,
    capacity: c_int,
) -> c_int {
    unsafe { find_contacts::<D2>(scene.cast(), bodies, count, margin, contacts, capacity) }
}

unsafe fn resolve<D: Abi>(
    scene: *mut Handle<D>,
    bodies: *mut c_void,
    count: c_int,
    records: *mut D::Contact,
    record_count: c_int,
    dt: f32,
) -> c_int {
    answer(|| unsafe {
        let (dt, body_count) = (time_step(dt)?, length(count)?);
        let contacts = &mut scene.as_mut().ok_or(Error::Null)?.memory.contacts;
        contacts.clear();
        for record in items(records, length(record_count)?)? {
            contacts.push(checked_contact(record, body_count)?)?;
        }
        Handle::run(scene, bodies, count, |Memory { scene, cache, hook, contacts, .. }, array| {
            scene.resolve(contacts, dt, &cache.shapes(array), &|contact, ids, rule| hook.call(contact, ids, rule))?;
            cache.store(array, scene, false, Team::ALONE)?;
            contacts.iter().enumerate().for_each(|(index, solved)| {
                D::set_impulses(&mut *records.add(index), solved.impulses, solved.friction)
            });
            Ok(cache.fault_count() as c_int)
        })
    })
}

/// Changes the bodies' velocities so that, over the next dt seconds, they bounce, rest and slide at the contacts. It
/// moves nothing. It writes each contact's impulses and friction, which are zero for a sensor or an invalid body, and
/// leave out the gentle push that parts an overlap.
///
/// The contacts may be the engine's own: zero one, then set bodies, and the manifold's normal, count and points. Name
/// a pair's bodies in the same order each time, so that it starts from its last impulses. One of no points is skipped.
///
/// Returns as klStep3D does. A contact that names no body, or one body twice, is KL_ERROR_INDEX.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klResolveContacts3D(
    scene: *mut KlScene3D,
    bodies: *mut c_void,
    count: c_int,
    contacts: *mut KlContact3D,
    contactCount: c_int,
    dt: f32,
) -> c_int {
    unsafe { resolve::<D3>(scene.cast(), bodies, count, contacts, contactCount, dt) }
}

/// The 2D twin of klResolveContacts3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klResolveContacts2D(
    scene: *mut KlScene2D,
    bodies: *mut c_void,
    count: c_int,
    contacts: *mut KlContact2D,
    contactCount: c_int,
    dt: f32,
) -> c_int {
    unsafe { resolve::<D2>(scene.cast(), bodies, count, contacts, contactCount, dt) }
}

unsafe fn integrate<D: Abi>(scene: *mut Handle<D>, bodies: *mut c_void, count: c_int, dt: f32) -> c_int {
    answer(|| unsafe {
        let dt = time_step(dt)?;
        Handle::run(scene, bodies, count, |Memory { scene, cache, .. }, array| {
            scene.integrate(dt)?;
            cache.store(array, scene, true, Team::ALONE)?;
            Ok(cache.fault_count() as c_int)
        })
    })
}

/// Moves and turns the bodies at their velocities for dt seconds, heedless of contacts. Then it adds gravity and the
/// loads to the velocities, for the next klResolveContacts3D to weigh against the contacts. Returns as klStep3D does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klIntegrate3D(scene: *mut KlScene3D, bodies: *mut c_void, count: c_int, dt: f32) -> c_int {
    unsafe { integrate::<D3>(scene.cast(), bodies, count, dt) }
}

/// The 2D twin of klIntegrate3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klIntegrate2D(scene: *mut KlScene2D, bodies: *mut c_void, count: c_int, dt: f32) -> c_int {
    unsafe { integrate::<D2>(scene.cast(), bodies, count, dt) }
}
