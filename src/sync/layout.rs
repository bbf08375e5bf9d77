//! Where the members of a body lie in the engine's own struct.

use core::ops::Range;

use arrayvec::ArrayVec;
use libc::{c_int, c_uint};

use super::abi::*;
use super::member::{BodyStruct, INVERSE_INERTIA, MEMBERS, ORIENTATION};
use crate::error::{Error, Result, require};

const ABSENT: c_int = -1;
const WORD: usize = size_of::<u32>();

/// The words of a 3D body, less its shape and what is reserved.
const MAX_WORDS: usize = 39;

/// How many of [`MEMBERS`] are velocities, and how many those and the pose.
const WRITTEN_MEMBERS: [usize; 2] = [2, 4];

impl KlLayout {
    /// A layout with every member absent.
    pub(crate) fn empty(size: usize) -> Self {
        let mut layout = Self { structSize: size, shape: ABSENT, ..Self::default() };
        layout.offsets_mut().into_iter().for_each(|offset| *offset = ABSENT);
        layout
    }

    fn has(&self, option: c_uint) -> bool {
        self.options & option != 0
    }

    fn has_needed_members(&self) -> bool {
        ![self.position, self.velocity, self.inverseMass, self.shape].contains(&ABSENT)
            && (self.orientation != ABSENT || self.angularVelocity == ABSENT)
            && (self.angularVelocity != ABSENT || self.inverseMomentOfInertia == ABSENT)
    }

    /// The bytes of a member, which must lie within the stride.
    fn bytes(&self, offset: c_int, size: usize) -> Result<Range<usize>> {
        let start = usize::try_from(offset).or(Err(Error::Layout))?;
        require(start + size <= self.stride, Error::Layout).map(|()| start..start + size)
    }
}

/// The byte offsets of one word in the engine's struct and in a `KlBody`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WordOffsets {
    pub theirs: usize,
    pub ours: usize,
}

/// A checked layout, word by word.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub stride: usize,
    pub body_pointers: bool,
    pub shape: usize,
    pub shape_pointer: bool,
    pub has_gravity_scale: bool,
    links: [WordOffsets; MAX_WORDS],
    /// How many links there are up to and including each member.
    ends: [usize; MEMBERS.len()],
    /// The same words again, quicker to compare: the first link of each four that lie in a row in both structs...
    pub rows: ArrayVec<WordOffsets, MAX_WORDS>,
    /// ...and those that are in no such row.
    pub singles: ArrayVec<WordOffsets, MAX_WORDS>,
}

impl Layout {
    pub fn new<D: Abi>(given: &KlLayout) -> Result<Self> {
        let known = KL_BODY_POINTERS | KL_SHAPE_POINTER | if D::AXES == 3 { KL_XYZW | KL_DIAGONAL_INERTIA } else { 0 };
        require(!given.has(!known), Error::Reserved)?;
        require(given.has_needed_members() && c_int::try_from(given.stride).is_ok(), Error::Layout)?;

        let shape_pointer = given.has(KL_SHAPE_POINTER);
        let shape_size = if shape_pointer { size_of::<*const D::Shape>() } else { size_of::<D::Shape>() };
        let shape = given.bytes(given.shape, shape_size)?;
        let (mut links, mut ends, mut count) = ([WordOffsets::default(); MAX_WORDS], [0; MEMBERS.len()], 0);
        let offsets = { *given }.offsets_mut().map(|offset| *offset);
        for ((&member, offset), end) in MEMBERS.iter().zip(offsets).zip(&mut ends) {
            let span = D::Body::span(member);
            let order = match member {
                _ if offset == ABSENT => &[][..],
                ORIENTATION if given.has(KL_XYZW) => &[1, 2, 3, 0],
                INVERSE_INERTIA if given.has(KL_DIAGONAL_INERTIA) => &[0, 4, 8],
                _ => &[0, 1, 2, 3, 4, 5, 6, 7, 8][..span.len()],
            };
            for (place, word) in order.iter().enumerate() {
                let theirs = given.bytes(offset, order.len() * WORD)?.start + place * WORD;
                let clear_of = |other: Range<usize>| theirs + WORD <= other.start || other.end <= theirs;
                let taken = links[..count].iter().map(|link| link.theirs..link.theirs + WORD);
                require(taken.chain([shape.clone()]).all(clear_of), Error::Layout)?;
                links[count] = WordOffsets { theirs, ours: (span.start + word) * WORD };
                count += 1;
            }
            *end = count;
        }
        let body_pointers = given.has(KL_BODY_POINTERS);
        let (rows, singles) = in_rows(&links[..count]);
        Ok(Self {
            stride: given.stride,
            body_pointers,
            shape: shape.start,
            shape_pointer,
            has_gravity_scale: given.gravityScale != ABSENT,
            links,
            ends,
            rows,
            singles,
        })
    }

    /// Every word but the shape's.
    #[inline(always)]
    pub fn links(&self) -> &[WordOffsets] {
        &self.links[..self.ends[MEMBERS.len() - 1]]
    }

    /// The words of the velocities, and of the pose if it is wanted.
    #[inline(always)]
    pub fn state_links(&self, with_pose: bool) -> &[WordOffsets] {
        &self.links[..self.ends[WRITTEN_MEMBERS[usize::from(with_pose)] - 1]]
    }
}

/// Gives [`Layout::rows`] and [`Layout::singles`]. The last row of a run may overlap the one before.
fn in_rows(links: &[WordOffsets]) -> (ArrayVec<WordOffsets, MAX_WORDS>, ArrayVec<WordOffsets, MAX_WORDS>) {
    let after = |link: &WordOffsets, words: usize| WordOffsets {
        theirs: link.theirs + words * WORD,
        ours: link.ours + words * WORD,
    };
    let (mut rows, mut singles) = (ArrayVec::new(), ArrayVec::new());
    for first in links.iter().filter(|&link| !links.iter().any(|other| after(other, 1) == *link)) {
        let length = (0..).take_while(|&words| links.contains(&after(first, words))).count();
        let (list, size) = if length >= 4 { (&mut rows, 4) } else { (&mut singles, 1) };
        (0..length.div_ceil(size)).for_each(|k| list.push(after(first, (k * size).min(length - size))));
    }
    (rows, singles)
}
