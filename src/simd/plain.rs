//! Sixteen lanes in a plain array, so that tests run every kernel at the greatest width on any CPU.

use core::array;
use core::cell::Cell;
use core::ops::Neg;

use bytemuck::{Pod, Zeroable};

use super::{Lanes, MAX_LANES, Mask, Record, Row, operator, with_numbers};

thread_local! {
    static IS_FORCED: Cell<bool> = const { Cell::new(false) };
}

/// Does `work` with every kernel that it dispatches on these lanes.
pub fn on_plain_lanes<T>(work: impl FnOnce() -> T) -> T {
    IS_FORCED.set(true);
    let result = work();
    IS_FORCED.set(false);
    result
}

/// Whether this thread is within [`on_plain_lanes`].
pub fn is_forced() -> bool {
    IS_FORCED.get()
}

/// It is aligned as AVX-512's register is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Plain([f32; MAX_LANES]);

#[derive(Clone, Copy)]
pub struct PlainMask(u16);

// Kernels are inlined whole, so these loops stay out of line to keep the tests quick to build.
#[inline(never)]
fn zip(a: [f32; MAX_LANES], b: [f32; MAX_LANES], operation: fn(f32, f32) -> f32) -> [f32; MAX_LANES] {
    array::from_fn(|lane| operation(a[lane], b[lane]))
}

#[inline(never)]
fn compare(a: Plain, b: Plain, test: fn(f32, f32) -> bool) -> PlainMask {
    PlainMask((0..MAX_LANES).map(|lane| u16::from(test(a.0[lane], b.0[lane])) << lane).sum())
}

impl Record for Plain {
    type Number = Self;
    type In<G: Lanes> = G;
}

operator!([] Plain, Add::add, |a, b| zip(a, b, |a, b| a + b));
operator!([] Plain, Sub::sub, |a, b| zip(a, b, |a, b| a - b));
operator!([] Plain, Mul::mul, |a, b| zip(a, b, |a, b| a * b));
operator!([] Plain, Div::div, |a, b| zip(a, b, |a, b| a / b));
operator!([] PlainMask, BitAnd::bitand, |a, b| a & b);
operator!([] PlainMask, BitOr::bitor, |a, b| a | b);
with_numbers!([] Plain);

impl Neg for Plain {
    type Output = Self;

    fn neg(self) -> Self {
        Self(zip(self.0, self.0, |a, _| -a))
    }
}

impl core::ops::Not for PlainMask {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Mask for PlainMask {
    fn bits(self) -> u32 {
        self.0.into()
    }
}

impl Lanes for Plain {
    const LEN: usize = MAX_LANES;

    type Mask = PlainMask;

    fn splat(value: f32) -> Self {
        Self([value; MAX_LANES])
    }

    fn load(values: &[f32]) -> Self {
        Self(array::from_fn(|lane| values[lane]))
    }

    fn from_rows(row: impl Fn(usize) -> Row) -> [Self; 4] {
        let rows: [Row; MAX_LANES] = array::from_fn(row);
        array::from_fn(|column| Self(rows.map(|row| row[column])))
    }

    fn to_rows(columns: [Self; 4], mut put: impl FnMut(usize, Row)) {
        (0..MAX_LANES).for_each(|lane| put(lane, columns.map(|column| column.0[lane])));
    }

    #[inline(never)]
    fn select(mask: PlainMask, yes: Self, no: Self) -> Self {
        Self(array::from_fn(|lane| if mask.0 >> lane & 1 == 1 { yes.0[lane] } else { no.0[lane] }))
    }

    fn simd_lt(self, other: Self) -> PlainMask {
        compare(self, other, |a, b| a < b)
    }

    fn simd_le(self, other: Self) -> PlainMask {
        compare(self, other, |a, b| a <= b)
    }

    fn simd_eq(self, other: Self) -> PlainMask {
        compare(self, other, |a, b| a == b)
    }

    fn abs(self) -> Self {
        Self(zip(self.0, self.0, |a, _| a.abs()))
    }

    fn copysign(self, sign: Self) -> Self {
        Self(zip(self.0, sign.0, f32::copysign))
    }

    fn sqrt(self) -> Self {
        Self(zip(self.0, self.0, |a, _| a.sqrt()))
    }

    fn integer_bits(self) -> Self {
        Self(zip(self.0, self.0, |a, _| a.integer_bits()))
    }

    fn integer_value(self) -> Self {
        Self(zip(self.0, self.0, |a, _| a.integer_value()))
    }

    #[inline(never)]
    fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}
