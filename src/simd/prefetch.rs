//! Asking for memory before it is needed.

use super::Lanes;

/// The bytes in a line of the cache.
const LINE: usize = 64;

/// Starts to bring the line at `address` into the cache. Any address will do, since nothing is read.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86")]
    use core::arch::x86::{_MM_HINT_T0, _mm_prefetch};
    #[cfg(target_arch = "x86_64")]
    use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    // SAFETY: A prefetch reads nothing and cannot fault, and every CPU of the target has SSE.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let _ = address;
}

/// What a later group of pairs reads and writes, to prefetch in parts between the stages of this one. A core can wait
/// for only a dozen or two lines at once. Asked for more, Intel's stop their arithmetic, and AMD's drop the rest.
#[derive(Default)]
pub struct Lookahead<'a> {
    /// The indices of the inputs that are still to come.
    indices: &'a [u32],
    inputs: *const u8,
    stride: usize,
    /// Between the three bytes of an input that are asked for.
    step: usize,
    output: *const u8,
    /// The bytes of output that go with each input.
    share: usize,
}

impl<'a> Lookahead<'a> {
    /// For pairs of inputs, of which the first `span` bytes are read, and an output for each pair. It covers up to
    /// three lines of an input, and two and a half of an output.
    #[inline(always)]
    pub fn new<T, U>(pairs: &'a [[u32; 2]], inputs: *const T, span: usize, output: *const U) -> Self {
        Self {
            indices: pairs.as_flattened(),
            inputs: inputs.cast(),
            stride: size_of::<T>(),
            step: LINE.min((span - 1) / 2),
            output: output.cast(),
            share: size_of::<U>() / 2,
        }
    }

    /// Prefetches an eighth of a group.
    #[inline(always)]
    pub fn advance<F: Lanes>(&mut self) {
        let Some((now, later)) = self.indices.split_at_checked(F::LEN.div_ceil(4)) else { return };
        for &index in now {
            let input = self.inputs.wrapping_add(index as usize * self.stride);
            prefetch(input);
            prefetch(input.wrapping_add(self.step));
            prefetch(input.wrapping_add(2 * self.step));
        }
        for line in 0..(5 * now.len()).div_ceil(4) {
            prefetch(self.output.wrapping_add(line * LINE));
        }
        (self.indices, self.output) = (later, self.output.wrapping_add(now.len() * self.share));
    }

    /// Prefetches all that is left.
    #[inline(always)]
    pub fn finish<F: Lanes>(mut self) {
        for _ in 0..self.indices.len() / F::LEN.div_ceil(4) {
            self.advance::<F>();
        }
    }
}

/// Starts to bring a whole item of an array into the cache, given that its neighbour is fetched too.
#[inline(always)]
pub fn prefetch_all<T>(item: *const T) {
    (0..size_of::<T>()).step_by(64).for_each(|byte| prefetch(item.wrapping_byte_add(byte)));
}
