//! The routines of Markus Ilmola's article, with its names and parameters: kolari_legacy.h.
//!
//! They have no status to return. Bad input gives no contact or a zero result, and the error callback hears of it.

mod balls;
mod boxes;
mod geometry;
mod impulses;
mod input;

use core::ffi::CStr;

pub use balls::*;
pub use boxes::*;
pub use geometry::*;
pub use impulses::*;

use super::entry::enter;
use super::pointer::Out;
use super::status::report;
use crate::error::{Error, Result};
use crate::math::Vector;

/// Whether an intersection test refuses an overlap that the article calls too deep.
#[derive(Clone, Copy, PartialEq)]
enum Overlap {
    Shallow,
    Any,
}

/// Runs the body of an export. On bad input, it tells the callback and returns zero.
#[inline(always)]
fn attempt<T: Default>(routine: &CStr, body: impl FnOnce() -> Result<T>) -> T {
    enter(|| body().unwrap_or_else(|error| refuse(routine, error)))
}

#[cold]
#[inline(never)]
fn refuse<T: Default>(routine: &CStr, error: Error) -> T {
    report(routine, error);
    T::default()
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
