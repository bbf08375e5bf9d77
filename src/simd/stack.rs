//! A stack for walking a tree: it costs nothing to make, and pushes without a branch.

use core::mem::MaybeUninit;

/// A stack in borrowed storage. Unlike an `ArrayVec`, whose length lies beside its items, it keeps the length in a register.
pub struct Stack<'a, T> {
    items: &'a mut [MaybeUninit<T>],
    /// This many items are initialised.
    length: usize,
}

impl<'a, T: Copy> Stack<'a, T> {
    #[inline(always)]
    pub fn new(items: &'a mut [MaybeUninit<T>]) -> Self {
        Self { items, length: 0 }
    }

    #[inline(always)]
    pub fn height(&self) -> usize {
        self.length
    }

    /// There must be room for the item even if it is not wanted.
    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, item: T) {
        self.items[self.length].write(item);
        self.length += usize::from(is_wanted);
    }

    /// Pushes an item under those at the top that `stays_over` it, but no lower than `floor`.
    #[inline(always)]
    pub fn push_sorted(&mut self, item: T, floor: usize, stays_over: impl Fn(&T) -> bool) {
        let mut place = self.length;
        // SAFETY: The index is less than the length.
        while place > floor && stays_over(unsafe { self.items[place - 1].assume_init_ref() }) {
            self.items[place] = self.items[place - 1];
            place -= 1;
        }
        self.items[place].write(item);
        self.length += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.length = self.length.checked_sub(1)?;
        // SAFETY: The index was less than the length.
        Some(unsafe { self.items[self.length].assume_init() })
    }
}
