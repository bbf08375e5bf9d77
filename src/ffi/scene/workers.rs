//! The engine's job system.

use libc::{c_int, c_void};

use crate::ffi::entry::{call_back, enter};
use crate::parallel::Runner;

/// The most workers that a scene can have.
pub const KL_MAX_WORKERS: c_int = 64;

const _: () = assert!(KL_MAX_WORKERS as usize == crate::parallel::MAX_WORKERS);

/// One worker's share of a step. It needs as much stack as any call, and leaves its thread's floating-point mode as it
/// found it. It may call the allocator.
pub type KlWork = Option<unsafe extern "C" fn(context: *mut c_void, worker: c_int)>;

/// Calls work(context, i) once for each i below count, and returns when all have. They may run on any threads and in any
/// order, even one after another: none waits for one that has not started. count is at most the scene's workers.
///
/// A large step calls it once, on the caller's thread, or up to five times if the scene has a contactHook.
pub type KlRunWorkers =
    Option<unsafe extern "C" fn(work: KlWork, context: *mut c_void, count: c_int, user: *mut c_void)>;

/// A function of a scene's settings, and its last argument.
#[derive(Clone, Copy)]
pub(super) struct JobSystem {
    function: unsafe extern "C" fn(KlWork, *mut c_void, c_int, *mut c_void),
    user: *mut c_void,
}

impl JobSystem {
    /// The function must do as `KlRunWorkers` says, given `user`, for as long as this is used.
    pub unsafe fn new(function: KlRunWorkers, user: *mut c_void) -> Option<Self> {
        function.map(|function| Self { function, user })
    }
}

impl Runner for JobSystem {
    fn run(&self, count: usize, mut work: &(dyn Fn(usize) + Sync)) {
        unsafe extern "C" fn attend(context: *mut c_void, worker: c_int) {
            // SAFETY: The engine passes on the context that `run` gave it, while that waits.
            enter(|| unsafe { (*context.cast::<&(dyn Fn(usize) + Sync)>())(worker.cast_unsigned() as usize) });
        }
        // SAFETY: `new` was promised that it returns only when no worker has the context.
        call_back(|| unsafe { (self.function)(Some(attend), (&raw mut work).cast(), count as c_int, self.user) });
    }
}
