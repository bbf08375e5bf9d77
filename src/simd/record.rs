//! Structs of numbers.
//!
//! One generic struct serves for both: `Thing<f32>` is one thing in an array, and `Thing<F>` is a thing in each lane.

use core::slice;

use bytemuck::{Pod, Zeroable, must_cast_slice, must_cast_slice_mut};

use super::{Lanes, MAX_LANES, Shared};
use crate::error::Result;
use crate::memory::Buffer;

/// A struct that is laid out as an array of numbers. Declare one with [`record`].
pub trait Record: Pod + Send + Sync {
    /// The type of its numbers.
    type Number: Lanes;

    /// The same struct with another type of number.
    type In<G: Lanes>: Record<Number = G>;

    /// How many numbers it has.
    const COUNT: usize = size_of::<Self>() / size_of::<Self::Number>();

    /// The record whose numbers are all zero.
    #[inline(always)]
    fn zero() -> Self {
        Self::zeroed()
    }

    /// Its numbers, in the order of its fields.
    #[inline(always)]
    fn numbers(&self) -> &[Self::Number] {
        bytemuck::cast_slice(slice::from_ref(self))
    }

    /// Its numbers, to change.
    #[inline(always)]
    fn numbers_mut(&mut self) -> &mut [Self::Number] {
        bytemuck::cast_slice_mut(slice::from_mut(self))
    }
}

impl Record for f32 {
    type Number = Self;
    type In<G: Lanes> = G;
}

impl<R: Record, const N: usize> Record for [R; N] {
    type Number = R::Number;
    type In<G: Lanes> = [R::In<G>; N];
}

/// Declares a struct that is a [`Record`]. Its last type parameter is the number, and each field must be a record.
macro_rules! record {
    ($(#[$about:meta])* $visible:vis struct $name:ident<F> $fields:tt) => {
        $crate::simd::record!($(#[$about])* $visible struct $name [] $fields);
    };
    ($(#[$about:meta])* $visible:vis struct $name:ident<D: $bound:path, F> $fields:tt) => {
        $crate::simd::record!($(#[$about])* $visible struct $name [D: $bound] $fields);
    };
    ($(#[$about:meta])* $visible:vis struct $name:ident [$($other:ident: $bound:path)?] {
        $($(#[$field_about:meta])* $field_visible:vis $field:ident: $type:ty,)*
    }) => {
        $(#[$about])*
        #[derive(Clone, Copy)]
        #[repr(C)]
        $visible struct $name<$($other: $bound,)? F: $crate::simd::Lanes = f32> {
            $($(#[$field_about])* $field_visible $field: $type,)*
        }

        // SAFETY: The fields are all records of one type of number, as `zero` proves, so there is no padding.
        #[allow(unsafe_code)]
        unsafe impl<$($other: $bound,)? F: $crate::simd::Lanes> bytemuck::Pod for $name<$($other,)? F> {}
        // SAFETY: Likewise.
        #[allow(unsafe_code)]
        unsafe impl<$($other: $bound,)? F: $crate::simd::Lanes> bytemuck::Zeroable for $name<$($other,)? F> {}

        impl<$($other: $bound,)? F: $crate::simd::Lanes> $crate::simd::Record
            for $name<$($other,)? F>
        {
            type Number = F;
            type In<G: $crate::simd::Lanes> = $name<$($other,)? G>;

            #[inline(always)]
            fn zero() -> Self {
                #[inline(always)]
                fn field<F, R: $crate::simd::Record<Number = F>>() -> R {
                    R::zero()
                }
                Self { $($field: field::<F, $type>(),)* }
            }
        }
    };
}
pub(crate) use record;

/// All the floats of some records.
#[inline(always)]
pub fn floats<R: Record>(records: &[R]) -> &[f32] {
    must_cast_slice(records)
}

/// All the floats of some records, to change.
#[inline(always)]
pub fn floats_mut<R: Record>(records: &mut [R]) -> &mut [f32] {
    must_cast_slice_mut(records)
}

/// `yes` in the lanes where the mask says yes, and `no` in the others.
#[inline(always)]
pub fn select<R: Record>(mask: <R::Number as Lanes>::Mask, yes: R, mut no: R) -> R {
    // This is inlined hundreds of times, and a range's iterator would add much to the time that a build takes.
    let (from, to, mut k) = (yes.numbers(), no.numbers_mut(), 0);
    while k < R::COUNT {
        to[k] = Lanes::select(mask, from[k], to[k]);
        k += 1;
    }
    no
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([f32; MAX_LANES]);

/// Memory for records in lanes, which can be kept by code that does not know the width.
#[derive(Default)]
pub struct Arena(Buffer<CacheLine>);

impl Arena {
    /// Room for so many floats. They hold whatever was last put there.
    #[inline]
    pub fn floats(&mut self, count: usize) -> Result<Shared<'_, f32>> {
        if count.div_ceil(MAX_LANES) > self.0.len() {
            self.0.resize(count.div_ceil(MAX_LANES), CacheLine([0.0; MAX_LANES]))?;
        }
        Ok(Shared::new(&mut must_cast_slice_mut(&mut self.0)[..count]))
    }
}

/// Some of an arena's floats as records in lanes. They must start at a multiple of the width.
#[inline(always)]
pub fn as_lanes<R: Record>(floats: &mut [f32]) -> &mut [R] {
    const { assert!(align_of::<R>() <= align_of::<CacheLine>()) };
    if floats.is_empty() { &mut [] } else { bytemuck::cast_slice_mut(floats) }
}
