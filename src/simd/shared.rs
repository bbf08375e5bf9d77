//! Arrays that several threads write at once, each to items of its own.

use core::marker::PhantomData;
use core::ops::{Index, IndexMut, Range};
use core::ptr::NonNull;

use crate::memory::Buffer;

/// A mutable slice that only ever lends some of its items, so that there can be [aliases](Self::alias) of it.
pub struct Shared<'a, T> {
    start: NonNull<T>,
    length: usize,
    items: PhantomData<&'a mut [T]>,
}

// SAFETY: It is a `&mut [T]` until it is aliased.
unsafe impl<T: Send> Send for Shared<'_, T> {}
// SAFETY: Likewise, and an alias may write on another thread.
unsafe impl<T: Send + Sync> Sync for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    /// The only view of some items.
    #[inline(always)]
    pub fn new(items: &'a mut [T]) -> Self {
        Self { length: items.len(), start: NonNull::from(items).cast(), items: PhantomData }
    }

    /// Another view of them.
    ///
    /// # Safety
    ///
    /// While it lasts, an item that is written through one view must not be read or written through another.
    #[inline(always)]
    pub unsafe fn alias(&self) -> Shared<'_, T> {
        Shared { ..*self }
    }

    /// How many items there are.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length
    }

    /// Some items in a row.
    #[inline(always)]
    pub fn slice(&mut self, range: Range<usize>) -> &mut [T] {
        assert!(range.start <= range.end && range.end <= self.length, "the range is within the items");
        // SAFETY: The range is within the slice, and whoever made an alias vouched that it leaves these alone.
        unsafe { core::slice::from_raw_parts_mut(self.start.as_ptr().add(range.start), range.len()) }
    }

    /// These items, and after them some more.
    #[inline(always)]
    pub fn chain<'b>(&'b mut self, more: &'b mut [T]) -> Chain<'b, T> {
        Chain([Shared { ..*self }, Shared::new(more)])
    }

    pub(super) fn start(&self) -> *mut T {
        self.start.as_ptr()
    }
}

impl<T> Index<usize> for Shared<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        // SAFETY: The address is checked, and whoever made an alias vouched that it does not write there.
        unsafe { &*self.address(index) }
    }
}

impl<T> IndexMut<usize> for Shared<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        // SAFETY: The address is checked, and whoever made an alias vouched that it leaves this item alone.
        unsafe { &mut *self.address(index).cast_mut() }
    }
}

/// Two arrays, indexed as one.
pub struct Chain<'a, T>([Shared<'a, T>; 2]);

/// What lanes can be gathered from.
///
/// # Safety
///
/// An address must be that of an item which can be read for as long as `self` is borrowed.
pub unsafe trait Items {
    /// The type of each.
    type Item;

    /// Where one is. It panics if there is none.
    fn address(&self, index: usize) -> *const Self::Item;
}

/// What they can be scattered to.
///
/// # Safety
///
/// While `self` is borrowed mutably, an item must also be writable at its address.
pub unsafe trait ItemsMut: Items {}

// SAFETY: The address is a reference's.
unsafe impl<T> Items for [T] {
    type Item = T;

    #[inline(always)]
    fn address(&self, index: usize) -> *const T {
        &self[index]
    }
}

// SAFETY: Likewise.
unsafe impl<T> Items for Buffer<T> {
    type Item = T;

    #[inline(always)]
    fn address(&self, index: usize) -> *const T {
        &self[index]
    }
}

// SAFETY: The index is checked against the slice that it was made from.
unsafe impl<T> Items for Shared<'_, T> {
    type Item = T;

    #[inline(always)]
    fn address(&self, index: usize) -> *const T {
        assert!(index < self.length, "each index names an item");
        self.start().wrapping_add(index)
    }
}

// SAFETY: That slice was mutable.
unsafe impl<T> ItemsMut for Shared<'_, T> {}

// SAFETY: Each address is one of a `Shared`.
unsafe impl<T> Items for Chain<'_, T> {
    type Item = T;

    #[inline(always)]
    fn address(&self, index: usize) -> *const T {
        let second = usize::from(index >= self.0[0].length);
        self.0[second].address(index - second * self.0[0].length)
    }
}

// SAFETY: Likewise.
unsafe impl<T> ItemsMut for Chain<'_, T> {}
