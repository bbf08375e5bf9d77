//! The points at which two features touch: the corners of their overlap, seen along the normal.
//!
//! This is the clipping of Dirk Gregorius, "Robust Contact Creation for Physics Simulations" (GDC 2015), with discs and
//! lines as well as polygons.
//!
//! One feature is the region, and the edges of the other, the subject, are clipped to it. Their roles follow from their
//! forms and not from which gave the normal, so ids hold while a resting shape trembles.

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3Swizzles};

use super::clip_point::{ClipPoint, ClipPoints, EDGE, FACE, edge_id, point_id, vertex_id};
use super::feature::{ClipRegion, Feature, FeatureVertex};
use super::point::direction_and_length;
use super::support_face::{EDGE_ON, FACE_CONTACT_COSINE, FaceKind, MAX_CORNERS};
use crate::math::{clamp, max, min, sqrt};

/// Lines lie along each other when the tangent of their angle is less than this. Otherwise they cross at a point.
const NEAR_PARALLEL: f64 = 0.1;

/// Adds to `points` the corners of the overlap that are at least as deep as `min_depth`. `depth` is the contact's.
#[inline(always)]
pub fn overlap(
    first: &mut Feature,
    second: &mut Feature,
    [min_depth, depth]: [f64; 2],
    slack: f64,
    points: &mut ClipPoints,
) {
    narrow_to_edge(first, -1.0, second);
    narrow_to_edge(second, 1.0, first);
    let first_is_region = match (first.kind, second.kind) {
        (FaceKind::Line { width: a }, FaceKind::Line { width: b })
        | (FaceKind::Disc { radius: a }, FaceKind::Disc { radius: b }) => a > b,
        (FaceKind::Disc { .. }, _) | (_, FaceKind::Line { .. }) => true,
        _ => false,
    };
    let (region, subject) = if first_is_region { (first, second) } else { (second, first) };
    if let FaceKind::Line { width } = region.kind {
        if !are_near_parallel(&region.corners, &subject.corners) {
            return;
        }
        region.widen(max(width.into(), slack));
    }
    Clipper { region, first_is_region, min_depth, depth, slack, points }.clip(subject);
}

/// Narrows a polygon to an edge if it is seen edge on, or if that edge lies along the other feature's round side.
#[inline(always)]
fn narrow_to_edge(feature: &mut Feature, side: f64, other: &Feature) {
    let alignment = feature.normal.z.abs() as f32;
    let round = matches!(other.kind, FaceKind::Line { width } if width > 0.0);
    if feature.kind == FaceKind::Polygon && alignment < if round { FACE_CONTACT_COSINE } else { EDGE_ON } {
        let support_edge = feature.support_edge(side);
        if alignment < EDGE_ON || are_near_parallel(&support_edge, &other.corners) {
            feature.narrow(support_edge);
        }
    }
}

#[inline(always)]
fn are_near_parallel(a: &[FeatureVertex], b: &[FeatureVertex]) -> bool {
    let (a, b) = (a[1].at - a[0].at, b[1].at - b[0].at);
    let level = |line: DVec3| line.z * line.z < line.xy().length_squared();
    a.xy().perp_dot(b.xy()).abs() < NEAR_PARALLEL * a.xy().dot(b.xy()).abs() && level(a) && level(b)
}

/// Where an edge of the subject crosses one of the region.
#[derive(Clone, Copy)]
struct EdgeCrossing {
    /// How far along the subject's edge, from 0 to 1.
    share: f64,
    name: u32,
}

/// A corner of the subject, as the region sees it.
#[derive(Clone, Copy)]
struct ProjectedVertex {
    /// Its image in the region's plane.
    image: DVec3,
    outside: u32,
    near: bool,
}

struct Clipper<'a> {
    region: &'a Feature,
    first_is_region: bool,
    min_depth: f64,
    /// That of the whole contact.
    depth: f64,
    slack: f64,
    points: &'a mut ClipPoints,
}

