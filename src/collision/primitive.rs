//! Closest points and clipping for lines, segments and quads: the article's small helpers.
//!
//! They work in double precision, in which no product of valid floats overflows. The plane is z = 0.

use glam::DVec3;

use super::MAX_BOX_POINTS;
use crate::math::Segment;

/// Room for a clipped quad. A flat, convex one needs 10, and any other is two triangles that need 9 each.
const MAX_CORNERS: usize = 20;

/// The points whose `height` is not positive.
#[derive(Clone, Copy, Debug)]
pub struct HalfSpace {
    /// A point on the boundary.
    pub origin: DVec3,
    /// Points outward. It may have any length.
    pub normal: DVec3,
}

impl HalfSpace {
    /// How far a point is outside, times the length of the normal.
    pub fn height(&self, point: DVec3) -> f64 {
        (point - self.origin).dot(self.normal)
    }

    /// The sides of a box: those at the positive ends of its axes, then those at the negative ends.
    pub fn of_box<const N: usize>(centre: DVec3, axes: [DVec3; N], half: DVec3) -> impl Iterator<Item = Self> {
        (0..2 * N).map(move |side| {
            let normal = if side < N { axes[side] } else { -axes[side - N] };
            Self { origin: centre + normal * half[side % N], normal }
        })
    }

    /// Where the boundary cuts a segment that has an end on each side of it.
    fn crossing(&self, start: DVec3, end: DVec3) -> DVec3 {
        start + (end - start) * (self.height(start) / (self.height(start) - self.height(end)))
    }
}

/// The point of a segment that is nearest to `point`.
pub fn nearest_on_segment(start: DVec3, end: DVec3, point: DVec3) -> DVec3 {
    let segment = Segment::between(start, end);
    segment.at(segment.closest_to_point(point))
}

/// The point of a flat, convex quad that is nearest to `point`. Its corners are in order, either way round.
pub fn nearest_on_quad(corners: [DVec3; 4], point: DVec3) -> DVec3 {
    let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]);
    let edges = [0, 1, 2, 3].map(|k| (corners[k], corners[(k + 1) % 4]));
    let heights = edges.map(|(start, end)| (end - start).cross(point - start).dot(normal));
    // A quad with no area has no inside, and then no height is positive.
    if heights.iter().all(|&height| height >= 0.0) && heights.iter().any(|&height| height > 0.0) {
        return point - normal * Segment::line(corners[0], normal).closest_to_point(point);
    }
    let nearer = |a: DVec3, b: DVec3| if b.distance_squared(point) < a.distance_squared(point) { b } else { a };
    edges.iter().map(|&(start, end)| nearest_on_segment(start, end, point)).fold(corners[0], nearer)
}

/// The point of each line that is nearest to the other. Parallel lines give the first one's origin, and a line with
/// no direction is a point.
pub fn nearest_on_lines(origins: [DVec3; 2], directions: [DVec3; 2]) -> [DVec3; 2] {
    let [first, second] = [0, 1].map(|k| Segment::line(origins[k], directions[k]));
    let [s, t] = first.closest_to_segment(&second);
    [first.at(s), second.at(t)]
}

/// Cuts a segment at each side in turn. A side that has all that is left of it outside cuts nothing.
pub fn clip_segment(ends: [DVec3; 2], sides: impl Iterator<Item = HalfSpace>) -> [DVec3; 2] {
    sides.fold(ends, |[start, end], side| match (side.height(start) > 0.0, side.height(end) > 0.0) {
        (true, false) => [side.crossing(start, end), end],
        (false, true) => [start, side.crossing(start, end)],
        _ => [start, end],
    })
}

/// What clipping leaves of a quad.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClippedQuad {
    corners: [DVec3; MAX_CORNERS],
    count: usize,
}

impl ClippedQuad {
    /// Clips as Sutherland and Hodgman do (1974). Past [`MAX_BOX_POINTS`], it drops the corners that add least area.
    pub fn new(quad: [DVec3; 4], sides: impl Iterator<Item = HalfSpace>) -> Self {
        let mut whole = Self::default();
        quad.into_iter().for_each(|corner| whole.push(corner));
        let mut clipped = sides.fold(whole, |polygon, side| polygon.cut(&side));
        while clipped.count > MAX_BOX_POINTS {
            let least = (0..clipped.count).min_by(|&a, &b| clipped.ear(a).total_cmp(&clipped.ear(b))).unwrap_or(0);
            clipped.corners.copy_within(least + 1.., least);
            clipped.count -= 1;
        }
        clipped
    }

    /// The corners, in the quad's own order.
    pub fn corners(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }

    fn push(&mut self, corner: DVec3) {
        if let Some(place) = self.corners.get_mut(self.count) {
            *place = corner;
            self.count += 1;
        }
    }

    fn cut(&self, side: &HalfSpace) -> Self {
        let mut inside = Self::default();
        for (k, &start) in self.corners().iter().enumerate() {
            let end = self.corners[(k + 1) % self.count];
            let (from, to) = (side.height(start), side.height(end));
            if from <= 0.0 {
                inside.push(start);
            }
            if (from < 0.0 && to > 0.0) || (from > 0.0 && to < 0.0) {
                inside.push(side.crossing(start, end));
            }
        }
        inside
    }

    /// Grows with the area of the triangle that a corner makes with its neighbours.
    fn ear(&self, k: usize) -> f64 {
        let to = |step: usize| self.corners[(k + step) % self.count] - self.corners[k];
        to(1).cross(to(self.count - 1)).length_squared()
    }
}
