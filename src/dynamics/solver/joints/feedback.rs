//! How a joint's errors turn into corrections.

use core::f32::consts::FRAC_PI_2;

use super::super::parameters::{Parameters, SolverSettings, TimeStep};
use crate::math::{max, min};
use crate::simd::Lanes;

/// A tree's velocities mend errors of up to these, in metres and radians.
const TOLERANCE: [f32; 2] = [0.002, 0.003];
/// A limit that is passed by more than these is mended by moving the bodies.
const LIMIT_TOLERANCE: [f32; 2] = [0.005, 0.03];
/// The share of the way back to a limit that a substep goes. With more, a ragdoll that lies on its limits trembles.
const LIMIT_CORRECTION: f32 = 0.05;
/// The fastest that it does so, in metres and radians a second. The speed stays with the bodies.
const MAX_LIMIT_SPEED: [f32; 2] = [0.2, 0.5];
/// The fastest that an iteration on the positions, or a soft joint, mends an error.
const MAX_CORRECTION_SPEED: [f32; 2] = [6.0, 12.0];
/// A correction starts to fade at this many times the greatest.
const FADE_START: f32 = 2.0;
/// A soft joint's spring swings through this angle of its cycle in a substep...
const SOFT_PHASE: f32 = FRAC_PI_2;
/// ...and has this damping ratio. Both are Box2D's.
const SOFT_DAMPING_RATIO: f32 = 2.0;
/// Keeps the compliance for a tiny step finite.
const MAX_COMPLIANCE: f32 = 1e6;
/// A lever shorter than this, in metres, is not relied on to move an anchor.
const MIN_LEVER: f32 = 0.02;

/// The constants for joints of one kind. Each pair is for lengths and for angles.
pub struct Feedback {
    /// An error within this is left alone.
    slop: [f32; 2],
    /// The correction for each unit of the rest, and the greatest.
    rate: f32,
    max: [f32; 2],
    /// The same for a limit.
    limit_slop: [f32; 2],
    limit_rate: f32,
    limit_max: [f32; 2],
    /// 1 if a correction that would be well past the greatest fades to nothing, and else 0. A tree's large errors may be
    /// beyond mending, and must not keep feeding it energy.
    fade: f32,
    /// How fast the gap to a limit may close.
    gap_rate: f32,
    /// As a share of the inverse of the effective mass.
    pub compliance: f32,
    pub min_lever: f32,
}

impl Feedback {
    /// For the velocities of the joints that are solved exactly.
    pub fn for_trees(settings: &SolverSettings, time: TimeStep, parameters: &Parameters) -> Self {
        let (units, rate) = (settings.units, min(parameters.inverse_h, parameters.substeps / time.usual));
        Self {
            slop: [0.0; 2],
            rate,
            max: scaled(TOLERANCE, settings, rate),
            limit_slop: [0.0; 2],
            limit_rate: LIMIT_CORRECTION * rate,
            limit_max: scaled(MAX_LIMIT_SPEED, settings, 1.0 / units.second),
            fade: 1.0,
            gap_rate: parameters.inverse_h,
            compliance: 0.0,
            min_lever: MIN_LEVER * units.metre,
        }
    }

    /// For the velocities of those that are iterated. See [`super::super::spring`] for the formulae.
    pub fn for_loops(settings: &SolverSettings, time: TimeStep, parameters: &Parameters) -> Self {
        let exact = Self::for_trees(settings, time, parameters);
        let (omega, max_speed) =
            (SOFT_PHASE * exact.rate, scaled(MAX_CORRECTION_SPEED, settings, 1.0 / settings.units.second));
        let damping = 2.0 * SOFT_DAMPING_RATIO + parameters.h * omega;
        let compliance = 1.0 / max(parameters.h * omega * damping, 1.0 / MAX_COMPLIANCE);
        Self { rate: omega / damping, max: max_speed, fade: 0.0, compliance, ..exact }
    }

    /// For displacements.
    pub fn for_positions(settings: &SolverSettings, time: TimeStep) -> Self {
        let max = scaled(MAX_CORRECTION_SPEED, settings, time.dt / settings.units.second);
        Self {
            slop: scaled(TOLERANCE, settings, 1.0),
            rate: 1.0,
            max,
            limit_slop: scaled(LIMIT_TOLERANCE, settings, 1.0),
            limit_rate: 1.0,
            limit_max: max,
            fade: 0.0,
            gap_rate: 1.0,
            compliance: 0.0,
            min_lever: 0.0,
        }
    }

    /// What a locked coordinate with this error should lose.
    #[inline(always)]
    pub fn bias<F: Lanes>(&self, error: F, is_angle: bool) -> F {
        let kind = usize::from(is_angle);
        self.capped((error - within(error, F::splat(self.slop[kind]))) * self.rate, self.max[kind])
    }

    /// How far the size of an error is beyond the slop, in locked coordinates' slops.
    #[inline(always)]
    pub fn excess<F: Lanes>(&self, error: F, is_locked: bool, is_angle: bool) -> F {
        let kind = usize::from(is_angle);
        (error - if is_locked { self.slop[kind] } else { self.limit_slop[kind] }).simd_max(F::zero())
            * (1.0 / self.slop[kind])
    }

    #[inline(always)]
    fn capped<F: Lanes>(&self, correction: F, max: f32) -> F {
        let faded = F::splat(max) - (correction.abs() - FADE_START * max).simd_max(F::zero()) * self.fade;
        within(correction, faded.simd_max(F::zero()))
    }

    /// The most that a coordinate may go toward a limit that is `gap` away. It is negative past the limit.
    #[inline(always)]
    pub fn approach<F: Lanes>(&self, gap: F, is_angle: bool) -> F {
        let kind = usize::from(is_angle);
        let gap = gap + self.limit_slop[kind];
        let back = self.capped(gap * self.limit_rate, self.limit_max[kind]);
        F::select(gap.simd_gt(F::zero()), gap * self.gap_rate, back)
    }
}

fn scaled([length, angle]: [f32; 2], settings: &SolverSettings, scale: f32) -> [f32; 2] {
    [length * settings.units.metre * scale, angle * scale]
}

/// A number held to a magnitude.
#[inline(always)]
pub fn within<F: Lanes>(number: F, limit: F) -> F {
    number.simd_max(-limit).simd_min(limit)
}
