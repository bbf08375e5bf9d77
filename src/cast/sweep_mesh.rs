//! A convex shape swept against a mesh, as one surface and not as so many triangles.
//!
//! Each triangle in the path has a time of impact of its own. One that is met on its border may be a seam, which the
//! shape only feels because it has sunk a little. The contact planes at that time, which know no seams, settle that.

use super::clearance::{Path, Turn};
use super::hit::{EarliestHit, Hit};
use super::motion::{Motion, MovingConvex, TimeRange};
use super::swept_aabb::{Moving, SweptAabb};
use super::time_of_impact::time_of_impact;
use crate::collision::{
    ContactPlane, ContactPlanes, Convex, LocalConvex, LocalFace, NarrowPhase, SAME_NORMAL, find_contact_planes,
};
use crate::math::{Dimension, Pose, Rotation, Vector, max};
use crate::shape::{Mesh, ROUNDING, Shape};

/// A shape that is less than this many slacks into a mesh only touches it. It may have slid over a step of one.
const SKIN: f32 = 2.0;

/// A triangle that reaches less than this many slacks into a shape's path may be passed over, as a seam.
const MAX_SEAM: f32 = 1.5;

/// A hit and a contact plane are with the same feature if the cosine of their normals is above this: 8°.
const SAME_FEATURE: f32 = 0.99;

/// A gap of more than this share of the slack is no rounding.
const CLEAR: f32 = 1.0 / 32.0;

/// The earliest hit of a convex shape on `mesh`, which is the second shape.
#[inline(never)]
pub fn sweep<D: NarrowPhase>(first: Moving<D>, mesh: &Mesh<D>, second: Moving<D>, range: TimeRange) -> Option<Hit<D>> {
    let (shape, motion) = first;
    let cast = MeshCast { shape, convex: Convex::of(shape)?, motion, mesh, mesh_motion: second.1, end: range.end };
    let SweptAabb { aabb, velocity } = SweptAabb::new(first, second, range);
    let mut earliest = EarliestHit::new(motion.velocity - second.1.velocity, range);
    // Many sweeps reach no leaf, so this waits for the first.
    let mut start = None;
    mesh.bvh().cast(&aabb, velocity, range.duration(), |index, _| {
        let (path, skin) = start.get_or_insert_with(|| (cast.path_from(range.start), cast.skin_at(range.start)));
        let is_clear = path.as_ref().is_some_and(|path| path.clears_triangle(index));
        earliest.offer(if is_clear { None } else { cast.triangle(index, earliest.range(), *skin) })
    });
    earliest.hit
}

struct MeshCast<'a, D: Dimension> {
    shape: &'a Shape<'a, D>,
    convex: Convex<'a, D>,
    motion: &'a Motion<D>,
    mesh: &'a Mesh<D>,
    mesh_motion: &'a Motion<D>,
    /// The time at which the sweep ends if it meets nothing.
    end: f32,
}

