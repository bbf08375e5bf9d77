//! Where the members of a body lie in the engine's own struct.

use core::ops::Range;

use arrayvec::ArrayVec;
use libc::{c_int, c_uint};

use super::abi::*;
use super::member::{BodyStruct, MEMBERS, Member};
use crate::error::{Error, Result, require};
use crate::sort::ShellSort;

const ABSENT: c_int = -1;
const WORD: usize = size_of::<u32>();

/// The numbers of a 3D body that has every member and a matrix. Four of them are integers.
const MAX_NUMBERS: usize = 47;
/// Their words, if the rest are doubles.
const MAX_WORDS: usize = 2 * MAX_NUMBERS - 4;
/// The most bytes that the members take, the shape aside.
pub const MAX_PACKED_SIZE: usize = MAX_WORDS * WORD;

/// The options under which the engine's numbers are not those of a `KlBody`.
const CONVERTING: c_uint = KL_DOUBLES | KL_MATRIX | KL_MOMENTA | KL_MASS;
const OPTIONS_2D: c_uint = KL_BODY_POINTERS | KL_SHAPE_POINTER | KL_MASK | CONVERTING;
const OPTIONS_3D: c_uint = OPTIONS_2D | KL_XYZW | KL_DIAGONAL_INERTIA | KL_TRANSPOSED;

impl KlLayout {
    /// A layout with every member absent.
    pub(crate) fn empty(size: usize) -> Self {
        let mut layout = Self { structSize: size, shape: ABSENT, ..Self::default() };
        layout.offsets_mut().into_iter().for_each(|(_, offset)| *offset = ABSENT);
        layout
    }

    fn has(&self, option: c_uint) -> bool {
        self.options & option != 0
    }

    fn has_needed_members(&self) -> bool {
        ![self.position, self.velocity, self.inverseMass, self.shape].contains(&ABSENT)
            && (self.orientation != ABSENT || self.angularVelocity == ABSENT)
            && (self.angularVelocity != ABSENT || self.inverseMomentOfInertia == ABSENT)
            && !(self.has(KL_MASK) && [self.category, self.ignore].contains(&ABSENT))
    }

    fn has_one_form_of_orientation(&self) -> bool {
        !self.has(if self.has(KL_MATRIX) { KL_XYZW } else { KL_TRANSPOSED })
    }

    fn real_size(&self) -> usize {
        if self.has(KL_DOUBLES) { size_of::<f64>() } else { size_of::<f32>() }
    }

    /// The bytes from one row of a matrix to the next. 2D has no matrix of several rows.
    fn row_stride<D: Abi>(&self) -> Result<u64> {
        let (given, packed) = (u64::try_from(self.rowStride).or(Err(Error::Layout))?, 3 * self.real_size() as u64);
        let stride = if given == 0 || D::AXES == 2 { packed } else { given };
        require(stride >= packed, Error::Layout).map(|()| stride)
    }

    /// For each number of a member: its [`Link::word`], and its row and column in the engine's member.
    fn numbers<D: Abi>(&self, member: Member) -> ArrayVec<[usize; 3], 9> {
        let span = D::Body::span(member);
        let list = |count, number: &dyn Fn(usize) -> [usize; 3]| (0..count).map(number).collect();
        match member {
            Member::Orientation if self.has(KL_TRANSPOSED) => list(9, &|k| [k, k % 3, k / 3]),
            Member::Orientation if self.has(KL_MATRIX) => list(D::MATRIX_NUMBERS, &|k| [k, k / 3, k % 3]),
            Member::Orientation if self.has(KL_XYZW) => list(4, &|k| [span.start + k, 0, (k + 3) % 4]),
            Member::InverseInertia if self.has(KL_DIAGONAL_INERTIA) => list(3, &|k| [span.start + 4 * k, 0, k]),
            Member::InverseInertia => list(span.len(), &|k| [span.start + k, k / 3, k % 3]),
            Member::CenterOfMass => list(D::AXES, &|k| [k, 0, k]),
            _ => list(span.len(), &|k| [span.start + k, 0, k]),
        }
    }

    /// The `size` bytes that lie `within` bytes into a member. They must end within the stride.
    fn bytes(&self, offset: c_int, within: u64, size: usize) -> Result<Range<u32>> {
        let start = u64::try_from(offset).or(Err(Error::Layout))? + within;
        let end = start + size as u64;
        require(end <= self.stride as u64, Error::Layout).map(|()| start as u32..end as u32)
    }
}

/// The places of one number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// Its byte offset in the engine's struct.
    pub engine: u32,
    /// Its byte offset in the scene's copy: a `KlBody`, or under a layout that converts, the packed members.
    pub copy: u16,
    /// Its word in a `KlBody`. For a matrix of axes or a centre of mass, which a `KlBody` lacks, its place in that.
    pub word: u8,
    /// Its bytes.
    pub size: u8,
}

/// The byte offsets of the same data in the engine's struct and in the scene's copy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offsets {
    pub engine: u32,
    pub copy: u32,
}

