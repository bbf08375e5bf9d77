//! What happens to every body between the passes. Each number of a twist is treated alike.

use crate::simd::{Kernel, Lanes};

/// A change to every body.
#[derive(Clone, Copy)]
pub enum Update {
    /// Applies half of a substep's acceleration.
    Kick,
    /// Notes what contacts did in the substep that has ended, and then kicks.
    RecallAndKick,
    /// Kicks, and then repeats what contacts did in the last substep.
    KickAndWarm,
    /// Moves for a substep.
    Drift,
}

/// An update of the solver's arrays. The compiler vectorises its loops at whichever width it is run.
pub struct UpdateAll<'a> {
    pub update: Update,
    pub time: f32,
    pub velocities: &'a mut [f32],
    pub shifts: &'a mut [f32],
    pub accelerations: &'a [f32],
    pub carried: &'a mut [f32],
}

impl Kernel for UpdateAll<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let half = 0.5 * self.time;
        if let Update::Drift = self.update {
            for (shift, velocity) in self.shifts.iter_mut().zip(self.velocities) {
                *shift += *velocity * self.time;
            }
            return;
        }
        let all = self.velocities.iter_mut().zip(self.accelerations).zip(self.carried);
        for ((velocity, acceleration), carried) in all {
            let kicked = *velocity + acceleration * half;
            (*velocity, *carried) = match self.update {
                Update::RecallAndKick => (kicked, *velocity - *carried),
                Update::KickAndWarm => (kicked + *carried, kicked),
                Update::Kick | Update::Drift => (kicked, *carried),
            };
        }
    }
}
