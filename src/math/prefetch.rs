//! Asking for memory before it is needed.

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
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let _ = address;
}

/// What a group of work reads and writes, to prefetch in parts between the stages of the group before it. A core can
/// wait for only a dozen lines at once, so asking for them all together would stop its arithmetic.
#[derive(Default)]
pub struct Lookahead<'a> {
    inputs: &'a [*const u8],
    /// Between the three bytes of an input that are asked for.
    step: usize,
    output: *const u8,
    /// The bytes of output that go with four inputs.
    share: usize,
}

impl<'a> Lookahead<'a> {
    /// For `N` pairs of inputs, of which the first `span` bytes are read, and an output for each pair. It covers up to
    /// three lines of an input, and two and a half of an output.
    #[inline(always)]
    pub fn new<T, const N: usize, U>(inputs: &'a [[*const T; N]; 2], span: usize, output: *const [U; N]) -> Self {
        // All thin pointers are laid out alike.
        let inputs = unsafe { core::slice::from_raw_parts(inputs.as_ptr().cast(), 2 * N) };
        Self { inputs, step: LINE.min((span - 1) / 2), output: output.cast(), share: 2 * size_of::<U>() }
    }

    /// Prefetches the next part.
    #[inline(always)]
    pub fn advance(&mut self) {
        let Some((now, later)) = self.inputs.split_first_chunk::<4>() else { return };
        for &input in now {
            prefetch(input);
            prefetch(input.wrapping_add(self.step));
            prefetch(input.wrapping_add(2 * self.step));
        }
        for line in 0..5 {
            prefetch(self.output.wrapping_add(line * LINE));
        }
        (self.inputs, self.output) = (later, self.output.wrapping_add(self.share));
    }

    /// Prefetches all that is left.
    #[inline(always)]
    pub fn finish(mut self) {
        for _ in 0..self.inputs.len() / 4 {
            self.advance();
        }
    }
}
