//! Ray casts, shape casts and overlap tests through the broad phase.

use core::ops::Range;

use arrayvec::ArrayVec;

use super::Scene;
use crate::cast::{self, Hit, Motion, Ray};
use crate::collision::intersects;
use crate::dynamics::Dynamics;
use crate::math::{Aabb, Dimension, Vector, min};
use crate::shape::PlacedShape;

/// An overlap test takes bodies so many at a time, so that they have arrived from memory by then.
const OVERLAP_BATCH: usize = 16;

/// Lends a query the engine's bodies as they are now.
pub trait Colliders<D: Dimension> {
    /// How many bodies there are.
    fn count(&self) -> usize;

    /// A body's shape, unless it is gone or ignored, or has no valid shape and pose.
    fn get(&self, index: u32) -> Option<PlacedShape<'_, D>>;

    /// Hints that [`Self::get`] is about to be called for a body.
    fn prefetch(&self, index: u32);

    /// The y axis of a body that [`Self::get`] gives, if it is a one-way body.
    fn one_way_axis(&self, index: u32) -> Option<D::Vector>;

    /// Whether a cast passes over the bodies that it starts inside.
    fn ignores_inside(&self) -> bool;
}

impl<D: Dynamics> Scene<D> {
    /// The first hit of a ray, and the index of the body.
    pub fn cast_ray(&self, bodies: &impl Colliders<D>, path: &Ray<D>) -> Option<(Hit<D>, u32)> {
        let ray = Ray { origin: D::Vector::ZERO, ..*path };
        let cast = |body: &PlacedShape<D>| cast::ray(&body.shape, &body.pose_from(path.origin), &ray);
        self.first_hit(bodies, &Aabb::point(path.origin), path, &cast)
    }

    /// Visits every hit of a ray and the index of its body, in no order.
    #[inline(never)]
    pub fn cast_ray_all(&self, bodies: &dyn Colliders<D>, path: &Ray<D>, visit: &mut dyn FnMut(&Hit<D>, u32)) {
        let mut test = |index| pierce(bodies, index, path, visit);
        for tree in &self.broad_phase.trees() {
            let mut visit = |leaf| test(self.bodies.index(tree.slot(leaf)));
            tree.0.cast_all(&Aabb::point(path.origin), path.direction, path.limit, &mut visit);
        }
        self.appended(bodies).for_each(test);
    }

    /// The first hit of a shape that moves at `velocity` for up to `limit`, and the index of the body.
    pub fn cast_shape(
        &self,
        bodies: &impl Colliders<D>,
        shape: &PlacedShape<D>,
        velocity: D::Vector,
        limit: f32,
    ) -> Option<(Hit<D>, u32)> {
        let motion = |placed: &PlacedShape<D>, velocity| Motion {
            position: placed.position - shape.position,
            pose: placed.pose,
            velocity,
            spin: D::Angular::default(),
        };
        let moving = motion(shape, velocity);
        let cast = |body: &PlacedShape<D>| {
            cast::sweep(&shape.shape, &moving, &body.shape, &motion(body, D::Vector::ZERO), limit)
        };
        let path = Ray { origin: shape.position, direction: velocity, limit };
        self.first_hit(bodies, &shape.shape.aabb(&shape.pose_from(D::Vector::ZERO)), &path, &cast)
    }

    /// Visits the index of each body that touches a shape.
    pub fn overlap(&self, bodies: &impl Colliders<D>, query: &PlacedShape<D>, visit: &mut dyn FnMut(u32)) {
        let mut test = |index| {
            let Some(body) = bodies.get(index) else { return };
            if intersects(&query.shape, &query.pose, &body.shape, &body.pose_from(query.position)) {
                visit(index);
            }
        };
        let aabb = query.shape.aabb(&query.pose_from(D::Vector::ZERO));
        let mut batch = ArrayVec::<u32, OVERLAP_BATCH>::new();
        for tree in self.broad_phase.trees() {
            tree.0.any_overlapping(&aabb, &mut |leaf| {
                if batch.is_full() {
                    batch.drain(..).for_each(&mut test);
                }
                let index = self.bodies.index(tree.slot(leaf));
                bodies.prefetch(index);
                batch.push(index);
                false
            });
        }
        batch.iter().copied().chain(self.appended(bodies)).for_each(test);
    }

    /// The earliest of the hits that `cast` finds, relative to the path's origin, on what `aabb` meets on that path.
    /// Of two at the same time the lower index wins, so the shape of the tree does not show.
    fn first_hit(
        &self,
        bodies: &impl Colliders<D>,
        aabb: &Aabb<D>,
        path: &Ray<D>,
        cast: &dyn Fn(&PlacedShape<D>) -> Option<Hit<D>>,
    ) -> Option<(Hit<D>, u32)> {
        let mut first: Option<(Hit<D>, u32)> = None;
        let mut test = |index, limit| {
            let Some(hit) = bodies.get(index).and_then(|body| cast(&body)) else { return limit };
            if hit.started_inside && bodies.ignores_inside() {
                return limit;
            }
            if first.is_none_or(|(first, body)| (hit.t, index) < (first.t, body)) {
                first = Some((hit, index));
            }
            hit.t
        };
        let mut limit = path.limit;
        for tree in self.broad_phase.trees() {
            tree.0.cast_dyn(aabb, path.direction, limit, &mut |leaf, _| {
                limit = min(test(self.bodies.index(tree.slot(leaf)), limit), limit);
                limit
            });
        }
        self.appended(bodies).for_each(|index| _ = test(index, path.limit));
        first.map(|(hit, body)| (Hit { point: path.origin + hit.point, ..hit }, body))
    }

    /// The bodies that have been added to the end of the array since the trees were updated.
    pub(super) fn appended(&self, bodies: &dyn Colliders<D>) -> Range<u32> {
        self.len() as u32..bodies.count() as u32
    }
}

/// Visits every hit of a ray on one body.
#[inline(never)]
fn pierce<D: Dimension>(bodies: &dyn Colliders<D>, index: u32, path: &Ray<D>, visit: &mut dyn FnMut(&Hit<D>, u32)) {
    let Some(body) = bodies.get(index) else { return };
    let (pose, ray) = (body.pose_from(path.origin), Ray { origin: D::Vector::ZERO, ..*path });
    if !(bodies.ignores_inside() && cast::ray(&body.shape, &pose, &ray).is_some_and(|hit| hit.started_inside)) {
        cast::ray_all(&body.shape, &pose, &ray, &mut |hit| {
            visit(&Hit { point: path.origin + hit.point, ..*hit }, index)
        });
    }
}
