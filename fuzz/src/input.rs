//! Reads bytes as arguments: plausible ones for the most part, since those reach furthest, and some awkward ones.

use std::fmt::Debug;
use std::sync::LazyLock;
use std::{array, env, ptr, slice};

/// Valid magnitudes at which squares and higher powers underflow or overflow.
const EXTREMES: [f32; 16] =
    [0.0, 1e-45, 1e-38, 1e-30, 1e-22, 1e-19, 1e-12, 1e-7, 1e-4, 1e4, 1e7, 1e10, 1e13, 1e16, 1e18, 1e18];
const INVALID: [f32; 4] = [f32::NAN, f32::INFINITY, f32::MAX, 1.1e18];
/// The units of length other than 1.
const UNITS: [f32; 12] = [1e-40, 1e-30, 1e-21, 1e-15, 1e-10, 1e-6, 1e-3, 64.0, 1e4, 1e9, 1e13, 2e17];

/// Prints a value when `KOLARI_TRACE` is set, to show what an input means.
pub fn shown<T: Debug>(name: &str, value: T) -> T {
    static TRACING: LazyLock<bool> = LazyLock::new(|| env::var_os("KOLARI_TRACE").is_some());
    if *TRACING {
        eprintln!("{name}: {value:?}");
    }
    value
}

/// The bytes that are left. After them come zeros without end.
pub struct Input<'a> {
    bytes: slice::Iter<'a, u8>,
    /// The size of plausible things in this case.
    pub unit: f32,
    /// How many values in 256 are awkward.
    awkwardness: u8,
    /// The last few numbers, to repeat.
    recent: [f32; 8],
}

impl<'a> Input<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut input = Self { bytes: bytes.iter(), unit: 1.0, awkwardness: 0, recent: [0.0; 8] };
        input.awkwardness = input.pick(&[0, 4, 16, 64]);
        let unit = input.pick(&UNITS);
        input.unit = if input.one_in(4) { unit } else { 1.0 };
        input
    }

    pub fn is_spent(&self) -> bool {
        self.bytes.len() == 0
    }

    pub fn byte(&mut self) -> u8 {
        self.bytes.next().copied().unwrap_or(0)
    }

    /// `end` is from 1 to 256.
    pub fn below(&mut self, end: usize) -> usize {
        usize::from(self.byte()) % end
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn is_awkward(&mut self) -> bool {
        self.byte() > u8::MAX - self.awkwardness
    }

    /// Whether to break a rule of the interface. That ends a call early, so it is rare.
    pub fn errs(&mut self) -> bool {
        self.is_awkward() && self.one_in(8)
    }

    /// `usual`, or now and then any of a few wrong values.
    pub fn integer(&mut self, usual: i32) -> i32 {
        if self.errs() { self.pick(&[-1, 0, 10, 65, i32::MIN, i32::MAX]) } else { usual }
    }

    /// The length of an array as an argument. It never claims more than there is.
    pub fn count(&mut self, length: usize) -> i32 {
        self.integer(length as i32).min(length as i32)
    }

    pub fn or_null<T>(&mut self, pointer: *const T) -> *const T {
        if self.errs() { ptr::null() } else { pointer }
    }

    /// As a rule within 2 `scale` of zero, and often on a grid, so that things coincide and touch exactly.
    pub fn number(&mut self, scale: f32) -> f32 {
        let number = if self.is_awkward() {
            self.awkward()
        } else if self.one_in(2) {
            f32::from(i16::from_le_bytes([self.byte(), self.byte()])) / 16384.0 * scale
        } else {
            self.pick(&[0.0, 0.0, 0.5, -0.5, 1.0, -1.0, 1.5, -2.0]) * scale
        };
        self.recent.rotate_right(1);
        self.recent[0] = number;
        number
    }

    fn awkward(&mut self) -> f32 {
        let (sign, recent) = (self.pick(&[1.0, -1.0]), self.recent);
        sign * match self.below(16) {
            0..10 => self.pick(&EXTREMES),
            10 | 11 => self.pick(&recent),
            12 | 13 => self.pick(&recent).next_up(),
            14 => f32::from_le_bytes(array::from_fn(|_| self.byte())),
            _ => self.pick(&INVALID),
        }
    }

    /// A number that is seldom negative or zero.
    pub fn magnitude(&mut self, scale: f32) -> f32 {
        match self.number(scale) {
            number if self.errs() => number,
            0.0 if !self.one_in(4) => scale,
            number => number.abs(),
        }
    }

    pub fn size(&mut self) -> f32 {
        self.magnitude(self.unit)
    }

    pub fn sizes<const N: usize>(&mut self) -> [f32; N] {
        array::from_fn(|_| self.size())
    }

    pub fn numbers<const N: usize>(&mut self, scale: f32) -> [f32; N] {
        array::from_fn(|_| self.number(scale))
    }

    pub fn vector<const N: usize>(&mut self) -> [f32; N] {
        self.numbers(self.unit)
    }

    pub fn margin(&mut self) -> f32 {
        self.size() * self.pick(&[0.0, 0.02, 1.0])
    }

    pub fn time_limit(&mut self) -> f32 {
        if self.one_in(4) { 1e18 } else { self.magnitude(2.0) }
    }

    pub fn angle(&mut self) -> f32 {
        self.number(std::f32::consts::FRAC_PI_2)
    }

    pub fn quaternion(&mut self) -> [f32; 4] {
        match self.below(4) {
            0 => [1.0, 0.0, 0.0, 0.0],
            1 => [1.0, self.number(1e-4), self.number(1.0), self.number(1e-4)],
            _ => [self.magnitude(1.0), self.number(1.0), self.number(1.0), self.number(1.0)],
        }
    }
}
