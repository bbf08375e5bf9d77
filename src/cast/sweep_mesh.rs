//! A convex shape swept against a mesh, as one surface and not as so many triangles.
//!
//! Each triangle in the path has a time of impact of its own. One that is met on its border may be a seam, which the
//! shape only feels because it has sunk a little. The contact planes at that time, which know no seams, settle that.

use super::hit::{EarliestHit, Hit};
use super::motion::{Motion, MovingConvex, TimeRange};
use super::pair::GLANCING;
use super::swept_aabb::{Moving, SweptAabb};
use super::time_of_impact::time_of_impact;
use crate::collision::{ContactPlane, Convex, LocalConvex, LocalFace, NarrowPhase, SAME_NORMAL, contact_planes};
use crate::math::{Dimension, Pose, Rotation, Vector, max, min};
use crate::shape::{Mesh, ROUNDING, Shape};

/// A shape that is less than this many slacks into a mesh only touches it. It may have slid over a step of one.
const SKIN: f32 = 2.0;

/// A triangle that reaches less than this many slacks into a shape's path may be passed over, as a seam.
const MAX_SEAM: f32 = 1.5;

/// A triangle's own normal and a contact plane's at an edge are the same if their cosine is above this: 0.8°.
/// The triangle's is then the finer.
const SAME_FEATURE: f32 = 0.9999;

/// The earliest hit of a convex shape on `mesh`, which is the second shape.
pub fn sweep<D: NarrowPhase>(first: Moving<D>, mesh: &Mesh<D>, second: Moving<D>, range: TimeRange) -> Option<Hit<D>> {
    let cast = MeshCast { shape: first.0, convex: Convex::of(first.0)?, motion: first.1, mesh, mesh_motion: second.1 };
    let SweptAabb { aabb, velocity } = SweptAabb::new(first, second, range);
    let mut earliest = EarliestHit::new(first.1.velocity - second.1.velocity, range);
    let mut path = None;
    mesh.bvh().cast(&aabb, velocity, range.duration(), |index, _| {
        let path = path.get_or_insert_with(|| cast.path(range));
        let hit = path.as_ref().filter(|path| !path.clears_triangle(index));
        earliest.offer(hit.and_then(|path| cast.triangle(index, path, earliest.range())))
    });
    earliest.hit
}

struct MeshCast<'a, D: Dimension> {
    shape: &'a Shape<'a, D>,
    convex: Convex<'a, D>,
    motion: &'a Motion<D>,
    mesh: &'a Mesh<D>,
    mesh_motion: &'a Motion<D>,
}

impl<D: NarrowPhase> MeshCast<'_, D> {
    /// The shape among the triangles at time `t`, and the mesh's rotation then.
    fn local_at(&self, t: f32) -> Option<(LocalConvex<'_, D>, D::Rotation)> {
        let (motion, mesh_motion) = (self.motion, self.mesh_motion);
        let (pose, mesh_pose) = (motion.pose_at(t.into()), mesh_motion.pose_at(t.into()));
        let apart = (motion.position - mesh_motion.position) + (motion.velocity - mesh_motion.velocity) * t;
        let pose = Pose { position: apart + pose.position, ..pose }.relative_to(&mesh_pose);
        let mut local = LocalConvex::new(self.shape, &pose, self.mesh)?;
        local.slack += ROUNDING * motion.position.abs().max_component();
        Some((local, mesh_pose.rotation))
    }

    fn path(&self, range: TimeRange) -> Option<Path<'_, D>> {
        let (start, rotation) = self.local_at(range.start)?;
        let moving = MovingConvex::new(&self.convex, self.motion);
        let is_turning = moving.turns() && range.duration() > 0.0;
        let turn = is_turning.then(|| self.local_at(range.end)).flatten().map(|(end, _)| Turn {
            shift: rotation.inverse_rotate(
                self.motion.pose_at(range.end.into()).position - self.motion.pose_at(range.start.into()).position,
            ),
            end,
            axis: rotation.inverse_rotate(D::Vector::from_dvec3(moving.spin.normalize())),
            angle: self.motion.spin_rate() * range.duration(),
            arm: moving.max_arm() as f32,
        });
        Some(Path {
            start,
            velocity: rotation.inverse_rotate(self.motion.velocity - self.mesh_motion.velocity),
            duration: range.duration(),
            turn,
            is_known: self.mesh_motion.spin_rate() == 0.0 && !matches!(self.convex, Convex::Plane),
        })
    }

    /// The hit on one triangle, unless it is from behind or on a seam that the shape only slides over.
    fn triangle(&self, index: u32, path: &Path<D>, range: TimeRange) -> Option<Hit<D>> {
        let (motion, mut triangle_motion) = (self.motion, *self.mesh_motion);
        let mut triangle = self.mesh.face(index).triangle;
        if triangle_motion.spin_rate() == 0.0 {
            // The pivot is then arbitrary. One near the shape keeps the numbers small.
            triangle = triangle
                .relative_to(triangle_motion.pose.inverse_transform_point(motion.position - triangle_motion.position));
            (triangle_motion.position, triangle_motion.pose.position) = (motion.position, D::Vector::ZERO);
        }
        let is_plane = matches!(self.convex, Convex::Plane);
        let (piece, skin) = (Convex::Triangle(&triangle.corners), if is_plane { 0.0 } else { SKIN * path.start.slack });
        let hit = time_of_impact((&self.convex, motion), (&piece, &triangle_motion), range, skin)?;
        let hit = Hit { triangle: index, ..hit };
        if is_plane {
            return Some(hit);
        }
        let (local, rotation) = self.local_at(hit.t)?;
        let face = LocalFace::new(&local.facing(index)?);
        if hit.started_inside {
            // Later on, the shape can only have got there from behind.
            return (range.start == 0.0).then_some(hit);
        }
        let normal = rotation.inverse_rotate(hit.normal);
        let (normal, depth) = self.surface_normal(&hit, normal, &local, &face, range.start + path.duration)?;
        Some(Hit { normal: rotation.rotate(normal), depth, ..hit })
    }

    /// The surface's normal at a hit on a triangle, and how far the shape has sunk along it. `None` if the shape passes
    /// over the triangle until time `end`.
    fn surface_normal(
        &self,
        hit: &Hit<D>,
        normal: D::Vector,
        local: &LocalConvex<D>,
        face: &LocalFace<D>,
        end: f32,
    ) -> Option<(D::Vector, f32)> {
        let (slack, lowest) = (local.slack, local.lowest(face.normal));
        let is_face = !face.is_sliver() && normal.dot(face.normal) > SAME_NORMAL;
        if is_face && face.covers(lowest, -SKIN * slack) {
            return Some((face.normal, hit.depth));
        }
        let own = (if is_face { face.normal } else { normal }, hit.depth);
        let (planes, onward) =
            (contact_planes(local, slack), self.path(TimeRange { start: hit.t, end: max(end, hit.t) })?);
        let is_over = |plane: &&ContactPlane<D>| {
            plane.hides(face, slack) && face.height_along(plane.normal) - plane.offset + plane.depth <= MAX_SEAM * slack
        };
        let over = || planes.iter().filter(is_over);
        if over().any(|plane| onward.clears_plane(plane.normal, -plane.depth, SKIN * slack)) {
            return None;
        }
        let is_of_face =
            |plane: &ContactPlane<D>| local.facing(plane.index).is_some_and(|it| it.normal == plane.normal);
        Some(match over().next() {
            Some(plane) if plane.normal.dot(normal) > SAME_FEATURE && !is_of_face(plane) => own,
            Some(plane) => (plane.normal, max(plane.depth, 0.0)),
            // A shape that has sunk into a floor meets the foot of a ramp from the side.
            None if !face.is_sliver() && -face.height_of(lowest) <= SKIN * slack => {
                (face.normal, max(-face.height_of(lowest), 0.0))
            }
            None => own,
        })
    }
}

