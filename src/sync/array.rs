//! The engine's array of bodies, seen through its layout.

use core::marker::PhantomData;
use core::ops::{BitOr, BitXor};
use core::ptr;

use libc::c_void;

use super::abi::{Abi, Words, same_bits};
use super::layout::{Layout, WordOffsets};
use super::member::*;
use super::shape::placed_shape;
use crate::error::{Error, Result, require};
use crate::shape::PlacedShape;

/// The engine's bodies, for the length of one call. It holds no reference to them, so outputs may alias them.
#[derive(Clone, Copy)]
pub struct Array<'a, D> {
    start: *mut u8,
    count: usize,
    /// `None` for an array of `KlBody`.
    layout: Option<&'a Layout>,
    dimension: PhantomData<D>,
}

impl<'a, D: Abi> Array<'a, D> {
    /// `bodies` must hold `count` bodies as the layout describes them, for as long as the view is used.
    pub unsafe fn new(bodies: *const c_void, count: usize, layout: Option<&'a Layout>) -> Result<Self> {
        require(count == 0 || !bodies.is_null(), Error::Null)?;
        Ok(Self { start: bodies.cast_mut().cast(), count, layout, dimension: PhantomData })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count
    }

    /// The first body, if this is a plain array of `KlBody`.
    #[inline(always)]
    pub fn plain(&self) -> Option<*const D::Body> {
        // SAFETY: The caller vouches for the index, and `new` was promised that many bodies.
        self.layout.is_none().then_some(self.start.cast_const().cast())
    }

    /// Whether a body's gravity scale counts without `KL_SCALE_GRAVITY`.
    pub fn scales_gravity(&self) -> bool {
        self.layout.is_some_and(|layout| layout.has_gravity_scale)
    }

    /// Where a body lies in the engine's memory.
    #[inline(always)]
    pub fn address(&self, index: usize) -> *const c_void {
        assert!(index < self.count);
        // SAFETY: The index is in range, and `new` was promised that many bodies.
        unsafe { self.layout.map_or_else(|| self.own(index).cast(), |layout| self.foreign(layout, index).cast()) }
    }

    /// A copy of a body, unchecked. One that is missing, or whose shape is, has [`Abi::missing_shape`].
    #[inline(always)]
    pub fn read(&self, index: usize) -> D::Body {
        assert!(index < self.count);
        match self.layout {
            // SAFETY: The index is in range, and `new` was promised that many bodies.
            None => unsafe { self.own(index).read() },
            // SAFETY: The index is in range, and `new` was promised that many bodies.
            Some(layout) => unsafe { Self::assemble(layout, self.foreign(layout, index)) },
        }
    }

