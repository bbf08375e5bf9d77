//! The best separating axis among the normals of one edge or one vertex of a triangle.
//!
//! Seen along an edge, its normals are an arc and the edge is a point. The separation has a maximum within the arc only
//! if it rises inward from both ends, which two support points tell. Most edges end there. For the rest, the arc is
//! narrowed as in a two-dimensional GJK (Gilbert, Johnson and Keerthi, 1988), which here also holds in shallow overlap.

use super::candidates::Candidate;
use super::local::LocalConvex;
use crate::collision::{Convex, NarrowPhase, distance_pieces};
use crate::math::{Dimension, Pose, Vec2, Vector, clamp};
use crate::shape::Dihedral;
use crate::simd::set_bits;

/// Past an edge of more than this angle, 23°, a shape may have a much shorter way out than along the face's normal.
pub const SHARP: Dihedral = Dihedral::from_half_tangent(0.2);

const RIGHT_ANGLE: Dihedral = Dihedral::from_half_tangent(1.0);

/// Flat shapes take one step or two. For a curved one, each step halves the arc.
const MAX_STEPS: usize = 16;

/// The search ends within this share of the slack, which puts a curved shape's normal within a fifth of a degree.
const TOLERANCE: f32 = 1.0 / 256.0;

/// A local maximum of the separation.
#[derive(Clone, Copy)]
pub struct Axis<D: Dimension> {
    /// Out of the mesh.
    pub normal: D::Vector,
    pub on_shape: D::Vector,
    pub on_mesh: D::Vector,
    pub depth: f32,
}

/// What the normals of an edge have to say.
pub enum EdgeResult<D: Dimension> {
    /// One of them parts the shape from the triangle by more than the margin.
    Separated,
    /// The separation is greatest at an end of the arc, or beyond it.
    OutsideArc,
    /// The shape is nearest to the edge's line beyond the corner that has this index.
    PastCorner(usize),
    Found(Axis<D>),
}

/// The search at edge `k`, among the normals from the face's own to that of a neighbour at this `dihedral` angle.
#[inline]
pub fn edge_axis<D: Dimension>(
    shape: &LocalConvex<D>,
    candidate: &Candidate<D>,
    k: usize,
    dihedral: Dihedral,
    margin: f32,
) -> EdgeResult<D> {
    let face = &candidate.face;
    let (corner, outward, normal) = (face.corners.get(k), face.outward.get(k), face.normal);
    let section = Section { shape, outward, normal, edge: Vec2::new(corner.dot(outward), corner.dot(normal)), margin };

    // The tests at the ends of an arc hold only up to a right angle.
    let (far, start) = (dihedral.far_normal(), section.end(Vec2::Y, candidate.lowest + normal * shape.radius));
    let mut found = section.search(start, if far.y < 0.0 { Vec2::X } else { far });
    if far.y < 0.0 && matches!(found, Err(EdgeResult::OutsideArc)) {
        found = section.search(section.support(Vec2::X), far);
    }
    let (normal, core, distance) = match found {
        Ok(found) => found,
        Err(result) => return result,
    };

    // Far from the shape, rounding may have bent a small triangle out of its plane.
    let Some((normal, _)) = normal.direction_and_length() else { return EdgeResult::OutsideArc };
    let mut on_mesh = corner;
    if D::AXES == 3 {
        let edge = face.corners.get((k + 1) % 3) - corner;
        let (along, squared) = ((core - corner).dot(edge), edge.length_squared());
        if !(0.0..=squared).contains(&along) {
            return EdgeResult::PastCorner(if along < 0.0 { k } else { (k + 1) % 3 });
        }
        on_mesh += edge * clamp(along / squared, 0.0, 1.0);
    }
    EdgeResult::Found(Axis { normal, on_shape: core - normal * shape.radius, on_mesh, depth: shape.radius - distance })
}

/// Whether a normal of some edge parts the shape from the triangle by over `margin`. It costs a fraction of a GJK test.
pub fn is_separated_by_edge<D: Dimension>(shape: &LocalConvex<D>, candidate: &Candidate<D>, margin: f32) -> bool {
    set_bits(candidate.face.edges_before(candidate.lowest))
        .any(|k| matches!(edge_axis(shape, candidate, k, RIGHT_ANGLE, margin), EdgeResult::Separated))
}

