//! The time of impact of two pieces that do not turn, as a ray against their Minkowski difference.
//!
//! Seen along the ray, the difference either misses it or has a triangle of support points round it: a portal, as in
//! Snethen's Minkowski portal refinement (2008). The portal then moves toward the ray's origin until it lies on the
//! surface. In 2D it is a segment. Whatever is not clear-cut is left to conservative advancement.

use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

use super::motion::MovingConvex;
use super::pair::{MovingPair, Outcome, TOUCHING};
use crate::collision::NarrowPhase;
use crate::math::{Rotation, Vector, min};

/// Flat shapes take a handful of steps, and curved ones some twenty.
const MAX_STEPS: usize = 48;

/// A ray that is within this many tolerances of the silhouette may only graze.
const CLEARANCE: f64 = 4.0;

/// A point of the larger piece less a point of the smaller, in a frame whose z is the way that the smaller travels.
#[derive(Clone, Copy)]
struct Vertex {
    at: DVec3,
    /// The point of the larger piece, from its origin.
    large: DVec3,
}

struct MinkowskiDifference<'a, D: NarrowPhase> {
    pair: &'a MovingPair<'a, D>,
    /// Takes a vector from the world to the ray's frame.
    to_ray: DMat3,
    /// The axes of the smaller piece and the larger.
    axes: [DMat3; 2],
    /// From the smaller piece's origin to the larger's.
    apart: DVec3,
    /// Takes the difference's lengths to about 1, so that they can serve as directions without a square root.
    shrink: f64,
    speed: f64,
    limit: f64,
}

/// Sweeps two bounded pieces that have no convex radius.
pub fn sweep<D: NarrowPhase>(pair: &MovingPair<D>, limit: f64) -> Outcome<D> {
    let (MovingPair { small, large, .. }, speed) = (pair, pair.velocity.length());
    let size = small.bounding_sphere().1 + large.bounding_sphere().1;
    if speed == 0.0 || size == 0.0 {
        return Outcome::Undecided;
    }
    let ahead = pair.velocity * (1.0 / speed);
    let (x, y) = if D::AXES == 2 { (DVec3::Z.cross(ahead), DVec3::Z) } else { ahead.any_orthonormal_pair() };
    let to_ray = DMat3::from_cols(x, y, ahead).transpose();
    let axes = [small, large].map(|piece| {
        let axis = |k| if k < D::AXES { to_ray * piece.motion.pose.rotation.axis(k).to_dvec3() } else { DVec3::ZERO };
        DMat3::from_cols(axis(0), axis(1), axis(2))
    });
    let apart = to_ray * (large.bounding_sphere().0 - small.bounding_sphere().0 - pair.offset_at(0.0));
    let difference = MinkowskiDifference { pair, to_ray, axes, apart, shrink: 1.0 / size, speed, limit };
    let clearance = CLEARANCE * TOUCHING * size;
    let found = if D::AXES == 2 { difference.refine_segment(clearance) } else { difference.refine_triangle(clearance) };
    found.err().unwrap_or(Outcome::Undecided)
}

/// What the search goes on with, or the outcome that ends it.
type Search<T, D> = Result<T, Outcome<D>>;

