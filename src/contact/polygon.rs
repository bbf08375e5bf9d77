//! Any pair in 2D, where every shape is a polygon with a radius.
//!
//! The side that separates the cores most is the reference, and the other polygon's most opposed side is clipped to it,
//! as in Erin Catto's Box2D. When the cores are apart and nothing lies over that side, two corners are nearest.

use glam::DVec2;

use super::convex::{ROUNDING, SLACK};
use super::{Convex, Manifold, Narrowphase, Point, RectRect, Wanted};
use crate::math::{Complex, D2, Pose, Rotation, Vec2, Vector, clamp, max, min};
use crate::shape::{Face, Hull};

/// Up to this many vertices, trying them all against each side is quicker than walking round.
const MOST_SCANNED: usize = 16;

/// Set in the id of a point that is named after a vertex of the second shape.
const OF_SECOND: u32 = 1 << 31;

impl Narrowphase for D2 {
    #[inline(always)]
    fn boxes(
        first: Vec2,
        first_pose: &Pose<D2>,
        second: Vec2,
        second_pose: &Pose<D2>,
        margin: f32,
    ) -> Option<(f32, Option<Manifold<D2>>)> {
        let boxes = RectRect::new(first, first_pose, second, second_pose, margin)?;
        Some((boxes.depth(), boxes.manifold()))
    }

    #[inline(always)]
    fn face(shape: &Convex<D2>, rotation: Complex, toward: Vec2, mut corner: impl FnMut(Vec2, u32)) {
        let (mut store, toward) = (Store::EMPTY, rotation.unapply(toward));
        let polygon = Polygon::new(shape, &Pose::IDENTITY, &mut store);
        let squareness = |side: usize| polygon.faces[side].normal.dot(toward);
        let side = (1..polygon.faces.len())
            .fold(0, |best, side| if squareness(side) > squareness(best) { side } else { best });
        for vertex in [side, polygon.after(side)] {
            corner(rotation.apply(polygon.vertices[vertex]), vertex as u32);
        }
    }

    fn contact(
        first: &Convex<D2>,
        first_pose: &Pose<D2>,
        second: &Convex<D2>,
        second_pose: &Pose<D2>,
        margin: f32,
        _: Wanted,
    ) -> Option<Manifold<D2>> {
        let size = f64::from(min(first.size(), second.size()));
        let (mut first_store, mut second_store) = (Store::EMPTY, Store::EMPTY);
        let first = Polygon::new(first, first_pose, &mut first_store);
        let second = Polygon::new(second, second_pose, &mut second_store);

        let limit = f64::from(margin) + ROUNDING * size + first.radius + second.radius;
        let by_second = second.best_side(&first, limit)?;
        let by_first = first.best_side(&second, limit)?;
        let first_refers = by_first.separation > by_second.separation;
        let (reference, incident, side) =
            if first_refers { (&first, &second, by_first) } else { (&second, &first, by_second) };
        Facing::new(reference, incident, side, first_refers, size).manifold(margin.into())
    }
}

/// Room for the outline of a shape that does not keep one.
struct Store {
    vertices: [Vec2; 4],
    faces: [Face<D2>; 4],
}

impl Store {
    const EMPTY: Self = Self { vertices: [Vec2::ZERO; 4], faces: [Face { normal: Vec2::ZERO, offset: 0.0 }; 4] };

    #[inline(always)]
    fn keep(&mut self, vertices: &[Vec2], faces: &[Face<D2>]) -> (&[Vec2], &[Face<D2>]) {
        self.vertices[..vertices.len()].copy_from_slice(vertices);
        self.faces[..faces.len()].copy_from_slice(faces);
        (&self.vertices[..vertices.len()], &self.faces[..faces.len()])
    }
}

/// A placed shape. Side `i` runs anticlockwise from vertex `i`. A ball has no sides, and a plane no vertices.
struct Polygon<'a> {
    vertices: &'a [Vec2],
    faces: &'a [Face<D2>],
    /// Set when it has too many vertices to scan.
    large: Option<&'a Hull<D2>>,
    radius: f64,
    position: DVec2,
    /// The cosine and sine of its angle.
    turn: DVec2,
}

/// A side of one polygon, and how far all of the other's core is in front of it.
#[derive(Clone, Copy)]
struct Side {
    index: usize,
    separation: f64,
}

