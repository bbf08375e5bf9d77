//! Sorts contacts into colours, in each of which no movable body appears twice, so that lanes never collide.
//!
//! The order within a colour cannot affect a result. That is why the number of lanes does not.

use super::{BIN, FIRST_MOVER, STILL};
use crate::error::Result;
use crate::memory::Buffer;
use crate::simd::MAX_LANES;

/// A contact between bodies that have used up these colours is solved alone, after the rest.
const COLOURS: usize = 32;
/// Within a colour, contacts with as many points go together, so that few lanes idle.
const SIZES: usize = 4;

/// A contact to solve.
#[derive(Clone, Copy, Debug, Default)]
pub struct Link {
    /// Its index among the contacts.
    pub contact: u32,
    /// The indices of its bodies.
    pub bodies: [u32; 2],
    /// The number of its points.
    pub points: u32,
}

/// How a body takes part in a solve.
#[derive(Clone, Copy, Debug)]
pub struct SolverIndex {
    read: u32,
    write: u32,
}

impl SolverIndex {
    /// That of an immovable body at rest.
    pub const FIXED: Self = Self { read: STILL, write: BIN };

    /// That of the body at this place in the list of movers.
    pub fn mover(place: usize, movable: bool) -> Self {
        let slot = (FIRST_MOVER + place) as u32;
        Self { read: slot, write: if movable { slot } else { BIN } }
    }

    /// The place in the list of movers, if it has one.
    pub fn place(self) -> Option<usize> {
        (self.read as usize).checked_sub(FIRST_MOVER)
    }
}

/// The indices that the contacts of up to [`MOST_LANES`] lanes need, in columns.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Block {
    pub read: [[u32; MAX_LANES]; 2],
    pub write: [[u32; MAX_LANES]; 2],
    pub bodies: [[u32; MAX_LANES]; 2],
    pub contacts: [u32; MAX_LANES],
}

#[inline(always)]
fn set(blocks: &mut [Block], place: usize, link: &Link, seats: [SolverIndex; 2]) {
    let (block, lane) = (&mut blocks[place / MAX_LANES], place % MAX_LANES);
    block.contacts[lane] = link.contact;
    for (side, seat) in seats.into_iter().enumerate() {
        block.read[side][lane] = seat.read;
        block.write[side][lane] = seat.write;
        block.bodies[side][lane] = link.bodies[side];
    }
}

/// The contacts in the order of solving. Each colour is padded to the width with contact 0, which has no points.
#[derive(Default)]
pub struct Colouring {
    pub blocks: Buffer<Block>,
    /// Where the contacts that have no colour start.
    pub coloured: usize,
    /// Where they end.
    pub length: usize,
    /// For each slot, a bit for each colour that it is in.
    taken: Buffer<u32>,
    keys: Buffer<u8>,
}

impl Colouring {
    /// Colours greedily, in the order given.
    #[inline(never)]
    pub fn arrange(&mut self, links: &[Link], seats: &[SolverIndex], slots: usize, width: usize) -> Result<()> {
        self.taken.refill(slots, 0)?;
        self.keys.resize(links.len(), 0)?;
        let taken = &mut self.taken[..];
        let mut starts = [0; (COLOURS + 1) * SIZES];
        for (link, key) in links.iter().zip(self.keys.iter_mut()) {
            let [first, second] = link.bodies.map(|body| seats[body as usize].write as usize);
            let colour = (taken[first] | taken[second]).trailing_ones();
            let bit = 1_u32.checked_shl(colour).unwrap_or(0);
            taken[first] |= bit;
            taken[second] |= bit;
            taken[BIN as usize] = 0;
            *key = colour as u8 * SIZES as u8 + (link.points - 1) as u8;
            starts[usize::from(*key)] += 1;
        }

        let mut length = 0;
        let mut ends_of_colours = [0; COLOURS + 1];
        for (colour, sizes) in starts.chunks_mut(SIZES).enumerate() {
            length = usize::next_multiple_of(length, width);
            self.coloured = length;
            sizes.iter_mut().for_each(|start| (*start, length) = (length, length + *start));
            ends_of_colours[colour] = length;
        }
        self.length = length;
        self.blocks.resize(self.blocks.len().max(length.div_ceil(MAX_LANES)), Block::default())?;
        let blocks = &mut self.blocks[..];
        for &end in &ends_of_colours[..COLOURS] {
            (end..end.next_multiple_of(width))
                .for_each(|place| set(blocks, place, &Link::default(), [SolverIndex::FIXED; 2]));
        }
        for (link, &key) in links.iter().zip(self.keys.iter()) {
            set(blocks, starts[usize::from(key)], link, link.bodies.map(|body| seats[body as usize]));
            starts[usize::from(key)] += 1;
        }
        Ok(())
    }

    /// Whether the movable mover at `place` has a contact.
    pub fn holds(&self, place: usize) -> bool {
        self.taken[FIRST_MOVER + place] != 0
    }
}
