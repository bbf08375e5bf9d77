//! Moves bodies by the displacements that the solver found.

use super::Dynamics;
use super::body::{Motion, RigidBody, Transform, Velocity};
use super::dimension::AngularState;
use crate::collision::wide::PrimitiveW;
use crate::error::Result;
use crate::math::wide::is_valid;
use crate::memory::Buffer;
use crate::simd::{Kernel, Lanes, Mask, Record, Shared, gather, padded, scatter, select};

/// A vibration is no faster than this many times the speed of sleep.
const VIBRATION_SPEED: f32 = 5.0;
/// It stays within this share of the body's reach.
const VIBRATION_SHARE: f32 = 0.03;

/// Gives each awake body its new pose and velocity. One whose result is not valid stays as it was.
pub struct Integrate<'a, D: Dynamics> {
    /// All the bodies.
    pub bodies: Shared<'a, RigidBody<D>>,
    /// The indices of those to move.
    pub awake: &'a [u32],
    /// The velocity of each at the end of the step.
    pub velocities: &'a [Velocity<D>],
    /// The displacement of each in the step.
    pub displacements: &'a [Velocity<D>],
    /// The length of the step.
    pub dt: f32,
    /// A body's sleep timer runs while no point of it is faster than this.
    pub sleep_speed: f32,
    /// It also runs while a body vibrates within this distance of where it was.
    pub vibration: f32,
    /// Receives the bodies whose result is not valid, in the order of `awake`.
    pub failed: &'a mut Buffer<u32>,
}

impl<D: Dynamics> Kernel for Integrate<'_, D> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<F: Lanes>(mut self) -> Result<()> {
        let (bodies, dt) = (&mut self.bodies, self.dt);
        for (chunk, awake) in self.awake.chunks(F::LEN).enumerate() {
            let at = padded::<F>(awake);
            let places = |lane: usize| (chunk * F::LEN + lane.min(awake.len() - 1)) as u32;
            let velocity: Velocity<D, F> = gather(self.velocities, places, |velocity| velocity);
            let displacement: Velocity<D, F> = gather(self.displacements, places, |displacement| displacement);
            let (velocity, displacement) = (velocity.flushed(), displacement.flushed());
            let RigidBody::<D, F> { transform: Transform { primitive, reach, .. }, motion, mass, .. } =
                RigidBody::gather(bodies, at);

            let now = AngularState { rotation: primitive.rotation, angle: motion.angle, spin: velocity.angular };
            let next = D::advance(now, displacement.angular, &mass, F::splat(dt));
            let integrated = mass.integrated.simd_gt(F::zero());
            let moved = PrimitiveW {
                position: select(integrated, primitive.position + displacement.linear, primitive.position),
                rotation: select(integrated, next.rotation, primitive.rotation),
                half: primitive.half,
            };
            let speed =
                velocity.max_over(&primitive, reach).simd_max(displacement.max_over(&primitive, reach) * (1.0 / dt));
            let excursion = motion.excursion.plus(displacement);
            let vibrates = speed.simd_lt(F::splat(VIBRATION_SPEED * self.sleep_speed))
                & excursion.max_within(reach).simd_lt((reach * VIBRATION_SHARE).simd_min(F::splat(self.vibration)));
            let rests = speed.simd_lt(F::splat(self.sleep_speed)) | vibrates;
            let next_motion = Motion {
                velocity: Velocity::new(velocity.linear, next.spin),
                last_position: primitive.position,
                angle: select(integrated, next.angle, motion.angle),
                sleep_time: F::select(rests, motion.sleep_time + dt, F::zero()),
                excursion: select(rests, excursion, Record::zero()),
            };

            let valid = is_valid(&moved) & is_valid(&next_motion.velocity) & is_valid(&displacement);
            scatter(select(valid, moved, primitive), bodies, at, |body| &mut body.transform.primitive);
            scatter(select(valid, next_motion, motion), bodies, at, |body| &mut body.motion);
            for lane in (!valid).lanes().take_while(|&lane| lane < awake.len()) {
                self.failed.push(awake[lane])?;
            }
        }
        Ok(())
    }
}
