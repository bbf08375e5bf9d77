//! How the leader hands out the parts of a job, and hears that they are done.

use core::cell::UnsafeCell;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::{Padded, Part};
use crate::error::{Result, contained};
use crate::memory::Buffer;

/// Does one part of a job.
pub type Job<'a> = &'a (dyn Fn(Part) -> Result<()> + Sync);

/// A waiting thread spins this many times, which is longer than most waits. It then yields its core between looks, as
/// the thread that it waits for may have none.
pub const SPINS: u32 = 1 << 10;

/// The states of a mailbox. The leader may use its cells while it is empty, and whoever has taken it while it is taken.
const EMPTY: u32 = 0;
const OFFERED: u32 = 1;
const TAKEN: u32 = 2;

struct Mailbox {
    state: AtomicU32,
    task: UnsafeCell<(Job<'static>, Part)>,
    outcome: UnsafeCell<Result<()>>,
}

// SAFETY: The state gives the cells to one thread at a time, and orders what they do.
unsafe impl Sync for Mailbox {}

impl Mailbox {
    /// Does the part that is offered here, unless another thread is first. Says whether there was one.
    #[inline]
    fn serve(&self) -> bool {
        let is_taken = self.state.load(Relaxed) == OFFERED
            && self.state.compare_exchange(OFFERED, TAKEN, Acquire, Relaxed).is_ok();
        if is_taken {
            // SAFETY: This thread has taken the mailbox, and the leader keeps the job until it is empty.
            unsafe { *self.outcome.get() = run(self.task.get().read()) };
            self.state.store(EMPTY, Release);
        }
        is_taken
    }
}

#[inline(never)]
fn run((job, part): (Job, Part)) -> Result<()> {
    contained(|| job(part))
}

/// A mailbox for each worker.
pub struct Board(Buffer<Padded<Mailbox>>);

impl Board {
    pub fn new(workers: usize) -> Result<Self> {
        let (task, outcome) = ((&|_| Ok(())) as Job, Ok(()));
        let mailbox =
            || Mailbox { state: AtomicU32::new(EMPTY), task: (task, Part::WHOLE).into(), outcome: outcome.into() };
        Buffer::collect((0..workers).map(|_| Padded(mailbox()))).map(Self)
    }

    /// Has each part of a job done once, and gives the error of the first that fails. `own` is the leader's number.
    ///
    /// # Safety
    ///
    /// No other call of this may be under way on the board.
    pub unsafe fn lead(&self, own: usize, count: usize, job: Job) -> Result<()> {
        let mailboxes = &self.0[..count];
        // SAFETY: Nothing below can unwind, and it goes on until no thread has the job.
        let job = unsafe { core::mem::transmute::<Job<'_>, Job<'static>>(job) };
        for (number, Padded(mailbox)) in mailboxes.iter().enumerate() {
            // SAFETY: The last job left every mailbox empty, and the caller vouches that this is the only leader.
            unsafe { mailbox.task.get().write((job, Part { number, count })) };
            mailbox.state.store(OFFERED, Release);
        }
        self.serve_all(own, count);
        let mut outcome = Ok(());
        for Padded(mailbox) in mailboxes {
            wait_until(&|| mailbox.state.load(Acquire) == EMPTY);
            // SAFETY: It is empty.
            outcome = outcome.and(unsafe { *mailbox.outcome.get() });
        }
        outcome
    }

    /// Does the parts that a worker is offered, until `is_over`.
    pub fn help(&self, own: usize, is_over: &dyn Fn() -> bool) {
        let state = &self.0[own].0.state;
        while !is_over() {
            wait_until(&|| state.load(Relaxed) == OFFERED || is_over());
            if self.0[own].0.serve() {
                // Part 0 is the leader's own, or it will come to that first.
                self.0.iter().skip(1).for_each(|Padded(mailbox)| _ = mailbox.serve());
            }
        }
    }

    /// Does a worker's own part, and then each of the others that has not been taken.
    fn serve_all(&self, own: usize, count: usize) {
        for number in Some(own).filter(|&own| own < count).into_iter().chain(0..count) {
            self.0[number].0.serve();
        }
    }
}

/// It is a function of its own so that a profile shows how long the threads wait.
#[inline(never)]
fn wait_until(condition: &dyn Fn() -> bool) {
    let mut spins = 0;
    while !condition() {
        core::hint::spin_loop();
        spins = SPINS.min(spins + 1);
        if spins == SPINS {
            yield_core();
        }
    }
}

fn yield_core() {
    #[cfg(feature = "std")]
    std::thread::yield_now();
    #[cfg(all(windows, not(feature = "std")))]
    {
        #[link(name = "kernel32")]
        unsafe extern "system" {
            safe fn SwitchToThread() -> i32;
        }
        SwitchToThread();
    }
}
