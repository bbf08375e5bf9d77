//! Arm's FPCR. The exception flags are in another register, and never cause a trap.

use core::arch::asm;

/// The low half of FPCR. The rest is reserved.
#[derive(Clone, Copy, Debug)]
pub struct Control(pub u32);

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

    pub fn is_same_mode(self, other: Self) -> bool {
        self.0 == other.0
    }

    #[inline(always)]
    pub fn to_default(self) -> Self {
        Self(0)
    }
}
