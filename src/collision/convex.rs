//! One convex piece against another: the choice of method for each pair of kinds.

use core::fmt::Debug;

use bytemuck::Pod;

use super::capsule::{CapsuleContact, capsule_capsule};
use super::plane::PlaneContact;
use super::tolerance::SLACK;
use super::wide::{ManifoldW, PolygonW, PrimitiveW};
use super::{Manifold, ball, ball_ball, ball_box};
use crate::math::{Dimension, Pose, Vector, max, min};
use crate::shape::Convex;
use crate::simd::{Lanes, Lookahead};

/// The box test is in floats. With centres more than this many of the smaller box's sizes apart, it would round by a
/// good part of the slack, so the general method takes over.
const BOX_RANGE: f32 = 128.0;

/// Which points of a contact the caller needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// The deepest or nearest, as exactly as it can be had. There may be others.
    Deepest,
    /// Enough to rest on.
    All,
}

/// The contact geometry that differs between the dimensions. A method that is given a manifold finds it empty, and leaves it
/// so when the shapes are further apart than the margin. A *gap* is a lower bound on their distance, and means something only
/// then.
pub trait NarrowPhase: Dimension {
    /// See [`PairCache`].
    type Cache: Pod + Debug + Default + PartialEq + Send + Sync;

    /// Whether a cache from outside the library is safe to resume from.
    fn is_valid_cache(cache: &Self::Cache) -> bool;

    /// Two boxes, by their half extents. Returns the least overlap along a separating axis, or fails with a gap
    /// that is wider than `margin`. Across a gap it finds only points that face each other along that axis.
    fn boxes(
        halves: [Self::Vector; 2],
        poses: [&Pose<Self>; 2],
        margin: f32,
        manifold: &mut Manifold<Self>,
    ) -> Result<f32, f32>;

    /// Two boxes in each lane, while some of what is `ahead` is prefetched. See [`super::wide`].
    fn boxes_wide<F: Lanes>(
        first: &PrimitiveW<Self, F>,
        second: &PrimitiveW<Self, F>,
        margin: F,
        ahead: &mut Lookahead,
    ) -> ManifoldW<Self, F>;

    /// A shape at `place` on a body, for [`Self::polygons_wide`]. `None` in 3D, for a plane, and for a hull of many vertices.
    fn polygon(shape: &Convex<Self>, place: &Pose<Self>) -> Option<PolygonW>;

    /// Two polygons in each lane, on bodies with these poses. One of the two at least must have area.
    fn polygons_wide<F: Lanes>(
        polygons: [&mut PolygonW<F>; 2],
        bodies: [&PrimitiveW<Self, F>; 2],
        margin: F,
    ) -> ManifoldW<Self, F>;

    /// Gives `corner` the place and a lasting name of up to 32 corners, in order round it, of the face or line of a box,
    /// hull, cylinder or cone that looks most nearly along the unit vector `toward`.
    fn face(
        shape: &Convex<Self>,
        rotation: Self::Rotation,
        toward: Self::Vector,
        corner: impl FnMut(Self::Vector, u32),
    );

    /// A ball against a cylinder, cone, hull or triangle. Returns the gap.
    fn ball(
        centre: Self::Vector,
        radius: f32,
        shape: &Convex<Self>,
        pose: &Pose<Self>,
        margin: f32,
        cache: &mut Self::Cache,
        manifold: &mut Manifold<Self>,
    ) -> f32;

    /// Anything but a ball or a plane, on a plane.
    fn on_plane(shape: &Convex<Self>, contact: &mut PlaneContact<Self>, wanted: Wanted);

    /// Any two shapes that are neither balls nor planes. Returns the gap.
    fn general(
        shapes: [&Convex<Self>; 2],
        poses: [&Pose<Self>; 2],
        margin: f32,
        wanted: Wanted,
        cache: &mut Self::Cache,
        manifold: &mut Manifold<Self>,
    ) -> f32;
}

/// What [`collide_cached`] keeps of a pair between calls: the last simplex of GJK in 3D, and the last separating edge in
/// 2D. It is plain data without pointers, and starts as its default, which is all zeros.
pub type PairCache<D> = <D as NarrowPhase>::Cache;

