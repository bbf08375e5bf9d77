//! Two polygons with a radius: the separating-axis test, then the incident edge clipped to the reference edge, after
//! Erin Catto, "Contact Manifolds" (GDC 2007).

use super::balls::direction_or;
use super::tolerance::Tolerance;
use super::{ManifoldW, PointW};
use crate::math::{ComplexW, D2, Linear, Vec2W};
use crate::simd::{Lanes, Mask, Record, record, select};

/// Every polygon is padded to this many vertices.
pub const MAX_VERTICES: usize = 8;

record! {
    /// A convex polygon with a radius. Edge `k` runs anticlockwise from vertex `k`. Spare places repeat the first.
    pub struct PolygonW<F> {
        /// From the body's centre.
        pub vertices: [Vec2W<F>; MAX_VERTICES],
        /// The outward unit normal of each edge.
        pub normals: [Vec2W<F>; MAX_VERTICES],
        /// How far the surface stands off the edges.
        pub radius: F,
        /// Half the thickness and half the length, roughly. Tolerances scale with them.
        pub half: Vec2W<F>,
    }
}

impl<F: Lanes> PolygonW<F> {
    /// Turns the polygon about its body's centre, then moves it by `shift`.
    #[inline(always)]
    fn place(&mut self, rotation: ComplexW<F>, shift: Vec2W<F>) {
        for k in 0..MAX_VERTICES {
            self.vertices[k] = rotation.rotate(self.vertices[k]) + shift;
            self.normals[k] = rotation.rotate(self.normals[k]);
        }
    }

    /// The edge that the other's core is furthest beyond, and how far.
    #[inline(always)]
    fn max_separation(&self, other: &Self) -> (EdgeW<F>, F) {
        let (mut best, mut most) = (EdgeW::zero(), F::splat(f32::MIN));
        for k in 0..MAX_VERTICES {
            let (normal, mut lowest) = (self.normals[k], F::splat(f32::MAX));
            for vertex in &other.vertices {
                lowest = normal.dot(*vertex).simd_min(lowest);
            }
            let separation = lowest - normal.dot(self.vertices[k]);
            best = select(separation.simd_gt(most), self.edge(k), best);
            most = separation.simd_max(most);
        }
        (best, most)
    }

    /// The edge whose normal is most opposed to `normal`.
    #[inline(always)]
    fn incident_edge(&self, normal: Vec2W<F>) -> EdgeW<F> {
        let (mut best, mut least) = (EdgeW::zero(), F::splat(f32::MAX));
        for k in 0..MAX_VERTICES {
            let cosine = self.normals[k].dot(normal);
            best = select(cosine.simd_lt(least), self.edge(k), best);
            least = cosine.simd_min(least);
        }
        best
    }

    #[inline(always)]
    fn edge(&self, k: usize) -> EdgeW<F> {
        EdgeW {
            ends: [self.vertices[k], self.vertices[(k + 1) % MAX_VERTICES]],
            normal: self.normals[k],
            index: F::splat(k as i32 as f32),
        }
    }
}

record! {
    /// An edge of a polygon.
    struct EdgeW<F> {
        ends: [Vec2W<F>; 2],
        normal: Vec2W<F>,
        index: F,
    }
}

impl<F: Lanes> EdgeW<F> {
    /// A vector in the frame whose x runs along the edge, and whose y is the normal.
    #[inline(always)]
    fn local(&self, vector: Vec2W<F>) -> Vec2W<F> {
        Vec2W { x: self.normal.cross(vector), y: self.normal.dot(vector) }
    }

    /// Undoes [`Self::local`].
    #[inline(always)]
    fn world(&self, vector: Vec2W<F>) -> Vec2W<F> {
        self.normal.perp() * vector.x + self.normal * vector.y
    }
}

