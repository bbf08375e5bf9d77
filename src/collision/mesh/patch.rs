//! The points that many triangles give along one normal, and the few that stand for them all.

use arrayvec::ArrayVec;

use super::sole::mix;
use crate::collision::{Manifold, Point};
use crate::math::{Dimension, Vector, max};
use crate::shape::{ROUNDING, Triangle};

/// When a patch has this many points it is thinned to four, and goes on.
const MOST_SPOTS: usize = 20;

/// Depths tie within this share of the slack.
pub const TIE: f32 = 0.125;

/// A point that is this many slacks less deep than the deepest counts for half when points are chosen: one that
/// touches bears more than one that is further out but in the air.
const HALF_WEIGHT: f32 = 4.0;

/// A later point must beat an earlier one by this factor, so that the ties of a regular outline always fall alike.
const FAVOUR: f32 = 1.02;

/// A point of contact.
#[derive(Clone, Copy)]
pub struct Spot<D: Dimension> {
    /// On the convex shape.
    pub at: D::Vector,
    pub depth: f32,
    pub id: u32,
    pub triangle: u32,
}

/// A manifold in the making.
pub struct Patch<D: Dimension> {
    /// Out of the mesh.
    pub normal: D::Vector,
    /// The height along the normal of the surface that is touched.
    pub height: f32,
    /// The triangle that gave the normal.
    pub founder: u32,
    /// Whether no part of the shape is deeper behind the plane than the patch's points are. Keeping those out then
    /// keeps the shape from all that is behind it.
    pub seals: bool,
    /// A bit for each corner of the sole that has been found to stand on the plane.
    pub footed: u64,
    /// Whether all have, that are near enough to count.
    pub is_whole: bool,
    pub spots: ArrayVec<Spot<D>, MOST_SPOTS>,
}

impl<D: Dimension> Patch<D> {
    #[inline(always)]
    pub fn new(normal: D::Vector, height: f32, founder: u32, seals: bool) -> Self {
        Self { normal, height, founder, seals, footed: 0, is_whole: false, spots: ArrayVec::new() }
    }

    /// Whether all of a triangle is on or behind the plane.
    #[inline(always)]
    pub fn hides(&self, triangle: &Triangle<D>, slack: f32) -> bool {
        (0..D::AXES).fold(true, |all, k| {
            let corner = triangle.corners[k];
            all & (corner.dot(self.normal) - self.height <= slack + 4.0 * ROUNDING * corner.abs().max_component())
        })
    }

    /// The depth of the deepest point.
    pub fn depth(&self) -> f32 {
        self.spots.iter().fold(f32::MIN, |deepest, spot| max(spot.depth, deepest))
    }

    /// Adds a point. Of two that have one id, the deeper stays.
    pub fn add(&mut self, spot: Spot<D>, slack: f32) {
        if let Some(same) = self.spots.iter_mut().find(|other| other.id == spot.id) {
            if spot.depth > same.depth {
                *same = spot;
            }
            return;
        }
        if self.spots.is_full() {
            self.spots = self.chosen(slack).into_iter().collect();
        }
        self.spots.push(spot);
    }

    /// Takes over the points of a triangle's own contact, whose normal is much the same.
    pub fn adopt(&mut self, contact: &Manifold<D>, triangle: u32, slack: f32) {
        for point in contact.points() {
            self.add(Spot { at: point.first, depth: point.depth, id: mix(point.id, !triangle), triangle }, slack);
        }
    }

    /// A deepest point, the furthest from it, and in 3D the two that add most area, unless they add nothing.
    fn chosen(&self, slack: f32) -> ArrayVec<Spot<D>, 4> {
        if self.spots.len() <= 1 {
            return self.spots.iter().copied().collect();
        }
        let (mut chosen, deepest) = (ArrayVec::new(), self.depth());
        // A direction that no tidy outline is square to, so that one corner is furthest along it.
        let oblique = D::Vector::from_fn(|k| [0.83, 0.47, 0.29][k]);
        let tied = self.spots.iter().filter(|spot| spot.depth >= deepest - TIE * slack);
        let Some(&a) = tied.reduce(|best, spot| if (spot.at - best.at).dot(oblique) > slack { spot } else { best })
        else {
            return chosen;
        };
        chosen.push(a);
        let soft = HALF_WEIGHT * slack;
        let mut choose = |reach: &dyn Fn(D::Vector) -> f32| {
            let (mut best, mut bar) = (None, 0.0);
            for spot in &self.spots {
                let reach = reach(spot.at - a.at);
                let score = reach * (soft / (soft + (deepest - spot.depth)));
                if reach > slack && score > bar {
                    (best, bar) = (Some(*spot), score * FAVOUR);
                }
            }
            chosen.extend(best);
            best.map(|spot| without(spot.at - a.at, self.normal))
        };
        let unit = |vector: D::Vector| vector.direction_and_length().unwrap_or_default().0;
        if let Some(b) = choose(&|to| without(to, self.normal).length())
            && D::AXES == 3
            && let across = unit(Triangle::<D>::from_fn(|k| b * k as f32).outward(0, self.normal))
            && let Some(c) = choose(&|to| to.dot(across).abs())
        {
            let corners = if c.dot(across) < 0.0 { [D::Vector::ZERO, b, c] } else { [D::Vector::ZERO, c, b] };
            let outline = Triangle::<D>::from_fn(|k| corners[k]);
            let outward = D::per_axis(|k| unit(outline.outward(k, self.normal)));
            choose(&|to| (0..D::AXES).map(|k| (to - corners[k]).dot(outward[k])).fold(0.0, max));
        }
        chosen
    }

    /// The contact, with the mesh second. Of the triangles that are touched most deeply it names the lowest.
    #[inline(always)]
    pub fn manifold(&self, slack: f32) -> Manifold<D> {
        // One corner may touch a floor and a wall, so its id tells roughly which way it is pushed.
        let way = (0..D::AXES).fold(0, |way, k| way << 3 | (self.normal[k] * 2.3 + 3.5) as u32);
        let (mut manifold, deepest) = (Manifold::new(self.normal), self.depth());
        for Spot { at, depth, id, triangle } in self.chosen(slack) {
            manifold.push(Point { first: at, second: at + self.normal * depth, depth, id: mix(way, id) });
            if depth >= deepest - slack {
                manifold.triangle[1] = manifold.triangle[1].min(triangle);
            }
        }
        manifold
    }
}

/// The part of a vector that is square to a unit normal.
#[inline(always)]
fn without<V: Vector>(vector: V, normal: V) -> V {
    vector - normal * vector.dot(normal)
}
