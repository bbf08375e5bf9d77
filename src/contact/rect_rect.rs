//! Two rectangles: the separating-axis test, and the ends of the stretch along which they touch.
//!
//! Every step works on all four axes at once. The lanes are the first rectangle's x and y, then the second's. In each,
//! the rectangle that owns the axis is the *reference*, and the other is *incident*.

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::{Manifold, Point};
use crate::math::{D2, Pose, Quad, min};

/// The slope that rounding can give to a flush side.
const FLUSH: f32 = 1e-6;

/// Two rectangles that no axis separates by more than a margin.
#[derive(Clone, Copy, Debug)]
pub struct RectRect {
    centres: Vec4,
    halves: Vec4,
    /// The cosine and sine of each rectangle's angle.
    turns: Vec4,
    /// The incident rectangle's centre.
    offsets: Vec4,
    /// The incident rectangle's axis of the same name: its part along this axis, and along the reference's other one.
    cos: Vec4,
    sin: Vec4,
    margin: f32,
    /// The lane of least overlap.
    axis: usize,
    depth: f32,
}

/// The side of the incident rectangle that faces the reference.
struct Incident {
    /// 1 or -1: the way along the reference's side in which it gets deeper.
    downhill: Vec4,
    /// Of its angle to the reference's side, which is between 0 and 45 degrees.
    cos: Vec4,
    sin: Vec4,
    half_length: Vec4,
    /// Its distance from its rectangle's centre.
    half_thickness: Vec4,
}

impl RectRect {
    /// `None` when an axis shows a gap wider than `margin`.
    #[inline(always)]
    pub fn new(half1: Vec2, pose1: &Pose<D2>, half2: Vec2, pose2: &Pose<D2>, margin: f32) -> Option<Self> {
        let turns = Vec4::new(pose1.rotation.cos, pose1.rotation.sin, pose2.rotation.cos, pose2.rotation.sin);
        Self::from_lanes((pose1.position, pose2.position).into(), (half1, half2).into(), turns, margin)
    }

    /// The same, with the two rectangles side by side. `turns` holds the cosine and sine of each.
    #[inline(always)]
    pub fn from_lanes(centres: Vec4, halves: Vec4, turns: Vec4, margin: f32) -> Option<Self> {
        let apart = centres.zwxy() - centres;
        let offsets = apart * turns.xxzz() + apart.yxwz() * Vec4::new(1.0, -1.0, 1.0, -1.0) * turns.yyww();
        let (alike, unlike) = (turns * turns.zwxy(), turns * turns.wzyx());
        let (cos, sin) = (alike + alike.yxwz(), unlike - unlike.yxwz());

        let depths = (halves + halves.zwxy() * cos.abs()) + (halves.wzyx() * sin.abs() - offsets.abs());
        if depths.cmplt(Vec4::splat(-margin)).any() {
            return None;
        }
        let least = depths.least();
        let axis = depths.cmpeq(least).bitmask().trailing_zeros() as usize % 4;
        Some(Self { centres, halves, turns, offsets, cos, sin, margin, axis, depth: least.x })
    }

    /// The least overlap along any axis. It is negative across a gap, which may be wider than it says.
    #[inline(always)]
    pub fn depth(&self) -> f32 {
        self.depth
    }

    /// Whether three or four of the incident rectangle's corners are behind the side of least overlap.
    #[inline(always)]
    pub fn is_too_deep(&self) -> bool {
        let side = self.incident();
        let third_corner = (side.half_thickness * side.cos - side.half_length * side.sin).abs();
        (self.halves - self.offsets.abs()).cmpgt(third_corner).bitmask() >> self.axis & 1 != 0
    }

