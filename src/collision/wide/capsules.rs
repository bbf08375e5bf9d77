//! Two capsules, in either dimension: the closest points of their axes (Ericson, *Real-Time Collision Detection*,
//! 5.1.9), or the two ends of the stretch along which they lie side by side.

use super::balls::direction_or;
use super::tolerance::clamp_abs;
use super::{ManifoldW, PointW, PrimitiveW};
use crate::collision::tolerance::{FLAT_WIDTH, MIN_AXIS_DISTANCE, NEAR_PARALLEL_AXES, SLACK};
use crate::math::{Dimension, Linear};
use crate::shape::UP;
use crate::simd::{Lanes, Mask, Record};

/// The contact of two capsules. A ball is one of no height.
///
/// The mask has the lanes whose axes all but meet. Floats give those no sure normal, so the general method must decide.
#[inline(always)]
pub fn capsule_capsule<D: Dimension, F: Lanes>(
    first: &PrimitiveW<D, F>,
    second: &PrimitiveW<D, F>,
    margin: F,
) -> (ManifoldW<D, F>, F::Mask) {
    let mut up = D::VectorW::<F>::zero();
    up.numbers_mut()[UP] = F::splat(1.0);
    let (axis, other_axis) = (D::rotate_w(first.rotation, up), D::rotate_w(second.rotation, up));
    let (own, other) = (first.half.numbers(), second.half.numbers());
    let (radius, half, other_half) = (own[0], own[UP] - own[0], other[UP] - other[0]);
    let offset = first.position - second.position;

    // `math::Segment` in lanes. Parallel axes give NaN, which the clamp turns into one end.
    let (cos, own_offset, other_offset) = (axis.dot(other_axis), offset.dot(axis), offset.dot(other_axis));
    let across = axis - other_axis * cos;
    let sine_squared = across.dot(across);
    let on_line = clamp_abs(-(offset - other_axis * other_offset).dot(across) / sine_squared, half);
    let on_second = clamp_abs(other_offset + on_line * cos, other_half);
    let on_first = clamp_abs(on_second * cos - own_offset, half);
    let (normal, distance) = direction_or(offset + axis * on_first - other_axis * on_second, up);
    let gap = distance - (radius + other[0]);
    let touching = gap.simd_le(margin);
    let is_undecided = distance.simd_lt((half + other_half) * MIN_AXIS_DISTANCE);

    let surface = normal * -radius;
    let side_by_side = touching & sine_squared.simd_lt(F::splat(NEAR_PARALLEL_AXES));
    if !side_by_side.any() {
        return (
            ManifoldW::single(
                touching,
                normal,
                offset,
                PointW { anchor: surface + axis * on_first, separation: gap },
                F::zero(),
            ),
            is_undecided,
        );
    }

    // The stretch of the first axis that faces the second along the normal, and that has not strayed off its flat width.
    let rise = across.dot(normal);
    let flat = radius.simd_min(other[0]) * FLAT_WIDTH / (across - normal * rise).length();
    let (middle, reach) = ((normal.dot(other_axis) * distance - other_offset) / cos, other_half / cos.abs());
    let low = (on_first - flat).simd_max((middle - reach).simd_max(-half));
    let high = (on_first + flat).simd_min((middle + reach).simd_min(half));
    let merging = (radius + half).simd_min(other[0] + other_half) * (4.0 * SLACK as f32);
    // A side that is tilted from the normal becomes straight only this far from the deepest point.
    let tilts = [axis.dot(normal), other_axis.dot(normal)];
    let curved = radius * tilts[0].abs() + other[0] * tilts[1].abs();
    let is_line = side_by_side & (high - low).simd_gt(merging + curved);

    let high_is_deeper = is_line & rise.simd_lt(F::zero());
    let deeper = F::select(is_line, F::select(high_is_deeper, high, low), on_first);
    let further = F::select(high_is_deeper, low, high);
    // At the further point, a tilted side stands off its axis by more than its radius.
    let sags = [radius * tilts[0] * tilts[0] * 0.5, other[0] * tilts[1] * tilts[1] * 0.5];
    let slope = rise / (F::splat(1.0) - tilts[1] * tilts[1]);
    let (id, further_gap) = (
        F::select(high_is_deeper, F::splat(1.0), F::zero()),
        (gap + (further - deeper) * slope - sags[0] - sags[1]).simd_max(gap),
    );
    let mut manifold =
        ManifoldW::single(touching, normal, offset, PointW { anchor: surface + axis * deeper, separation: gap }, id);
    manifold.add(
        1,
        is_line & further_gap.simd_le(margin),
        PointW { anchor: surface + axis * further - normal * sags[0], separation: further_gap },
        F::splat(1.0) - id,
    );
    (manifold, is_undecided)
}
