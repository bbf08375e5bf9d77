//! The AABBs of each awake body: one that it sweeps in the next step, and a fat one for the broad phase.

use crate::collision::wide::PrimitiveW;
use crate::dynamics::{Dynamics, RigidBody, Transform};
use crate::error::Result;
use crate::math::wide::is_valid;
use crate::math::{Aabb, Linear};
use crate::memory::Buffer;
use crate::simd::{Kernel, Lanes, Mask, Record, Shared, gather, padded, record, scatter, select};

/// A fat AABB allows for this many steps of the body's present motion. More means fewer searches of the tree, and more
/// pairs to look at.
const STEPS_AHEAD: f32 = 4.0;

record! {
    /// An [`Aabb`] in each lane.
    pub struct AabbW<D: Dynamics, F> {
        lower: D::VectorW<F>,
        upper: D::VectorW<F>,
    }
}

impl<D: Dynamics, F: Lanes> AabbW<D, F> {
    #[inline(always)]
    pub fn new(aabb: Aabb<D>) -> Self {
        Self { lower: aabb.lower.into(), upper: aabb.upper.into() }
    }

    #[inline(always)]
    fn expanded(self, margin: F) -> Self {
        let margin = self.lower.map(
            #[inline(always)]
            |_| margin,
        );
        Self { lower: self.lower - margin, upper: self.upper + margin }
    }

    #[inline(always)]
    fn swept(self, travel: D::VectorW<F>) -> Self {
        let zero = Record::zero();
        Self { lower: self.lower + travel.zip(zero, F::simd_min), upper: self.upper + travel.zip(zero, F::simd_max) }
    }

    #[inline(always)]
    fn contains(self, other: Self) -> F::Mask {
        let spare = (other.lower - self.lower).zip(self.upper - other.upper, F::simd_min);
        let mut least = spare.numbers()[0];
        for &side in spare.numbers() {
            least = least.simd_min(side);
        }
        F::zero().simd_le(least)
    }
}

impl<D: Dynamics> AabbW<D> {
    #[inline(always)]
    pub fn aabb(&self) -> Aabb<D> {
        Aabb { lower: self.lower.into(), upper: self.upper.into() }
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.aabb().overlaps(&other.aabb())
    }
}

record! {
    /// Bounds of a shape in its body's frame: the points within `radius` of a box.
    pub struct RoundedBox<D: Dynamics, F> {
        pub centre: D::VectorW<F>,
        pub half: D::VectorW<F>,
        pub radius: F,
    }
}

impl<D: Dynamics, F: Lanes> RoundedBox<D, F> {
    /// Its AABB at a pose, wide enough for the rounding of its own coordinates.
    #[inline(always)]
    pub fn aabb(&self, pose: &PrimitiveW<D, F>) -> AabbW<D, F> {
        let centre = pose.position + D::rotate_w(pose.rotation, self.centre);
        let half = D::rotate_extents_w(pose.rotation, self.half).zip(
            centre,
            #[inline(always)]
            |half, centre| half + self.radius + centre.abs() * (2.0 * f32::EPSILON),
        );
        AabbW { lower: centre - half, upper: centre + half }
    }
}

record! {
    /// The space that a body takes up.
    pub struct Proxy<D: Dynamics, F> {
        /// All that it is likely to touch in the next step.
        pub swept_aabb: AabbW<D, F>,
        /// What it has in the broad phase, which changes only when the swept AABB leaves it.
        pub fat_aabb: AabbW<D, F>,
        pub bounds: RoundedBox<D, F>,
        /// How much a fat AABB allows for changes of motion.
        pub fat_margin: F,
    }
}

impl<D: Dynamics> Proxy<D> {
    /// Sets both AABBs.
    pub fn set(&mut self, aabb: Aabb<D>) {
        (self.swept_aabb, self.fat_aabb) = (AabbW::new(aabb), AabbW::new(aabb));
    }
}

impl<D: Dynamics> Default for Proxy<D> {
    fn default() -> Self {
        Self { swept_aabb: AabbW::new(Aabb::empty()), fat_aabb: AabbW::new(Aabb::empty()), ..Record::zero() }
    }
}

/// Readies some awake bodies for a step: see [`RigidBody::predict`]. Then it updates their AABBs.
pub struct UpdateAabbs<'a, D: Dynamics> {
    pub slots: &'a [u32],
    pub rigids: Shared<'a, RigidBody<D>>,
    pub proxies: Shared<'a, Proxy<D>>,
    /// Receives the slots of those that have a new fat AABB.
    pub enlarged: &'a mut Buffer<u32>,
    pub gravity: D::Vector,
    pub dt: f32,
    /// The time into a step at which a falling body has its mean velocity.
    pub midway: f32,
    /// How far beyond its surface each body looks for contacts.
    pub margin: f32,
}

impl<D: Dynamics> Kernel for UpdateAabbs<'_, D> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<F: Lanes>(mut self) -> Result<()> {
        let (rigids, proxies, dt) = (&mut self.rigids, &mut self.proxies, F::splat(self.dt));
        // Room for all now, so that a later step in which more bodies move does not allocate.
        self.enlarged.reserve(self.slots.len())?;
        for slots in self.slots.chunks(F::LEN) {
            let at = padded::<F>(slots);
            let mut body = RigidBody::<D, F>::gather(rigids, at);
            let Proxy::<D, F> { bounds, fat_aabb, fat_margin, .. } = gather(proxies, at, |proxy| proxy);
            let full_swing = body.predict(self.gravity, dt, F::splat(self.midway));
            let Transform { primitive, travel, swing, .. } = body.transform;

            let now = bounds.aabb(&primitive).expanded(F::splat(self.margin));
            let swept = now.expanded(swing).swept(travel);
            let spare = fat_margin + self.margin + (full_swing * STEPS_AHEAD).simd_min(body.mass.max_swing);
            let wanted = now.expanded(spare).swept(travel * F::splat(STEPS_AHEAD));
            let largest = wanted.expanded(spare * 2.0 + travel.length() * STEPS_AHEAD);

            // A body whose step is going to overflow takes no part in it.
            let (velocity, acceleration) = (body.motion.velocity, body.acceleration);
            let last = [velocity.linear + acceleration.linear * dt, primitive.position + travel];
            let valid = is_valid(&last) & is_valid(&(velocity.angular + acceleration.angular * dt));
            let empty = AabbW::new(Aabb::empty());
            let kept = valid & fat_aabb.contains(swept) & largest.contains(fat_aabb);

            scatter(body.transform, rigids, at, |body| &mut body.transform);
            scatter(body.material, rigids, at, |body| &mut body.material);
            scatter(acceleration, rigids, at, |body| &mut body.acceleration);
            scatter(select(valid, swept, empty), proxies, at, |proxy| &mut proxy.swept_aabb);
            if (!kept).any() {
                scatter(select(kept, fat_aabb, select(valid, wanted, empty)), proxies, at, |proxy| &mut proxy.fat_aabb);
                for lane in (!kept).lanes().take_while(|&lane| lane < slots.len()) {
                    self.enlarged.push(slots[lane])?;
                }
            }
        }
        Ok(())
    }
}
