//! Boxes that are apart, and nearest where a corner of one faces a corner or an edge of the other.

use super::axes::{BoxPairW, ObbW, to_local};
use super::edge;
use super::point::PointContact;
use crate::collision::wide::PointW;
use crate::collision::wide::balls::{beyond, direction_or};
use crate::collision::wide::tolerance::Tolerance;
use crate::math::{Linear, Vec3W};
use crate::simd::{Lanes, Record, record, select};

record! {
    /// A corner of one box, in the other's frame.
    struct BoxVertex<F> {
        place: Vec3W<F>,
        distance_squared: F,
        number: F,
    }
}

/// The contact at the corner that is nearest to the other box, and that corner's distance.
///
/// The normal is the way to the corner, unless `best_axis` parts the boxes clearly better. The separation is the distance
/// if the gap along the normal confirms it, and otherwise that gap.
#[inline(always)]
pub fn contact<F: Lanes>(pair: &BoxPairW<F>, best_axis: Vec3W<F>, tolerance: &Tolerance<F>) -> (PointContact<F>, F) {
    let ([first, second], c) = (&pair.boxes, &pair.cosines);
    let mut spans = [[Vec3W::zero(); 3]; 2];
    for k in 0..3 {
        spans[0][k] = Vec3W { x: c[k][0], y: c[k][1], z: c[k][2] } * first[k].half;
        spans[1][k] = Vec3W { x: c[0][k], y: c[1][k], z: c[2][k] } * second[k].half;
    }
    let of_first = nearest_corner(pair.along[1], spans[0], halves(second));
    let of_second = nearest_corner(-pair.along[0], spans[1], halves(first));
    let (own, other) =
        (candidate(pair, second, of_first, 1.0, best_axis), candidate(pair, first, of_second, -1.0, best_axis));
    // Distances tie long before directions do, so take the corner whose direction comes nearer to confirming its distance.
    let on_second = (other.distance - other.gap).simd_lt(own.distance - own.gap);
    let CornerContact { place, across, direction, distance, gap: new_gap, number } = select(on_second, other, own);
    let old_gap = gap_along(pair, best_axis);
    let gap = new_gap.simd_max(old_gap);
    let separation = F::select(tolerance.confirms(distance, gap), distance, gap);
    let contact = PointContact {
        normal: select(tolerance.confirms(old_gap, new_gap), direction, best_axis),
        point: PointW { anchor: place - select(on_second, across, pair.offset), separation },
        id: number + F::select(on_second, F::splat(edge::IDS + 8.0), F::splat(edge::IDS)),
    };
    (contact, distance)
}

record! {
    /// A corner and the way to it from the other box, in the outer axes.
    struct CornerContact<F> {
        /// From the other box's centre.
        place: Vec3W<F>,
        /// From the other box's nearest point.
        across: Vec3W<F>,
        /// The unit vector along that, from the second box to the first.
        direction: Vec3W<F>,
        distance: F,
        /// The gap of the two boxes along the direction.
        gap: F,
        number: F,
    }
}

/// `sign` is 1 for a corner of the first box, and -1 for one of the second.
#[inline(always)]
fn candidate<F: Lanes>(
    pair: &BoxPairW<F>,
    other: &ObbW<F>,
    corner: BoxVertex<F>,
    sign: f32,
    best_axis: Vec3W<F>,
) -> CornerContact<F> {
    let (place, across) = (to_world(other, corner.place), to_world(other, beyond(corner.place, halves(other))));
    let (direction, distance) = direction_or(across * F::splat(sign), best_axis);
    CornerContact { place, across, direction, distance, gap: gap_along(pair, direction), number: corner.number }
}

/// Of the corners `centre ± x ± y ± z`, the one nearest to the box within `half` of the origin.
#[inline(always)]
fn nearest_corner<F: Lanes>(centre: Vec3W<F>, [x, y, z]: [Vec3W<F>; 3], half: Vec3W<F>) -> BoxVertex<F> {
    let mut best = BoxVertex { place: centre, distance_squared: F::splat(f32::MAX), number: F::zero() };
    let mut number = F::zero();
    for middle in &[centre - x - y, centre - x + y, centre + x - y, centre + x + y] {
        for &place in &[*middle - z, *middle + z] {
            let across = beyond(place, half);
            let corner = BoxVertex { place, distance_squared: across.dot(across), number };
            best = select(corner.distance_squared.simd_lt(best.distance_squared), corner, best);
            number = number + 1.0;
        }
    }
    best
}

#[inline(always)]
fn gap_along<F: Lanes>(pair: &BoxPairW<F>, normal: Vec3W<F>) -> F {
    normal.dot(pair.offset) - reach(&pair.boxes[0], normal) - reach(&pair.boxes[1], normal)
}

#[inline(always)]
fn reach<F: Lanes>(obb: &ObbW<F>, direction: Vec3W<F>) -> F {
    let Vec3W { x, y, z } = to_local(obb, direction);
    halves(obb).dot(Vec3W { x: x.abs(), y: y.abs(), z: z.abs() })
}

#[inline(always)]
fn halves<F: Lanes>([x, y, z]: &ObbW<F>) -> Vec3W<F> {
    Vec3W { x: x.half, y: y.half, z: z.half }
}

/// Takes a vector from a box's frame to the outer axes.
#[inline(always)]
fn to_world<F: Lanes>([x, y, z]: &ObbW<F>, vector: Vec3W<F>) -> Vec3W<F> {
    x.axis * vector.x + y.axis * vector.y + z.axis * vector.z
}
