//! A convex shape against a mesh, as one surface and not as so many triangles.
//!
//! Taken alone, a triangle has edges to trip on where the surface has none. Two rules remove those ghosts:
//!
//! - Once the shape is known to lie on a plane, a triangle on or behind that plane can only add points to that contact.
//! - A contact with an edge or corner is void where another triangle rises from that point along the normal. The
//!   triangle then acts by its face alone.
//!
//! Both look only at geometry, so they hold for unwelded vertices, T-junctions and the inner walls of abutting boxes.

mod bearing;
mod candidate;
mod patch;
mod probe;
mod sole;

use core::ops::ControlFlow::Continue;
use core::ops::RangeInclusive;

use arrayvec::ArrayVec;

use self::bearing::absorb;
use self::candidate::{BATCH, Candidate, Candidates};
use self::patch::{Patch, Spot, TIE};
pub use self::probe::{Probe, RISING, SAME_NORMAL, flush};
use self::sole::Sole;
use super::{Convex, Manifold, NarrowPhase, collide_convex};
use crate::math::{Dimension, Pose, Vector, max};
use crate::simd::prefetch;

/// The most manifolds of one convex shape. Beyond it, the least deep are left out.
const MOST_PATCHES: usize = 16;

/// Points found along one normal serve for another when their cosine is above this: about three degrees.
pub const NEAR_NORMAL: f32 = 0.9986;

/// A contact whose normal has less than this cosine with the triangle's would pull the shape through it.
const BACKWARD: f32 = -0.9;

/// The share of the slack by which the margin is widened, so that exact touching is a contact however it is rounded.
const TOUCHING: f32 = 1e-3;

/// Gives `found` the contacts of the probe's shape, which is `convex`, in the probe's frame and with the mesh second.
/// `travel` is as for [`super::collide_ahead`].
pub fn collide<D: NarrowPhase>(
    probe: &Probe<D>,
    convex: &Convex<D>,
    margin: f32,
    travel: D::Vector,
    found: &mut dyn FnMut(Manifold<D>),
) {
    let margin = margin + TOUCHING * probe.slack;
    let mut search = Search { probe, convex, margin, travel, patches: ArrayVec::new(), undercut: None };
    let mut batch = ArrayVec::<_, BATCH>::new();
    let bounds = probe.bounds().expanded(probe.slack);
    let _ = probe.mesh.bvh().overlapping::<()>(&bounds.expanded(margin), |index| {
        (0..D::AXES).for_each(|k| prefetch(&probe.mesh.triangle(index).corners[k]));
        batch.push(index);
        if batch.is_full() {
            search.resolve(&batch);
            batch.clear();
        }
        Continue(())
    });
    search.resolve(&batch);
    search.add_undercut();
    if travel.length_squared() > margin * margin && !matches!(convex, Convex::Plane) {
        probe.mesh.bvh().cast(&bounds, travel, 1.0, |index, limit| {
            search.meet_far(index);
            limit
        });
    }
    search.patches.iter().filter(|patch| !patch.spots.is_empty()).for_each(|patch| found(patch.manifold(probe.slack)));
}

struct Search<'a, D: Dimension> {
    probe: &'a Probe<'a, D>,
    convex: &'a Convex<'a, D>,
    margin: f32,
    travel: D::Vector,
    patches: ArrayVec<Patch<D>, MOST_PATCHES>,
    /// A triangle that gives no contact, though the shape's lowest point is under it.
    undercut: Option<Candidate<D>>,
}

