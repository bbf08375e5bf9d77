//! A ball against a ball or a box, in either dimension.

use super::tolerance::{MIN_LENGTH_SQUARED, clamp_abs};
use super::{ManifoldW, PointW, PrimitiveW};
use crate::math::{Dimension, Linear};
use crate::simd::{Lanes, Record, select};

/// Two balls. If their centres coincide, the first leaves upward.
#[inline(always)]
pub fn ball_ball<D: Dimension, F: Lanes>(
    first: &PrimitiveW<D, F>,
    second: &PrimitiveW<D, F>,
    margin: F,
) -> ManifoldW<D, F> {
    let offset = first.position - second.position;
    let mut up = D::VectorW::<F>::zero();
    up.numbers_mut()[1] = F::splat(1.0);
    let (normal, distance) = direction_or(offset, up);
    on_ball(first, normal, offset, distance - second.half.numbers()[0], margin)
}

/// A ball and a box. A centre inside the box leaves by the nearest face.
#[inline(always)]
pub fn ball_box<D: Dimension, F: Lanes>(
    ball: &PrimitiveW<D, F>,
    cuboid: &PrimitiveW<D, F>,
    margin: F,
) -> ManifoldW<D, F> {
    F::out_of_line(
        #[inline(always)]
        || {
            let offset = ball.position - cuboid.position;
            let centre = D::inverse_rotate_w(cuboid.rotation, offset);
            let (face, height) = nearest_face(centre, cuboid.half);
            let (normal, distance) = direction_or(beyond(centre, cuboid.half), face);
            let distance = F::select(height.simd_gt(F::zero()), distance, height);
            on_ball(ball, D::rotate_w(cuboid.rotation, normal), offset, distance, margin)
        },
    )
}

/// From the nearest point of a box to `point`, in the box's frame.
#[inline(always)]
pub fn beyond<F: Lanes, V: Linear<F>>(point: V, half: V) -> V {
    point - within(point, half)
}

/// The point of a box that is nearest to `point`, in the box's frame.
#[inline(always)]
pub fn within<F: Lanes, V: Linear<F>>(point: V, half: V) -> V {
    point.zip(
        half,
        #[inline(always)]
        |x, half| clamp_abs(x, half),
    )
}

/// The direction of `vector`, or `otherwise` if it is too short to have one, and its length.
#[inline(always)]
pub fn direction_or<F: Lanes, V: Linear<F>>(vector: V, otherwise: V) -> (V, F) {
    let squared = vector.dot(vector);
    let length = squared.sqrt();
    (select(squared.simd_gt(F::splat(MIN_LENGTH_SQUARED)), vector * (F::splat(1.0) / length), otherwise), length)
}

/// The normal of the face that `point` is highest above, and that height.
#[inline(always)]
fn nearest_face<F: Lanes, V: Linear<F>>(point: V, half: V) -> (V, F) {
    let (mut normal, mut greatest) = (V::zero(), F::splat(f32::MIN));
    for k in 0..point.numbers().len() {
        let height = point.numbers()[k].abs() - half.numbers()[k];
        let mut face = V::zero();
        face.numbers_mut()[k] = F::splat(1.0).copysign(point.numbers()[k]);
        normal = select(height.simd_gt(greatest), face, normal);
        greatest = height.simd_max(greatest);
    }
    (normal, greatest)
}

/// The contact of a ball whose centre is `distance` from the other shape's surface.
#[inline(always)]
fn on_ball<D: Dimension, F: Lanes>(
    ball: &PrimitiveW<D, F>,
    normal: D::VectorW<F>,
    offset: D::VectorW<F>,
    distance: F,
    margin: F,
) -> ManifoldW<D, F> {
    let radius = ball.half.numbers()[0];
    let gap = distance - radius;
    ManifoldW::single(
        gap.simd_le(margin),
        normal,
        offset,
        PointW { anchor: normal * -radius, separation: gap },
        F::zero(),
    )
}
