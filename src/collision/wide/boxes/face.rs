//! A face of one box against the face of the other that looks at it.

use super::axes::{AxisQuery, BoxAxis, BoxPairW, ObbW, starting_at, to_local};
use super::clip::{ClipVertex, ClippedFace, Parallelogram};
use super::point::PointContact;
use crate::collision::reduce::span;
use crate::collision::wide::balls::within;
use crate::collision::wide::tolerance::Tolerance;
use crate::collision::wide::{ManifoldW, PointW};
use crate::math::{D3, Linear, Vec2W, Vec3W};
use crate::simd::{Lanes, Lookahead, select};

/// How many ids the faces take: 12 reference faces, 6 incident ones and 8 sides.
pub const IDS: f32 = 576.0;

/// The better of two faces, and what the other box lays on it.
pub struct FaceContact<F: Lanes> {
    plane: ReferencePlane<F>,
    overlap: ClippedFace<F>,
    lowest: Vec2W<F>,
    /// The contact at the lowest corner of the overlap.
    pub deepest: PointContact<F>,
    /// Where there is an overlap at all.
    pub overlaps: F::Mask,
}

impl<F: Lanes> FaceContact<F> {
    #[inline(always)]
    pub fn new(
        pair: &BoxPairW<F>,
        [first, second]: [AxisQuery<F>; 2],
        tolerance: &Tolerance<F>,
        ahead: &mut Lookahead,
    ) -> Self {
        let on_second = second.gap.simd_gt(first.gap + tolerance.preference);
        let axis = F::select(on_second, second.axis, first.axis);
        let toward = select(on_second, pair.offset, -pair.offset);
        let mut reference = starting_at(axis, select(on_second, pair.boxes[1], pair.boxes[0]));
        let sign = F::splat(1.0).copysign(reference[0].axis.dot(toward));
        reference[0].axis = reference[0].axis * sign;
        let incident = IncidentFaceW::new(&reference, select(on_second, pair.boxes[0], pair.boxes[1]), toward);
        let number = face_number(axis, sign) + F::select(on_second, F::splat(6.0), F::splat(0.0));
        let first_id = (number * 6.0 + incident.number) * 8.0;
        let plane = ReferencePlane { reference, incident, on_second, offset: pair.offset, first_id };

        ahead.advance::<F>();
        let overlap = ClippedFace::new(&plane.incident.outline, plane.half(), tolerance.rounding);
        let (lowest, overlaps) = overlap.lowest(plane.incident.slope);
        let (normal, (point, id)) = (select(on_second, reference[0].axis, -reference[0].axis), plane.point(lowest));
        Self { plane, overlap, lowest: lowest.place, deepest: PointContact { normal, point, id }, overlaps }
    }

    /// Adds the other points that are within `limit`, in the `lanes` whose contact is [`Self::deepest`].
    #[inline(always)]
    pub fn add_points(&self, contacts: &mut ManifoldW<D3, F>, lanes: F::Mask, limit: F, tolerance: &Tolerance<F>) {
        let rise = limit - self.deepest.point.separation;
        let offsets = self.overlap.offsets(self.lowest, self.plane.incident.slope, rise);
        span(
            offsets.len(),
            #[inline(always)]
            |k| offsets[k],
            #[inline(always)]
            |_| F::splat(1.0),
            lanes,
            tolerance.merging(),
            #[inline(always)]
            |k, chosen, present| {
                let (point, id) =
                    self.plane.point(ClipVertex { place: self.lowest + chosen.offset, side: chosen.index });
                contacts.add(k, present, point, id);
            },
        );
    }
}

/// From 0 to 5.
#[inline(always)]
fn face_number<F: Lanes>(axis: F, sign: F) -> F {
    axis + sign * 1.5 + 1.5
}

/// The other box's face, as the reference face sees it.
struct IncidentFaceW<F: Lanes> {
    /// Its shadow on the reference face.
    outline: Parallelogram<F>,
    /// The height of its centre.
    height: F,
    /// How its height grows along the reference face.
    slope: Vec2W<F>,
    number: F,
}

impl<F: Lanes> IncidentFaceW<F> {
    /// The face of `obb`, whose centre is at `offset`, that looks most nearly against the first axis of `reference`.
    #[inline(always)]
    fn new(reference: &ObbW<F>, obb: ObbW<F>, offset: Vec3W<F>) -> Self {
        let leans = to_local(&obb, reference[0].axis);
        let (x, y, z) = (leans.x.abs(), leans.y.abs(), leans.z.abs());
        let axis =
            F::select(z.simd_gt(x.simd_max(y)), F::splat(2.0), F::select(y.simd_gt(x), F::splat(1.0), F::splat(0.0)));
        let [across, along, beside] = starting_at(axis, obb);
        let normal = to_local(reference, across.axis);
        let sign = F::splat(1.0).copysign(normal.x);
        let centre = to_local(reference, offset) - normal * (sign * across.half);
        let (u, v) = (shadow(reference, along), shadow(reference, beside));
        Self {
            outline: Parallelogram {
                centre: Vec2W { x: centre.y, y: centre.z },
                u,
                v: v * F::splat(1.0).copysign(u.cross(v)),
                half: Vec2W { x: along.half, y: beside.half },
            },
            height: centre.x - reference[0].half,
            slope: Vec2W { x: normal.y, y: normal.z } * (F::splat(-1.0) / normal.x),
            number: face_number(axis, sign),
        }
    }
}

#[inline(always)]
fn shadow<F: Lanes>([_, x, y]: &ObbW<F>, extent: BoxAxis<F>) -> Vec2W<F> {
    Vec2W { x: x.axis.dot(extent.axis), y: y.axis.dot(extent.axis) }
}

/// What turns a corner on the reference face into a point of contact.
struct ReferencePlane<F: Lanes> {
    reference: ObbW<F>,
    incident: IncidentFaceW<F>,
    on_second: F::Mask,
    offset: Vec3W<F>,
    first_id: F,
}

impl<F: Lanes> ReferencePlane<F> {
    #[inline(always)]
    fn half(&self) -> Vec2W<F> {
        Vec2W { x: self.reference[1].half, y: self.reference[2].half }
    }

    /// The point, and its id.
    #[inline(always)]
    fn point(&self, corner: ClipVertex<F>) -> (PointW<D3, F>, F) {
        let ([outward, x, y], place) = (self.reference, within(corner.place, self.half()));
        let gap = self.incident.height + self.incident.slope.dot(place - self.incident.outline.centre);
        let height = F::select(self.on_second, outward.half + gap, outward.half);
        let arm = outward.axis * height + x.axis * place.x + y.axis * place.y;
        (
            PointW { anchor: select(self.on_second, arm - self.offset, arm), separation: gap },
            self.first_id + corner.side,
        )
    }
}
