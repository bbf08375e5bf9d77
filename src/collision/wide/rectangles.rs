//! Two rectangles: the separating-axis test, then the incident side clipped to the reference side, after Erin Catto,
//! "Contact Manifolds" (GDC 2007).

use super::balls::{beyond, direction_or};
use super::tolerance::Tolerance;
use super::{ManifoldW, PointW, PrimitiveW};
use crate::math::{D2, Dimension, Linear, Vec2W};
use crate::simd::{Lanes, Lookahead, Mask, Record, record, select};

record! {
    /// A rectangle, seen from one of its sides.
    struct Side<F> {
        /// The side's outward normal.
        normal: Vec2W<F>,
        /// The half extents along the normal, and along the side.
        half: Vec2W<F>,
        /// From 0 to 3.
        id: F,
    }
}

impl<F: Lanes> Side<F> {
    /// The side across the y axis if `across_y`, or else the x axis, that faces the way of `toward` in the rectangle's
    /// own frame.
    #[inline(always)]
    fn of(rectangle: &PrimitiveW<D2, F>, across_y: F::Mask, toward: Vec2W<F>) -> Self {
        let (x_axis, half) = (Vec2W { x: rectangle.rotation.cos, y: rectangle.rotation.sin }, rectangle.half);
        let x_side = Self { normal: x_axis, half, id: F::splat(1.0) };
        let y_side = Self { normal: x_axis.perp(), half: Vec2W { x: half.y, y: half.x }, id: F::splat(2.0) };
        let side = select(across_y, y_side, x_side);
        let sign = F::splat(1.0).copysign(F::select(across_y, toward.y, toward.x));
        Self { normal: side.normal * sign, half: side.half, id: side.id - sign }
    }

    /// A vector in the frame whose x axis is the normal.
    #[inline(always)]
    fn local(&self, vector: Vec2W<F>) -> Vec2W<F> {
        Vec2W { x: self.normal.dot(vector), y: self.normal.cross(vector) }
    }

    /// Undoes [`Self::local`].
    #[inline(always)]
    fn world(&self, vector: Vec2W<F>) -> Vec2W<F> {
        self.normal * vector.x + self.normal.perp() * vector.y
    }
}

