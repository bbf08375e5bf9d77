//! A supporting face in the frame of a contact, whose z axis is the normal and whose origin is the deepest point.

use arrayvec::ArrayVec;
use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

use super::point::direction_and_length;
use super::support_face::{FaceKind, MAX_CORNERS, SupportFace};
use crate::collision::Convex;
use crate::math::{D3, Vec3};

#[derive(Clone, Copy)]
pub struct FeatureVertex {
    pub at: DVec3,
    /// The index of the shape's vertex or spoke.
    pub vertex: u32,
}

/// The members are those of a [`SupportFace`].
pub struct Feature {
    pub kind: FaceKind,
    pub corners: ArrayVec<FeatureVertex, MAX_CORNERS>,
    pub normal: DVec3,
    pub anchor: DVec3,
}

impl Feature {
    /// One that has no corners yet. It is filled in place, because it is large.
    #[inline(always)]
    pub fn new() -> Self {
        Self { kind: FaceKind::Polygon, corners: ArrayVec::new(), normal: DVec3::Z, anchor: DVec3::ZERO }
    }

    /// Makes this the part of a shape, with these axes and origin, that faces along z if `side` is 1, or against if -1.
    pub fn find(&mut self, shape: &Convex<D3>, axes: &DMat3, origin: DVec3, side: f64) {
        let mut face = SupportFace::new();
        face.find(shape, (axes.row(2) * side).as_vec3());
        let place = |point: Vec3| origin + *axes * point.as_dvec3();
        for &(corner, vertex) in &face.corners {
            self.corners.push(FeatureVertex { at: place(corner), vertex });
        }
        self.kind = face.kind;
        if !matches!(self.kind, FaceKind::Line { .. }) {
            (self.normal, self.anchor) = (*axes * face.normal.as_dvec3(), place(face.anchor));
        }
    }

    /// The edge from a corner to the next.
    #[inline(always)]
    pub fn edge(&self, index: usize) -> (&FeatureVertex, &FeatureVertex) {
        (&self.corners[index], &self.corners[if index + 1 == self.corners.len() { 0 } else { index + 1 }])
    }

    /// The more level of the two edges at the corner that is furthest toward `side`.
    pub fn support_edge(&self, side: f64) -> [FeatureVertex; 2] {
        let (count, at) = (self.corners.len(), |index: usize| self.corners[index].at);
        let top = (1..count).fold(0, |top, index| if (at(index).z - at(top).z) * side > 0.0 { index } else { top });
        // An edge of no length compares as the steeper.
        let level = |to: usize| (at(to) - at(top)).xy().length_squared() / at(to).distance_squared(at(top));
        let (before, after) = (if top == 0 { count } else { top } - 1, if top + 1 == count { 0 } else { top + 1 });
        let other = if level(before) > level(after) || at(after) == at(top) { before } else { after };
        [self.corners[top], self.corners[other]]
    }

    /// Makes this a sharp edge.
    pub fn narrow(&mut self, ends: [FeatureVertex; 2]) {
        self.kind = FaceKind::Line { width: 0.0 };
        self.corners.clear();
        self.corners.extend(ends);
    }

    /// Makes a line the strip in which another line counts as lying along it.
    pub fn widen(&mut self, width: f64) {
        let [from, to] = [self.corners[0], self.corners[1]];
        let across = direction_and_length(DVec3::Z.cross(to.at - from.at), DVec3::X).0;
        (self.kind, self.normal, self.anchor) =
            (FaceKind::Polygon, direction_and_length((to.at - from.at).cross(across), DVec3::Z).0, to.at);
        self.corners.clear();
        let corners = [(from, -width), (to, -width), (to, width), (from, width)];
        self.corners.extend(corners.map(|(end, shift)| FeatureVertex { at: end.at + across * shift, ..end }));
    }
}

/// A polygon or disc, ready to test points against.
pub struct ClipRegion {
    anchor: DVec3,
    /// How its plane rises along x and y.
    gradient: DVec2,
    /// Of a disc with its slack. Infinite for a polygon.
    radius_squared: f64,
    /// For each edge of a polygon, from the last to the first: an outward normal, and its product with the slack's limit.
    borders: ArrayVec<(DVec2, f64), MAX_CORNERS>,
}

impl ClipRegion {
    /// The whole plane of a feature.
    #[inline(always)]
    pub fn plane_of(feature: &Feature) -> Self {
        let gradient = feature.normal.xy() * (-1.0 / feature.normal.z);
        Self { anchor: feature.anchor, gradient, radius_squared: f64::INFINITY, borders: ArrayVec::new() }
    }

    /// Leaves only what is within `slack` of the feature.
    #[inline(always)]
    pub fn bound(&mut self, feature: &Feature, slack: f64) {
        if let FaceKind::Disc { radius } = feature.kind {
            self.radius_squared = (f64::from(radius) + slack) * (f64::from(radius) + slack);
            return;
        }
        let (winding, mut to) = (1f64.copysign(feature.normal.z), feature.corners[0].at.xy());
        for from in feature.corners.iter().rev().map(|corner| corner.at.xy()) {
            let outward = (from - to).perp() * winding;
            self.borders.push((outward, outward.dot(from) + slack * outward.abs().element_sum()));
            to = from;
        }
    }

    /// The point of the plane that is over or under `point`.
    #[inline(always)]
    pub fn lift(&self, point: DVec3) -> DVec3 {
        point.with_z(self.anchor.z + self.gradient.dot((point - self.anchor).xy()))
    }

    /// A bit for each edge that a point of the plane is outside. A disc has one edge.
    #[inline(always)]
    pub fn outside(&self, point: DVec3) -> u32 {
        if self.borders.is_empty() {
            return u32::from(point.distance_squared(self.anchor) > self.radius_squared);
        }
        self.borders.iter().fold(0, |bits, &(outward, limit)| 2 * bits + u32::from(outward.dot(point.xy()) > limit))
    }
}
