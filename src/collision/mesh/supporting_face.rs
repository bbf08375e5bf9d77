//! The part of a shape that it would rest on, and where the edges of a mesh pass under it.

use arrayvec::ArrayVec;
use glam::Vec4;

use super::face::{Vectors, at_edge_ends};
use super::local::LocalConvex;
use super::patch::combine_ids;
use crate::collision::reduce::TangentPlane;
use crate::collision::{Convex, NarrowPhase};
use crate::math::{Dimension, Euclidean, Quad, Vec2, Vector, max};
use crate::shape::UP;
use crate::simd::set_bits;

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

    /// Visits the points of the face at which a triangle's edges start or stop being under it, each with its depth.
    ///
    /// `edges` has a bit for each edge that counts. Points less deep than `min_depth` are left out. `name` tells the
    /// points from those of other triangles.
    #[inline]
    pub fn clip(
        &self,
        corners: &Vectors<D>,
        edges: u32,
        min_depth: f32,
        name: u32,
        mut visit: impl FnMut(FaceVertex<D>, f32),
    ) {
        let [x, y] = self.plane.axes().map(|axis| corners.dot(axis));
        let starts = [x, y, corners.dot(self.normal)];
        let [dx, dy, rises] = [0, 1, 2].map(|k| at_edge_ends::<D>(starts[k]) - starts[k]);
        // The share of each edge at which it passes closest to a point.
        let shares = |px: Vec4, py: Vec4| ((px - x) * dx + (py - y) * dy) / (dx * dx + dy * dy);
        let mut meet = |lanes: u32, heights: Vec4, id: &dyn Fn(u32) -> u32, position: &dyn Fn(usize) -> D::Vector| {
            for k in set_bits(lanes) {
                let (position, id) = (position(k), id(combine_ids(name, k as u32)));
                let depth = heights.as_ref()[k] - position.dot(self.normal);
                if depth >= min_depth {
                    visit(FaceVertex { position, id }, depth);
                }
            }
        };

        // Where an edge crosses a side. Meanwhile, which corners are left of every side, and which are right of it.
        let (count, mut left, mut right) = (self.vertices.len(), u32::MAX, u32::MAX);
        let offsets = |point: Vec2| dx * (point.y - y) - dy * (point.x - x);
        let mut from = &self.vertices[count - 1];
        let mut before = offsets(from.0);
        for to in &self.vertices[..if count == 2 { 1 } else { count }] {
            let (side, after) = (to.0 - from.0, offsets(to.0));
            let crossing = (before.cmpgt(Vec4::ZERO) ^ after.cmpgt(Vec4::ZERO)).bitmask() & edges;
            if crossing != 0 {
                let cuts = before / (before - after);
                let shares = shares(cuts * side.x + from.0.x, cuts * side.y + from.0.y);
                let within = (shares.cmpge(Vec4::ZERO) & shares.cmple(Vec4::ONE)).bitmask();
                let position = |k: usize| lerp(from.1.position, to.1.position, cuts.as_ref()[k]);
                meet(
                    crossing & within,
                    starts[2] + rises * shares,
                    &|edge| combine_ids(edge, from.1.id + to.1.id),
                    &position,
                );
            }
            let is_left = ((y - from.0.y) * side.x).cmpgt((x - from.0.x) * side.y).bitmask();
            (left, right, from, before) = (left & is_left, right & !is_left, to, after);
        }

        // Where an edge ends under the face.
        let ends = if D::AXES == 2 { edges } else { (edges | edges << 1 | edges >> 2) & 0b111 };
        let is_close = |x: Vec4, y: Vec4| (x * x + y * y).cmple(Vec4::splat(self.width * self.width)).bitmask();
        let clamp = |shares: Vec4| shares.simd_max(Vec4::ZERO).simd_min(Vec4::ONE);
        if let [from, to] = &self.vertices[..] {
            let (side, px, py) = (to.0 - from.0, x - from.0.x, y - from.0.y);
            let cuts = clamp((px * side.x + py * side.y) / side.length_squared());
            let position = |k: usize| lerp(from.1.position, to.1.position, cuts.as_ref()[k]);
            meet(ends & is_close(px - cuts * side.x, py - cuts * side.y), starts[2], &|corner| corner, &position);
            // A line that lies along an edge need not cross it.
            for (point, vertex) in [from, to].into_iter().filter(|_| D::AXES == 3) {
                let shares = clamp(shares(Vec4::splat(point.x), Vec4::splat(point.y)));
                let beside = edges & is_close(x + dx * shares - point.x, y + dy * shares - point.y);
                meet(beside, starts[2] + rises * shares, &|_| vertex.id, &|_| vertex.position);
            }
        } else if let Some(gradient) = self.gradient {
            let (anchor, vertex) = self.vertices[0];
            let position = |k: usize| {
                let (corner, offset) = (corners.get(k), Vec2::new(x.as_ref()[k], y.as_ref()[k]) - anchor);
                corner + self.normal * ((vertex.position - corner).dot(self.normal) + gradient.dot(offset))
            };
            meet(ends & (left | right), starts[2], &|corner| corner, &position);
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
