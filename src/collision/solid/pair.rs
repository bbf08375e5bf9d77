//! Two shapes in the frame of the second, and the search for their normal.

use glam::{DMat3, DVec3};

use super::gjk;
use super::simplex::Vertex;
use super::support::{polar, spoke};
use crate::collision::convex::{ROUNDING, SLACK};
use crate::collision::{Convex, Wanted};
use crate::math::{D3, Pose, Rotation, Segment, min};

/// A search between curved shapes ends within this share of the smaller one's size, when it is for a manifold.
const CURVED_TOLERANCE: f64 = 1e-5;

/// In overlap it may also be out by this share of the depth. The deeper curved shapes are, the slower it converges.
const CURVED_DEPTH_TOLERANCE: f64 = 4e-3;

/// The share of the larger shape's size that double precision resolves with ease. It matters when the smaller is a point.
const RESOLUTION: f64 = 1e-10;

/// Unit vectors are the same when the square of their difference is less than this. Rotations are floats.
const SAME_DIRECTION: f64 = 1e-12;

/// The nearest or deepest points of two cores.
#[derive(Clone, Copy)]
pub struct Closest {
    /// From the second to the first.
    pub normal: DVec3,
    /// Negative in overlap.
    pub distance: f64,
    /// The point of the first.
    pub first: DVec3,
}

pub struct Pair<'a> {
    pub first: &'a Convex<'a, D3>,
    pub second: &'a Convex<'a, D3>,
    /// The axes of the first shape.
    pub axes: DMat3,
    /// The origin of the first shape.
    pub origin: DVec3,
    /// A gap that counts as touching.
    pub rounding: f64,
    /// How near to the true distance a search must come.
    pub tolerance: f64,
    /// The share of the depth that is allowed besides.
    pub depth_tolerance: f64,
    /// [`SLACK`] as a length.
    pub slack: f64,
}

impl<'a> Pair<'a> {
    /// `second_axes` is the matrix of the second pose's rotation.
    #[inline(always)]
    pub fn new(
        [first, second]: [&'a Convex<'a, D3>; 2],
        [first_pose, second_pose]: [&Pose<D3>; 2],
        second_axes: &DMat3,
        sizes: [f32; 2],
        wanted: Wanted,
    ) -> Self {
        let size = f64::from(min(sizes[0], sizes[1]));
        let rounding = ROUNDING * size + RESOLUTION * f64::from(sizes[1]);
        let is_curved = |shape: &Convex<D3>| matches!(shape, Convex::Cylinder { .. } | Convex::Cone { .. });
        let rough = wanted == Wanted::All && (is_curved(first) || is_curved(second));
        Self {
            first,
            second,
            axes: (second_pose.rotation.inverse() * first_pose.rotation).matrix().as_dmat3(),
            origin: second_axes.transpose_mul_vec3(first_pose.position.as_dvec3() - second_pose.position.as_dvec3()),
            rounding,
            tolerance: if rough { rounding + CURVED_TOLERANCE * size } else { rounding },
            depth_tolerance: if rough { CURVED_DEPTH_TOLERANCE } else { 0.0 },
            slack: SLACK * size,
        }
    }

    /// The point of the Minkowski difference that is furthest along `normal`: the cores overlap along it by its height.
    #[inline(never)]
    pub fn support(&self, normal: DVec3) -> Vertex {
        let first = self.origin + self.axes * self.first.core_support(-self.axes.transpose_mul_vec3(normal));
        Vertex { at: self.second.core_support(normal) - first, first }
    }

    /// The nearest or deepest points of the cores. `None` if they are more than `limit` apart.
    #[inline(always)]
    pub fn closest(&self, limit: f64) -> Option<Closest> {
        let within = |closest: Closest| (closest.distance <= limit).then_some(closest);
        if let (&Convex::Capsule { half_height: first, .. }, &Convex::Capsule { half_height: second, .. }) =
            (self.first, self.second)
        {
            return within(self.segments(first.into(), second.into()));
        }
        let centre = self.origin + self.axes * self.first.centre();
        let guess = match self.second.nearest(centre) {
            Some(nearest) => nearest.normal,
            None => polar(centre - self.second.centre(), DVec3::Y).0,
        };
        let start = self.support(guess);
        if -start.at.dot(guess) > limit {
            return None;
        }
        match self.confirm(start.first, guess).or_else(|| self.side_by_side()) {
            Some(closest) => within(closest),
            None => gjk::search(self, start, limit),
        }
    }

    /// Tests a guess at the normal, given a point of the first core that is furthest against it.
    ///
    /// The cores are at least as far apart as their gap along any normal, and no further than any point of the first is
    /// from the second, inside or out. If that point's own way out is the guess, the two bounds meet.
    #[inline(always)]
    fn confirm(&self, first: DVec3, normal: DVec3) -> Option<Closest> {
        let nearest = self.second.nearest(first)?;
        let confirmed = nearest.normal.distance_squared(normal) <= SAME_DIRECTION;
        confirmed.then_some(Closest { normal, distance: nearest.distance, first })
    }

    /// The contact of two cylinders, or a cylinder and a capsule, if it is between their sides.
    #[inline(always)]
    fn side_by_side(&self) -> Option<Closest> {
        let rod = |shape: &Convex<D3>| match *shape {
            Convex::Cylinder { radius, half_height } => Some((f64::from(radius), f64::from(half_height))),
            Convex::Capsule { half_height, .. } => Some((0.0, f64::from(half_height))),
            _ => None,
        };
        let ((radius, half_height), (_, other_half_height)) = (rod(self.first)?, rod(self.second)?);
        let on_axis = self.segments(half_height, other_half_height).first;
        let normal = spoke(on_axis).0;
        let lean = normal.dot(self.axes.y_axis);
        // The point must be the furthest of the first core: on a side that is square to the normal, or the right end.
        let rise = lean * (on_axis - self.origin).dot(self.axes.y_axis) + lean.abs() * half_height;
        if rise + radius * lean.abs() > self.rounding {
            return None;
        }
        self.confirm(on_axis - normal * radius, normal)
    }

    /// The nearest points of the shapes' y axes, each cut to a half length.
    #[inline(always)]
    fn segments(&self, first_half: f64, second_half: f64) -> Closest {
        let axis = self.axes.y_axis;
        let (own, other) =
            (Segment::centred(self.origin, axis, first_half), Segment::centred(DVec3::ZERO, DVec3::Y, second_half));
        let [height, along] = other.closest_to_segment(&own);
        let first = own.at(along);
        let (normal, distance) = polar(first - other.at(height), DVec3::X);
        if distance > self.rounding {
            return Closest { normal, distance, first };
        }
        Closest { normal: polar(DVec3::Y.cross(axis), DVec3::X).0, distance: 0.0, first }
    }
}
