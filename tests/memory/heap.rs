//! An allocator for klSetAllocator that keeps accounts and can run out, and a watch on Rust's own.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use kolari::ffi::klSetAllocator;

thread_local!(static RUST_ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Watched;

#[global_allocator]
static WATCHED: Watched = Watched;

unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        RUST_ALLOCATIONS.set(RUST_ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

/// What the library has asked for.
#[derive(Default)]
pub struct Accounts {
    pub requests: Cell<usize>,
    pub bytes_in_use: Cell<usize>,
    /// The request to refuse, counting from the first.
    pub refuse: Cell<Option<usize>>,
}

/// Blocks start at an odd address, since the header promises that any alignment will do.
pub unsafe extern "C" fn allocate(size: usize, user: *mut c_void) -> *mut c_void {
    let accounts = unsafe { &*user.cast::<Accounts>() };
    if accounts.refuse.get() == Some(accounts.requests.replace(accounts.requests.get() + 1)) {
        return ptr::null_mut();
    }
    accounts.bytes_in_use.set(accounts.bytes_in_use.get() + size);
    unsafe { libc::malloc(size + 1).byte_add(1) }
}

pub unsafe extern "C" fn release(block: *mut c_void, size: usize, user: *mut c_void) {
    let accounts = unsafe { &*user.cast::<Accounts>() };
    accounts.bytes_in_use.set(accounts.bytes_in_use.get() - size);
    unsafe { libc::free(block.byte_sub(1)) }
}

/// The library's allocator while this lives. There is one to a process, so tests take turns.
pub struct Heap {
    pub accounts: Box<Accounts>,
    _turn: MutexGuard<'static, ()>,
}

impl Heap {
    pub fn install() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let heap = Self { _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner), accounts: Box::default() };
        let user = ptr::from_ref(&*heap.accounts).cast_mut().cast();
        assert_eq!(unsafe { klSetAllocator(Some(allocate), Some(release), user) }, 0);
        heap
    }

    /// How many times `work` asks this heap for memory. It must never ask Rust's.
    pub fn requests_of(&self, work: impl FnOnce()) -> usize {
        let (before, rust_before) = (self.accounts.requests.get(), RUST_ALLOCATIONS.get());
        work();
        assert_eq!(RUST_ALLOCATIONS.get(), rust_before, "memory came from elsewhere");
        self.accounts.requests.get() - before
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        let status = unsafe { klSetAllocator(None, None, ptr::null_mut()) };
        assert!(std::thread::panicking() || (status, self.accounts.bytes_in_use.get()) == (0, 0), "memory leaked");
    }
}
