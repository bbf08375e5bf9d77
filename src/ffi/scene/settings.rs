//! A scene's settings.

use core::ops::RangeInclusive;
use core::ptr;

use libc::{c_int, c_uint};

use super::sized::{read_sized, write_sized};
use crate::error::{Error, Result, require};
use crate::ffi::entry::answer;
use crate::math::{D2, D3, Vector, checked_number, checked_size};
use crate::scene::Settings;
use crate::sync::{Abi, KlLayout, Layout};

/// A scene's flag: bodies never sleep.
pub const KL_NO_SLEEP: c_uint = 1;
/// A scene's flag: a call compares only the bodies that are awake, kinematic, appended, or named to klSceneChanged3D.
/// Static and sleeping ones then cost nothing. The results are the same as without it.
pub const KL_TOLD_CHANGES: c_uint = 2;

/// How a scene behaves. Start from klDefaultSettings3D.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlSettings3D {
    /// The size of this struct.
    pub structSize: usize,
    /// The engine's own struct, or null (the default) for an array of KlBody3D. The scene keeps a copy.
    pub layout: *const KlLayout,
    /// In your units, whatever unitsPerMeter is. The default is -9.81 along y.
    pub gravity: [f32; 3],
    /// How many of your units (pixels, inches) make a metre, from 1e-9 to 1e9. It scales the tolerances. Default 1.
    pub unitsPerMeter: f32,
    /// Slower impacts do not bounce, and 0 lets all. In your units a second. Default 0.5.
    pub bounceThreshold: f32,
    /// KL_NO_SLEEP and KL_TOLD_CHANGES. Default 0.
    pub flags: c_uint,
    /// How many parts the solver cuts a step into, from 1 to 64. More make tall stacks stiffer. Default 4.
    pub substeps: c_int,
    /// How many passes the solver makes in each part, from 1 to 64. Default 1.
    pub iterations: c_int,
    /// Drag on every movable body: each step divides its velocity by 1 + linearDamping * dt. Default 0.
    pub linearDamping: f32,
    /// The same for angular velocity. Some lets rolling bodies come to rest and sleep. Default 0.
    pub angularDamping: f32,
}

/// The 2D twin of KlSettings3D. reserved must be zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlSettings2D {
    pub structSize: usize,
    pub layout: *const KlLayout,
    pub gravity: [f32; 2],
    pub unitsPerMeter: f32,
    pub bounceThreshold: f32,
    pub flags: c_uint,
    pub substeps: c_int,
    pub iterations: c_int,
    pub linearDamping: f32,
    pub angularDamping: f32,
    pub reserved: c_uint,
}

/// Settings of the other dimension, with the members that are alike in both copied.
macro_rules! twin {
    ($from:ident as $twin:ident { $($member:ident: $value:expr),* }) => {
        $twin {
            structSize: $from.structSize,
            layout: $from.layout,
            unitsPerMeter: $from.unitsPerMeter,
            bounceThreshold: $from.bounceThreshold,
            flags: $from.flags,
            substeps: $from.substeps,
            iterations: $from.iterations,
            linearDamping: $from.linearDamping,
            angularDamping: $from.angularDamping,
            $($member: $value),*
        }
    };
}

const UNITS_PER_METER: RangeInclusive<f32> = 1e-9..=1e9;
const EFFORT: RangeInclusive<c_int> = 1..=64;

/// Settings that have been checked.
pub(super) struct Setup<D: Abi> {
    pub settings: Settings<D>,
    pub layout: Option<Layout>,
    pub told_changes: bool,
}

impl KlSettings3D {
    fn usual(structSize: usize) -> Self {
        Self {
            structSize,
            layout: ptr::null(),
            gravity: [0.0, -9.81, 0.0],
            unitsPerMeter: 1.0,
            bounceThreshold: 0.5,
            flags: 0,
            substeps: 4,
            iterations: 1,
            linearDamping: 0.0,
            angularDamping: 0.0,
        }
    }

    /// Checks the settings for either dimension. 2D takes the first two components of gravity.
    unsafe fn checked<D: Abi>(&self) -> Result<Setup<D>> {
        let gravity = D::Vector::from_fn(|axis| self.gravity[axis]);
        require(gravity.is_valid(), Error::NotFinite)?;
        require(UNITS_PER_METER.contains(&checked_number(self.unitsPerMeter)?), Error::Range)?;
        require(EFFORT.contains(&self.substeps) && EFFORT.contains(&self.iterations), Error::Range)?;
        require(self.flags & !(KL_NO_SLEEP | KL_TOLD_CHANGES) == 0, Error::Reserved)?;
        let settings = Settings {
            gravity,
            units_per_meter: self.unitsPerMeter,
            bounce_threshold: checked_size(self.bounceThreshold)?,
            substeps: self.substeps.cast_unsigned(),
            iterations: self.iterations.cast_unsigned(),
            linear_damping: checked_size(self.linearDamping)?,
            angular_damping: checked_size(self.angularDamping)?,
            sleep: self.flags & KL_NO_SLEEP == 0,
        };
        let layout = (!self.layout.is_null()).then(|| Layout::new::<D>(&unsafe { read_sized(self.layout) }?));
        Ok(Setup { settings, layout: layout.transpose()?, told_changes: self.flags & KL_TOLD_CHANGES != 0 })
    }
}

impl Setup<D3> {
    pub unsafe fn read(settings: *const KlSettings3D) -> Result<Self> {
        unsafe { read_sized(settings)?.checked() }
    }
}

impl Setup<D2> {
    pub unsafe fn read(settings: *const KlSettings2D) -> Result<Self> {
        let flat = unsafe { read_sized(settings) }?;
        require(flat.reserved == 0, Error::Reserved)?;
        unsafe { twin!(flat as KlSettings3D { gravity: [flat.gravity[0], flat.gravity[1], 0.0] }).checked() }
    }
}

/// Fills in the default settings. structSize is sizeof(KlSettings3D). Returns 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klDefaultSettings3D(settings: *mut KlSettings3D, structSize: usize) -> c_int {
    answer(|| unsafe { write_sized(settings, structSize, KlSettings3D::usual(structSize)) }.map(|()| 0))
}

/// The 2D twin of klDefaultSettings3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klDefaultSettings2D(settings: *mut KlSettings2D, structSize: usize) -> c_int {
    answer(|| {
        let usual = KlSettings3D::usual(structSize);
        let flat = twin!(usual as KlSettings2D { gravity: [usual.gravity[0], usual.gravity[1]], reserved: 0 });
        unsafe { write_sized(settings, structSize, flat) }.map(|()| 0)
    })
}
