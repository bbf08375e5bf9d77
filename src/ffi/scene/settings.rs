//! A scene's settings.

#![allow(unpredictable_function_pointer_comparisons)] // Settings are equal if one is a copy of the other.

use core::ops::RangeInclusive;

use libc::{c_int, c_uint, c_void};

use super::hook::{Hook, KlContactHook2D, KlContactHook3D};
use super::sized::{read_sized, write_sized};
use super::workers::{JobSystem, KL_MAX_WORKERS, KlRunWorkers};
use crate::dynamics::Units;
use crate::error::{Error, Result, require};
use crate::ffi::entry::answer;
use crate::math::{D2, D3, Vector, checked_number, checked_size};
use crate::scene::{Mix, Settings};
use crate::sync::{Abi, KlLayout, Layout};

/// A scene's flag: bodies never sleep.
pub const KL_NO_SLEEP: c_uint = 1;
/// A scene's flag: a call compares only the bodies that are awake, kinematic, appended, or named to klSceneChanged3D.
/// Static and sleeping ones then cost nothing. The results are the same as without it.
pub const KL_TOLD_CHANGES: c_uint = 2;

/// A pair's friction or restitution is the geometric mean of its bodies'.
pub const KL_MIX_GEOMETRIC: c_int = 1;
/// It is their average.
pub const KL_MIX_AVERAGE: c_int = 2;
/// It is the lesser.
pub const KL_MIX_MIN: c_int = 3;
/// It is the greater.
pub const KL_MIX_MAX: c_int = 4;
/// It is their product.
pub const KL_MIX_PRODUCT: c_int = 5;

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
    /// Slower impacts do not bounce, and 0 lets all. A speed in your units. Default 0.5.
    pub bounceThreshold: f32,
    /// KL_NO_SLEEP and KL_TOLD_CHANGES. Default 0.
    pub flags: c_uint,
    /// How many parts the solver cuts a step into, from 1 to 64. More make tall stacks stiffer. Default 4.
    pub substeps: c_int,
    /// How many passes the solver makes in each part, from 1 to 64. Default 1.
    pub iterations: c_int,
    /// Drag on every movable body: each step divides its velocity by 1 + linearDamping * dt. Default 0.
    pub linearDamping: f32,
    /// The same for angular velocity. Default 0.
    pub angularDamping: f32,
    /// How many of your units of time make a second, from 1e-6 to 1e6: 1000 for milliseconds, 60 for ticks. 0, the
    /// default, means 1. dt, speeds, forces, gravity, damping and hertz are all in that unit, so rescale the defaults
    /// of gravity and bounceThreshold.
    pub unitsPerSecond: f32,
    /// Makes contacts damped springs of this frequency, on which a lone body sinks by gravity / (2 pi hertz)^2. They
    /// are rigid at 0, the default, and at a quarter of the rate of substeps or more.
    pub contactHertz: f32,
    /// How a pair gets its friction: a KL_MIX_ value. 0, the default, is KL_MIX_GEOMETRIC.
    pub frictionMix: c_int,
    /// How it gets its restitution. 0, the default, is KL_MIX_MAX.
    pub restitutionMix: c_int,
    /// Decides on each contact of a body that has the flag KL_HOOK. Default null.
    pub contactHook: KlContactHook3D,
    /// Its last argument.
    pub contactHookUser: *mut c_void,
    /// How many threads share a large step, from 0 to KL_MAX_WORKERS. 0, the default, and 1 are the caller's alone. With
    /// more and no runWorkers, the scene starts threads of its own, or as many as it can. They sleep between steps, and
    /// end when this changes or the scene is destroyed. Results never depend on this or on runWorkers.
    pub workers: c_int,
    /// Must be zero.
    pub reserved2: c_uint,
    /// Runs the workers on the engine's own threads. Default null.
    pub runWorkers: KlRunWorkers,
    /// Its last argument.
    pub runWorkersUser: *mut c_void,
}

/// The 2D twin of KlSettings3D. Both reserved words must be zero.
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
    pub unitsPerSecond: f32,
    pub contactHertz: f32,
    pub frictionMix: c_int,
    pub restitutionMix: c_int,
    pub contactHook: KlContactHook2D,
    pub contactHookUser: *mut c_void,
    pub workers: c_int,
    pub reserved2: c_uint,
    pub runWorkers: KlRunWorkers,
    pub runWorkersUser: *mut c_void,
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
            unitsPerSecond: $from.unitsPerSecond,
            contactHertz: $from.contactHertz,
            frictionMix: $from.frictionMix,
            restitutionMix: $from.restitutionMix,
            contactHook: None,
            contactHookUser: $from.contactHookUser,
            workers: $from.workers,
            reserved2: $from.reserved2,
            runWorkers: $from.runWorkers,
            runWorkersUser: $from.runWorkersUser,
            $($member: $value),*
        }
    };
}