impl<D: NarrowPhase> MinkowskiDifference<'_, D> {
    /// The vertex that is furthest along a direction whose length a float can hold.
    fn support(&self, direction: DVec3) -> Vertex {
        let of = |piece: &MovingConvex<D>, axes: &DMat3, direction: DVec3| {
            let point = piece.local_support(Vector::from_fn(|k| axes.col(k).dot(direction) as f32));
            (1..D::AXES).fold(axes.x_axis * f64::from(point[0]), |sum, k| sum + axes.col(k) * f64::from(point[k]))
        };
        let large = of(&self.pair.large, &self.axes[1], direction);
        Vertex { at: self.apart + large - of(&self.pair.small, &self.axes[0], -direction), large }
    }

    /// The vertex of the silhouette that is furthest to one side. If it is not beyond the ray, the ray misses.
    #[inline(always)]
    fn beside(&self, side: DVec2) -> Search<Vertex, D> {
        if side == DVec2::ZERO {
            return Err(Outcome::Undecided);
        }
        let vertex = self.support(side.extend(0.0));
        if vertex.at.xy().dot(side) > 0.0 { Ok(vertex) } else { Err(Outcome::Miss) }
    }

    /// The vertex that is furthest in front of a portal. The search ends if it is not in front, or is out of reach.
    #[inline(always)]
    fn beyond(&self, normal: DVec3, corner: &Vertex, point: impl Fn() -> Option<DVec3>) -> Search<Vertex, D> {
        let vertex = self.support(normal);
        let normal = normal.try_normalize().filter(|normal| normal.z < 0.0).ok_or(Outcome::Undecided)?;
        let (gap, size) =
            (-normal.dot(vertex.at), self.pair.small.bounding_sphere().1 + normal.dot(vertex.large).abs());
        if gap - TOUCHING * size > -normal.z * self.speed * self.limit {
            return Err(Outcome::Miss);
        }
        if normal.dot(vertex.at - corner.at) > 0.5 * TOUCHING * size {
            return Ok(vertex);
        }
        let point =
            self.to_ray.transpose_mul_vec3(point().ok_or(Outcome::Undecided)?) + self.pair.large.bounding_sphere().0;
        Err(self.pair.linear_impact(gap, self.to_ray.transpose_mul_vec3(normal), point, self.limit))
    }

    fn refine_segment(&self, clearance: f64) -> Search<(), D> {
        let (mut left, mut right) = (self.beside(DVec2::NEG_X)?, self.beside(DVec2::X)?);
        if min(-left.at.x, right.at.x) <= clearance {
            return Err(Outcome::Undecided);
        }
        for _ in 0..MAX_STEPS {
            let along = right.at - left.at;
            let point = || Some(left.large.lerp(right.large, -left.at.x / along.x));
            let vertex = self.beyond(DVec3::new(along.z, 0.0, -along.x) * self.shrink, &left, point)?;
            if vertex.at.x < 0.0 { left = vertex } else { right = vertex }
        }
        Ok(())
    }

    fn refine_triangle(&self, clearance: f64) -> Search<(), D> {
        let [mut a, mut b, mut c] = self.find_portal(clearance)?;
        for _ in 0..MAX_STEPS {
            let point = || {
                let weights = DVec3::new(turn(&b, &c), turn(&c, &a), turn(&a, &b));
                let shares = weights / weights.element_sum();
                let within = shares.cmpge(DVec3::splat(-TOUCHING)).all();
                within.then(|| DMat3::from_cols(a.large, b.large, c.large) * shares)
            };
            let new = self.beyond((c.at - a.at).cross(b.at - a.at) * (self.shrink * self.shrink), &a, point)?;
            match (turn(&new, &a) > 0.0, turn(&new, &b) > 0.0, turn(&new, &c) > 0.0) {
                (_, true, false) => a = new,
                (false, _, true) => b = new,
                _ => c = new,
            }
        }
        Ok(())
    }

    /// Three vertices of the silhouette, anticlockwise round a ray that is well within it.
    fn find_portal(&self, clearance: f64) -> Search<[Vertex; 3], D> {
        let outward = |from: &Vertex, to: &Vertex| (from.at - to.at).xy().perp();
        let is_clear = |from: &Vertex, to: &Vertex| {
            turn(from, to) * turn(from, to).abs() > clearance * clearance * outward(from, to).length_squared()
        };
        let mut a =
            self.beside(if self.apart.xy() == DVec2::ZERO { DVec2::X } else { self.apart.xy() * -self.shrink })?;
        let mut b = self.beside(a.at.xy() * -self.shrink)?;
        if turn(&a, &b) < 0.0 {
            (a, b) = (b, a);
        }
        for _ in 0..MAX_STEPS {
            let c = self.beside(outward(&b, &a) * self.shrink)?;
            if turn(&b, &c) < 0.0 {
                a = c;
            } else if turn(&c, &a) < 0.0 {
                b = c;
            } else {
                // Between symmetric shapes the ray often lies in the first side, with more of the silhouette beyond it.
                let past =
                    || self.beside(outward(&a, &b) * self.shrink).is_ok_and(|d| is_clear(&a, &d) && is_clear(&d, &b));
                let clear = is_clear(&b, &c) && is_clear(&c, &a) && (is_clear(&a, &b) || past());
                return if clear { Ok([a, b, c]) } else { Err(Outcome::Undecided) };
            }
        }
        Err(Outcome::Undecided)
    }
}

/// Positive if the way from one vertex to the other runs anticlockwise round the ray.
#[inline(always)]
fn turn(from: &Vertex, to: &Vertex) -> f64 {
    from.at.xy().perp_dot(to.at.xy())
}
