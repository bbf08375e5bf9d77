//! The tests of a circle or sphere against another, or against a rectangle or box.

use glam::{Vec2, Vec4};
use libc::c_int;

use super::input::{check, check_by, cuboid, triple};
use super::{Contacts, Overlap, Results, attempt};
use crate::collision::{Touch, ball_ball, ball_box, ball_cuboid};
use crate::error::{Error, Result, require};
use crate::ffi::pointer::raw_vector;
use crate::math::{Complex, D2, D3, Dimension, MAX_MAGNITUDE, Pose, Vector, checked_size, min};
use crate::simd::fenced_float;

/// Adding a negative zero changes no number, so the compiler leaves the addition out.
const NO_MARGIN: f32 = -0.0;

/// Whether two circles, with centres p and radii r, touch or overlap. It is too deep when either centre is inside the
/// other circle.
/// cbindgen:ptrs-as-arrays=[[p1;2], [p2;2], [i1;2], [i2;2], [normal;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn circleCircleIntersection(
    p1: *const f32,
    r1: f32,
    p2: *const f32,
    r2: f32,
    i1: *mut f32,
    i2: *mut f32,
    normal: *mut f32,
) -> c_int {
    attempt(c"circleCircleIntersection", || unsafe { balls::<D2>(p1, r1, p2, r2, [i1, i2, normal], Overlap::Shallow) })
}

/// As circleCircleIntersection, but no overlap is too deep. Circles with the same centre part along y.
/// cbindgen:ptrs-as-arrays=[[p1;2], [p2;2], [i1;2], [i2;2], [normal;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn circleCircleIntersectionDeep(
    p1: *const f32,
    r1: f32,
    p2: *const f32,
    r2: f32,
    i1: *mut f32,
    i2: *mut f32,
    normal: *mut f32,
) -> c_int {
    attempt(c"circleCircleIntersectionDeep", || unsafe { balls::<D2>(p1, r1, p2, r2, [i1, i2, normal], Overlap::Any) })
}

/// Whether two spheres, with centres p and radii r, touch or overlap. It is too deep when either centre is inside the
/// other sphere.
/// cbindgen:ptrs-as-arrays=[[p1;3], [p2;3], [i1;3], [i2;3], [normal;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sphereSphereIntersection(
    p1: *const f32,
    r1: f32,
    p2: *const f32,
    r2: f32,
    i1: *mut f32,
    i2: *mut f32,
    normal: *mut f32,
) -> c_int {
    attempt(c"sphereSphereIntersection", || unsafe { balls::<D3>(p1, r1, p2, r2, [i1, i2, normal], Overlap::Shallow) })
}

/// As sphereSphereIntersection, but no overlap is too deep. Spheres with the same centre part along y.
/// cbindgen:ptrs-as-arrays=[[p1;3], [p2;3], [i1;3], [i2;3], [normal;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sphereSphereIntersectionDeep(
    p1: *const f32,
    r1: f32,
    p2: *const f32,
    r2: f32,
    i1: *mut f32,
    i2: *mut f32,
    normal: *mut f32,
) -> c_int {
    attempt(c"sphereSphereIntersectionDeep", || unsafe { balls::<D3>(p1, r1, p2, r2, [i1, i2, normal], Overlap::Any) })
}

/// Whether a circle touches or overlaps a rectangle that has centre p2, half extents r2 and angle a. It is too deep
/// when the circle's centre is in the rectangle.
/// cbindgen:ptrs-as-arrays=[[p1;2], [p2;2], [r2;2], [i1;2], [i2;2], [normal;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn circleRectIntersection(
    p1: *const f32,
    r1: f32,
    p2: *const f32,
    r2: *const f32,
    a: f32,
    i1: *mut f32,
    i2: *mut f32,
    normal: *mut f32,
) -> c_int {
    attempt(c"circleRectIntersection", || unsafe { circle_rect(p1, r1, p2, r2, a, [i1, i2, normal], Overlap::Shallow) })
}

/// As circleRectIntersection, but no overlap is too deep. A centre in the rectangle leaves by the nearest side.
/// cbindgen:ptrs-as-arrays=[[p1;2], [p2;2], [r2;2], [i1;2], [i2;2], [normal;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn circleRectIntersectionDeep(
    p1: *const f32,
    r1: f32,
    p2: *const f32,
    r2: *const f32,
    a: f32,
    i1: *mut f32,
    i2: *mut f32,
    normal: *mut f32,
) -> c_int {
    attempt(c"circleRectIntersectionDeep", || unsafe { circle_rect(p1, r1, p2, r2, a, [i1, i2, normal], Overlap::Any) })
}

