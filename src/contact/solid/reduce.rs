//! The choice of at most four points to stand for a contact.

use core::ptr;

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::outline::MOST_CORNERS;
use crate::math::max;

/// A later spot must beat an earlier one by this factor, so that the ties of a regular outline always fall alike.
const FAVOUR: f64 = 1.02;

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

/// Gives `keep` the deepest spot, and up to three more that span as much as they can with it.
///
/// `deepest` is the true deepest point. It takes the place and the id of the deepest spot if that falls short, as it
/// does at the round end of a capsule.
#[inline(always)]
pub fn reduce(spots: &[Spot], deepest: Spot, slack: f64, mut keep: impl FnMut(&Spot)) {
    let Some(mut a) = spots.iter().reduce(|best, spot| if spot.depth > best.depth + slack { spot } else { best })
    else {
        return keep(&deepest);
    };
    let (stand_in, replaced) = (Spot { id: a.id, ..deepest }, a);
    if deepest.depth > a.depth + slack {
        a = &stand_in;
    }
    keep(a);
    if spots.len() == 1 {
        return;
    }
    let from_a = |spot: &Spot| (spot.first - a.first).xy();
    let apart = 4.0 * slack;

    let Some(b) = best(spots, replaced, apart * apart, |spot| from_a(spot).length_squared()) else { return };
    if spots.len() == 2 {
        return keep(b);
    }
    let to_b = from_a(b);
    let least_area = apart * to_b.abs().element_sum();

    let Some(c) = best(spots, replaced, least_area, |spot| to_b.perp_dot(from_a(spot)).abs()) else { return keep(b) };
    keep(c);
    let to_c = from_a(c);
    let winding = 1f64.copysign(to_b.perp_dot(to_c));
    let beyond = |point: DVec2, from: DVec2, to: DVec2| (point - from).perp_dot(to - from) * winding;
    let added = |p: DVec2| max(max(beyond(p, DVec2::ZERO, to_b), beyond(p, to_b, to_c)), beyond(p, to_c, DVec2::ZERO));

    let Some(d) = best(spots, replaced, least_area, |spot| added(from_a(spot))) else { return keep(b) };
    keep(d);

    // Between the other two, the furthest spot may not be the one that spans most.
    let to_d = from_a(d);
    let is_between = spots.len() > 4 && beyond(to_d, DVec2::ZERO, to_b) > 0.0;
    let bar = max(FAVOUR * beyond(to_b, to_d, to_c), least_area);
    let wider = is_between.then(|| best(spots, replaced, bar, |spot| beyond(from_a(spot), to_d, to_c)));
    keep(wider.flatten().unwrap_or(b));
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
