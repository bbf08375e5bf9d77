//! The patch in which a face of one box, the *reference*, meets the *incident* face of the other.
//!
//! Seen along the normal, the reference is a rectangle with axes u and v, and the incident face a parallelogram. A corner
//! of their overlap is one of twelve candidates: where an incident edge enters the rectangle, where it leaves, or a
//! corner of the rectangle. All are worked out, four to a register and without a branch, and a mask says which are real.
//! The edges are clipped as by Liang and Barsky (1984).

use glam::{BVec4A, Vec3, Vec4};

use super::view::{
    FACE_PREFERENCE, MAX_BOX_POINTS, ROUNDING, ReferenceFace, View, corner_bits, face_bit, normal_and_step,
};
use crate::collision::Point;
use crate::math::{D3, Quad, min};

/// A corner this near to a side, as a share of the smaller face, is on it. Equal crates in a stack then touch at four
/// corners, and not at eight crossings that rounding chose.
const SNAP: f32 = 1e-5;

/// The signs of a face's corners along its two axes. Edge `k` runs from corner `k` to the next.
const CORNERS: [Vec4; 2] = [Vec4::new(1.0, -1.0, -1.0, 1.0), Vec4::new(1.0, 1.0, -1.0, -1.0)];

/// Four places over the reference face, or one place or direction in every lane.
#[derive(Clone, Copy)]
struct Points4 {
    u: Vec4,
    v: Vec4,
    depth: Vec4,
}

impl Points4 {
    #[inline(always)]
    fn plus(self, direction: Self, times: Vec4) -> Self {
        let Self { u, v, depth } = direction;
        Self { u: self.u + u * times, v: self.v + v * times, depth: self.depth + depth * times }
    }

    /// The step from each of four corners to the next.
    #[inline(always)]
    fn edges(self) -> Self {
        let step = |x: Vec4| Vec4::new(x.y, x.z, x.w, x.x) - x;
        Self { u: step(self.u), v: step(self.v), depth: step(self.depth) }
    }
}

/// The face of the other box that most directly faces the reference.
struct IncidentFace {
    axis: usize,
    negative: bool,
    middle: Points4,
    /// Its box's next two axes, and its half extents along them.
    tangents: [Points4; 2],
    half: [Vec4; 2],
    /// The sum of the lengths whose rounding is in its corners.
    scale: Vec4,
}

impl IncidentFace {
    /// `outward` is the sign of the reference face. With a `tilted_normal`, the box is seen along that and not the face's normal.
    #[inline(always)]
    fn new(view: &View, axis: usize, outward: Vec4, tilted_normal: Option<Vec4>) -> Self {
        let [rise, u, v] = view.other_frame.inverse().axes(axis);
        let mut axes = Points4 { u, v, depth: rise * -outward };
        let [height, u, v] = view.other_centre.cycle(axis);
        let mut centre = Points4 { u, v, depth: view.half.cycle(axis)[0] - height * outward };
        if let Some(tilted_normal) = tilted_normal {
            let [rise, u, v] = tilted_normal.cycle(axis);
            let stretch = outward / rise;
            let shear = |p: Points4| {
                let depth = p.depth * stretch;
                Points4 { u: p.u + u * depth, v: p.v + v * depth, depth }
            };
            (axes, centre) = (shear(axes), shear(centre));
        }

        let facing = (-axes.depth.abs()).min_lane();
        let [u, v, depth, half] =
            [axes.u.cycle(facing), axes.v.cycle(facing), axes.depth.cycle(facing), view.other_half.cycle(facing)];
        let direction = |k: usize| Points4 { u: u[k], v: v[k], depth: depth[k] };
        Self {
            axis: facing,
            negative: depth[0].x < 0.0,
            middle: centre.plus(direction(0), half[0].copysign(depth[0])),
            tangents: [direction(1), direction(2)],
            half: [half[1], half[2]],
            scale: (centre.u.abs() + centre.v.abs() + height.abs()) + (half[0] + half[1] + half[2]),
        }
    }

    #[inline(always)]
    fn corners(&self) -> Points4 {
        self.middle.plus(self.tangents[0], self.half[0] * CORNERS[0]).plus(self.tangents[1], self.half[1] * CORNERS[1])
    }

    /// The points of this face's plane at `u`, `v`, and which of them are within `slack` of the face.
    #[inline(always)]
    fn under(&self, u: Vec4, v: Vec4, slack: Vec4) -> (Points4, BVec4A) {
        let ([a, b], du, dv) = (self.tangents, u - self.middle.u, v - self.middle.v);
        // This is the cosine between the two faces, so it is never much under 1/√3.
        let inverse = Vec4::ONE / (a.u * b.v - a.v * b.u);
        let (along_a, along_b) = ((du * b.v - dv * b.u) * inverse, (dv * a.u - du * a.v) * inverse);
        let inside = along_a.abs().cmple(self.half[0] + slack) & along_b.abs().cmple(self.half[1] + slack);
        (Points4 { u, v, depth: self.middle.depth + a.depth * along_a + b.depth * along_b }, inside)
    }
}

