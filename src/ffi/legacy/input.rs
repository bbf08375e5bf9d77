//! Reading and checking arguments four numbers at a time. The shortest routines take a few nanoseconds, which checks
//! of single numbers would double.
//!
//! Each unsafe function here needs its pointers to be null, or valid for the floats of a vector or quaternion.

use core::ops::Add;

use glam::{BVec4A, Vec4, Vec4Swizzles};

use crate::collision::Cuboid;
use crate::error::{Error, Result, require};
use crate::ffi::pointer::read;
use crate::math::{MAX_MAGNITUDE, PackedQuaternion, Quad};

/// Copies a vector in as a triple, whatever its numbers are.
#[inline(always)]
pub unsafe fn triple(pointer: *const f32) -> Result<Vec4> {
    require(!pointer.is_null(), Error::Null)?;
    // Read together, x and y take one load and the triple one shuffle.
    // SAFETY: It is not null, so the caller vouches for three floats.
    let (xy, z) = unsafe { (pointer.cast::<f64>().read_unaligned(), pointer.add(2).read()) };
    Ok(bytemuck::must_cast::<[f64; 2], Vec4>([xy, 0.0]).with_z(z).xyzz())
}

/// Copies a quaternion in, and checks it.
#[inline(always)]
pub unsafe fn turn(pointer: *const f32) -> Result<PackedQuaternion> {
    // SAFETY: The caller vouches for the pointers.
    let wxyz = Vec4::from_array(unsafe { read(pointer.cast()) }?);
    if PackedQuaternion::new(wxyz).is_moderate() {
        return Ok(PackedQuaternion::new(wxyz));
    }
    crate::error::cold_path();
    let greatest = wxyz.abs().reduce_max();
    require(wxyz.valid_lanes().all(), Error::NotFinite)?;
    require(greatest.x > 0.0, Error::Range).map(|()| PackedQuaternion::new(wxyz / greatest))
}

/// Copies a box in. Only its quaternion is checked.
#[inline(always)]
pub unsafe fn cuboid(centre: *const f32, half: *const f32, orientation: *const f32) -> Result<Cuboid> {
    // SAFETY: The caller vouches for the pointers.
    Ok(unsafe { Cuboid { turn: turn(orientation)?, centre: triple(centre)?, half: triple(half)? } })
}

/// Checks that all lanes are valid, and that none of `sizes` is negative.
#[inline(always)]
pub fn check<const N: usize, const M: usize>(numbers: [Vec4; N], sizes: [Vec4; M]) -> Result<()> {
    check_by(numbers, numbers, sizes)
}

/// The same, but it passes `numbers` unseen if `witnesses`, which were made from them, are valid. A test needs those
/// anyway, so the check overlaps with the test's own work.
#[inline(always)]
pub fn check_by<const W: usize, const N: usize, const M: usize>(
    witnesses: [Vec4; W],
    numbers: [Vec4; N],
    sizes: [Vec4; M],
) -> Result<()> {
    // A sum passes NaN on. It can exceed the limit when none of its terms does, so it only raises a doubt.
    let sum = sizes.into_iter().chain(witnesses.map(Vec4::abs)).reduce(Add::add).unwrap_or_default();
    let positive = sizes.into_iter().reduce(Quad::simd_min).map_or(BVec4A::TRUE, |least| least.cmpge(Vec4::ZERO));
    if (sum.cmple(Vec4::splat(MAX_MAGNITUDE)) & positive).all() {
        return Ok(());
    }
    crate::error::cold_path();
    let valid = |all: BVec4A, lanes: &Vec4| all & lanes.valid_lanes();
    require(sizes.iter().fold(numbers.iter().fold(BVec4A::TRUE, valid), valid).all(), Error::NotFinite)?;
    require(positive.all(), Error::Range)
}
