//! Locks for the library's few statics. Without the feature `std`, a thread that waits for one spins.

#[cfg(feature = "std")]
use std::sync as backend;

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
pub use backend::LazyLock;
#[cfg(not(feature = "std"))]
use spin as backend;

/// How many threads can use a [`Pool`] at once.
const POOL_SIZE: usize = 64;

/// Holds a mutex until it is dropped.
pub type Guard<'a, T> = backend::MutexGuard<'a, T>;

/// A mutex that a panic does not poison.
pub struct Mutex<T>(backend::Mutex<T>);

impl<T> Mutex<T> {
    /// One that is unlocked.
    pub const fn new(value: T) -> Self {
        Self(backend::Mutex::new(value))
    }

    /// Waits for the value, and holds it until the guard is dropped.
    pub fn lock(&self) -> Guard<'_, T> {
        #[cfg(feature = "std")]
        return self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        #[cfg(not(feature = "std"))]
        return self.0.lock();
    }

    fn try_lock(&self) -> Option<Guard<'_, T>> {
        #[cfg(feature = "std")]
        return match self.0.try_lock() {
            Ok(guard) => Some(guard),
            Err(std::sync::TryLockError::Poisoned(error)) => Some(error.into_inner()),
            Err(std::sync::TryLockError::WouldBlock) => None,
        };
        #[cfg(not(feature = "std"))]
        return self.0.try_lock();
    }
}

/// Static scratch memory, for work that is too large for the stack and may not allocate.
pub struct Pool<T>(pub [Mutex<T>; POOL_SIZE]);

impl<T> Pool<T> {
    /// An item, as its last user left it. It waits only if all are in use.
    pub fn take(&self) -> Guard<'_, T> {
        // Starting from a hash of where its stack is, a thread mostly gets the item that is already in its cache.
        let local = 0_u8;
        let stack = ((&raw const local).addr() >> 16) as u32;
        let first = (stack.wrapping_mul(0x9e37_79b1) >> (u32::BITS - POOL_SIZE.ilog2())) as usize;
        let free = (first..first + POOL_SIZE).find_map(|index| self.0[index % POOL_SIZE].try_lock());
        free.unwrap_or_else(|| self.0[first].lock())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pool_gives_each_item_to_one_user_and_then_waits() {
        let pool = Pool([const { Mutex::new(0) }; _]);
        let mut taken: Vec<_> = (0..POOL_SIZE).map(|_| pool.take()).collect();
        std::thread::scope(|scope| {
            let late = scope.spawn(|| *pool.take());
            taken.iter_mut().for_each(|item| **item += 1);
            drop(taken);
            assert_eq!(late.join().unwrap(), 1);
        });
    }
}