/// The contact of two rectangles.
#[inline(always)]
pub fn collide<F: Lanes>(
    first: &PrimitiveW<D2, F>,
    second: &PrimitiveW<D2, F>,
    margin: F,
    ahead: &mut Lookahead,
) -> ManifoldW<D2, F> {
    let offset = first.position - second.position;
    let tolerance = Tolerance::new(first.half, second.half, offset);
    let limit = margin + tolerance.rounding;
    let (first_side, first_gap) = best_side(first, second, -offset);
    let (second_side, second_gap) = best_side(second, first, offset);
    let near = first_gap.simd_max(second_gap).simd_le(limit);
    ahead.advance::<F>();
    if !near.any() {
        return ManifoldW::zero();
    }

    // From here on, the frame is that of the reference side, whose normal points at the other rectangle.
    let on_second = second_gap.simd_gt(first_gap + tolerance.preference);
    let (reference, gap) = (select(on_second, second_side, first_side), F::select(on_second, second_gap, first_gap));
    let other = select(on_second, *first, *second);
    let facing = D2::inverse_rotate_w(other.rotation, -reference.normal);
    let incident = Side::of(&other, facing.y.abs().simd_gt(facing.x.abs()), facing);
    let inward = reference.local(incident.normal);
    let middle = reference.local(select(on_second, offset, -offset)) + inward * incident.half.x;
    let span = -inward.perp() * incident.half.y;
    let ends = [middle - span, middle + span];

    // The incident side runs up the y axis, and leans from it by 45 degrees at most.
    let (low, high) = (ends[0].y.simd_max(-reference.half.y), ends[1].y.simd_min(reference.half.y));
    let slope = -inward.y / inward.x;
    let high_is_deeper = slope.simd_lt(F::zero());
    let places = [F::select(high_is_deeper, high, low), F::select(high_is_deeper, low, high)];
    let height = middle.x - reference.half.x;
    let gaps = [height + (places[0] - middle.y) * slope, height + (places[1] - middle.y) * slope];
    // Where the reference side shows no gap, the rectangles overlap or all but touch, and no corner gives a sure normal.
    let on_side = gap.simd_le(F::zero()) | (low.simd_le(high + tolerance.rounding) & tolerance.confirms(gaps[0], gap));

    let sides = (reference.id * 4.0 + incident.id) * 2.0 + F::select(on_second, F::splat(32.0), F::zero());
    let end = F::select(high_is_deeper, F::splat(1.0), F::zero());
    let mut nearest = ClosestFeature {
        point: Vec2W { x: reference.half.x, y: places[0] },
        direction: Vec2W { x: F::splat(1.0), y: F::zero() },
        gap: gaps[0],
        id: end,
    };
    ahead.advance::<F>();
    let mut touching = near;
    if (near & !on_side).any() {
        nearest = select(on_side, nearest, ClosestFeature::corner(ends, reference.half, nearest.direction));
        touching = near & (on_side | nearest.gap.simd_le(limit));
    }

    let outward = reference.world(nearest.direction);
    let (normal, point) = (select(on_second, outward, -outward), reference.world(nearest.point));
    let deepest = touch(on_second, point, nearest.gap, normal, offset);
    let mut contacts = ManifoldW::single(touching, normal, offset, deepest, sides + nearest.id);
    let room = near & on_side & gaps[1].simd_le(limit) & (high - low).simd_gt(tolerance.merging());
    let point = reference.world(Vec2W { x: reference.half.x, y: places[1] });
    contacts.add(1, room, touch(on_second, point, gaps[1], normal, offset), sides - end + 1.0);
    contacts
}

/// The side of `own` that `other` is furthest beyond, and how far. `offset` leads to the other's centre.
#[inline(always)]
fn best_side<F: Lanes>(own: &PrimitiveW<D2, F>, other: &PrimitiveW<D2, F>, offset: Vec2W<F>) -> (Side<F>, F) {
    let centre = D2::inverse_rotate_w(own.rotation, offset);
    let reach = own.half + D2::rotate_extents_w(own.rotation.inverse() * other.rotation, other.half);
    let (x_gap, y_gap) = (centre.x.abs() - reach.x, centre.y.abs() - reach.y);
    (Side::of(own, y_gap.simd_gt(x_gap), centre), y_gap.simd_max(x_gap))
}

record! {
    /// Where the reference rectangle is nearest to the other, in the frame of its side.
    struct ClosestFeature<F> {
        point: Vec2W<F>,
        direction: Vec2W<F>,
        gap: F,
        /// Which end of the incident side it faces.
        id: F,
    }
}

impl<F: Lanes> ClosestFeature<F> {
    /// For rectangles that are apart, corner to corner. One of the corners is an end of the incident side.
    #[inline(always)]
    fn corner(ends: [Vec2W<F>; 2], half: Vec2W<F>, outward: Vec2W<F>) -> Self {
        let (low, high) = (beyond(ends[0], half), beyond(ends[1], half));
        let high_is_nearer = high.dot(high).simd_lt(low.dot(low));
        let (end, across) = (select(high_is_nearer, ends[1], ends[0]), select(high_is_nearer, high, low));
        let (direction, gap) = direction_or(across, outward);
        Self { point: end - across, direction, gap, id: F::select(high_is_nearer, F::splat(1.0), F::zero()) }
    }
}

/// The contact at the end of `arm`, which leads from the reference rectangle's centre to its surface.
#[inline(always)]
fn touch<F: Lanes>(on_second: F::Mask, arm: Vec2W<F>, gap: F, normal: Vec2W<F>, offset: Vec2W<F>) -> PointW<D2, F> {
    PointW { anchor: select(on_second, arm - offset + normal * gap, arm), separation: gap }
}
