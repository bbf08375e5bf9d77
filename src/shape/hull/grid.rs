//! A cloud on a grid of integers, where the side of a plane that a point lies on has an exact answer.

use glam::DVec3;

use crate::error::{Error, Result, require};
use crate::math::{clamp, max, min};
use crate::memory::Buffer;

/// Detail smaller than this many grid steps is put down to rounding in the input.
pub const TOLERANCE: f64 = 256.0;

/// The tolerance along an axis, as a share of the greatest coordinate there: four to eight units in the last place.
const ROUNDING: f64 = 1.0 / (1 << 21) as f64;

/// The tolerance is at most this share of the cloud's width, so that a cloud far from the origin keeps its shape.
const COARSEST: f64 = 1.0 / (1 << 12) as f64;

/// A point of the cloud.
#[derive(Clone, Copy, Debug)]
pub struct GridPoint {
    /// From 0 to 2³⁰, so that a cross product of two differences fits in 64 bits.
    pub at: [i32; 3],
    /// The index of the point in the input.
    pub source: u32,
}

impl GridPoint {
    /// The place on the grid.
    #[inline]
    pub fn place(&self) -> DVec3 {
        DVec3::from(self.at.map(f64::from))
    }

    /// The vector to `other`.
    #[inline]
    pub fn to(&self, other: &Self) -> [i64; 3] {
        [0, 1, 2].map(|k| i64::from(other.at[k] - self.at[k]))
    }

    /// The normal of the triangle from here through `b` and `c`. Its length is twice the area.
    #[inline]
    pub fn normal(&self, b: &Self, c: &Self) -> [i64; 3] {
        let (u, v) = (self.to(b), self.to(c));
        [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
    }

    /// Whether the segment from `a` to `b` passes within the tolerance.
    pub fn is_near(&self, a: &Self, b: &Self) -> bool {
        let (along, arm) = (b.place() - a.place(), self.place() - a.place());
        let share = clamp(arm.dot(along) / along.length_squared(), 0.0, 1.0);
        (arm - along * share).length_squared() <= TOLERANCE * TOLERANCE
    }
}

/// An exact vector, rounded.
#[inline]
pub fn rounded(vector: [i64; 3]) -> DVec3 {
    DVec3::from(vector.map(|x| x as f64))
}

/// The distinct sites of a cloud.
pub struct Grid {
    /// Sorted, so the order of the input leaves no trace.
    pub sites: Buffer<GridPoint>,
    /// Steps to a unit of length. Each axis has its own, so a thin plate that lies along the axes keeps its thickness.
    pub density: DVec3,
}

impl Grid {
    /// The grid for `count` points that span the first `axes` axes.
    pub fn new(axes: usize, count: usize, point: &dyn Fn(usize) -> DVec3) -> Result<Self> {
        require(count > axes, Error::Degenerate)?;
        let each = |a: DVec3, b: DVec3, pick: fn(f64, f64) -> f64| DVec3::from([0, 1, 2].map(|k| pick(a[k], b[k])));
        let (lower, upper) = (1..count)
            .map(point)
            .fold((point(0), point(0)), |(lower, upper), p| (each(lower, p, min), each(upper, p, max)));
        let width = upper - lower;
        let widest = max(max(width.x, width.y), width.z);
        let mut density = DVec3::ZERO;
        for k in 0..axes {
            require(width[k] > 0.0, Error::Degenerate)?;
            density[k] = TOLERANCE / min(max(upper[k], -lower[k]) * ROUNDING, widest * COARSEST);
        }

        let site = |i: usize| GridPoint {
            at: ((point(i) - lower) * density).to_array().map(|x| (x + 0.5) as i32),
            source: i as u32,
        };
        let mut sites = Buffer::collect((0..count).map(site))?;
        let bits = |site: &GridPoint| point(site.source as usize).to_array().map(f64::to_bits);
        // Ties are rare, and the sort has many copies of its comparison.
        let break_tie = core::convert::identity(
            #[inline(never)]
            |a: &GridPoint, b: &GridPoint| bits(a).cmp(&bits(b)),
        );
        sites.sort_unstable_by(|a, b| a.at.cmp(&b.at).then_with(|| break_tie(a, b)));
        let mut last = None;
        sites.retain(|site| last.replace(site.at) != Some(site.at));
        Ok(Self { sites, density })
    }
}
