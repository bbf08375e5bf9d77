//! A convex shape against a mesh, as one surface and not as so many triangles.
//!
//! Taken alone, a triangle has edges to trip on where the surface has none. Two rules remove those ghosts:
//!
//! - Once the shape is known to lie on a plane, a triangle on or behind that plane can only add points to that contact.
//! - A contact with an edge or corner is void where another triangle rises from that point along the normal. The
//!   triangle then acts by its face alone.
//!
//! Both look only at geometry, so they hold for unwelded vertices, T-junctions and the inner walls of abutting boxes.

mod candidate;
mod patch;
mod probe;
mod sole;

use core::ops::ControlFlow::Continue;

use arrayvec::ArrayVec;

use self::candidate::{Candidate, Candidates};
use self::patch::{Patch, Spot, TIE};
pub use self::probe::{Probe, RISING, SAME_NORMAL, flush};
use self::sole::Sole;
use super::{Convex, Manifold, Narrowphase, collide_convex};
use crate::math::{Dimension, Pose, Vector, max};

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

/// The share of the slack by which the margin is widened, so that exact touching is a contact however it is rounded.
const TOUCHING: f32 = 1e-3;

/// Gives `found` the contacts of the probe's shape, which is `convex`, in the probe's frame and with the mesh second.
/// `travel` is as for [`super::collide_ahead`].
pub fn collide<D: Narrowphase>(
    probe: &Probe<D>,
    convex: &Convex<D>,
    margin: f32,
    travel: D::Vector,
    found: &mut dyn FnMut(Manifold<D>),
) {
    let margin = margin + TOUCHING * probe.slack;
    let mut search = Search { probe, convex, margin, travel, patches: ArrayVec::new() };
    let mut candidates = Candidates::new();
    let _ = probe.mesh.tree().overlapping::<()>(&probe.bounds().grown(margin + probe.slack), |index| {
        if matches!(convex, Convex::Plane) {
            search.meet_plane(index);
        } else if let Some(candidate) = Candidate::new(probe, index, margin) {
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
    /// Turns all the candidates into points of patches.
    fn resolve(&mut self, candidates: &mut Candidates<D>) {
        for place in 0..self.patches.len() {
            if self.patches[place].seals {
                self.absorb(place, None, candidates);
            }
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
        self.meet_face(candidate, D::Vector::ZERO, deepest, others).or_else(|| {
            let (gap, closing) = (max(-candidate.depth, 0.0), -self.travel.dot(front));
            let lands = candidate.depth <= probe.slack && closing > gap;
            lands.then(|| self.meet_face(candidate, self.travel * (gap / closing), f32::INFINITY, others))?
        })
    }

    /// Adds the points, up to `deepest`, that would be over a triangle's face once the shape had moved by `shift`.
    fn meet_face(
        &mut self,
        candidate: &Candidate<D>,
        shift: D::Vector,
        deepest: f32,
        others: &mut Candidates<D>,
    ) -> Option<()> {
        let (Candidate { index, normal, triangle, .. }, slack) = (*candidate, self.probe.slack);
        let mut own = Patch::<D>::new(normal, candidate.height(), index, false);
        Sole::new(self.probe, self.convex, normal).clip(&triangle.seen_from(shift), index, normal, |corner| {
            let spot = candidate.spot(corner.at, corner.id, normal);
            if (-self.margin..=deepest).contains(&spot.depth) {
                own.add(spot, slack);
            }
        });
        own.spots.first()?;
        let patch = if shift == D::Vector::ZERO && own.depth() >= candidate.depth - slack {
            self.seal(normal, own.height, own.depth(), candidate, false, others)?
        } else {
            self.parallel(normal, index, own.depth())?
        };
        own.spots.iter().for_each(|&spot| patch.add(spot, slack));
        Some(())
    }

    /// A plane is on both sides of every triangle, and has one normal for them all.
    fn meet_plane(&mut self, index: u32) {
        let (probe, triangle) = (self.probe, Convex::Triangle(&self.probe.triangle(index).corners));
        if let Some(alone) = collide_convex(self.convex, &probe.pose, &triangle, &Pose::IDENTITY, self.margin)
            && let Some(patch) = self.parallel(alone.normal, index, alone.depth())
        {
            patch.adopt(&alone, index, probe.slack);
        }
    }

    /// A patch that has this normal, made if need be.
    fn parallel(&mut self, normal: D::Vector, founder: u32, depth: f32) -> Option<&mut Patch<D>> {
        if let Some(place) = self.patches.iter().position(|patch| patch.normal.dot(normal) > SAME_NORMAL) {
            return self.patches.get_mut(place);
        }
        self.make_room(depth)?;
        self.patches.push(Patch::new(normal, 0.0, founder, false));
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
        self.absorb(self.patches.len() - 1, founder_bears.then_some(founder), others);
        self.patches.last_mut()
    }

    /// Takes the candidates that a sealing patch hides, and adds to it the points at which they bear the shape.
    fn absorb(&mut self, place: usize, founder: Option<&Candidate<D>>, candidates: &mut Candidates<D>) {
        let (probe, convex, margin, patch) = (self.probe, self.convex, self.margin, &mut self.patches[place]);
        let (normal, slack, mut bearers) = (patch.normal, probe.slack, Candidates::new());
        bearers.extend(founder.copied());
        candidates.retain(|candidate| {
            let is_hidden = patch.hides(&candidate.triangle, slack);
            if is_hidden && candidate.triangle.height_along(normal) >= patch.height - BEARING * slack {
                bearers.push(*candidate);
            }
            !is_hidden
        });
        if bearers.is_empty() || patch.is_whole {
            return;
        }
        let sole = Sole::new(probe, convex, normal);
        plant(patch, &sole, &bearers, margin, slack);
        if patch.is_whole || sole.corners.len() == 1 {
            return;
        }
        for bearer in &bearers {
            let (is_steep, mut is_clipped) = (bearer.normal.dot(normal) < STEEP, false);
            if !is_steep {
                sole.clip(&bearer.triangle, bearer.index, normal, |corner| {
                    let spot = bearer.spot(corner.at, corner.id, normal);
                    is_clipped = true;
                    if spot.depth >= -margin {
                        patch.add(spot, slack);
                    }
                });
            }
            // The sole of a disc is only a square within it.
            let may_be_missed = is_steep || matches!(convex, Convex::Cylinder { .. } | Convex::Cone { .. });
            if may_be_missed
                && !is_clipped
                && let Some(alone) = bearer.alone(probe, convex, margin)
                && alone.normal.dot(normal) > NEAR_NORMAL
            {
                patch.adopt(&alone, bearer.index, slack);
            }
        }
    }
}

/// Adds the corners of the sole that stand on the patch's plane. Once all do they are the whole patch, however many
/// triangles lie between them.
fn plant<D: Narrowphase>(patch: &mut Patch<D>, sole: &Sole<D>, bearers: &[Candidate<D>], margin: f32, slack: f32) {
    let (normal, mut all) = (patch.normal, true);
    let level = || bearers.iter().filter(|bearer| bearer.normal.dot(normal) >= STEEP);
    for (bit, corner) in sole.corners.iter().enumerate() {
        let depth = patch.height - corner.at.dot(normal);
        if patch.footed >> bit & 1 != 0 || depth < -margin - slack {
            continue;
        }
        let covering = level().filter(|bearer| bearer.covers(normal, corner.at, 0.0));
        let mut spots = covering.map(|bearer| bearer.spot(corner.at, corner.id, normal));
        let over_crack = || {
            let foot = corner.at + normal * depth;
            let is_beside = |bearer: &&Candidate<D>| {
                bearer.covers(normal, foot, -slack)
                    && (bearer.triangle.nearest(bearer.normal, foot) - foot).length() <= slack
            };
            level().find(is_beside).map(|bearer| Spot { at: corner.at, depth, id: corner.id, triangle: bearer.index })
        };
        let Some(spot) = spots.find(|spot| (spot.depth - depth).abs() <= slack).or_else(over_crack) else {
            all = false;
            continue;
        };
        patch.footed |= 1 << bit;
        if spot.depth >= -margin {
            patch.add(spot, slack);
        }
    }
    patch.is_whole = all;
    if all && patch.spots.iter().any(|spot| sole.corners.iter().all(|corner| corner.id != spot.id)) {
        // Earlier triangles gave points between the corners, which may have crowded a corner out.
        let earlier = patch.spots.take();
        for corner in &sole.corners {
            let triangle = earlier.iter().find(|spot| spot.id == corner.id).map_or(patch.founder, |spot| spot.triangle);
            let depth = patch.height - corner.at.dot(normal);
            if depth >= -margin {
                patch.add(Spot { at: corner.at, depth, id: corner.id, triangle }, slack);
            }
        }
        if patch.spots.is_empty() {
            patch.spots = earlier;
        }
    }
}

/// The mean of the deepest points of the second shape.
fn middle<D: Dimension>(contact: &Manifold<D>, slack: f32) -> D::Vector {
    let least = contact.depth() - slack;
    let deepest = contact.points().iter().filter(|point| point.depth >= least);
    let (sum, count) = deepest.fold((D::Vector::ZERO, 0.0), |(sum, count), point| (sum + point.second, count + 1.0));
    sum / count
}
