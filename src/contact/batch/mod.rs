//! Contacts of balls and boxes, one pair in each lane.
//!
//! A kernel has no branch but those that skip work which no lane needs, so a pair's bits depend neither on the width
//! nor on its neighbours.

mod balls;
mod boxes;
mod patch;
mod rectangles;
#[cfg(test)]
mod tests;
mod tolerance;

pub use patch::{Contacts, NO_GAP, Patch, Solid, Touch};

use crate::math::lanes::{Lanes, Space};
use crate::math::{D2, D3, Lookahead};

/// The kernels of a dimension. Each reports every pair that is within `margin`, and may report
/// one that is a little further apart. The first point is the deepest.
pub trait Batched: Space {
    /// Two balls.
    #[inline(always)]
    fn balls<F: Lanes>(first: &Solid<Self, F>, second: &Solid<Self, F>, margin: F) -> Contacts<Self, F> {
        balls::ball_ball(first, second, margin)
    }

    /// A ball, which is first, and a box.
    #[inline(always)]
    fn ball_box<F: Lanes>(first: &Solid<Self, F>, second: &Solid<Self, F>, margin: F) -> Contacts<Self, F> {
        F::out_of_line(
            #[inline(always)]
            || balls::ball_box(first, second, margin),
        )
    }

    /// Two boxes.
    #[inline(always)]
    fn boxes<F: Lanes>(first: &Solid<Self, F>, second: &Solid<Self, F>, margin: F) -> Contacts<Self, F> {
        Self::boxes_fetching(first, second, margin, &mut Lookahead::default())
    }

    /// Two boxes, while some of what is `ahead` is prefetched.
    fn boxes_fetching<F: Lanes>(
        first: &Solid<Self, F>,
        second: &Solid<Self, F>,
        margin: F,
        ahead: &mut Lookahead,
    ) -> Contacts<Self, F>;
}

impl Batched for D2 {
    #[inline(always)]
    fn boxes_fetching<F: Lanes>(
        first: &Solid<Self, F>,
        second: &Solid<Self, F>,
        margin: F,
        ahead: &mut Lookahead,
    ) -> Contacts<Self, F> {
        F::out_of_line(
            #[inline(always)]
            || rectangles::collide(first, second, margin, ahead),
        )
    }
}

impl Batched for D3 {
    #[inline(always)]
    fn boxes_fetching<F: Lanes>(
        first: &Solid<Self, F>,
        second: &Solid<Self, F>,
        margin: F,
        ahead: &mut Lookahead,
    ) -> Contacts<Self, F> {
        F::out_of_line(
            #[inline(always)]
            || boxes::collide(first, second, margin, ahead),
        )
    }
}
