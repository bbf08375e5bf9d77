//! Locks for the library's few statics. Without the feature `std`, a thread that waits for one spins.

use core::ops::DerefMut;
#[cfg(feature = "std")]
use std::sync as backend;

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
pub use backend::LazyLock;
#[cfg(not(feature = "std"))]
use spin as backend;

/// A mutex that a panic does not poison.
pub struct Mutex<T>(backend::Mutex<T>);

impl<T> Mutex<T> {
    /// One that is unlocked.
    pub const fn new(value: T) -> Self {
        Self(backend::Mutex::new(value))
    }

    /// Waits for the value, and holds it until the guard is dropped.
    pub fn lock(&self) -> impl DerefMut<Target = T> {
        #[cfg(feature = "std")]
        return self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        #[cfg(not(feature = "std"))]
        return self.0.lock();
    }
}
