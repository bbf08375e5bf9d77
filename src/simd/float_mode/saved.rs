//! The host's mode of each thread that has been switched out of it.
//!
//! The allocator is called from too deep to be handed the mode, and a DLL that Windows XP loads at run time can have no
//! thread-local storage. So this is a hash table by thread, without locks. A thread in the default mode never writes it.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU32, AtomicUsize};

use super::Control;

/// A thread that finds no free slot still computes in the default mode, but makes its callbacks in that too.
const SLOTS: usize = 256;

/// How many slots a thread may use. With 64 threads in the table, all are taken less than once in a million times.
const PROBES: usize = 16;

const FREE: usize = 0;

/// Each has its own cache line, so that threads do not slow each other.
#[repr(align(64))]
struct Slot {
    thread: AtomicUsize,
    mode: AtomicU32,
}

static TABLE: [Slot; SLOTS] = [const { Slot { thread: AtomicUsize::new(FREE), mode: AtomicU32::new(0) } }; SLOTS];

/// Saves a mode for this thread, which must have none saved.
pub fn insert(mode: Control) {
    let thread = this_thread();
    if let Some(slot) = slots(thread).find(|slot| slot.thread.compare_exchange(FREE, thread, Acquire, Relaxed).is_ok())
    {
        slot.mode.store(mode.0, Relaxed);
    }
}

pub fn get() -> Option<Control> {
    own_slot().map(|slot| Control(slot.mode.load(Relaxed)))
}

pub fn remove() -> Option<Control> {
    let slot = own_slot()?;
    let mode = Control(slot.mode.load(Relaxed));
    slot.thread.store(FREE, Release);
    Some(mode)
}

fn own_slot() -> Option<&'static Slot> {
    let thread = this_thread();
    slots(thread).find(|slot| slot.thread.load(Relaxed) == thread)
}

/// Fibonacci hashing, then linear probing.
fn slots(thread: usize) -> impl Iterator<Item = &'static Slot> {
    let first = ((thread as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOTS.ilog2())) as usize;
    (first..first + PROBES).map(|index| &TABLE[index % SLOTS])
}

/// A number that no other running thread has, and that is not [`FREE`].
fn this_thread() -> usize {
    #[cfg(windows)]
    {
        #[link(name = "kernel32")]
        unsafe extern "system" {
            safe fn GetCurrentThreadId() -> u32;
        }
        GetCurrentThreadId() as usize
    }
    #[cfg(all(unix, not(target_family = "wasm")))]
    {
        // SAFETY: It has no preconditions.
        unsafe { libc::pthread_self() as usize }
    }
    // WebAssembly has one mode, so nothing is ever saved.
    #[cfg(not(any(windows, all(unix, not(target_family = "wasm")))))]
    1
}
