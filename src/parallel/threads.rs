//! A scene's own threads, which sleep between steps.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Release};
use std::thread::{self, JoinHandle};

use super::board::{Board, SPINS};
use super::team::Work;
use super::{Padded, Team};
use crate::error::{Result, contained};
use crate::memory::Buffer;
use crate::simd::in_default_mode;

/// Far more than a worker needs, even in a debug build. Only the pages that it touches take memory.
const STACK_SIZE: usize = 1 << 20;

/// What the threads are to do.
const SLEEP: u32 = 0;
const HELP: u32 = 1;
const END: u32 = 2;

struct Common {
    board: Board,
    order: Padded<AtomicU32>,
}

/// The threads of every worker but the first, which is the caller.
pub struct Threads {
    /// One item, which stays where it is until the threads have ended.
    common: Buffer<Common>,
    handles: Buffer<JoinHandle<()>>,
}

impl Threads {
    /// Starts as many as the system allows, for up to so many workers.
    pub fn start(workers: usize) -> Result<Self> {
        let common = Buffer::collect([Common { board: Board::new(workers)?, order: Padded(AtomicU32::new(SLEEP)) }])?;
        let mut threads = Self { common, handles: Buffer::with_capacity(workers - 1)? };
        for own in 1..workers {
            let (builder, common) = (thread::Builder::new().stack_size(STACK_SIZE), &threads.common[0]);
            // SAFETY: `drop` joins the thread before `common` is freed, and nothing changes that buffer.
            let Ok(handle) = (unsafe { builder.spawn_unchecked(move || in_default_mode(|| common.attend(own))) })
            else {
                break;
            };
            threads.handles.push(handle).expect("there is capacity for every thread");
        }
        Ok(threads)
    }

    /// Does `work` with their help.
    ///
    /// # Safety
    ///
    /// No other call of this may be under way.
    pub unsafe fn lead(&self, work: Work) -> Result<()> {
        let Common { board, order: Padded(order) } = &self.common[0];
        self.wake(HELP);
        // SAFETY: The caller vouches that there is no other leader.
        let outcome = contained(|| work(unsafe { Team::active(board, self.handles.len() + 1, 0) }));
        order.store(SLEEP, Release);
        outcome
    }

    fn wake(&self, order: u32) {
        self.common[0].order.0.store(order, Release);
        self.handles.iter().for_each(|handle| handle.thread().unpark());
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.wake(END);
        while let Some(handle) = self.handles.pop() {
            // A part's panic is caught, so a thread has none to report.
            let _ = handle.join();
        }
    }
}

impl Common {
    fn attend(&self, own: usize) {
        let order = || self.order.0.load(Acquire);
        while order() != END {
            self.board.help(own, &|| order() != HELP);
            // A game that rolls back, or takes several steps in a frame, is back within microseconds.
            if (0..SPINS).inspect(|_| core::hint::spin_loop()).all(|_| order() == SLEEP) {
                thread::park();
            }
        }
    }
}