impl<'a> Polygon<'a> {
    #[inline(always)]
    fn new(shape: &Convex<'a, D2>, pose: &Pose<D2>, store: &'a mut Store) -> Self {
        let face = |normal, offset| Face { normal, offset };
        let mut large = None;
        let (vertices, faces) = match *shape {
            Convex::Box { half: Vec2 { x, y } } => store.keep(
                &[Vec2::new(x, -y), Vec2::new(x, y), Vec2::new(-x, y), Vec2::new(-x, -y)],
                &[face(Vec2::X, x), face(Vec2::Y, y), face(Vec2::NEG_X, x), face(Vec2::NEG_Y, y)],
            ),
            Convex::Capsule { half_height, .. } => store.keep(
                &[Vec2::new(0.0, -half_height), Vec2::new(0.0, half_height)],
                &[face(Vec2::X, 0.0), face(Vec2::NEG_X, 0.0)],
            ),
            Convex::Triangle(&[from, to]) => {
                let normal = (from - to).perp().direction_and_length().map_or(Vec2::X, |(unit, _)| unit);
                store.keep(&[from, to], &[face(normal, normal.dot(from)), face(-normal, -normal.dot(from))])
            }
            Convex::Plane => store.keep(&[], &[face(Vec2::Y, 0.0)]),
            Convex::Hull(hull) => {
                large = (hull.vertices().len() > MOST_SCANNED).then_some(hull);
                (hull.vertices(), hull.faces())
            }
            // The boundary lets no cylinder or cone into 2D.
            Convex::Ball { .. } | Convex::Cylinder { .. } | Convex::Cone { .. } => store.keep(&[Vec2::ZERO], &[]),
        };
        let turn = Vec2::new(pose.rotation.cos, pose.rotation.sin).as_dvec2();
        Self { vertices, faces, large, radius: shape.rounding(), position: pose.position.as_dvec2(), turn }
    }

    /// Takes a vector from world axes to the polygon's.
    #[inline(always)]
    fn unturn(&self, vector: DVec2) -> DVec2 {
        DVec2::new(self.turn.dot(vector), self.turn.perp_dot(vector))
    }

    /// The vertex at which a side ends.
    #[inline(always)]
    fn after(&self, index: usize) -> usize {
        if index + 1 < self.vertices.len() { index + 1 } else { 0 }
    }

    /// The side that separates `other` most. `None` as soon as one separates it by more than `limit`.
    #[inline(always)]
    fn best_side(&self, other: &Self, limit: f64) -> Option<Side> {
        let mut best = Side { index: 0, separation: f64::NEG_INFINITY };
        if other.vertices.is_empty() {
            return Some(best);
        }
        let (turn, origin) = (other.unturn(self.turn), self.unturn(other.position - self.position));
        let mut lowest = 0;
        for (index, face) in self.faces.iter().enumerate() {
            let normal = face.normal.as_dvec2();
            let up = turn.rotate(normal);
            let height = if let Some(hull) = other.large {
                // As the sides go round, so does the lowest vertex: each walk starts where the last ended.
                lowest = hull.climb(lowest, -up.as_vec2());
                up.dot(other.vertices[lowest].as_dvec2())
            } else {
                other.vertices.iter().fold(f64::INFINITY, |least, vertex| min(up.dot(vertex.as_dvec2()), least))
            };
            let separation = height + (normal.dot(origin) - f64::from(face.offset));
            best.index = if separation > best.separation { index } else { best.index };
            best.separation = max(separation, best.separation);
        }
        (best.separation <= limit).then_some(best)
    }

    /// The side whose normal is most against `direction`, which is in the polygon's axes, and that normal.
    #[inline(always)]
    fn opposed_side(&self, direction: DVec2) -> (usize, DVec2) {
        let (mut best, mut least) = (0, f64::INFINITY);
        for (index, face) in self.faces.iter().enumerate() {
            let along = direction.dot(face.normal.as_dvec2());
            best = if along < least { index } else { best };
            least = min(along, least);
        }
        (best, self.faces.get(best).map_or(-direction, |face| face.normal.as_dvec2()))
    }
}

/// A vertex, in a frame where x runs along the reference side and y is the height above it.
#[derive(Clone, Copy)]
struct End {
    at: DVec2,
    vertex: u32,
}

/// The reference side, and the incident side that faces it.
struct Facing {
    /// The frame of the ends: its y axis in the world, and its origin.
    normal: DVec2,
    origin: DVec2,
    /// From left to right.
    reference: [End; 2],
    /// The lower comes first.
    incident: [End; 2],
    /// From the incident side of the core to that of the surface.
    standoff: DVec2,
    reference_radius: f64,
    incident_radius: f64,
    first_refers: bool,
    size: f64,
}

impl Facing {
    #[inline(always)]
    fn new(reference: &Polygon, incident: &Polygon, side: Side, first_refers: bool, size: f64) -> Self {
        let face = reference.faces[side.index];
        let normal = reference.turn.rotate(face.normal.as_dvec2());
        // The frame's origin is under the incident polygon's.
        let offset = reference.unturn(incident.position - reference.position);
        let height = face.normal.as_dvec2().dot(offset) - f64::from(face.offset);
        let reference_end = |vertex: usize, endless: f64| {
            let along = |at: &Vec2| face.normal.as_dvec2().perp_dot(at.as_dvec2() - offset);
            End { at: DVec2::new(reference.vertices.get(vertex).map_or(endless, along), 0.0), vertex: vertex as u32 }
        };

        let up = incident.unturn(normal);
        let framed = |vector: DVec2| DVec2::new(up.perp_dot(vector), up.dot(vector));
        let incident_end = |vertex: usize| End {
            at: framed(incident.vertices[vertex].as_dvec2()) + DVec2::new(0.0, height),
            vertex: vertex as u32,
        };
        let (opposed, outward) = incident.opposed_side(up);
        let ends = [incident_end(opposed), incident_end(incident.after(opposed))];
        let lower = usize::from(ends[1].at.y < ends[0].at.y);
        Self {
            normal,
            origin: incident.position - normal * height,
            reference: [
                reference_end(side.index, f64::NEG_INFINITY),
                reference_end(reference.after(side.index), f64::INFINITY),
            ],
            incident: [ends[lower], ends[1 - lower]],
            standoff: framed(outward) * incident.radius,
            reference_radius: reference.radius,
            incident_radius: incident.radius,
            first_refers,
            size,
        }
    }

