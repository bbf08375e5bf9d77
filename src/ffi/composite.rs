//! Making meshes and compounds.

use libc::c_int;

use super::entry::answer;
use super::geometry::into_handle;
use super::pointer::{Out, items, length};
use super::{KlGeometry2D, KlGeometry3D, KlShape2D, KlShape3D};
use crate::bvh::MAX_LEAVES;
use crate::error::{Error, Result, require};
use crate::math::{D2, D3, Dimension, Vector, is_valid};
use crate::memory::Buffer;
use crate::shape::{Compound, GeometryData, Mesh};
use crate::sync::{Abi, checked_shape};

/// For klMeshCreateWithFlags: triangles run clockwise seen from outside. In 2D, segments have the solid on their right.
pub const KL_MESH_CLOCKWISE: c_int = 1;
/// For klMeshCreateWithFlags: both sides of each triangle collide, so winding does not matter, and none is one-way.
pub const KL_MESH_TWO_SIDED: c_int = 2;

/// Borrows `count` rows of one item an axis.
unsafe fn rows<'a, D: Dimension, T>(start: *const T, count: c_int) -> Result<&'a [T]> {
    let total = length(count)?.checked_mul(D::AXES).filter(|&total| total <= isize::MAX as usize / size_of::<T>());
    unsafe { items(start, total.ok_or(Error::Limit)?) }
}

unsafe fn create_mesh<D: Dimension, Handle>(
    out: *mut *mut Handle,
    points: *const f32,
    count: c_int,
    indices: *const c_int,
    triangles: c_int,
    flags: c_int,
) -> c_int {
    answer(|| {
        require(flags & !(KL_MESH_CLOCKWISE | KL_MESH_TWO_SIDED) == 0, Error::Range)?;
        require(length(triangles)? <= MAX_LEAVES, Error::Limit)?;
        let (out, points, indices) =
            unsafe { (Out::new(out)?, rows::<D, _>(points, count)?, rows::<D, _>(indices, triangles)?) };
        require(points.iter().all(|&x| is_valid(x)), Error::NotFinite)?;
        require(indices.iter().all(|index| (0..count).contains(index)), Error::Index)?;
        let point = |index: c_int| D::Vector::from_fn(|axis| points[D::AXES * index as usize + axis]);
        let order = |k: usize| if flags & KL_MESH_CLOCKWISE == 0 { k } else { D::AXES - 1 - k };
        let corner = |triangle: usize, k: usize| point(indices[D::AXES * triangle + order(k)]);
        let mesh = Mesh::<D>::new(length(triangles)?, corner, flags & KL_MESH_TWO_SIDED != 0)?;
        into_handle(GeometryData::Mesh(mesh), out)
    })
}

/// Makes the geometry of a KL_MESH, for a level or a moving platform, and stores it in *out. The arrays are copied.
///
/// points holds x, y and z of count points. indices holds three for each triangle, anticlockwise seen from outside.
/// Vertices need not be welded, and slivers, T-junctions and open edges are fine. Triangles that have no area are
/// never hit, but keep their place in the numbering. Contacts and sweeps meet a triangle from outside only; rays
/// and distances, from either side. For clockwise or mixed winding, see klMeshCreateWithFlags3D.
///
/// Returns 0, KL_ERROR_INDEX, KL_ERROR_NOT_FINITE, KL_ERROR_DEGENERATE when no triangle has area, KL_ERROR_LIMIT
/// beyond 268,435,456 triangles, or KL_ERROR_MEMORY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klMeshCreate3D(
    out: *mut *mut KlGeometry3D,
    points: *const f32,
    count: c_int,
    indices: *const c_int,
    triangleCount: c_int,
) -> c_int {
    unsafe { create_mesh::<D3, _>(out, points, count, indices, triangleCount, 0) }
}

/// The 2D twin of klMeshCreate3D. indices holds two for each segment, which has the solid on its left: outlines run
/// anticlockwise, and with y up a floor runs toward -x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klMeshCreate2D(
    out: *mut *mut KlGeometry2D,
    points: *const f32,
    count: c_int,
    indices: *const c_int,
    segmentCount: c_int,
) -> c_int {
    unsafe { create_mesh::<D2, _>(out, points, count, indices, segmentCount, 0) }
}

/// klMeshCreate3D for a level whose winding is clockwise or mixed, or whose walls are single sheets. flags is 0, or
/// KL_MESH_CLOCKWISE and KL_MESH_TWO_SIDED joined with |. Any other bit is KL_ERROR_RANGE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klMeshCreateWithFlags3D(
    out: *mut *mut KlGeometry3D,
    points: *const f32,
    count: c_int,
    indices: *const c_int,
    triangleCount: c_int,
    flags: c_int,
) -> c_int {
    unsafe { create_mesh::<D3, _>(out, points, count, indices, triangleCount, flags) }
}

/// The 2D twin of klMeshCreateWithFlags3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klMeshCreateWithFlags2D(
    out: *mut *mut KlGeometry2D,
    points: *const f32,
    count: c_int,
    indices: *const c_int,
    segmentCount: c_int,
    flags: c_int,
) -> c_int {
    unsafe { create_mesh::<D2, _>(out, points, count, indices, segmentCount, flags) }
}

unsafe fn create_compound<D: Abi, Handle>(out: *mut *mut Handle, shapes: *const D::Shape, count: c_int) -> c_int {
    answer(|| {
        require(length(count)? <= MAX_LEAVES, Error::Limit)?;
        let (out, shapes) = unsafe { (Out::new(out)?, items(shapes, length(count)?)?) };
        let mut children = Buffer::with_capacity(shapes.len())?;
        shapes.iter().try_for_each(|shape| children.push(unsafe { checked_shape::<D>(shape) }?))?;
        into_handle(GeometryData::Compound(Compound::new(&children)?), out)
    })
}

/// Makes the geometry of a KL_COMPOUND, for a body that is not convex, and stores it in *out.
///
/// Each child's offset and rotation place it in the compound. Children may overlap, and the overlap then weighs
/// twice. They are copied, hulls too, so the originals may be destroyed at once.
///
/// Returns 0, the error of a child that is not valid, KL_ERROR_UNSUPPORTED for a child that is a plane, mesh or
/// compound, KL_ERROR_DEGENERATE for no children, KL_ERROR_LIMIT beyond 268,435,456, or KL_ERROR_MEMORY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klCompoundCreate3D(
    out: *mut *mut KlGeometry3D,
    children: *const KlShape3D,
    count: c_int,
) -> c_int {
    unsafe { create_compound::<D3, _>(out, children, count) }
}

/// The 2D twin of klCompoundCreate3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klCompoundCreate2D(
    out: *mut *mut KlGeometry2D,
    children: *const KlShape2D,
    count: c_int,
) -> c_int {
    unsafe { create_compound::<D2, _>(out, children, count) }
}
