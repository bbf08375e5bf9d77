//! The whole step, and what it has to tell.

use libc::{c_char, c_int, c_uint, c_void};

use super::handle::{Handle, Memory};
use super::{KlScene2D, KlScene3D};
use crate::error::{Error, Result, require};
use crate::ffi::codes::code;
use crate::ffi::entry::{answer, enter};
use crate::ffi::pointer::{OutList, checked_index};
use crate::math::{D2, D3, checked_number};
use crate::parallel::Team;
use crate::scene::{ContactHook, Event};
use crate::sync::{Abi, KL_SENSOR};

/// A body that took no part.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlBadBody {
    /// In the array that was passed.
    pub index: c_int,
    /// A KL_ERROR_ code. KL_ERROR_NOT_FINITE may also be about the body's result. klBadMember3D names the member.
    pub error: c_int,
}

/// Two bodies began or ceased to touch.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlEvent {
    /// 1 when they began, 0 when they ceased.
    pub began: c_int,
    /// Their indices in the array of the step. One that has left the array is -1.
    pub bodies: [c_int; 2],
    /// Their ids, which outlast them.
    pub ids: [c_uint; 2],
    /// KL_SENSOR if either is one.
    pub flags: c_uint,
    /// Set to zero.
    pub reserved: [c_uint; 2],
}

impl From<&Event> for KlEvent {
    fn from(event: &Event) -> Self {
        Self {
            began: event.began.into(),
            bodies: event.bodies.map(u32::cast_signed),
            ids: event.ids,
            flags: if event.sensor { KL_SENSOR } else { 0 },
            reserved: [0; 2],
        }
    }
}

pub(super) fn time_step(dt: f32) -> Result<f32> {
    require(checked_number(dt)? > 0.0, Error::Range).map(|()| dt)
}

/// Waking the workers pays from this many bodies that are awake, or from this many times as many to compare.
const MIN_SHARED: [usize; 2] = [256, 16];

unsafe fn step<D: Abi>(scene: *mut Handle<D>, bodies: *mut c_void, count: c_int, dt: f32) -> c_int {
    answer(|| {
        // SAFETY: The export's caller vouches for the scene and the bodies.
        let (dt, (memory, array)) = (time_step(dt)?, unsafe { Handle::open(scene, bodies, count) }?);
        memory.attempt(|Memory { scene, cache, hook, workers, job_system, .. }| {
            let load =
                scene.awake_count() + array.len().saturating_sub(scene.len()) + cache.compared_count() / MIN_SHARED[1];
            let runner = job_system.as_ref().map(|system| system as _);
            let team = if workers.are_several() && load >= MIN_SHARED[0] { workers.team(runner)? } else { Team::ALONE };
            let mut step = |team: Team, hook: ContactHook<D>| {
                team.convene(|team| cache.load(&array, scene, team))?;
                // SAFETY: The array has just been loaded, and the caller vouches that it is writable.
                unsafe {
                    scene.step(dt, &cache.shapes(&array), hook, team)?;
                    team.convene(|team| cache.store(&array, scene, true, team))
                }
            };
            if hook.function.is_some() {
                // SAFETY: It is the hook of the scene's settings.
                step(team, &|contact, ids, rule| unsafe { hook.call(contact, ids, rule) })?;
            } else {
                // Nothing needs the caller's thread, so the workers are called once for all the stages.
                team.convene(|team| step(team, &|_, _, rule| rule))?;
            }
            Ok(cache.fault_count() as c_int)
        })
    })
}

/// Moves count bodies on by dt seconds, with speculative contacts and continuous collision detection. dt must be above
/// zero, and may differ at every step. bodies is an array of KlBody3D, or what the layout describes. Only their
/// positions, orientations and velocities are written, and no pointer to them is kept. Between calls you may change,
/// add, remove and reorder them, without telling the scene unless it has KL_TOLD_CHANGES.
///
/// Returns how many bodies it left as they were because they, or their results, are invalid; klBadBodies3D lists them.
/// After an error, such as KL_ERROR_DUPLICATE_ID, no body has changed. After KL_ERROR_MEMORY, KL_ERROR_INTERNAL or too
/// many contacts (KL_ERROR_LIMIT), the scene is as klSceneReset3D leaves it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klStep3D(scene: *mut KlScene3D, bodies: *mut c_void, count: c_int, dt: f32) -> c_int {
    unsafe { step::<D3>(scene.cast(), bodies, count, dt) }
}