/// A checked layout, number by number.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub stride: usize,
    pub shape: usize,
    options: c_uint,
    /// The bytes of the members but the shape, if the layout converts. Otherwise zero.
    pub packed_size: usize,
    links: ArrayVec<Link, MAX_NUMBERS>,
    /// Where each member's links start, and where the last one's end.
    starts: [u8; MEMBERS.len() + 2],
    /// The same bytes again, quicker to compare: each four words that lie in a row in both the struct and the copy...
    pub rows: ArrayVec<Offsets, MAX_WORDS>,
    /// ...and the words that are in no such row.
    pub singles: ArrayVec<Offsets, MAX_WORDS>,
}

impl Layout {
    pub fn new<D: Abi>(given: &KlLayout) -> Result<Self> {
        require(!given.has(!if D::AXES == 3 { OPTIONS_3D } else { OPTIONS_2D }), Error::Reserved)?;
        require(given.has_needed_members() && given.has_one_form_of_orientation(), Error::Layout)?;
        require(c_int::try_from(given.stride).is_ok(), Error::Layout)?;
        let shape_size = if given.has(KL_SHAPE_POINTER) { size_of::<*const D::Shape>() } else { size_of::<D::Shape>() };
        let (shape, row_stride) = (given.bytes(given.shape, 0, shape_size)?, given.row_stride::<D>()?);

        let (mut links, mut starts) = (ArrayVec::<Link, MAX_NUMBERS>::new(), [0; MEMBERS.len() + 2]);
        for (member, &mut offset) in { *given }.offsets_mut() {
            let size = if member.is_real() { given.real_size() } else { WORD };
            for [word, row, column] in given.numbers::<D>(member).into_iter().filter(|_| offset != ABSENT) {
                let bytes = given.bytes(offset, row as u64 * row_stride + (column * size) as u64, size)?;
                let mut taken = links.iter().map(Link::bytes).chain([shape.clone()]);
                require(taken.all(|other| bytes.end <= other.start || other.end <= bytes.start), Error::Layout)?;
                links.push(Link {
                    engine: bytes.start,
                    copy: (word * WORD) as u16,
                    word: word as u8,
                    size: size as u8,
                });
            }
            starts[member as usize + 1] = links.len() as u8;
        }
        let converts = given.has(CONVERTING) || given.centerOfMass != ABSENT;
        let packed_size = if converts { pack(&mut links) } else { 0 };
        let (stride, shape, options, (rows, singles)) =
            (given.stride, shape.start as usize, given.options, in_rows(&links));
        Ok(Self { stride, shape, options, packed_size, links, starts, rows, singles })
    }

    /// Whether it has any of these options.
    #[inline(always)]
    pub fn has(&self, options: c_uint) -> bool {
        self.options & options != 0
    }

    /// Whether a body is more than a `KlBody`'s words in other places.
    #[inline(always)]
    pub fn converts(&self) -> bool {
        self.packed_size != 0
    }

    /// A member's numbers, in a `KlBody`'s order. An absent one has none.
    #[inline(always)]
    pub fn links(&self, member: Member) -> &[Link] {
        &self.links[self.starts[member as usize].into()..self.starts[member as usize + 1].into()]
    }

    /// The numbers of every member up to and including one.
    #[inline(always)]
    pub fn links_through(&self, last: Member) -> &[Link] {
        &self.links[..self.starts[last as usize + 1].into()]
    }
}

impl Link {
    fn bytes(&self) -> Range<u32> {
        self.engine..self.engine + u32::from(self.size)
    }
}

/// Places the numbers in a copy that has the engine's order and none of its gaps. Gives the copy's size.
fn pack(links: &mut [Link]) -> usize {
    let mut in_order: ArrayVec<_, MAX_NUMBERS> = links.iter_mut().collect();
    in_order.shell_sort_by_key(|link| link.engine);
    in_order.into_iter().fold(0, |size, link| {
        link.copy = size as u16;
        size + usize::from(link.size)
    })
}

/// Gives [`Layout::rows`] and [`Layout::singles`]. The last row of a run may overlap the one before.
fn in_rows(links: &[Link]) -> (ArrayVec<Offsets, MAX_WORDS>, ArrayVec<Offsets, MAX_WORDS>) {
    let words_of = |&Link { engine, copy, size, .. }: &Link| {
        (0..size.into()).step_by(WORD).map(move |byte| Offsets { engine: engine + byte, copy: u32::from(copy) + byte })
    };
    let mut words: ArrayVec<_, MAX_WORDS> = links.iter().flat_map(words_of).collect();
    words.shell_sort_by_key(|word| word.engine);
    let (mut rows, mut singles) = (ArrayVec::new(), ArrayVec::new());
    for run in words.chunk_by(|a, b| a.engine + WORD as u32 == b.engine && a.copy + WORD as u32 == b.copy) {
        let (list, size) = if run.len() >= 4 { (&mut rows, 4) } else { (&mut singles, 1) };
        list.extend((0..run.len()).step_by(size).map(|start| run[start.min(run.len() - size)]));
    }
    (rows, singles)
}
