//! A face of one box against the face of the other that looks at it.

use super::axes::{Best, Block, Extent, Pair, seen_from, starting_at};
use super::clip::{Overlap, Parallelogram};
use crate::contact::batch::balls::within;
use crate::contact::batch::tolerance::Tolerance;
use crate::contact::batch::{Contacts, Touch};
use crate::math::lanes::{Lanes, Linear, Vec2s, Vec3s, select};
use crate::math::{D3, Lookahead};

/// How many ids the faces take: 12 reference faces, 6 incident ones and 8 sides.
pub const IDS: f32 = 576.0;

/// The patch on the better of two faces in the lanes that are `near`, and whether the faces overlap at all.
#[inline(always)]
pub fn contacts<F: Lanes>(
    pair: &Pair<F>,
    [first, second]: [Best<F>; 2],
    near: F::Mask,
    limit: F,
    tolerance: &Tolerance<F>,
    ahead: &mut Lookahead,
) -> (Contacts<D3, F>, F::Mask) {
    let on_second = second.gap.above(first.gap + tolerance.preference);
    let axis = F::select(on_second, second.axis, first.axis);
    let toward = select(on_second, pair.offset, -pair.offset);
    let mut reference = starting_at(axis, select(on_second, pair.blocks[1], pair.blocks[0]));
    let sign = F::splat(1.0).copysign(reference[0].axis.dot(toward));
    reference[0].axis = reference[0].axis * sign;
    let incident = Incident::new(&reference, select(on_second, pair.blocks[0], pair.blocks[1]), toward);
    let number = face_number(axis, sign) + F::select(on_second, F::splat(6.0), F::splat(0.0));
    let faces = (number * 6.0 + incident.number) * 8.0;

    let [outward, x, y] = reference;
    let half = Vec2s { x: x.half, y: y.half };
    ahead.advance();
    let overlap = Overlap::new(&incident.outline, half, tolerance.rounding);
    let (lowest, overlapping) = overlap.lowest(incident.slope);

    let plane = Plane { reference, incident: &incident, on_second, offset: pair.offset };
    let normal = select(on_second, outward.axis, -outward.axis);
    let deepest = plane.touch(within(lowest.place, half));
    let mut contacts = Contacts::single(near, normal, pair.offset, deepest, faces + lowest.side);
    let others = overlap.spanning(lowest.place, incident.slope, limit - deepest.gap, tolerance.merging());
    ahead.advance();
    for (k, &(corner, present)) in others.iter().enumerate() {
        contacts.add(k + 1, near & present, plane.touch(within(corner.place, half)), faces + corner.side);
    }
    (contacts, overlapping)
}

/// From 0 to 5.
#[inline(always)]
fn face_number<F: Lanes>(axis: F, sign: F) -> F {
    axis + sign * 1.5 + 1.5
}

/// The other box's face, as the reference face sees it.
struct Incident<F: Lanes> {
    /// Its shadow on the reference face.
    outline: Parallelogram<F>,
    /// The height of its centre.
    height: F,
    /// How its height grows along the reference face.
    slope: Vec2s<F>,
    number: F,
}

impl<F: Lanes> Incident<F> {
    /// The face of `block`, whose centre is at `offset`, that looks most nearly against the first axis of `reference`.
    #[inline(always)]
    fn new(reference: &Block<F>, block: Block<F>, offset: Vec3s<F>) -> Self {
        let leans = seen_from(&block, reference[0].axis);
        let (x, y, z) = (leans.x.abs(), leans.y.abs(), leans.z.abs());
        let axis = F::select(z.above(x.greater(y)), F::splat(2.0), F::select(y.above(x), F::splat(1.0), F::splat(0.0)));
        let [across, along, beside] = starting_at(axis, block);
        let normal = seen_from(reference, across.axis);
        let sign = F::splat(1.0).copysign(normal.x);
        let centre = seen_from(reference, offset) - normal * (sign * across.half);
        let (u, v) = (shadow(reference, along), shadow(reference, beside));
        Self {
            outline: Parallelogram {
                centre: Vec2s { x: centre.y, y: centre.z },
                u,
                v: v * F::splat(1.0).copysign(u.cross(v)),
                half: Vec2s { x: along.half, y: beside.half },
            },
            height: centre.x - reference[0].half,
            slope: Vec2s { x: normal.y, y: normal.z } * (F::splat(-1.0) / normal.x),
            number: face_number(axis, sign),
        }
    }
}

#[inline(always)]
fn shadow<F: Lanes>([_, x, y]: &Block<F>, extent: Extent<F>) -> Vec2s<F> {
    Vec2s { x: x.axis.dot(extent.axis), y: y.axis.dot(extent.axis) }
}

/// What turns a place on the reference face into a point of contact.
struct Plane<'a, F: Lanes> {
    reference: Block<F>,
    incident: &'a Incident<F>,
    on_second: F::Mask,
    offset: Vec3s<F>,
}

impl<F: Lanes> Plane<'_, F> {
    #[inline(always)]
    fn touch(&self, place: Vec2s<F>) -> Touch<D3, F> {
        let [outward, x, y] = self.reference;
        let gap = self.incident.height + self.incident.slope.dot(place - self.incident.outline.centre);
        let height = F::select(self.on_second, outward.half + gap, outward.half);
        let arm = outward.axis * height + x.axis * place.x + y.axis * place.y;
        Touch { arm: select(self.on_second, arm - self.offset, arm), gap }
    }
}
