//! One pass over the contacts, a block of lanes at a time.

use super::colouring::{Ends, Sources};
use super::constraint::{Constraint, Motions};
use super::tuning::Tuning;
use crate::contact::batch::Contacts;
use crate::dynamics::{Dynamic, Load, Rigid, Touching, Twist};
use crate::error::Result;
use crate::math::lanes::{Arena, Kernel, Lanes, Mask, gather, scatter};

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
pub struct Pass<'a, D: Dynamic> {
    pub stage: Stage,
    pub tuning: &'a Tuning,
    pub ends: &'a [Ends],
    pub sources: &'a [Sources],
    pub constraints: &'a mut Arena,
    pub bodies: &'a [Rigid<D>],
    pub contacts: &'a mut [Touching<D>],
    pub motions: &'a mut [Twist<D>],
    pub shifts: &'a [Twist<D>],
}

impl<D: Dynamic> Kernel for Pass<'_, D> {
    type Output = Result<bool>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Result<bool> {
        let Self { tuning, bodies, contacts, motions, shifts, .. } = self;
        let constraints = self.constraints.records::<Constraint<D, F>>(self.ends.len() / F::LEN)?;
        let blocks = constraints.iter_mut().zip(self.ends.chunks_exact(F::LEN));
        let mut answer = false;
        match self.stage {
            Stage::Prepare => {
                for ((constraint, ends), sources) in blocks.zip(self.sources.chunks_exact(F::LEN)) {
                    let contact = |lane: usize| &contacts[sources[lane].contact as usize];
                    let body = |lane: usize, side: usize| &bodies[sources[lane].bodies[side] as usize].substance;
                    let found: Contacts<D, F> = gather(
                        #[inline(always)]
                        |lane| &contact(lane).found,
                    );
                    let force: Load<D, F> = gather(
                        #[inline(always)]
                        |lane| &contact(lane).force,
                    );
                    let substances = [
                        gather(
                            #[inline(always)]
                            |lane| body(lane, 0),
                        ),
                        gather(
                            #[inline(always)]
                            |lane| body(lane, 1),
                        ),
                    ];
                    constraint.prepare(found.count, &found.patch, &force, &substances, tuning);
                    answer |= (constraint.restitution * constraint.count).above(F::zero()).any();
                    let mut pair = read(motions, ends);
                    constraint.warm_start(&mut pair);
                    write(pair, motions, ends);
                }
            }
            Stage::Bounce => {
                for (constraint, ends) in blocks {
                    if constraint.restitution.above(F::zero()).any() {
                        let mut pair = read(motions, ends);
                        let impact = constraint.impact(&pair, &read(shifts, ends), tuning);
                        if impact.lanes.any() {
                            constraint.bounce(&impact, &mut pair);
                            write(pair, motions, ends);
                            answer = true;
                        }
                    }
                }
            }
            Stage::Push => {
                for (constraint, ends) in blocks {
                    let mut pair = read(motions, ends);
                    constraint.push(&mut pair, &read(shifts, ends), tuning);
                    write(pair, motions, ends);
                }
            }
            Stage::Relax { ends_substep } => {
                for (constraint, ends) in blocks {
                    let mut pair = read(motions, ends);
                    constraint.relax(&mut pair);
                    write(pair, motions, ends);
                    if ends_substep {
                        constraint.tally();
                    }
                }
            }
            Stage::Store => {
                for (constraint, sources) in constraints.iter().zip(self.sources.chunks_exact(F::LEN)) {
                    let (force, impulse) = constraint.loads(tuning);
                    let place = |lane: usize| sources[lane].contact as usize;
                    scatter(
                        force,
                        contacts,
                        #[inline(always)]
                        |contacts, lane| &mut contacts[place(lane)].force,
                    );
                    scatter(
                        impulse,
                        contacts,
                        #[inline(always)]
                        |contacts, lane| &mut contacts[place(lane)].impulse,
                    );
                }
            }
        }
        Ok(answer)
    }
}

#[inline(always)]
fn read<D: Dynamic, F: Lanes>(motions: &[Twist<D>], ends: &[Ends]) -> Motions<D, F> {
    [
        gather(
            #[inline(always)]
            |lane| &motions[ends[lane].read[0] as usize],
        ),
        gather(
            #[inline(always)]
            |lane| &motions[ends[lane].read[1] as usize],
        ),
    ]
}

#[inline(always)]
fn write<D: Dynamic, F: Lanes>([first, second]: Motions<D, F>, motions: &mut [Twist<D>], ends: &[Ends]) {
    scatter(
        first,
        motions,
        #[inline(always)]
        |motions, lane| &mut motions[ends[lane].write[0] as usize],
    );
    scatter(
        second,
        motions,
        #[inline(always)]
        |motions, lane| &mut motions[ends[lane].write[1] as usize],
    );
}
