//! Choosing the width at run time.

use super::Lanes;

/// Work that can be done at any width.
pub trait Kernel {
    /// Its result.
    type Output;

    /// Does the work. It must be `#[inline(always)]`.
    fn run<F: Lanes>(self) -> Self::Output;
}

struct Width;

impl Kernel for Width {
    type Output = usize;

    #[inline(always)]
    fn run<F: Lanes>(self) -> usize {
        F::LEN
    }
}

/// The number of lanes that [`dispatch`] uses.
pub fn width() -> usize {
    dispatch(Width)
}

/// The number that [`dispatch_widest`] uses.
pub fn widest() -> usize {
    dispatch_widest(Width)
}

/// Runs a kernel on as many lanes as the CPU has and `KOLARI_SIMD` allows, up to eight.
///
/// A step does better without AVX-512: on a Xeon, the scalar code between its kernels lost more than they gained.
#[inline]
pub fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    #[cfg(test)]
    if super::plain::is_forced() {
        return kernel.run::<super::plain::Plain>();
    }
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return x86::dispatch(kernel);
    #[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
    return baseline(kernel);
    #[cfg(not(any(
        target_arch = "x86",
        target_arch = "x86_64",
        target_arch = "aarch64",
        target_feature = "simd128"
    )))]
    return kernel.run::<f32>();
}

/// The same with up to sixteen, for a call that is all one kernel.
#[inline]
pub fn dispatch_widest<K: Kernel>(kernel: K) -> K::Output {
    #[cfg(test)]
    if super::plain::is_forced() {
        return dispatch(kernel);
    }
    // A 32-bit program has only 8 of the 32 registers, which is not worth another copy of the kernel.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx512) = x86::ALLOWED.0.filter(|_| cfg!(target_arch = "x86_64")) {
        return avx512.run(kernel);
    }
    dispatch(kernel)
}

/// Runs a kernel on one lane, on sixteen plain ones, and at each width that may be used on this CPU.
#[cfg(test)]
pub fn at_every_width<K: Kernel + Copy>(kernel: K) -> Vec<K::Output> {
    let mut outputs = vec![kernel.run::<f32>(), super::on_plain_lanes(|| dispatch(kernel)), dispatch(kernel)];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    outputs.extend([baseline(kernel), dispatch_widest(kernel)]);
    outputs
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
#[inline(never)]
pub(super) fn baseline<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<super::portable::Wide<super::portable::Baseline>>()
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
pub(super) mod x86 {
    use core::ffi::CStr;

    use fearless_simd::{Avx2, Simd};

    use super::super::avx512::Avx512;
    use super::super::portable::Wide;
    use super::{Kernel, baseline};
    use crate::lock::LazyLock;

    /// The wider instruction sets that may be used.
    pub static ALLOWED: LazyLock<(Option<Avx512>, Option<Avx2>)> = LazyLock::new(|| {
        let avx2 = detect_avx2().filter(|_| !is_capped_at(c"sse2"));
        (Avx512::detect().filter(|_| !is_capped_at(c"sse2") && !is_capped_at(c"avx2")), avx2)
    });

    fn detect_avx2() -> Option<Avx2> {
        cpufeatures::new!(common, "avx2", "bmi1", "bmi2", "f16c", "fma", "fxsr", "lzcnt", "movbe", "popcnt", "xsave");
        cpufeatures::new!(only_in_64_bits, "cmpxchg16b");
        let present = common::get() && (cfg!(target_arch = "x86") || only_in_64_bits::get());
        // SAFETY: Those are the features that the token stands for.
        present.then(|| unsafe { Avx2::assume_supported() })
    }

    /// Rust's own way to read a variable would allocate, and not from the host.
    fn is_capped_at(name: &CStr) -> bool {
        // SAFETY: The name ends in a zero. As with any C library, the host must not be changing its environment meanwhile.
        let cap = unsafe { libc::getenv(c"KOLARI_SIMD".as_ptr()) };
        // SAFETY: `getenv` gave a string that ends in a zero, and it is not kept.
        !cap.is_null() && unsafe { CStr::from_ptr(cap) } == name
    }

    #[inline]
    pub fn dispatch<K: Kernel>(kernel: K) -> K::Output {
        match ALLOWED.1 {
            Some(avx2) => avx2.vectorize(
                #[inline(always)]
                || kernel.run::<Wide<Avx2>>(),
            ),
            _ => baseline(kernel),
        }
    }
}
