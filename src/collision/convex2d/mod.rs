//! Any pair in 2D, where every shape is a polygon with a radius.
//!
//! The separating-axis test (SAT) finds the reference edge, and the incident edge of the other polygon is clipped to it,
//! after Erin Catto, "Contact Manifolds" (GDC 2007), and Box2D. When the cores are apart and nothing lies over the
//! reference edge, the closest features are two vertices.

mod clip;
mod polygon;

use core::array;

use self::clip::EdgeClipper;
use self::polygon::{Polygon, PolygonStorage};
use super::plane::PlaneContact;
use super::tolerance::ROUNDING;
use super::wide::{self, ManifoldW, PolygonW, PrimitiveW, polygons, rectangles};
use super::{Convex, Manifold, NarrowPhase, RectRect, Wanted, ball};
use crate::math::{Complex, D2, Pose, Rotation, Vec2, max, min};
use crate::simd::{Lanes, Lookahead};

impl NarrowPhase for D2 {
    type Cache = ();

    fn is_valid_cache((): &()) -> bool {
        true
    }

    #[inline(always)]
    fn boxes(halves: [Vec2; 2], poses: [&Pose<D2>; 2], margin: f32, manifold: &mut Manifold<D2>) -> Result<f32, f32> {
        let boxes = RectRect::new(halves[0], poses[0], halves[1], poses[1], margin)?;
        manifold.fill(boxes.manifold());
        Ok(boxes.depth())
    }

    #[inline(always)]
    fn boxes_wide<F: Lanes>(
        first: &PrimitiveW<Self, F>,
        second: &PrimitiveW<Self, F>,
        margin: F,
        ahead: &mut Lookahead,
    ) -> ManifoldW<Self, F> {
        F::out_of_line(
            #[inline(always)]
            || rectangles::collide(first, second, margin, ahead),
        )
    }

    fn polygon(shape: &Convex<D2>, place: &Pose<D2>) -> Option<PolygonW> {
        let mut store = PolygonStorage::EMPTY;
        let Polygon { vertices, faces, .. } = Polygon::new(shape, place, &mut store);
        if matches!(shape, Convex::Plane) || vertices.len() > wide::MAX_VERTICES {
            return None;
        }
        let padded = |k: usize| if k < vertices.len() { k } else { 0 };
        let radius = shape.convex_radius();
        let thickness = faces.iter().map(|face| face.offset + shape.extent_along(-face.normal)).fold(f32::MAX, min);
        Some(PolygonW {
            vertices: array::from_fn(|k| place.transform_point(vertices[padded(k)]).into()),
            normals: array::from_fn(|k| place.rotation.rotate(faces[padded(k)].normal).into()),
            radius,
            half: Vec2::new(0.5 * (thickness + radius), shape.size() + place.position.length()).into(),
        })
    }

    #[inline(always)]
    fn polygons_wide<F: Lanes>(
        polygons: [&mut PolygonW<F>; 2],
        [first, second]: [&PrimitiveW<Self, F>; 2],
        margin: F,
    ) -> ManifoldW<Self, F> {
        F::out_of_line(
            #[inline(always)]
            || polygons::collide(polygons, [first.rotation, second.rotation], first.position - second.position, margin),
        )
    }

    #[inline(always)]
    fn face(shape: &Convex<D2>, rotation: Complex, toward: Vec2, mut corner: impl FnMut(Vec2, u32)) {
        let (mut store, toward) = (PolygonStorage::EMPTY, rotation.inverse_rotate(toward));
        let polygon = Polygon::new(shape, &Pose::IDENTITY, &mut store);
        let side = polygon.best_face(|face| face.normal.dot(toward)).index;
        for vertex in [side, polygon.after(side)] {
            corner(rotation.rotate(polygon.vertices[vertex]), vertex as u32);
        }
    }

    #[inline(always)]
    fn ball(
        centre: Vec2,
        radius: f32,
        shape: &Convex<D2>,
        pose: &Pose<D2>,
        margin: f32,
        _: &mut Self::Cache,
        manifold: &mut Manifold<D2>,
    ) -> f32 {
        let mut store = PolygonStorage::EMPTY;
        let (direction, height) =
            Polygon::new(shape, pose, &mut store).nearest(pose.inverse_transform_point(centre), shape.size());
        manifold.fill(ball::above(centre, radius, || pose.rotation.rotate(direction), height, margin));
        height - radius
    }

    #[inline(always)]
    fn on_plane(shape: &Convex<D2>, contact: &mut PlaneContact<D2>, _: Wanted) {
        let down = contact.down;
        let corner = |at: Vec2| (at, u32::from(at.x.is_sign_positive()) | u32::from(at.y.is_sign_positive()) << 1);
        let ends = match *shape {
            Convex::Box { half } => {
                let along = if down.x.abs() < down.y.abs() { Vec2::new(-1.0, 1.0) } else { Vec2::new(1.0, -1.0) };
                [corner(half.copysign(down)), corner(half.copysign(down) * along)]
            }
            Convex::Capsule { radius, half_height } => {
                let (end, top) = (half_height.copysign(down.y), u32::from(down.y.is_sign_positive()));
                [(Vec2::new(0.0, end) + down * radius, top), (Vec2::new(radius.copysign(down.x), -end), top ^ 1)]
            }
            Convex::Hull(hull) => {
                let (low, last) = (hull.support_index(down), hull.vertices().len() - 1);
                let (before, after) = (if low == 0 { last } else { low - 1 }, if low == last { 0 } else { low + 1 });
                let squareness = |side: usize| hull.faces()[side].normal.dot(down);
                let next = if squareness(before) > squareness(low) { before } else { after };
                [low, next].map(|vertex| (hull.vertices()[vertex], vertex as u32))
            }
            Convex::Triangle(&[from, to]) => [(from, 0), (to, 1)],
            Convex::Ball { .. } | Convex::Cylinder { .. } | Convex::Cone { .. } | Convex::Plane => return,
        };
        contact.offer(ends[0].0, ends[0].1);
        contact.offer(ends[1].0, ends[1].1);
    }

    fn general(
        shapes: [&Convex<D2>; 2],
        poses: [&Pose<D2>; 2],
        margin: f32,
        wanted: Wanted,
        _: &mut Self::Cache,
        manifold: &mut Manifold<D2>,
    ) -> f32 {
        let (mut first_store, mut second_store) = (PolygonStorage::EMPTY, PolygonStorage::EMPTY);
        let first = Polygon::new(shapes[0], poses[0], &mut first_store);
        let second = Polygon::new(shapes[1], poses[1], &mut second_store);
        let sizes = [shapes[0].size(), shapes[1].size()];
        // Sides are chosen in floats, which round with the larger shape.
        let noise = ROUNDING as f32 * max(sizes[0], sizes[1]);
        let reach = first.radius + second.radius + noise;
        let by_second = second.max_separation(&first);
        if by_second.separation > margin + reach {
            return by_second.separation - reach;
        }
        let by_first = first.max_separation(&second);
        if by_first.separation > margin + reach {
            return by_first.separation - reach;
        }
        let first_is_reference = by_first.separation > by_second.separation;
        let (reference, incident, side) =
            if first_is_reference { (&first, &second, by_first) } else { (&second, &first, by_second) };
        let size = min(sizes[0], sizes[1]).into();
        EdgeClipper::new(reference, incident, side.index, first_is_reference, size).collide(
            noise.into(),
            margin.into(),
            wanted,
            manifold,
        );
        side.separation - reach
    }
}