/// The shape's motion over a range of time, in its local frame at the start. It bounds the height over any plane.
struct Path<'a, D: Dimension> {
    start: LocalConvex<'a, D>,
    velocity: D::Vector,
    duration: f32,
    turn: Option<Turn<'a, D>>,
    /// False for a mesh that turns and for a shape that has no bounds. Nothing is then known to be clear.
    is_known: bool,
}

struct Turn<'a, D: Dimension> {
    /// The shape at the end, and how far turning has moved its origin by then.
    end: LocalConvex<'a, D>,
    shift: D::Vector,
    /// Of unit length. In 2D it is zero.
    axis: D::Vector,
    angle: f32,
    /// From the pivot to the furthest point of the core.
    arm: f32,
}

impl<D: Dimension> Path<'_, D> {
    /// Whether the shape stays in front of a triangle's plane, slides along it, or stays behind a one-sided one.
    #[inline]
    fn clears_triangle(&self, index: u32) -> bool {
        match self.start.facing(index) {
            _ if !self.is_known => false,
            Some(face) => {
                self.clears_plane(face.normal, face.height_of(self.start.lowest(face.normal)), self.start.slack)
            }
            None => self.turn.is_none() && self.velocity.dot(self.start.mesh.face(index).normal) <= 0.0,
        }
    }

    /// Whether the shape, which starts `gap` above a plane, stays above it. Or else whether it starts in touch, ends no
    /// deeper, and is never deeper than `max_depth`.
    #[inline]
    fn clears_plane(&self, normal: D::Vector, gap: f32, max_depth: f32) -> bool {
        let (mut closing, mut speed, mut sagitta) = (-self.velocity.dot(normal), self.velocity.length(), 0.0);
        if let Some(Turn { end, shift, axis, angle, arm }) = &self.turn {
            closing +=
                (self.start.lowest_of_core(normal) - end.lowest_of_core(normal) - *shift).dot(normal) / self.duration;
            speed += arm * min(*angle, 1.0) / self.duration;
            // No point's height strays further from its chord. Turning about the normal leaves every height as it is.
            let sine = if D::AXES == 2 { 1.0 } else { (*axis - normal * axis.dot(normal)).length() };
            sagitta = arm * sine * min(0.125 * angle * angle, 2.0);
        }
        let (slack, is_parting) = (self.start.slack, closing <= GLANCING as f32 * speed);
        let floor = if gap > slack { 0.0 } else { -max_depth };
        self.is_known
            && (is_parting && gap - sagitta >= floor || gap - max(closing, 0.0) * self.duration - sagitta > slack)
    }
}
