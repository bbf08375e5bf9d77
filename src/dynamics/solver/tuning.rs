//! The solver's constants for one step.

use core::f32::consts::TAU;

use crate::math::{max, min};
use crate::simd::record;

/// How stiff a contact is, as the frequency at which its own mass would ring on it.
const HERTZ: f32 = 30.0;
/// A spring needs this many substeps to a cycle, or it is made softer.
const SUBSTEPS_A_CYCLE: f32 = 8.0;
/// Far over critical damping, so that overlaps ooze apart.
const DAMPING_RATIO: f32 = 10.0;
/// The fastest that a contact under load pushes back, in metres a second.
const FASTEST_PUSH: f32 = 3.0;
/// The fastest that any other overlap is parted: enough to part bodies, and too little to throw them.
const GENTLE_PUSH: f32 = 0.5;
/// The share of an overlap that a lasting push removes in a step. More makes stacks jitter.
const LASTING_PUSH_SHARE: f32 = 0.2;
/// Without substeps, closing gaps and overlaps smaller than this, in metres, keeps a stack rocking.
const PLAY: f32 = 0.002;
/// A length too small to see, in metres.
const SLOP: f32 = 0.001;
/// Rates are worked out for a substep at least this long, which keeps them finite.
const SHORTEST_SUBSTEP: f32 = 1e-12;

record! {
    /// A contact as a damped spring, in the form of Catto's "Solver2D" (2024).
    pub struct Softness<F> {
        /// The speed of parting for each unit of depth.
        pub rate: F,
        /// The share of the impulse that the spring lets go of at each pass.
        pub impulse_scale: F,
    }
}

impl Softness {
    fn new(hertz: f32, substep: f32) -> Self {
        let omega = TAU * hertz;
        let damping = 2.0 * DAMPING_RATIO + substep * omega;
        Self { rate: omega / damping, impulse_scale: 1.0 / (1.0 + substep * omega * damping) }
    }
}

/// How hard and in what units the solver works.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effort {
    /// The parts into which a step is cut.
    pub substeps: u32,
    /// The passes over the contacts in each stage of a substep.
    pub iterations: u32,
    /// The caller's units of length in a metre.
    pub units_per_meter: f32,
    /// Slower impacts do not bounce.
    pub bounce_threshold: f32,
}

/// The constants, in the caller's units.
#[derive(Clone, Copy)]
pub struct Tuning {
    pub substep: f32,
    pub substeps_a_second: f32,
    /// Between two movable bodies.
    pub soft: Softness,
    /// Against an immovable body: stiffer, so that a pile cannot press a body through the floor.
    pub firm: Softness,
    pub fastest_push: f32,
    pub gentle_push: f32,
    /// A gap or an overlap of up to this counts as none.
    pub play: f32,
    pub slop: f32,
    pub bounce_threshold: f32,
}

impl Tuning {
    /// For a step that moves the bodies.
    pub fn stepping(effort: &Effort, dt: f32) -> Self {
        let substep = dt / effort.substeps as f32;
        let substeps_a_second = 1.0 / max(substep, SHORTEST_SUBSTEP);
        let hertz = min(HERTZ, substeps_a_second / SUBSTEPS_A_CYCLE);
        Self {
            substep,
            substeps_a_second,
            soft: Softness::new(hertz, substep),
            firm: Softness::new(2.0 * hertz, substep),
            fastest_push: FASTEST_PUSH * effort.units_per_meter,
            gentle_push: GENTLE_PUSH * effort.units_per_meter,
            play: 0.0,
            slop: SLOP * effort.units_per_meter,
            bounce_threshold: effort.bounce_threshold,
        }
    }

    /// For changing velocities alone, before the engine moves the bodies by `dt`.
    pub fn resolving(effort: &Effort, dt: f32) -> Self {
        let whole = Self::stepping(&Effort { substeps: 1, ..*effort }, dt);
        let rigid = Softness { rate: LASTING_PUSH_SHARE * whole.substeps_a_second, impulse_scale: 0.0 };
        Self { soft: rigid, firm: rigid, play: PLAY * effort.units_per_meter, ..whole }
    }
}
