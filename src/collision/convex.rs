//! One convex piece against another: the choice of method for each pair of kinds.

use super::capsule::{CapsuleContact, capsule_capsule};
use super::plane::PlaneContact;
use super::tolerance::SLACK;
use super::wide::{ManifoldW, PrimitiveW};
use super::{Manifold, ball, ball_ball, ball_box};
use crate::math::{Dimension, Pose, Vector, min};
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
/// so when the shapes are further apart than the margin.
pub trait NarrowPhase: Dimension {
    /// Two boxes, by their half extents. Returns the least overlap along a separating axis, unless that is a gap wider
    /// than `margin`. Across a gap it finds only points that face each other along that axis.
    fn boxes(
        halves: [Self::Vector; 2],
        poses: [&Pose<Self>; 2],
        margin: f32,
        manifold: &mut Manifold<Self>,
    ) -> Option<f32>;

    /// Two boxes in each lane, while some of what is `ahead` is prefetched. See [`super::wide`].
    fn boxes_wide<F: Lanes>(
        first: &PrimitiveW<Self, F>,
        second: &PrimitiveW<Self, F>,
        margin: F,
        ahead: &mut Lookahead,
    ) -> ManifoldW<Self, F>;

    /// Gives `corner` the place and a lasting name of up to 32 corners, in order round it, of the face or line of a box,
    /// hull, cylinder or cone that looks most nearly along the unit vector `toward`.
    fn face(
        shape: &Convex<Self>,
        rotation: Self::Rotation,
        toward: Self::Vector,
        corner: impl FnMut(Self::Vector, u32),
    );

    /// A ball against a cylinder, cone, hull or triangle.
    fn ball(
        centre: Self::Vector,
        radius: f32,
        shape: &Convex<Self>,
        pose: &Pose<Self>,
        margin: f32,
        manifold: &mut Manifold<Self>,
    );

    /// Anything but a ball or a plane, on a plane.
    fn on_plane(shape: &Convex<Self>, contact: &mut PlaneContact<Self>, wanted: Wanted);

    /// Any two shapes that are neither balls nor planes.
    fn general(
        shapes: [&Convex<Self>; 2],
        poses: [&Pose<Self>; 2],
        margin: f32,
        wanted: Wanted,
        manifold: &mut Manifold<Self>,
    );
}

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
    touch([first, second], [first_pose, second_pose], margin, Wanted::All, &mut manifold);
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

/// Fills an empty manifold, unless the pieces are further apart than `margin` or are both planes. It is filled in place
/// because a copy costs as much as a test of two balls.
#[inline(always)]
pub fn touch<D: NarrowPhase>(
    [first, second]: [&Convex<D>; 2],
    [first_pose, second_pose]: [&Pose<D>; 2],
    margin: f32,
    wanted: Wanted,
    manifold: &mut Manifold<D>,
) {
    match (first, second) {
        (&Convex::Ball { radius }, _) => with_ball(first_pose.position, radius, second, second_pose, margin, manifold),
        (_, &Convex::Ball { radius }) => {
            with_ball(second_pose.position, radius, first, first_pose, margin, manifold);
            manifold.flip();
        }
        (_, Convex::Plane) => on_plane(first, first_pose, second_pose, margin, wanted, manifold),
        (Convex::Plane, _) => {
            on_plane(second, second_pose, first_pose, margin, wanted, manifold);
            manifold.flip();
        }
        _ => between(first, first_pose, second, second_pose, margin, wanted, manifold),
    }
}

#[inline(never)]
fn with_ball<D: NarrowPhase>(
    centre: D::Vector,
    radius: f32,
    shape: &Convex<D>,
    pose: &Pose<D>,
    margin: f32,
    manifold: &mut Manifold<D>,
) {
    match *shape {
        Convex::Ball { radius: other } => {
            manifold.fill(ball_ball(centre, radius, pose.position, other, margin).map(|touch| touch.manifold()));
        }
        Convex::Box { half } => {
            manifold.fill(ball_box(centre, radius, half, pose, margin).map(|touch| touch.manifold()))
        }
        Convex::Capsule { radius: other, half_height } => {
            manifold.fill(ball::capsule(centre, radius, other, half_height, pose, margin));
        }
        Convex::Plane => manifold.fill(ball::plane(centre, radius, pose, margin)),
        _ => D::ball(centre, radius, shape, pose, margin, manifold),
    }
}

#[inline(never)]
fn on_plane<D: NarrowPhase>(
    shape: &Convex<D>,
    pose: &Pose<D>,
    plane: &Pose<D>,
    margin: f32,
    wanted: Wanted,
    manifold: &mut Manifold<D>,
) {
    if !matches!(shape, Convex::Plane) {
        D::on_plane(shape, &mut PlaneContact::new(pose, shape.size(), plane, margin, manifold), wanted);
    }
}

/// Neither piece is a ball or a plane.
#[inline(never)]
fn between<D: NarrowPhase>(
    first: &Convex<D>,
    first_pose: &Pose<D>,
    second: &Convex<D>,
    second_pose: &Pose<D>,
    margin: f32,
    wanted: Wanted,
    manifold: &mut Manifold<D>,
) {
    let smaller = || min(first.size(), second.size());
    match (*first, *second) {
        (Convex::Box { half }, Convex::Box { half: other })
            if wanted == Wanted::All
                && (first_pose.position - second_pose.position).abs().max_component() <= BOX_RANGE * smaller() =>
        {
            let Some(depth) = D::boxes([half, other], [first_pose, second_pose], margin, manifold) else { return };
            // Across a gap, the nearest points may be corners or edges that no separating axis joins.
            if depth >= 0.0 || manifold.depth() >= depth - SLACK as f32 * smaller() {
                return;
            }
            *manifold = Manifold::new(D::Vector::ZERO);
        }
        (Convex::Capsule { radius, half_height }, Convex::Capsule { radius: other, half_height: other_half }) => {
            match capsule_capsule((radius, half_height, first_pose), (other, other_half, second_pose), margin) {
                CapsuleContact::Apart => return,
                CapsuleContact::At(normal, point) => return manifold.fill(Some(Manifold::single(normal, point))),
                CapsuleContact::Undecided => {}
            }
        }
        _ => {}
    }
    D::general([first, second], [first_pose, second_pose], margin, wanted, manifold);
}
