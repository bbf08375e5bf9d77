//! Lanes for SSE2, AVX2, NEON and WebAssembly, on fearless_simd.
//!
//! These types are private, and only `dispatch` hands one to a kernel, after it has checked the CPU. So code that can
//! name one may use its instructions.

#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;
use core::ops::{Neg, Not};

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x4};

use super::{Lanes, Mask, Record, Row, operator, with_numbers};

/// An instruction set.
pub trait InstructionSet: Simd {
    /// The proof that the CPU has it.
    fn assume_token() -> Self;

    /// See [`Lanes::from_rows`].
    fn from_rows(row: impl Fn(usize) -> Row) -> [Self::f32s; 4];

    /// See [`Lanes::to_rows`].
    fn to_rows(columns: [Self::f32s; 4], put: impl FnMut(usize, Row));
}

/// The instruction set with four lanes that every CPU of the target has.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
pub type Baseline = fearless_simd::Sse2;
#[cfg(target_arch = "aarch64")]
pub type Baseline = fearless_simd::Neon;
#[cfg(target_feature = "simd128")]
pub type Baseline = fearless_simd::WasmSimd128;

#[cfg(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
impl InstructionSet for Baseline {
    #[inline(always)]
    #[cfg_attr(target_feature = "simd128", allow(unused_unsafe))]
    fn assume_token() -> Self {
        // SAFETY: Every CPU of the target has the baseline.
        unsafe { Self::assume_supported() }
    }

    #[inline(always)]
    fn from_rows(row: impl Fn(usize) -> Row) -> [f32x4<Self>; 4] {
        let token = Self::assume_token();
        transpose([row(0).simd_into(token), row(1).simd_into(token), row(2).simd_into(token), row(3).simd_into(token)])
    }

    #[inline(always)]
    fn to_rows(columns: [f32x4<Self>; 4], mut put: impl FnMut(usize, Row)) {
        let rows = transpose(columns);
        put(0, rows[0].into());
        put(1, rows[1].into());
        put(2, rows[2].into());
        put(3, rows[3].into());
    }
}

#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (low, high) = ([a.zip_low(c), b.zip_low(d)], [a.zip_high(c), b.zip_high(d)]);
    [low[0].zip_low(low[1]), low[0].zip_high(low[1]), high[0].zip_low(high[1]), high[0].zip_high(high[1])]
}

// fearless_simd shuffles across the whole register. Two 4 × 4 transposes, one in each half, take half the time.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
impl InstructionSet for fearless_simd::Avx2 {
    #[inline(always)]
    fn assume_token() -> Self {
        // SAFETY: Only a kernel that `dispatch` has given AVX2 gets here.
        unsafe { Self::assume_supported() }
    }

    #[inline(always)]
    fn from_rows(row: impl Fn(usize) -> Row) -> [Self::f32s; 4] {
        #[inline(always)]
        fn pair(row: &impl Fn(usize) -> Row, lane: usize) -> __m256 {
            // SAFETY: The CPU has AVX2, as above, and each row is four floats that last to the end of the statement.
            unsafe { _mm256_loadu2_m128(row(lane + 4).as_ptr(), row(lane).as_ptr()) }
        }
        let [a, b, c, d] = transpose_halves([pair(&row, 0), pair(&row, 1), pair(&row, 2), pair(&row, 3)]);
        let token = Self::assume_token();
        [a.simd_into(token), b.simd_into(token), c.simd_into(token), d.simd_into(token)]
    }

