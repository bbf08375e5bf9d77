//! Clips the incident edge of one polygon to the reference edge of another.
//!
//! The work is in double precision, so that a pebble rests on a field as well as on a brick.

use glam::DVec2;

use super::polygon::Polygon;
use crate::collision::tolerance::{ROUNDING, SLACK};
use crate::collision::{Manifold, Point, Wanted};
use crate::math::{D2, Rotation, clamp, max};

/// Set in the id of a point that is named after a vertex of the second shape.
const OF_SECOND: u32 = 1 << 31;

/// Sides lie on each other, even if they touch corner to corner, while the normal has this cosine with theirs.
const NEAR_PARALLEL_COSINE: f64 = 0.99;

/// A vertex, in a frame where x runs along the reference side and y is the height above it.
#[derive(Clone, Copy)]
struct Endpoint {
    at: DVec2,
    vertex: u32,
}

/// The reference side, and the incident side that faces it.
pub struct EdgeClipper<'a> {
    /// The reference polygon and the incident one.
    polygons: [&'a Polygon<'a>; 2],
    /// The frame of the ends: its y axis in the world, and its origin.
    normal: DVec2,
    origin: DVec2,
    /// From left to right.
    reference: [Endpoint; 2],
    /// The lower comes first.
    incident: [Endpoint; 2],
    /// From the incident side of the core to that of the surface.
    radius_offset: DVec2,
    reference_radius: f64,
    incident_radius: f64,
    first_is_reference: bool,
    size: f64,
}

/// A vector in the frame that has `up` for y, and for x the way along a side with that normal.
#[inline(always)]
fn in_frame(up: DVec2, vector: DVec2) -> DVec2 {
    DVec2::new(up.perp_dot(vector), up.dot(vector))
}

impl<'a> EdgeClipper<'a> {
    #[inline(always)]
    pub fn new(
        reference: &'a Polygon,
        incident: &'a Polygon,
        side: usize,
        first_is_reference: bool,
        size: f64,
    ) -> Self {
        let [turn, other_turn] = [reference, incident].map(|polygon| polygon.pose.rotation.axis(0).as_dvec2());
        let (face, position) = (reference.faces[side], incident.pose.position.as_dvec2());
        let (own_normal, normal) = (face.normal.as_dvec2(), turn.rotate(face.normal.as_dvec2()));
        // The frame's origin is under the incident polygon's.
        let offset = in_frame(normal, position - reference.pose.position.as_dvec2());
        let height = offset.y - f64::from(face.offset);
        let reference_end = |vertex: usize| Endpoint {
            at: DVec2::new(own_normal.perp_dot(reference.vertices[vertex].as_dvec2()) - offset.x, 0.0),
            vertex: vertex as u32,
        };

        let up = DVec2::new(other_turn.dot(normal), other_turn.perp_dot(normal));
        let incident_end = |vertex: usize| Endpoint {
            at: in_frame(up, incident.vertices[vertex].as_dvec2()) + DVec2::new(0.0, height),
            vertex: vertex as u32,
        };
        let down = -up.as_vec2();
        let opposed = incident.best_face(|face| face.normal.dot(down)).index;
        let ends = [incident_end(opposed), incident_end(incident.after(opposed))];
        let lower = usize::from(ends[1].at.y < ends[0].at.y);
        Self {
            polygons: [reference, incident],
            normal,
            origin: position - normal * height,
            reference: [reference_end(side), reference_end(reference.after(side))],
            incident: [ends[lower], ends[1 - lower]],
            radius_offset: in_frame(up, incident.faces[opposed].normal.as_dvec2()) * f64::from(incident.radius),
            reference_radius: reference.radius.into(),
            incident_radius: incident.radius.into(),
            first_is_reference,
            size,
        }
    }

    /// The nearest x that is over the reference side.
    #[inline(always)]
    fn clamp_to_reference(&self, x: f64) -> f64 {
        clamp(x, self.reference[0].at.x, self.reference[1].at.x)
    }

    /// The end of the reference side that is nearer to `x`, and how far `x` is beyond it.
    #[inline(always)]
    fn overhang(&self, x: f64) -> (Endpoint, f64) {
        let (left, right) = (self.reference[0].at.x - x, x - self.reference[1].at.x);
        (self.reference[usize::from(right > left)], max(left, right))
    }

    /// The point of the incident surface's straight part that is over `x`.
    #[inline(always)]
    fn over(&self, x: f64) -> Option<DVec2> {
        let [low, high] = self.incident.map(|end| end.at + self.radius_offset);
        let share = (x - low.x) / (high.x - low.x);
        (0.0..=1.0).contains(&share).then(|| DVec2::new(x, low.y + share * (high.y - low.y)))
    }

