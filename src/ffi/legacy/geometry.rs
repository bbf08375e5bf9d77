//! The article's helpers: axes, sides of a plane, closest points and clipping.

use core::ffi::CStr;

use glam::{DVec3, Vec2, Vec3};
use libc::c_int;

use super::{attempt, give};
use crate::collision::primitive::{
    ClippedQuad, HalfSpace, clip_segment, nearest_on_lines, nearest_on_quad, nearest_on_segment,
};
use crate::error::{Error, Result, require};
use crate::ffi::pointer::{Out, vector};
use crate::math::{D2, D3, Dimension, Rotation, Vector};
use crate::simd::fenced_float;
use crate::sync::Abi;

/// The x axis of a body at angle a.
/// cbindgen:ptrs-as-arrays=[[x;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn extractXAxisFromAngle(x: *mut f32, a: f32) {
    unsafe { give(c"extractXAxisFromAngle", [x], || Ok([D2::rotation(fenced_float(a))?.axis(0)])) }
}

/// The y axis of a body at angle a.
/// cbindgen:ptrs-as-arrays=[[y;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn extractYAxisFromAngle(y: *mut f32, a: f32) {
    unsafe { give(c"extractYAxisFromAngle", [y], || Ok([D2::rotation(fenced_float(a))?.axis(1)])) }
}

/// The x axis, of unit length, of a body with orientation q.
/// cbindgen:ptrs-as-arrays=[[v;3], [q;4]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn extractXAxisFromQuaternion(v: *mut f32, q: *const f32) {
    unsafe { give(c"extractXAxisFromQuaternion", [v], || Ok([D3::rotation(D3::read_orientation(q)?)?.axis(0)])) }
}

/// The y axis, of unit length, of a body with orientation q.
/// cbindgen:ptrs-as-arrays=[[v;3], [q;4]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn extractYAxisFromQuaternion(v: *mut f32, q: *const f32) {
    unsafe { give(c"extractYAxisFromQuaternion", [v], || Ok([D3::rotation(D3::read_orientation(q)?)?.axis(1)])) }
}

/// The z axis, of unit length, of a body with orientation q.
/// cbindgen:ptrs-as-arrays=[[v;3], [q;4]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn extractZAxisFromQuaternion(v: *mut f32, q: *const f32) {
    unsafe { give(c"extractZAxisFromQuaternion", [v], || Ok([D3::rotation(D3::read_orientation(q)?)?.axis(2)])) }
}

/// Whether p is on the line, or on the side of it that the normal points to.
/// cbindgen:ptrs-as-arrays=[[p;2], [lineOrigin;2], [lineNormal;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isPointInFrontOfLine(p: *const f32, lineOrigin: *const f32, lineNormal: *const f32) -> c_int {
    attempt(c"isPointInFrontOfLine", || unsafe { is_in_front::<Vec2>([p, lineOrigin, lineNormal]) })
}

/// Whether p is on the plane, or on the side of it that the normal points to.
/// cbindgen:ptrs-as-arrays=[[p;3], [planeOrigin;3], [planeNormal;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isPointInFrontOfPlane(
    p: *const f32,
    planeOrigin: *const f32,
    planeNormal: *const f32,
) -> c_int {
    attempt(c"isPointInFrontOfPlane", || unsafe { is_in_front::<Vec3>([p, planeOrigin, planeNormal]) })
}

/// The point of the segment from a to b that is nearest to p.
/// cbindgen:ptrs-as-arrays=[[result;2], [a;2], [b;2], [p;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn closestPointOnLineSegment2D(result: *mut f32, a: *const f32, b: *const f32, p: *const f32) {
    unsafe { give(c"closestPointOnLineSegment2D", [result], || on_segment::<Vec2>([a, b, p])) }
}

/// The point of the segment from a to b that is nearest to p.
/// cbindgen:ptrs-as-arrays=[[result;3], [a;3], [b;3], [p;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn closestPointOnLineSegment3D(result: *mut f32, a: *const f32, b: *const f32, p: *const f32) {
    unsafe { give(c"closestPointOnLineSegment3D", [result], || on_segment::<Vec3>([a, b, p])) }
}

/// The point of a flat, convex quad that is nearest to p. The corners go round it in either direction.
/// cbindgen:ptrs-as-arrays=[[result;3], [c1;3], [c2;3], [c3;3], [c4;3], [p;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn closestPointOnQuad(
    result: *mut f32,
    c1: *const f32,
    c2: *const f32,
    c3: *const f32,
    c4: *const f32,
    p: *const f32,
) {
    let nearest = || {
        let [corners @ .., point] = unsafe { widen::<Vec3, _>([c1, c2, c3, c4, p]) }?;
        Ok([nearest_on_quad(corners, point).as_vec3()])
    };
    unsafe { give(c"closestPointOnQuad", [result], nearest) }
}

/// The point of each endless line that is nearest to the other. Parallel lines give the first one's origin, and a
/// line whose direction is zero is a point.
/// cbindgen:ptrs-as-arrays=[[line1Origin;3], [line1Direction;3], [line2Origin;3], [line2Direction;3], [result1;3], [result2;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn closestPointsOnLines(
    line1Origin: *const f32,
    line1Direction: *const f32,
    line2Origin: *const f32,
    line2Direction: *const f32,
    result1: *mut f32,
    result2: *mut f32,
) {
    let nearest = || {
        let origins = unsafe { widen::<Vec3, _>([line1Origin, line2Origin]) }?;
        let directions = unsafe { widen::<Vec3, _>([line1Direction, line2Direction]) }?;
        Ok(nearest_on_lines(origins, directions).map(Vec3::from_dvec3))
    };
    unsafe { give(c"closestPointsOnLines", [result1, result2], nearest) }
}

