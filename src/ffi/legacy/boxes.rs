//! The tests of two rectangles, and of two boxes.

use glam::{Vec2, Vec4};
use libc::c_int;

use super::input::{check, cuboid};
use super::{Contacts, Overlap, Results, attempt};
use crate::collision::{BoxBox, RectRect};
use crate::error::Result;
use crate::ffi::pointer::{Out, raw_vector};
use crate::math::cos_sin_pair;
use crate::simd::fenced_float;

/// Whether two rectangles, with centres p, half extents r and angles a, touch or overlap. i1 and i2 need room for 2
/// points (4 floats) each, and iCount says how many there are. It is too deep when more than two corners of one
/// rectangle are behind the other's side of least overlap.
/// cbindgen:ptrs-as-arrays=[[p1;2], [r1;2], [p2;2], [r2;2], [normal;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectRectIntersection(
    p1: *const f32,
    r1: *const f32,
    a1: f32,
    p2: *const f32,
    r2: *const f32,
    a2: f32,
    i1: *mut f32,
    i2: *mut f32,
    normal: *mut f32,
    iCount: *mut c_int,
) -> c_int {
    attempt(c"rectRectIntersection", || unsafe {
        counted(iCount, || rectangles([p1, p2], [r1, r2], [a1, a2], Overlap::Shallow, [i1, i2, normal]))
    })
}

/// As rectRectIntersection, but no overlap is too deep.
/// cbindgen:ptrs-as-arrays=[[p1;2], [r1;2], [p2;2], [r2;2], [normal;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectRectIntersectionDeep(
    p1: *const f32,
    r1: *const f32,
    a1: f32,
    p2: *const f32,
    r2: *const f32,
    a2: f32,
    i1: *mut f32,
    i2: *mut f32,
    normal: *mut f32,
    iCount: *mut c_int,
) -> c_int {
    attempt(c"rectRectIntersectionDeep", || unsafe {
        counted(iCount, || rectangles([p1, p2], [r1, r2], [a1, a2], Overlap::Any, [i1, i2, normal]))
    })
}

/// Whether two boxes, with centres p, half extents r and orientations q, touch or overlap. i1 and i2 need room for 8
/// points (24 floats) each, and iCount says how many there are. It is too deep when the least overlap is along a
/// face's normal, and more than four corners of the other box are behind that face.
/// cbindgen:ptrs-as-arrays=[[p1;3], [r1;3], [q1;4], [p2;3], [r2;3], [q2;4], [normal;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn boxBoxIntersection(
    p1: *const f32,
    r1: *const f32,
    q1: *const f32,
    p2: *const f32,
    r2: *const f32,
    q2: *const f32,
    i1: *mut f32,
    i2: *mut f32,
    normal: *mut f32,
    iCount: *mut c_int,
) -> c_int {
    attempt(c"boxBoxIntersection", || unsafe {
        counted(iCount, || boxes([p1, p2], [r1, r2], [q1, q2], Overlap::Shallow, [i1, i2, normal]))
    })
}

/// As boxBoxIntersection, but no overlap is too deep.
/// cbindgen:ptrs-as-arrays=[[p1;3], [r1;3], [q1;4], [p2;3], [r2;3], [q2;4], [normal;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn boxBoxIntersectionDeep(
    p1: *const f32,
    r1: *const f32,
    q1: *const f32,
    p2: *const f32,
    r2: *const f32,
    q2: *const f32,
    i1: *mut f32,
    i2: *mut f32,
    normal: *mut f32,
    iCount: *mut c_int,
) -> c_int {
    attempt(c"boxBoxIntersectionDeep", || unsafe {
        counted(iCount, || boxes([p1, p2], [r1, r2], [q1, q2], Overlap::Any, [i1, i2, normal]))
    })
}

/// Runs a test that writes its points and says how many. Without a contact, only the count is written.
#[inline(always)]
unsafe fn counted(count: *mut c_int, test: impl FnOnce() -> Result<usize>) -> Result<c_int> {
    let count = unsafe { Out::new(count) }?;
    let found = test().inspect_err(|_| count.write(0))?;
    count.write(found as c_int);
    Ok(c_int::from(found > 0))
}

/// An argument of each shape.
type ArgumentPair = [*const f32; 2];

#[inline(always)]
unsafe fn rectangles(
    p: ArgumentPair,
    r: ArgumentPair,
    angles: [f32; 2],
    overlap: Overlap,
    results: Results,
) -> Result<usize> {
    let both =
        |pair: ArgumentPair| Ok(Vec4::from(unsafe { (raw_vector::<Vec2>(pair[0])?, raw_vector::<Vec2>(pair[1])?) }));
    let (centres, halves, angles) = (both(p)?, both(r)?, [fenced_float(angles[0]), fenced_float(angles[1])]);
    check([centres, Vec4::new(angles[0], angles[0], angles[1], angles[1])], [halves])?;
    let Ok(pair) = RectRect::from_lanes(centres, halves, cos_sin_pair(angles[0], angles[1]), 0.0) else {
        return Ok(0);
    };
    if overlap == Overlap::Shallow && pair.is_too_deep() {
        return Ok(0);
    }
    let (normal, points, count) = pair.contact();
    if count > 0 {
        let contacts = unsafe { Contacts::new(results) }?;
        // Whether there are one or two is hard to predict, so a lone point overwrites the other.
        unsafe { contacts.write(count - 1, points[1]) };
        unsafe { contacts.write(0, points[0]) };
        contacts.normal.write_vector(normal);
    }
    Ok(count)
}

#[inline(always)]
unsafe fn boxes(
    p: ArgumentPair,
    r: ArgumentPair,
    q: ArgumentPair,
    overlap: Overlap,
    results: Results,
) -> Result<usize> {
    let (first, second) = unsafe { (cuboid(p[0], r[0], q[0])?, cuboid(p[1], r[1], q[1])?) };
    check([first.centre, second.centre], [first.half, second.half])?;
    let Ok(pair) = BoxBox::from_cuboids(&first, &second, 0.0) else { return Ok(0) };
    if overlap == Overlap::Shallow && pair.is_too_deep() {
        return Ok(0);
    }
    let (contacts, mut count) = (unsafe { Contacts::new(results) }?, 0);
    let normal = pair.contact(|point| {
        unsafe { contacts.write(count, point) };
        count += 1;
    });
    if let Some(normal) = normal {
        contacts.normal.write_vector(normal);
    }
    Ok(count)
}
