//! The closest or deepest points of two cores: by a closed form where one can be shown to be right, or else by GJK and
//! EPA.
//!
//! A pair that was searched before starts from its last simplex, as in Erin Catto, "Computing Distance" (GDC 2010). In
//! shallow overlap it then follows its last normal downhill, in place of EPA, as in Kim, Lin and Manocha, "DEEP" (2002).

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::cylinders::{self, Cylinder};
use super::minkowski::{ClosestPoints, MinkowskiDifference, Proximity};
use super::point::{direction_and_length, radial};
use super::simplex::Simplex;
use super::{epa, gjk};
use crate::collision::Convex;
use crate::math::{Segment, min};

/// A pair that was searched before goes on until its gap is this share of its distance, so that it can be left for long.
const TIGHTNESS: f64 = 0.8;

/// Overlap is shallow up to this share of the sum of the cores' inner radii. Only at a sharp edge can another way out be
/// shorter than the one downhill from the last, and that one is the way that the shapes came in.
const SHALLOW: f64 = 0.02;

/// A descent takes one round to the next face of a polytope, and two or three on a curved surface.
const MAX_DESCENTS: usize = 4;

/// A closed form is tried when the last normal is within this sine of one that it can give.
const NEAR_CLOSED_FORM: f64 = 0.02;

/// Unit vectors are the same when the square of their difference is less than this. Rotations are floats.
const SAME_DIRECTION: f64 = 1e-12;

/// The simplex at which the last search of a pair ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SimplexCache {
    /// How many of `ids` are in use: none before the first search.
    count: u32,
    ids: [[u32; 2]; 3],
}

impl From<&Simplex> for SimplexCache {
    #[inline(always)]
    fn from(simplex: &Simplex) -> Self {
        Self { count: min(simplex.vertices().len(), 3) as u32, ids: simplex.ids() }
    }
}