impl Clipper<'_> {
    /// Corners come before crossings, because the earlier of two points that coincide is kept.
    #[inline(always)]
    fn clip(&mut self, subject: &mut Feature) {
        let mut area = ClipRegion::plane_of(self.region);
        area.bound(self.region, self.slack);
        let mut projected = ArrayVec::<ProjectedVertex, MAX_CORNERS>::new();
        if let (FaceKind::Disc { radius }, FaceKind::Disc { radius: other }) = (subject.kind, self.region.kind)
            && subject.corners.iter().any(|spoke| area.outside(area.lift(spoke.at)) != 0)
        {
            fit_to_overlap(subject, radius.into(), self.region.anchor, other.into());
        }
        let mut any_outside = 0;
        for corner in &subject.corners {
            let image = area.lift(corner.at);
            let (outside, near) = (area.outside(image), self.is_near(corner.at, image));
            if outside == 0 && near {
                self.add(corner.at, image, vertex_id(corner.vertex), FACE);
            }
            projected.push(ProjectedVertex { image, outside, near });
            any_outside |= outside;
        }
        if any_outside == 0 {
            return;
        }
        let count = subject.corners.len();
        let (edges, step) = match subject.kind {
            FaceKind::Line { .. } => (1, 1),
            FaceKind::Disc { .. } => (2, 2),
            FaceKind::Polygon => (count, 1),
        };
        for from in 0..edges {
            let to = if from + step == count { 0 } else { from + step };
            let (a, b) = (&projected[from], &projected[to]);
            if (a.near | b.near) & (a.outside | b.outside != 0) {
                self.add_crossings(&subject.corners[from], &subject.corners[to], a, b);
            }
        }
        if subject.kind == FaceKind::Polygon {
            let mut area = ClipRegion::plane_of(subject);
            area.bound(subject, self.slack);
            for corner in &self.region.corners {
                let image = area.lift(corner.at);
                if self.is_near(image, corner.at) && area.outside(image) == 0 {
                    self.add(image, corner.at, FACE, vertex_id(corner.vertex));
                }
            }
        }
    }

    #[inline(always)]
    fn add_crossings(&mut self, from: &FeatureVertex, to: &FeatureVertex, a: &ProjectedVertex, b: &ProjectedVertex) {
        let cuts = match self.region.kind {
            FaceKind::Disc { radius } => cut_by_circle(a.image - self.region.anchor, b.image - a.image, radius.into()),
            _ => self.cut_by_edges(a, b),
        };
        for (cut, end) in cuts.into_iter().flatten().zip([a, b]) {
            let (at, image) = (from.at.lerp(to.at, cut.share), a.image.lerp(b.image, cut.share));
            if end.outside != 0 && self.is_near(at, image) {
                self.add(at, image, edge_id(from.vertex, to.vertex), cut.name);
            }
        }
    }

    /// Where a segment enters and leaves a polygon, by the method of Cyrus and Beck.
    #[inline(always)]
    fn cut_by_edges(&self, a: &ProjectedVertex, b: &ProjectedVertex) -> Option<[EdgeCrossing; 2]> {
        if a.outside & b.outside != 0 {
            return None;
        }
        let cut = |mut bits: u32, start: f64, sense: f64| {
            let mut cut = EdgeCrossing { share: start, name: FACE };
            while bits != 0 {
                let (from, to) = self.region.edge(bits.trailing_zeros() as usize);
                let edge = (to.at - from.at).xy();
                let share = edge.perp_dot((from.at - a.image).xy()) / edge.perp_dot((b.image - a.image).xy());
                if (share - cut.share) * sense >= 0.0 {
                    cut = EdgeCrossing { share: clamp(share, 0.0, 1.0), name: edge_id(from.vertex, to.vertex) };
                }
                bits &= bits - 1;
            }
            cut
        };
        let (enter, leave) = (cut(a.outside, 0.0, 1.0), cut(b.outside, 1.0, -1.0));
        (enter.share <= leave.share).then_some([enter, leave])
    }

    #[inline(always)]
    fn depth(&self, on_subject: DVec3, on_region: DVec3) -> f64 {
        (on_region.z - on_subject.z) * if self.first_is_region { -1.0 } else { 1.0 }
    }

    #[inline(always)]
    fn is_near(&self, on_subject: DVec3, on_region: DVec3) -> bool {
        self.depth(on_subject, on_region) >= self.min_depth
    }

    #[inline(always)]
    fn add(&mut self, on_subject: DVec3, on_region: DVec3, subject_name: u32, region_name: u32) {
        let (first, id) = if self.first_is_region {
            (on_region, point_id(region_name, subject_name))
        } else {
            (on_subject, point_id(subject_name, region_name))
        };
        let excess = (self.depth(on_subject, on_region) - self.depth) as f32;
        self.points.push(ClipPoint { first: first.as_vec3(), excess, id });
    }
}

/// Where a segment enters and leaves a circle about the origin.
#[inline(always)]
fn cut_by_circle(from: DVec3, edge: DVec3, radius: f64) -> Option<[EdgeCrossing; 2]> {
    let scale = 1.0 / edge.length_squared();
    let middle = -from.dot(edge) * scale;
    let half = sqrt((radius * radius - (from + edge * middle).length_squared()) * scale);
    // A miss leaves `half` NaN, which fails both tests.
    (middle - half <= 1.0 && middle + half >= 0.0).then(|| {
        [
            EdgeCrossing { share: max(middle - half, 0.0), name: EDGE },
            EdgeCrossing { share: min(middle + half, 1.0), name: EDGE | 1 },
        ]
    })
}

/// Moves the spokes of a disc that overhangs a larger one, so that opposite pairs span their overlap both ways.
fn fit_to_overlap(disc: &mut Feature, radius: f64, other_centre: DVec3, other_radius: f64) {
    let offset = ClipRegion::plane_of(disc).lift(other_centre) - disc.anchor;
    let (along, distance) = direction_and_length(offset, DVec3::ZERO);
    let rims_cross = (distance * distance + radius * radius - other_radius * other_radius) / (2.0 * distance);
    let widest = clamp(rims_cross, 0.0, radius);
    let across = disc.normal.cross(along) * sqrt(radius * radius - widest * widest);
    let spokes = [along * radius, along * widest + across, along * -radius, along * widest - across];
    for (corner, spoke) in disc.corners.iter_mut().zip(spokes) {
        corner.at = disc.anchor + spoke;
    }
}