    /// A body's shape and pose, checked.
    #[inline(always)]
    pub fn placed_shape(&self, index: usize) -> Result<PlacedShape<'a, D>> {
        let body = self.read(index);
        // SAFETY: The engine keeps its bodies' geometry for the length of the call.
        unsafe { placed_shape(body.shape(), body.get(POSITION), body.get(ORIENTATION)) }
    }

    /// Whether a body has the very bits of `copy`, which was read through the same layout.
    #[inline(always)]
    pub fn matches(&self, index: usize, copy: &D::Body) -> bool {
        assert!(index < self.count);
        // SAFETY: The index is in range, and `new` was promised that many bodies.
        let Some(layout) = self.layout else { return same_bits(unsafe { &*self.own(index) }, copy) };
        // SAFETY: The index is in range, and `new` was promised that many bodies.
        let body = unsafe { self.foreign(layout, index) };
        if body.is_null() {
            return same_bits(&self.read(index), copy);
        }
        let ours = ptr::from_ref(copy).cast();
        // SAFETY: The body is not null, and the layout was checked to stay within both structs.
        let (rows, singles) =
            unsafe { (difference::<u128>(body, ours, &layout.rows), difference::<u32>(body, ours, &layout.singles)) };
        // SAFETY: The body is not null, and the layout was checked to stay within both structs.
        rows == 0 && singles == 0 && same_bits(&unsafe { Self::shape(layout, body) }, copy.shape())
    }

    /// Gives a body the velocities of `source`, and its pose if that is wanted. The array must be writable.
    #[inline(always)]
    pub unsafe fn write(&self, index: usize, source: &D::Body, with_pose: bool) {
        assert!(index < self.count);
        let Some(layout) = self.layout else {
            // SAFETY: The index is in range, the caller vouches that the array is writable, and the borrow ends here.
            let body = unsafe { &mut *self.own(index) };
            let mut copy = |member| {
                body.words_mut()[D::Body::span(member)].copy_from_slice(&source.words()[D::Body::span(member)])
            };
            copy(VELOCITY);
            copy(ANGULAR_VELOCITY);
            if with_pose {
                copy(POSITION);
                copy(ORIENTATION);
            }
            return;
        };
        // SAFETY: The index is in range, and `new` was promised that many bodies.
        let (body, ours) = (unsafe { self.foreign(layout, index) }, ptr::from_ref(source).cast());
        assert!(!body.is_null());
        for link in layout.state_links(with_pose) {
            // SAFETY: The body is not null, and the layout was checked to stay within both structs.
            unsafe { set_word(body, link.theirs, word(ours, link.ours)) }
        }
    }

    /// The address of a `KlBody`. The index must be in range, and there must be no layout.
    #[inline(always)]
    unsafe fn own(&self, index: usize) -> *mut D::Body {
        // SAFETY: The caller vouches for the index, and `new` was promised that many bodies.
        unsafe { self.start.cast::<D::Body>().add(index) }
    }

    /// The address of one of the engine's structs, which may be null. The index must be in range.
    #[inline(always)]
    unsafe fn foreign(&self, layout: &Layout, index: usize) -> *mut u8 {
        if layout.body_pointers {
            // SAFETY: The caller vouches for the index, and `new` was promised that many bodies.
            unsafe { self.start.cast::<*mut u8>().add(index).read_unaligned() }
        } else {
            // SAFETY: The caller vouches for the index, and `new` was promised that many bodies.
            unsafe { self.start.add(index * layout.stride) }
        }
    }

    /// The shape of one of the engine's structs, which must be valid.
    #[inline(always)]
    unsafe fn shape(layout: &Layout, body: *const u8) -> D::Shape {
        // SAFETY: The layout was checked to have its shape within the struct.
        let mut shape = unsafe { body.add(layout.shape) }.cast::<D::Shape>();
        if layout.shape_pointer {
            // SAFETY: The layout says that a pointer is there.
            shape = unsafe { shape.cast::<*const D::Shape>().read_unaligned() };
        }
        // SAFETY: The engine vouches for a shape that is not null, and any bits are one.
        if shape.is_null() { D::missing_shape() } else { unsafe { shape.read_unaligned() } }
    }

    /// One of the engine's structs, which must be null or valid, as a `KlBody`.
    #[inline(never)]
    unsafe fn assemble(layout: &Layout, body: *const u8) -> D::Body {
        if body.is_null() {
            return D::Body::massless(D::missing_shape());
        }
        // SAFETY: The body is not null, and the layout was checked to stay within both structs.
        let mut copy = D::Body::massless(unsafe { Self::shape(layout, body) });
        for link in layout.links() {
            // SAFETY: The body is not null, and the layout was checked to stay within both structs.
            unsafe { set_word(ptr::from_mut(&mut copy).cast(), link.ours, word(body, link.theirs)) }
        }
        copy
    }
}

/// The bits that differ in any of the `T`s at which `links` start. All must be within the two structs.
#[inline(always)]
unsafe fn difference<T>(theirs: *const u8, ours: *const u8, links: &[WordOffsets]) -> T
where
    T: Default + BitOr<Output = T> + BitXor<Output = T>,
{
    // SAFETY: The caller vouches for the offset.
    let read = |start: *const u8, offset| unsafe { start.add(offset).cast::<T>().read_unaligned() };
    links.iter().fold(T::default(), |sum, link| sum | (read(theirs, link.theirs) ^ read(ours, link.ours)))
}

/// The word at a byte offset, which must be within the struct.
#[inline(always)]
unsafe fn word(start: *const u8, offset: usize) -> u32 {
    // SAFETY: The caller vouches for the offset.
    unsafe { start.add(offset).cast::<u32>().read_unaligned() }
}

/// Writes the word at a byte offset, which must be within the struct.
#[inline(always)]
unsafe fn set_word(start: *mut u8, offset: usize, value: u32) {
    // SAFETY: The caller vouches for the offset.
    unsafe { start.add(offset).cast::<u32>().write_unaligned(value) }
}
