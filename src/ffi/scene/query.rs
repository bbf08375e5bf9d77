//! Rays, sweeps and overlaps through a scene's tree.

use libc::{c_int, c_void};

use super::handle::{Handle, Memory};
use super::{KlScene2D, KlScene3D};
use crate::cast::{Hit, Ray};
use crate::error::{Error, Result, contained, require};
use crate::ffi::entry::answer;
use crate::ffi::pointer::{Out, OutList, placed, vector};
use crate::math::{D2, D3, checked_size};
use crate::parallel::Team;
use crate::scene::Scene;
use crate::shape::{PlacedShape, Shape};
use crate::sync::{Abi, Filtered, KlHit2D, KlHit3D, KlIgnore, KlShape2D, KlShape3D};

/// Reads the arguments that every query has.
pub(super) unsafe fn read_scene<'a, D: Abi>(
    scene: *const Handle<D>,
    bodies: *const c_void,
    count: c_int,
    ignore: *const KlIgnore,
) -> Result<(&'a Scene<D>, Filtered<'a, D>)> {
    let (handle, array, ignore) =
        unsafe { (Handle::borrow(scene)?, Handle::array(scene, bodies, count)?, ignore.as_ref()) };
    Ok((&handle.memory.scene, Filtered::new(array, ignore.copied().unwrap_or_default())?))
}

#[inline(always)]
unsafe fn read_ray<D: Abi>(origin: *const f32, direction: *const f32, limit: f32) -> Result<Ray<D>> {
    unsafe { Ok(Ray { origin: vector(origin)?, direction: vector(direction)?, limit: checked_size(limit)? }) }
}

/// Writes the hit if there is one, and returns how many there were.
fn deliver<D: Abi>(found: Option<(Hit<D>, u32)>, out: Out<D::Hit>) -> Result<c_int> {
    Ok(found.map(|(hit, body)| out.write(D::hit(&hit, body.cast_signed()))).is_some().into())
}

unsafe fn update<D: Abi>(scene: *mut Handle<D>, bodies: *const c_void, count: c_int) -> c_int {
    answer(|| unsafe {
        Handle::run(scene, bodies, count, |Memory { scene, cache, .. }, _| {
            scene.update(Team::ALONE)?;
            Ok(cache.fault_count() as c_int)
        })
    })
}

/// Shows the scene the bodies without stepping them. The queries below look for bodies where the last klStep3D,
/// klIntegrate3D or update left them, so call this first if you have since moved, replaced or reordered any. Bodies
/// added at the end of the array are found without it, by trying each in turn.
///
/// Returns as klStep3D does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneUpdate3D(scene: *mut KlScene3D, bodies: *const c_void, count: c_int) -> c_int {
    unsafe { update::<D3>(scene.cast(), bodies, count) }
}

/// The 2D twin of klSceneUpdate3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneUpdate2D(scene: *mut KlScene2D, bodies: *const c_void, count: c_int) -> c_int {
    unsafe { update::<D2>(scene.cast(), bodies, count) }
}

unsafe fn ray_cast<D: Abi>(
    scene: *const Handle<D>,
    bodies: *const c_void,
    count: c_int,
    origin: *const f32,
    direction: *const f32,
    limit: f32,
    ignore: *const KlIgnore,
    out: *mut D::Hit,
) -> c_int {
    answer(|| {
        let ((scene, bodies), out) = unsafe { (read_scene(scene, bodies, count, ignore)?, Out::new(out)?) };
        let path = unsafe { read_ray(origin, direction, limit) }?;
        contained(|| deliver(scene.cast_ray(&bodies, &path), out))
    })
}

/// klRayCast3D against every valid body, sensors included, but those that ignore names. ignore may be null.
///
/// Returns 1 and writes the first hit, or returns 0.
///
/// cbindgen:ptrs-as-arrays=[[origin;3], [direction;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneRayCast3D(
    scene: *const KlScene3D,
    bodies: *const c_void,
    count: c_int,
    origin: *const f32,
    direction: *const f32,
    maxT: f32,
    ignore: *const KlIgnore,
    hit: *mut KlHit3D,
) -> c_int {
    unsafe { ray_cast::<D3>(scene.cast(), bodies, count, origin, direction, maxT, ignore, hit) }
}

