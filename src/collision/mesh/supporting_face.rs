//! The part of a shape that it would rest on, and where the edges of a mesh pass under it.

use arrayvec::ArrayVec;

use super::local::LocalConvex;
use super::patch::combine_ids;
use crate::collision::reduce::TangentPlane;
use crate::collision::{Convex, NarrowPhase};
use crate::math::{Dimension, Euclidean, Segment, Vec2, Vector, max};
use crate::shape::UP;

/// The most vertices that [`NarrowPhase::face`] gives.
pub const MAX_VERTICES: usize = 32;

/// A capsule stands on its end when its axis has this cosine with the normal. Below it, the line from its lowest point
/// along its side is within a hundredth of the radius of its surface.
const STANDING: f32 = 0.14;

/// A round side counts as flat over this share of its radius each way. It falls away by 0.02% of the radius there.
const FLAT_WIDTH: f32 = 0.02;

/// A polygon whose slope is more than this is seen edge on, and only its edges can touch.
const MAX_SLOPE: f32 = 10.0;

/// A disc is clipped as a polygon of this many sides, which is within 2% of its radius.
const DISC_SIDES: usize = 16;

/// A point of the shape, named for as long as the same features make it.
#[derive(Clone, Copy)]
pub struct FaceVertex<D: Dimension> {
    pub position: D::Vector,
    pub id: u32,
}

/// A point, a line or a convex polygon.
pub type SupportingFace<D> = ArrayVec<FaceVertex<D>, MAX_VERTICES>;

/// Fills `face` with what the shape turns toward a surface that has this unit normal. A disc gives four points of its rim.
#[inline(always)]
pub fn find_supporting_face<D: NarrowPhase>(shape: &LocalConvex<D>, normal: D::Vector, face: &mut SupportingFace<D>) {
    let mut add = |position, id| face.push(FaceVertex { position, id });
    match shape.convex {
        Convex::Ball { radius } => add(normal * -radius, 0),
        Convex::Capsule { radius, half_height } => {
            let (axis, lean) = (shape.axes[UP], shape.axes[UP].dot(normal));
            let (top, low_id) = (axis * half_height.copysign(lean), u32::from(lean < 0.0));
            add(-top - normal * radius, low_id);
            if lean.abs() < STANDING {
                add(top - (normal - axis * lean).with_length(radius), 1 - low_id);
            }
        }
        _ => D::face(&shape.convex, shape.pose.rotation, -normal, &mut add),
    }
}

/// A supporting face, seen along the contact normal.
pub struct ProjectedFace<D: Dimension> {
    normal: D::Vector,
    plane: TangentPlane<D::Vector>,
    vertices: ArrayVec<(Vec2, FaceVertex<D>), MAX_VERTICES>,
    /// How far to its side a line still touches.
    width: f32,
    /// How a polygon rises along the tangents, unless it is seen edge on.
    gradient: Option<Vec2>,
}

impl<D: Dimension> ProjectedFace<D> {
    pub fn new(shape: &LocalConvex<D>, face: &[FaceVertex<D>], normal: D::Vector) -> Self {
        let plane = TangentPlane::new(normal);
        let project = |vertex: FaceVertex<D>| (plane.project(vertex.position), vertex);
        let round_radius = match shape.convex {
            Convex::Capsule { radius, .. } | Convex::Cylinder { radius, .. } => radius,
            _ => 0.0,
        };
        let width = max(FLAT_WIDTH * round_radius, shape.slack);
        let mut projected = Self { normal, plane, vertices: ArrayVec::new(), width, gradient: None };
        match (shape.convex, face) {
            (Convex::Cylinder { .. } | Convex::Cone { .. }, [first, second, opposite, _]) => {
                projected.vertices.extend(rim(first, second, opposite).map(project));
            }
            _ => projected.vertices.extend(face.iter().copied().map(project)),
        }
        let count = projected.vertices.len();
        if count > 2 {
            let [a, b, c] = [0, count / 3, 2 * count / 3].map(|k| projected.vertices[k]);
            let rise = |to: FaceVertex<D>| (to.position - a.1.position).dot(normal);
            let (u, v) = (b.0 - a.0, c.0 - a.0);
            let gradient = (u.perp() * rise(c.1) - v.perp() * rise(b.1)) / u.perp_dot(v);
            projected.gradient = (gradient.length_squared() <= MAX_SLOPE * MAX_SLOPE).then_some(gradient);
        }
        projected
    }

