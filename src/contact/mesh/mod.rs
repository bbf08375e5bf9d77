//! A convex shape against a mesh, as one surface and not as so many triangles.
//!
//! Taken alone, a triangle has edges to trip on where the surface has none. Two rules remove those ghosts:
//!
//! - Once the shape is known to lie on a plane, a triangle on or behind that plane can only add points to that contact.
//! - A contact with an edge or corner is void where another triangle rises from that point along the normal. The
//!   triangle then acts by its face alone.
//!
//! Both look only at geometry, so they hold for unwelded vertices, T-junctions and the inner walls of abutting boxes.

mod patch;
mod probe;
mod sole;

use core::ops::ControlFlow::Continue;

use arrayvec::ArrayVec;

use self::patch::{Patch, Spot};
pub use self::probe::{Probe, SAME_NORMAL, flush};
use self::sole::{Sole, mix};
use super::{Convex, Manifold, Narrowphase, ball, collide_convex};
use crate::math::{Dimension, Pose, Vector, max};
use crate::shape::{Shape, Triangle};

/// Triangles are taken this many at a time, so that any number fit on the stack.
const BATCH: usize = 32;

/// The most manifolds of one convex shape. Beyond it, the least deep are left out.
const MOST_PATCHES: usize = 16;

/// Points found along one normal serve for another when their cosine is above this: about three degrees.
pub const NEAR_NORMAL: f32 = 0.9986;

/// A triangle whose normal has less than this cosine with the contact's casts too thin a shadow to clip to.
const STEEP: f32 = 0.3;

/// A contact whose normal has less than this cosine with the triangle's would pull the shape through it.
const BACKWARD: f32 = -0.9;

/// A hidden triangle that is more than this many slacks behind the plane bears nothing, even if the shape rocks.
const BEARING: f32 = 32.0;

/// A triangle that the shape is in front of, and whose plane it is near.
#[derive(Clone, Copy)]
struct Candidate<D: Dimension> {
    index: u32,
    triangle: Triangle<D>,
    normal: D::Vector,
    /// How far the shape reaches behind the plane.
    depth: f32,
    /// Whether the shape's lowest point is so well over the triangle that the contact must be with its face.
    is_under: bool,
}

impl<D: Dimension> Candidate<D> {
    /// The contact of a point of the shape, if it moves along `normal`.
    #[inline(always)]
    fn spot(&self, at: D::Vector, id: u32, normal: D::Vector) -> Spot<D> {
        let depth = (self.triangle.corners[0] - at).dot(self.normal) / normal.dot(self.normal);
        Spot { at, depth, id, triangle: self.index }
    }
}

type Candidates<D> = ArrayVec<Candidate<D>, BATCH>;

/// Gives `found` the contacts of the probe's shape, which is `convex`, in the probe's frame and with the mesh second.
/// `travel` is as for [`super::collide_ahead`].
pub fn collide<D: Narrowphase>(
    probe: &Probe<D>,
    convex: &Convex<D>,
    margin: f32,
    travel: D::Vector,
    found: &mut dyn FnMut(Manifold<D>),
) {
    let mut search = Search { probe, convex, margin, travel, patches: ArrayVec::new() };
    let mut candidates = Candidates::new();
    let _ = probe.mesh.tree().overlapping::<()>(&probe.bounds().grown(margin + probe.slack), |index| {
        if matches!(convex, Convex::Plane) {
            search.add_under_plane(index);
        } else if let Some(candidate) = search.candidate(index) {
            candidates.push(candidate);
            if candidates.is_full() {
                search.resolve(&mut candidates);
            }
        }
        Continue(())
    });
    search.resolve(&mut candidates);
    search.patches.iter().filter(|patch| !patch.spots.is_empty()).for_each(|patch| found(patch.manifold(probe.slack)));
}

struct Search<'a, D: Dimension> {
    probe: &'a Probe<'a, D>,
    convex: &'a Convex<'a, D>,
    margin: f32,
    travel: D::Vector,
    patches: ArrayVec<Patch<D>, MOST_PATCHES>,
}

