//! Making, reading and destroying geometry.

use libc::c_int;

use super::entry::{answer, enter};
use super::pointer::{Out, OutList, items, length};
use crate::error::{Error, Result, require};
use crate::math::{D2, D3, Dimension, Vector, is_valid};
use crate::memory::{Boxed, Host, boxed};
use crate::shape::{Geometry, GeometryData, Hull, MAX_HULL_PLANES, MAX_HULL_POINTS, Shape, corners_behind};
use crate::sync::{KlGeometry2D, KlGeometry3D};

/// The most points that klHullCreate takes.
pub const KL_MAX_HULL_POINTS: c_int = 250_000;
const _: () = assert!(KL_MAX_HULL_POINTS as usize == MAX_HULL_POINTS);

/// The most planes that klHullFromPlanes takes.
pub const KL_MAX_HULL_PLANES: c_int = 256;
const _: () = assert!(KL_MAX_HULL_PLANES as usize == MAX_HULL_PLANES);

/// Moves new geometry to the heap and hands it to the caller. A handle is the address of a `Geometry<D>`.
#[inline(never)]
pub(super) fn into_handle<D: Dimension, Handle>(form: GeometryData<D>, out: Out<*mut Handle>) -> Result<c_int> {
    out.write(Boxed::into_raw_with_allocator(boxed(|| Geometry::new(form))?).0.cast());
    Ok(0)
}

unsafe fn create_hull<D: Dimension, Handle>(out: *mut *mut Handle, points: *const f32, count: c_int) -> c_int {
    answer(|| {
        let (out, count) = (unsafe { Out::new(out) }?, length(count)?);
        require(count <= MAX_HULL_POINTS, Error::Limit)?;
        let numbers = unsafe { items(points, count * D::AXES) }?;
        let hull = Hull::<D>::new(count, &|i| D::Vector::from_fn(|k| numbers[i * D::AXES + k]))?;
        into_handle(GeometryData::Hull(hull), out)
    })
}

/// Makes the convex hull of count points, three floats each, for shapes of kind KL_HULL. They may come in any order,
/// and may be repeated or lie inside. Faces in one plane become one face. A point that stands out by no more than
/// rounding (5e-7 of the greatest coordinate) may be left out; no other is.
///
/// Returns 0 and writes out, KL_ERROR_DEGENERATE when the points lie in one plane, KL_ERROR_LIMIT for more than
/// KL_MAX_HULL_POINTS, or KL_ERROR_MEMORY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klHullCreate3D(out: *mut *mut KlGeometry3D, points: *const f32, count: c_int) -> c_int {
    unsafe { create_hull::<D3, _>(out, points, count) }
}

/// The 2D twin of klHullCreate3D. A point is two floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klHullCreate2D(out: *mut *mut KlGeometry2D, points: *const f32, count: c_int) -> c_int {
    unsafe { create_hull::<D2, _>(out, points, count) }
}

unsafe fn hull_from_planes<D: Dimension, Handle>(out: *mut *mut Handle, planes: *const f32, count: c_int) -> c_int {
    answer(|| {
        let (out, count) = (unsafe { Out::new(out) }?, length(count)?);
        require(count <= MAX_HULL_PLANES, Error::Limit)?;
        let numbers = unsafe { items(planes, count * (D::AXES + 1)) }?;
        require(numbers.iter().copied().all(is_valid), Error::NotFinite)?;
        let corners = corners_behind(D::AXES, numbers)?;
        into_handle(GeometryData::Hull(Hull::<D>::new(corners.len(), &|i| D::Vector::from_dvec3(corners[i]))?), out)
    })
}

