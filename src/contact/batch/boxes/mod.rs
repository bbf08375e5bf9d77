//! Two boxes in space.
//!
//! The fifteen separating axes say whether the boxes are near, and which features meet. A face gives a patch of up to
//! four points, and two edges give one. Boxes that are apart may also be nearest at a corner, along none of the axes.

mod axes;
mod clip;
mod corner;
mod edge;
mod face;

use self::axes::Pair;
use super::tolerance::Tolerance;
use super::{Contacts, Solid, Touch};
use crate::math::lanes::{Lanes, Linear, Mask, Record, Vec3s, record, select};
use crate::math::{D3, Lookahead};

/// Edges that cross within this cosine (3.6 degrees) of a face's normal are faces that lie on each other.
const FLAT: f32 = 0.998;

record! {
    /// A contact of one point.
    struct Single<F> {
        normal: Vec3s<F>,
        touch: Touch<D3, F>,
        id: F,
    }
}

/// The contact of two boxes.
#[inline(always)]
pub fn collide<F: Lanes>(
    first: &Solid<D3, F>,
    second: &Solid<D3, F>,
    margin: F,
    ahead: &mut Lookahead,
) -> Contacts<D3, F> {
    let pair = Pair::new(first, second);
    let tolerance = Tolerance::new(first.half, second.half, pair.offset);
    let limit = margin + tolerance.rounding;
    let faces = pair.best_faces();
    let face_gap = faces[0].gap.greater(faces[1].gap);
    if !face_gap.at_most(limit).any() {
        return Contacts::zero();
    }
    ahead.advance();
    let edges = pair.best_edges();
    let gap = face_gap.greater(edges.gap);
    let near = gap.at_most(limit);
    if !near.any() {
        return Contacts::zero();
    }

    ahead.advance();
    let (contacts, clipped) = face::contacts(&pair, faces, near, limit, &tolerance, ahead);
    let apart = gap.above(F::zero());
    let borne_out = clipped & tolerance.bears_out(contacts.patch.points[0].gap, gap);
    let mut on_face = borne_out | (clipped & !apart);
    let crossing = near & edges.gap.above(face_gap + tolerance.preference);
    if !(crossing | (near & !on_face)).any() {
        return contacts;
    }

    ahead.advance();
    let (crossed, meet) = edge::contact(&pair, edges.axis, &tolerance);
    let flat = borne_out & crossed.normal.dot(contacts.patch.normal).above(F::splat(FLAT));
    on_face = on_face & (!crossing | flat);
    let mut single = crossed;
    let at_corner = near & !on_face & !(crossing & (meet | !apart));
    if at_corner.any() {
        let normal = select(crossing, crossed.normal, contacts.patch.normal);
        single = select(at_corner, corner::contact(&pair, normal), single);
    }
    let touching = near & (!at_corner | single.touch.gap.at_most(limit));
    select(on_face, contacts, Contacts::single(touching, single.normal, pair.offset, single.touch, single.id))
}