const UNITS_PER_METER: RangeInclusive<f32> = 1e-9..=1e9;
const UNITS_PER_SECOND: RangeInclusive<f32> = 1e-6..=1e6;
const EFFORT: RangeInclusive<c_int> = 1..=64;

/// Settings that have been checked.
pub(super) struct Setup<D: Abi> {
    pub settings: Settings<D>,
    pub layout: Option<Layout>,
    pub told_changes: bool,
    pub hook: Hook<D>,
    pub workers: usize,
    pub job_system: Option<JobSystem>,
}

fn checked_mix(mix: c_int, usual: Mix) -> Result<Mix> {
    Ok(match mix {
        0 => usual,
        KL_MIX_GEOMETRIC => Mix::Geometric,
        KL_MIX_AVERAGE => Mix::Average,
        KL_MIX_MIN => Mix::Min,
        KL_MIX_MAX => Mix::Max,
        KL_MIX_PRODUCT => Mix::Product,
        _ => return Err(Error::Range),
    })
}

impl KlSettings3D {
    fn usual(structSize: usize) -> Self {
        Self {
            structSize,
            gravity: [0.0, -9.81, 0.0],
            unitsPerMeter: 1.0,
            bounceThreshold: 0.5,
            substeps: 4,
            iterations: 1,
            ..Self::default()
        }
    }

    /// Checks the settings for either dimension. 2D takes the first two components of gravity.
    unsafe fn checked<D: Abi>(&self, hook: Hook<D>) -> Result<Setup<D>> {
        let gravity = D::Vector::from_fn(|axis| self.gravity[axis]);
        require(gravity.is_valid(), Error::NotFinite)?;
        let metre = checked_metre(self.unitsPerMeter)?;
        require(EFFORT.contains(&self.substeps) && EFFORT.contains(&self.iterations), Error::Range)?;
        require((0..=KL_MAX_WORKERS).contains(&self.workers), Error::Range)?;
        require(self.flags & !(KL_NO_SLEEP | KL_TOLD_CHANGES) == 0 && self.reserved2 == 0, Error::Reserved)?;
        let second = if self.unitsPerSecond == 0.0 { 1.0 } else { checked_number(self.unitsPerSecond)? };
        require(UNITS_PER_SECOND.contains(&second), Error::Range)?;
        let settings = Settings {
            gravity,
            units: Units { metre, second },
            bounce_threshold: checked_size(self.bounceThreshold)?,
            substeps: self.substeps.cast_unsigned(),
            iterations: self.iterations.cast_unsigned(),
            linear_damping: checked_size(self.linearDamping)?,
            angular_damping: checked_size(self.angularDamping)?,
            sleep: self.flags & KL_NO_SLEEP == 0,
            contact_hertz: checked_size(self.contactHertz)?,
            friction_mix: checked_mix(self.frictionMix, Mix::Geometric)?,
            restitution_mix: checked_mix(self.restitutionMix, Mix::Max)?,
            has_hook: hook.function.is_some(),
        };
        let layout = (!self.layout.is_null()).then(|| Layout::new::<D>(&unsafe { read_sized(self.layout) }?));
        let (told_changes, workers) = (self.flags & KL_TOLD_CHANGES != 0, self.workers as usize);
        // SAFETY: The export's caller vouches for the function.
        let job_system = unsafe { JobSystem::new(self.runWorkers, self.runWorkersUser) };
        Ok(Setup { settings, layout: layout.transpose()?, told_changes, hook, workers, job_system })
    }
}

impl Setup<D3> {
    pub unsafe fn read(settings: *const KlSettings3D) -> Result<Self> {
        let solid = unsafe { read_sized(settings) }?;
        unsafe { solid.checked(Hook { function: solid.contactHook, user: solid.contactHookUser }) }
    }
}

impl Setup<D2> {
    pub unsafe fn read(settings: *const KlSettings2D) -> Result<Self> {
        let flat = unsafe { read_sized(settings) }?;
        require(flat.reserved == 0, Error::Reserved)?;
        let solid = twin!(flat as KlSettings3D { gravity: [flat.gravity[0], flat.gravity[1], 0.0] });
        unsafe { solid.checked(Hook { function: flat.contactHook, user: flat.contactHookUser }) }
    }
}

/// Checks a unitsPerMeter.
pub(super) fn checked_metre(metre: f32) -> Result<f32> {
    require(UNITS_PER_METER.contains(&checked_number(metre)?), Error::Range).map(|()| metre)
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
