//! Colours the contact graph: no dynamic body appears twice in a colour, so its constraints can be solved side by side.
//!
//! The order within a colour cannot affect a result. That is why the number of lanes does not. As in Box2D, contacts
//! with immovable bodies take the last colours, so that a floor has the last word over what is pressed into it.

use crate::dynamics::{Dynamics, Velocity};
use crate::error::Result;
use crate::memory::Buffer;
use crate::simd::OffsetTable;

/// A contact between bodies that have used up these colours is overflow, and is solved alone after the rest.
const COLOURS: usize = u64::BITS as usize;
/// Within a colour, manifolds of one point, of two and of more go apart, so that few lanes idle.
const SIZES: usize = 3;

/// An edge of the contact graph: a manifold to solve.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edge {
    /// Its index among the manifolds.
    pub manifold: u32,
    /// The indices of its bodies.
    pub bodies: [u32; 2],
    /// The number of its points.
    pub points: u32,
}

/// Where the solver reads a body's velocity, and where it writes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolverIndex {
    pub(super) read: u32,
    pub(super) write: u32,
}

impl SolverIndex {
    /// Static bodies are read from here.
    const AT_REST: u32 = 0;
    /// Immovable bodies are written to here. Nothing reads it.
    const DISCARDED: u32 = 1;
    /// The first awake body is here.
    pub(super) const FIRST: usize = 2;

    /// That of a body that is not in the awake list.
    pub const STATIC: Self = Self { read: Self::AT_REST, write: Self::DISCARDED };

    /// That of the body at this place in the awake list.
    pub fn awake(place: usize, dynamic: bool) -> Self {
        let index = (Self::FIRST + place) as u32;
        Self { read: index, write: if dynamic { index } else { Self::DISCARDED } }
    }

    /// Whether contacts can move the body.
    #[inline(always)]
    pub fn is_dynamic(self) -> bool {
        self.write != Self::DISCARDED
    }

    /// The place in the awake list, if it has one.
    #[inline(always)]
    pub fn place(self) -> Option<usize> {
        (self.read as usize).checked_sub(Self::FIRST)
    }
}

/// The manifolds in the order of solving. Each colour is a range, padded to the width with manifold 0.
#[derive(Default)]
pub struct ConstraintGraph<D: Dynamics> {
    pub edges: Buffer<Edge>,
    /// Where each edge's first body is read and written, and then its second.
    pub indices: OffsetTable<Velocity<D>>,
    /// Where the overflow starts.
    pub coloured: usize,
    /// Where it ends.
    pub length: usize,
    /// For each body, a bit for each colour that it is in.
    colours: Buffer<u64>,
    /// For each body, whether it has an edge to a dynamic one.
    coupled: Buffer<bool>,
    /// Each edge's colour and size.
    keys: Buffer<u8>,
}

impl<D: Dynamics> ConstraintGraph<D> {
    /// Colours greedily, in the order given.
    #[inline(never)]
    pub fn colour(&mut self, edges: &[Edge], indices: &[SolverIndex], bodies: usize, width: usize) -> Result<()> {
        self.colours.refill(bodies, 0)?;
        self.coupled.refill(bodies, false)?;
        self.keys.resize(edges.len(), 0)?;
        let (colours, coupled) = (&mut self.colours[..], &mut self.coupled[..]);
        let (mut starts, mut used) = ([0_u32; (COLOURS + 1) * SIZES], 0);
        for (edge, key) in edges.iter().zip(self.keys.iter_mut()) {
            let [first, second] = edge.bodies.map(|body| indices[body as usize].write as usize);
            let (free, dynamic) = (!(colours[first] | colours[second]), first.min(second) >= SolverIndex::FIRST);
            let colour = if dynamic { free.trailing_zeros() } else { free.checked_ilog2().unwrap_or(u64::BITS) };
            let bit = 1_u64.checked_shl(colour).unwrap_or(0);
            for body in [first, second] {
                colours[body] |= bit;
                coupled[body] |= dynamic;
            }
            (colours[SolverIndex::DISCARDED as usize], used) = (0, used | bit);
            *key = colour as u8 * SIZES as u8 + (edge.points as u8).min(SIZES as u8) - 1;
            starts[usize::from(*key)] += 1;
        }

        let most = edges.len() + used.count_ones() as usize * width;
        self.edges.resize(most.max(self.edges.len()), Edge::default())?;
        self.indices.reset(most)?;
        let (sorted, table, mut length) = (&mut self.edges[..], &mut self.indices, 0);
        let row = |[first, second]: [SolverIndex; 2]| [first.read, first.write, second.read, second.write];
        let mut allot = |colour: usize, length: &mut usize| {
            for start in &mut starts[colour * SIZES..][..SIZES] {
                (*start, *length) = (*length as u32, *length + *start as usize);
            }
        };
        while used != 0 {
            allot(used.trailing_zeros() as usize, &mut length);
            used &= used - 1;
            while length & (width - 1) != 0 {
                sorted[length] = Edge::default();
                table.set(length, row([SolverIndex::STATIC; 2]));
                length += 1;
            }
        }
        self.coloured = length;
        allot(COLOURS, &mut length);
        self.length = length;

        for (edge, &key) in edges.iter().zip(self.keys.iter()) {
            let place = starts[usize::from(key)] as usize;
            sorted[place] = *edge;
            table.set(place, row(edge.bodies.map(|body| indices[body as usize])));
            starts[usize::from(key)] += 1;
        }
        Ok(())
    }

    pub fn has_contact(&self, place: usize) -> bool {
        self.colours[SolverIndex::FIRST + place] != 0
    }

    pub fn has_dynamic_contact(&self, place: usize) -> bool {
        self.coupled[SolverIndex::FIRST + place]
    }
}