/// Makes the hull that lies behind count planes, such as a brush of an old level. A plane is four floats: an outward
/// normal n of any length but zero, and a distance d. The hull is the points x that have dot(n, x) <= d for them all.
/// Planes may be repeated, or miss the hull.
///
/// Returns 0 and writes out, KL_ERROR_DEGENERATE when that space is open, empty or flat, KL_ERROR_LIMIT for more than
/// KL_MAX_HULL_PLANES, or KL_ERROR_MEMORY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klHullFromPlanes3D(out: *mut *mut KlGeometry3D, planes: *const f32, count: c_int) -> c_int {
    unsafe { hull_from_planes::<D3, _>(out, planes, count) }
}

/// The 2D twin of klHullFromPlanes3D. A plane is three floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klHullFromPlanes2D(out: *mut *mut KlGeometry2D, planes: *const f32, count: c_int) -> c_int {
    unsafe { hull_from_planes::<D2, _>(out, planes, count) }
}

unsafe fn hull<'a, D: Dimension>(geometry: *const Geometry<D>) -> Result<&'a Hull<D>> {
    match unsafe { geometry.as_ref() }.ok_or(Error::Null)?.shape() {
        Shape::Hull(hull) => Ok(hull),
        _ => Err(Error::Kind),
    }
}

unsafe fn list_points<D: Dimension, Point>(geometry: *const Geometry<D>, out: *mut Point, capacity: c_int) -> c_int
where
    D::Vector: Into<Point>,
{
    answer(|| {
        let (hull, out) = unsafe { (hull(geometry)?, OutList::new(out, capacity)?) };
        Ok(out.fill(hull.vertices().iter().map(|&vertex| vertex.into())))
    })
}

/// Copies out a hull's vertices, three floats each. Returns how many there are, and writes at most capacity of them.
/// Other geometry is KL_ERROR_KIND.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klHullPoints3D(hull: *const KlGeometry3D, points: *mut f32, capacity: c_int) -> c_int {
    unsafe { list_points::<D3, [f32; 3]>(hull.cast(), points.cast(), capacity) }
}

/// The 2D twin of klHullPoints3D. The vertices are two floats each, and run anticlockwise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klHullPoints2D(hull: *const KlGeometry2D, points: *mut f32, capacity: c_int) -> c_int {
    unsafe { list_points::<D2, [f32; 2]>(hull.cast(), points.cast(), capacity) }
}

unsafe fn list_faces<D: Dimension>(geometry: *const Geometry<D>, out: *mut c_int, capacity: c_int) -> c_int {
    answer(|| {
        let (hull, mut out) = unsafe { (hull(geometry)?, OutList::new(out, capacity)?) };
        for corners in (0..hull.faces().len()).map(|face| hull.corners(face)) {
            out.push(corners.len() as c_int);
            corners.iter().for_each(|corner| out.push(corner.cast_signed()));
        }
        Ok(out.count())
    })
}

/// Copies out a hull's faces as one list of ints: for each face, its number of corners, then their indices among
/// klHullPoints3D, anticlockwise seen from outside. Returns the length of the list, and writes at most capacity ints.
/// Other geometry is KL_ERROR_KIND.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klHullFaces3D(hull: *const KlGeometry3D, list: *mut c_int, capacity: c_int) -> c_int {
    unsafe { list_faces::<D3>(hull.cast(), list, capacity) }
}

/// The 2D twin of klHullFaces3D. Each face is a side, with two corners.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klHullFaces2D(hull: *const KlGeometry2D, list: *mut c_int, capacity: c_int) -> c_int {
    unsafe { list_faces::<D2>(hull.cast(), list, capacity) }
}

unsafe fn destroy<D: Dimension>(geometry: *mut Geometry<D>) {
    if !geometry.is_null() {
        enter(|| drop(unsafe { Boxed::from_raw_in(geometry, Host) }));
    }
}

/// Frees geometry. No shape that points to it may be passed to the library afterwards. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klGeometryDestroy3D(geometry: *mut KlGeometry3D) {
    unsafe { destroy::<D3>(geometry.cast()) }
}

/// The 2D twin of klGeometryDestroy3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klGeometryDestroy2D(geometry: *mut KlGeometry2D) {
    unsafe { destroy::<D2>(geometry.cast()) }
}
