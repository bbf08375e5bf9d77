//! The engine's array of bodies, seen through its layout.

use core::marker::PhantomData;

use libc::c_void;

use super::abi::{Abi, KL_BODY_POINTERS, Words, same_bits};
use super::body::{Fault, checked_body};
use super::foreign::ForeignBody;
use super::layout::Layout;
use super::member::{BodyStruct, MEMBERS, Member};
use super::shape::placed_shape;
use crate::error::{Error, Result, require};
use crate::scene::{Body, State};
use crate::shape::PlacedShape;

/// What places a body's shape, and tells the body from others.
const COLLIDER: &[Member] = &[Member::Position, Member::Orientation, Member::Id, Member::Category, Member::Flags];

/// The engine's bodies, for the length of one call. It holds no reference to them, so outputs may alias them.
#[derive(Clone, Copy)]
pub struct Array<'a, D> {
    start: *mut u8,
    count: usize,
    /// `None` for an array of `KlBody`.
    layout: Option<&'a Layout>,
    dimension: PhantomData<D>,
}

// SAFETY: The engine leaves its bodies alone during a call. Writing one is unsafe, and says who else may be looking.
unsafe impl<D> Sync for Array<'_, D> {}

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
        self.layout.is_none().then_some(self.start.cast_const().cast())
    }

    /// `None` for an array of `KlBody`.
    pub fn layout(&self) -> Option<&'a Layout> {
        self.layout
    }

    /// The size of a body's packed members if the layout converts, and otherwise zero.
    #[inline(always)]
    pub fn packed_size(&self) -> usize {
        self.layout.map_or(0, |layout| layout.packed_size)
    }

    /// Where a body lies in the engine's memory. It is null only in an array of pointers.
    #[inline(always)]
    pub fn address(&self, index: usize) -> *mut c_void {
        assert!(index < self.count);
        // SAFETY: The index is in range, and `new` was promised that many bodies or pointers.
        unsafe {
            match self.layout {
                None => self.start.cast::<D::Body>().add(index).cast(),
                Some(layout) if layout.has(KL_BODY_POINTERS) => {
                    self.start.cast::<*mut c_void>().add(index).read_unaligned()
                }
                Some(layout) => self.start.add(index * layout.stride).cast(),
            }
        }
    }

    /// A body, if it is one of the engine's own structs and is not missing.
    #[inline(always)]
    pub fn foreign(&self, index: usize) -> Option<ForeignBody<'a, D>> {
        // SAFETY: `new` was promised bodies as the layout describes them.
        unsafe { ForeignBody::new(self.address(index).cast(), self.layout?) }
    }

    /// A body as [`ForeignBody::read`] gives it. One that is missing, or whose shape is, has [`Abi::missing_shape`].
    #[inline(always)]
    pub fn read_members(&self, index: usize, wanted: &[Member]) -> D::Body {
        if self.layout.is_none() {
            // SAFETY: With no layout, `new` was promised a `KlBody` there.
            return unsafe { self.address(index).cast::<D::Body>().read() };
        }
        self.foreign(index).map_or_else(|| D::Body::massless(D::missing_shape()), |body| body.read(wanted))
    }

    /// An unchecked copy of a body's shape, id, category and flags, and of the pose of its origin.
    #[inline(always)]
    pub fn read_collider(&self, index: usize) -> D::Body {
        self.read_members(index, COLLIDER)
    }

    /// An unchecked copy of all of a body.
    #[inline(always)]
    pub fn read(&self, index: usize) -> D::Body {
        self.read_members(index, MEMBERS)
    }

    /// Checks a body, of which `copy` has been [`read`](Self::read) in this call. Under a layout that converts, the result
    /// is still in the engine's terms.
    ///
    /// # Safety
    ///
    /// Its geometry must be null, or outlive `'g`.
    #[inline(always)]
    pub unsafe fn checked<'g>(&self, index: usize, copy: &D::Body) -> Result<Body<'g, D>, Fault> {
        // SAFETY: The caller vouches for the geometry.
        let mut checked = unsafe { checked_body::<D>(copy, self.layout) };
        if let Err(fault) = &mut checked {
            *fault = self.fault_not_in_copy(index).unwrap_or(*fault);
        }
        checked
    }

    /// A copy does not show that the body is missing, or what is wrong with its matrix.
    #[cold]
    fn fault_not_in_copy(&self, index: usize) -> Option<Fault> {
        if self.address(index).is_null() {
            return Some(Fault { error: Error::Null, member: None });
        }
        self.foreign(index)?.orientation_from_matrix()?.err().map(Member::Orientation.fault())
    }

    /// A body's shape and pose, checked.
    #[inline(always)]
    pub fn placed_shape(&self, index: usize) -> Result<PlacedShape<'a, D>> {
        let body = self.read_collider(index);
        // SAFETY: The engine keeps its bodies' geometry for the length of the call.
        unsafe { placed_shape(body.shape(), body.get(Member::Position), body.get(Member::Orientation)) }
    }

    /// Whether a body has the very bits that it had when `copy` was read through the same layout. Converting loses
    /// bits, so under a layout that converts, the packed members are compared instead.
    #[inline(always)]
    pub fn matches<'p>(&self, index: usize, copy: &D::Body, packed: impl FnOnce() -> &'p [u8]) -> bool {
        if self.layout.is_none() {
            // SAFETY: With no layout, `new` was promised a `KlBody` there. The borrow ends here.
            return same_bits(unsafe { &*self.address(index).cast() }, copy);
        }
        let Some(body) = self.foreign(index) else { return same_bits(&self.read(index), copy) };
        let members = if body.layout.converts() { packed() } else { bytemuck::must_cast_slice(copy.words()) };
        body.matches(members) && same_bits(&body.shape(), copy.shape())
    }

    /// Gives a body and its `copy` the velocities of a state, and its pose if that is wanted.
    ///
    /// # Safety
    ///
    /// The array must be writable, and have no layout that converts. No other thread may be using the body.
    #[inline(always)]
    pub unsafe fn write(&self, index: usize, copy: &mut D::Body, state: &State<D>, with_pose: bool) {
        copy.set_state(state, with_pose);
        if self.layout.is_none() {
            // SAFETY: A `KlBody` is there, the caller vouches that it is writable, and the borrow ends here.
            unsafe { &mut *self.address(index).cast::<D::Body>() }.set_state(state, with_pose);
        } else if let Some(body) = self.foreign(index) {
            // SAFETY: The caller vouches for writing and for the layout.
            unsafe { body.write_words(if with_pose { Member::Orientation } else { Member::AngularVelocity }, copy) }
        }
    }
}
