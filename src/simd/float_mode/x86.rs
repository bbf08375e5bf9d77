//! SSE's MXCSR, and on 32 bits the x87's control word too. There the x87 converts 64-bit integers and returns floats.

use core::arch::asm;

/// MXCSR in the low half, with its exception flags. The x87's control word in the high half, or zero on 64 bits.
#[derive(Clone, Copy, Debug)]
pub struct Control(pub u32);

const HAS_X87: bool = cfg!(target_arch = "x86");

/// A bit for each exception: the flags in MXCSR and the x87's status word, and the masks in its control word.
const EXCEPTIONS: u32 = 0x3f;

/// Every exception masked, rounding to nearest, denormals kept, and an x87 significand of 64 bits.
const DEFAULT: u32 = if HAS_X87 { 0x037f_1f80 } else { 0x1f80 };

/// The bits that must be as in [`DEFAULT`]. The x87 may also have a significand of 53 bits, as it does on Windows.
const SIGNIFICANT: u32 = 0x0e3f_ffc0;

/// Flush to zero, and denormals are zero.
const FLUSHING: u32 = 0x8040;

impl Control {
    #[inline(always)]
    pub fn read() -> Self {
        let (mut sse, mut x87) = (core::mem::MaybeUninit::<u32>::uninit(), 0_u16);
        // SAFETY: Each instruction fills the local that it is given, and does nothing else.
        unsafe {
            asm!("stmxcsr [{}]", in(reg) &raw mut sse, options(nostack, preserves_flags));
            if HAS_X87 {
                asm!("fnstcw [{}]", in(reg) &raw mut x87, options(nostack, preserves_flags));
            }
            Self(sse.assume_init() | u32::from(x87) << 16)
        }
    }

    #[inline(always)]
    pub fn write(self) {
        if HAS_X87 {
            write_x87((self.0 >> 16) as u16);
        }
        // SAFETY: The reserved bits are as they were read. Only the host's code runs in a mode that is not the default.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &(self.0 & 0xffff), options(nostack)) }
    }

    #[inline(always)]
    pub fn is_default(self) -> bool {
        self.0 & SIGNIFICANT == DEFAULT & SIGNIFICANT
    }

    #[inline(always)]
    pub fn is_default_but_for_flushing(self) -> bool {
        Self(self.0 & !FLUSHING).is_default()
    }

    pub fn is_same_mode(self, other: Self) -> bool {
        (self.0 ^ other.0) & !EXCEPTIONS == 0
    }

    /// The flags stay, as some processors are slow to change them.
    #[inline(always)]
    pub fn to_default(self) -> Self {
        Self(DEFAULT | self.0 & EXCEPTIONS)
    }
}

/// Unlike SSE, the x87 traps at its next instruction whenever a flag is set and not masked. So the flags are cleared
/// if either the old word or the new one would leave such an exception pending.
fn write_x87(control: u16) {
    let mut old = 0_u16;
    let status: u16;
    // SAFETY: These touch only the x87's control and status words, and the two locals. None but `fldcw` can trap.
    unsafe {
        asm!("fnstcw [{}]", "fnstsw ax", in(reg) &raw mut old, out("ax") status, options(nostack, preserves_flags));
        if u32::from(status & !(old & control)) & EXCEPTIONS != 0 {
            asm!("fnclex", options(nostack));
        }
        asm!("fldcw [{}]", in(reg) &raw const control, options(nostack));
    }
}

/// The same number, on which no arithmetic can be done before this call.
#[inline(always)]
pub fn fenced_float(mut number: f32) -> f32 {
    // SAFETY: There is no instruction.
    unsafe { asm!("/* {} */", inout(xmm_reg) number, options(nomem, nostack, preserves_flags)) };
    number
}
