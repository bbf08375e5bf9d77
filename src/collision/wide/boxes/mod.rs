//! Two boxes in space.
//!
//! The fifteen separating axes say whether the boxes are near, and which features meet. A face gives a patch of up to
//! four points, and two edges give one. Boxes that are apart may also be nearest at a corner, along none of the axes.

mod axes;
mod clip;
mod corner;
mod edge;
mod face;
mod point;

use self::axes::BoxPairW;
use self::face::FaceContact;
use super::tolerance::{NEARLY, Tolerance};
use super::{ManifoldW, PrimitiveW};
use crate::math::{D3, Linear};
use crate::simd::{Lanes, Lookahead, Mask, Record, select};

/// Edges that cross within this cosine (0.01 radians) of a face's normal are faces that lie on each other.
const FLAT: f32 = 0.99995;

/// The contact of two boxes.
#[inline(always)]
pub fn collide<F: Lanes>(
    first: &PrimitiveW<D3, F>,
    second: &PrimitiveW<D3, F>,
    margin: F,
    ahead: &mut Lookahead,
) -> ManifoldW<D3, F> {
    let pair = BoxPairW::new(first, second);
    ahead.advance::<F>();
    let tolerance = Tolerance::new(first.half, second.half, pair.offset);
    let limit = margin + tolerance.rounding;
    let faces = pair.best_faces();
    ahead.advance::<F>();
    let face_gap = faces[0].gap.simd_max(faces[1].gap);
    if !face_gap.simd_le(limit).any() {
        ahead.advance::<F>();
        return ManifoldW::zero();
    }
    let edges = pair.best_edges();
    ahead.advance::<F>();
    let gap = face_gap.simd_max(edges.gap);
    let near = gap.simd_le(limit);
    if !near.any() {
        return ManifoldW::zero();
    }

    let face = FaceContact::new(&pair, faces, &tolerance, ahead);
    let apart = gap.simd_gt(F::zero());
    let confirmed = face.overlaps & tolerance.confirms(face.deepest.point.separation, gap);
    let crossing = near & edges.gap.simd_gt(face_gap + tolerance.preference);
    let (mut on_face, mut deepest, mut touching) = (near & (confirmed | (face.overlaps & !apart)), face.deepest, near);
    ahead.advance::<F>();
    if (crossing | (near & !on_face)).any() {
        let (crossed, meet) = edge::contact(&pair, edges.axis, &tolerance);
        let flat = confirmed & crossed.normal.dot(deepest.normal).simd_gt(F::splat(FLAT));
        on_face = on_face & (!crossing | flat);
        deepest = select(on_face, deepest, crossed);
        let on_edges = (crossing & !apart) | (meet & (crossing | tolerance.confirms(gap, crossed.point.separation)));
        let at_corner = near & !on_face & !on_edges;
        if at_corner.any() {
            let normal = select(crossing, crossed.normal, face.deepest.normal);
            let (corner, distance) = corner::contact(&pair, normal, &tolerance);
            // A face whose gap was in doubt is still right if no corner comes nearer.
            on_face = on_face | (at_corner & face.overlaps & face.deepest.point.separation.simd_lt(distance));
            deepest = select(at_corner, select(on_face, face.deepest, corner), deepest);
            touching = near & (!at_corner | deepest.point.separation.simd_le(limit + limit * NEARLY));
        }
    }

    ahead.advance::<F>();
    let mut contacts = ManifoldW::single(touching, deepest.normal, pair.offset, deepest.point, deepest.id);
    face.add_points(&mut contacts, on_face, limit, &tolerance);
    contacts
}
