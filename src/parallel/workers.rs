//! Where a scene's workers come from: the engine, or threads of its own.

use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{Acquire, Release};

use super::Team;
use super::board::Board;
use super::team::Work;
#[cfg(feature = "std")]
use super::threads::Threads;
use crate::error::{Error, Result, contained};
use crate::lock::Mutex;

/// The most workers that a scene can have.
pub const MAX_WORKERS: usize = 64;

/// The engine's way to run workers.
pub trait Runner {
    /// Calls `work` with each number below `count`, on any threads and in any order.
    fn run(&self, count: usize, work: &(dyn Fn(usize) + Sync));
}

/// A scene's workers. What they need is made when a step is first large enough for them.
#[derive(Default)]
pub struct Workers {
    count: usize,
    /// That of the engine's workers.
    board: Option<Board>,
    #[cfg(feature = "std")]
    threads: Option<Threads>,
    has_runner: bool,
}

impl Workers {
    /// Sets how many there are, and whether they are the engine's. If either changes, the scene's own threads end.
    pub fn configure(&mut self, count: usize, has_runner: bool) {
        if (count, has_runner) != (self.count, self.has_runner) {
            *self = Self { count, has_runner, ..Self::default() };
        }
    }

    /// Whether there is more than the caller's thread.
    #[inline]
    pub fn are_several(&self) -> bool {
        self.count > 1
    }

    /// The team for one call.
    pub fn team<'a>(&'a mut self, runner: Option<&'a dyn Runner>) -> Result<Team<'a>> {
        if self.board.is_none() && runner.is_some() {
            self.board = Some(Board::new(self.count)?);
        }
        #[cfg(feature = "std")]
        if self.threads.is_none() && runner.is_none() {
            self.threads = Some(Threads::start(self.count)?);
        }
        Ok(Team::idle(self, runner))
    }

    /// Does `work` with their help.
    ///
    /// # Safety
    ///
    /// No other call of this may be under way.
    pub(super) unsafe fn convene(&self, runner: Option<&dyn Runner>, work: Work) -> Result<()> {
        if let Some((runner, board)) = runner.zip(self.board.as_ref()) {
            let (work, outcome) = (Mutex::new(Some(work)), Mutex::new(Err(Error::Internal)));
            let call = RunnerCall { board, size: self.count, work, outcome, is_over: false.into() };
            runner.run(self.count, &|worker| call.attend(worker % call.size));
            // A runner whose queue was full may have run no worker at all.
            call.attend(0);
            return *call.outcome.lock();
        }
        #[cfg(feature = "std")]
        if let Some(threads) = &self.threads {
            // SAFETY: The caller vouches for it.
            return unsafe { threads.lead(work) };
        }
        work(Team::ALONE)
    }
}

/// One call of the engine's runner. The first worker to come leads, and the rest help until it has finished.
struct RunnerCall<'a, 'w> {
    board: &'a Board,
    size: usize,
    work: Mutex<Option<Work<'w>>>,
    outcome: Mutex<Result<()>>,
    is_over: AtomicBool,
}

impl RunnerCall<'_, '_> {
    fn attend(&self, own: usize) {
        let Some(work) = self.work.lock().take() else {
            return self.board.help(own, &|| self.is_over.load(Acquire));
        };
        // SAFETY: One thread gets the work, and no other call has the board.
        let outcome = contained(|| work(unsafe { Team::active(self.board, self.size, own) }));
        *self.outcome.lock() = outcome;
        self.is_over.store(true, Release);
    }
}
