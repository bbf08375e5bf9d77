//! Shapes as C sees them, with their bounds and mass.

use libc::{c_int, c_uint};

use super::boundary::{Boundary, Placed};
use super::entry::answer;
use super::pointer::{Out, read, size};
use super::{KlGeometry2D, KlGeometry3D};
use crate::error::Result;
use crate::math::{D2, D3, Vector};
use crate::shape::Mass;

/// A sphere, or in 2D a circle. size: the radius.
pub const KL_SPHERE: c_int = 1;
/// size: the half extents.
pub const KL_BOX: c_int = 2;
/// Along y. size: the radius, and half the length of the inner segment.
pub const KL_CAPSULE: c_int = 3;
/// Along y; 3D only. size: the radius and half the height.
pub const KL_CYLINDER: c_int = 4;
/// Along y, with its tip at +y and its origin at half height; 3D only. size: the radius and half the height.
pub const KL_CONE: c_int = 5;
/// Solid below y = 0, without end.
pub const KL_PLANE: c_int = 6;
/// A convex polyhedron or polygon. geometry: from klHullCreate.
pub const KL_HULL: c_int = 7;
/// Triangles, or in 2D segments. geometry: from klMeshCreate.
pub const KL_MESH: c_int = 8;
/// Several convex shapes as one. geometry: from klCompoundCreate.
pub const KL_COMPOUND: c_int = 9;

/// A solid, and its place on a body. Zero the struct, then set what the kind needs.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlShape3D {
    /// KL_SPHERE, KL_BOX and so on.
    pub kind: c_int,
    /// As the kind says. None may be negative, used or not.
    pub size: [f32; 3],
    /// The shape's origin, in the body's frame.
    pub offset: [f32; 3],
    /// The shape's turn about that origin, in the body's frame. All zero is unturned.
    pub rotation: [f32; 4],
    /// Must be zero.
    pub reserved: c_uint,
    /// For a hull, mesh or compound. Other kinds ignore it.
    pub geometry: *const KlGeometry3D,
}

/// The 2D twin of KlShape3D. rotation is an angle, and both reserved words must be zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlShape2D {
    pub kind: c_int,
    pub size: [f32; 2],
    pub offset: [f32; 2],
    pub rotation: f32,
    pub reserved: c_uint,
    pub reserved2: c_uint,
    pub geometry: *const KlGeometry2D,
}

/// What a shape weighs, and how it resists turning.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlMass3D {
    /// Density times volume.
    pub mass: f32,
    /// The centre of mass, in the body's frame.
    pub center: [f32; 3],
    /// The symmetric inertia tensor about the centre of mass, in the body's axes.
    pub inertia: [f32; 9],
}

/// The 2D twin of KlMass3D. The mass is density times area.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlMass2D {
    pub mass: f32,
    pub center: [f32; 2],
    pub inertia: f32,
}

unsafe fn weigh<D: Boundary>(shape: *const D::Shape, density: f32) -> Result<Mass<D>> {
    let (shape, place) = unsafe { D::shape(&read(shape)?) }?;
    shape.mass(&place, size(density)?)
}

/// The mass of a shape of even density, with its offset and rotation counted in.
///
/// Returns 0, KL_ERROR_UNSUPPORTED for a plane, KL_ERROR_MOVING_MESH for a mesh, or KL_ERROR_RANGE when the answer is
/// too great for a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klMass3D(shape: *const KlShape3D, density: f32, mass: *mut KlMass3D) -> c_int {
    answer(|| {
        let (out, Mass { mass, centre, inertia }) = unsafe { (Out::new(mass)?, weigh::<D3>(shape, density)?) };
        let symmetric = inertia * 0.5 + inertia.transpose() * 0.5;
        out.write(KlMass3D { mass, center: centre.into(), inertia: symmetric.to_cols_array() });
        Ok(0)
    })
}

/// The 2D twin of klMass3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klMass2D(shape: *const KlShape2D, density: f32, mass: *mut KlMass2D) -> c_int {
    answer(|| {
        let (out, Mass { mass, centre, inertia }) = unsafe { (Out::new(mass)?, weigh::<D2>(shape, density)?) };
        out.write(KlMass2D { mass, center: centre.into(), inertia });
        Ok(0)
    })
}

unsafe fn bound<D: Boundary>(s: *const D::Shape, p: *const f32, q: D::Turn, lower: *mut f32, upper: *mut f32) -> c_int {
    answer(|| {
        let (placed, lower, upper) = unsafe { (Placed::<D>::read(s, p, q)?, Out::new(lower)?, Out::new(upper)?) };
        let bounds = placed.shape.bounds(&placed.pose_from(D::Vector::ZERO));
        lower.write_vector(bounds.lower);
        upper.write_vector(bounds.upper);
        Ok(0)
    })
}

/// The corners of a box along the world's axes that holds shape s on a body at position p with orientation q. It is
/// the least such box for a convex shape. Where a plane has no end, it reaches to 1e18. Returns 0.
///
/// cbindgen:ptrs-as-arrays=[[p;3], [q;4], [lower;3], [upper;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klBounds3D(
    s: *const KlShape3D,
    p: *const f32,
    q: *const f32,
    lower: *mut f32,
    upper: *mut f32,
) -> c_int {
    unsafe { bound::<D3>(s, p, q, lower, upper) }
}

/// The 2D twin of klBounds3D.
///
/// cbindgen:ptrs-as-arrays=[[p;2], [lower;2], [upper;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klBounds2D(
    s: *const KlShape2D,
    p: *const f32,
    angle: f32,
    lower: *mut f32,
    upper: *mut f32,
) -> c_int {
    unsafe { bound::<D2>(s, p, angle, lower, upper) }
}