    /// The nearest x that is over the reference side.
    #[inline(always)]
    fn held(&self, x: f64) -> f64 {
        clamp(x, self.reference[0].at.x, self.reference[1].at.x)
    }

    /// The end of the reference side that is nearer to `x`, and how far `x` is beyond it.
    #[inline(always)]
    fn overhang(&self, x: f64) -> (End, f64) {
        let (left, right) = (self.reference[0].at.x - x, x - self.reference[1].at.x);
        (self.reference[usize::from(right > left)], max(left, right))
    }

    /// The point of the incident surface's straight part that is over `x`.
    #[inline(always)]
    fn over(&self, x: f64) -> Option<DVec2> {
        let [low, high] = self.incident.map(|end| end.at + self.standoff);
        let share = (x - low.x) / (high.x - low.x);
        (0.0..=1.0).contains(&share).then(|| DVec2::new(x, low.y + share * (high.y - low.y)))
    }

    /// Names the point at one end of the contact after the vertex that ends it. Flush ends go to the first shape.
    #[inline(always)]
    fn id(&self, incident: End) -> u32 {
        let (reference, overhang) = self.overhang(incident.at.x);
        let slack = SLACK * self.size;
        match self.first_refers {
            true if overhang >= -slack => reference.vertex,
            true => incident.vertex | OF_SECOND,
            false if overhang <= slack => incident.vertex,
            false => reference.vertex | OF_SECOND,
        }
    }

    #[inline(always)]
    fn manifold(&self, margin: f64) -> Option<Manifold<D2>> {
        let [low, high] = self.incident;
        let rounding = ROUNDING * self.size;
        let mut deepest = DVec2::new(self.held(low.at.x), low.at.y - self.incident_radius);
        if deepest.x != low.at.x {
            match self.over(deepest.x) {
                Some(cut) if cut.y <= deepest.y + rounding || low.at.y < -rounding => deepest = cut,
                _ if low.at.y < -rounding => {}
                _ => return self.corners(margin),
            }
        }
        let mut manifold = self.start(DVec2::Y);
        self.add(&mut manifold, deepest, DVec2::Y, self.reference_radius - deepest.y, self.id(low), margin)?;

        let far = high.at + self.standoff;
        if let Some(far) = if self.held(far.x) == far.x { Some(far) } else { self.over(self.held(far.x)) }
            && (self.held(high.at.x) - deepest.x).abs() > 2.0 * SLACK * self.size
        {
            self.add(&mut manifold, far, DVec2::Y, self.reference_radius - far.y, self.id(high), margin);
        }
        Some(manifold)
    }

    /// The contact of an end of the reference side with the nearest point of the incident one.
    fn corners(&self, margin: f64) -> Option<Manifold<D2>> {
        let [low, high] = self.incident;
        let (corner, edge) = (self.overhang(low.at.x).0, high.at - low.at);
        let share = clamp((corner.at - low.at).dot(edge) / edge.length_squared(), 0.0, 1.0);
        let nearest = low.at + edge * share;
        let distance = nearest.distance(corner.at);
        let up = if distance > 0.0 { (nearest - corner.at) / distance } else { DVec2::Y };
        let id = if self.first_refers { corner } else { self.incident[usize::from(share > 0.5)] }.vertex;
        let depth = self.reference_radius + self.incident_radius - distance;
        let mut manifold = self.start(up);
        self.add(&mut manifold, nearest - up * self.incident_radius, up, depth, id, margin)?;
        Some(manifold)
    }

    /// Takes a vector from the frame of the ends to world axes.
    #[inline(always)]
    fn in_world(&self, vector: DVec2) -> DVec2 {
        self.normal.perp() * vector.x + self.normal * vector.y
    }

    /// An empty manifold. `up` points from the reference shape to the incident one.
    #[inline(always)]
    fn start(&self, up: DVec2) -> Manifold<D2> {
        Manifold::new(self.in_world(if self.first_refers { -up } else { up }).as_vec2())
    }

    /// Adds the contact at a point of the incident surface. `None` if it is beyond the margin.
    #[inline(always)]
    fn add(&self, manifold: &mut Manifold<D2>, at: DVec2, up: DVec2, depth: f64, id: u32, margin: f64) -> Option<()> {
        (depth + ROUNDING * self.size >= -margin).then(|| {
            let depth = max(depth, 0.0 - margin);
            let [incident, reference] = [at, at + up * depth].map(|at| (self.origin + self.in_world(at)).as_vec2());
            let (first, second) = if self.first_refers { (reference, incident) } else { (incident, reference) };
            manifold.push(Point { first, second, depth: depth as f32, id });
        })
    }
}
