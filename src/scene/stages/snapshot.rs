//! What a snapshot holds of the stages: the manifolds that the next resolve starts from.

use super::Stages;
use crate::dynamics::{Dynamics, PersistentManifold};
use crate::error::Result;
use crate::math::MAX_MAGNITUDE;
use crate::memory::Buffer;
use crate::scene::bodies::{BodySet, Role};
use crate::scene::snapshot::{read_manifold, read_two, write_manifold};
use crate::simd::Record;
use crate::snapshot::{Reader, Writer};

#[derive(Default)]
pub struct SavedStages<D: Dynamics> {
    accelerated: f32,
    /// Each after the indices of its bodies.
    manifolds: Buffer<([u32; 2], PersistentManifold<D>)>,
}

impl<D: Dynamics> SavedStages<D> {
    pub fn read(&mut self, input: &mut Reader, bodies: usize) -> Result<()> {
        self.accelerated = input.within(MAX_MAGNITUDE)?;
        self.manifolds.clear();
        input.each(|input| {
            let (indices, mut manifold) = (read_two(input, bodies)?, PersistentManifold::zero());
            read_manifold(input, &mut manifold)?;
            self.manifolds.push((indices, manifold))
        })
    }
}

impl<D: Dynamics> Stages<D> {
    pub fn save(&self, out: &mut Writer, bodies: &BodySet<D>) {
        let all = self.this.owners.iter().zip(self.this.manifolds.iter().skip(1));
        let generation = |slot: u32| (bodies.tag(slot).role != Role::Absent).then(|| bodies.tag(slot).generation);
        let current = all.filter(|([slots, generations], _)| slots.map(generation) == generations.map(Some));
        out.put(&self.accelerated);
        out.each(current, |out, (&[slots, _], manifold)| {
            out.put(&bodies.indices(slots));
            write_manifold(out, manifold, false);
        });
    }

    pub fn restore(&mut self, saved: &SavedStages<D>, bodies: &BodySet<D>) -> Result<()> {
        self.accelerated = saved.accelerated;
        self.this.clear()?;
        for &(indices, manifold) in saved.manifolds.iter() {
            self.this.push(manifold, indices.map(|index| bodies.slots[index as usize]), bodies)?;
        }
        self.this.keys.sort_unstable();
        Ok(())
    }
}
