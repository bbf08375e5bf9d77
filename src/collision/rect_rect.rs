//! Two rectangles: the separating-axis test, and the ends of the stretch along which they touch.
//! The method is that of Erin Catto, "Contact Manifolds" (GDC 2007).
//!
//! Every step works on all four axes at once. The lanes are the first rectangle's x and y, then the second's. In each,
//! the rectangle that owns the axis is the *reference*, and the other is *incident*.

use glam::{BVec4A, Vec2, Vec4, Vec4Swizzles};

use super::box_box::normal_and_step;
use super::{Manifold, Point};
use crate::math::{D2, Pose, Quad};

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
    /// The overlap.
    depths: Vec4,
    /// The lane of least overlap.
    axis: usize,
}

/// The part of the incident rectangle's nearest side that is opposite the reference's side.
struct Stretch {
    /// 1 or -1: the way along the reference's side in which it gets deeper.
    downhill: Vec4,
    /// Its two ends, the deeper first, measured that way from the middle of the reference's side.
    places: [Vec4; 2],
    depths: [Vec4; 2],
    /// Whether there is such a part at all.
    exists: BVec4A,
}

impl RectRect {
    /// Fails with the gap along an axis, if one is wider than `margin`.
    #[inline(always)]
    pub fn new(half1: Vec2, pose1: &Pose<D2>, half2: Vec2, pose2: &Pose<D2>, margin: f32) -> Result<Self, f32> {
        let turns = Vec4::new(pose1.rotation.cos, pose1.rotation.sin, pose2.rotation.cos, pose2.rotation.sin);
        Self::from_lanes((pose1.position, pose2.position).into(), (half1, half2).into(), turns, margin)
    }

    /// The same, with the two rectangles side by side. `turns` holds the cosine and sine of each.
    #[inline(always)]
    pub fn from_lanes(centres: Vec4, halves: Vec4, turns: Vec4, margin: f32) -> Result<Self, f32> {
        let apart = centres.zwxy() - centres;
        let offsets = apart * turns.xxzz() + apart.yxwz() * Vec4::new(1.0, -1.0, 1.0, -1.0) * turns.yyww();
        let (alike, unlike) = (turns * turns.zwxy(), turns * turns.wzyx());
        let (cos, sin) = (alike + alike.yxwz(), unlike - unlike.yxwz());

        let depths = (halves + halves.zwxy() * cos.abs()) + (halves.wzyx() * sin.abs() - offsets.abs());
        if depths.cmplt(Vec4::splat(-margin)).any() {
            return Err(-depths.reduce_min().x);
        }
        Ok(Self { centres, halves, turns, offsets, cos, sin, margin, depths, axis: depths.min_lane() })
    }

    /// The least overlap along any axis. It is negative across a gap, which may be wider than it says.
    #[inline(always)]
    pub fn depth(&self) -> f32 {
        self.depths.to_array()[self.axis % 4]
    }

    /// Whether three or four of the incident rectangle's corners are behind the side of least overlap.
    #[inline(always)]
    pub fn is_too_deep(&self) -> bool {
        let third_corner = (self.halves.zwxy() * self.cos.abs() - self.halves.wzyx() * self.sin.abs()).abs();
        (self.halves - self.offsets.abs()).cmpgt(third_corner).bitmask() >> self.axis & 1 != 0
    }

    #[inline(always)]
    fn stretch(&self) -> Stretch {
        let (cos, sin, limit) = (self.cos.abs(), self.sin.abs(), self.halves.yxwz());
        // The nearest side runs uphill from the deepest corner, along whichever axis is less steep.
        let (sense, flip) = ((self.offsets * (self.cos * self.sin)).sign(), (cos - sin).sign());
        let reaches = [self.halves.wzyx() * cos, self.halves.zwxy() * sin];
        let corner = (self.offsets.yxwz() * sense + (reaches[0] - reaches[1])) * flip;
        let far_end = corner - Vec4::select(cos.cmpge(sin), reaches[0], reaches[1]) * 2.0;
        let (places, slope) =
            ([corner.simd_min(limit), far_end.simd_max(-limit)], cos.simd_min(sin) / cos.simd_max(sin));
        let depths = [self.depths - (corner - places[0]) * slope, self.depths - (corner - places[1]) * slope];
        Stretch { downhill: sense * flip, places, depths, exists: places[0].cmpge(places[1]) }
    }

    /// The normal, the two ends of the stretch along which the sides meet, deeper first, and how many of them are
    /// contacts. That is 0 only across a gap between corners.
    #[inline(always)]
    pub fn contact(&self) -> (Vec2, [Point<D2>; 2], usize) {
        let Stretch { downhill, places, depths, exists } = self.stretch();
        let (span, floor) = (places[0] - places[1], Vec4::splat(-self.margin));
        let deeper = self.depths.cmpge(Vec4::ZERO) | (exists & depths[0].cmpge(floor));
        let shallower = deeper & span.cmpgt(Vec4::ZERO) & depths[1].cmpge(depths[0].simd_min(floor) - span * FLUSH);
        let count = (deeper.bitmask() >> self.axis & 1) + (shallower.bitmask() >> self.axis & 1);

        // From here on the lanes are x and y of the deeper end, then those of the other.
        let (lane, owner) = (self.axis % 4, self.axis / 2 % 2);
        let pick = |lanes: Vec4| lanes.to_array()[lane];
        let ends = |pair: [Vec4; 2]| Vec4::new(pick(pair[0]), pick(pair[0]), pick(pair[1]), pick(pair[1]));
        let square = self.turns.yxwz() * Vec4::new(-1.0, 1.0, -1.0, 1.0);
        let pairs = [self.turns.to_array(), square.to_array(), self.centres.to_array()];
        let owners = |row: usize| Vec4::from((Vec2::from_slice(&pairs[row][2 * owner..]), Vec2::ZERO)).xyxy();
        let (outward, along) = (owners(lane % 2) * pick(self.offsets.sign()), owners(1 - lane % 2) * pick(downhill));
        let (normal, to_first) = normal_and_step(outward, owner);
        let (middle, aside, depths) = (owners(2) + outward * pick(self.halves), along * ends(places), ends(depths));
        let (first, second) = (middle + (aside + to_first * depths), middle + (aside + (to_first + normal) * depths));

        let id = self.side_ids() << 1 | u32::from(normal.xy().perp_dot(along.xy()) > 0.0);
        let points = [
            Point { first: first.xy(), second: second.xy(), depth: depths.x, id },
            Point { first: first.zw(), second: second.zw(), depth: depths.z, id: id ^ 1 },
        ];
        (normal.xy(), points, count as usize)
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
