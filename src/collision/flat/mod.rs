//! Any pair in 2D, where every shape is a polygon with a radius.
//!
//! The side that separates the cores most is the reference, and the other polygon's most opposed side is clipped to it,
//! as in Erin Catto's Box2D. When the cores are apart and nothing lies over that side, two corners are nearest.

mod facing;
mod polygon;

use self::facing::Facing;
use self::polygon::{Polygon, Store};
use super::convex::ROUNDING;
use super::plane::Floor;
use super::wide::{ManifoldW, PrimitiveW, rectangles};
use super::{Convex, Manifold, NarrowPhase, RectRect, Wanted, ball};
use crate::math::{Complex, D2, Pose, Rotation, Vec2, max, min};
use crate::simd::{Lanes, Lookahead};

impl NarrowPhase for D2 {
    #[inline(always)]
    fn boxes(halves: [Vec2; 2], poses: [&Pose<D2>; 2], margin: f32, manifold: &mut Manifold<D2>) -> Option<f32> {
        let boxes = RectRect::new(halves[0], poses[0], halves[1], poses[1], margin)?;
        manifold.fill(boxes.manifold());
        Some(boxes.depth())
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

    #[inline(always)]
    fn face(shape: &Convex<D2>, rotation: Complex, toward: Vec2, mut corner: impl FnMut(Vec2, u32)) {
        let (mut store, toward) = (Store::EMPTY, rotation.inverse_rotate(toward));
        let polygon = Polygon::new(shape, &Pose::IDENTITY, &mut store);
        let side = polygon.highest(|face| face.normal.dot(toward)).index;
        for vertex in [side, polygon.after(side)] {
            corner(rotation.rotate(polygon.vertices[vertex]), vertex as u32);
        }
    }

    #[inline(always)]
    fn ball(centre: Vec2, radius: f32, shape: &Convex<D2>, pose: &Pose<D2>, margin: f32, manifold: &mut Manifold<D2>) {
        let mut store = Store::EMPTY;
        let (direction, height) =
            Polygon::new(shape, pose, &mut store).nearest(pose.inverse_transform_point(centre), shape.size());
        manifold.fill(ball::above(centre, radius, || pose.rotation.rotate(direction), height, margin));
    }

    #[inline(always)]
    fn rest(shape: &Convex<D2>, floor: &mut Floor<D2>, _: Wanted) {
        let down = floor.down;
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
        floor.offer(ends[0].0, ends[0].1);
        floor.offer(ends[1].0, ends[1].1);
    }

    fn general(
        shapes: [&Convex<D2>; 2],
        poses: [&Pose<D2>; 2],
        margin: f32,
        wanted: Wanted,
        manifold: &mut Manifold<D2>,
    ) {
        let (mut first_store, mut second_store) = (Store::EMPTY, Store::EMPTY);
        let first = Polygon::new(shapes[0], poses[0], &mut first_store);
        let second = Polygon::new(shapes[1], poses[1], &mut second_store);
        let sizes = [shapes[0].size(), shapes[1].size()];
        // Sides are chosen in floats, which round with the larger shape.
        let noise = ROUNDING as f32 * max(sizes[0], sizes[1]);
        let limit = margin + first.radius + second.radius + noise;
        let Some(by_second) = second.best_side(&first, limit) else { return };
        let Some(by_first) = first.best_side(&second, limit) else { return };
        let first_refers = by_first.separation > by_second.separation;
        let (reference, incident, side) =
            if first_refers { (&first, &second, by_first) } else { (&second, &first, by_second) };
        let size = min(sizes[0], sizes[1]).into();
        Facing::new(reference, incident, side.index, first_refers, size).touch(
            noise.into(),
            margin.into(),
            wanted,
            manifold,
        );
    }
}
