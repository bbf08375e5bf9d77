//! From two shapes to their manifold: the closest points, the features that face each other there, and the best four
//! corners of their overlap.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DVec3, Vec3Swizzles};

use super::clip_point::{ClipPoint, ClipPoints};
use super::clip_quads::ProjectedQuad;
use super::closest::SimplexCache;
use super::feature::Feature;
use super::minkowski::{ClosestPoints, MinkowskiDifference, Proximity};
use super::quad::QuadFace;
use super::{clip, clip_quads};
use crate::collision::manifold::NO_FEATURE;
use crate::collision::reduce::{deepest, reduce};
use crate::collision::separating_axis::still_separates;
use crate::collision::{Convex, Manifold, Point, Wanted};
use crate::math::{D3, Pose, Vec3, max};

/// A capsule whose axis rises from a contact by more than this sine touches only with its end, unless the other end is
/// within the margin too.
const MIN_END_CONTACT_SINE: f64 = 0.2;

/// What is kept of a pair between calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Cache {
    /// The last normal or separating axis, in the axes that the poses are given in.
    normal: Vec3,
    /// The gap along it when it was found, or zero for a contact.
    gap: f32,
    simplex: SimplexCache,
}

impl Cache {
    /// Any simplex will do, but the normal must be of unit length.
    pub fn is_valid(&self) -> bool {
        (self.normal.length_squared() - 1.0).abs() < 1e-3 && self.gap.is_finite()
    }
}

/// Fills the manifold of two shapes of these sizes, or returns a lower bound on their distance.
#[inline(always)]
pub fn collide(
    shapes: [&Convex<D3>; 2],
    poses: [&Pose<D3>; 2],
    sizes: [f32; 2],
    margin: f32,
    wanted: Wanted,
    cache: &mut Cache,
    manifold: &mut Manifold<D3>,
) -> f32 {
    still_separates(shapes, poses, cache.normal, cache.gap, margin)
        .unwrap_or_else(|| search(shapes, poses, sizes, margin, wanted, cache, manifold))
}

fn search(
    shapes: [&Convex<D3>; 2],
    poses: [&Pose<D3>; 2],
    sizes: [f32; 2],
    margin: f32,
    wanted: Wanted,
    cache: &mut Cache,
    manifold: &mut Manifold<D3>,
) -> f32 {
    let to_world = poses[1].rotation.matrix().as_dmat3();
    let pair = MinkowskiDifference::new(shapes, poses, &to_world, sizes, wanted);
    let radius = f64::from(shapes[0].convex_radius());
    let (margin, radii) = (f64::from(margin), radius + f64::from(shapes[1].convex_radius()));
    let last = to_world.transpose_mul_vec3(cache.normal.as_dvec3());
    let closest = match pair.closest(margin + radii + pair.rounding, last, &mut cache.simplex) {
        Proximity::Near(closest) => closest,
        Proximity::Apart { normal, gap } => {
            (cache.normal, cache.gap) = ((to_world * normal).as_vec3(), (gap - radii) as f32);
            return cache.gap;
        }
    };
    let ClosestPoints { normal, distance, first, ids } = closest;
    let contact = DeepestPoint { pair: &pair, normal, first: first - normal * radius, depth: radii - distance, margin };
    let world_normal = to_world * normal;
    manifold.normal = world_normal.as_vec3();
    (cache.normal, cache.gap) = (manifold.normal, 0.0);

    let origin = poses[0].position.as_dvec3() + to_world * (contact.first - pair.origin);
    let point = |first: DVec3, excess: f32, id: u32| {
        let depth = max(contact.depth + f64::from(excess), 0.0 - margin);
        Point { first: first.as_vec3(), second: (first + world_normal * depth).as_vec3(), depth: depth as f32, id }
    };
    if wanted == Wanted::All && !contact.is_at_capsule_end() {
        let (across, along) = normal.any_orthonormal_pair();
        let axes = DMat3::from_cols(to_world * across, to_world * along, world_normal);
        contact.for_each_corner(
            &DMat3::from_cols(across, along, normal),
            ids,
            |&ClipPoint { first, excess, mut id }| {
                while manifold.points().iter().any(|point| point.id == id) {
                    id = id.wrapping_add(1); // The ids of a large hull's features can clash.
                }
                manifold.push(point(origin + axes * first.as_dvec3(), excess, id));
            },
        );
    }
    if manifold.count == 0 {
        manifold.push(point(origin, 0.0, NO_FEATURE));
    }
    0.0
}

