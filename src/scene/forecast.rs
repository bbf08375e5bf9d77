//! Works out where each moving body is likely to be during the next step.

use super::broad::Broad;
use crate::collision::wide::Solid;
use crate::dynamics::{Dynamic, Progress, Rigid, Twist};
use crate::math::wide::is_sound;
use crate::math::{Bounds, Linear};
use crate::simd::{Kernel, Lanes, Mask, Record, deposit, fetch, padded, record, select};

/// A body's room in the tree allows for this many steps of its present motion. More room means fewer searches of the
/// tree, and more pairs to look at.
const STEPS_AHEAD: f32 = 4.0;
/// And for changes of that motion, by this share of its thickness.
const ELBOW_ROOM: f32 = 0.2;

record! {
    /// [`Bounds`] in each lane.
    pub struct Span<D: Dynamic, F> {
        pub lower: D::Vectors<F>,
        pub upper: D::Vectors<F>,
    }
}

impl<D: Dynamic, F: Lanes> Span<D, F> {
    #[inline(always)]
    fn grown(self, margin: F) -> Self {
        Self {
            lower: self.lower.map(
                #[inline(always)]
                |x| x - margin,
            ),
            upper: self.upper.map(
                #[inline(always)]
                |x| x + margin,
            ),
        }
    }

    #[inline(always)]
    fn swept(self, travel: D::Vectors<F>) -> Self {
        let zero = Record::zero();
        Self { lower: self.lower + travel.zip(zero, F::lesser), upper: self.upper + travel.zip(zero, F::greater) }
    }

    #[inline(always)]
    fn holds(self, other: Self) -> F::Mask {
        let room = (other.lower - self.lower).zip(self.upper - other.upper, F::lesser);
        let mut least = room.numbers()[0];
        for &side in room.numbers() {
            least = least.lesser(side);
        }
        F::zero().at_most(least)
    }

    #[inline(always)]
    fn of(bounds: Bounds<D>) -> Self {
        Self { lower: bounds.lower.into(), upper: bounds.upper.into() }
    }
}

impl<D: Dynamic> Span<D> {
    #[inline(always)]
    pub fn bounds(&self) -> Bounds<D> {
        Bounds { lower: self.lower.into(), upper: self.upper.into() }
    }
}

record! {
    /// A shape in its body's frame, as far as bounds need it: within `rounding` of a box.
    pub struct Outline<D: Dynamic, F> {
        pub centre: D::Vectors<F>,
        pub half: D::Vectors<F>,
        pub rounding: F,
        /// The radius of a ball within the shape.
        pub thickness: F,
        /// The most that turning can move the surface outward.
        pub most_swing: F,
    }
}

impl<D: Dynamic, F: Lanes> Outline<D, F> {
    /// Bounds at a pose, wide enough for the rounding of their own coordinates.
    #[inline(always)]
    pub fn span(&self, solid: &Solid<D, F>) -> Span<D, F> {
        let centre = solid.position + D::turned(solid.rotation, self.centre);
        let reach = D::reaches(solid.rotation, self.half).zip(
            centre,
            #[inline(always)]
            |reach, centre| reach + self.rounding + centre.abs() * (2.0 * f32::EPSILON),
        );
        Span { lower: centre - reach, upper: centre + reach }
    }
}

record! {
    /// The space that a body takes up.
    pub struct Envelope<D: Dynamic, F> {
        /// All that it is likely to touch in the next step.
        pub swept: Span<D, F>,
        /// What it has in the tree, which changes only when `swept` leaves it.
        pub room: Span<D, F>,
        pub outline: Outline<D, F>,
        /// The centre of the ball of the outline's `thickness`, in the body's frame.
        pub core: D::Vectors<F>,
    }
}

impl<D: Dynamic> Envelope<D> {
    /// Sets the bounds outright.
    pub fn fix(&mut self, bounds: Bounds<D>) {
        (self.swept, self.room) = (Span::of(bounds), Span::of(bounds));
    }
}

impl<D: Dynamic> Default for Envelope<D> {
    fn default() -> Self {
        let nowhere = Span::of(Bounds::empty());
        Self { swept: nowhere, room: nowhere, outline: Record::zero(), core: Record::zero() }
    }
}

/// Readies some moving bodies for a step: their mobility and acceleration in world axes, their travel and bounds.
pub struct Forecast<'a, D: Dynamic> {
    pub bodies: &'a [u32],
    pub rigids: &'a mut [Rigid<D>],
    pub envelopes: &'a mut [Envelope<D>],
    pub broad: &'a mut Broad<D>,
    pub gravity: D::Vector,
    pub dt: f32,
    /// The time into a step at which a falling body has its mean velocity.
    pub midway: f32,
    /// How far beyond its surface each body looks for contacts.
    pub margin: f32,
}

impl<D: Dynamic> Kernel for Forecast<'_, D> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Self { rigids, envelopes, .. } = self;
        for bodies in self.bodies.chunks(F::LEN) {
            let at = padded::<F>(bodies);
            let Rigid::<D, F> { mut stance, mut substance, build, progress: Progress { velocity, .. }, .. } =
                fetch(rigids, &at, |rigid| rigid);
            let Envelope::<D, F> { outline, room, .. } = fetch(envelopes, &at, |envelope| envelope);

            substance.mobility.angular = D::turned_inertias(stance.solid.rotation, build.inverse_inertia);
            let gravity = select(substance.mobility.linear.above(F::zero()), self.gravity.into(), Record::zero());
            let acceleration =
                Twist::<D, F>::new(build.thrust + gravity, D::weighed(substance.mobility.angular, build.torque));
            let (dt, midway) = (F::splat(self.dt), F::splat(self.midway));
            stance.travel = (velocity.linear + acceleration.linear * midway) * dt;
            let swing = (velocity.angular + acceleration.angular * midway).length() * dt * stance.reach;
            stance.swing = swing.lesser(outline.most_swing);

            let now = outline.span(&stance.solid).grown(F::splat(self.margin));
            let swept = now.grown(stance.swing).swept(stance.travel);
            let spare = outline.thickness * ELBOW_ROOM + self.margin + (swing * STEPS_AHEAD).lesser(outline.most_swing);
            let wanted = now.grown(spare).swept(stance.travel * F::splat(STEPS_AHEAD));
            let ample = wanted.grown(spare * 2.0 + stance.travel.length() * STEPS_AHEAD);

            // A body whose step is going to overflow takes no part in it.
            let last = [velocity.linear + acceleration.linear * dt, stance.solid.position + stance.travel];
            let sound = is_sound(&last) & is_sound(&(velocity.angular + acceleration.angular * dt));
            let nowhere = Span::of(Bounds::empty());
            let kept = sound & room.holds(swept) & ample.holds(room);

            deposit(&stance, rigids, &at, |rigid| &rigid.stance);
            deposit(&substance, rigids, &at, |rigid| &rigid.substance);
            deposit(&acceleration, rigids, &at, |rigid| &rigid.acceleration);
            deposit(&select(sound, swept, nowhere), envelopes, &at, |envelope| &envelope.swept);
            if (!kept).any() {
                let room = select(kept, room, select(sound, wanted, nowhere));
                deposit(&room, envelopes, &at, |envelope| &envelope.room);
                for lane in (!kept).lanes().take_while(|&lane| lane < bodies.len()) {
                    self.broad.place(bodies[lane], envelopes[at[lane] as usize].room.bounds());
                }
            }
        }
    }
}
