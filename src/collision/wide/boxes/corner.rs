//! Boxes that are apart, and nearest where a corner of one faces a corner or an edge of the other.

use super::axes::{Block, Pair, seen_from};
use super::{Single, edge};
use crate::collision::wide::PointW;
use crate::collision::wide::balls::{beyond, direction_or};
use crate::math::{Linear, Vec3W};
use crate::simd::{Lanes, Record, record, select};

record! {
    /// A corner of one box, in the other's frame.
    struct Corner<F> {
        place: Vec3W<F>,
        distance_squared: F,
        number: F,
    }
}

/// The contact at the corner that is nearest to the other box. It keeps `best_axis` as its normal unless the way to
/// that corner parts the boxes better, so its gap is never more than their distance.
#[inline(always)]
pub fn contact<F: Lanes>(pair: &Pair<F>, best_axis: Vec3W<F>) -> Single<F> {
    let ([first, second], c) = (&pair.blocks, &pair.cosines);
    let mut spans = [[Vec3W::zero(); 3]; 2];
    for k in 0..3 {
        spans[0][k] = Vec3W { x: c[k][0], y: c[k][1], z: c[k][2] } * first[k].half;
        spans[1][k] = Vec3W { x: c[0][k], y: c[1][k], z: c[2][k] } * second[k].half;
    }
    let of_first = nearest_corner(pair.along[1], spans[0], halves(second));
    let of_second = nearest_corner(-pair.along[0], spans[1], halves(first));
    let on_second = of_second.distance_squared.simd_lt(of_first.distance_squared);
    let (corner, other) = (select(on_second, of_second, of_first), select(on_second, *first, *second));
    let (place, across) = (placed(&other, corner.place), placed(&other, beyond(corner.place, halves(&other))));

    let (direction, _) = direction_or(select(on_second, -across, across), best_axis);
    let (new_gap, old_gap) = (gap_along(pair, direction), gap_along(pair, best_axis));
    Single {
        normal: select(new_gap.simd_gt(old_gap), direction, best_axis),
        touch: PointW { anchor: place - select(on_second, across, pair.offset), separation: new_gap.simd_max(old_gap) },
        id: corner.number + F::select(on_second, F::splat(edge::IDS + 8.0), F::splat(edge::IDS)),
    }
}

/// Of the corners `centre ± x ± y ± z`, the one nearest to the box within `half` of the origin.
#[inline(always)]
fn nearest_corner<F: Lanes>(centre: Vec3W<F>, [x, y, z]: [Vec3W<F>; 3], half: Vec3W<F>) -> Corner<F> {
    let mut best = Corner { place: centre, distance_squared: F::splat(f32::MAX), number: F::zero() };
    let mut number = F::zero();
    for middle in &[centre - x - y, centre - x + y, centre + x - y, centre + x + y] {
        for &place in &[*middle - z, *middle + z] {
            let across = beyond(place, half);
            let corner = Corner { place, distance_squared: across.dot(across), number };
            best = select(corner.distance_squared.simd_lt(best.distance_squared), corner, best);
            number = number + 1.0;
        }
    }
    best
}

#[inline(always)]
fn gap_along<F: Lanes>(pair: &Pair<F>, normal: Vec3W<F>) -> F {
    normal.dot(pair.offset) - reach(&pair.blocks[0], normal) - reach(&pair.blocks[1], normal)
}

#[inline(always)]
fn reach<F: Lanes>(block: &Block<F>, direction: Vec3W<F>) -> F {
    let Vec3W { x, y, z } = seen_from(block, direction);
    halves(block).dot(Vec3W { x: x.abs(), y: y.abs(), z: z.abs() })
}

#[inline(always)]
fn halves<F: Lanes>([x, y, z]: &Block<F>) -> Vec3W<F> {
    Vec3W { x: x.half, y: y.half, z: z.half }
}

/// Takes a vector from a box's frame to the outer axes.
#[inline(always)]
fn placed<F: Lanes>([x, y, z]: &Block<F>, vector: Vec3W<F>) -> Vec3W<F> {
    x.axis * vector.x + y.axis * vector.y + z.axis * vector.z
}