    /// Names the point at one end of the contact after the vertex that ends it. Flush ends go to the first shape.
    #[inline(always)]
    fn id(&self, incident: Endpoint) -> u32 {
        let (reference, overhang) = self.overhang(incident.at.x);
        let slack = SLACK * self.size;
        match self.first_is_reference {
            true if overhang >= -slack => reference.vertex,
            true => incident.vertex | OF_SECOND,
            false if overhang <= slack => incident.vertex,
            false => reference.vertex | OF_SECOND,
        }
    }

    /// Fills the manifold. The reference side was the best to within `noise`.
    #[inline(always)]
    pub fn collide(&self, noise: f64, margin: f64, wanted: Wanted, manifold: &mut Manifold<D2>) {
        let [low, high] = self.incident;
        let near_x = self.clamp_to_reference(low.at.x);
        let up = if let Some(deepest) = self.deepest_over(near_x, noise) {
            self.set_normal(manifold, DVec2::Y);
            self.offer(manifold, deepest, DVec2::Y, self.reference_radius - deepest.y, || self.id(low), margin);
            DVec2::Y
        } else {
            self.vertex_contact(noise, margin, manifold)
        };

        let far = high.at + self.radius_offset;
        if wanted == Wanted::All
            && up.y > NEAR_PARALLEL_COSINE
            && let Some(far) = if self.clamp_to_reference(far.x) == far.x {
                Some(far)
            } else {
                self.over(self.clamp_to_reference(far.x))
            }
            && (self.clamp_to_reference(high.at.x) - near_x).abs() > 2.0 * SLACK * self.size
            && manifold.points().iter().all(|point| point.id != self.id(high))
            && let depth = (self.reference_radius - far.y) / up.y
            && self.overhang(far.x + up.x * depth).1 <= SLACK * self.size
        {
            self.offer(manifold, far, up, depth, || self.id(high), margin);
        }
    }

    /// The deepest point of the incident surface, which is over `x`. `None` when two corners are nearer.
    #[inline(always)]
    fn deepest_over(&self, x: f64, noise: f64) -> Option<DVec2> {
        let low = self.incident[0].at;
        let end = DVec2::new(x, low.y - self.incident_radius);
        if x == low.x {
            return Some(end);
        }
        if low.y < -noise { self.over(x).or(Some(end)) } else { self.over(x).filter(|cut| cut.y <= end.y + noise) }
    }

    /// Adds the contact of an end of the reference side with the nearest point of the incident one, and gives the direction
    /// from the one to the other.
    #[inline(always)]
    fn vertex_contact(&self, noise: f64, margin: f64, manifold: &mut Manifold<D2>) -> DVec2 {
        let [low, high] = self.incident;
        let (corner, edge) = (self.overhang(low.at.x).0, high.at - low.at);
        let share = clamp((corner.at - low.at).dot(edge) / edge.length_squared(), 0.0, 1.0);
        let nearest = low.at + edge * share;
        let distance = nearest.distance(corner.at);
        let up = (nearest - corner.at) / distance;

        let ([reference, incident], direction) = (self.polygons, self.in_world(up).as_vec2());
        let apart = direction.dot(incident.pose.position - reference.pose.position);
        let gap = apart - reference.extent_along(direction) - incident.extent_along(-direction);
        let parts_them = f64::from(gap) >= distance * (1.0 - ROUNDING) - noise;
        // If not, they are so near that noise chose the sides, and the reference side's normal is as good as any.
        let (up, distance) = if parts_them { (up, distance) } else { (DVec2::Y, nearest.y) };

        let id = if self.first_is_reference { corner } else { self.incident[usize::from(share > 0.5)] }.vertex;
        let depth = self.reference_radius + self.incident_radius - distance;
        self.set_normal(manifold, up);
        self.offer(manifold, nearest - up * self.incident_radius, up, depth, || id, margin);
        up
    }

    /// Takes a vector from the frame of the ends to world axes.
    #[inline(always)]
    fn in_world(&self, vector: DVec2) -> DVec2 {
        self.normal.perp() * vector.x + self.normal * vector.y
    }

    /// Sets the normal. `up` points from the reference shape to the incident one.
    #[inline(always)]
    fn set_normal(&self, manifold: &mut Manifold<D2>, up: DVec2) {
        manifold.normal = (self.in_world(up) * if self.first_is_reference { -1.0 } else { 1.0 }).as_vec2();
    }

    /// Adds the contact at a point of the incident surface, if it is within the margin.
    #[inline(always)]
    fn offer(&self, manifold: &mut Manifold<D2>, at: DVec2, up: DVec2, depth: f64, id: impl Fn() -> u32, margin: f64) {
        if depth + ROUNDING * self.size >= -margin {
            let depth = max(depth, 0.0 - margin);
            let first = self.origin + self.in_world(at + up * if self.first_is_reference { depth } else { 0.0 });
            let (first, depth) = (first.as_vec2(), depth as f32);
            manifold.push(Point { first, second: first + manifold.normal * depth, depth, id: id() });
        }
    }
}
