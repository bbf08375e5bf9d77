//! How the leader hands out the parts of a job, and hears that they are done.

use core::cell::UnsafeCell;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::{CUTS, Padded, Part};
use crate::error::{Error, Result, contained};
use crate::lock::Mutex;
use crate::memory::Buffer;

/// Does one part of a job.
pub type Job<'a> = &'a (dyn Fn(Part) -> Result<()> + Sync);

/// A waiting thread spins this many times, which is longer than most waits. It then yields its core between looks, as
/// the thread that it waits for may have none.
pub const SPINS: u32 = 1 << 10;

/// The parts that are meant for one worker.
struct Queue {
    /// Those that nobody has taken: the first in the low half of the word, and the end in the high.
    untaken: AtomicU32,
    /// How many are not done.
    unfinished: AtomicU32,
    /// The job and its count of parts. The leader may write it only while all are done.
    job: UnsafeCell<(Job<'static>, usize)>,
}

// SAFETY: The counts order the leader's writes of the cell with the workers' reads.
unsafe impl Sync for Queue {}

impl Queue {
    /// One more at the end of `untaken`.
    const END: u32 = 1 << 16;

    #[inline]
    fn has_parts(untaken: u32) -> bool {
        untaken % Self::END < untaken / Self::END
    }

    /// Takes the first part, or for a worker that is not its `owner`, the last.
    #[inline]
    fn take(&self, owner: bool) -> Option<usize> {
        let rest = |all: u32| Self::has_parts(all).then(|| if owner { all + 1 } else { all - Self::END });
        let all = self.untaken.fetch_update(Acquire, Relaxed, rest).ok()?;
        Some(if owner { all % Self::END } else { all / Self::END - 1 } as usize)
    }
}

/// A queue for each worker.
pub struct Board {
    queues: Buffer<Padded<Queue>>,
    /// The first part of this job that has failed, and why.
    failure: Padded<Mutex<Option<(usize, Error)>>>,
}

impl Board {
    pub fn new(workers: usize) -> Result<Self> {
        let queue = || Queue { untaken: 0.into(), unfinished: 0.into(), job: ((&|_| Ok(())) as Job, 0).into() };
        Ok(Self { queues: Buffer::collect((0..workers).map(|_| Padded(queue())))?, failure: Padded(Mutex::new(None)) })
    }

    /// Has each part of a job done once, and gives the error of the first that fails. `own` is the leader's number.
    ///
    /// # Safety
    ///
    /// No other call of this may be under way on the board.
    pub unsafe fn lead(&self, own: usize, count: usize, job: Job) -> Result<()> {
        let (each, queues) = (CUTS.len(), &self.queues[..count.div_ceil(CUTS.len())]);
        // SAFETY: Nothing below can unwind, and it goes on until no thread has the job.
        let job = unsafe { core::mem::transmute::<Job<'_>, Job<'static>>(job) };
        for (first, Padded(queue)) in (0..).step_by(each).zip(queues) {
            // SAFETY: The last job left every part done, and the caller vouches that this is the only leader.
            unsafe { queue.job.get().write((job, count)) };
            let end = (first + each as u32).min(count as u32);
            queue.unfinished.store(end - first, Relaxed);
            queue.untaken.store(first + end * Queue::END, Release);
        }
        self.work(own, queues.len());
        queues.iter().for_each(|Padded(queue)| wait_until(&|| queue.unfinished.load(Acquire) == 0));
        self.failure.0.lock().take().map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Does the parts that a worker is offered, and then any others, until `is_over`.
    pub fn help(&self, own: usize, is_over: &dyn Fn() -> bool) {
        let untaken = &self.queues[own].0.untaken;
        while !is_over() {
            wait_until(&|| Queue::has_parts(untaken.load(Relaxed)) || is_over());
            self.work(own, self.queues.len());
        }
    }

    /// Empties a worker's own queue, if it is among so many, and then each of the others.
    #[inline(never)]
    fn work(&self, own: usize, queues: usize) {
        for worker in (own..queues).chain(0..own.min(queues)) {
            let (Padded(queue), mut done) = (&self.queues[worker], 0);
            while let Some(number) = queue.take(worker == own) {
                // SAFETY: The leader keeps the job, and leaves the cell alone, until this part counts as done.
                let (job, count) = unsafe { queue.job.get().read() };
                if let Err(error) = contained(|| job(Part { number, count })) {
                    let mut failure = self.failure.0.lock();
                    *failure = Some(failure.filter(|&(first, _)| first < number).unwrap_or((number, error)));
                }
                done += 1;
            }
            if done > 0 {
                queue.unfinished.fetch_sub(done, Release);
            }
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
