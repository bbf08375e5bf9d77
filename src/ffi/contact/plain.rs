//! The short way in for most calls: two convex shapes, each centred on its body, with nothing unusual in their numbers.
//!
//! It gives no reasons. Whatever it declines takes the long way, which finds the error or handles the rarer case.

use crate::collision::{Convex, Manifold, Separation, Wanted, ball_ball, distance_convex, touch};
use crate::ffi::pointer::vector;
use crate::math::{Pose, Vector};
use crate::sync::{Abi, is_plain};

/// The three arguments that give a shape in the world.
pub(super) type Arguments<D> = (*const <D as Abi>::Shape, *const f32, <D as Abi>::OrientationArgument);

pub(super) struct PlainPair<'a, D: Abi> {
    shapes: [Convex<'a, D>; 2],
    orientations: [D::Orientation; 2],
    /// The first body's position. The work is done as seen from it.
    origin: D::Vector,
    /// From there to the second body.
    offset: D::Vector,
}

#[inline(always)]
unsafe fn read<'a, D: Abi>(arguments: Arguments<D>) -> Option<(Convex<'a, D>, D::Vector, D::Orientation)> {
    let (shape, position, turn) = arguments;
    let (shape, position, orientation) =
        unsafe { (shape.as_ref()?, vector(position).ok()?, D::read_orientation(turn).ok()?) };
    if !is_plain::<D>(shape) || !D::is_ordinary(orientation) {
        return None;
    }
    Some((Convex::of(&unsafe { D::shape_fields(shape).of_kind() }.ok()?)?, position, orientation))
}

impl<D: Abi> PlainPair<'_, D> {
    #[inline(always)]
    pub unsafe fn read(first: Arguments<D>, second: Arguments<D>) -> Option<Self> {
        let (first, second) = unsafe { (read::<D>(first)?, read::<D>(second)?) };
        if let (Convex::Plane, Convex::Plane) = (first.0, second.0) {
            return None;
        }
        let (shapes, orientations) = ([first.0, second.0], [first.2, second.2]);
        Some(Self { shapes, orientations, origin: first.1, offset: second.1 - first.1 })
    }

    #[inline(always)]
    fn poses(&self) -> [Pose<D>; 2] {
        let [first, second] = D::rotation_pair(self.orientations);
        [Pose { position: D::Vector::ZERO, rotation: first }, Pose { position: self.offset, rotation: second }]
    }

    /// Gives `found` the manifold, if there is one, and the origin that its points are measured from.
    #[inline(always)]
    pub fn collide(&self, margin: f32, found: impl FnOnce(&Manifold<D>, D::Vector)) -> bool {
        if let [Convex::Ball { radius }, Convex::Ball { radius: other }] = self.shapes {
            // Here the commonest pair needs no rotations, and stays in registers.
            let touch = ball_ball(D::Vector::ZERO, radius, self.offset, other, margin);
            return touch.map(|touch| found(&touch.manifold(), self.origin)).is_some();
        }
        let mut manifold = Manifold::new(D::Vector::ZERO);
        touch(self.shapes.each_ref(), self.poses().each_ref(), margin, Wanted::All, &mut manifold);
        (manifold.count > 0).then(|| found(&manifold, self.origin)).is_some()
    }

    /// The separation, and the origin that its points are measured from.
    #[inline(always)]
    pub fn distance(&self) -> Option<(Separation<D>, D::Vector)> {
        let ([first, second], [first_pose, second_pose]) = (&self.shapes, &self.poses());
        Some((distance_convex(first, first_pose, second, second_pose, f32::INFINITY)?, self.origin))
    }
}