/// Cuts the segment from a to b to a rectangle, given by its centre, unit axes and half extents. result takes the two
/// new ends (4 floats). A segment that misses the rectangle is not cut by a side that it lies wholly beyond.
/// cbindgen:ptrs-as-arrays=[[a;2], [b;2], [rectOrigin;2], [rectXAxis;2], [rectYAxis;2], [rectRadius;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clipLineSegmentToRect(
    a: *const f32,
    b: *const f32,
    rectOrigin: *const f32,
    rectXAxis: *const f32,
    rectYAxis: *const f32,
    rectRadius: *const f32,
    result: *mut f32,
) {
    unsafe {
        cut_segment::<Vec2, _>(c"clipLineSegmentToRect", [a, b], rectOrigin, [rectXAxis, rectYAxis], rectRadius, result)
    }
}

/// Cuts the segment from a to b to a box, given by its centre, unit axes and half extents. result takes the two new
/// ends (6 floats). A segment that misses the box is not cut by a side that it lies wholly beyond.
/// cbindgen:ptrs-as-arrays=[[a;3], [b;3], [boxOrigin;3], [boxXAxis;3], [boxYAxis;3], [boxZAxis;3], [boxRadius;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clipLineSegmentToBox(
    a: *const f32,
    b: *const f32,
    boxOrigin: *const f32,
    boxXAxis: *const f32,
    boxYAxis: *const f32,
    boxZAxis: *const f32,
    boxRadius: *const f32,
    result: *mut f32,
) {
    unsafe {
        cut_segment::<Vec3, _>(
            c"clipLineSegmentToBox",
            [a, b],
            boxOrigin,
            [boxXAxis, boxYAxis, boxZAxis],
            boxRadius,
            result,
        )
    }
}

/// Cuts a flat, convex quad to a box, given by its centre, unit axes and half extents. result needs room for 8
/// corners (24 floats), and count says how many there are. Of 9 or 10, those that add least area are left out.
/// cbindgen:ptrs-as-arrays=[[c1;3], [c2;3], [c3;3], [c4;3], [boxOrigin;3], [boxXAxis;3], [boxYAxis;3], [boxZAxis;3], [boxRadius;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clipQuadToBox(
    c1: *const f32,
    c2: *const f32,
    c3: *const f32,
    c4: *const f32,
    boxOrigin: *const f32,
    boxXAxis: *const f32,
    boxYAxis: *const f32,
    boxZAxis: *const f32,
    boxRadius: *const f32,
    result: *mut f32,
    count: *mut c_int,
) {
    let clip = || unsafe {
        let (result, quad) = (Out::new(result)?, widen::<Vec3, _>([c1, c2, c3, c4])?);
        let clipped = ClippedQuad::new(quad, sides::<Vec3, _>(boxOrigin, [boxXAxis, boxYAxis, boxZAxis], boxRadius)?);
        for (index, corner) in clipped.corners().iter().enumerate() {
            result.skip(3 * index).write_vector(corner.as_vec3());
        }
        Ok(clipped.corners().len() as c_int)
    };
    attempt(c"clipQuadToBox", || {
        let count = unsafe { Out::new(count) }?;
        clip().map(|found| count.write(found)).inspect_err(|_| count.write(0))
    });
}

/// Reads and checks vectors of type `V`, and takes them to double precision.
unsafe fn widen<V: Vector, const N: usize>(pointers: [*const f32; N]) -> Result<[DVec3; N]> {
    let mut wide = [DVec3::ZERO; N];
    for (wide, pointer) in wide.iter_mut().zip(pointers) {
        *wide = unsafe { vector::<V>(pointer) }?.to_dvec3();
    }
    Ok(wide)
}

unsafe fn is_in_front<V: Vector>(arguments: [*const f32; 3]) -> Result<c_int> {
    let [point, origin, normal] = unsafe { widen::<V, _>(arguments) }?;
    Ok(c_int::from(HalfSpace { origin, normal }.height(point) >= 0.0))
}

unsafe fn on_segment<V: Vector>(arguments: [*const f32; 3]) -> Result<[V; 1]> {
    let [start, end, point] = unsafe { widen::<V, _>(arguments) }?;
    Ok([V::from_dvec3(nearest_on_segment(start, end, point))])
}

unsafe fn sides<V: Vector, const N: usize>(
    centre: *const f32,
    axes: [*const f32; N],
    half: *const f32,
) -> Result<impl Iterator<Item = HalfSpace>> {
    let ([centre, half], axes) = unsafe { (widen::<V, _>([centre, half])?, widen::<V, _>(axes)?) };
    require(half.cmpge(DVec3::ZERO).all(), Error::Range)?;
    Ok(HalfSpace::of_box(centre, axes, half))
}

unsafe fn cut_segment<V: Vector, const N: usize>(
    routine: &CStr,
    ends: [*const f32; 2],
    centre: *const f32,
    axes: [*const f32; N],
    half: *const f32,
    result: *mut f32,
) {
    let results = [result, if result.is_null() { result } else { result.wrapping_add(V::AXES) }];
    let clip =
        || unsafe { Ok(clip_segment(widen::<V, _>(ends)?, sides::<V, N>(centre, axes, half)?).map(V::from_dvec3)) };
    unsafe { give(routine, results, clip) }
}
