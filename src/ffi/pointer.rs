//! Reading and writing through the caller's pointers. Each unsafe function here needs its pointer to be null, or
//! valid for the items that it names.

use core::ptr::NonNull;

use libc::c_int;

use crate::error::{Error, Result, require};
use crate::math::Vector;
use crate::shape::PlacedShape;
use crate::sync::{Abi, placed_shape};

/// A count of items.
#[inline(always)]
pub fn length(count: c_int) -> Result<usize> {
    usize::try_from(count).map_err(|_| Error::Range)
}

/// An index among `count` items.
pub fn checked_index(index: c_int, count: usize) -> Result<usize> {
    usize::try_from(index).ok().filter(|&index| index < count).ok_or(Error::Index)
}

/// Copies one value in.
#[inline(always)]
pub unsafe fn read<T: Copy>(pointer: *const T) -> Result<T> {
    // SAFETY: The caller vouches for the pointer.
    unsafe { pointer.as_ref() }.copied().ok_or(Error::Null)
}

/// Copies a vector in, whatever its numbers are.
#[inline(always)]
pub unsafe fn raw_vector<V: Vector>(pointer: *const f32) -> Result<V> {
    require(!pointer.is_null(), Error::Null)?;
    // SAFETY: It is not null, so the caller vouches for a float for each axis.
    Ok(V::from_fn(|axis| unsafe { pointer.add(axis).read() }))
}

/// Copies a vector in, and checks its numbers.
#[inline(always)]
pub unsafe fn vector<V: Vector>(pointer: *const f32) -> Result<V> {
    // SAFETY: The caller vouches for the pointer.
    let vector: V = unsafe { raw_vector(pointer) }?;
    require(vector.is_valid(), Error::NotFinite).map(|()| vector)
}

/// Reads the three arguments that give a shape in the world. Its geometry must outlive `'a`.
#[inline(always)]
pub unsafe fn placed<'a, D: Abi>(
    shape: *const D::Shape,
    position: *const f32,
    orientation: D::OrientationArgument,
) -> Result<PlacedShape<'a, D>> {
    // SAFETY: The caller vouches for the pointers.
    unsafe {
        placed_shape(shape.as_ref().ok_or(Error::Null)?, raw_vector(position)?, D::read_orientation(orientation)?)
    }
}

/// Borrows an array, which may be null when it is empty. Nothing may write to it while the borrow lasts.
#[inline(always)]
pub unsafe fn items<'a, T>(pointer: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    require(!pointer.is_null(), Error::Null)?;
    // SAFETY: It is not null, so the caller vouches for `count` items that nothing writes to.
    Ok(unsafe { core::slice::from_raw_parts(pointer, count) })
}

/// A place for a result. It is checked before the work, and written after all inputs are read.
#[derive(Clone, Copy)]
pub struct Out<T>(NonNull<T>);

impl<T> Out<T> {
    /// The pointer must be valid for all that is later written through it.
    #[inline(always)]
    pub unsafe fn new(pointer: *mut T) -> Result<Self> {
        NonNull::new(pointer).map(Self).ok_or(Error::Null)
    }

    /// The place `count` items further on, which must be in the same buffer.
    #[inline(always)]
    pub unsafe fn skip(self, count: usize) -> Self {
        // SAFETY: The caller vouches that the place is in the same buffer.
        Self(unsafe { self.0.add(count) })
    }

    /// Writes the result.
    #[inline(always)]
    pub fn write(self, value: T) {
        // SAFETY: Whoever made this vouched for what is written through it.
        unsafe { self.0.write(value) }
    }
}

impl Out<f32> {
    /// Writes a vector's components.
    #[inline(always)]
    pub fn write_vector<V: Vector>(self, vector: V) {
        // SAFETY: Whoever made this vouched for what is written through it.
        (0..V::AXES).for_each(|axis| unsafe { self.0.add(axis).write(vector[axis]) });
    }
}

/// The caller's buffer for a list of results. It keeps those that fit, and counts them all.
pub struct OutList<T> {
    start: *mut T,
    capacity: usize,
    count: usize,
}

impl<T> OutList<T> {
    /// The pointer must be valid for `capacity` items. It may be null when that is zero.
    #[inline(always)]
    pub unsafe fn new(start: *mut T, capacity: c_int) -> Result<Self> {
        let capacity = length(capacity)?;
        require(capacity == 0 || !start.is_null(), Error::Null)?;
        Ok(Self { start, capacity, count: 0 })
    }

    /// Adds a result.
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.count < self.capacity {
            // SAFETY: The place is within the capacity that `new` was promised.
            unsafe { self.start.add(self.count).write(item) }
        }
        self.count += 1;
    }

    /// Adds a result to a list that is in the order of `key`. Those that do not fit are the last.
    pub fn insert<K: PartialOrd>(&mut self, item: T, key: impl Fn(&T) -> K) {
        let mut place = self.count.min(self.capacity);
        self.count += 1;
        // SAFETY: The places before `place` have been written, and no write is past the capacity that `new` was promised.
        unsafe {
            while place > 0 && key(&item) < key(&*self.start.add(place - 1)) {
                if place < self.capacity {
                    self.start.add(place).write(self.start.add(place - 1).read());
                }
                place -= 1;
            }
            if place < self.capacity {
                self.start.add(place).write(item);
            }
        }
    }

    /// How many results there were, whether or not they fitted.
    #[inline(always)]
    pub fn count(&self) -> c_int {
        c_int::try_from(self.count).unwrap_or(c_int::MAX)
    }

    /// Adds all the results, and returns how many there were.
    pub fn fill(mut self, items: impl IntoIterator<Item = T>) -> c_int {
        items.into_iter().for_each(|item| self.push(item));
        self.count()
    }
}