/// How far apart two shapes are, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Separation<D: Dimension> {
    /// In overlap it is negative: minus the length of the shortest move that parts the shapes.
    pub distance: f32,
    /// Of unit length, from the second shape to the first.
    pub normal: D::Vector,
    /// The nearest or deepest point of the first shape.
    pub first: D::Vector,
    /// That of the second: `first - second` is `distance` times `normal`.
    pub second: D::Vector,
    /// As in [`Manifold`].
    pub child: [u32; 2],
    /// As in [`Manifold`].
    pub triangle: [u32; 2],
}

impl<D: Dimension> Separation<D> {
    /// The separation of the same shapes in the other order.
    pub fn flipped(self) -> Self {
        let Self { distance, normal, first, second, child: [a, b], triangle: [c, d] } = self;
        Self { distance, normal: -normal, first: second, second: first, child: [b, a], triangle: [d, c] }
    }
}

/// The contact of two convex pieces. `None` when they are further apart than `margin`, and for two planes.
#[inline(always)]
pub fn collide_convex<D: NarrowPhase>(
    first: &Convex<D>,
    first_pose: &Pose<D>,
    second: &Convex<D>,
    second_pose: &Pose<D>,
    margin: f32,
) -> Option<Manifold<D>> {
    let mut manifold = Manifold::new(D::Vector::ZERO);
    collide_cached([first, second], [first_pose, second_pose], margin, &mut PairCache::<D>::default(), &mut manifold);
    (manifold.count > 0).then_some(manifold)
}

/// The separation of two convex pieces. `None` when it is more than `limit`, which may be infinite, and for two planes.
#[inline(always)]
pub fn distance_convex<D: NarrowPhase>(
    first: &Convex<D>,
    first_pose: &Pose<D>,
    second: &Convex<D>,
    second_pose: &Pose<D>,
    limit: f32,
) -> Option<Separation<D>> {
    let mut manifold = Manifold::new(D::Vector::ZERO);
    touch([first, second], [first_pose, second_pose], limit, Wanted::Deepest, &mut manifold);
    let point = manifold.points().iter().reduce(|best, point| if point.depth > best.depth { point } else { best })?;
    let Manifold { normal, child, triangle, .. } = manifold;
    Some(Separation { distance: 0.0 - point.depth, normal, first: point.first, second: point.second, child, triangle })
}

/// [`distance_convex`] out of line, for a caller that searches among many pieces.
#[inline(never)]
pub fn distance_pieces<D: NarrowPhase>(
    first: &Convex<D>,
    first_pose: &Pose<D>,
    second: &Convex<D>,
    second_pose: &Pose<D>,
    limit: f32,
) -> Option<Separation<D>> {
    distance_convex(first, first_pose, second, second_pose, limit)
}

/// The contact of two convex pieces that are tested again and again, as in a scene. It starts from where the last call
/// for the pair ended, and leaves in `cache` where this one does.
///
/// `manifold` must be empty, and gets points if the pieces are within `margin`; the answer is then zero. Otherwise the
/// answer is a lower bound on their distance, to within rounding, and is at least `margin`: the pair needs no test until
/// its surfaces may have closed by the difference.
///
/// A cache that is stale, or that was left by other shapes, costs time but not accuracy. The contact is that of
/// [`collide_convex`] to within its tolerances, but not to the bit, so the cache is part of a simulation's state. One
/// thing differs: at a sharp edge, a pair that has sunk in by under 2% of its inner radii keeps to the face that it came
/// in by, though the way out by the next face is shorter.
#[inline]
pub fn collide_cached<D: NarrowPhase>(
    shapes: [&Convex<D>; 2],
    poses: [&Pose<D>; 2],
    margin: f32,
    cache: &mut PairCache<D>,
    manifold: &mut Manifold<D>,
) -> f32 {
    let gap = dispatch(shapes, poses, margin, Wanted::All, cache, manifold);
    if manifold.count > 0 { 0.0 } else { max(gap, margin) }
}

/// Fills an empty manifold, unless the pieces are further apart than `margin` or are both planes. It is filled in place
/// because a copy costs as much as a test of two balls.
#[inline(always)]
pub fn touch<D: NarrowPhase>(
    shapes: [&Convex<D>; 2],
    poses: [&Pose<D>; 2],
    margin: f32,
    wanted: Wanted,
    manifold: &mut Manifold<D>,
) {
    dispatch(shapes, poses, margin, wanted, &mut D::Cache::default(), manifold);
}

