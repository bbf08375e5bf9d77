//! Two boxes: the separating-axis test of Gottschalk, Lin and Manocha ("OBBTree", 1996), three axes to a register.
//!
//! A point's id lists the faces that it lies on, one bit each: the first box's in the low byte, the second's in the
//! next. So it is the same whichever box's face gives the normal.

mod clip;
mod edges;
#[cfg(test)]
mod tests;
mod view;

use glam::{Vec3, Vec4};

use self::clip::FaceClip;
use self::edges::{EdgePair, edge_depths};
pub(super) use self::view::normal_and_step;
pub use self::view::{Cuboid, MAX_BOX_POINTS};
use self::view::{FACE_PREFERENCE, ROUNDING, ReferenceFace, View};
use super::reduce::{TangentPlane, reduce};
use super::{Manifold, Point};
use crate::math::{D3, PackedMatrix, Pose, Quad};

/// Two boxes that no axis separates by more than a margin.
#[derive(Clone, Copy, Debug)]
pub struct BoxBox {
    boxes: [Cuboid; 2],
    first: View,
    margin: f32,
    /// The face of least overlap. The first box wins a tie.
    face: ReferenceFace,
    face_depth: f32,
    edge_depths: [Vec4; 3],
    edge_depth: f32,
    /// Edge axes that repeat a face's differ from it by this much, and must not win or separate by that alone.
    noise: f32,
}

impl BoxBox {
    /// Fails with the gap along an axis, if one is wider than `margin`.
    #[inline(always)]
    pub fn new(half1: Vec3, pose1: &Pose<D3>, half2: Vec3, pose2: &Pose<D3>, margin: f32) -> Result<Self, f32> {
        let cuboid = |half, pose: &Pose<D3>| Cuboid {
            centre: Vec4::triple(pose.position),
            half: Vec4::triple(half),
            turn: pose.rotation.into(),
        };
        Self::from_cuboids(&cuboid(half1, pose1), &cuboid(half2, pose2), margin)
    }

    /// The same, for boxes that are already in triples.
    #[inline(always)]
    pub fn from_cuboids(box1: &Cuboid, box2: &Cuboid, margin: f32) -> Result<Self, f32> {
        let first = View::new(box1, box2, box2.turn.relative_to(box1.turn));
        let face_depths = first.face_depths();
        let least = face_depths[0].simd_min(face_depths[1]);
        if least.cmplt(Vec4::splat(-margin)).any() {
            return Err(-least.reduce_min().x);
        }

        let edge_depths = edge_depths(&first);
        let edge_depth = edge_depths[0].simd_min(edge_depths[1]).simd_min(edge_depths[2]).reduce_min().x;
        let noise = ROUNDING * first.other_centre.abs().reduce_max().x;
        if edge_depth + noise < -margin {
            return Err(-edge_depth - noise);
        }
        let least = least.reduce_min();
        let face = ReferenceFace::first([face_depths[0].cmpeq(least), face_depths[1].cmpeq(least)]);
        Ok(Self { boxes: [*box1, *box2], first, margin, face, face_depth: least.x, edge_depths, edge_depth, noise })
    }

    /// The least overlap along any axis. It is negative across a gap, which may be wider than it says.
    #[inline(always)]
    pub fn depth(&self) -> f32 {
        if self.edge_depth + self.noise < self.face_depth { self.edge_depth } else { self.face_depth }
    }

    /// Whether the axis of least overlap is a face's, with more than four of the other box's corners behind it.
    #[inline(always)]
    pub fn is_too_deep(&self) -> bool {
        let centre_depth = self.first.centre_depths()[self.face.owner].to_array()[self.face.axis];
        if centre_depth <= 0.0 {
            return false;
        }
        let view = self.view(self.face.owner);
        let reaches = view.other_frame.inverse().axes(self.face.axis)[0].abs() * view.other_half;
        // The corners lie at ±a ± b ± c from the centre. With a the greatest, the middle two are at ±(a - b - c).
        let fifth_corner = (2.0 * reaches.reduce_max().x - reaches.dot3(Vec4::ONE)).abs();
        let tie = 4.0 * ROUNDING * (view.half + view.other_half).reduce_max().x;
        centre_depth > fifth_corner && self.face_depth <= self.edge_depth + tie
    }

    /// Gives `visit` each point of contact, at most [`MAX_BOX_POINTS`], and returns the normal. There are none only
    /// across a gap between corners or edges that do not face each other.
    #[inline(always)]
    pub fn contact(&self, mut visit: impl FnMut(Point<D3>)) -> Option<Vec3> {
        let (mut face, mut tilted_normal) = (self.face, None);
        if self.edge_depth + FACE_PREFERENCE * self.edge_depth.abs() + self.noise < self.face_depth {
            let edges = self.edge_pair();
            let Some(near) = edges.parallel_face() else {
                let (normal, point) = edges.contact(&self.first, self.depth() >= 0.0)?;
                visit(point);
                return Some(normal);
            };
            (face, tilted_normal) = (near, Some({ edges.outward }[near.owner]));
        }

        let view = &self.view(face.owner);
        let patch = FaceClip::new(view, face, tilted_normal);
        let kept = patch.contacts(self.depth(), self.margin);
        if kept == 0 {
            let (normal, point) = self.fallback_contact()?;
            visit(point);
            return Some(normal);
        }
        Some(patch.visit(kept, view, visit))
    }

    /// One box's view, worked out afresh, so that a small box on a wide floor is as exact as the floor's own frame.
    #[inline(always)]
    fn view(&self, owner: usize) -> View {
        let (boxes, relative) = (self.boxes, self.first.other_frame);
        let sides = [relative.across, relative.down];
        let other_frame =
            PackedMatrix { diagonal: relative.diagonal, across: sides[owner % 2], down: sides[1 - owner % 2] };
        View::new(&boxes[owner % 2], &boxes[1 - owner % 2], other_frame)
    }

    #[inline(always)]
    fn edge_pair(&self) -> EdgePair {
        EdgePair::least(&self.first, self.edge_depths, self.edge_depth)
    }

    /// The contact when a face was preferred, but its patch misses the place where the boxes meet.
    #[cold]
    fn fallback_contact(self) -> Option<(Vec3, Point<D3>)> {
        let overlapping = self.depth() >= 0.0;
        if self.edge_depth <= self.face_depth + self.noise {
            return self.edge_pair().contact(&self.first, overlapping);
        }
        let view = self.view(self.face.owner);
        overlapping.then(|| clip::deepest_corner(&view, self.face, self.face_depth))
    }

    /// The contact as a manifold. `None` only where [`contact`](Self::contact) finds no points.
    #[inline(always)]
    pub fn manifold(&self) -> Option<Manifold<D3>> {
        let (mut points, mut count) = ([Point::default(); MAX_BOX_POINTS], 0);
        let normal = self.contact(|point| {
            points[count] = point;
            count += 1;
        })?;
        let mut manifold = Manifold::new(normal);
        if count <= manifold.points.len() {
            manifold.points.copy_from_slice(&points[..4]);
            manifold.count = count;
        } else {
            keep_four(&points[..count], self.noise, &mut manifold);
        }
        Some(manifold)
    }
}

/// Adds the deepest of `points` and the three that span most with it. Depths within `noise` of each other are a tie.
fn keep_four(points: &[Point<D3>], noise: f32, manifold: &mut Manifold<D3>) {
    let plane = TangentPlane::new(manifold.normal);
    let point = |k: usize| (plane.project(points[k].first - points[0].first), points[k].depth);
    reduce(points.len(), point, noise).into_iter().for_each(|k| manifold.push(points[k]));
}