/// The way from corner `k` to the shape, if that is within `margin` and no other part of the triangle is further along it.
pub fn vertex_axis<D: NarrowPhase>(
    shape: &LocalConvex<D>,
    candidate: &Candidate<D>,
    k: usize,
    margin: f32,
) -> Option<Axis<D>> {
    let (on_mesh, point) = (candidate.face.corners.get(k), Convex::Ball { radius: 0.0 });
    let found =
        distance_pieces(&shape.convex, &shape.pose, &point, &Pose { position: on_mesh, ..Pose::IDENTITY }, margin)?;
    let is_extreme = candidate.face.height_along(found.normal) - on_mesh.dot(found.normal) <= shape.slack;
    is_extreme.then_some(Axis { normal: found.normal, on_shape: found.first, on_mesh, depth: -found.distance })
}

/// The plane that is perpendicular to an edge: x is out of the triangle, and y is along its normal.
struct Section<'a, D: Dimension> {
    shape: &'a LocalConvex<'a, D>,
    outward: D::Vector,
    normal: D::Vector,
    /// Where the edge passes through.
    edge: Vec2,
    margin: f32,
}

/// A normal at one end of an arc, and the core's lowest point along it.
#[derive(Clone, Copy)]
struct ArcEnd<D: Dimension> {
    normal: Vec2,
    core: D::Vector,
    /// `core` in the section, from the edge.
    offset: Vec2,
}

/// How fast the height of a point along a normal grows as the normal turns outward.
#[inline(always)]
fn slope(normal: Vec2, point: Vec2) -> f32 {
    point.perp_dot(normal)
}

impl<D: Dimension> Section<'_, D> {
    #[inline(always)]
    fn unproject(&self, normal: Vec2) -> D::Vector {
        self.outward * normal.x + self.normal * normal.y
    }

    #[inline(always)]
    fn end(&self, normal: Vec2, core: D::Vector) -> ArcEnd<D> {
        ArcEnd { normal, core, offset: Vec2::new(core.dot(self.outward), core.dot(self.normal)) - self.edge }
    }

    #[inline(always)]
    fn support(&self, normal: Vec2) -> ArcEnd<D> {
        self.end(normal, self.shape.lowest_of_core(self.unproject(normal)))
    }

    #[inline(always)]
    fn separates(&self, end: &ArcEnd<D>) -> bool {
        end.offset.dot(end.normal) > self.shape.radius + self.margin
    }

    /// The normal, the core's point and its distance, at the maximum between `near` and the normal `far`.
    #[inline(always)]
    fn search(&self, near: ArcEnd<D>, far: Vec2) -> Result<(D::Vector, D::Vector, f32), EdgeResult<D>> {
        let far = self.support(far);
        if self.separates(&far) {
            Err(EdgeResult::Separated)
        } else if slope(near.normal, near.offset) > 0.0 && slope(far.normal, far.offset) <= 0.0 {
            self.narrow(near, far).ok_or(EdgeResult::Separated)
        } else {
            Err(EdgeResult::OutsideArc)
        }
    }

    fn narrow(&self, mut near: ArcEnd<D>, mut far: ArcEnd<D>) -> Option<(D::Vector, D::Vector, f32)> {
        for step in 0.. {
            let (normal, share) = best_for_chord(&near, &far);
            let (new, upper_bound) = (self.support(normal), near.offset.lerp(far.offset, share).dot(normal));
            if self.separates(&new) {
                break;
            }
            let (distance, is_known) = (new.offset.dot(normal), new.core == near.core || new.core == far.core);
            if is_known || upper_bound - distance <= TOLERANCE * self.shape.slack || step == MAX_STEPS {
                return Some((self.unproject(normal), near.core + (far.core - near.core) * share, distance));
            }
            if slope(normal, new.offset) > 0.0 { near = new } else { far = new }
        }
        None
    }
}

/// The normal of an arc that best parts the edge from the chord between its ends, and how far along that they meet.
#[inline(always)]
fn best_for_chord<D: Dimension>(near: &ArcEnd<D>, far: &ArcEnd<D>) -> (Vec2, f32) {
    let within_arc = |direction: Vec2| match direction.direction_and_length() {
        Some((unit, _)) if slope(far.normal, unit) >= 0.0 => far.normal,
        Some((unit, _)) if slope(near.normal, unit) > 0.0 => unit,
        _ => near.normal,
    };
    let normal = within_arc((near.offset - far.offset).perp());
    let (before, after) = (slope(normal, near.offset), slope(normal, far.offset));
    if before <= 0.0 {
        (within_arc(near.offset), 0.0)
    } else if after >= 0.0 {
        (within_arc(far.offset), 1.0)
    } else {
        (normal, before / (before - after))
    }
}
