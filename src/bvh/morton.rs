//! The fast build: leaves are sorted along a Z-order curve and split where their codes first differ.
//!
//! This is the linear BVH of Lauterbach and others (2009). A run whose codes are all equal is coded afresh on a grid
//! of its own, so a stray leaf far away does not blur the rest.

use core::ops::Range;

use super::build::Splitter;
use super::is_present;
use crate::error::Result;
use crate::math::{Aabb, Dimension, Vector, min};
use crate::memory::Buffer;

/// The bits of a code that give a leaf's place on the curve.
const CURVE_BITS: usize = 30;

/// The code of leaves that dwarf the others. Kept apart, they do not swell the nodes that hold small ones.
const OUTSIZE: u64 = 1 << CURVE_BITS;

/// A leaf is outsize at about 8 times the geometric mean of the widths: 3 in a float's exponent.
const OUTSIZE_STEP: u64 = 3 << 23;

/// This many digits of this many bits cover a code. With an even count, the last pass ends where the first began.
const DIGITS: usize = 4;
const DIGIT_BITS: usize = 8;

/// Below this many keys, comparing them is quicker than clearing and summing the tallies of a radix sort.
const FEW_KEYS: usize = 128;

/// The memory of the build. A key is a code in the high half and a leaf's id in the low.
#[derive(Debug, Default)]
pub struct Curve {
    keys: Buffer<u64>,
    spare: Buffer<u64>,
}

impl Curve {
    /// Lines the leaves up. All have the same code until the first split.
    pub fn load<'a, D: Dimension>(&'a mut self, leaves: &'a [Aabb<D>]) -> Result<impl Splitter + 'a> {
        self.keys.resize(leaves.len(), 0)?;
        self.spare.resize(leaves.len(), 0)?;
        let mut count = 0;
        for (id, leaf) in leaves.iter().enumerate() {
            self.keys[count] = id as u64;
            count += usize::from(is_present(leaf));
        }
        Ok(MortonBuilder { keys: &mut self.keys[..count], spare: &mut self.spare, leaves })
    }
}

struct MortonBuilder<'a, D: Dimension> {
    keys: &'a mut [u64],
    spare: &'a mut [u64],
    leaves: &'a [Aabb<D>],
}

impl<D: Dimension> Splitter for MortonBuilder<'_, D> {
    fn count(&self) -> usize {
        self.keys.len()
    }

    #[inline(always)]
    fn id(&self, place: usize) -> u32 {
        self.keys[place] as u32
    }

    #[inline(always)]
    fn split(&mut self, run: Range<usize>) -> usize {
        let keys = &mut self.keys[run.clone()];
        let differing = |keys: &[u64]| (keys[0] ^ keys[keys.len() - 1]) >> 32;
        if differing(keys) == 0 {
            encode(keys, self.leaves);
            sort(keys, &mut self.spare[..run.len()]);
        }
        match differing(keys).checked_ilog2() {
            Some(bit) => run.start + keys.partition_point(|key| key >> (32 + bit) & 1 == 0),
            None => run.start.midpoint(run.end),
        }
    }
}

/// Gives each key the code of its leaf's centre, on a grid of square cells that just covers the centres.
#[inline(never)]
fn encode<D: Dimension>(keys: &mut [u64], leaves: &[Aabb<D>]) {
    let leaf = |key: u64| &leaves[key as u32 as usize];
    // A float's bits are close to its logarithm.
    let log_width = |leaf: &Aabb<D>| u64::from((leaf.upper - leaf.lower).max_component().abs().to_bits());
    let outsize = keys.iter().map(|&key| log_width(leaf(key))).sum::<u64>() / keys.len() as u64 + OUTSIZE_STEP;

    let ordinary = keys.iter().map(|&key| leaf(key)).filter(|leaf| log_width(leaf) < outsize);
    let grid = ordinary.fold(Aabb::<D>::empty(), |grid, leaf| grid.union(&Aabb::point(leaf.centre())));
    let last_cell = ((1 << (CURVE_BITS / D::AXES)) - 1) as f32;
    let scale = min(last_cell / (grid.upper - grid.lower).max_component(), f32::MAX);

    for key in keys {
        let leaf = leaf(*key);
        let cell = (leaf.centre() - grid.lower) * scale;
        let code = (0..D::AXES).fold(0, |code, k| code << 1 | spread::<D>(cell[k]));
        *key = (if log_width(leaf) < outsize { code } else { OUTSIZE }) << 32 | u64::from(*key as u32);
    }
}

/// The bits of the whole number nearest to `cell`, with room between them for those of the other axes.
#[inline(always)]
fn spread<D: Dimension>(cell: f32) -> u64 {
    const fn table(axes: usize) -> [u32; 256] {
        let mut table = [0; 256];
        let mut byte = 1;
        while byte < 256 {
            table[byte] = table[byte / 2] << axes | (byte & 1) as u32;
            byte += 1;
        }
        table
    }
    let table = const { &table(D::AXES) };
    // Adding 2^23 leaves the whole number in the low bits of the float.
    let [low, high, ..] = (cell + 8_388_608.0).to_bits().to_le_bytes();
    u64::from(table[usize::from(low)]) | u64::from(table[usize::from(high)]) << (8 * D::AXES)
}

/// Sorts keys whose ids ascend.
fn sort(keys: &mut [u64], spare: &mut [u64]) {
    if keys.len() < FEW_KEYS { keys.sort_unstable() } else { radix_sort(keys, spare) }
}

#[inline(never)]
fn radix_sort(keys: &mut [u64], spare: &mut [u64]) {
    let digit = |key: u64, place: usize| (key >> (32 + place * DIGIT_BITS)) as usize % (1 << DIGIT_BITS);
    let mut tallies = [[0_u32; 1 << DIGIT_BITS]; DIGITS];
    for &key in &*keys {
        (0..DIGITS).for_each(|place| tallies[place][digit(key, place)] += 1);
    }
    let (mut from, mut to) = (keys, spare);
    for (place, starts) in tallies.iter_mut().enumerate() {
        starts.iter_mut().fold(0, |start, tally| start + core::mem::replace(tally, start));
        for &key in &*from {
            let start = &mut starts[digit(key, place)];
            to[*start as usize] = key;
            *start += 1;
        }
        (from, to) = (to, from);
    }
}
