//! Sixteen lanes. fearless_simd offers AVX-512 only from Ice Lake on, and these few instructions are in every CPU that
//! has any of it.
//!
//! The type is private, and only [`Avx512::run`] hands it to a kernel. So code that can name it may use its instructions.

use core::arch::asm;
#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;
use core::ops::Neg;

use bytemuck::must_cast;

use super::{Kernel, Lanes, Mask, Record, Row, operator, with_numbers};

/// The proof that the CPU has the instructions.
#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    /// Asks the CPU.
    pub fn detect() -> Option<Self> {
        cpufeatures::new!(present, "avx512f", "avx512dq", "avx512vl");
        present::get().then_some(Self(()))
    }

    /// Runs a kernel on sixteen lanes.
    #[inline(always)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx512f,avx512dq,avx512vl")]
        fn run<K: Kernel>(kernel: K) -> K::Output {
            kernel.run::<F32x16>()
        }
        // SAFETY: `self` is the proof that the CPU has these features.
        unsafe { run(kernel) }
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct F32x16(__m512);

// SAFETY: It is sixteen floats.
unsafe impl bytemuck::Pod for F32x16 {}
// SAFETY: Likewise.
unsafe impl bytemuck::Zeroable for F32x16 {}

impl Record for F32x16 {
    type Number = Self;
    type In<G: Lanes> = G;
}

operator!([] F32x16, Add::add, |a, b| {
    // SAFETY: The CPU has AVX-512: see the top of the file.
    unsafe { _mm512_add_ps(a, b) }
});
operator!([] F32x16, Sub::sub, |a, b| {
    // SAFETY: The CPU has AVX-512: see the top of the file.
    unsafe { _mm512_sub_ps(a, b) }
});
operator!([] F32x16, Mul::mul, |a, b| {
    // SAFETY: The CPU has AVX-512: see the top of the file.
    unsafe { _mm512_mul_ps(a, b) }
});
operator!([] F32x16, Div::div, |a, b| {
    // SAFETY: The CPU has AVX-512: see the top of the file.
    unsafe { _mm512_div_ps(a, b) }
});
with_numbers!([] F32x16);

impl Neg for F32x16 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        // SAFETY: The CPU has AVX-512: see the top of the file.
        Self(unsafe { _mm512_xor_ps(self.0, Self::splat(-0.0).0) })
    }
}

impl Mask for __mmask16 {
    #[inline(always)]
    fn bits(self) -> u32 {
        self.into()
    }
}

/// Four 4 × 4 transposes, one in each quarter of the registers.
#[inline(always)]
fn transpose_quarters([a, b, c, d]: [__m512; 4]) -> [__m512; 4] {
    // SAFETY: The CPU has AVX-512: see the top of the file.
    unsafe {
        let (w, x) = (_mm512_unpacklo_ps(a, b), _mm512_unpacklo_ps(c, d));
        let (y, z) = (_mm512_unpackhi_ps(a, b), _mm512_unpackhi_ps(c, d));
        let (first, second) = (_mm512_shuffle_ps::<0x44>(w, x), _mm512_shuffle_ps::<0xee>(w, x));
        [first, second, _mm512_shuffle_ps::<0x44>(y, z), _mm512_shuffle_ps::<0xee>(y, z)]
    }
}

/// The rows of every fourth lane from `lane` on, in one register.
#[inline(always)]
fn join(row: &impl Fn(usize) -> Row, lane: usize) -> __m512 {
    // SAFETY: The CPU has AVX-512: see the top of the file.
    unsafe {
        let rows = _mm512_castps128_ps512(must_cast::<Row, __m128>(row(lane)));
        let rows = _mm512_insertf32x4::<1>(rows, must_cast::<Row, __m128>(row(lane + 4)));
        let rows = _mm512_insertf32x4::<2>(rows, must_cast::<Row, __m128>(row(lane + 8)));
        _mm512_insertf32x4::<3>(rows, must_cast::<Row, __m128>(row(lane + 12)))
    }
}

/// Hides where a register came from. Otherwise the compiler moves the last shuffle of a transpose past the split into
/// quarters, and makes it four times.
#[inline]
#[target_feature(enable = "avx512f")]
fn opaque(mut rows: __m512) -> __m512 {
    // SAFETY: The instruction is empty, and changes no register or memory.
    unsafe { asm!("/* {0} */", inout(zmm_reg) rows, options(pure, nomem, nostack, preserves_flags)) };
    rows
}

