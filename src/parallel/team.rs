//! The workers as a stage of the step sees them.

use core::marker::PhantomData;

use super::board::{Board, Job};
use super::{Part, PerPart, Runner, Workers};
use crate::error::{Error, Result};
use crate::simd::Shared;

/// What a leader does.
pub type Work<'a> = &'a mut (dyn FnMut(Team) -> Result<()> + Send);

/// The leader's hold on its workers. It cannot leave the leader's thread, so no part of a job can start another.
#[derive(Clone, Copy)]
pub struct Team<'a> {
    state: State<'a>,
    thread: PhantomData<*const ()>,
}

#[derive(Clone, Copy)]
enum State<'a> {
    Alone,
    /// There are workers, who have yet to be called.
    Idle(&'a Workers, Option<&'a dyn Runner>),
    /// So many are helping or on their way, the leader included, whose number is `own`.
    Active {
        board: &'a Board,
        size: usize,
        own: usize,
    },
}

impl<'a> Team<'a> {
    /// The caller's thread alone.
    pub const ALONE: Self = Self::new(State::Alone);

    const fn new(state: State<'a>) -> Self {
        Self { state, thread: PhantomData }
    }

    pub(super) fn idle(workers: &'a mut Workers, runner: Option<&'a dyn Runner>) -> Self {
        Self::new(State::Idle(workers, runner))
    }

    /// # Safety
    ///
    /// The board must have no other leader for as long as this is used.
    pub(super) unsafe fn active(board: &'a Board, size: usize, own: usize) -> Self {
        Self::new(State::Active { board, size, own })
    }

    /// Does `work` with the workers at hand, which outside this they are not. Unless they already are, it may run on
    /// another thread than the caller's.
    #[inline(always)]
    pub fn convene(self, mut work: impl FnMut(Team) -> Result<()> + Send) -> Result<()> {
        self.convene_dyn(&mut work)
    }

    #[inline(never)]
    fn convene_dyn(self, work: Work) -> Result<()> {
        let State::Idle(workers, runner) = self.state else { return work(self) };
        // SAFETY: Only this team and its copies have the workers. They are on one thread, and `work` cannot hold one.
        unsafe { workers.convene(runner, work) }
    }

    /// How many workers are at hand.
    #[inline]
    pub fn size(self) -> usize {
        if let State::Active { size, .. } = self.state { size } else { 1 }
    }

    /// How many of them to give so many items, if a worker pays for itself from `grain` of them.
    #[inline]
    pub fn workers_for(self, items: usize, grain: usize) -> usize {
        (items / grain).clamp(1, self.size())
    }

    /// Into how many parts that cuts the items.
    #[inline]
    pub fn parts(self, items: usize, grain: usize) -> usize {
        Part::count_for(self.workers_for(items, grain))
    }

    /// The most that any job has.
    #[inline]
    pub fn most_parts(self) -> usize {
        Part::count_for(self.size())
    }

    /// Does each of [so many](Self::parts) parts of a job once. It fails with the first of their errors.
    #[inline]
    pub fn run(self, count: usize, job: Job) -> Result<()> {
        if count == 1 { job(Part::WHOLE) } else { self.hand_out(count, job) }
    }

    #[inline(never)]
    fn hand_out(self, count: usize, job: Job) -> Result<()> {
        let State::Active { board, own, .. } = self.state else { return Err(Error::Internal) };
        // SAFETY: The board has one leader, and a job cannot hold a `Team` to come here again.
        unsafe { board.lead(own, count, job) }
    }

    /// The same, with working memory for each part.
    #[inline]
    pub fn run_with<T: Default + Send + Sync>(
        self,
        count: usize,
        memory: &mut PerPart<T>,
        job: &(dyn Fn(Part, &mut T) -> Result<()> + Sync),
    ) -> Result<()> {
        memory.resize(count)?;
        if count == 1 {
            return job(Part::WHOLE, &mut memory.first);
        }
        let (first, rest) = (Shared::new(core::slice::from_mut(&mut memory.first)), Shared::new(&mut memory.rest));
        self.hand_out(count, &|part| {
            // SAFETY: Each part is done once, and takes only its own.
            let (mut first, mut rest) = unsafe { (first.alias(), rest.alias()) };
            job(part, if part.number == 0 { &mut first[0] } else { &mut rest[part.number - 1].0 })
        })
    }
}
