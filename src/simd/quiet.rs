//! Arithmetic that rounds to nearest and raises no exception, whatever the thread's mode is: AVX-512's embedded rounding.
//!
//! AMD's processors take some 20 cycles to read the mode, which is longer than the shortest routines take in all.

use core::arch::asm;
use core::ops::{Add, Div, Mul, Sub};
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use super::dispatch::x86::ALLOWED;

/// A copy of what `dispatch` knows, which is quicker to test.
static IS_ALLOWED: AtomicBool = AtomicBool::new(false);

/// A float that has this arithmetic and no other.
#[derive(Clone, Copy)]
pub struct Quiet(f32);

impl Quiet {
    /// Finds out whether the CPU has AVX-512, and `KOLARI_SIMD` allows it.
    #[inline]
    pub fn detect() {
        if ALLOWED.0.is_some() && !IS_ALLOWED.load(Relaxed) {
            IS_ALLOWED.store(true, Relaxed);
        }
    }

    /// The way to make one, once [`Self::detect`] has found that it may be used.
    #[inline(always)]
    pub fn maker() -> Option<impl Fn(f32) -> Self + Copy> {
        IS_ALLOWED.load(Relaxed).then_some(Self)
    }

    /// Those of the float.
    #[inline(always)]
    pub fn to_bits(self) -> u32 {
        self.0.to_bits()
    }
}

macro_rules! quiet_operator {
    ($operator:ident::$method:ident) => {
        impl $operator for Quiet {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let result;
                // SAFETY: There is a `Quiet` only if the CPU has AVX-512.
                unsafe {
                    asm!(
                        concat!("v", stringify!($method), "ss {}, {}, {}, {{rn-sae}}"),
                        lateout(xmm_reg) result,
                        in(xmm_reg) self.0,
                        in(xmm_reg) other.0,
                        options(nomem, nostack, preserves_flags),
                    );
                }
                Self(result)
            }
        }
    };
}

quiet_operator!(Add::add);
quiet_operator!(Sub::sub);
quiet_operator!(Mul::mul);
quiet_operator!(Div::div);
