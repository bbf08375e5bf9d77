//! Boxes that are apart, and nearest where a corner of one faces a corner or an edge of the other.

use super::axes::{BoxPairW, ObbW, to_local};
use super::edge;
use super::point::PointContact;
use crate::collision::wide::PointW;
use crate::collision::wide::balls::{beyond, direction_or};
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

/// The contact at the corner that is nearest to the other box. It keeps `best_axis` as its normal unless the way to
/// that corner parts the boxes better, so its gap is never more than their distance.
#[inline(always)]
pub fn contact<F: Lanes>(pair: &BoxPairW<F>, best_axis: Vec3W<F>) -> PointContact<F> {
    let ([first, second], c) = (&pair.boxes, &pair.cosines);
    let mut spans = [[Vec3W::zero(); 3]; 2];
    for k in 0..3 {
        spans[0][k] = Vec3W { x: c[k][0], y: c[k][1], z: c[k][2] } * first[k].half;
        spans[1][k] = Vec3W { x: c[0][k], y: c[1][k], z: c[2][k] } * second[k].half;
    }
    let of_first = nearest_corner(pair.along[1], spans[0], halves(second));
    let of_second = nearest_corner(-pair.along[0], spans[1], halves(first));
    let on_second = of_second.distance_squared.simd_lt(of_first.distance_squared);
    let (corner, other) = (select(on_second, of_second, of_first), select(on_second, *first, *second));
    let (place, across) = (to_world(&other, corner.place), to_world(&other, beyond(corner.place, halves(&other))));

    let (direction, _) = direction_or(select(on_second, -across, across), best_axis);
    let (new_gap, old_gap) = (gap_along(pair, direction), gap_along(pair, best_axis));
    PointContact {
        normal: select(new_gap.simd_gt(old_gap), direction, best_axis),
        point: PointW { anchor: place - select(on_second, across, pair.offset), separation: new_gap.simd_max(old_gap) },
        id: corner.number + F::select(on_second, F::splat(edge::IDS + 8.0), F::splat(edge::IDS)),
    }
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
