//! Operations on single numbers whose standard forms differ from target to target.

/// The greatest magnitude that an input may have. A sum of a few squares of such numbers still fits in a float.
pub const LARGEST: f32 = 1e18;

/// Whether `x` is a number that the library accepts: not NaN, and within [`LARGEST`].
#[inline(always)]
pub fn is_sound(x: f32) -> bool {
    x.abs() <= LARGEST
}

/// The lesser number. Gives `b` on a tie or a NaN, as one SSE instruction does.
#[inline(always)]
pub fn min<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The greater number. Gives `b` on a tie or a NaN, as one SSE instruction does.
#[inline(always)]
pub fn max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// `x` held between `low` and `high`. A NaN gives `low`, and nothing panics.
#[inline(always)]
pub fn clamp<T: PartialOrd>(x: T, low: T, high: T) -> T {
    min(max(x, low), high)
}

/// The places of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        place
    })
}