/// The shares of each edge at which it enters and leaves the strip within `half` of zero. An edge that runs along a
/// side gives NaN, which the caller's comparisons pass over.
#[inline(always)]
fn cross_strip(start: Vec4, step: Vec4, half: Vec4) -> [Vec4; 2] {
    let (start, length) = (start * step.sign(), step.abs());
    [(-half - start) / length, (half - start) / length]
}

/// The twelve candidates: the four entries, the four exits, and the reference's four corners.
pub(super) struct FaceClip {
    face: ReferenceFace,
    outward: Vec4,
    tilted_normal: Option<Vec4>,
    u: [Vec4; 3],
    v: [Vec4; 3],
    /// Minus infinity for a candidate that is not real.
    depths: [Vec4; 3],
    /// The rounding in the depths, and the part of it that differs from one candidate to the next.
    noise: f32,
    unevenness: f32,
    features: Features,
}

/// What is needed to name the candidates. The masks have a bit for each incident edge.
struct Features {
    incident_axis: usize,
    incident_negative: bool,
    starts_inside: u32,
    /// For the entries and for the exits: whether it is through a side at ±u, and not ±v.
    through_u: [u32; 2],
    /// For u and for v: whether the edge runs the negative way.
    falling: [u32; 2],
}

impl FaceClip {
    /// The patch on `face`, whose box's view this is. `tilted_normal` is the normal, if that is not quite the face's own.
    #[inline(always)]
    pub fn new(view: &View, face: ReferenceFace, tilted_normal: Option<Vec4>) -> Self {
        let outward = tilted_normal.unwrap_or(view.other_centre).cycle(face.axis)[0].sign();
        let incident = IncidentFace::new(view, face.axis, outward, tilted_normal);
        let [_, half_u, half_v] = view.half.cycle(face.axis);
        let size = (half_u + half_v).simd_min(incident.half[0] + incident.half[1]);
        let noise = incident.scale * (2.0 * ROUNDING);
        let near = size * SNAP + noise;

        let snap = |x: Vec4, half: Vec4| Vec4::select((x.abs() - half).abs().cmple(near), half.copysign(x), x);
        let corners = incident.corners();
        let corners = Points4 { u: snap(corners.u, half_u), v: snap(corners.v, half_v), depth: corners.depth };
        let edges = corners.edges();
        let (by_u, by_v) = (cross_strip(corners.u, edges.u, half_u), cross_strip(corners.v, edges.v, half_v));
        let enter = by_u[0].simd_max(by_v[0].simd_max(Vec4::ZERO));
        let leave = by_u[1].simd_min(by_v[1].simd_min(Vec4::ONE));
        let (entries, exits) = (corners.plus(edges, enter), corners.plus(edges, leave));

        // A corner of the reference stands in for any crossing that is near it, and has slack enough to be real then.
        let (own, covered) = incident.under(half_u * CORNERS[0], half_v * CORNERS[1], near * 4.0);
        let clear = |p: Points4| p.u.abs().cmplt(half_u - near) | p.v.abs().cmplt(half_v - near);
        let real = |mask: BVec4A, p: Points4| Vec4::select(mask, p.depth, Vec4::NEG_INFINITY);
        // An edge's far end is the next edge's entry.
        let depths = [
            real(enter.cmple(leave) & enter.cmplt(Vec4::ONE) & clear(entries), entries),
            real(enter.cmplt(leave) & leave.cmplt(Vec4::ONE) & clear(exits), exits),
            real(covered, own),
        ];
        let features = Features {
            incident_axis: incident.axis,
            incident_negative: incident.negative,
            starts_inside: enter.cmpeq(Vec4::ZERO).bitmask(),
            through_u: [enter.cmpeq(by_u[0]).bitmask(), leave.cmpeq(by_u[1]).bitmask()],
            falling: [edges.u.is_negative_bitmask(), edges.v.is_negative_bitmask()],
        };
        let (u, v) = ([entries.u, exits.u, own.u], [entries.v, exits.v, own.v]);
        Self {
            face,
            outward,
            tilted_normal,
            u,
            v,
            depths,
            noise: noise.x,
            unevenness: size.x * (2.0 * ROUNDING),
            features,
        }
    }

    /// The mask of the candidates that are contacts. It is empty if the boxes overlap by `depth` and the patch does not.
    #[inline(always)]
    pub fn contacts(&self, depth: f32, margin: f32) -> u32 {
        let deepest = self.depths[0].simd_max(self.depths[1]).simd_max(self.depths[2]).reduce_max();
        let mut floor = Vec4::splat(-margin);
        if depth >= 0.0 {
            if deepest.x < depth * (1.0 - FACE_PREFERENCE) - self.noise {
                return 0;
            }
            floor = floor.simd_min(deepest);
        }
        let kept = |k: usize| self.depths[k].cmpge(floor - self.unevenness).bitmask();
        let mask = kept(0) | kept(1) << 4 | kept(2) << 8;
        if mask.count_ones() as usize > MAX_BOX_POINTS { thinned(mask, [self.u, self.v, self.depths]) } else { mask }
    }

