//! One pass over the contacts, a block of lanes at a time.

use core::ops::Range;

use super::colouring::Block;
use super::constraint::{Constraint, Motions};
use super::tuning::Tuning;
use crate::collision::wide::ManifoldW;
use crate::dynamics::{Dynamics, Load, PersistentManifold, RigidBody, Velocity};
use crate::error::Result;
use crate::simd::{Arena, Kernel, Lanes, MAX_LANES, Mask, gather, gather_inline, scatter, scatter_inline};

/// What a pass does.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// Makes the constraints, and adds their first impulses to the motions. Answers whether any could bounce.
    Prepare,
    /// Answers whether any bounced.
    Bounce,
    /// See [`Constraint::push`].
    Push,
    /// See [`Constraint::relax`].
    Relax { ends_substep: bool },
    /// Gives the contacts their loads.
    Store,
}

/// A pass over some of the contacts.
pub struct Pass<'a, D: Dynamics> {
    pub stage: Stage,
    pub tuning: &'a Tuning,
    pub blocks: &'a [Block],
    /// The contacts' places in the blocks.
    pub places: Range<usize>,
    pub constraints: &'a mut Arena,
    pub bodies: &'a [RigidBody<D>],
    pub contacts: &'a mut [PersistentManifold<D>],
    pub motions: &'a mut [Velocity<D>],
    pub shifts: &'a [Velocity<D>],
}

impl<D: Dynamics> Kernel for Pass<'_, D> {
    type Output = Result<bool>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Result<bool> {
        let Self { stage, tuning, bodies, contacts, motions, shifts, .. } = self;
        let constraints = self.constraints.records::<Constraint<D, F>>(self.places.len() / F::LEN)?;
        let blocks = self.blocks;
        let all = constraints.iter_mut().zip(self.places.step_by(F::LEN).map(|place| At::new(blocks, place)));
        // Each stage is a function of its own, so that it has the registers to itself.
        Ok(match stage {
            Stage::Prepare => F::out_of_line(
                #[inline(always)]
                || {
                    let mut bouncy = false;
                    for (constraint, at) in all {
                        at.prefetch_next::<D, F>(blocks, contacts);
                        bouncy |= prepare(constraint, at, tuning, bodies, contacts, motions);
                    }
                    bouncy
                },
            ),
            Stage::Bounce => F::out_of_line(
                #[inline(always)]
                || {
                    let mut bounced = false;
                    for (constraint, at) in all {
                        bounced |= constraint.restitution.simd_gt(F::zero()).any()
                            && bounce(constraint, at, tuning, motions, shifts);
                    }
                    bounced
                },
            ),
            Stage::Push => F::out_of_line(
                #[inline(always)]
                || {
                    for (constraint, at) in all {
                        let mut pair = at.read_here(motions);
                        constraint.push(&mut pair, &at.read_here(shifts), tuning);
                        at.write_here(pair, motions);
                    }
                    false
                },
            ),
            Stage::Relax { ends_substep } => F::out_of_line(
                #[inline(always)]
                || {
                    for (constraint, at) in all {
                        let mut pair = at.read_here(motions);
                        constraint.relax(&mut pair);
                        at.write_here(pair, motions);
                        if ends_substep {
                            constraint.tally();
                        }
                    }
                    false
                },
            ),
            Stage::Store => {
                for (constraint, at) in all {
                    at.prefetch_next::<D, F>(blocks, contacts);
                    let (force, impulse) = constraint.loads(tuning);
                    scatter(&force, contacts, at.of(&at.block.contacts), |contact| &contact.force);
                    scatter(&impulse, contacts, at.of(&at.block.contacts), |contact| &contact.impulse);
                }
                false
            }
        })
    }
}

#[inline(always)]
fn prepare<D: Dynamics, F: Lanes>(
    constraint: &mut Constraint<D, F>,
    at: At,
    tuning: &Tuning,
    bodies: &[RigidBody<D>],
    contacts: &[PersistentManifold<D>],
    motions: &mut [Velocity<D>],
) -> bool {
    let found: ManifoldW<D, F> = gather(contacts, at.of(&at.block.contacts), |contact| &contact.found);
    let force: Load<D, F> = gather(contacts, at.of(&at.block.contacts), |contact| &contact.force);
    let first = gather(bodies, at.of(&at.block.bodies[0]), |body| &body.material);
    let second = gather(bodies, at.of(&at.block.bodies[1]), |body| &body.material);
    constraint.prepare(found.count, &found.patch, &force, &[first, second], tuning);
    let mut pair = at.read(motions);
    constraint.warm_start(&mut pair);
    at.write(&pair, motions);
    (constraint.restitution * found.count).simd_gt(F::zero()).any()
}

#[inline(always)]
fn bounce<D: Dynamics, F: Lanes>(
    constraint: &mut Constraint<D, F>,
    at: At,
    tuning: &Tuning,
    motions: &mut [Velocity<D>],
    shifts: &[Velocity<D>],
) -> bool {
    let mut pair = at.read(motions);
    let impact = constraint.impact(&pair, &at.read(shifts), tuning);
    if impact.lanes.any() {
        constraint.bounce(&impact, &mut pair);
        at.write(&pair, motions);
    }
    impact.lanes.any()
}

/// The indices of one constraint's lanes.
#[derive(Clone, Copy)]
struct At<'a> {
    block: &'a Block,
    place: usize,
}

impl<'a> At<'a> {
    #[inline(always)]
    fn new(blocks: &'a [Block], place: usize) -> Self {
        Self { block: &blocks[place / MAX_LANES], place }
    }

    #[inline(always)]
    fn of(self, column: &'a [u32; MAX_LANES]) -> &'a [u32] {
        &column[self.place % MAX_LANES..]
    }

    /// Starts to bring in the contacts of the next constraint, which lie anywhere in the pool.
    #[inline(always)]
    fn prefetch_next<D: Dynamics, F: Lanes>(self, blocks: &[Block], contacts: &[PersistentManifold<D>]) {
        let next = self.place + F::LEN;
        if let Some(block) = blocks.get(next / MAX_LANES) {
            let indices = &block.contacts[next % MAX_LANES..][..F::LEN];
            indices.iter().filter_map(|&index| contacts.get(index as usize)).for_each(PersistentManifold::prefetch);
        }
    }

    #[inline(always)]
    fn read<D: Dynamics, F: Lanes>(self, motions: &[Velocity<D>]) -> Motions<D, F> {
        let [first, second] = &self.block.read;
        [gather(motions, self.of(first), |twist| twist), gather(motions, self.of(second), |twist| twist)]
    }

    #[inline(always)]
    fn write<D: Dynamics, F: Lanes>(self, [first, second]: &Motions<D, F>, motions: &mut [Velocity<D>]) {
        scatter(first, motions, self.of(&self.block.write[0]), |twist| twist);
        scatter(second, motions, self.of(&self.block.write[1]), |twist| twist);
    }

    /// [`Self::read`] unrolled in place, for the two passes that take most of the time.
    #[inline(always)]
    fn read_here<D: Dynamics, F: Lanes>(self, motions: &[Velocity<D>]) -> Motions<D, F> {
        let [first, second] = &self.block.read;
        [gather_inline(motions, self.of(first)), gather_inline(motions, self.of(second))]
    }

    #[inline(always)]
    fn write_here<D: Dynamics, F: Lanes>(self, [first, second]: Motions<D, F>, motions: &mut [Velocity<D>]) {
        scatter_inline(first, motions, self.of(&self.block.write[0]));
        scatter_inline(second, motions, self.of(&self.block.write[1]));
    }
}