/// The contact of two polygons, of which one at least has area. They are on bodies with these `rotations`, and `offset`
/// leads from the second's centre to the first's. The polygons are left in the outer axes.
#[inline(always)]
pub fn collide<F: Lanes>(
    [first, second]: [&mut PolygonW<F>; 2],
    rotations: [ComplexW<F>; 2],
    offset: Vec2W<F>,
    margin: F,
) -> ManifoldW<D2, F> {
    first.place(rotations[0], Vec2W::zero());
    second.place(rotations[1], -offset);
    let tolerance = Tolerance::new(first.half, second.half, offset);
    let (radii, limit) = (first.radius + second.radius, margin + tolerance.rounding);
    let ((first_edge, first_gap), (second_edge, second_gap)) =
        (first.max_separation(second), second.max_separation(first));
    let on_second = second_gap.simd_gt(first_gap + tolerance.preference);
    let (reference, core_gap) =
        (select(on_second, second_edge, first_edge), F::select(on_second, second_gap, first_gap));
    let near = (first_gap.simd_max(second_gap) - radii).simd_le(limit);

    // From here on the frame is that of the reference edge, which runs from the origin to `right`.
    let incident = select(on_second, *first, *second).incident_edge(reference.normal);
    let (origin, right) = (reference.ends[0], reference.local(reference.ends[1] - reference.ends[0]).x);
    let ends = [reference.local(incident.ends[0] - origin), reference.local(incident.ends[1] - origin)];
    let clipped = [clip(ends[0], ends[1], right), clip(ends[1], ends[0], right)];
    let last_is_deeper = clipped[1].y.simd_lt(clipped[0].y);
    let [deeper, further] = select(last_is_deeper, [clipped[1], clipped[0]], clipped);
    let overlaps = ends[0].x.simd_max(ends[1].x).simd_gt(-tolerance.rounding)
        & ends[0].x.simd_min(ends[1].x).simd_lt(right + tolerance.rounding);
    let on_edge =
        core_gap.simd_le(tolerance.rounding) | (overlaps & tolerance.confirms(deeper.y - radii, core_gap - radii));

    let (mut foot, mut up, mut distance) = (deeper.x, Vec2W { x: F::zero(), y: F::splat(1.0) }, deeper.y);
    if (near & !on_edge).any() {
        // The cores are apart, and closest at the end of the reference edge that the lower incident vertex overhangs.
        let [low, high] = select(ends[1].y.simd_lt(ends[0].y), [ends[1], ends[0]], ends);
        let corner = Vec2W { x: low.x.simd_min(right).simd_max(F::zero()), y: F::zero() };
        let (from, edge) = (low - corner, high - low);
        let share = (-from.dot(edge)).div_or_zero(edge.dot(edge)).simd_min(F::splat(1.0)).simd_max(F::zero());
        let (direction, length) = direction_or(from + edge * share, up);
        (foot, up, distance) =
            (F::select(on_edge, foot, corner.x), select(on_edge, up, direction), F::select(on_edge, distance, length));
    }

    let (outward, tangent) = (reference.world(up), reference.normal.perp());
    let normal = select(on_second, outward, -outward);
    // Over the further point, a tilted round side stands off its core by more than its radius.
    let (radius, incident_radius) =
        (F::select(on_second, second.radius, first.radius), F::select(on_second, first.radius, second.radius));
    let tilt = reference.local(incident.normal);
    let gaps = [distance - radii, further.y - radius - incident_radius.div_or_zero(-tilt.y)];
    // The first shape's surface is either that of the reference edge, or beyond the gap from it.
    let (mut points, feet) = ([PointW::<D2, F>::zero(); 2], [foot, further.x]);
    for k in 0..2 {
        let height = F::select(on_second, radius + gaps[k], radius);
        points[k] = PointW { anchor: origin + tangent * feet[k] + outward * height, separation: gaps[k] };
    }

    let edges =
        (reference.index * MAX_VERTICES as f32 + incident.index) * 4.0 + F::select(on_second, F::splat(2.0), F::zero());
    let end = F::select(last_is_deeper, F::splat(1.0), F::zero());
    let touching = near & (on_edge | gaps[0].simd_le(limit));
    let mut manifold = ManifoldW::single(touching, normal, offset, points[0], edges + end);
    let has_two = touching
        & on_edge
        & gaps[1].simd_le(limit)
        & (further.x - deeper.x).abs().simd_gt(tolerance.merging() + incident_radius * tilt.x.abs());
    manifold.add(1, has_two, points[1], edges - end + 1.0);
    manifold
}

/// The point of an edge that is nearest to its end `from`, of those whose x is from zero to `right`.
#[inline(always)]
fn clip<F: Lanes>(from: Vec2W<F>, to: Vec2W<F>, right: F) -> Vec2W<F> {
    let x = from.x.simd_min(right).simd_max(F::zero());
    let share = (x - from.x).abs().div_or_zero((to.x - from.x).abs()).simd_min(F::splat(1.0));
    Vec2W { x, y: from.y + (to.y - from.y) * share }
}