    #[inline(always)]
    fn to_rows([a, b, c, d]: [Self::f32s; 4], mut put: impl FnMut(usize, Row)) {
        #[inline(always)]
        fn pair(put: &mut impl FnMut(usize, Row), lane: usize, rows: __m256) {
            let [low, high] = bytemuck::must_cast::<__m256, [Row; 2]>(rows);
            put(lane, low);
            put(lane + 4, high);
        }
        let rows = transpose_halves([a.into(), b.into(), c.into(), d.into()]);
        pair(&mut put, 0, rows[0]);
        pair(&mut put, 1, rows[1]);
        pair(&mut put, 2, rows[2]);
        pair(&mut put, 3, rows[3]);
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[inline(always)]
fn transpose_halves([a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
    // SAFETY: Only the methods of AVX2 call this, so the CPU has it.
    unsafe {
        let (w, x) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
        let (y, z) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
        let (first, second) = (_mm256_shuffle_ps::<0x44>(w, x), _mm256_shuffle_ps::<0xee>(w, x));
        [first, second, _mm256_shuffle_ps::<0x44>(y, z), _mm256_shuffle_ps::<0xee>(y, z)]
    }
}

/// As many numbers as one register of `S` holds.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Wide<S: InstructionSet>(S::f32s);

/// The mask of [`Wide`].
#[derive(Clone, Copy)]
pub struct WideMask<S: InstructionSet>(S::mask32s);

// SAFETY: A vector of fearless_simd is its floats, and a token of no size for a CPU that `dispatch` has checked.
unsafe impl<S: InstructionSet> bytemuck::Pod for Wide<S> {}
// SAFETY: Likewise.
unsafe impl<S: InstructionSet> bytemuck::Zeroable for Wide<S> {}

impl<S: InstructionSet> Record for Wide<S> {
    type Number = Self;
    type In<G: Lanes> = G;
}

operator!([S: InstructionSet] Wide<S>, Add::add, |a, b| a + b);
operator!([S: InstructionSet] Wide<S>, Sub::sub, |a, b| a - b);
operator!([S: InstructionSet] Wide<S>, Mul::mul, |a, b| a * b);
operator!([S: InstructionSet] Wide<S>, Div::div, |a, b| a / b);
operator!([S: InstructionSet] WideMask<S>, BitAnd::bitand, |a, b| a & b);
operator!([S: InstructionSet] WideMask<S>, BitOr::bitor, |a, b| a | b);
with_numbers!([S: InstructionSet] Wide<S>);

impl<S: InstructionSet> Neg for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: InstructionSet> Not for WideMask<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<S: InstructionSet> Mask for WideMask<S> {
    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.to_bitmask() as u32
    }
}

impl<S: InstructionSet> Lanes for Wide<S> {
    const LEN: usize = size_of::<Self>() / size_of::<f32>();

    type Mask = WideMask<S>;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(S::f32s::splat(S::assume_token(), value))
    }

    #[inline(always)]
    fn load(values: &[f32]) -> Self {
        Self(S::f32s::from_slice(S::assume_token(), &values[..Self::LEN]))
    }

    #[inline(always)]
    fn from_rows(row: impl Fn(usize) -> Row) -> [Self; 4] {
        let [a, b, c, d] = S::from_rows(row);
        [Self(a), Self(b), Self(c), Self(d)]
    }

    #[inline(always)]
    fn to_rows([a, b, c, d]: [Self; 4], put: impl FnMut(usize, Row)) {
        S::to_rows([a.0, b.0, c.0, d.0], put);
    }

    #[inline(always)]
    fn select(mask: WideMask<S>, yes: Self, no: Self) -> Self {
        Self(mask.0.select(yes.0, no.0))
    }

    // On x86, these instructions treat ties and NaN as the trait does. NEON's and WebAssembly's do not.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    #[inline(always)]
    fn simd_min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    #[inline(always)]
    fn simd_max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[inline(always)]
    fn simd_lt(self, other: Self) -> WideMask<S> {
        WideMask(self.0.simd_lt(other.0))
    }

    #[inline(always)]
    fn simd_le(self, other: Self) -> WideMask<S> {
        WideMask(self.0.simd_le(other.0))
    }

    #[inline(always)]
    fn simd_eq(self, other: Self) -> WideMask<S> {
        WideMask(self.0.simd_eq(other.0))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn copysign(self, sign: Self) -> Self {
        Self(self.0.copysign(sign.0))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn integer_value(self) -> Self {
        Self(self.0.bitcast::<S::i32s>().to_float())
    }

    #[inline(always)]
    fn integer_bits(self) -> Self {
        Self(self.0.to_int::<S::i32s>().bitcast())
    }

    #[inline(never)]
    fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
        S::assume_token().vectorize(work)
    }
}
