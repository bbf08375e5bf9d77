//! All of the library's heap memory: it comes from the host's allocator, and running out is an error.

use core::ops::{Deref, DerefMut};

use allocator_api2::vec::Vec;

use crate::error::{Error, Result};

/// The allocator that the host chose with `klSetAllocator`. `ffi::memory` implements it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Host;

/// A buffer that grows gains room for at least this many items.
const MIN_GROWTH: usize = 8;

/// The most bytes of an item whose buffer doubles.
const SMALL_ITEM: usize = 4;

/// One value in the host's memory.
pub type Boxed<T> = allocator_api2::boxed::Box<T, Host>;

/// Makes a value on the heap. Its room is found first, so that a large one need not wait on the stack.
#[inline(always)]
pub fn boxed<T>(make: impl FnOnce() -> T) -> Result<Boxed<T>> {
    Ok(Boxed::write(Boxed::try_new_uninit_in(Host).map_err(|_| Error::Memory)?, make()))
}

/// A growable array that offers no way to grow infallibly. A failed call leaves it as it was.
#[derive(Debug)]
pub struct Buffer<T>(Vec<T, Host>);

impl<T> Buffer<T> {
    /// An empty buffer, which owns no memory.
    pub const fn new() -> Self {
        Self(Vec::new_in(Host))
    }

    /// An empty buffer with room for exactly `capacity` items.
    pub fn with_capacity(capacity: usize) -> Result<Self> {
        let mut buffer = Self::new();
        buffer.0.try_reserve_exact(capacity).map_err(|_| Error::Memory)?;
        Ok(buffer)
    }

    /// A buffer of the given items.
    pub fn collect(items: impl IntoIterator<Item = T>) -> Result<Self> {
        let items = items.into_iter();
        let mut buffer = Self::with_capacity(items.size_hint().0)?;
        buffer.extend(items)?;
        Ok(buffer)
    }

    /// Makes room for `more` items beyond the present ones.
    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        if self.0.capacity() - self.0.len() >= more { Ok(()) } else { self.grow(more) }
    }

    /// Makes room for `length` items in all.
    pub fn reserve_total(&mut self, length: usize) -> Result<()> {
        self.reserve(length.saturating_sub(self.len()))
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, more: usize) -> Result<()> {
        // Lists of indices double. Large records are most of a scene's memory, and grow by an eighth.
        let growth = if size_of::<T>() <= SMALL_ITEM { self.0.capacity() } else { self.0.capacity() / 8 };
        self.0.try_reserve_exact(more.max(growth + MIN_GROWTH)).map_err(|_| Error::Memory)
    }

    /// Appends one item.
    #[inline(always)]
    pub fn push(&mut self, item: T) -> Result<()> {
        if self.0.len() == self.0.capacity() {
            self.grow(1)?;
        }
        self.0.push_within_capacity(item).map_err(|_| Error::Memory)
    }

    /// Appends the items.
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> Result<()> {
        let length = self.len();
        items.into_iter().try_for_each(|item| self.push(item)).inspect_err(|_| self.truncate(length))
    }

    /// Removes the items at some places, which ascend, and keeps the rest in order.
    pub fn remove_all(&mut self, places: &[u32])
    where
        T: Copy,
    {
        let mut starts = places.iter().map(|&place| place as usize).peekable();
        let mut kept = starts.peek().copied().unwrap_or(self.len());
        while let Some(place) = starts.next() {
            let end = starts.peek().copied().unwrap_or(self.len());
            self.copy_within(place + 1..end, kept);
            kept += end - (place + 1);
        }
        self.truncate(kept);
    }

    /// Removes the last item.
    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.0.pop()
    }

    /// Removes an item, and puts the last in its place.
    #[inline]
    pub fn swap_remove(&mut self, index: usize) -> T {
        self.0.swap_remove(index)
    }

    /// Keeps the items that `keep` accepts, in order.
    pub fn retain(&mut self, keep: impl FnMut(&mut T) -> bool) {
        self.0.retain_mut(keep);
    }

    /// Keeps the first `length` items, and all the memory.
    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    /// Removes every item, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<T: Clone> Buffer<T> {
    /// A buffer of `length` copies of `item`.
    pub fn filled(length: usize, item: T) -> Result<Self> {
        let mut buffer = Self::with_capacity(length)?;
        buffer.resize(length, item)?;
        Ok(buffer)
    }

    /// A copy, with no room to spare.
    pub fn try_clone(&self) -> Result<Self> {
        Self::collect(self.iter().cloned())
    }

    /// Appends copies of the items.
    #[inline]
    pub fn extend_from_slice(&mut self, items: &[T]) -> Result<()> {
        self.reserve(items.len()).map(|()| self.0.extend_from_slice(items))
    }

    /// Sets the length, filling any new places with `item`.
    #[inline(never)]
    pub fn resize(&mut self, length: usize, item: T) -> Result<()> {
        self.reserve_total(length)?;
        if size_of::<T>() <= SMALL_ITEM {
            self.0.resize(length, item);
        } else {
            // This is a fifth of the code, and as quick for all but the smallest items.
            self.truncate(length);
            while self.len() < length && self.0.push_within_capacity(item.clone()).is_ok() {}
        }
        Ok(())
    }

    /// Makes the buffer `length` copies of `item`.
    pub fn refill(&mut self, length: usize, item: T) -> Result<()> {
        self.reserve_total(length)?;
        self.clear();
        self.resize(length, item)
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// An array whose items keep their index until they are removed. A removed item stays until its place is used again.
pub struct Slab<T> {
    items: Buffer<T>,
    free: Buffer<u32>,
}

impl<T> Slab<T> {
    /// Adds an item, and gives its index.
    #[inline]
    pub fn insert(&mut self, item: T) -> Result<u32> {
        match self.free.pop() {
            Some(index) => {
                self.items[index as usize] = item;
                Ok(index)
            }
            None => self.items.push(item).map(|()| self.items.len() as u32 - 1),
        }
    }

    /// Lets an index be used again.
    #[inline]
    pub fn remove(&mut self, index: u32) -> Result<()> {
        self.free.push(index)
    }

    /// Removes every item, and keeps the memory.
    pub fn clear(&mut self) {
        self.items.clear();
        self.free.clear();
    }
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { items: Buffer::new(), free: Buffer::new() }
    }
}

impl<T> Deref for Slab<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Slab<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
