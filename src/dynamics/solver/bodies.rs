//! What the constraints change, by solver index.

use super::graph::SolverIndex;
use crate::dynamics::{Dynamics, Velocity};
use crate::error::Result;
use crate::memory::Buffer;
use crate::simd::{Record, Shared};

/// The bodies' motions. After those of the awake ones come the places that [`SolverIndex::discarded`] names.
#[derive(Default)]
pub struct SolverBodies<D: Dynamics> {
    pub velocities: Buffer<Velocity<D>>,
    pub displacements: Buffer<Velocity<D>>,
    /// Between substeps, the change of velocity that contacts made. Within one, the velocity that they started from.
    warm_starts: Buffer<Velocity<D>>,
    /// The index after the last awake body's.
    pub count: usize,
}

impl<D: Dynamics> SolverBodies<D> {
    /// Makes room for so many indices, and for what so many parts discard. The arrays never get shorter.
    pub fn resize(&mut self, count: usize, parts: usize) -> Result<()> {
        let length = self.velocities.len().max(SolverIndex::with_discarded(count, parts));
        self.count = count;
        let all = [&mut self.warm_starts, &mut self.displacements, &mut self.velocities];
        all.into_iter().try_for_each(|motions| motions.resize(length, Record::zero()))
    }

    /// The arrays, for the parts of a job.
    #[inline]
    pub fn share(&mut self) -> SharedBodies<'_, D> {
        SharedBodies {
            velocities: Shared::new(&mut self.velocities),
            displacements: Shared::new(&mut self.displacements),
            warm_starts: Shared::new(&mut self.warm_starts),
        }
    }
}

/// [`SolverBodies`], for the parts of a job that each write those of other bodies.
pub struct SharedBodies<'a, D: Dynamics> {
    pub velocities: Shared<'a, Velocity<D>>,
    pub displacements: Shared<'a, Velocity<D>>,
    pub warm_starts: Shared<'a, Velocity<D>>,
}

impl<D: Dynamics> SharedBodies<'_, D> {
    /// # Safety
    ///
    /// See [`Shared::alias`].
    #[allow(unsafe_code)]
    #[inline]
    pub unsafe fn alias(&self) -> SharedBodies<'_, D> {
        let Self { velocities, displacements, warm_starts } = self;
        // SAFETY: The caller vouches for it.
        unsafe {
            SharedBodies {
                velocities: velocities.alias(),
                displacements: displacements.alias(),
                warm_starts: warm_starts.alias(),
            }
        }
    }
}
