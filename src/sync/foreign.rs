//! One of the engine's own structs: reading, comparing and writing its numbers through a layout.

use core::marker::PhantomData;
use core::ops::{BitOr, BitXor};

use glam::DVec3;

use super::abi::{Abi, KL_DOUBLES, KL_MATRIX, KL_SHAPE_POINTER, Words};
use super::layout::{Layout, Link, Offsets};
use super::member::{BodyStruct, Member};
use crate::error::Result;
use crate::math::Vector;

/// A struct of the engine's. It holds no reference to it, so outputs may alias it.
#[derive(Clone, Copy)]
pub struct ForeignBody<'a, D> {
    start: *mut u8,
    pub layout: &'a Layout,
    dimension: PhantomData<D>,
}

impl<'a, D: Abi> ForeignBody<'a, D> {
    /// Gives `None` for null.
    ///
    /// # Safety
    ///
    /// Any other pointer must lead to a struct as the layout describes it, for as long as the result is used. The
    /// layout must have been checked for `D`.
    #[inline(always)]
    pub unsafe fn new(start: *mut u8, layout: &'a Layout) -> Option<Self> {
        (!start.is_null()).then_some(Self { start, layout, dimension: PhantomData })
    }

    /// Its shape, or [`Abi::missing_shape`].
    #[inline(always)]
    pub fn shape(&self) -> D::Shape {
        // SAFETY: The layout was checked to have its shape within the struct.
        let mut shape = unsafe { self.start.add(self.layout.shape) }.cast_const().cast::<D::Shape>();
        if self.layout.has(KL_SHAPE_POINTER) {
            // SAFETY: The layout says that a pointer is there.
            shape = unsafe { shape.cast::<*const D::Shape>().read_unaligned() };
        }
        // SAFETY: The engine vouches for a shape that is not null, and any bits are one.
        if shape.is_null() { D::missing_shape() } else { unsafe { shape.read_unaligned() } }
    }

    /// A `KlBody` that has its shape, and at least the wanted members, which are in order. Doubles are rounded, and a matrix that is no
    /// rotation becomes NaN. Momenta and masses are left as they are.
    #[inline(never)]
    pub fn read(&self, wanted: &[Member]) -> D::Body {
        let mut body = D::Body::massless(self.shape());
        if !self.layout.converts() {
            self.gather(self.layout.links_through(wanted[wanted.len() - 1]), body.words_mut(), false);
            return body;
        }
        for &member in wanted {
            match (member == Member::Orientation).then(|| self.orientation_from_matrix()).flatten() {
                Some(Ok(orientation)) => body.set(member, orientation),
                Some(Err(_)) => body.words_mut()[D::Body::span(member)].fill(f32::NAN.to_bits()),
                None => self.read_member(member, body.words_mut()),
            }
        }
        body
    }

    /// Its orientation, if it keeps one as a matrix.
    pub fn orientation_from_matrix(&self) -> Option<Result<D::Orientation>> {
        (self.layout.has(KL_MATRIX) && !self.layout.links(Member::Orientation).is_empty()).then(|| {
            let mut axes = [0; 9];
            self.read_member(Member::Orientation, &mut axes);
            D::orientation_from_axes(axes.map(f32::from_bits))
        })
    }

    /// Its centre of mass in its own frame, unchecked.
    pub fn centre_of_mass(&self) -> D::Vector {
        let mut words = [0; 3];
        self.read_member(Member::CenterOfMass, &mut words);
        D::Vector::from_fn(|axis| f32::from_bits(words[axis]))
    }

    #[inline(always)]
    fn read_member(&self, member: Member, words: &mut [u32]) {
        self.gather(self.layout.links(member), words, member.is_real() && self.layout.has(KL_DOUBLES));
    }

    /// Puts each number in its word. The links must be the layout's, and be of doubles if that is said.
    #[inline(always)]
    fn gather(&self, links: &[Link], words: &mut [u32], are_doubles: bool) {
        for link in links {
            // SAFETY: The layout was checked to have a number of this size there.
            words[usize::from(link.word)] = unsafe {
                if are_doubles { (self.load::<f64>(link.engine) as f32).to_bits() } else { self.load(link.engine) }
            };
        }
    }

    /// Whether its members but the shape have the very bytes of the scene's copy.
    #[inline(always)]
    pub fn matches(&self, copy: &[u8]) -> bool {
        assert!(copy.len() >= if self.layout.converts() { self.layout.packed_size } else { size_of::<D::Body>() });
        // SAFETY: The layout's rows and words were checked to be within the struct, and are within a copy of this size.
        unsafe {
            self.difference::<u128>(copy, &self.layout.rows) == 0
                && self.difference::<u32>(copy, &self.layout.singles) == 0
        }
    }

    /// [`Self::matches`] for some members.
    pub fn members_match(&self, members: &[Member], copy: &[u8]) -> bool {
        let mut links = members.iter().flat_map(|&member| self.layout.links(member));
        // SAFETY: The link is the layout's, and nothing is written while its bytes are borrowed.
        links.all(|link| unsafe { self.bytes(link) } == &copy[link.copy.into()..][..link.size.into()])
    }

