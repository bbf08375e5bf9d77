//! An edge of each box, crossing.

use super::axes::{BoxPairW, ObbW, starting_at};
use super::face;
use super::point::PointContact;
use crate::collision::wide::PointW;
use crate::collision::wide::tolerance::{Tolerance, clamp_abs};
use crate::math::{Linear, Vec3W};
use crate::simd::Lanes;

/// How many ids the faces and the 12 × 12 pairs of edges take.
pub const IDS: f32 = face::IDS + 144.0;

/// The contact of the edges with this number, and whether they pass each other within their ends.
#[inline(always)]
pub fn contact<F: Lanes>(pair: &BoxPairW<F>, number: F, tolerance: &Tolerance<F>) -> (PointContact<F>, F::Mask) {
    let later = F::select(number.simd_lt(F::splat(6.0)), F::splat(1.0), F::splat(2.0));
    let axis = F::select(number.simd_lt(F::splat(3.0)), F::splat(0.0), later);
    let (first, second) = (starting_at(axis, pair.boxes[0]), starting_at(number - axis * 3.0, pair.boxes[1]));
    let (a, b) = (first[0], second[0]);

    // Between edges that are nearly parallel, rounding leaves the product a little off square to them.
    let across = a.axis.cross(b.axis);
    let across = across - a.axis * across.dot(a.axis);
    let per_sine = F::splat(1.0) / across.length();
    let normal = across * per_sine.copysign(across.dot(pair.offset));
    let ((first_middle, first_id), (second_middle, second_id)) =
        (support_edge(&first, -normal), support_edge(&second, normal));
    let between = pair.offset + first_middle - second_middle;

    let on_line = b.axis.cross(between).dot(across) * per_sine * per_sine;
    let on_second = clamp_abs(b.axis.dot(between + a.axis * clamp_abs(on_line, a.half)), b.half);
    let on_first = clamp_abs(a.axis.dot(b.axis * on_second - between), a.half);
    let gap = normal.dot(between);
    let miss = between + a.axis * on_first - b.axis * on_second - normal * gap;
    let contact = PointContact {
        normal,
        point: PointW { anchor: first_middle + a.axis * on_first, separation: gap },
        id: number * 16.0 + first_id * 4.0 + second_id + face::IDS,
    };
    (contact, miss.dot(miss).simd_le(tolerance.preference * tolerance.preference))
}

/// The middle of the edge along a box's first axis that lies furthest in `direction`, and which of the four it is.
#[inline(always)]
fn support_edge<F: Lanes>([_, y, z]: &ObbW<F>, direction: Vec3W<F>) -> (Vec3W<F>, F) {
    let one = F::splat(1.0);
    let (y_sign, z_sign) = (one.copysign(y.axis.dot(direction)), one.copysign(z.axis.dot(direction)));
    (y.axis * (y.half * y_sign) + z.axis * (z.half * z_sign), y_sign + z_sign * 0.5 + 1.5)
}
