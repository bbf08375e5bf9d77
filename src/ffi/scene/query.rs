//! Rays, sweeps and overlaps through a scene's tree.

use libc::{c_int, c_uint, c_void};

use super::handle::{Handle, Memory, contained};
use super::records::Records;
use super::search::Search;
use super::{KlScene2D, KlScene3D};
use crate::cast::{self, Motion, Ray};
use crate::contact::collide;
use crate::error::{Error, Result, require};
use crate::ffi::boundary::Placed;
use crate::ffi::entry::answer;
use crate::ffi::pointer::{Out, OutList, size, vector};
use crate::ffi::{KlHit2D, KlHit3D, KlShape2D, KlShape3D};
use crate::math::{Bounds, D2, D3, Vector};
use crate::shape::Shape;

/// The bodies that a query passes over. Zero the struct, then set what you need.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlIgnore {
    /// The address of one body, such as that of the player who asks, or null.
    pub body: *const c_void,
    /// Every body whose category has a bit in common with this.
    pub category: c_uint,
    /// With KL_SENSOR, every sensor.
    pub flags: c_uint,
    /// Must be zero.
    pub reserved: [c_uint; 4],
}

unsafe fn update<D: Records>(scene: *mut Handle<D>, bodies: *const c_void, count: c_int) -> c_int {
    answer(|| unsafe {
        Handle::run(scene, bodies, count, |Memory { scene, mirror, .. }, _| {
            scene.update()?;
            Ok(mirror.fault_count() as c_int)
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

unsafe fn ray_cast<D: Records>(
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
        let (search, out) = unsafe { (Search::new(scene, bodies, count, ignore)?, Out::new(out)?) };
        let path = unsafe { Ray { origin: vector(origin)?, direction: vector(direction)?, limit: size(limit)? } };
        let ray = Ray { origin: D::Vector::ZERO, ..path };
        let cast = |body: &Placed<D>| cast::ray(&body.shape, &body.pose_from(path.origin), &ray);
        search.first_hit(&Bounds::point(path.origin), path, out, &cast)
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

unsafe fn sweep<D: Records>(
    scene: *const Handle<D>,
    bodies: *const c_void,
    count: c_int,
    shape: *const D::Shape,
    position: *const f32,
    turn: D::Turn,
    velocity: *const f32,
    limit: f32,
    ignore: *const KlIgnore,
    out: *mut D::Hit,
) -> c_int {
    answer(|| {
        let (search, out) = unsafe { (Search::new(scene, bodies, count, ignore)?, Out::new(out)?) };
        let mover = unsafe { probe::<D>(shape, position, turn) }?;
        let path = Ray { origin: mover.position, direction: unsafe { vector(velocity) }?, limit: size(limit)? };
        let motion = |placed: &Placed<D>, velocity| Motion {
            position: placed.position - path.origin,
            pose: placed.pose,
            velocity,
            spin: D::Spin::default(),
        };
        let moving = motion(&mover, path.direction);
        let cast = |body: &Placed<D>| {
            cast::sweep(&mover.shape, &moving, &body.shape, &motion(body, D::Vector::ZERO), path.limit)
        };
        search.first_hit(&mover.shape.bounds(&mover.pose_from(D::Vector::ZERO)), path, out, &cast)
    })
}

/// Reads a shape that has an answer against every kind of body.
unsafe fn probe<'a, D: Records>(shape: *const D::Shape, position: *const f32, turn: D::Turn) -> Result<Placed<'a, D>> {
    let placed = unsafe { Placed::<D>::read(shape, position, turn) }?;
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

unsafe fn overlap<D: Records>(
    scene: *const Handle<D>,
    bodies: *const c_void,
    count: c_int,
    shape: *const D::Shape,
    position: *const f32,
    turn: D::Turn,
    ignore: *const KlIgnore,
    out: *mut c_int,
    capacity: c_int,
) -> c_int {
    answer(|| {
        let (search, mut out) = unsafe { (Search::new(scene, bodies, count, ignore)?, OutList::new(out, capacity)?) };
        let probe = unsafe { probe::<D>(shape, position, turn) }?;
        let bounds = probe.shape.bounds(&probe.pose_from(D::Vector::ZERO));
        contained(|| {
            search.near(&bounds, &mut |index, body| {
                let mut touches = false;
                let pose = body.pose_from(probe.position);
                collide(&probe.shape, &probe.pose, &body.shape, &pose, 0.0, &mut |_| touches = true);
                if touches {
                    out.push(index.cast_signed());
                }
            });
            Ok(out.count())
        })
    })
}

/// Finds the bodies that touch shape s, among those that klSceneRayCast3D would meet. A sphere of no size is a point.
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
