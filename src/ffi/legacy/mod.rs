//! The routines of Markus Ilmola's article, with its names and parameters: kolari_legacy.h.
//!
//! They have no status to return. Bad input gives no contact or a zero result, and the error callback hears of it.

mod balls;
mod boxes;
mod geometry;
mod impulses;
mod input;
#[cfg(target_arch = "x86_64")]
mod quiet_impulses;

use core::ffi::CStr;

pub use balls::*;
pub use boxes::*;
pub use geometry::*;
pub use impulses::*;

use super::entry::enter_in_host_mode;
use super::pointer::Out;
use super::status::report;
use crate::collision::Point;
use crate::error::{Error, Result};
use crate::math::{Dimension, Vector};
use crate::simd::without_traps;

/// Whether an intersection test refuses an overlap that the article calls too deep.
#[derive(Clone, Copy, PartialEq)]
enum Overlap {
    Shallow,
    Any,
}

/// Where an intersection test's caller wants the points on each shape, and the normal.
type Results = [*mut f32; 3];

/// The same, checked. A miss writes to none of them, so it need not check them.
#[derive(Clone, Copy)]
struct Contacts {
    first: Out<f32>,
    second: Out<f32>,
    normal: Out<f32>,
}

impl Contacts {
    #[inline(always)]
    unsafe fn new([first, second, normal]: Results) -> Result<Self> {
        Ok(unsafe { Self { first: Out::new(first)?, second: Out::new(second)?, normal: Out::new(normal)? } })
    }

    /// The buffers must have room for a point at `index`.
    #[inline(always)]
    unsafe fn write<D: Dimension>(self, index: usize, point: Point<D>) {
        unsafe { self.first.skip(index * D::AXES) }.write_vector(point.first);
        unsafe { self.second.skip(index * D::AXES) }.write_vector(point.second);
    }
}

/// Runs the body of an export. On bad input, it tells the callback and returns zero. The body must pass each
/// argument that is a float through `fenced_float`.
#[inline(always)]
fn attempt<T: Default>(routine: &CStr, body: impl FnOnce() -> Result<T>) -> T {
    enter_in_host_mode(|| without_traps(body).unwrap_or_else(|error| refuse(routine, error)))
}

/// As a C function it cannot unwind, so an export can jump to it and needs no stack frame of its own.
#[cold]
#[inline(never)]
#[allow(improper_ctypes_definitions)]
extern "C" fn refuse<T: Default>(routine: &CStr, error: Error) -> T {
    report(routine, error);
    core::hint::black_box(T::default())
}

/// Runs the body of an export whose answer is a vector at each of `results`. On bad input, those are zero.
#[inline(always)]
unsafe fn give<V: Vector, const N: usize>(
    routine: &CStr,
    results: [*mut f32; N],
    body: impl FnOnce() -> Result<[V; N]>,
) {
    let write = |vectors: [V; N]| {
        for (result, vector) in results.into_iter().zip(vectors) {
            if let Ok(result) = unsafe { Out::new(result) } {
                result.write_vector(vector);
            }
        }
    };
    attempt(routine, || {
        let answer = if results.iter().any(|result| result.is_null()) { Err(Error::Null) } else { body() };
        answer.map(write).inspect_err(|_| write([V::ZERO; N]))
    });
}