    /// Gives `visit` the candidates in the mask, and returns the normal.
    #[inline(always)]
    pub fn visit(&self, mut mask: u32, view: &View, mut visit: impl FnMut(Point<D3>)) -> Vec3 {
        let ReferenceFace { owner, axis } = self.face;
        let [face_axis, along_u, along_v] = view.turn.matrix().axes(axis);
        let face_normal = face_axis * self.outward;
        let middle = face_normal * view.half.cycle(axis)[0];
        let (normal, to_first) = normal_and_step(
            self.tilted_normal.map_or(face_normal, |tilted_normal| view.turn.rotate(tilted_normal)),
            owner,
        );
        let lanes = |quads: [Vec4; 3]| [quads[0].to_array(), quads[1].to_array(), quads[2].to_array()];
        let (us, vs, depths) = (lanes(self.u), lanes(self.v), lanes(self.depths));
        while mask != 0 {
            let slot = min(mask.trailing_zeros() as usize, 11);
            mask &= mask - 1;
            let (u, v, depth) = (us.as_flattened()[slot], vs.as_flattened()[slot], depths.as_flattened()[slot]);
            let first = (middle + along_u * u) + (along_v * v + to_first * depth);
            let (first, second) = (view.place(first), view.place(first + normal * depth));
            visit(Point { first, second, depth, id: self.id(slot) });
        }
        normal.truncate()
    }

    #[inline(always)]
    fn id(&self, slot: usize) -> u32 {
        let Features { incident_axis, incident_negative, starts_inside, through_u, falling } = self.features;
        let (kind, lane) = (slot / 4, slot % 4);
        let has = |mask: u32| mask >> lane & 1 != 0;
        let corner = |axis: usize, k: usize| face_bit(axis + 1, k == 1 || k == 2) | face_bit(axis + 2, k >= 2);
        let (reference, incident) = if kind == 2 {
            (corner(self.face.axis, lane), 0)
        } else if kind == 0 && has(starts_inside) {
            (0, corner(incident_axis, lane))
        } else {
            // With no bounds check, a caller that drops the id is left with none of these branches.
            let side = usize::from(!has(through_u[kind % 2]));
            let edge = corner(incident_axis, lane) & corner(incident_axis, (lane + 1) % 4);
            (face_bit(self.face.axis + 1 + side, has(falling[side]) == (kind == 1)), edge)
        };
        let reference = reference | face_bit(self.face.axis, self.outward.x < 0.0);
        join(self.face, reference, incident | face_bit(incident_axis, incident_negative))
    }
}

/// The id of a point, from the faces that it lies on in each box.
#[inline(always)]
fn join(face: ReferenceFace, reference: u32, incident: u32) -> u32 {
    if face.owner == 0 { reference | incident << 8 } else { incident | reference << 8 }
}

/// Slack can admit a corner as well as the crossings just beside it. While that makes too many, this drops the shallower
/// of the two that are closest together.
#[cold]
fn thinned(mut mask: u32, [u, v, depths]: [[Vec4; 3]; 3]) -> u32 {
    let at = |quads: &[Vec4; 3], slot: usize| quads[slot / 4].to_array()[slot % 4];
    for _ in MAX_BOX_POINTS..mask.count_ones() as usize {
        let kept = (0..12).filter(move |slot| mask >> slot & 1 != 0);
        let (mut least, mut spare) = (f32::INFINITY, mask.trailing_zeros() as usize);
        for a in kept.clone() {
            for b in kept.clone().take_while(|&b| b < a) {
                let distance = (at(&u, a) - at(&u, b)).abs() + (at(&v, a) - at(&v, b)).abs();
                if distance < least {
                    (least, spare) = (distance, if at(&depths, b) < at(&depths, a) { b } else { a });
                }
            }
        }
        mask &= !(1 << spare);
    }
    mask
}

/// The normal of `face` and the other box's deepest corner, moved onto the face if rounding has put it just beside.
pub(super) fn deepest_corner(view: &View, face: ReferenceFace, depth: f32) -> (Vec3, Point<D3>) {
    let unit = Vec4::units(face.axis)[0];
    let outward = unit * view.other_centre.sign();
    let inward = -view.other_frame.inverse_rotate(outward);
    let corner = view.other_centre + view.other_frame.rotate(view.other_half.copysign(inward));
    let on_face = view.turn.rotate(corner.clamp_abs(view.half) * (1.0 - unit) + outward * view.half);
    let direction = view.turn.rotate(outward);
    let points = [view.place(on_face), view.place(on_face - direction * depth)];
    let id = join(face, face_bit(face.axis, outward.dot3(unit) < 0.0), corner_bits(inward));
    let point = Point { first: points[face.owner], second: points[1 - face.owner], depth, id };
    (normal_and_step(direction, face.owner).0.truncate(), point)
}
