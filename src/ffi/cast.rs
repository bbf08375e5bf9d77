//! Rays and sweeps.

use libc::c_int;

use super::entry::answer;
use super::pointer::{Out, placed, vector};
use super::{KlShape2D, KlShape3D};
use crate::cast::{self, Hit, Motion, Ray};
use crate::error::{Error, Result, require};
use crate::math::{D2, D3, Vector, checked_number, checked_size};
use crate::shape::{PlacedShape, Shape};
use crate::sync::{Abi, KlHit2D, KlHit3D};

#[inline(always)]
unsafe fn ray_cast<D: Abi>(
    shape: *const D::Shape,
    position: *const f32,
    turn: D::OrientationArgument,
    origin: *const f32,
    direction: *const f32,
    limit: f32,
    out: *mut D::Hit,
) -> c_int {
    answer(|| {
        let (placed, out) = unsafe { (placed::<D>(shape, position, turn)?, Out::new(out)?) };
        let (origin, direction) = unsafe { (vector(origin)?, vector(direction)?) };
        let ray = Ray { origin: D::Vector::ZERO, direction, limit: checked_size(limit)? };
        let hit = cast::ray_inlined(&placed.shape, &placed.pose_from(origin), &ray);
        Ok(deliver(hit.map(|hit| Hit { point: origin + hit.point, ..hit }), out))
    })
}

/// Writes the hit if there is one, and returns how many there were.
#[inline(always)]
fn deliver<D: Abi>(hit: Option<Hit<D>>, out: Out<D::Hit>) -> c_int {
    let Some(hit) = hit else { return 0 };
    out.write(D::hit(&hit, -1));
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

/// Reads one side of a sweep.
#[inline(always)]
unsafe fn moving<'a, D: Abi>(
    shape: *const D::Shape,
    position: *const f32,
    turn: D::OrientationArgument,
    velocity: *const f32,
    spin: D::Angular,
) -> Result<(Shape<'a, D>, Motion<D>)> {
    let PlacedShape { shape, position, pose } = unsafe { placed::<D>(shape, position, turn) }?;
    Ok((shape, Motion { position, pose, velocity: unsafe { vector(velocity) }?, spin }))
}

#[inline(always)]
fn sweep<D: Abi>(
    (first, first_motion): (Shape<D>, Motion<D>),
    (second, second_motion): (Shape<D>, Motion<D>),
    limit: f32,
    out: Out<D::Hit>,
) -> Result<c_int> {
    require(first.can_meet(&second), Error::Unsupported)?;
    Ok(deliver(cast::sweep(&first, &first_motion, &second, &second_motion, checked_size(limit)?), out))
}

/// Finds the first time t, from 0 to maxT, at which shape s1 runs into shape s2. Each is on a body that starts at
/// position p with orientation q, moves at velocity v, and turns about its position at angular velocity w, in world
/// axes. The hit's point and normal are those of s2 at that time.
///
/// t is never late: at t the shapes are still apart, by about a millionth of their size. Shapes that only touch, at the
/// start or in passing, are stopped only if they move into each other. Shapes that overlap at the start hit at t = 0
/// with startedInside set, and the normal is the way out for s1. The slight overlap that a slide gathers by rounding
/// counts as touching, and the normal is then tilted, by 0.01 radians at most, so that sliding along it climbs out.
/// A shape that turns for long while all but touching the other may be stopped early.
///
/// Returns 1 and writes hit, returns 0 and leaves it alone, or returns KL_ERROR_UNSUPPORTED for two planes or two
/// meshes. The hit names the child and the triangle of s2, or where s2 has none, those of s1.
///
/// cbindgen:ptrs-as-arrays=[[p1;3], [q1;4], [v1;3], [w1;3], [p2;3], [q2;4], [v2;3], [w2;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSweep3D(
    s1: *const KlShape3D,
    p1: *const f32,
    q1: *const f32,
    v1: *const f32,
    w1: *const f32,
    s2: *const KlShape3D,
    p2: *const f32,
    q2: *const f32,
    v2: *const f32,
    w2: *const f32,
    maxT: f32,
    hit: *mut KlHit3D,
) -> c_int {
    answer(|| unsafe {
        sweep::<D3>(moving(s1, p1, q1, v1, vector(w1)?)?, moving(s2, p2, q2, v2, vector(w2)?)?, maxT, Out::new(hit)?)
    })
}

/// The 2D twin of klSweep3D.
///
/// cbindgen:ptrs-as-arrays=[[p1;2], [v1;2], [p2;2], [v2;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSweep2D(
    s1: *const KlShape2D,
    p1: *const f32,
    angle1: f32,
    v1: *const f32,
    w1: f32,
    s2: *const KlShape2D,
    p2: *const f32,
    angle2: f32,
    v2: *const f32,
    w2: f32,
    maxT: f32,
    hit: *mut KlHit2D,
) -> c_int {
    answer(|| unsafe {
        let (first, second) =
            (moving(s1, p1, angle1, v1, checked_number(w1)?)?, moving(s2, p2, angle2, v2, checked_number(w2)?)?);
        sweep::<D2>(first, second, maxT, Out::new(hit)?)
    })
}