impl MinkowskiDifference<'_> {
    /// The closest or deepest points of the cores, if they are within `limit`. `last` is the normal that goes with `cache`.
    #[inline(always)]
    pub fn closest(&self, limit: f64, last: DVec3, cache: &mut SimplexCache) -> Proximity {
        if let (&Convex::Capsule { half_height: first, .. }, &Convex::Capsule { half_height: second, .. }) =
            (self.first, self.second)
        {
            return self.segments(first.into(), second.into()).within(limit);
        }
        if cache.count > 0
            && let Some(found) = self.resume(limit, last, cache)
        {
            return found;
        }
        self.search(limit, cache)
    }

    /// Searches from nothing.
    fn search(&self, limit: f64, cache: &mut SimplexCache) -> Proximity {
        let centre = self.origin + self.axes * self.first.centre();
        let guess = match self.second.nearest(centre) {
            Some(nearest) => nearest.normal,
            None => direction_and_length(centre - self.second.centre(), DVec3::Y).0,
        };
        let start = self.support(guess);
        let (mut simplex, gap) = (Simplex::new(start), -start.at.dot(guess));
        let found = if gap > limit {
            Proximity::Apart { normal: guess, gap }
        } else if let Some(closest) = self.confirm(start.first, Some(start.ids), guess).or_else(|| self.side_by_side())
        {
            closest.within(limit)
        } else {
            self.gjk_then_epa(&mut simplex, limit, 0.0)
        };
        *cache = (&simplex).into();
        found
    }

    #[inline(always)]
    fn gjk_then_epa(&self, simplex: &mut Simplex, limit: f64, tightness: f64) -> Proximity {
        gjk::distance(self, simplex, limit, tightness)
            .unwrap_or_else(|guess| Proximity::Near(epa::penetration(self, simplex, guess)))
    }

    /// Searches from where the last search ended. `None` if the cores overlap too deeply for that.
    #[inline(always)]
    fn resume(&self, limit: f64, last: DVec3, cache: &mut SimplexCache) -> Option<Proximity> {
        if let Some(closest) = self.closed_form_near(last) {
            return Some(closest.within(limit));
        }
        if let Some(both) = Cylinder::both(self)
            && let Some(closest) = cylinders::at_rim(&both, last, self.tolerance)
            && self.is_shallow(-closest.distance)
        {
            return Some(closest.within(limit));
        }
        let [a, b, c] = cache.ids;
        let points = [self.vertex(a), self.vertex(b), self.vertex(c)];
        let mut simplex = Simplex::of(points, min(cache.count, 3) as usize);
        let face = simplex.face_normal(last);
        let found = if face.is_none() && points[0].at.dot(last) < -self.rounding {
            self.gjk_then_epa(&mut simplex, limit, TIGHTNESS)
        } else {
            let normal = face.unwrap_or(last);
            let (overlap, height) = (self.support(normal).at.dot(normal), points[0].at.dot(normal));
            if !self.is_shallow(overlap) {
                return None;
            }
            if -overlap > limit && overlap <= TIGHTNESS * height {
                Proximity::Apart { normal, gap: -overlap }
            } else if face.is_some() && overlap - height <= self.tolerance {
                ClosestPoints { normal, distance: -height, first: simplex.witness()?, ids: Some(simplex.ids()[0]) }
                    .within(limit + self.tolerance)
            } else {
                self.descend(&mut simplex, normal, overlap, limit)?
            }
        };
        *cache = (&simplex).into();
        Some(found)
    }

    /// Whether a local minimum of the overlap may stand for the least.
    #[inline(always)]
    fn is_shallow(&self, overlap: f64) -> bool {
        overlap <= self.rounding
            || overlap <= SHALLOW * f64::from(self.first.inner_radius() + self.second.inner_radius())
    }

    /// Improves on a `normal` along which the cores have this `overlap`, to a local minimum. `None` if none is reached.
    ///
    /// The first core is moved out along the normal until it is clear, where GJK gives a normal of no more overlap.
    fn descend(&self, simplex: &mut Simplex, mut normal: DVec3, mut overlap: f64, limit: f64) -> Option<Proximity> {
        for _ in 0..MAX_DESCENTS {
            if overlap < -self.rounding {
                return Some(self.gjk_then_epa(simplex, limit, TIGHTNESS));
            }
            // The nearer it stays, the further the normal turns in a round. GJK needs it clear by more than its tolerance.
            let shift = normal * (1.25 * overlap + 8.0 * self.tolerance);
            simplex.translate(shift);
            let moved = Self { origin: self.origin + shift, ..*self };
            let Ok(Proximity::Near(clear)) = gjk::distance(&moved, simplex, f64::INFINITY, 0.0) else { return None };
            simplex.translate(-shift);
            let before = overlap;
            (normal, overlap) = (clear.normal, shift.dot(clear.normal) - clear.distance);
            if overlap >= -self.rounding && (before - overlap <= self.rounding || simplex.face_normal(normal).is_some())
            {
                return Some(Proximity::Near(ClosestPoints {
                    normal,
                    distance: -overlap,
                    first: simplex.witness()?,
                    ids: Some(simplex.ids()[0]),
                }));
            }
        }
        None
    }

    /// The contact on a face of a box, the end of a cylinder, or between two round sides, if `last` suggests one.
    #[inline(always)]
    fn closed_form_near(&self, last: DVec3) -> Option<ClosestPoints> {
        if matches!(self.second, Convex::Hull(_) | Convex::Triangle(_)) {
            return None;
        }
        let is_slight = last.abs().cmplt(DVec3::splat(NEAR_CLOSED_FORM));
        if is_slight.bitmask().count_ones() == 2 && (!is_slight.y || matches!(self.second, Convex::Box { .. })) {
            let axis = DVec3::select(is_slight, DVec3::ZERO, last.signum());
            let vertex = self.support(axis);
            return self.confirm(vertex.first, Some(vertex.ids), axis);
        }
        if is_slight.y { self.side_by_side() } else { None }
    }

    /// Tests a guess at the normal, given a point of the first core that is furthest against it.
    ///
    /// The cores are at least as far apart as their gap along any normal, and no further than any point of the first is
    /// from the second, inside or out. If that point's own way out is the guess, the two bounds meet.
    #[inline(always)]
    fn confirm(&self, first: DVec3, ids: Option<[u32; 2]>, normal: DVec3) -> Option<ClosestPoints> {
        let nearest = self.second.nearest(first)?;
        let confirmed = nearest.normal.distance_squared(normal) <= SAME_DIRECTION;
        confirmed.then_some(ClosestPoints { normal, distance: nearest.distance, first, ids })
    }

    /// The contact of two cylinders, or a cylinder and a capsule, if it is between their sides.
    #[inline(always)]
    fn side_by_side(&self) -> Option<ClosestPoints> {
        let [Cylinder { radius, half_height, .. }, other] = Cylinder::both(self)?;
        let on_axis = self.segments(half_height, other.half_height).first;
        let normal = radial(on_axis).0;
        let lean = normal.dot(self.axes.y_axis);
        // The point must be the furthest of the first core: on a side that is square to the normal, or the right end.
        let rise = lean * (on_axis - self.origin).dot(self.axes.y_axis) + lean.abs() * half_height;
        if rise + radius * lean.abs() > self.rounding {
            return None;
        }
        self.confirm(on_axis - normal * radius, None, normal)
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
            return ClosestPoints { normal, distance, first, ids: None };
        }
        ClosestPoints {
            normal: direction_and_length(DVec3::Y.cross(axis), DVec3::X).0,
            distance: 0.0,
            first,
            ids: None,
        }
    }
}
