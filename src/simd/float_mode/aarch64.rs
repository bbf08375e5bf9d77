//! Arm's FPCR. The exception flags are in another register, and never cause a trap.

use core::arch::asm;

/// The low half of FPCR. The rest is reserved.
#[derive(Clone, Copy, Debug)]
pub struct Control(pub u32);

/// Flush to zero.
const FLUSHING: u32 = 1 << 24;

impl Control {
    #[inline(always)]
    pub fn read() -> Self {
        let control: u64;
        // SAFETY: It only reads the register.
        unsafe { asm!("mrs {}, fpcr", out(reg) control, options(nostack, preserves_flags)) };
        Self(control as u32)
    }

    #[inline(always)]
    pub fn write(self) {
        // SAFETY: The value is zero or was read from it. Only the host's code runs in a mode that is not the default.
        unsafe { asm!("msr fpcr, {}", in(reg) u64::from(self.0), options(nostack, preserves_flags)) }
    }

    #[inline(always)]
    pub fn is_default(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn is_default_but_for_flushing(self) -> bool {
        self.0 & !FLUSHING == 0
    }

    pub fn is_same_mode(self, other: Self) -> bool {
        self.0 == other.0
    }

    #[inline(always)]
    pub fn to_default(self) -> Self {
        Self(0)
    }
}

/// The same number, on which no arithmetic can be done before this call.
#[inline(always)]
pub fn fenced_float(mut number: f32) -> f32 {
    // SAFETY: There is no instruction.
    unsafe { asm!("/* {:s} */", inout(vreg) number, options(nomem, nostack, preserves_flags)) };
    number
}
