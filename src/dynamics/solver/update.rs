//! What happens to every body between the passes: `v += a h / 2` twice, and `x += v h`.

use crate::simd::{Kernel, Lanes};

/// A change to every body.
#[derive(Clone, Copy)]
pub enum Update {
    /// Applies half of a substep's acceleration.
    HalfKick,
    /// First records what contacts did in the substep that has ended.
    NextHalfKick,
    /// Afterwards repeats what contacts did in the last substep.
    HalfKickAndWarmStart,
    /// Moves for a substep.
    Drift,
}

/// An update of the solver's arrays. Every component is treated alike, so the compiler vectorises the loops.
pub struct UpdateAll<'a> {
    pub update: Update,
    pub h: f32,
    pub velocities: &'a mut [f32],
    pub displacements: &'a mut [f32],
    pub accelerations: &'a [f32],
    pub warm_starts: &'a mut [f32],
}

impl Kernel for UpdateAll<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let half = 0.5 * self.h;
        if let Update::Drift = self.update {
            for (displacement, velocity) in self.displacements.iter_mut().zip(self.velocities) {
                *displacement += *velocity * self.h;
            }
            return;
        }
        let all = self.velocities.iter_mut().zip(self.accelerations).zip(self.warm_starts);
        for ((velocity, acceleration), warm_start) in all {
            let kicked = *velocity + acceleration * half;
            (*velocity, *warm_start) = match self.update {
                Update::NextHalfKick => (kicked, *velocity - *warm_start),
                Update::HalfKickAndWarmStart => (kicked + *warm_start, kicked),
                Update::HalfKick | Update::Drift => (kicked, *warm_start),
            };
        }
    }
}
