//! Moves bodies on by what the solver found.

use super::Dynamic;
use super::dimension::Turning;
use super::rigid::{Progress, Rigid, Stance, Twist};
use crate::collision::wide::Solid;
use crate::error::Result;
use crate::math::wide::is_sound;
use crate::memory::Buffer;
use crate::simd::{Kernel, Lanes, MOST_LANES, Mask, Record, deposit, fetch, padded, select};

/// Gives each mover its new pose and velocity. One whose result is not sound stays as it was.
pub struct Integrate<'a, D: Dynamic> {
    /// All the bodies.
    pub bodies: &'a mut [Rigid<D>],
    /// The indices of those to move.
    pub movers: &'a [u32],
    /// Each mover's velocity at the end of the step.
    pub velocities: &'a [Twist<D>],
    /// Each mover's displacement in the step.
    pub shifts: &'a [Twist<D>],
    /// The length of the step.
    pub dt: f32,
    /// A body is calm while no point of it is faster than this.
    pub calm_speed: f32,
    /// Receives the bodies whose result is not sound, in order.
    pub failed: &'a mut Buffer<u32>,
}

impl<D: Dynamic> Kernel for Integrate<'_, D> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Result<()> {
        let Self { bodies, dt, .. } = self;
        for (block, movers) in self.movers.chunks(F::LEN).enumerate() {
            let at = padded::<F>(movers);
            let places: [u32; MOST_LANES] =
                core::array::from_fn(|lane| (block * F::LEN + lane.min(movers.len() - 1)) as u32);
            let velocity: Twist<D, F> = fetch(self.velocities, &places, |twist| twist);
            let shift: Twist<D, F> = fetch(self.shifts, &places, |twist| twist);
            let (velocity, shift) = (velocity.flushed(), shift.flushed());
            let Rigid::<D, F> { stance: Stance { solid, reach, .. }, progress, build, .. } =
                fetch(bodies, &at, |body| body);

            let now = Turning { rotation: solid.rotation, angle: progress.angle, spin: velocity.angular };
            let next = D::advance(now, shift.angular, &build, F::splat(dt));
            let carried = build.carried.above(F::zero());
            let moved = Solid {
                position: select(carried, solid.position + shift.linear, solid.position),
                rotation: select(carried, next.rotation, solid.rotation),
                half: solid.half,
            };
            let pace = velocity.most_within(reach).greater(shift.most_within(reach) * (1.0 / dt));
            let progressed = Progress {
                velocity: Twist::new(velocity.linear, next.spin),
                before: solid.position,
                turn: select(carried, shift.angular, Record::zero()),
                angle: select(carried, next.angle, progress.angle),
                calm: F::select(pace.below(F::splat(self.calm_speed)), progress.calm + dt, F::zero()),
            };

            let sound = is_sound(&moved) & is_sound(&progressed.velocity) & is_sound(&shift);
            let (moved, progressed) = (select(sound, moved, solid), select(sound, progressed, progress));
            deposit(&moved, bodies, &at, |body| &body.stance.solid);
            deposit(&progressed, bodies, &at, |body| &body.progress);
            for lane in (!sound).lanes().take_while(|&lane| lane < movers.len()) {
                self.failed.push(movers[lane])?;
            }
        }
        Ok(())
    }
}