    #[inline(always)]
    fn incident(&self) -> Incident {
        let (cos, sin) = (self.cos.abs(), self.sin.abs());
        let (same_axis, other_axis, aligned) = (self.halves.zwxy(), self.halves.wzyx(), cos.cmpge(sin));
        Incident {
            downhill: (self.offsets * (self.cos * self.sin * (cos - sin))).sign(),
            cos: cos.upper(sin),
            sin: cos.lower(sin),
            half_length: Vec4::select(aligned, other_axis, same_axis),
            half_thickness: Vec4::select(aligned, same_axis, other_axis),
        }
    }

    /// The normal, both ends of the incident side's stretch along the reference's side, deeper first, and how many of
    /// them are contacts. That is 0 only across a gap between corners.
    #[inline(always)]
    pub fn contact(&self) -> (Vec2, [Point<D2>; 2], usize) {
        let pick = |lanes: Vec4| lanes.to_array()[self.axis % 4];
        let side = self.incident();
        let middle = self.offsets.yxwz() * side.downhill - side.half_thickness * side.sin;
        let middle_depth = (self.halves - self.offsets.abs()) + side.half_thickness * side.cos;
        let (reach, limit, slope) = (side.half_length * side.cos, self.halves.yxwz(), side.sin / side.cos);
        let places = [(middle + reach).lower(limit), (middle - reach).upper(-limit)].map(pick);
        let steps = [reach.lower(limit - middle), (-reach).upper(-limit - middle)];
        let depths = steps.map(|step| pick(middle_depth + step * slope));

        let (axes_x, axes_y) = (self.turns * Vec4::new(1.0, -1.0, 1.0, -1.0), self.turns.yxwz());
        let outward = Vec2::new(pick(axes_x), pick(axes_y)) * pick(self.offsets.sign());
        let along = Vec2::new(pick(axes_x.yxwz()), pick(axes_y.yxwz())) * pick(side.downhill);
        let normal = outward * pick(Vec4::new(-1.0, -1.0, 1.0, 1.0));
        let centre = Vec2::new(pick(self.centres.xxzz()), pick(self.centres.yyww()));
        let (face, to_first) = (outward * pick(self.halves), normal * pick(Vec4::new(0.0, 0.0, -1.0, -1.0)));
        let (sides, anticlockwise) = (self.side_ids(), u32::from(normal.perp_dot(along) > 0.0));
        let point = |end: usize| {
            let (first, depth) = (face + along * places[end] + to_first * depths[end], depths[end]);
            let id = sides << 1 | (anticlockwise ^ end as u32);
            Point { first: centre + first, second: centre + (first + normal * depth), depth, id }
        };

        let span = places[0] - places[1];
        let deeper = (self.depth >= 0.0) | ((span >= 0.0) & (depths[0] >= -self.margin));
        let shallower = (span > 0.0) & (depths[1] >= min(depths[0], -self.margin) - FLUSH * span);
        (normal, [point(0), point(1)], usize::from(deeper) + usize::from(deeper & shallower))
    }

    /// Names the side of each rectangle that touches, in two bits each, whichever of them is the reference.
    #[inline(always)]
    fn side_ids(&self) -> u32 {
        let bit = |mask: u32| mask >> self.axis & 1;
        let (axis, negative) = (self.axis as u32 & 1, bit(self.offsets.is_negative_bitmask()));
        let aligned = self.cos.abs().cmpge(self.sin.abs());
        let reversed = bit(Vec4::select(aligned, -self.cos, self.sin).is_negative_bitmask());
        let reference = axis << 1 | negative;
        let incident = (axis ^ bit((!aligned).bitmask())) << 1 | (negative ^ reversed);
        if self.axis < 2 { reference << 2 | incident } else { incident << 2 | reference }
    }

    /// The contact as a manifold. `None` only across a gap between corners.
    #[inline(always)]
    pub fn manifold(&self) -> Option<Manifold<D2>> {
        let (normal, points, count) = self.contact();
        let mut manifold = Manifold::new(normal);
        points.into_iter().take(count).for_each(|point| manifold.push(point));
        (count > 0).then_some(manifold)
    }
}