impl<D: NarrowPhase> Search<'_, D> {
    /// Turns a batch of triangles into points of patches.
    fn resolve(&mut self, batch: &[u32]) {
        if matches!(self.convex, Convex::Plane) {
            return batch.iter().for_each(|&index| self.meet_plane(index));
        }
        let candidates = &mut Candidates::new();
        candidates.extend(batch.iter().filter_map(|&index| Candidate::new(self.probe, index, self.margin)));
        for patch in self.patches.iter_mut().filter(|patch| patch.seals) {
            absorb(self.probe, self.convex, self.margin, patch, None, candidates);
        }
        // The likeliest to hide the others goes first.
        let before = |a: &Candidate<D>, b: &Candidate<D>| (a.is_under, a.depth) > (b.is_under, b.depth);
        while let Some(next) =
            (0..candidates.len()).reduce(|a, b| if before(&candidates[b], &candidates[a]) { b } else { a })
        {
            let candidate = candidates.swap_remove(next);
            self.meet(&candidate, candidates);
        }
    }

    /// Finds the contact of a triangle that nothing hides yet, and takes from `others` those that it hides.
    fn meet(&mut self, candidate: &Candidate<D>, others: &mut Candidates<D>) -> Option<()> {
        let (Candidate { index, normal: front, .. }, probe) = (*candidate, self.probe);
        if candidate.is_under {
            // This may be an inner wall that is about to hide the floor above it.
            let is_above = |other: &&Candidate<D>| other.depth > candidate.depth && other.is_over_lowest(probe);
            if candidate.depth > 0.0 {
                self.undercut = others.iter().find(is_above).copied().or(self.undercut);
            }
            let patch = self.seal(front, candidate.height(), candidate.depth, candidate, true, others)?;
            // A sole is coarser than a round shape, and may leave out its lowest point.
            if patch.depth() < candidate.depth - TIE * probe.slack {
                patch.add(candidate.spot(probe.lowest(front), u32::MAX, front), probe.slack);
            }
            return Some(());
        }
        let alone = candidate.alone(probe, self.convex, self.margin)?;
        let (normal, depth, is_sliver) = (alone.normal, alone.depth(), probe.is_sliver(index));
        let is_sheltered = |slope| probe.is_sheltered(index, middle(&alone, probe.slack), normal, slope);
        // Where the normal is all but the face's, taking that does no harm, so a slighter rise is enough.
        let cosine = normal.dot(front);
        let is_face =
            !is_sliver && (cosine > SAME_NORMAL || cosine > 1.0 - RISING * RISING && is_sheltered(0.1 * RISING));
        if is_face || cosine > BACKWARD && !is_sheltered(RISING) {
            let (normal, height) =
                if is_face { (front, candidate.height()) } else { (normal, candidate.triangle.height_along(normal)) };
            let patch = self.seal(normal, height, depth, candidate, is_face, others)?;
            if !is_face || patch.depth() < depth - TIE * probe.slack {
                patch.adopt(&alone, index, probe.slack);
            }
            return Some(());
        }
        if is_sliver {
            return None;
        }
        // Shapes that are apart stay so, whatever reaches under the triangle from beside it.
        let deepest = if depth < 0.0 { depth + probe.slack } else { f32::INFINITY };
        if depth < 0.0 && candidate.depth > 0.0 && candidate.is_over_lowest(probe) {
            self.undercut = Some(*candidate);
        }
        self.meet_face(candidate, D::Vector::ZERO, -self.margin..=deepest, others).or_else(|| self.land(candidate))
    }

    /// Adds the point that is under a triangle, if the shape got there through a neighbour in the same plane. That plane
    /// then hides whatever the point has met on its way.
    fn add_undercut(&mut self) -> Option<()> {
        let (over, probe) = (self.undercut?, self.probe);
        let is_pierced = |patch: &&Patch<D>| {
            patch.normal.dot(over.normal) > SAME_NORMAL
                && patch.depth() > 0.0
                && (patch.height - over.height()).abs() <= probe.slack
        };
        self.patches.iter().find(is_pierced).filter(|patch| patch.depth() < over.depth - TIE * probe.slack)?;
        let patch = self.seal(over.normal, over.height(), over.depth, &over, false, &mut Candidates::new())?;
        patch.add(over.spot(probe.lowest(over.normal), u32::MAX, over.normal), probe.slack);
        Some(())
    }

    /// Adds the face of a triangle that is in the shape's path, however far off, unless a nearer plane guards it.
    fn meet_far(&mut self, index: u32) -> Option<()> {
        let (probe, triangle) = (self.probe, self.probe.triangle(index));
        if self.patches.iter().any(|patch| patch.seals && patch.hides(&triangle, probe.slack)) || probe.is_sliver(index)
        {
            return None;
        }
        self.land(&Candidate::new(probe, index, self.travel.length())?)
    }

    /// Adds the points at which the shape's travel would bring it down on a triangle's face.
    fn land(&mut self, candidate: &Candidate<D>) -> Option<()> {
        let (gap, closing) = (-candidate.depth, -self.travel.dot(candidate.normal));
        let depths = -max(self.margin, closing)..=f32::INFINITY;
        let lands = 0.0 < gap && gap < closing;
        lands.then(|| self.meet_face(candidate, self.travel * (gap / closing), depths, &mut Candidates::new()))?
    }

    /// Adds the points, within `depths`, that would be over a triangle's face once the shape had moved by `shift`.
    fn meet_face(
        &mut self,
        candidate: &Candidate<D>,
        shift: D::Vector,
        depths: RangeInclusive<f32>,
        others: &mut Candidates<D>,
    ) -> Option<()> {
        let (Candidate { index, normal, triangle, .. }, slack) = (*candidate, self.probe.slack);
        let mut own = Patch::<D>::new(normal, candidate.height(), index, false);
        Sole::new(self.probe, self.convex, normal).clip(&triangle.relative_to(shift), index, normal, |corner| {
            let spot = candidate.spot(corner.at, corner.id, normal);
            if depths.contains(&spot.depth) {
                own.add(spot, slack);
            }
        });
        own.spots.first()?;
        let patch = if shift == D::Vector::ZERO && own.depth() >= candidate.depth - slack {
            self.seal(normal, own.height, own.depth(), candidate, false, others)?
        } else {
            self.parallel(normal, own.height, index, own.depth())?
        };
        own.spots.iter().for_each(|&spot| patch.add(spot, slack));
        Some(())
    }

    /// A plane is on both sides of every triangle, and has one normal for them all.
    fn meet_plane(&mut self, index: u32) {
        let (probe, triangle) = (self.probe, Convex::Triangle(&self.probe.triangle(index).corners));
        if let Some(alone) = collide_convex(self.convex, &probe.pose, &triangle, &Pose::IDENTITY, self.margin)
            && let Some(patch) = self.parallel(alone.normal, 0.0, index, alone.depth())
        {
            patch.adopt(&alone, index, probe.slack);
        }
    }

    /// A patch that has this normal, made if need be.
    fn parallel(&mut self, normal: D::Vector, height: f32, founder: u32, depth: f32) -> Option<&mut Patch<D>> {
        if let Some(place) = self.patches.iter().position(|patch| patch.normal.dot(normal) > SAME_NORMAL) {
            return self.patches.get_mut(place);
        }
        self.make_room(depth)?;
        self.patches.push(Patch::new(normal, height, founder, false));
        self.patches.last_mut()
    }

    /// `None` when every place holds a deeper patch.
    fn make_room(&mut self, depth: f32) -> Option<()> {
        if self.patches.is_full() {
            let depth_at = |place: usize| self.patches[place].depth();
            let least = (0..MOST_PATCHES).reduce(|a, b| if depth_at(b) < depth_at(a) { b } else { a });
            self.patches.remove(least.filter(|&least| depth_at(least) < depth)?);
        }
        Some(())
    }

    /// Makes a patch for a plane that the shape lies on, in place of all the patches and candidates that it hides.
    fn seal(
        &mut self,
        normal: D::Vector,
        height: f32,
        depth: f32,
        founder: &Candidate<D>,
        founder_bears: bool,
        others: &mut Candidates<D>,
    ) -> Option<&mut Patch<D>> {
        self.make_room(depth)?;
        self.patches.push(Patch::new(normal, height, founder.index, true));
        let slack = self.probe.slack;
        for place in (0..self.patches.len() - 1).rev() {
            let [old, .., new] = &mut self.patches[place..] else { continue };
            let cosine = new.normal.dot(old.normal);
            // A normal that was taken for a face's is a little out, and moves its points in proportion.
            let is_behind = |spot: &Spot<D>| {
                (spot.at + old.normal * spot.depth).dot(normal) <= height + slack + 2.0 * RISING * spot.depth.abs()
            };
            if cosine > SAME_NORMAL
                || old.spots.iter().all(is_behind) && new.hides(&self.probe.triangle(old.founder), slack)
            {
                if cosine > if matches!(self.convex, Convex::Ball { .. }) { SAME_NORMAL } else { NEAR_NORMAL } {
                    old.spots.iter().for_each(|&spot| new.add(spot, slack));
                }
                self.patches.remove(place);
            }
        }
        let patch = self.patches.last_mut()?;
        absorb(self.probe, self.convex, self.margin, patch, founder_bears.then_some(founder), others);
        Some(patch)
    }
}

/// The mean of the deepest points of the second shape.
fn middle<D: Dimension>(contact: &Manifold<D>, slack: f32) -> D::Vector {
    let least = contact.depth() - slack;
    let deepest = contact.points().iter().filter(|point| point.depth >= least);
    let (sum, count) = deepest.fold((D::Vector::ZERO, 0.0), |(sum, count), point| (sum + point.second, count + 1.0));
    sum / count
}