/// Picks the method for the pair. Like each function below, it returns a gap in the sense of [`NarrowPhase`].
#[inline(always)]
fn dispatch<D: NarrowPhase>(
    shapes: [&Convex<D>; 2],
    poses: [&Pose<D>; 2],
    margin: f32,
    wanted: Wanted,
    cache: &mut D::Cache,
    manifold: &mut Manifold<D>,
) -> f32 {
    let gap = match shapes {
        [&Convex::Ball { radius }, other] => {
            return with_ball(poses[0].position, radius, other, poses[1], margin, cache, manifold);
        }
        [other, &Convex::Ball { radius }] => {
            with_ball(poses[1].position, radius, other, poses[0], margin, cache, manifold)
        }
        [other, Convex::Plane] => return on_plane(other, poses[0], poses[1], margin, wanted, manifold),
        [Convex::Plane, other] => on_plane(other, poses[1], poses[0], margin, wanted, manifold),
        _ => return between(shapes, poses, margin, wanted, cache, manifold),
    };
    manifold.flip();
    gap
}

#[inline(never)]
fn with_ball<D: NarrowPhase>(
    centre: D::Vector,
    radius: f32,
    shape: &Convex<D>,
    pose: &Pose<D>,
    margin: f32,
    cache: &mut D::Cache,
    manifold: &mut Manifold<D>,
) -> f32 {
    // These closed forms are so cheap that the contact at any distance is the quickest way to the gap.
    const ANY: f32 = f32::INFINITY;
    let contact = match *shape {
        Convex::Ball { radius: other } => {
            ball_ball(centre, radius, pose.position, other, ANY).map(|touch| touch.manifold())
        }
        Convex::Box { half } => ball_box(centre, radius, half, pose, ANY).map(|touch| touch.manifold()),
        Convex::Capsule { radius: other, half_height } => ball::capsule(centre, radius, other, half_height, pose, ANY),
        Convex::Plane => ball::plane(centre, radius, pose, ANY),
        _ => return D::ball(centre, radius, shape, pose, margin, cache, manifold),
    };
    let gap = contact.map_or(0.0, |contact| -contact.points[0].depth);
    manifold.fill(contact.filter(|_| gap <= margin));
    gap
}

#[inline(never)]
fn on_plane<D: NarrowPhase>(
    shape: &Convex<D>,
    pose: &Pose<D>,
    plane: &Pose<D>,
    margin: f32,
    wanted: Wanted,
    manifold: &mut Manifold<D>,
) -> f32 {
    if matches!(shape, Convex::Plane) {
        return 0.0;
    }
    let mut contact = PlaneContact::new(pose, shape.size(), plane, margin, manifold);
    D::on_plane(shape, &mut contact, wanted);
    if contact.manifold.count > 0 { 0.0 } else { -contact.depth(shape.support(contact.down)) }
}

/// Neither piece is a ball or a plane.
#[inline(never)]
fn between<D: NarrowPhase>(
    shapes @ [first, second]: [&Convex<D>; 2],
    poses: [&Pose<D>; 2],
    margin: f32,
    wanted: Wanted,
    cache: &mut D::Cache,
    manifold: &mut Manifold<D>,
) -> f32 {
    let smaller = || min(first.size(), second.size());
    match (*first, *second) {
        (Convex::Box { half }, Convex::Box { half: other })
            if wanted == Wanted::All
                && (poses[0].position - poses[1].position).abs().max_component() <= BOX_RANGE * smaller() =>
        {
            let depth = match D::boxes([half, other], poses, margin, manifold) {
                Ok(depth) => depth,
                Err(gap) => return gap,
            };
            // Across a gap, the nearest points may be corners or edges that no separating axis joins.
            if depth >= 0.0 || manifold.depth() >= depth - SLACK as f32 * smaller() {
                return -depth;
            }
            *manifold = Manifold::new(D::Vector::ZERO);
        }
        (Convex::Capsule { radius, half_height }, Convex::Capsule { radius: other, half_height: other_half }) => {
            match capsule_capsule((radius, half_height, poses[0]), (other, other_half, poses[1]), margin) {
                CapsuleContact::Apart(gap) => return gap,
                CapsuleContact::At(normal, point) => {
                    manifold.fill(Some(Manifold::single(normal, point)));
                    return 0.0;
                }
                CapsuleContact::Undecided => {}
            }
        }
        _ => {}
    }
    D::general(shapes, poses, margin, wanted, cache, manifold)
}
