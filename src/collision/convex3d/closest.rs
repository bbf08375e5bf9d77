//! The closest or deepest points of two cores: by a closed form where one can be shown to be right, or else by GJK.

use glam::DVec3;

use super::gjk;
use super::minkowski::{ClosestPoints, MinkowskiDifference};
use super::point::{direction_and_length, radial};
use crate::collision::Convex;
use crate::math::{D3, Segment};

/// Unit vectors are the same when the square of their difference is less than this. Rotations are floats.
const SAME_DIRECTION: f64 = 1e-12;

impl MinkowskiDifference<'_> {
    /// The nearest or deepest points of the cores. `None` if they are more than `limit` apart.
    #[inline(always)]
    pub fn closest(&self, limit: f64) -> Option<ClosestPoints> {
        let within = |closest: ClosestPoints| (closest.distance <= limit).then_some(closest);
        if let (&Convex::Capsule { half_height: first, .. }, &Convex::Capsule { half_height: second, .. }) =
            (self.first, self.second)
        {
            return within(self.segments(first.into(), second.into()));
        }
        let centre = self.origin + self.axes * self.first.centre();
        let guess = match self.second.nearest(centre) {
            Some(nearest) => nearest.normal,
            None => direction_and_length(centre - self.second.centre(), DVec3::Y).0,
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
    fn confirm(&self, first: DVec3, normal: DVec3) -> Option<ClosestPoints> {
        let nearest = self.second.nearest(first)?;
        let confirmed = nearest.normal.distance_squared(normal) <= SAME_DIRECTION;
        confirmed.then_some(ClosestPoints { normal, distance: nearest.distance, first })
    }

    /// The contact of two cylinders, or a cylinder and a capsule, if it is between their sides.
    #[inline(always)]
    fn side_by_side(&self) -> Option<ClosestPoints> {
        let rod = |shape: &Convex<D3>| match *shape {
            Convex::Cylinder { radius, half_height } => Some((f64::from(radius), f64::from(half_height))),
            Convex::Capsule { half_height, .. } => Some((0.0, f64::from(half_height))),
            _ => None,
        };
        let ((radius, half_height), (_, other_half_height)) = (rod(self.first)?, rod(self.second)?);
        let on_axis = self.segments(half_height, other_half_height).first;
        let normal = radial(on_axis).0;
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
    fn segments(&self, first_half: f64, second_half: f64) -> ClosestPoints {
        let axis = self.axes.y_axis;
        let (own, other) =
            (Segment::centred(self.origin, axis, first_half), Segment::centred(DVec3::ZERO, DVec3::Y, second_half));
        let [height, along] = other.closest_to_segment(&own);
        let first = own.at(along);
        let (normal, distance) = direction_and_length(first - other.at(height), DVec3::X);
        if distance > self.rounding {
            return ClosestPoints { normal, distance, first };
        }
        ClosestPoints { normal: direction_and_length(DVec3::Y.cross(axis), DVec3::X).0, distance: 0.0, first }
    }
}