/// The deepest point of a contact, in the frame of the second shape.
struct DeepestPoint<'a> {
    pair: &'a MinkowskiDifference<'a>,
    normal: DVec3,
    /// On the surface of the first shape.
    first: DVec3,
    depth: f64,
    margin: f64,
}

impl DeepestPoint<'_> {
    /// Whether a capsule touches with one end only.
    #[inline(always)]
    fn is_at_capsule_end(&self) -> bool {
        let is_at_end = |shape: &Convex<D3>, sine: f64| {
            matches!(*shape, Convex::Capsule { half_height, .. }
                if sine.abs() > MIN_END_CONTACT_SINE && 2.0 * f64::from(half_height) * sine.abs() > self.depth + self.margin)
        };
        is_at_end(self.pair.first, self.normal.dot(self.pair.axes.y_axis)) || is_at_end(self.pair.second, self.normal.y)
    }

    /// The least depth that is within the margin.
    #[inline(always)]
    fn min_depth(&self) -> f64 {
        -self.margin - self.pair.tolerance
    }

    /// Gives `keep` the best corners of the overlap. It has a frame of its own, so that a distance does not pay for them.
    #[inline(never)]
    fn for_each_corner(&self, axes: &DMat3, ids: Option<[u32; 2]>, keep: impl FnMut(&ClipPoint)) {
        let mut points = ClipPoints::new();
        if ids.and_then(|ids| self.clip_quads(axes, ids, &mut points)).is_none() {
            self.clip(axes, &mut points);
        }
        keep_best(&mut points, self.pair.slack as f32, keep);
    }

    /// Clips the supporting faces in the frame with these `axes`, whose z is the normal.
    #[inline(never)]
    fn clip(&self, axes: &DMat3, points: &mut ClipPoints) {
        let (pair, to_contact) = (self.pair, axes.transpose());
        let (mut first, mut second) = (Feature::new(), Feature::new());
        first.find(pair.first, &(to_contact * pair.axes), to_contact * (pair.origin - self.first), -1.0);
        second.find(pair.second, &to_contact, to_contact * -self.first, 1.0);
        clip::overlap(&mut first, &mut second, [self.min_depth(), self.depth], pair.slack, points);
    }

    /// The same, if both are triangles or quadrilaterals. `ids` are those of the support points.
    #[inline(always)]
    fn clip_quads(&self, axes: &DMat3, ids: [u32; 2], points: &mut ClipPoints) -> Option<()> {
        let (pair, slack) = (self.pair, self.pair.slack as f32);
        let own_axes = pair.axes.transpose() * *axes;
        let first = QuadFace::new(pair.first, ids[0], -own_axes.z_axis.as_vec3())?;
        let second = QuadFace::new(pair.second, ids[1], self.normal.as_vec3())?;
        let first =
            ProjectedQuad::new(&first, &own_axes, pair.axes.transpose_mul_vec3(self.first - pair.origin), slack)?;
        let second = ProjectedQuad::new(&second, axes, self.first + self.normal * self.depth, slack)?;
        clip_quads::overlap(&first, &second, (self.min_depth() - self.depth) as f32, slack, points).then_some(())
    }
}

/// Gives `keep` up to four of the points, one of which is as deep as the contact.
#[inline(always)]
fn keep_best(points: &mut [ClipPoint], slack: f32, mut keep: impl FnMut(&ClipPoint)) {
    if points.is_empty() {
        return;
    }
    if points.iter().fold(f32::MIN, |most, point| max(point.excess, most)) < -slack {
        // The features fall short of the true deepest point, as at the round end of a capsule. It takes their best's place.
        let best = deepest(points.len(), |k| points[k].excess, slack);
        points[best] = ClipPoint { first: Vec3::ZERO, excess: 0.0, id: points[best].id };
    }
    let kept = reduce(points.len(), |k| (points[k].first.xy(), points[k].excess), slack);
    // At rest the choice may pass over the deepest corner. The next deepest then bears its depth.
    let best = kept.iter().fold(kept[0], |best, &k| if points[k].excess > points[best].excess { k } else { best });
    points[best].excess = max(points[best].excess, -slack);
    kept.into_iter().for_each(|k| keep(&points[k]));
}
