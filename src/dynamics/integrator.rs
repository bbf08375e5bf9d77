//! Moves bodies on by what the solver found.

use super::Dynamics;
use super::dimension::AngularState;
use super::rigid::{Motion, RigidBody, Transform, Velocity};
use crate::collision::wide::PrimitiveW;
use crate::error::Result;
use crate::math::wide::is_valid;
use crate::memory::Buffer;
use crate::simd::{Kernel, Lanes, MAX_LANES, Mask, Record, gather, padded, scatter, select};

/// Gives each mover its new pose and velocity. One whose result is not sound stays as it was.
pub struct Integrate<'a, D: Dynamics> {
    /// All the bodies.
    pub bodies: &'a mut [RigidBody<D>],
    /// The indices of those to move.
    pub movers: &'a [u32],
    /// Each mover's velocity at the end of the step.
    pub velocities: &'a [Velocity<D>],
    /// Each mover's displacement in the step.
    pub shifts: &'a [Velocity<D>],
    /// The length of the step.
    pub dt: f32,
    /// A body is calm while no point of it is faster than this.
    pub calm_speed: f32,
    /// Receives the bodies whose result is not sound, in order.
    pub failed: &'a mut Buffer<u32>,
}

impl<D: Dynamics> Kernel for Integrate<'_, D> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Result<()> {
        let Self { bodies, dt, .. } = self;
        for (block, movers) in self.movers.chunks(F::LEN).enumerate() {
            let at = padded::<F>(movers);
            let places: [u32; MAX_LANES] =
                core::array::from_fn(|lane| (block * F::LEN + lane.min(movers.len() - 1)) as u32);
            let velocity: Velocity<D, F> = gather(self.velocities, &places, |twist| twist);
            let shift: Velocity<D, F> = gather(self.shifts, &places, |twist| twist);
            let (velocity, shift) = (velocity.flushed(), shift.flushed());
            let RigidBody::<D, F> { transform: Transform { solid, reach, .. }, motion: progress, mass: build, .. } =
                gather(bodies, &at, |body| body);

            let now = AngularState { rotation: solid.rotation, angle: progress.angle, spin: velocity.angular };
            let next = D::advance(now, shift.angular, &build, F::splat(dt));
            let carried = build.carried.simd_gt(F::zero());
            let moved = PrimitiveW {
                position: select(carried, solid.position + shift.linear, solid.position),
                rotation: select(carried, next.rotation, solid.rotation),
                half: solid.half,
            };
            let pace = velocity.most_within(reach).simd_max(shift.most_within(reach) * (1.0 / dt));
            let progressed = Motion {
                velocity: Velocity::new(velocity.linear, next.spin),
                before: solid.position,
                turn: select(carried, shift.angular, Record::zero()),
                angle: select(carried, next.angle, progress.angle),
                sleep_time: F::select(pace.simd_lt(F::splat(self.calm_speed)), progress.sleep_time + dt, F::zero()),
            };

            let sound = is_valid(&moved) & is_valid(&progressed.velocity) & is_valid(&shift);
            let (moved, progressed) = (select(sound, moved, solid), select(sound, progressed, progress));
            scatter(&moved, bodies, &at, |body| &body.transform.solid);
            scatter(&progressed, bodies, &at, |body| &body.motion);
            for lane in (!sound).lanes().take_while(|&lane| lane < movers.len()) {
                self.failed.push(movers[lane])?;
            }
        }
        Ok(())
    }
}
