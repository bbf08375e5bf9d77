//! The careful build: each split is the one, among a few evenly spaced, that leaves the least surface to be hit.
//!
//! This is the binned surface area heuristic of Wald, "On fast Construction of SAH-based Bounding Volume
//! Hierarchies" (2007).

use core::marker::PhantomData;
use core::ops::Range;

use glam::Vec4;

use super::build::Splitter;
use super::{MAX_LEAVES, is_present};
use crate::error::Result;
use crate::math::{Aabb, Dimension, Quad, min};
use crate::memory::Buffer;

/// More bins than this cost time and find no better trees.
const BINS: usize = 8;

/// A long run is judged by about this many of its leaves.
const SAMPLES: usize = 64;

/// Bounds with one axis a lane. A leaf's id rides in the last lane of `lower`.
#[derive(Clone, Copy, Debug)]
struct PackedAabb {
    lower: Vec4,
    upper: Vec4,
}

impl PackedAabb {
    const EMPTY: Self = Self { lower: Vec4::INFINITY, upper: Vec4::NEG_INFINITY };

    fn leaf<D: Dimension>(id: usize, bounds: &Aabb<D>) -> Self {
        let widen = |v: D::Vector, last| Vec4::new(v[0], v[1], if D::AXES == 3 { v[2] } else { 0.0 }, last);
        // The high bit makes it a normal number, on which arithmetic is quick.
        Self { lower: widen(bounds.lower, f32::from_bits((id | MAX_LEAVES) as u32)), upper: widen(bounds.upper, 0.0) }
    }

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        Self { lower: self.lower.simd_min(other.lower), upper: self.upper.simd_max(other.upper) }
    }

    #[inline(always)]
    fn doubled_centre(&self, axis: usize) -> f32 {
        self.lower.as_ref()[axis] + self.upper.as_ref()[axis]
    }

    /// In proportion to the surface, or to the perimeter in 2D. Doubles neither overflow nor underflow here.
    #[inline(always)]
    fn surface<D: Dimension>(self) -> f64 {
        let [x, y, z, _] = (self.upper - self.lower).to_array().map(f64::from);
        if D::AXES == 3 { x * y + z * (x + y) } else { x + y }
    }
}

/// The memory of the build: the leaves, in a row.
#[derive(Default)]
pub struct SahBuilder<D>(Buffer<PackedAabb>, PhantomData<D>);

impl<D: Dimension> SahBuilder<D> {
    pub fn load(&mut self, leaves: &[Aabb<D>]) -> Result<&mut Self> {
        self.0.clear();
        self.0.reserve(leaves.iter().filter(|leaf| is_present(leaf)).count())?;
        let present = leaves.iter().enumerate().filter(|(_, leaf)| is_present(leaf));
        self.0.extend(present.map(|(id, leaf)| PackedAabb::leaf(id, leaf)))?;
        Ok(self)
    }
}

impl<D: Dimension> Splitter for SahBuilder<D> {
    fn count(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn id(&self, place: usize) -> u32 {
        self.0[place].lower.w.to_bits() % MAX_LEAVES as u32
    }

    fn split(&mut self, run: Range<usize>) -> usize {
        let leaves = &mut self.0[run.clone()];
        let (axis, border) = choose_border::<D>(leaves);
        let mut middle = 0;
        for place in 0..leaves.len() {
            let goes_first = leaves[place].doubled_centre(axis) < border;
            leaves.swap(middle, place);
            middle += usize::from(goes_first);
        }
        run.start + if middle == 0 || middle == run.len() { run.len() / 2 } else { middle }
    }
}

/// The axis on which the centres spread furthest, and the doubled coordinate at which to part them.
#[inline(always)]
fn choose_border<D: Dimension>(leaves: &[PackedAabb]) -> (usize, f32) {
    let samples = || leaves.iter().step_by((leaves.len() / SAMPLES) | 1);
    let doubled_centres = samples().map(|leaf| leaf.lower + leaf.upper);
    let span =
        doubled_centres.fold(PackedAabb::EMPTY, |span, centre| span.join(PackedAabb { lower: centre, upper: centre }));
    let widths = (span.upper - span.lower).to_array();
    let axis = (1..D::AXES).fold(0, |widest, k| if widths[k] > widths[widest] { k } else { widest });
    let (start, scale) = (span.lower.as_ref()[axis], min((BINS as f32 - 0.01) / widths[axis], f32::MAX));

    let mut bins = [(PackedAabb::EMPTY, 0); BINS];
    for leaf in samples() {
        // Adding 2^15 leaves the whole part in the second byte of the float.
        let bin = ((leaf.doubled_centre(axis) - start) * scale + 32_768.0).to_bits() as usize / 256;
        let (aabb, count) = &mut bins[bin % BINS];
        (*aabb, *count) = (aabb.join(*leaf), *count + 1);
    }
    (axis, start + cheapest_cut::<D>(&bins) as f32 / scale)
}

/// The first bin of the second group, which is bin 0 when all the leaves share one.
#[inline(always)]
fn cheapest_cut<D: Dimension>(bins: &[(PackedAabb, usize); BINS]) -> usize {
    let add = |a: (PackedAabb, usize), b: (PackedAabb, usize)| (a.0.join(b.0), a.1 + b.1);
    // Four leaves cost no more to test than one, so counting whole nodes favours full ones.
    let cost = |(aabb, count): (PackedAabb, usize)| aabb.surface::<D>() * f64::from(count.div_ceil(4) as u32);
    let mut after = *bins;
    for cut in (1..BINS - 1).rev() {
        after[cut] = add(after[cut], after[cut + 1]);
    }
    let (mut before, mut best) = (bins[0], (f64::INFINITY, 0));
    for cut in 1..BINS {
        // An empty group's cost is infinity times zero, which is never less.
        let total = cost(before) + cost(after[cut]);
        best = core::hint::select_unpredictable(total < best.0, (total, cut), best);
        before = add(before, bins[cut]);
    }
    best.1
}
