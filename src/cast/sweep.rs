//! The first time of impact of two moving, turning shapes.
//!
//! Shapes that only touch do not stop each other: one must go on to sink into the other. So a crate slides along a
//! floor, and across the seam to the next tile.

use super::approach::{Approach, GLANCING, Moment};
use super::composite_sweep::composite;
use super::motion::Mover;
use super::straight::{self, Verdict};
use super::{Hit, Motion};
use crate::collision::{Convex, NarrowPhase};
use crate::math::{Vector, max, min};
use crate::shape::Shape;

/// A handful of steps is usual. A shape that turns while in touch takes hundreds for each radian.
const MOST_STEPS: usize = 4096;

/// The steps back are Newton's, or halvings where those fail.
const MOST_STEPS_BACK: usize = 32;

/// When `first` runs into `second`, up to time `limit`. Two planes never do, nor two meshes.
#[inline(always)]
pub fn sweep<D: NarrowPhase>(
    first: &Shape<D>,
    first_motion: &Motion<D>,
    second: &Shape<D>,
    second_motion: &Motion<D>,
    limit: f32,
) -> Option<Hit<D>> {
    if let (&Shape::Ball { radius }, &Shape::Ball { radius: other }) = (first, second)
        && (first_motion.pose.position == Vector::ZERO) & (second_motion.pose.position == Vector::ZERO)
    {
        match straight::balls([radius, other], first_motion, second_motion, limit.into()) {
            Verdict::Miss => return None,
            Verdict::Hit(hit) => return Some(hit),
            Verdict::Unclear => {}
        }
    }
    match (Convex::of(first), Convex::of(second)) {
        (Some(first), Some(second)) => sweep_convex(&first, first_motion, &second, second_motion, limit),
        _ => composite((first, first_motion), (second, second_motion), limit),
    }
}

/// [`sweep`] for convex pieces. The time is never late: they are then apart by rounding, or if the steps ran out, more.
pub fn sweep_convex<D: NarrowPhase>(
    first: &Convex<D>,
    first_motion: &Motion<D>,
    second: &Convex<D>,
    second_motion: &Motion<D>,
    limit: f32,
) -> Option<Hit<D>> {
    let approach = Approach::new(Mover::new(first, first_motion), Mover::new(second, second_motion));
    match if approach.turns() { Verdict::Unclear } else { straight::sweep(&approach, limit.into()) } {
        Verdict::Miss => None,
        Verdict::Hit(hit) => Some(hit),
        Verdict::Unclear => advance(&approach, limit.into()),
    }
}

/// Steps forward through time, each step as long as is sure to be safe.
#[inline(never)]
fn advance<D: NarrowPhase>(approach: &Approach<D>, limit: f64) -> Option<Hit<D>> {
    let [start, end] = approach.window(limit)?;
    let mut now = approach.at(start)?;
    if start == 0.0 && now.distance < -now.tolerance - approach.input_rounding(&now) {
        return Some(Hit { started_inside: true, ..approach.hit(&now) });
    }

    // While the pieces are in touch, the distance that they first touched at, or zero if that was more.
    let mut surface = None;
    let mut last_in_time = now;
    for _ in 0..MOST_STEPS {
        let (touching, (closing, speed)) = (now.distance <= now.tolerance, approach.closing(&now));
        let pressing = touching && closing > GLANCING * speed;
        if pressing && is_plain_hit(approach, &now, closing / speed) {
            break;
        }
        // Apart, aim just short of touching. In touch, aim far enough in to tell sinking from rounding.
        surface = touching.then(|| surface.unwrap_or(min(now.distance, 0.0)));
        let target = surface.map_or(0.5 * now.tolerance, |surface| surface - 2.0 * now.tolerance);
        // That may mean looking past the end, for a move that stops just at a wall or just at a seam.
        let longest = if pressing && !approach.turns() { f64::INFINITY } else { max(end - now.t, 0.0) };
        let step = approach.safe_step(&now, max(now.distance - target, 0.0), longest);
        if step >= longest {
            return pressing.then(|| approach.hit(&last_in_time));
        }
        let next = approach.after(&now, step)?;
        if surface.is_some_and(|surface| next.distance < surface - next.tolerance) {
            if approach.turns() {
                last_in_time = before_sinking(approach, now, next);
            }
            break;
        }
        now = next;
        if now.t <= end {
            last_in_time = now;
        }
    }
    Some(approach.hit(&last_in_time))
}

/// Whether pieces that press together at `angle` need no look for sinking: they plainly will, or are too thin to.
#[inline(always)]
fn is_plain_hit<D: NarrowPhase>(approach: &Approach<D>, now: &Moment<D>, angle: f64) -> bool {
    let (Approach { small, large, .. }, depth) = (approach, 4.0 * now.tolerance);
    if matches!(large.piece, Convex::Plane) {
        return !approach.turns();
    }
    // A ball of radius r that heads in at angle a sinks by r a² / 2.
    let sinks = 0.5 * (small.rounding + large.rounding) * angle * angle > depth;
    (sinks && !approach.turns()) || small.thickness() + large.thickness() <= depth
}

/// The moment in touch before the one that has sunk. With turning, they may have parted and met again in between.
fn before_sinking<D: NarrowPhase>(approach: &Approach<D>, touching: Moment<D>, mut sunk: Moment<D>) -> Moment<D> {
    let (mut clear, surface) = (touching, min(touching.distance, 0.0));
    for _ in 0..MOST_STEPS_BACK {
        let (closing, _) = approach.closing(&sunk);
        let (fall, span) = (0.5 * sunk.tolerance - sunk.distance, sunk.t - clear.t);
        if clear.t == touching.t && closing * span <= 2.0 * fall {
            break;
        }
        let back = if closing * span > 2.0 * fall { fall / closing } else { 0.5 * span };
        match approach.at(sunk.t - back) {
            Some(moment) if moment.distance > moment.tolerance => clear = moment,
            Some(moment) if moment.distance < surface => sunk = moment,
            moment => return moment.unwrap_or(clear),
        }
    }
    clear
}
