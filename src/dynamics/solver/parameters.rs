//! The solver's constants for one step.

use core::f32::consts::TAU;

use super::spring::Softness;
use crate::dynamics::Units;
use crate::math::{max, min};
use crate::simd::Lanes;

/// The share of an overlap that position correction removes in a step.
const CORRECTION: f32 = 0.8;
/// The fastest that it parts two bodies, in metres a second.
const MAX_CORRECTION_SPEED: f32 = 3.0;
/// The share of an overlap that a Baumgarte push removes in a step. More makes stacks jitter.
const BAUMGARTE: f32 = 0.2;
/// The fastest push, in metres a second. The speed stays with the bodies, so it must be too little to throw them.
const MAX_BAUMGARTE_SPEED: f32 = 0.5;
/// A length too small to see, in metres.
const SLOP: f32 = 0.001;
/// Without substeps, closing gaps and overlaps smaller than this, in metres, keeps a stack rocking.
const DEAD_ZONE: f32 = 0.002;
/// The points of a manifold are swept until a sweep changes no speed by more than this, in metres a second.
const SPEED_TOLERANCE: f32 = 0.15;
/// An impulse beyond the sustained one that stops this speed, in metres a second, is an impact...
const IMPACT_SPEED: f32 = 0.3;
/// ...and a hard one if it stops this.
const HARD_IMPACT_SPEED: f32 = 1.5;
/// Rates are worked out for a substep at least this long, which keeps them finite.
const MIN_SUBSTEP: f32 = 1e-12;
/// The usual step falls toward shorter ones over this time, in seconds: long enough to bridge a slow-motion shot.
const USUAL_STEP_MEMORY: f32 = 0.25;
/// A spring that swings through more than this share of a cycle in a substep is taken to be rigid.
const MAX_CYCLES: f32 = 0.25;

/// How hard and in what units the solver works.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolverSettings {
    /// The parts into which a step is cut.
    pub substeps: u32,
    /// The passes over the contacts in each half of a substep.
    pub iterations: u32,
    /// Those of every number that it is given.
    pub units: Units,
    /// The frequency of the contacts' springs, or zero if they are rigid.
    pub contact_hertz: f32,
    /// Slower impacts do not bounce.
    pub bounce_threshold: f32,
    /// Unloaded bodies are touching within the first of these distances, and near within the second.
    pub touching: [f32; 2],
}

/// The length of a step, and of those that the game usually takes.
#[derive(Clone, Copy, Debug)]
pub struct TimeStep {
    /// The length of this step.
    pub dt: f32,
    /// The length of the longer ones among the recent steps.
    pub usual: f32,
}

impl TimeStep {
    /// What is assumed until a step has been taken.
    pub fn initial(units: Units) -> Self {
        Self { dt: units.second / 60.0, usual: units.second / 60.0 }
    }

    /// The step after this one. A single long step at most doubles the usual length, and a tiny one hardly counts.
    pub fn next(self, dt: f32, units: Units) -> Self {
        let shorter = self.usual + (self.dt - self.usual) * (self.dt / (self.dt + USUAL_STEP_MEMORY * units.second));
        Self { dt, usual: max(shorter, min(self.dt, 2.0 * self.usual)) }
    }
}

/// The constants, in the caller's units.
#[derive(Clone, Copy)]
pub struct Parameters {
    pub substeps: f32,
    /// The length of a substep.
    pub h: f32,
    pub inverse_h: f32,
    /// A contact starts with the impulse of its force over this time...
    pub force_time: f32,
    /// ...and of its sustained force over this much more.
    pub sustained_time: f32,
    /// The inverse of the sum of the two.
    pub inverse_load_time: f32,
    /// How far this step counts toward a contact's force, from 0 to 1.
    pub weight: f32,
    /// Whether the bodies move between the two halves of a substep.
    pub drifts: bool,
    /// The correction for each unit of overlap, and the greatest: displacements if the bodies drift, else speeds.
    pub correction: f32,
    pub max_correction: f32,
    /// A gap of up to this counts as none.
    pub dead_zone: f32,
    pub slop: f32,
    pub speed_tolerance: f32,
    pub impact_speed: f32,
    pub hard_impact_speed: f32,
    pub bounce_threshold: f32,
    pub touching: [f32; 2],
    /// `None` if the contacts are rigid.
    pub softness: Option<Softness>,
}

impl Parameters {
    /// For a step that moves the bodies.
    pub fn for_step(settings: &SolverSettings, time: TimeStep) -> Self {
        Self::new(settings, settings.substeps as f32, time, time.dt)
    }

    /// For changing velocities alone, after gravity has acted for `accelerated`.
    pub fn for_velocities(settings: &SolverSettings, time: TimeStep, accelerated: f32) -> Self {
        Self {
            drifts: false,
            correction: BAUMGARTE / max(time.dt, time.usual),
            max_correction: settings.units.speed(MAX_BAUMGARTE_SPEED),
            dead_zone: DEAD_ZONE * settings.units.metre,
            ..Self::new(settings, 1.0, time, accelerated)
        }
    }

    /// The next step's force is the first of these times this step's, plus the second times a substep's impulse.
    #[inline(always)]
    pub fn blend<F: Lanes>(&self) -> (F, F) {
        (F::splat(1.0 - self.weight), F::splat(self.weight * self.inverse_load_time))
    }

    fn new(settings: &SolverSettings, substeps: f32, TimeStep { dt, usual }: TimeStep, accelerated: f32) -> Self {
        let (h, units, hertz) = (dt / substeps, settings.units, settings.contact_hertz);
        let is_soft = hertz > 0.0 && hertz * usual < MAX_CYCLES * substeps;
        let (load_time, force_time) = (accelerated / substeps, min(accelerated, usual) / substeps);
        let weight = min(accelerated / usual, 1.0);
        Self {
            substeps,
            h,
            inverse_h: 1.0 / max(h, MIN_SUBSTEP),
            force_time,
            sustained_time: load_time - force_time,
            inverse_load_time: 1.0 / max(load_time, MIN_SUBSTEP),
            weight,
            drifts: true,
            correction: CORRECTION * weight,
            max_correction: units.speed(MAX_CORRECTION_SPEED) * dt,
            dead_zone: 0.0,
            slop: SLOP * units.metre,
            speed_tolerance: units.speed(SPEED_TOLERANCE),
            impact_speed: units.speed(IMPACT_SPEED),
            hard_impact_speed: units.speed(HARD_IMPACT_SPEED),
            bounce_threshold: settings.bounce_threshold,
            touching: settings.touching,
            softness: is_soft.then(|| Softness::new(TAU * hertz, h, units.speed(MAX_CORRECTION_SPEED))),
        }
    }
}
