//! Works out where each moving body is likely to be during the next step.

use super::broad::BroadPhase;
use crate::collision::wide::PrimitiveW;
use crate::dynamics::{Dynamics, Motion, RigidBody, Velocity};
use crate::math::wide::is_valid;
use crate::math::{Aabb, Linear};
use crate::simd::{Kernel, Lanes, Mask, Record, gather, padded, record, scatter, select};

/// A body's room in the tree allows for this many steps of its present motion. More room means fewer searches of the
/// tree, and more pairs to look at.
const STEPS_AHEAD: f32 = 4.0;
/// And for changes of that motion, by this share of its thickness.
const ELBOW_ROOM: f32 = 0.2;

record! {
    /// [`Bounds`] in each lane.
    pub struct AabbW<D: Dynamics, F> {
        pub lower: D::VectorW<F>,
        pub upper: D::VectorW<F>,
    }
}

impl<D: Dynamics, F: Lanes> AabbW<D, F> {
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
    fn swept(self, travel: D::VectorW<F>) -> Self {
        let zero = Record::zero();
        Self { lower: self.lower + travel.zip(zero, F::simd_min), upper: self.upper + travel.zip(zero, F::simd_max) }
    }

    #[inline(always)]
    fn holds(self, other: Self) -> F::Mask {
        let fat_aabb = (other.lower - self.lower).zip(self.upper - other.upper, F::simd_min);
        let mut least = fat_aabb.numbers()[0];
        for &side in fat_aabb.numbers() {
            least = least.simd_min(side);
        }
        F::zero().simd_le(least)
    }

    #[inline(always)]
    fn of(bounds: Aabb<D>) -> Self {
        Self { lower: bounds.lower.into(), upper: bounds.upper.into() }
    }
}

impl<D: Dynamics> AabbW<D> {
    #[inline(always)]
    pub fn bounds(&self) -> Aabb<D> {
        Aabb { lower: self.lower.into(), upper: self.upper.into() }
    }
}

record! {
    /// A shape in its body's frame, as far as bounds need it: within `rounding` of a box.
    pub struct Outline<D: Dynamics, F> {
        pub centre: D::VectorW<F>,
        pub half: D::VectorW<F>,
        pub rounding: F,
        /// The radius of a ball within the shape.
        pub thickness: F,
        /// The most that turning can move the surface outward.
        pub most_swing: F,
    }
}

impl<D: Dynamics, F: Lanes> Outline<D, F> {
    /// Bounds at a pose, wide enough for the rounding of their own coordinates.
    #[inline(always)]
    pub fn span(&self, solid: &PrimitiveW<D, F>) -> AabbW<D, F> {
        let centre = solid.position + D::rotate_w(solid.rotation, self.centre);
        let reach = D::rotate_extents_w(solid.rotation, self.half).zip(
            centre,
            #[inline(always)]
            |reach, centre| reach + self.rounding + centre.abs() * (2.0 * f32::EPSILON),
        );
        AabbW { lower: centre - reach, upper: centre + reach }
    }
}

record! {
    /// The space that a body takes up.
    pub struct Proxy<D: Dynamics, F> {
        /// All that it is likely to touch in the next step.
        pub swept: AabbW<D, F>,
        /// What it has in the tree, which changes only when `swept` leaves it.
        pub fat_aabb: AabbW<D, F>,
        pub outline: Outline<D, F>,
        /// The centre of the ball of the outline's `thickness`, in the body's frame.
        pub core: D::VectorW<F>,
    }
}

impl<D: Dynamics> Proxy<D> {
    /// Sets the bounds outright.
    pub fn fix(&mut self, bounds: Aabb<D>) {
        (self.swept, self.fat_aabb) = (AabbW::of(bounds), AabbW::of(bounds));
    }
}

impl<D: Dynamics> Default for Proxy<D> {
    fn default() -> Self {
        let nowhere = AabbW::of(Aabb::empty());
        Self { swept: nowhere, fat_aabb: nowhere, outline: Record::zero(), core: Record::zero() }
    }
}

/// Readies some moving bodies for a step: their mobility and acceleration in world axes, their travel and bounds.
pub struct UpdateAabbs<'a, D: Dynamics> {
    pub bodies: &'a [u32],
    pub rigids: &'a mut [RigidBody<D>],
    pub proxies: &'a mut [Proxy<D>],
    pub broad: &'a mut BroadPhase<D>,
    pub gravity: D::Vector,
    pub dt: f32,
    /// The time into a step at which a falling body has its mean velocity.
    pub midway: f32,
    /// How far beyond its surface each body looks for contacts.
    pub margin: f32,
}

impl<D: Dynamics> Kernel for UpdateAabbs<'_, D> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Self { rigids, proxies, .. } = self;
        for bodies in self.bodies.chunks(F::LEN) {
            let at = padded::<F>(bodies);
            let RigidBody::<D, F> {
                transform: mut stance,
                material: mut substance,
                mass: build,
                motion: Motion { velocity, .. },
                ..
            } = gather(rigids, &at, |rigid| rigid);
            let Proxy::<D, F> { outline, fat_aabb, .. } = gather(proxies, &at, |envelope| envelope);

            substance.inverse_mass.angular = D::rotate_inertia_w(stance.solid.rotation, build.inverse_inertia);
            let gravity = select(substance.inverse_mass.linear.simd_gt(F::zero()), self.gravity.into(), Record::zero());
            let acceleration = Velocity::<D, F>::new(
                build.thrust + gravity,
                D::mul_inertia_w(substance.inverse_mass.angular, build.torque),
            );
            let (dt, midway) = (F::splat(self.dt), F::splat(self.midway));
            stance.travel = (velocity.linear + acceleration.linear * midway) * dt;
            let swing = (velocity.angular + acceleration.angular * midway).length() * dt * stance.reach;
            stance.swing = swing.simd_min(outline.most_swing);

            let now = outline.span(&stance.solid).grown(F::splat(self.margin));
            let swept = now.grown(stance.swing).swept(stance.travel);
            let spare =
                outline.thickness * ELBOW_ROOM + self.margin + (swing * STEPS_AHEAD).simd_min(outline.most_swing);
            let wanted = now.grown(spare).swept(stance.travel * F::splat(STEPS_AHEAD));
            let ample = wanted.grown(spare * 2.0 + stance.travel.length() * STEPS_AHEAD);

            // A body whose step is going to overflow takes no part in it.
            let last = [velocity.linear + acceleration.linear * dt, stance.solid.position + stance.travel];
            let sound = is_valid(&last) & is_valid(&(velocity.angular + acceleration.angular * dt));
            let nowhere = AabbW::of(Aabb::empty());
            let kept = sound & fat_aabb.holds(swept) & ample.holds(fat_aabb);

            scatter(&stance, rigids, &at, |rigid| &rigid.transform);
            scatter(&substance, rigids, &at, |rigid| &rigid.material);
            scatter(&acceleration, rigids, &at, |rigid| &rigid.acceleration);
            scatter(&select(sound, swept, nowhere), proxies, &at, |envelope| &envelope.swept);
            if (!kept).any() {
                let fat_aabb = select(kept, fat_aabb, select(sound, wanted, nowhere));
                scatter(&fat_aabb, proxies, &at, |envelope| &envelope.fat_aabb);
                for lane in (!kept).lanes().take_while(|&lane| lane < bodies.len()) {
                    self.broad.place(bodies[lane], proxies[at[lane] as usize].fat_aabb.bounds());
                }
            }
        }
    }
}