/// The 2D twin of klStep3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klStep2D(scene: *mut KlScene2D, bodies: *mut c_void, count: c_int, dt: f32) -> c_int {
    unsafe { step::<D2>(scene.cast(), bodies, count, dt) }
}

unsafe fn bad_bodies<D: Abi>(scene: *const Handle<D>, out: *mut KlBadBody, capacity: c_int) -> c_int {
    answer(|| {
        let (handle, out) = unsafe { (Handle::borrow(scene)?, OutList::new(out, capacity)?) };
        let faults = handle.memory.cache.faults(&handle.memory.scene);
        Ok(out.fill(faults.map(|(index, error)| KlBadBody { index: index as c_int, error: code(error) })))
    })
}

/// The bodies that the last step, stage or update skipped, by rising index. Returns how many there are, and writes at
/// most capacity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klBadBodies3D(scene: *const KlScene3D, bad: *mut KlBadBody, capacity: c_int) -> c_int {
    unsafe { bad_bodies::<D3>(scene.cast(), bad, capacity) }
}

/// The 2D twin of klBadBodies3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klBadBodies2D(scene: *const KlScene2D, bad: *mut KlBadBody, capacity: c_int) -> c_int {
    unsafe { bad_bodies::<D2>(scene.cast(), bad, capacity) }
}

unsafe fn bad_member<D: Abi>(scene: *const Handle<D>, index: c_int) -> *const c_char {
    enter(|| {
        // SAFETY: The export's caller vouches for the scene.
        let member =
            unsafe { Handle::borrow(scene) }.ok().and_then(|Handle { memory: Memory { scene, cache, .. }, .. }| {
                cache.bad_member(scene, checked_index(index, scene.len()).ok()?)
            });
        member.map_or(c"", |member| member.name()).as_ptr()
    })
}

/// The member that was wrong in the body at an index that klBadBodies3D lists, by its name in KlBody3D or KlLayout, such
/// as "friction". It is "" for a null body, for one whose result was invalid, and for any other index. The text is
/// never null, and lasts as long as the library is loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klBadMember3D(scene: *const KlScene3D, index: c_int) -> *const c_char {
    unsafe { bad_member::<D3>(scene.cast(), index) }
}

/// The 2D twin of klBadMember3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klBadMember2D(scene: *const KlScene2D, index: c_int) -> *const c_char {
    unsafe { bad_member::<D2>(scene.cast(), index) }
}

unsafe fn list_events<D: Abi>(scene: *const Handle<D>, out: *mut KlEvent, capacity: c_int) -> c_int {
    answer(|| {
        let (handle, out) = unsafe { (Handle::borrow(scene)?, OutList::new(out, capacity)?) };
        Ok(out.fill(handle.memory.scene.events().iter().map(KlEvent::from)))
    })
}

/// The pairs that began or ceased to touch in the last step. Returns how many there are, and writes at most capacity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneEvents3D(scene: *const KlScene3D, events: *mut KlEvent, capacity: c_int) -> c_int {
    unsafe { list_events::<D3>(scene.cast(), events, capacity) }
}

/// The 2D twin of klSceneEvents3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneEvents2D(scene: *const KlScene2D, events: *mut KlEvent, capacity: c_int) -> c_int {
    unsafe { list_events::<D2>(scene.cast(), events, capacity) }
}

unsafe fn is_asleep<D: Abi>(scene: *const Handle<D>, index: c_int) -> c_int {
    answer(|| {
        let scene = &unsafe { Handle::borrow(scene) }?.memory.scene;
        Ok(scene.is_asleep(checked_index(index, scene.len())?).into())
    })
}

/// Returns 1 when the body at this index of the last step sleeps, 0 when not, or KL_ERROR_INDEX. Changing any of its
/// members wakes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klIsAsleep3D(scene: *const KlScene3D, index: c_int) -> c_int {
    unsafe { is_asleep::<D3>(scene.cast(), index) }
}

/// The 2D twin of klIsAsleep3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klIsAsleep2D(scene: *const KlScene2D, index: c_int) -> c_int {
    unsafe { is_asleep::<D2>(scene.cast(), index) }
}
