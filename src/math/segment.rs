//! Closest points on segments and lines, after Ericson, *Real-Time Collision Detection*, 5.1.2 and 5.1.9.

use super::{Euclidean, Real, clamp};

/// The points `origin + t * direction` for `t` within `range`. With a zero direction it is a point.
#[derive(Clone, Copy)]
pub struct Segment<V: Euclidean> {
    /// The point at `t` = 0.
    pub origin: V,
    /// Of any length.
    pub direction: V,
    /// The least and the greatest `t`. It holds 0.
    pub range: [V::Scalar; 2],
}

impl<V: Euclidean> Segment<V> {
    /// From `start`, where `t` is 0, to `end`, where it is 1.
    #[inline(always)]
    pub fn between(start: V, end: V) -> Self {
        Self { origin: start, direction: end - start, range: [0.0.into(), 1.0.into()] }
    }

    /// With `t` from `-half` to `half`.
    #[inline(always)]
    pub fn centred(centre: V, direction: V, half: V::Scalar) -> Self {
        Self { origin: centre, direction, range: [-half, half] }
    }

    /// A whole line.
    #[inline(always)]
    pub fn line(origin: V, direction: V) -> Self {
        Self::centred(origin, direction, f32::INFINITY.into())
    }

    /// The point at `t`.
    #[inline(always)]
    pub fn at(&self, t: V::Scalar) -> V {
        self.origin + self.direction * t
    }

    /// The `t` of the point that is closest to `point`.
    #[inline(always)]
    pub fn closest_to_point(&self, point: V) -> V::Scalar {
        self.clamp(projection(point - self.origin, self.direction))
    }

    /// The `t` of each segment's closest point to the other. Of parallel ones, the pair nearest this one's origin.
    #[inline(always)]
    pub fn closest_to_segment(&self, other: &Self) -> [V::Scalar; 2] {
        // Seen along the other segment, that one is a point. Unlike Ericson's determinant, this does not cancel when the
        // segments are nearly parallel.
        let flatten = |vector: V| vector - other.direction * projection(vector, other.direction);
        let across = flatten(self.direction);
        let is_skew = across.inner(across) > V::Scalar::PARALLEL * self.direction.inner(self.direction);
        let own =
            if is_skew { self.clamp(projection(flatten(other.origin - self.origin), across)) } else { 0.0.into() };
        let on_line = projection(self.at(own) - other.origin, other.direction);
        let on_other = other.clamp(on_line);
        [if on_other == on_line { own } else { self.closest_to_point(other.at(on_other)) }, on_other]
    }

    #[inline(always)]
    fn clamp(&self, t: V::Scalar) -> V::Scalar {
        clamp(t, self.range[0], self.range[1])
    }
}

/// The multiple of `direction` that is closest to `offset`, or 0 if there is no direction.
#[inline(always)]
fn projection<V: Euclidean>(offset: V, direction: V) -> V::Scalar {
    let (squared, zero) = (direction.inner(direction), 0.0.into());
    if squared > zero { offset.inner(direction) / squared } else { zero }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn no_two_points_of_two_segments_are_closer_than_the_closest() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            // On a coarse grid, many are parallel, cross or have no length.
            let mut point = || Vec3::from_array([(); 3].map(|()| f32::from(random.i8(-1..=1))));
            let (a, b) = (Segment::between(point(), point()), Segment::centred(point(), point(), 0.75));
            let [s, t] = a.closest_to_segment(&b);
            assert!((0.0..=1.0).contains(&s) && t.abs() <= 0.75);
            for (i, j) in (0..=12).flat_map(|i| (-6..=6).map(move |j| (i as f32 / 12.0, j as f32 / 8.0))) {
                assert!(a.at(s).distance(b.at(t)) <= a.at(i).distance(b.at(j)) + 1e-6);
            }
        }
    }
}
