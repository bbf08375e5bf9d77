//! The choice of at most four points to stand for a contact.

use core::ptr;

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::outline::MOST_CORNERS;
use crate::math::max;

/// A later spot must beat an earlier one by this factor, so that the ties of a regular outline always fall alike.
const FAVOUR: f64 = 1.02;

/// Spots are distinct when they are this many times the slack apart. So are the deepest spot and the deepest kept.
const APART: f64 = 4.0;

/// A contact is level enough to be at rest while its depths differ by less than this many times the slack.
const SWAY: f64 = 64.0;

/// A point of contact, in the frame whose z axis is the normal.
#[derive(Clone, Copy)]
pub struct Spot {
    /// On the first shape.
    pub first: DVec3,
    pub depth: f64,
    pub id: u32,
}

/// Each edge of one feature gives at most two, and each corner of the other one.
pub type Spots = ArrayVec<Spot, { 3 * MOST_CORNERS }>;

/// Gives `keep` up to four spots that span as much as they can, one of which is as good as the deepest.
///
/// `deepest` is the true deepest point. It takes the place and the id of the deepest spot if that falls short, as it
/// does at the round end of a capsule.
#[inline(always)]
pub fn reduce(spots: &[Spot], deepest: Spot, slack: f64, mut keep: impl FnMut(&Spot)) {
    let deeper = |best: usize, index: usize| if spots[index].depth > spots[best].depth + slack { index } else { best };
    let start = (1..spots.len()).fold(0, deeper);
    let Some(mut first) = spots.get(start) else { return keep(&deepest) };
    let stand_in = Spot { id: first.id, ..deepest };
    let mut others = [None; 3];
    if deepest.depth > first.depth + slack {
        first = &stand_in;
    } else if spots.len() > 4 && start > 0 && first.depth < spots[0].depth + SWAY * slack {
        // A choice that followed the deepest corner would change with each sway of a stack, and keep it swaying.
        others = spread(spots, &spots[0], &spots[0], slack);
        let enough = max(first.depth, deepest.depth) - APART * slack;
        if others.into_iter().flatten().chain(&spots[..1]).any(|spot| spot.depth >= enough) {
            first = &spots[0];
        } else {
            others = [None; 3];
        }
    }
    if spots.len() > 1 && others[0].is_none() {
        others = spread(spots, first, &spots[start], slack);
    }
    keep(first);
    others.into_iter().flatten().for_each(keep);
}

/// The furthest spot from `a`, and the two that add most area, unless they add nothing. `taken` is never among them.
fn spread<'a>(spots: &'a [Spot], a: &Spot, taken: &Spot, slack: f64) -> [Option<&'a Spot>; 3] {
    let from_a = |spot: &Spot| (spot.first - a.first).xy();
    let apart = APART * slack;
    let furthest = best(spots, taken, apart * apart, |spot| from_a(spot).length_squared());
    let Some(b) = furthest.filter(|_| spots.len() > 2) else { return [furthest, None, None] };
    let to_b = from_a(b);
    let least_area = apart * to_b.abs().element_sum();

    let Some(c) = best(spots, taken, least_area, |spot| to_b.perp_dot(from_a(spot)).abs()) else {
        return [Some(b), None, None];
    };
    let to_c = from_a(c);
    let winding = 1f64.copysign(to_b.perp_dot(to_c));
    let beyond = |point: DVec2, from: DVec2, to: DVec2| (point - from).perp_dot(to - from) * winding;
    let added = |p: DVec2| max(max(beyond(p, DVec2::ZERO, to_b), beyond(p, to_b, to_c)), beyond(p, to_c, DVec2::ZERO));
    let Some(d) = best(spots, taken, least_area, |spot| added(from_a(spot))) else { return [Some(b), Some(c), None] };

    // Between the other two, the furthest spot may not be the one that spans most.
    let to_d = from_a(d);
    let is_between = spots.len() > 4 && beyond(to_d, DVec2::ZERO, to_b) > 0.0;
    let bar = max(FAVOUR * beyond(to_b, to_d, to_c), least_area);
    let wider = is_between.then(|| best(spots, taken, bar, |spot| beyond(from_a(spot), to_d, to_c)));
    [wider.flatten().or(Some(b)), Some(c), Some(d)]
}

/// The spot other than `taken` that scores highest, if any scores over `least`.
#[inline(always)]
fn best<'a>(spots: &'a [Spot], taken: &Spot, least: f64, score: impl Fn(&Spot) -> f64) -> Option<&'a Spot> {
    let (mut best, mut bar) = (usize::MAX, least);
    for (index, spot) in spots.iter().enumerate() {
        let score = score(spot);
        (best, bar) = if (score > bar) & !ptr::eq(spot, taken) { (index, score * FAVOUR) } else { (best, bar) };
    }
    spots.get(best)
}
