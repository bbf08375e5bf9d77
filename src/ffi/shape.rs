//! Shapes as C sees them, with their bounds and mass.

use libc::c_int;

use super::entry::answer;
use super::pointer::{Out, placed, read};
use super::{KlShape2D, KlShape3D};
use crate::error::Result;
use crate::math::{D2, D3, Vector, checked_size};
use crate::shape::MassProperties;
use crate::sync::{Abi, checked_shape};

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

unsafe fn mass_properties<D: Abi>(shape: *const D::Shape, density: f32) -> Result<MassProperties<D>> {
    let (shape, place) = unsafe { checked_shape::<D>(&read(shape)?) }?;
    shape.mass(&place, checked_size(density)?)
}

/// The mass of a shape of even density, with its offset and rotation counted in.
///
/// Returns 0, KL_ERROR_UNSUPPORTED for a plane, KL_ERROR_MOVING_MESH for a mesh, or KL_ERROR_RANGE when the answer is
/// too great for a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klMass3D(shape: *const KlShape3D, density: f32, mass: *mut KlMass3D) -> c_int {
    answer(|| {
        let (out, MassProperties { mass, centre, inertia }) =
            unsafe { (Out::new(mass)?, mass_properties::<D3>(shape, density)?) };
        let symmetric = inertia * 0.5 + inertia.transpose() * 0.5;
        out.write(KlMass3D { mass, center: centre.into(), inertia: symmetric.to_cols_array() });
        Ok(0)
    })
}

/// The 2D twin of klMass3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klMass2D(shape: *const KlShape2D, density: f32, mass: *mut KlMass2D) -> c_int {
    answer(|| {
        let (out, MassProperties { mass, centre, inertia }) =
            unsafe { (Out::new(mass)?, mass_properties::<D2>(shape, density)?) };
        out.write(KlMass2D { mass, center: centre.into(), inertia });
        Ok(0)
    })
}

unsafe fn write_aabb<D: Abi>(
    s: *const D::Shape,
    p: *const f32,
    q: D::OrientationArgument,
    lower: *mut f32,
    upper: *mut f32,
) -> c_int {
    answer(|| {
        let (placed, lower, upper) = unsafe { (placed::<D>(s, p, q)?, Out::new(lower)?, Out::new(upper)?) };
        let bounds = placed.shape.aabb(&placed.pose_from(D::Vector::ZERO));
        lower.write_vector(bounds.lower);
        upper.write_vector(bounds.upper);
        Ok(0)
    })
}

/// The axis-aligned bounding box (AABB) of shape s on a body at position p with orientation q. It is the tightest one
/// for a convex shape. Where a plane has no end, it reaches to 1e18. Returns 0.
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
    unsafe { write_aabb::<D3>(s, p, q, lower, upper) }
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
    unsafe { write_aabb::<D2>(s, p, angle, lower, upper) }
}
