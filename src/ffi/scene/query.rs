//! Rays, sweeps and overlaps through a scene's tree.

use core::convert::Infallible;
use core::ops::ControlFlow;

use libc::{c_int, c_uint, c_void};

use super::array::Array;
use super::handle::{Handle, Memory, contained};
use super::records::Records;
use super::{KlScene2D, KlScene3D};
use crate::cast::{self, Hit, Motion, Ray};
use crate::contact::collide;
use crate::error::{Error, Result, require};
use crate::ffi::boundary::Placed;
use crate::ffi::entry::answer;
use crate::ffi::pointer::{Out, OutList, size, vector};
use crate::ffi::{KlHit2D, KlHit3D, KlShape2D, KlShape3D};
use crate::math::{Bounds, D2, D3, Vector};
use crate::shape::Shape;
use crate::tree::Tree;

/// The tree of the last call, over the engine's bodies as they are now.
struct Search<'a, D: Records> {
    tree: &'a Tree<D>,
    array: Array<'a, D>,
    ignore: u32,
}

impl<'a, D: Records> Search<'a, D> {
    unsafe fn new(scene: *const Handle<D>, bodies: *const c_void, count: c_int, ignore: c_uint) -> Result<Self> {
        let (handle, array) = unsafe { (Handle::borrow(scene)?, Handle::array(scene, bodies, count)?) };
        Ok(Self { tree: handle.memory.scene.tree(), array, ignore })
    }

    /// A leaf's shape, unless its body is gone or ignored, or has no valid shape and pose.
    fn candidate(&self, leaf: u32) -> Option<Placed<'a, D>> {
        let body = ((leaf as usize) < self.array.len()).then(|| self.array.read(leaf as usize))?;
        let body = D::body_fields(&body);
        let is_wanted = body.category & self.ignore == 0;
        is_wanted.then(|| unsafe { Placed::new(body.shape, body.position, body.orientation) }.ok())?
    }

    /// Writes the earliest of the hits that `cast` finds, as seen from `origin`, on what `bounds` meets on its way.
    /// Of two at the same time, the lower index wins, so the shape of the tree does not show.
    fn first_hit(
        &self,
        bounds: &Bounds<D>,
        Ray { origin, direction, limit }: Ray<D>,
        out: Out<D::Hit>,
        cast: &dyn Fn(&Placed<D>) -> Option<Hit<D>>,
    ) -> Result<c_int> {
        contained(|| {
            let mut first: Option<(Hit<D>, u32)> = None;
            self.tree.along(bounds, direction, limit, |leaf, limit| {
                let Some(hit) = self.candidate(leaf).and_then(|body| cast(&body)) else { return limit };
                if first.is_none_or(|(first, body)| (hit.t, leaf) < (first.t, body)) {
                    first = Some((hit, leaf));
                }
                hit.t
            });
            let Some((hit, body)) = first else { return Ok(0) };
            out.write(D::hit(&Hit { point: origin + hit.point, ..hit }, body.cast_signed()));
            Ok(1)
        })
    }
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
/// klIntegrate3D or update left them, so call this first if you have since added, moved or reordered any.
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
    ignore: c_uint,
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

/// klRayCast3D against every body, sensors included, whose category has no bit in common with ignore. No query changes
/// the scene.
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
    ignore: c_uint,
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
    ignore: c_uint,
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
    ignore: c_uint,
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

/// Moves shape s from position p at velocity, without turning, for a time of at most maxT, among the bodies that
/// klSceneRayCast3D would meet. They stand still. One that s touches at the start stops it only if it moves inward.
///
/// Returns 1 and writes the first hit, or returns 0. If s is a plane or a mesh, it returns KL_ERROR_UNSUPPORTED.
///
/// cbindgen:ptrs-as-arrays=[[p;3], [q;4], [velocity;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneSweep3D(
    scene: *const KlScene3D,
    bodies: *const c_void,
    count: c_int,
    s: *const KlShape3D,
    p: *const f32,
    q: *const f32,
    velocity: *const f32,
    maxT: f32,
    ignore: c_uint,
    hit: *mut KlHit3D,
) -> c_int {
    unsafe { sweep::<D3>(scene.cast(), bodies, count, s, p, q, velocity, maxT, ignore, hit) }
}

/// The 2D twin of klSceneSweep3D.
///
/// cbindgen:ptrs-as-arrays=[[p;2], [velocity;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneSweep2D(
    scene: *const KlScene2D,
    bodies: *const c_void,
    count: c_int,
    s: *const KlShape2D,
    p: *const f32,
    angle: f32,
    velocity: *const f32,
    maxT: f32,
    ignore: c_uint,
    hit: *mut KlHit2D,
) -> c_int {
    unsafe { sweep::<D2>(scene.cast(), bodies, count, s, p, angle, velocity, maxT, ignore, hit) }
}

unsafe fn overlap<D: Records>(
    scene: *const Handle<D>,
    bodies: *const c_void,
    count: c_int,
    shape: *const D::Shape,
    position: *const f32,
    turn: D::Turn,
    ignore: c_uint,
    out: *mut c_int,
    capacity: c_int,
) -> c_int {
    answer(|| {
        let (search, mut out) = unsafe { (Search::new(scene, bodies, count, ignore)?, OutList::new(out, capacity)?) };
        let probe = unsafe { probe::<D>(shape, position, turn) }?;
        let bounds = probe.shape.bounds(&probe.pose_from(D::Vector::ZERO));
        contained(|| {
            let ControlFlow::Continue(()) = search.tree.overlapping::<Infallible>(&bounds, |leaf| {
                let mut touches = false;
                if let Some(body) = search.candidate(leaf) {
                    let pose = body.pose_from(probe.position);
                    collide(&probe.shape, &probe.pose, &body.shape, &pose, 0.0, &mut |_| touches = true);
                }
                if touches {
                    out.push(leaf.cast_signed());
                }
                ControlFlow::Continue(())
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
    ignore: c_uint,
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
    ignore: c_uint,
    found: *mut c_int,
    capacity: c_int,
) -> c_int {
    unsafe { overlap::<D2>(scene.cast(), bodies, count, s, p, angle, ignore, found, capacity) }
}
