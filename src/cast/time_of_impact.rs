//! The time of impact of two convex pieces, by conservative advancement (Mirtich, "Impulse-based Dynamic Simulation of
//! Rigid Body Systems", 1996).
//!
//! Shapes that only touch do not stop each other: one must go on to sink into the other. So a crate slides along a
//! floor, and across the seam to the next tile.

use super::hit::Hit;
use super::linear;
use super::motion::{Motion, MovingConvex, TimeRange};
use super::pair::{GLANCING, MovingPair, Outcome, PairState};
use crate::collision::{Convex, NarrowPhase};
use crate::math::{max, min};

/// A handful of steps is usual. A shape that turns while in touch takes hundreds for each radian.
const MAX_STEPS: usize = 4096;

/// The steps back are Newton's, or halvings where those fail.
const MAX_STEPS_BACK: usize = 32;

/// Pieces may start this many roundings of their positions deep, and still only touch. A slide gathers a few.
const POSITION_ROUNDINGS: f64 = 4.0;

/// When `first` runs into `second`. The time is never late: they are then apart by rounding, or if the steps ran out,
/// by more. Pieces that overlap by more than `skin` at the start of the range have started inside.
pub fn time_of_impact<D: NarrowPhase>(
    first: (&Convex<D>, &Motion<D>),
    second: (&Convex<D>, &Motion<D>),
    range: TimeRange,
    skin: f32,
) -> Option<Hit<D>> {
    let pair = MovingPair::new(MovingConvex::new(first.0, first.1), MovingConvex::new(second.0, second.1));
    match if pair.turns() || range.start > 0.0 { Outcome::Undecided } else { linear::sweep(&pair, range.end.into()) } {
        Outcome::Miss => None,
        Outcome::Hit(hit) => Some(hit),
        Outcome::Undecided => advance(&pair, range, skin.into()),
    }
}

/// Steps forward through time, each step as long as is sure to be safe.
#[inline(never)]
fn advance<D: NarrowPhase>(pair: &MovingPair<D>, range: TimeRange, skin: f64) -> Option<Hit<D>> {
    let [enter, end] = pair.bounding_overlap_times(range.end.into())?;
    let start = Some(max(enter, range.start.into())).filter(|&start| start <= end)?;
    let mut now = pair.at(start)?;
    let max_depth = now.tolerance + skin + POSITION_ROUNDINGS * pair.input_rounding(&now);
    if start == range.start.into() && now.distance < -max_depth {
        return Some(Hit { started_inside: true, ..pair.hit(&now) });
    }

    // While the pieces are in touch, the distance that they first touched at, or zero if that was more.
    let mut surface = None;
    let mut last_safe = now;
    for _ in 0..MAX_STEPS {
        let (touching, (closing, speed)) = (now.distance <= now.tolerance, pair.closing_speed(&now));
        let pressing = touching && closing > GLANCING * speed;
        if pressing && is_certain_hit(pair, &now, closing / speed) {
            break;
        }
        // Apart, aim just short of touching. In touch, aim far enough in to tell sinking from rounding.
        surface = touching.then(|| surface.unwrap_or(min(now.distance, 0.0)));
        let target = surface.map_or(0.5 * now.tolerance, |surface| surface - 2.0 * now.tolerance);
        // That may mean looking past the end, for a move that stops just at a wall or just at a seam.
        let longest = if pressing && !pair.turns() { f64::INFINITY } else { max(end - now.t, 0.0) };
        let step = pair.safe_step(&now, max(now.distance - target, 0.0), longest);
        if step >= longest {
            return pressing.then(|| pair.hit(&last_safe));
        }
        let next = pair.after(&now, step)?;
        if surface.is_some_and(|surface| next.distance < surface - next.tolerance) {
            if pair.turns() {
                last_safe = last_touch_before_overlap(pair, now, next);
            }
            break;
        }
        now = next;
        if now.t <= end {
            last_safe = now;
        }
    }
    Some(pair.hit(&last_safe))
}

/// Whether pieces that press together at `angle` need no look for sinking: they plainly will, or are too thin to.
#[inline(always)]
fn is_certain_hit<D: NarrowPhase>(pair: &MovingPair<D>, now: &PairState<D>, angle: f64) -> bool {
    let (MovingPair { small, large, .. }, depth) = (pair, 4.0 * now.tolerance);
    if matches!(large.convex, Convex::Plane) {
        return !pair.turns();
    }
    // A ball of radius r that heads in at angle a sinks by r a² / 2.
    let sinks = 0.5 * (small.convex_radius + large.convex_radius) * angle * angle > depth;
    (sinks && !pair.turns()) || small.inner_radius() + large.inner_radius() <= depth
}

/// The state in touch before the one that has sunk. With turning, they may have parted and met again in between.
fn last_touch_before_overlap<D: NarrowPhase>(
    pair: &MovingPair<D>,
    touching: PairState<D>,
    mut sunk: PairState<D>,
) -> PairState<D> {
    let (mut clear, surface) = (touching, min(touching.distance, 0.0));
    for _ in 0..MAX_STEPS_BACK {
        let (closing, _) = pair.closing_speed(&sunk);
        let (fall, span) = (0.5 * sunk.tolerance - sunk.distance, sunk.t - clear.t);
        if clear.t == touching.t && closing * span <= 2.0 * fall {
            break;
        }
        let back = if closing * span > 2.0 * fall { fall / closing } else { 0.5 * span };
        match pair.at(sunk.t - back) {
            Some(state) if state.distance > state.tolerance => clear = state,
            Some(state) if state.distance < surface => sunk = state,
            state => return state.unwrap_or(clear),
        }
    }
    clear
}
