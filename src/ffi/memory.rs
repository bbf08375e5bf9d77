//! The host's allocator.

use core::alloc::Layout;
use core::ptr::{self, NonNull};

use allocator_api2::alloc::{AllocError, Allocator};
use libc::{c_int, c_void};

use super::entry::{answer, call_back};
use crate::error::{Error, require};
use crate::lock::Mutex;
use crate::memory::Host;

/// Returns size bytes, or null when there are none. Any alignment will do, so it can simply call malloc.
pub type KlAllocate = Option<unsafe extern "C" fn(size: usize, user: *mut c_void) -> *mut c_void>;

/// Takes back a block that KlAllocate gave, with the size that was asked for.
pub type KlFree = Option<unsafe extern "C" fn(block: *mut c_void, size: usize, user: *mut c_void)>;

#[derive(Clone, Copy)]
struct Heap {
    allocate: KlAllocate,
    free: KlFree,
    /// The user pointer, as an address so that threads can share it.
    user: usize,
    blocks_in_use: usize,
}

static HEAP: Mutex<Heap> = Mutex::new(Heap { allocate: None, free: None, user: 0, blocks_in_use: 0 });

/// Takes all of the library's memory from these two functions; two nulls mean malloc and free, the default. They are
/// called by whichever thread is creating, using or destroying a scene or geometry, and by a scene's workers.
///
/// Returns 0, KL_ERROR_NULL when only one is null, or KL_ERROR_IN_USE while a scene or geometry exists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSetAllocator(allocate: KlAllocate, release: KlFree, user: *mut c_void) -> c_int {
    answer(|| {
        require(allocate.is_some() == release.is_some(), Error::Null)?;
        let mut heap = HEAP.lock();
        require(heap.blocks_in_use == 0, Error::InUse)?;
        *heap = Heap { allocate, free: release, user: user.expose_provenance(), blocks_in_use: 0 };
        Ok(0)
    })
}

/// A large block starts on a cache line, so that no row of its records lies across two, nor a line across two parts.
fn widened(layout: Layout) -> Layout {
    const CACHE_LINE: usize = 64;
    layout.align_to(if layout.size() >= 8 * CACHE_LINE { CACHE_LINE } else { 1 }).unwrap_or(layout)
}

// Each block is asked for with `align` bytes to spare. The data starts at the first aligned address after the block's
// own, and the byte before the data says how far after. So the alignment can be at most 128, which the core needs.
//
// SAFETY: A block stays valid until it is freed, and the functions cannot change while one is in use.
unsafe impl Allocator for Host {
    #[inline(never)]
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        let layout = widened(layout);
        let align = u8::try_from(layout.align()).map_err(|_| AllocError)?;
        let size = layout.size() + layout.align();
        let Heap { allocate, user, .. } = {
            let mut heap = HEAP.lock();
            heap.blocks_in_use += 1;
            *heap
        };
        let block = match allocate {
            // SAFETY: The host gave this function and its user pointer to be called so.
            Some(allocate) => call_back(|| unsafe { allocate(size, ptr::with_exposed_provenance_mut(user)) }),
            // SAFETY: Any size may be asked for.
            None => unsafe { libc::malloc(size) },
        };
        let Some(block) = NonNull::new(block.cast::<u8>()) else {
            HEAP.lock().blocks_in_use -= 1;
            return Err(AllocError);
        };
        let skipped = align - (block.expose_provenance().get() % layout.align()) as u8;
        // SAFETY: `skipped` is from 1 to `align`, so the byte before the data and all of the data are in the block.
        unsafe {
            let data = block.add(skipped.into());
            data.sub(1).write(skipped);
            Ok(NonNull::slice_from_raw_parts(data, layout.size()))
        }
    }

    // As the default, but in one copy for all types of item.
    #[inline(never)]
    unsafe fn grow(&self, data: NonNull<u8>, old: Layout, new: Layout) -> Result<NonNull<[u8]>, AllocError> {
        let grown = self.allocate(new)?;
        // SAFETY: The caller vouches for the old block and its layout, and that the new one is no smaller.
        unsafe {
            grown.cast().copy_from_nonoverlapping(data, old.size());
            self.deallocate(data, old);
        }
        Ok(grown)
    }

    #[inline(never)]
    unsafe fn deallocate(&self, data: NonNull<u8>, layout: Layout) {
        let layout = widened(layout);
        // `data` may have come back through a pointer to the data alone, which cannot reach the bytes before it.
        let data = ptr::with_exposed_provenance_mut::<u8>(data.addr().get());
        // SAFETY: `allocate` wrote the distance to the start of the block in the byte before the data.
        let block = unsafe { data.sub(data.sub(1).read().into()) }.cast();
        let Heap { free, user, .. } = *HEAP.lock();
        match free {
            // SAFETY: The block came from the host's allocator with this size, and is freed once.
            Some(free) => call_back(|| unsafe {
                free(block, layout.size() + layout.align(), ptr::with_exposed_provenance_mut(user))
            }),
            // SAFETY: The block came from `malloc`, and is freed once.
            None => unsafe { libc::free(block) },
        }
        HEAP.lock().blocks_in_use -= 1;
    }
}
