//! Where the triangles on or just behind a plane bear the shape that lies on it.

use super::NEAR_NORMAL;
use super::candidate::{Candidate, Candidates};
use super::patch::{Patch, Spot};
use super::probe::Probe;
use super::sole::Sole;
use crate::collision::{Convex, NarrowPhase};
use crate::math::Vector;

/// A triangle whose normal has less than this cosine with the contact's casts too thin a shadow to clip to.
const STEEP: f32 = 0.3;

/// A hidden triangle that is more than this many slacks behind the plane bears nothing, even if the shape rocks.
const BEARING: f32 = 32.0;

/// Takes the candidates that a sealing patch hides, and adds to it the points at which they bear the shape.
pub fn absorb<D: NarrowPhase>(
    probe: &Probe<D>,
    convex: &Convex<D>,
    margin: f32,
    patch: &mut Patch<D>,
    founder: Option<&Candidate<D>>,
    candidates: &mut Candidates<D>,
) {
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

/// Adds the corners of the sole that stand on the patch's plane. Once all do they are the whole patch, however many
/// triangles lie between them.
fn plant<D: NarrowPhase>(patch: &mut Patch<D>, sole: &Sole<D>, bearers: &[Candidate<D>], margin: f32, slack: f32) {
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
            let depth = patch.height - corner.at.dot(normal);
            let on_plane = Spot { at: corner.at, depth, id: corner.id, triangle: patch.founder };
            let spot = earlier.iter().copied().find(|spot| spot.id == corner.id).unwrap_or(on_plane);
            if spot.depth >= -margin {
                patch.add(spot, slack);
            }
        }
        if patch.spots.is_empty() {
            patch.spots = earlier;
        }
    }
}
