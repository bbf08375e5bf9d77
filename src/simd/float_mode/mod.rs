//! The floating-point mode of a thread: which exceptions trap, how results round, and whether denormals are flushed.
//!
//! The library computes in the default mode of IEEE 754, and calls the host back in the host's. The compiler knows
//! nothing of modes, and would move arithmetic across a switch. So what goes into the work, and what comes out of it,
//! passes through a fence that the compiler must keep in order with the switches.

#[cfg_attr(any(target_arch = "x86", target_arch = "x86_64"), path = "x86.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
#[cfg_attr(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")), path = "fixed.rs")]
mod registers;
mod saved;
#[cfg(all(test, any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
mod tests;

use core::hint::black_box;

use registers::Control;
pub use registers::fenced_float;

use crate::error::cold_path;

/// A floating-point mode. Any thread may run in it.
#[derive(Clone, Copy, Debug)]
pub struct FloatMode(Control);

impl FloatMode {
    /// The mode that this thread had before [`in_default_mode`], or outside that, the one that it has.
    pub fn of_host() -> Self {
        Self(saved::get().unwrap_or_else(Control::read))
    }

    /// Does `work` in this mode. Whatever `work` does to the mode, the thread then has the one that it had before.
    #[inline]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        let _callback = Callback::begin(self.0);
        fenced(work)
    }
}

/// Does `work` in the default mode, and leaves the thread's mode as it found it.
#[inline(always)]
pub fn in_default_mode<T>(work: impl FnOnce() -> T) -> T {
    let found = Control::read();
    let _switch = (!found.is_default()).then(|| Switch::begin(found));
    fenced(work)
}

/// [`in_default_mode`] for work of a few nanoseconds, which makes no callback. It leaves a mode that only flushes
/// denormals as it is, and fences only memory: any float that `work` captures must go through [`fenced_float`].
#[inline(always)]
pub fn without_traps<T>(work: impl FnOnce() -> T) -> T {
    let found = Control::read();
    if !found.is_default_but_for_flushing() {
        cold_path();
        found.to_default().write();
    }
    // If the compiler saw that the two tests agree, it would call `work` from two places, and so not inline it.
    let found = black_box(found);
    let result = work();
    if !found.is_default_but_for_flushing() {
        cold_path();
        let mut finished = result;
        fence(&mut finished);
        found.write();
        return finished;
    }
    result
}

#[inline(always)]
fn fenced<T>(mut work: impl FnOnce() -> T) -> T {
    fence(&mut work);
    let mut result = work();
    fence(&mut result);
    result
}

/// The compiler must take it that this reads and changes `value`, and all memory that the host can reach.
#[inline(always)]
fn fence<T>(value: &mut T) {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64"))]
    // SAFETY: There is no instruction.
    unsafe {
        core::arch::asm!("/* {} */", in(reg) core::ptr::from_mut(value), options(nostack, preserves_flags));
    }
    let _ = value;
}

/// While it lasts, the thread is in the default mode and the host's is saved.
struct Switch(Control);

impl Switch {
    #[cold]
    #[inline(never)]
    fn begin(host: Control) -> Self {
        saved::insert(host);
        host.to_default().write();
        Self(host)
    }
}

impl Drop for Switch {
    #[cold]
    #[inline(never)]
    fn drop(&mut self) {
        self.0.write();
        saved::remove();
    }
}

/// While it lasts, the thread is the host's. Nothing is saved for it meanwhile: the host may call the library in yet
/// another mode, or resume a fibre on another thread.
struct Callback {
    found: Control,
    saved: Option<Control>,
}

impl Callback {
    fn begin(mode: Control) -> Self {
        let callback = Self { found: Control::read(), saved: saved::remove() };
        if !mode.is_same_mode(callback.found) {
            mode.write();
        }
        callback
    }
}

impl Drop for Callback {
    fn drop(&mut self) {
        if !Control::read().is_same_mode(self.found) {
            self.found.write();
        }
        if let Some(host) = self.saved {
            saved::insert(host);
        }
    }
}