impl<D: NarrowPhase> MeshCast<'_, D> {
    /// The shape among the triangles at time `t`, and the mesh's rotation then. `None` for a plane.
    #[inline(never)]
    fn local_at(&self, t: f32) -> Option<(LocalConvex<'_, D>, D::Rotation)> {
        let (motion, mesh_motion) = (self.motion, self.mesh_motion);
        let (pose, mesh_pose) = (motion.pose_at(t.into()), mesh_motion.pose_at(t.into()));
        let apart = (motion.position - mesh_motion.position) + (motion.velocity - mesh_motion.velocity) * t;
        let pose = Pose { position: apart + pose.position, ..pose }.relative_to(&mesh_pose);
        let mut local =
            LocalConvex::new(self.shape, &pose, self.mesh).filter(|_| !matches!(self.convex, Convex::Plane))?;
        local.slack += ROUNDING * motion.position.abs().max_component();
        Some((local, mesh_pose.rotation))
    }

    /// How deep the shape may start in a triangle and only touch it.
    fn skin_at(&self, t: f32) -> f32 {
        self.local_at(t).map_or(0.0, |(local, _)| SKIN * local.slack)
    }

    /// The shape's path from time `t` on. `None` for a plane, and for a mesh that turns.
    #[inline(never)]
    fn path_from(&self, t: f32) -> Option<Path<'_, D>> {
        let (start, rotation) = self.local_at(t).filter(|_| self.mesh_motion.spin_rate() == 0.0)?;
        let (moving, duration) = (MovingConvex::new(&self.convex, self.motion), max(self.end - t, 0.0));
        let origin_at = |t: f32| self.motion.pose_at(t.into()).position;
        let turn = |(end, _)| Turn {
            end,
            shift: rotation.inverse_rotate(origin_at(self.end) - origin_at(t)),
            axis: rotation.inverse_rotate(D::Vector::from_dvec3(moving.spin.normalize())),
            angle: self.motion.spin_rate() * duration,
            arm: moving.max_arm() as f32,
        };
        let turn = if moving.turns() && duration > 0.0 { self.local_at(self.end).map(turn) } else { None };
        let velocity = rotation.inverse_rotate(self.motion.velocity - self.mesh_motion.velocity);
        Some(Path { start, velocity, duration, turn })
    }

    /// The hit on one triangle, unless it is from behind or on a seam that the shape only slides over.
    fn triangle(&self, index: u32, range: TimeRange, skin: f32) -> Option<Hit<D>> {
        let (motion, mut triangle_motion) = (self.motion, *self.mesh_motion);
        let mut triangle = self.mesh.face(index).triangle;
        if triangle_motion.spin_rate() == 0.0 {
            // The pivot is then arbitrary. One near the shape keeps the numbers small.
            let pivot = triangle_motion.pose.inverse_transform_point(motion.position - triangle_motion.position);
            triangle = triangle.relative_to(pivot);
            (triangle_motion.position, triangle_motion.pose.position) = (motion.position, D::Vector::ZERO);
        }
        let piece = Convex::Triangle(&triangle.corners);
        let hit = time_of_impact((&self.convex, motion), (&piece, &triangle_motion), range, skin)?;
        let hit = Hit { triangle: index, ..hit };
        // A plane meets both sides of every triangle, and has one normal for them all.
        let Some((local, rotation)) = self.local_at(hit.t) else { return Some(hit) };
        let face = LocalFace::new(&local.facing(index)?);
        if hit.started_inside {
            // Later on, the shape can only have got there from behind.
            return (range.start == 0.0).then_some(hit);
        }
        let normal = rotation.inverse_rotate(hit.normal);
        let (normal, depth) = self.surface_normal(&hit, normal, &local, &face)?;
        Some(Hit { normal: rotation.rotate(normal), depth, ..hit })
    }

    /// The surface's normal at a hit on a triangle, and how far the shape has sunk along it. `None` if the shape passes
    /// over the triangle.
    fn surface_normal(
        &self,
        hit: &Hit<D>,
        normal: D::Vector,
        local: &LocalConvex<D>,
        face: &LocalFace<D>,
    ) -> Option<(D::Vector, f32)> {
        let (slack, lowest) = (local.slack, local.lowest(face.normal));
        let is_face = !face.is_sliver() && normal.dot(face.normal) > SAME_NORMAL;
        if is_face && face.covers(lowest, -SKIN * slack) {
            return Some((face.normal, hit.depth));
        }
        let own = (if is_face { face.normal } else { normal }, hit.depth);
        let mut planes = ContactPlanes::new(slack);
        find_contact_planes(local, slack, &mut planes);
        self.normal_among(&planes, hit.t, normal, own, local, face)
    }

    /// The same, given the contact planes at the time of the hit. `own` is the triangle's answer. This has a frame of its
    /// own, as finding the planes takes most of the stack.
    #[inline(never)]
    fn normal_among(
        &self,
        planes: &ContactPlanes<D>,
        t: f32,
        normal: D::Vector,
        own: (D::Vector, f32),
        local: &LocalConvex<D>,
        face: &LocalFace<D>,
    ) -> Option<(D::Vector, f32)> {
        let (slack, lowest, onward) = (local.slack, local.lowest(face.normal), self.path_from(t));
        let is_over = |plane: &&ContactPlane<D>| {
            plane.hides(face, slack) && face.height_along(plane.normal) - plane.offset + plane.depth <= MAX_SEAM * slack
        };
        let over = || planes.iter().filter(is_over);
        if onward.is_some_and(|path| over().any(|plane| path.clears_plane(plane.normal, -plane.depth, SKIN * slack))) {
            return None;
        }
        // The hit's own normal is the finer, unless the plane is that of a face which the shape touches.
        let is_rough = |plane: &ContactPlane<D>| {
            plane.depth < -CLEAR * slack || local.facing(plane.index).is_none_or(|it| it.normal != plane.normal)
        };
        Some(match over().next() {
            Some(plane) if plane.normal.dot(normal) > SAME_FEATURE && is_rough(plane) => own,
            Some(plane) => (plane.normal, max(plane.depth, 0.0)),
            // A shape that has sunk into a floor meets the foot of a ramp from the side.
            None if !face.is_sliver() && -face.height_of(lowest) <= SKIN * slack => {
                (face.normal, max(-face.height_of(lowest), 0.0))
            }
            None => own,
        })
    }
}