/// Whether a sphere touches or overlaps a box that has centre p2, half extents r2 and orientation q. It is too deep
/// when the sphere's centre is in the box.
/// cbindgen:ptrs-as-arrays=[[p1;3], [p2;3], [r2;3], [q;4], [i1;3], [i2;3], [normal;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sphereBoxIntersection(
    p1: *const f32,
    r1: f32,
    p2: *const f32,
    r2: *const f32,
    q: *const f32,
    i1: *mut f32,
    i2: *mut f32,
    normal: *mut f32,
) -> c_int {
    attempt(c"sphereBoxIntersection", || unsafe { sphere_box(p1, r1, p2, r2, q, [i1, i2, normal], Overlap::Shallow) })
}

/// As sphereBoxIntersection, but no overlap is too deep. A centre in the box leaves by the nearest face.
/// cbindgen:ptrs-as-arrays=[[p1;3], [p2;3], [r2;3], [q;4], [i1;3], [i2;3], [normal;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sphereBoxIntersectionDeep(
    p1: *const f32,
    r1: f32,
    p2: *const f32,
    r2: *const f32,
    q: *const f32,
    i1: *mut f32,
    i2: *mut f32,
    normal: *mut f32,
) -> c_int {
    attempt(c"sphereBoxIntersectionDeep", || unsafe { sphere_box(p1, r1, p2, r2, q, [i1, i2, normal], Overlap::Any) })
}

#[inline(always)]
unsafe fn balls<D: Dimension>(
    p1: *const f32,
    r1: f32,
    p2: *const f32,
    r2: f32,
    results: Results,
    overlap: Overlap,
) -> Result<c_int> {
    let (r1, r2) = (fenced_float(r1), fenced_float(r2));
    let (p1, p2): (D::Vector, D::Vector) = unsafe { (raw_vector(p1)?, raw_vector(p2)?) };
    // The test needs these squares anyway, and a NaN or infinity in any input shows in them.
    let room = MAX_MAGNITUDE * MAX_MAGNITUDE - (r1 + r2) * (r1 + r2) - (p1 - p2).length_squared();
    let plain = min(min(r1, r2), room) >= 0.0;
    if !plain {
        crate::error::cold_path();
        require(p1.is_valid() && p2.is_valid(), Error::NotFinite)?;
        checked_size(r1).and(checked_size(r2))?;
    }
    unsafe { answer(results, overlap, ball_ball::<D>(p1, r1, p2, r2, NO_MARGIN)) }
}

#[inline(always)]
unsafe fn circle_rect(
    p1: *const f32,
    r1: f32,
    p2: *const f32,
    r2: *const f32,
    angle: f32,
    results: Results,
    overlap: Overlap,
) -> Result<c_int> {
    let (r1, angle) = (fenced_float(r1), fenced_float(angle));
    let (p1, position, half): (Vec2, Vec2, Vec2) = unsafe { (raw_vector(p1)?, raw_vector(p2)?, raw_vector(r2)?) };
    check([(p1, position).into(), Vec4::splat(angle)], [(half, r1, r1).into()])?;
    let pose = Pose::<D2> { position, rotation: Complex::from_angle(angle) };
    unsafe { answer(results, overlap, ball_box(p1, r1, half, &pose, NO_MARGIN)) }
}

#[inline(always)]
unsafe fn sphere_box(
    p1: *const f32,
    r1: f32,
    p2: *const f32,
    r2: *const f32,
    q: *const f32,
    results: Results,
    overlap: Overlap,
) -> Result<c_int> {
    let (cuboid, p1, r1) = unsafe { (cuboid(p2, r2, q)?, triple(p1)?, fenced_float(r1)) };
    let local = cuboid.turn.inverse_rotate(p1 - cuboid.centre);
    check_by([local], [p1, cuboid.centre], [cuboid.half, Vec4::splat(r1)])?;
    unsafe { answer(results, overlap, ball_cuboid(p1, r1, &cuboid, NO_MARGIN)) }
}

/// Writes a test's contact, if it has one.
#[inline(always)]
unsafe fn answer<D: Dimension>(results: Results, overlap: Overlap, touch: Option<Touch<D>>) -> Result<c_int> {
    let Some(touch) = touch.filter(|touch| overlap == Overlap::Any || !touch.too_deep) else { return Ok(0) };
    let contacts = unsafe { Contacts::new(results) }?;
    unsafe { contacts.write(0, touch.point) };
    contacts.normal.write_vector(touch.normal);
    Ok(1)
}
