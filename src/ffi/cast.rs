//! Rays and sweeps.

use libc::{c_int, c_uint};

use super::boundary::{Boundary, Placed};
use super::entry::answer;
use super::pointer::{Out, size, vector};
use super::{KlShape2D, KlShape3D};
use crate::cast::{self, Hit, Ray};
use crate::math::{D2, D3, Vector};

/// Where a ray or a moving shape first meets a shape.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlHit3D {
    /// The time of the hit, from 0 to maxT.
    pub t: f32,
    /// On the shape that is met, in the world, at that time.
    pub point: [f32; 3],
    /// Of unit length, out of the shape that is met. Zero for a ray that starts inside.
    pub normal: [f32; 3],
    /// 1 when the two overlap from the start, and then t is 0. Else 0.
    pub startedInside: c_int,
    /// In a scene, the index of the body that is met, else -1.
    pub body: c_int,
    /// The child that is met if the shape is a compound, else -1.
    pub child: c_int,
    /// The triangle that is met if the shape is a mesh, else -1.
    pub triangle: c_int,
    /// Set to zero.
    pub reserved: c_uint,
}

/// The 2D twin of KlHit3D. triangle names a mesh's segment.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlHit2D {
    pub t: f32,
    pub point: [f32; 2],
    pub normal: [f32; 2],
    pub startedInside: c_int,
    pub body: c_int,
    pub child: c_int,
    pub triangle: c_int,
    pub reserved: c_uint,
}

#[inline(always)]
unsafe fn ray_cast<D: Boundary>(
    shape: *const D::Shape,
    position: *const f32,
    turn: D::Turn,
    origin: *const f32,
    direction: *const f32,
    limit: f32,
    out: *mut D::Hit,
) -> c_int {
    answer(|| {
        let (placed, out) = unsafe { (Placed::<D>::read(shape, position, turn)?, Out::new(out)?) };
        let (origin, direction) = unsafe { (vector(origin)?, vector(direction)?) };
        let ray = Ray { origin: D::Vector::ZERO, direction, limit: size(limit)? };
        Ok(deliver(cast::ray(&placed.shape, &placed.pose_from(origin), &ray), origin, out))
    })
}

/// Writes a hit that was found as seen from `origin`, and returns how many there were.
#[inline(always)]
fn deliver<D: Boundary>(hit: Option<Hit<D>>, origin: D::Vector, out: Out<D::Hit>) -> c_int {
    let Some(hit) = hit else { return 0 };
    out.write(D::hit(&Hit { point: origin + hit.point, ..hit }, -1));
    1
}

/// Finds the first point origin + t * direction, with t from 0 to maxT, that is in shape s on a body at position p with
/// orientation q. direction may have any length; with none, this tests whether the shape holds the origin. Shapes are
/// solid, surface included. For a ray without end, pass a maxT of 1e18.
///
/// Returns 1 and writes hit, or returns 0 and leaves it alone.
///
/// cbindgen:ptrs-as-arrays=[[p;3], [q;4], [origin;3], [direction;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klRayCast3D(
    s: *const KlShape3D,
    p: *const f32,
    q: *const f32,
    origin: *const f32,
    direction: *const f32,
    maxT: f32,
    hit: *mut KlHit3D,
) -> c_int {
    unsafe { ray_cast::<D3>(s, p, q, origin, direction, maxT, hit) }
}

/// The 2D twin of klRayCast3D.
///
/// cbindgen:ptrs-as-arrays=[[p;2], [origin;2], [direction;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klRayCast2D(
    s: *const KlShape2D,
    p: *const f32,
    angle: f32,
    origin: *const f32,
    direction: *const f32,
    maxT: f32,
    hit: *mut KlHit2D,
) -> c_int {
    unsafe { ray_cast::<D2>(s, p, angle, origin, direction, maxT, hit) }
}