    /// Copies the numbers of its velocities and its pose, one after another.
    #[inline(never)]
    pub fn copy_state(&self, mut out: &mut [u8]) {
        for link in self.layout.links_through(Member::Orientation) {
            let own;
            (own, out) = out.split_at_mut(link.size.into());
            // SAFETY: The link is the layout's, and nothing is written while its bytes are borrowed.
            own.copy_from_slice(unsafe { self.bytes(link) });
        }
    }

    /// Brings the packed copy up to date.
    pub fn copy_to(&self, packed: &mut [u8]) {
        for &Offsets { engine, copy } in &self.layout.rows {
            // SAFETY: The layout's rows were checked to be within the struct.
            packed[copy as usize..][..16].copy_from_slice(&unsafe { self.load::<[u8; 16]>(engine) });
        }
        for &Offsets { engine, copy } in &self.layout.singles {
            // SAFETY: So were its words.
            packed[copy as usize..][..4].copy_from_slice(&unsafe { self.load::<[u8; 4]>(engine) });
        }
    }

    /// Takes the words of every member up to `last` from a `KlBody`.
    ///
    /// # Safety
    ///
    /// The struct must be writable, and its layout one that does not convert.
    #[inline(always)]
    pub unsafe fn write_words(&self, last: Member, source: &D::Body) {
        for link in self.layout.links_through(last) {
            // SAFETY: The caller vouches for writing, and the layout was checked to have a word there.
            unsafe { self.store(link.engine, source.words()[usize::from(link.word)].to_ne_bytes()) }
        }
    }

    /// Writes those numbers of a real member that have changed, to the struct and to its packed copy.
    ///
    /// # Safety
    ///
    /// The struct must be writable.
    #[inline(always)]
    pub unsafe fn write_reals(
        &self,
        member: Member,
        numbers: &[f32],
        has_changed: impl Fn(usize) -> bool,
        packed: &mut [u8],
    ) {
        assert!(member.is_real());
        let Some(links) = self.layout.links(member).get(..numbers.len()) else { return };
        let changed = links.iter().zip(numbers).enumerate().filter(|&(k, _)| has_changed(k));
        if self.layout.has(KL_DOUBLES) {
            // SAFETY: The caller vouches for writing, and the layout was checked to have a double there.
            changed
                .for_each(|(_, (link, &x))| unsafe { self.store_with_copy(link, f64::from(x).to_ne_bytes(), packed) });
        } else {
            // SAFETY: Likewise, a float.
            changed.for_each(|(_, (link, x))| unsafe { self.store_with_copy(link, x.to_ne_bytes(), packed) });
        }
    }

    /// Adds to a position of doubles, in the struct and in its packed copy. Gives the sum, rounded.
    ///
    /// # Safety
    ///
    /// The struct must be writable, and its layout have `KL_DOUBLES`.
    #[inline(always)]
    pub unsafe fn translate(&self, displacement: DVec3, packed: &mut [u8]) -> D::Vector {
        let links = &self.layout.links(Member::Position)[..D::AXES];
        D::Vector::from_fn(|axis| {
            // SAFETY: The caller vouches that the number is a double, and the layout was checked to have it there.
            let coordinate = unsafe { self.load::<f64>(links[axis].engine) } + displacement[axis];
            // SAFETY: Likewise, and the caller vouches for writing.
            unsafe { self.store_with_copy(&links[axis], coordinate.to_ne_bytes(), packed) };
            coordinate as f32
        })
    }

    /// The bits that differ in any of the `T`s at these places, which must be within the struct and the copy.
    #[inline(always)]
    unsafe fn difference<T>(&self, copy: &[u8], places: &[Offsets]) -> T
    where
        T: Default + BitOr<Output = T> + BitXor<Output = T>,
    {
        places.iter().fold(T::default(), |sum, place| {
            // SAFETY: The caller vouches for the place.
            sum | unsafe {
                self.load::<T>(place.engine) ^ copy.as_ptr().add(place.copy as usize).cast::<T>().read_unaligned()
            }
        })
    }

    /// The bytes of one of the layout's numbers, which nothing may write while they are borrowed.
    unsafe fn bytes(&self, link: &Link) -> &[u8] {
        // SAFETY: The layout was checked to have them within the struct.
        unsafe { core::slice::from_raw_parts(self.start.add(link.engine as usize), link.size.into()) }
    }

    /// The number at a byte offset. It must be within the struct.
    #[inline(always)]
    unsafe fn load<T>(&self, offset: u32) -> T {
        // SAFETY: The caller vouches for the offset.
        unsafe { self.start.add(offset as usize).cast::<T>().read_unaligned() }
    }

    /// Writes at a byte offset. The bytes must be within the struct, and that writable.
    #[inline(always)]
    unsafe fn store<const N: usize>(&self, offset: u32, bytes: [u8; N]) {
        // SAFETY: The caller vouches for the offset and for writing.
        unsafe { self.start.add(offset as usize).cast::<[u8; N]>().write(bytes) }
    }

    /// [`Self::store`], and the same to the packed copy.
    #[inline(always)]
    unsafe fn store_with_copy<const N: usize>(&self, link: &Link, bytes: [u8; N], packed: &mut [u8]) {
        packed[link.copy.into()..][..N].copy_from_slice(&bytes);
        // SAFETY: The caller vouches for the link and for writing.
        unsafe { self.store(link.engine, bytes) }
    }
}
