//! Where the members of a body lie in the engine's own struct.

use core::ops::Range;

use arrayvec::ArrayVec;
use libc::{c_int, c_uint};

use super::records::{MEMBERS, Records};
use super::sized::write_sized;
use crate::error::{Error, Result, require};
use crate::ffi::entry::answer;

/// A layout's option: the array holds pointers to bodies. A null one counts as an invalid body.
pub const KL_BODY_POINTERS: c_uint = 1;
/// A layout's option: the shape member is a pointer to a KlShape, which bodies may share. Null is an invalid body.
pub const KL_SHAPE_POINTER: c_uint = 2;
/// A layout's option, in 3D only: the orientation is stored as x, y, z, w.
pub const KL_XYZW: c_uint = 4;
/// A layout's option, in 3D only: the inverse inertia is three floats, the diagonal of the matrix.
pub const KL_DIAGONAL_INERTIA: c_uint = 8;

/// Describes the engine's own body struct, in 2D or 3D. Start from klLayoutInit, and set each member that the struct
/// has to its offsetof. The types are those of KlBody3D or KlBody2D, at any alignment. A member left at -1 reads as
/// klBodyInit would set it for an immovable body.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlLayout {
    /// The size of this struct.
    pub structSize: usize,
    /// The size of the engine's struct, even with KL_BODY_POINTERS.
    pub stride: usize,
    /// KL_BODY_POINTERS, KL_SHAPE_POINTER, KL_XYZW, KL_DIAGONAL_INERTIA.
    pub options: c_uint,
    /// Needed.
    pub position: c_int,
    /// Needed.
    pub velocity: c_int,
    /// Needed if there is an angularVelocity.
    pub orientation: c_int,
    /// Needed if there is an inverseMomentOfInertia.
    pub angularVelocity: c_int,
    /// Needed.
    pub inverseMass: c_int,
    /// Without it, contacts do not turn the body.
    pub inverseMomentOfInertia: c_int,
    /// Without it, bodies are known by their indices.
    pub id: c_int,
    /// Needed.
    pub shape: c_int,
    /// This and the rest may each be absent.
    pub force: c_int,
    pub torque: c_int,
    pub friction: c_int,
    pub restitution: c_int,
    pub category: c_int,
    pub ignore: c_int,
    pub flags: c_int,
}

const ABSENT: c_int = -1;
const WORD: usize = size_of::<u32>();

/// The words of a 3D body, less its shape and what is reserved.
const MOST_WORDS: usize = 35;

// Places in `KlLayout::offsets`.
const ANGULAR_VELOCITY: usize = 1;
const ORIENTATION: usize = 3;
const INERTIA: usize = 4;

