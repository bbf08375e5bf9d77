//! Where a parallelogram overlaps a rectangle.
//!
//! Each side of the overlap is part of one of the eight sides of the two, and each corner starts one side when they
//! are walked anticlockwise. So clipping every side to the other figure gives every corner, each in a fixed place, with
//! no list that grows.

use crate::math::{Linear, Vec2W};
use crate::simd::{Lanes, Record, record, select};

/// A side that drifts less than this for each unit of its length is parallel to a bound. Its inverse times a length
/// still fits in a float.
const MIN_DRIFT: f32 = 1e-12;

/// A slope too slight to matter, along no side of a level box. On a level face it picks a true corner as the deepest,
/// and the same one each time.
const TIE_BREAK: [f32; 2] = [1.7e-5, 1.1e-5];

/// The points `centre + s * u + t * v`, with `s` and `t` within `half`. `v` is anticlockwise from `u`.
pub struct Parallelogram<F: Lanes> {
    /// The middle.
    pub centre: Vec2W<F>,
    /// The direction of two sides.
    pub u: Vec2W<F>,
    /// The direction of the other two.
    pub v: Vec2W<F>,
    /// How far `s` and `t` go.
    pub half: Vec2W<F>,
}

impl<F: Lanes> Parallelogram<F> {
    /// For each side, `s` and `t` where it enters the rectangle within `bounds` of the origin, and whether it does.
    #[inline(always)]
    fn entries(&self, bounds: Vec2W<F>) -> [(Vec2W<F>, F::Mask); 4] {
        let Self { centre, u, v, half } = *self;
        let (per_u, per_v) = (inverse(u), inverse(v));
        let bottom = entry(centre - v * half.y, per_u, half.x, bounds);
        let right = entry(centre + u * half.x, per_v, half.y, bounds);
        let top = entry(centre + v * half.y, -per_u, half.x, bounds);
        let left = entry(centre - u * half.x, -per_v, half.y, bounds);
        [
            (Vec2W { x: bottom.0, y: -half.y }, bottom.1),
            (Vec2W { x: half.x, y: right.0 }, right.1),
            (Vec2W { x: -top.0, y: half.y }, top.1),
            (Vec2W { x: -half.x, y: -left.0 }, left.1),
        ]
    }
}

#[inline(always)]
fn inverse<F: Lanes>(direction: Vec2W<F>) -> Vec2W<F> {
    direction.map(
        #[inline(always)]
        |drift| (F::splat(1.0) / drift.abs().simd_max(F::splat(MIN_DRIFT))).copysign(drift),
    )
}

/// How far past its `middle` a side enters the bounds, and whether it does, after Liang and Barsky.
#[inline(always)]
fn entry<F: Lanes>(middle: Vec2W<F>, inverse: Vec2W<F>, half: F, bounds: Vec2W<F>) -> (F, F::Mask) {
    let past = Vec2W { x: middle.x * inverse.x, y: middle.y * inverse.y };
    let width = Vec2W { x: bounds.x * inverse.x.abs(), y: bounds.y * inverse.y.abs() };
    let before = (width.x + past.x).simd_min(width.y + past.y).simd_min(half);
    let after = (width.x - past.x).simd_min(width.y - past.y).simd_min(half);
    (-before, (-before).simd_le(after))
}

record! {
    /// A corner of the overlap.
    pub struct ClipVertex<F> {
        /// Where it is.
        pub place: Vec2W<F>,
        /// The side that it starts: 0 to 3 of the parallelogram, or 4 to 7 of the rectangle.
        pub side: F,
    }
}

/// The corners of the overlap, some of them perhaps twice.
pub struct ClippedFace<F: Lanes> {
    places: [Vec2W<F>; 8],
    present: [F::Mask; 8],
}

impl<F: Lanes> ClippedFace<F> {
    /// The overlap with the rectangle within `half` of the origin. Each figure is grown by `slack` while it clips the
    /// other, so that rounding cannot lose both of two sides that coincide.
    #[inline(always)]
    pub fn new(figure: &Parallelogram<F>, half: Vec2W<F>, slack: F) -> Self {
        let Parallelogram { centre, u, v, .. } = *figure;
        let slack = Vec2W { x: slack, y: slack };
        // The rectangle as the parallelogram sees it, with every length times the area between u and v.
        let rectangle = Parallelogram {
            centre: Vec2W { x: v.cross(centre), y: centre.cross(u) },
            u: Vec2W { x: v.y, y: -u.y },
            v: Vec2W { x: -v.x, y: u.x },
            half,
        };
        let (own, other) = (figure.entries(half + slack), rectangle.entries(figure.half * u.cross(v) + slack));
        let mut overlap = Self { places: [Vec2W::zero(); 8], present: [own[0].1; 8] };
        for k in 0..4 {
            (overlap.places[k], overlap.present[k]) = (centre + u * own[k].0.x + v * own[k].0.y, own[k].1);
            (overlap.places[k + 4], overlap.present[k + 4]) = other[k];
        }
        overlap
    }

    /// The lowest corner on ground of this `slope`, and whether there is any corner.
    #[inline(always)]
    pub fn lowest(&self, slope: Vec2W<F>) -> (ClipVertex<F>, F::Mask) {
        let downhill = -Vec2W { x: slope.x + TIE_BREAK[0], y: slope.y + TIE_BREAK[1] };
        let none = F::splat(f32::MIN);
        let (mut lowest, mut most) = (ClipVertex::zero(), none);
        for k in 0..8 {
            let score = F::select(self.present[k], downhill.dot(self.places[k]), none);
            lowest =
                select(score.simd_gt(most), ClipVertex { place: self.places[k], side: F::splat(k as f32) }, lowest);
            most = score.simd_max(most);
        }
        (lowest, most.simd_gt(none))
    }

    /// The offsets from `origin` of the corners that are at most `rise` above it, on ground of this `slope`. Any other
    /// corner gets an offset of zero.
    #[inline(always)]
    pub fn offsets(&self, origin: Vec2W<F>, slope: Vec2W<F>, rise: F) -> [Vec2W<F>; 8] {
        let mut offsets = [Vec2W::zero(); 8];
        for (k, offset) in offsets.iter_mut().enumerate() {
            let whole = self.places[k] - origin;
            *offset = select(self.present[k] & slope.dot(whole).simd_le(rise), whole, Vec2W::zero());
        }
        offsets
    }
}