    /// Visits the points of the face at which an edge of the mesh starts or stops being under it, each with its depth.
    /// `name` tells them from those of other edges. In 2D both ends are the same.
    pub fn clip_edge(&self, ends: [D::Vector; 2], name: u32, mut visit: impl FnMut(FaceVertex<D>, f32)) {
        let edge = Segment::between(self.plane.project(ends[0]), self.plane.project(ends[1]));
        let mut meet = |position: D::Vector, share: f32, id: u32| {
            let depth = (ends[0] - position + (ends[1] - ends[0]) * share).dot(self.normal);
            visit(FaceVertex { position, id: combine_ids(name, id) }, depth);
        };
        let (count, side) = (self.vertices.len(), |point: Vec2| edge.direction.perp_dot(point - edge.origin));
        let sides =
            (0..if count == 2 { 1 } else { count }).map(|k| (&self.vertices[k], &self.vertices[(k + 1) % count]));
        for (from, to) in sides.clone() {
            let (before, after) = (side(from.0), side(to.0));
            if (before > 0.0) != (after > 0.0) {
                let cut = before / (before - after);
                let share =
                    (from.0.lerp(to.0, cut) - edge.origin).dot(edge.direction) / edge.direction.length_squared();
                if (0.0..=1.0).contains(&share) {
                    meet(lerp(from.1.position, to.1.position, cut), share, combine_ids(from.1.id + to.1.id, 0));
                }
            }
        }
        for end in 0..D::AXES - 1 {
            let (share, id) = (end as f32, u32::MAX - end as u32);
            let point = edge.at(share);
            if let [from, to] = &self.vertices[..] {
                let line = Segment::between(from.0, to.0);
                let cut = line.closest_to_point(point);
                if line.at(cut).distance_squared(point) <= self.width * self.width {
                    meet(lerp(from.1.position, to.1.position, cut), share, id);
                }
                // A line that lies along the edge need not cross it.
                let (own, vertex) = self.vertices[end];
                let share = edge.closest_to_point(own);
                if D::AXES == 3 && edge.at(share).distance_squared(own) <= self.width * self.width {
                    meet(vertex.position, share, vertex.id);
                }
            } else if let Some(gradient) = self.gradient {
                let turns = sides.clone().map(|(from, to)| (to.0 - from.0).perp_dot(point - from.0) > 0.0);
                if turns.filter(|&is_left| is_left).count() % count == 0 {
                    let (anchor, vertex) = self.vertices[0];
                    let rise = (vertex.position - ends[end]).dot(self.normal) + gradient.dot(point - anchor);
                    meet(ends[end] + self.normal * rise, share, id);
                }
            }
        }
    }
}

#[inline(always)]
fn lerp<V: Vector>(from: V, to: V, share: f32) -> V {
    from + (to - from) * share
}

/// Points all round a disc, from three that are a quarter turn apart.
fn rim<D: Dimension>(
    first: &FaceVertex<D>,
    second: &FaceVertex<D>,
    opposite: &FaceVertex<D>,
) -> impl Iterator<Item = FaceVertex<D>> {
    const STEP: Vec2 = Vec2::new(0.923_879_5, 0.382_683_43); // The cosine and sine of one side's angle.
    let centre = lerp(first.position, opposite.position, 0.5);
    let (x, y, mut spoke) = (first.position - centre, second.position - centre, Vec2::X);
    (0..DISC_SIDES as u32).map(move |id| {
        let position = centre + x * spoke.x + y * spoke.y;
        spoke = STEP.rotate(spoke);
        FaceVertex { position, id }
    })
}