impl KlLayout {
    /// All but the shape's. Those that the library writes come first, the velocities before the pose.
    fn offsets(&self) -> [c_int; MEMBERS] {
        [
            self.velocity,
            self.angularVelocity,
            self.position,
            self.orientation,
            self.inverseMomentOfInertia,
            self.inverseMass,
            self.id,
            self.force,
            self.torque,
            self.friction,
            self.restitution,
            self.category,
            self.ignore,
            self.flags,
        ]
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
pub(super) struct Link {
    pub theirs: usize,
    pub ours: usize,
}

/// A checked layout, word by word.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Layout {
    pub stride: usize,
    pub body_pointers: bool,
    pub shape: usize,
    pub shape_pointer: bool,
    links: [Link; MOST_WORDS],
    /// How many links there are up to and including each member.
    ends: [usize; MEMBERS],
    /// The same words again, quicker to compare: the first link of each four that lie in a row in both structs...
    pub rows: ArrayVec<Link, MOST_WORDS>,
    /// ...and those that are in no such row.
    pub singles: ArrayVec<Link, MOST_WORDS>,
}

impl Layout {
    pub fn new<D: Records>(given: &KlLayout) -> Result<Self> {
        let known = KL_BODY_POINTERS | KL_SHAPE_POINTER | if D::AXES == 3 { KL_XYZW | KL_DIAGONAL_INERTIA } else { 0 };
        require(!given.has(!known), Error::Reserved)?;
        require(given.has_needed_members() && c_int::try_from(given.stride).is_ok(), Error::Layout)?;

        let shape_pointer = given.has(KL_SHAPE_POINTER);
        let shape_size = if shape_pointer { size_of::<*const D::Shape>() } else { size_of::<D::Shape>() };
        let shape = given.bytes(given.shape, shape_size)?;
        let (mut links, mut ends, mut count) = ([Link::default(); MOST_WORDS], [0; MEMBERS], 0);
        for (member, (offset, (ours, words))) in given.offsets().into_iter().zip(D::MEMBERS).enumerate() {
            let order = match member {
                _ if offset == ABSENT => &[][..],
                ORIENTATION if given.has(KL_XYZW) => &[1, 2, 3, 0],
                INERTIA if given.has(KL_DIAGONAL_INERTIA) => &[0, 4, 8],
                _ => &[0, 1, 2, 3, 4, 5, 6, 7, 8][..words],
            };
            for (place, word) in order.iter().enumerate() {
                let theirs = given.bytes(offset, order.len() * WORD)?.start + place * WORD;
                let clear_of = |other: Range<usize>| theirs + WORD <= other.start || other.end <= theirs;
                let taken = links[..count].iter().map(|link| link.theirs..link.theirs + WORD);
                require(taken.chain([shape.clone()]).all(clear_of), Error::Layout)?;
                links[count] = Link { theirs, ours: ours + word * WORD };
                count += 1;
            }
            ends[member] = count;
        }
        let body_pointers = given.has(KL_BODY_POINTERS);
        let (rows, singles) = in_rows(&links[..count]);
        Ok(Self { stride: given.stride, body_pointers, shape: shape.start, shape_pointer, links, ends, rows, singles })
    }

    /// Every word but the shape's.
    #[inline(always)]
    pub fn links(&self) -> &[Link] {
        &self.links[..self.ends[MEMBERS - 1]]
    }

    /// The words of the velocities, and of the pose if it is wanted.
    #[inline(always)]
    pub fn state_links(&self, with_pose: bool) -> &[Link] {
        &self.links[..self.ends[if with_pose { ORIENTATION } else { ANGULAR_VELOCITY }]]
    }
}

/// Gives [`Layout::rows`] and [`Layout::singles`]. The last row of a run may overlap the one before.
fn in_rows(links: &[Link]) -> (ArrayVec<Link, MOST_WORDS>, ArrayVec<Link, MOST_WORDS>) {
    let after = |link: &Link, words: usize| Link { theirs: link.theirs + words * WORD, ours: link.ours + words * WORD };
    let (mut rows, mut singles) = (ArrayVec::new(), ArrayVec::new());
    for first in links.iter().filter(|&link| !links.iter().any(|other| after(other, 1) == *link)) {
        let length = (0..).take_while(|&words| links.contains(&after(first, words))).count();
        let (list, size) = if length >= 4 { (&mut rows, 4) } else { (&mut singles, 1) };
        (0..length.div_ceil(size)).for_each(|k| list.push(after(first, (k * size).min(length - size))));
    }
    (rows, singles)
}

/// Starts a layout with no stride, no options, and every member absent. structSize is sizeof(KlLayout). Returns 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klLayoutInit(layout: *mut KlLayout, structSize: usize) -> c_int {
    let empty = KlLayout {
        structSize,
        stride: 0,
        options: 0,
        position: ABSENT,
        velocity: ABSENT,
        orientation: ABSENT,
        angularVelocity: ABSENT,
        inverseMass: ABSENT,
        inverseMomentOfInertia: ABSENT,
        id: ABSENT,
        shape: ABSENT,
        force: ABSENT,
        torque: ABSENT,
        friction: ABSENT,
        restitution: ABSENT,
        category: ABSENT,
        ignore: ABSENT,
        flags: ABSENT,
    };
    answer(|| unsafe { write_sized(layout, structSize, empty) }.map(|()| 0))
}