impl<D: Narrowphase> Search<'_, D> {
    /// The least depth of a contact. Exact touching is one, however it is rounded.
    #[inline(always)]
    fn least_depth(&self) -> f32 {
        -self.margin - 1e-3 * self.probe.slack
    }

    #[inline(always)]
    fn candidate(&self, index: u32) -> Option<Candidate<D>> {
        let (triangle, normal) = (self.probe.triangle(index), self.probe.mesh.triangle(index).normal());
        let lowest = self.probe.lowest(normal);
        let depth = (triangle.corners[0] - lowest).dot(normal);
        if depth < self.least_depth() || self.probe.is_behind(&triangle, normal) {
            return None;
        }
        let is_under = covers(&triangle, normal, lowest, max(depth, 0.0)) && !self.probe.is_sliver(index);
        Some(Candidate { index, triangle, normal, depth, is_under })
    }

    /// Turns all the candidates into points of patches.
    fn resolve(&mut self, candidates: &mut Candidates<D>) {
        for place in 0..self.patches.len() {
            if self.patches[place].seals {
                self.absorb(place, candidates);
            }
        }
        // The likeliest to hide the others goes first.
        let before = |a: &Candidate<D>, b: &Candidate<D>| (a.is_under, a.depth) > (b.is_under, b.depth);
        while let Some(next) =
            (0..candidates.len()).reduce(|a, b| if before(&candidates[b], &candidates[a]) { b } else { a })
        {
            let candidate = candidates.swap_remove(next);
            if let Some(place) = self.meet(&candidate)
                && self.patches[place].seals
            {
                let place = self.supersede(place);
                if candidate.is_under {
                    candidates.push(candidate);
                }
                self.absorb(place, candidates);
                candidates.retain(|other| other.index != candidate.index);
                self.ensure_lowest(place, &candidate);
            }
        }
    }

    /// Finds the contact of a triangle that nothing hides. Gives the place of its patch.
    fn meet(&mut self, candidate: &Candidate<D>) -> Option<usize> {
        let Candidate { index, normal: front, .. } = *candidate;
        if candidate.is_under {
            return self.patch(front, candidate.triangle.corners[0].dot(front), index, candidate.depth, true);
        }
        let alone = self.alone(candidate)?;
        let (normal, depth, point) = (alone.normal, alone.depth(), middle(&alone, self.probe.slack));
        let is_face = normal.dot(front) > SAME_NORMAL && !self.probe.is_sliver(index);
        if is_face || (normal.dot(front) > BACKWARD && !self.probe.is_sheltered(index, point, normal)) {
            let normal = if is_face { front } else { normal };
            let place = self.patch(normal, self.probe.lowest(normal).dot(normal) + depth, index, depth, true)?;
            self.adopt(place, &alone, index);
            return Some(place);
        }
        if self.probe.is_sliver(index) {
            return None;
        }
        // Shapes that are apart stay so, whatever reaches under the triangle from beside it.
        let deepest = if depth < 0.0 { depth + self.probe.slack } else { f32::INFINITY };
        self.meet_face(candidate, D::Vector::ZERO, deepest).or_else(|| {
            let (gap, closing) = (max(-candidate.depth, 0.0), -self.travel.dot(front));
            let lands = candidate.depth <= self.probe.slack && closing > gap;
            lands.then(|| self.meet_face(candidate, self.travel * (gap / closing), f32::INFINITY))?
        })
    }

    /// The contact of a triangle as though it had no neighbours.
    fn alone(&self, candidate: &Candidate<D>) -> Option<Manifold<D>> {
        let Shape::Ball { radius } = *self.probe.shape else {
            let triangle = Convex::Triangle(&candidate.triangle.corners);
            return collide_convex(self.convex, &self.probe.pose, &triangle, &Pose::IDENTITY, self.margin);
        };
        let nearest = candidate.triangle.nearest(candidate.normal, D::Vector::ZERO);
        let (normal, distance) = (-nearest).direction_and_length().unwrap_or((candidate.normal, 0.0));
        ball::above(D::Vector::ZERO, radius, || normal, distance, -self.least_depth())
    }

    /// Adds the points that would be over a triangle's face after the shape has moved by `shift`.
    fn meet_face(&mut self, candidate: &Candidate<D>, shift: D::Vector, deepest: f32) -> Option<usize> {
        let Candidate { index, normal, triangle, .. } = *candidate;
        let (slack, depths) = (self.probe.slack, self.least_depth()..=deepest);
        let mut own = Patch::<D>::new(normal, triangle.corners[0].dot(normal), index, false);
        Sole::new(self.probe, self.convex, normal).clip(&triangle.seen_from(shift), index, normal, |corner| {
            let spot = candidate.spot(corner.at, corner.id, normal);
            if depths.contains(&spot.depth) {
                own.add(spot, slack);
            }
        });
        if own.spots.is_empty() {
            return None;
        }
        let seals = shift == D::Vector::ZERO && own.depth() >= candidate.depth - slack;
        let place = self.patch(normal, own.height, index, own.depth(), seals)?;
        own.spots.iter().for_each(|&spot| self.patches[place].add(spot, slack));
        Some(place)
    }

    /// The place of the patch that has this plane, made if need be. `None` when all the places hold deeper ones.
    fn patch(&mut self, normal: D::Vector, height: f32, founder: u32, depth: f32, seals: bool) -> Option<usize> {
        let is_same = |patch: &Patch<D>| patch.normal.dot(normal) > SAME_NORMAL;
        if !seals && let Some(place) = self.patches.iter().position(is_same) {
            return Some(place);
        }
        if self.patches.is_full() {
            let depth_at = |place: usize| self.patches[place].depth();
            let least = (0..MOST_PATCHES).reduce(|a, b| if depth_at(b) < depth_at(a) { b } else { a });
            self.patches.remove(least.filter(|&least| depth_at(least) < depth)?);
        }
        self.patches.push(Patch::new(normal, height, founder, seals));
        Some(self.patches.len() - 1)
    }

    /// Takes over the points of a contact whose normal is much the same as a patch's.
    fn adopt(&mut self, place: usize, contact: &Manifold<D>, triangle: u32) {
        for point in contact.points() {
            let spot = Spot { at: point.first, depth: point.depth, id: mix(point.id, !triangle), triangle };
            self.patches[place].add(spot, self.probe.slack);
        }
    }

    /// Removes the other patches that a sealing one repeats or hides, and gives its new place.
    fn supersede(&mut self, mut place: usize) -> usize {
        let slack = self.probe.slack;
        for other in (0..self.patches.len()).rev() {
            let Ok([new, old]) = self.patches.get_disjoint_mut([place, other]) else { continue };
            let cosine = new.normal.dot(old.normal);
            let is_behind = |spot: &Spot<D>| (spot.at + old.normal * spot.depth).dot(new.normal) <= new.height + slack;
            if cosine > SAME_NORMAL
                || old.spots.iter().all(is_behind) && new.hides(&self.probe.triangle(old.founder), slack)
            {
                if cosine > NEAR_NORMAL && !matches!(self.convex, Convex::Ball { .. }) || cosine > SAME_NORMAL {
                    old.spots.iter().for_each(|&spot| new.add(spot, slack));
                }
                self.patches.remove(other);
                place -= usize::from(other < place);
            }
        }
        place
    }

    /// Takes the candidates that a sealing patch hides, and adds to it the points at which they bear the shape.
    fn absorb(&mut self, place: usize, candidates: &mut Candidates<D>) {
        let (patch, slack) = (&self.patches[place], self.probe.slack);
        let mut bearers = Candidates::new();
        candidates.retain(|candidate| {
            let is_hidden = patch.hides(&candidate.triangle, slack);
            if is_hidden && candidate.triangle.height_along(patch.normal) >= patch.height - BEARING * slack {
                bearers.push(*candidate);
            }
            !is_hidden
        });
        if bearers.is_empty() {
            return;
        }
        let (normal, least_depth) = (patch.normal, self.least_depth());
        let sole = Sole::new(self.probe, self.convex, normal);
        if self.plant(place, &sole, &bearers) || sole.corners.len() == 1 {
            return;
        }
        for bearer in &bearers {
            let (patch, mut is_clipped) = (&mut self.patches[place], false);
            let is_steep = bearer.normal.dot(normal) < STEEP;
            if !is_steep {
                sole.clip(&bearer.triangle, bearer.index, normal, |corner| {
                    let spot = bearer.spot(corner.at, corner.id, normal);
                    is_clipped = true;
                    if spot.depth >= least_depth {
                        patch.add(spot, slack);
                    }
                });
            }
            // The sole of a disc is only a square within it.
            let may_be_missed = is_steep || matches!(self.convex, Convex::Cylinder { .. } | Convex::Cone { .. });
            if may_be_missed
                && !is_clipped
                && let Some(alone) = self.alone(bearer)
                && alone.normal.dot(normal) > NEAR_NORMAL
            {
                self.adopt(place, &alone, bearer.index);
            }
        }
    }

    /// Adds the corners of the sole that stand on the plane. If all do, no other point can add to them, however many
    /// triangles lie between: then it answers true.
    fn plant(&mut self, place: usize, sole: &Sole<D>, bearers: &[Candidate<D>]) -> bool {
        let (least_depth, slack) = (self.least_depth(), self.probe.slack);
        let (patch, mut all) = (&mut self.patches[place], true);
        let normal = patch.normal;
        for (bit, corner) in sole.corners.iter().enumerate() {
            let depth = patch.height - corner.at.dot(normal);
            if patch.footed >> bit & 1 != 0 || depth < least_depth - slack {
                continue;
            }
            let under =
                bearers.iter().filter(|b| b.normal.dot(normal) >= STEEP && covers(&b.triangle, normal, corner.at, 0.0));
            match under.map(|bearer| bearer.spot(corner.at, corner.id, normal)).find(|spot| spot.depth >= depth - slack)
            {
                Some(spot) => {
                    patch.footed |= 1 << bit;
                    if spot.depth >= least_depth {
                        patch.add(spot, slack);
                    }
                }
                None => all = false,
            }
        }
        all
    }

    /// Adds the shape's lowest point if the sole, which is coarser than a round shape, has left it out.
    fn ensure_lowest(&mut self, place: usize, candidate: &Candidate<D>) {
        let patch = &mut self.patches[place];
        if candidate.is_under && patch.depth() < candidate.depth - 0.125 * self.probe.slack {
            let at = self.probe.lowest(candidate.normal);
            patch.add(Spot { at, depth: candidate.depth, id: u32::MAX, triangle: candidate.index }, self.probe.slack);
        }
    }

    /// A plane is on both sides of every triangle, and has one normal for them all.
    fn add_under_plane(&mut self, index: u32) {
        let triangle = Convex::Triangle(&self.probe.triangle(index).corners);
        if let Some(alone) = collide_convex(self.convex, &self.probe.pose, &triangle, &Pose::IDENTITY, self.margin)
            && let Some(place) = self.patch(alone.normal, 0.0, index, alone.depth(), false)
        {
            self.adopt(place, &alone, index);
        }
    }
}

/// Whether a point is in the shadow of a triangle along `normal`, and at least `inset` from its border.
#[inline(always)]
fn covers<D: Dimension>(triangle: &Triangle<D>, normal: D::Vector, point: D::Vector, inset: f32) -> bool {
    (0..D::AXES).fold(true, |all, k| {
        let outward = triangle.outward(k, normal);
        // The sum of the components is no less than the length, and needs no root.
        all & ((triangle.corners[k] - point).dot(outward) >= inset * outward.abs().dot(D::Vector::splat(1.0)))
    })
}

/// The mean of the deepest points of the second shape.
fn middle<D: Dimension>(contact: &Manifold<D>, slack: f32) -> D::Vector {
    let least = contact.depth() - slack;
    let deepest = contact.points().iter().filter(|point| point.depth >= least);
    let (sum, count) = deepest.fold((D::Vector::ZERO, 0.0), |(sum, count), point| (sum + point.second, count + 1.0));
    sum / count
}
