//! Reading and checking arguments four numbers at a time. The shortest routines take a few nanoseconds, which checks
//! of single numbers would double.

use glam::{BVec4A, Vec4};

use crate::error::{Error, Result, require};
use crate::ffi::pointer::{raw_vector, read};
use crate::math::{D3, Dimension, Quad, Quaternion, Turn};

/// Copies a vector in as a triple, whatever its numbers are.
#[inline(always)]
pub unsafe fn triple(pointer: *const f32) -> Result<Vec4> {
    unsafe { raw_vector(pointer) }.map(Vec4::triple)
}

/// Copies a quaternion in, and checks it.
#[inline(always)]
pub unsafe fn turn(pointer: *const f32) -> Result<Turn> {
    let mut wxyz = Vec4::from_array(unsafe { read(pointer.cast()) }?);
    if !Turn::new(wxyz).is_moderate() {
        wxyz = rescaled(wxyz)?;
    }
    Ok(Turn::new(wxyz))
}

#[cold]
#[inline(never)]
fn rescaled(wxyz: Vec4) -> Result<Vec4> {
    D3::rotation(Quaternion::from_array(wxyz.into())).map(|rotation| rotation.to_array().into())
}

/// Checks that all lanes are sound, and that none of `sizes` is negative.
#[inline(always)]
pub fn check<const N: usize, const M: usize>(numbers: [Vec4; N], sizes: [Vec4; M]) -> Result<()> {
    let sound = numbers.iter().fold(BVec4A::TRUE, |all, lanes| all & lanes.sound());
    let fit = |lanes: &Vec4| lanes.cmpge(Vec4::ZERO) & lanes.cmple(Vec4::splat(crate::math::LARGEST));
    if sizes.iter().fold(sound, |all, lanes| all & fit(lanes)).all() {
        return Ok(());
    }
    core::hint::cold_path();
    require(sizes.iter().fold(sound, |all, lanes| all & lanes.sound()).all(), Error::NotFinite)?;
    Err(Error::Range)
}