/// Undoes [`join`].
#[inline(always)]
fn split(put: &mut impl FnMut(usize, Row), lane: usize, rows: __m512) {
    // SAFETY: The CPU has AVX-512: see the top of the file.
    unsafe {
        let rows = opaque(rows);
        put(lane, must_cast::<__m128, Row>(_mm512_castps512_ps128(rows)));
        put(lane + 4, must_cast::<__m128, Row>(_mm512_extractf32x4_ps::<1>(rows)));
        put(lane + 8, must_cast::<__m128, Row>(_mm512_extractf32x4_ps::<2>(rows)));
        put(lane + 12, must_cast::<__m128, Row>(_mm512_extractf32x4_ps::<3>(rows)));
    }
}

impl Lanes for F32x16 {
    const LEN: usize = 16;

    type Mask = __mmask16;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: The CPU has AVX-512: see the top of the file.
        Self(unsafe { _mm512_set1_ps(value) })
    }

    #[inline(always)]
    fn load(values: &[f32]) -> Self {
        // SAFETY: The CPU has AVX-512, and the slice has sixteen floats.
        Self(unsafe { _mm512_loadu_ps(values[..Self::LEN].as_ptr()) })
    }

    #[inline(always)]
    fn from_rows(row: impl Fn(usize) -> Row) -> [Self; 4] {
        let [a, b, c, d] = transpose_quarters([join(&row, 0), join(&row, 1), join(&row, 2), join(&row, 3)]);
        [Self(a), Self(b), Self(c), Self(d)]
    }

    #[inline(always)]
    fn to_rows([a, b, c, d]: [Self; 4], mut put: impl FnMut(usize, Row)) {
        let rows = transpose_quarters([a.0, b.0, c.0, d.0]);
        split(&mut put, 0, rows[0]);
        split(&mut put, 1, rows[1]);
        split(&mut put, 2, rows[2]);
        split(&mut put, 3, rows[3]);
    }

    #[inline(always)]
    fn select(mask: __mmask16, yes: Self, no: Self) -> Self {
        // SAFETY: The CPU has AVX-512: see the top of the file.
        Self(unsafe { _mm512_mask_blend_ps(mask, no.0, yes.0) })
    }

    #[inline(always)]
    fn simd_lt(self, other: Self) -> __mmask16 {
        // SAFETY: The CPU has AVX-512: see the top of the file.
        unsafe { _mm512_cmp_ps_mask::<_CMP_LT_OQ>(self.0, other.0) }
    }

    #[inline(always)]
    fn simd_le(self, other: Self) -> __mmask16 {
        // SAFETY: The CPU has AVX-512: see the top of the file.
        unsafe { _mm512_cmp_ps_mask::<_CMP_LE_OQ>(self.0, other.0) }
    }

    #[inline(always)]
    fn simd_eq(self, other: Self) -> __mmask16 {
        // SAFETY: The CPU has AVX-512: see the top of the file.
        unsafe { _mm512_cmp_ps_mask::<_CMP_EQ_OQ>(self.0, other.0) }
    }

    #[inline(always)]
    fn abs(self) -> Self {
        // SAFETY: The CPU has AVX-512: see the top of the file.
        Self(unsafe { _mm512_abs_ps(self.0) })
    }

    #[inline(always)]
    fn copysign(self, sign: Self) -> Self {
        // SAFETY: The CPU has AVX-512: see the top of the file.
        Self(unsafe { _mm512_or_ps(self.abs().0, _mm512_and_ps(sign.0, Self::splat(-0.0).0)) })
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        // SAFETY: The CPU has AVX-512: see the top of the file.
        Self(unsafe { _mm512_sqrt_ps(self.0) })
    }

    #[inline(always)]
    fn integer_value(self) -> Self {
        // SAFETY: The CPU has AVX-512: see the top of the file.
        Self(unsafe { _mm512_cvtepi32_ps(_mm512_castps_si512(self.0)) })
    }

    #[inline(always)]
    fn integer_bits(self) -> Self {
        // SAFETY: The CPU has AVX-512: see the top of the file.
        Self(unsafe { _mm512_castsi512_ps(_mm512_cvttps_epi32(self.0)) })
    }

    #[inline(never)]
    fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512f,avx512dq,avx512vl")]
        fn run<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: The CPU has AVX-512: see the top of the file.
        unsafe { run(work) }
    }

    #[inline(always)]
    fn simd_min(self, other: Self) -> Self {
        // SAFETY: The CPU has AVX-512: see the top of the file.
        Self(unsafe { _mm512_min_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn simd_max(self, other: Self) -> Self {
        // SAFETY: The CPU has AVX-512: see the top of the file.
        Self(unsafe { _mm512_max_ps(self.0, other.0) })
    }
}