/// The 2D twin of klSceneRayCast3D.
///
/// cbindgen:ptrs-as-arrays=[[origin;2], [direction;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneRayCast2D(
    scene: *const KlScene2D,
    bodies: *const c_void,
    count: c_int,
    origin: *const f32,
    direction: *const f32,
    maxT: f32,
    ignore: *const KlIgnore,
    hit: *mut KlHit2D,
) -> c_int {
    unsafe { ray_cast::<D2>(scene.cast(), bodies, count, origin, direction, maxT, ignore, hit) }
}

unsafe fn ray_cast_all<D: Abi>(
    scene: *const Handle<D>,
    bodies: *const c_void,
    count: c_int,
    origin: *const f32,
    direction: *const f32,
    limit: f32,
    ignore: *const KlIgnore,
    out: *mut D::Hit,
    capacity: c_int,
) -> c_int {
    answer(|| {
        let ((scene, bodies), mut out) =
            unsafe { (read_scene(scene, bodies, count, ignore)?, OutList::new(out, capacity)?) };
        let path = unsafe { read_ray(origin, direction, limit) }?;
        contained(|| {
            scene.cast_ray_all(&bodies, &path, &mut |hit, body| {
                out.insert(D::hit(hit, body.cast_signed()), D::hit_order)
            });
            Ok(out.count())
        })
    })
}

/// klSceneRayCast3D that goes on through what it hits, as a shot that pierces does. There is a hit where it enters each
/// convex body and each child of a compound, and one wherever it crosses a mesh, from either side.
///
/// Returns how many hits there are, and writes the nearest capacity of them, in order. Ties go by index.
///
/// cbindgen:ptrs-as-arrays=[[origin;3], [direction;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneRayCastAll3D(
    scene: *const KlScene3D,
    bodies: *const c_void,
    count: c_int,
    origin: *const f32,
    direction: *const f32,
    maxT: f32,
    ignore: *const KlIgnore,
    hits: *mut KlHit3D,
    capacity: c_int,
) -> c_int {
    unsafe { ray_cast_all::<D3>(scene.cast(), bodies, count, origin, direction, maxT, ignore, hits, capacity) }
}

/// The 2D twin of klSceneRayCastAll3D.
///
/// cbindgen:ptrs-as-arrays=[[origin;2], [direction;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneRayCastAll2D(
    scene: *const KlScene2D,
    bodies: *const c_void,
    count: c_int,
    origin: *const f32,
    direction: *const f32,
    maxT: f32,
    ignore: *const KlIgnore,
    hits: *mut KlHit2D,
    capacity: c_int,
) -> c_int {
    unsafe { ray_cast_all::<D2>(scene.cast(), bodies, count, origin, direction, maxT, ignore, hits, capacity) }
}

unsafe fn sweep<D: Abi>(
    scene: *const Handle<D>,
    bodies: *const c_void,
    count: c_int,
    shape: *const D::Shape,
    position: *const f32,
    turn: D::OrientationArgument,
    velocity: *const f32,
    limit: f32,
    ignore: *const KlIgnore,
    out: *mut D::Hit,
) -> c_int {
    answer(|| {
        let ((scene, bodies), out) = unsafe { (read_scene(scene, bodies, count, ignore)?, Out::new(out)?) };
        let mover = unsafe { probe::<D>(shape, position, turn) }?;
        let (velocity, limit) = (unsafe { vector(velocity) }?, checked_size(limit)?);
        contained(|| deliver(scene.cast_shape(&bodies, &mover, velocity, limit), out))
    })
}

