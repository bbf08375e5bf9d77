//! What Rust needs of a library that is built without `std`.

use core::alloc::{GlobalAlloc, Layout};
use core::panic::PanicInfo;
use core::ptr;

#[panic_handler]
fn abort(_: &PanicInfo) -> ! {
    // SAFETY: `abort` may be called at any time.
    unsafe { libc::abort() }
}

/// Rust demands a global allocator, but all of the library's memory comes from `Host`.
struct NoMemory;

#[global_allocator]
static GLOBAL: NoMemory = NoMemory;

// SAFETY: An allocator may refuse every request, and then has nothing to free.
unsafe impl GlobalAlloc for NoMemory {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        ptr::null_mut()
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}