/// Reads a shape that has an answer against every kind of body.
unsafe fn probe<'a, D: Abi>(
    shape: *const D::Shape,
    position: *const f32,
    turn: D::OrientationArgument,
) -> Result<PlacedShape<'a, D>> {
    let placed = unsafe { placed::<D>(shape, position, turn) }?;
    require(!matches!(placed.shape, Shape::Plane | Shape::Mesh(_)), Error::Unsupported).map(|()| placed)
}

/// Moves shape s from position p at velocity v, without turning, for a time of at most maxT, among the bodies that
/// klSceneRayCast3D would meet. They stand still. One that s touches at the start stops it only if it moves inward.
///
/// Returns 1 and writes the first hit, or returns 0. If s is a plane or a mesh, it returns KL_ERROR_UNSUPPORTED.
///
/// cbindgen:ptrs-as-arrays=[[p;3], [q;4], [v;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneSweep3D(
    scene: *const KlScene3D,
    bodies: *const c_void,
    count: c_int,
    s: *const KlShape3D,
    p: *const f32,
    q: *const f32,
    v: *const f32,
    maxT: f32,
    ignore: *const KlIgnore,
    hit: *mut KlHit3D,
) -> c_int {
    unsafe { sweep::<D3>(scene.cast(), bodies, count, s, p, q, v, maxT, ignore, hit) }
}

/// The 2D twin of klSceneSweep3D.
///
/// cbindgen:ptrs-as-arrays=[[p;2], [v;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneSweep2D(
    scene: *const KlScene2D,
    bodies: *const c_void,
    count: c_int,
    s: *const KlShape2D,
    p: *const f32,
    angle: f32,
    v: *const f32,
    maxT: f32,
    ignore: *const KlIgnore,
    hit: *mut KlHit2D,
) -> c_int {
    unsafe { sweep::<D2>(scene.cast(), bodies, count, s, p, angle, v, maxT, ignore, hit) }
}

unsafe fn overlap<D: Abi>(
    scene: *const Handle<D>,
    bodies: *const c_void,
    count: c_int,
    shape: *const D::Shape,
    position: *const f32,
    turn: D::OrientationArgument,
    ignore: *const KlIgnore,
    out: *mut c_int,
    capacity: c_int,
) -> c_int {
    answer(|| {
        let ((scene, bodies), mut out) =
            unsafe { (read_scene(scene, bodies, count, ignore)?, OutList::new(out, capacity)?) };
        let probe = unsafe { probe::<D>(shape, position, turn) }?;
        contained(|| {
            scene.overlap(&bodies, &probe, &mut |index| out.push(index.cast_signed()));
            Ok(out.count())
        })
    })
}

/// Finds the bodies that touch shape s, among those that klSceneRayCast3D would meet. A sphere of no size is a point.
/// A mesh touches from either side of its triangles, and has no inside.
///
/// Returns how many there are, and writes at most capacity indices, in no particular order. If s is a plane or a mesh,
/// it returns KL_ERROR_UNSUPPORTED.
///
/// cbindgen:ptrs-as-arrays=[[p;3], [q;4]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneOverlap3D(
    scene: *const KlScene3D,
    bodies: *const c_void,
    count: c_int,
    s: *const KlShape3D,
    p: *const f32,
    q: *const f32,
    ignore: *const KlIgnore,
    found: *mut c_int,
    capacity: c_int,
) -> c_int {
    unsafe { overlap::<D3>(scene.cast(), bodies, count, s, p, q, ignore, found, capacity) }
}

/// The 2D twin of klSceneOverlap3D.
///
/// cbindgen:ptrs-as-arrays=[[p;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneOverlap2D(
    scene: *const KlScene2D,
    bodies: *const c_void,
    count: c_int,
    s: *const KlShape2D,
    p: *const f32,
    angle: f32,
    ignore: *const KlIgnore,
    found: *mut c_int,
    capacity: c_int,
) -> c_int {
    unsafe { overlap::<D2>(scene.cast(), bodies, count, s, p, angle, ignore, found, capacity) }
}
