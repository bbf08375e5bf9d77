//! A contact manifold as it is kept from step to step.

use core::mem::offset_of;

use super::Dynamics;
use crate::collision::wide::{ContactPatch, ManifoldW, NO_SEPARATION, PointW, PrimitiveW};
use crate::collision::{Manifold, Point};
use crate::math::{Linear, Vector};
use crate::simd::{Lanes, Record, prefetch, record};

/// The greatest prime that a float holds exactly. A point's id is kept as its remainder by this.
const IDS: u32 = 16_777_213;

/// How close a manifold came to touching in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Proximity(i8);

impl Proximity {
    /// It was left out of the step, however close it was.
    pub const DISABLED: Self = Self(-1);
    /// Close enough to go on touching.
    pub const NEAR: Self = Self(1);
    /// Close enough to begin to, or bearing a load.
    pub const TOUCHING: Self = Self(2);

    #[inline(always)]
    pub(super) fn new(touching: bool, near: bool) -> Self {
        Self(i8::from(touching) + i8::from(near))
    }
}

record! {
    /// A manifold, and the poses at which it was found. Its anchors are from the centres of mass, in world axes.
    pub struct ContactGeometry<D: Dynamics, F> {
        /// Its `offset` is the bodies' relative position.
        pub manifold: ManifoldW<D, F>,
        /// The bodies' rotations.
        pub rotations: [D::RotationW<F>; 2],
    }
}

impl<D: Dynamics, F: Lanes> ContactGeometry<D, F> {
    /// The manifold now that the bodies have these poses, to second order in how far they have turned.
    ///
    /// The normal and the separations follow the bodies, but the anchors stay as they were. If they followed too, the
    /// least compliance in the contacts would make a stack buckle like a column. This is Box3D's contact recycling.
    #[inline(always)]
    pub fn update(&self, first: &PrimitiveW<D, F>, second: &PrimitiveW<D, F>) -> (D::VectorW<F>, D::PerPoint<F>) {
        let ContactPatch { normal, offset, points } = self.manifold.patch;
        let turns =
            [D::turn_between(self.rotations[0], first.rotation), D::turn_between(self.rotations[1], second.rotation)];
        // The normal turns as far as both bodies have: not at all, if one has not.
        let [a, b] = [turns[0].dot(turns[0]), turns[1].dot(turns[1])];
        // The reciprocal of a subnormal sum would be infinite.
        let shared_turn = (turns[0] * b + turns[1] * a) * (F::splat(1.0) / (a + b + f32::MIN_POSITIVE));
        let normal = normal + Self::displacement(normal, shared_turn);

        let (a, b) = (Self::displacement(normal, -turns[0]), Self::displacement(normal, -turns[1]));
        let shared = (first.position - second.position - offset).dot(normal) - b.dot(offset);
        let mut separations = D::PerPoint::<F>::zero();
        for k in 0..D::MAX_POINTS {
            separations[k] = points[k].separation + (shared + (a - b).dot(points[k].anchor));
        }
        (normal, separations)
    }

    /// The change that a small turn makes to a vector.
    #[inline(always)]
    fn displacement(vector: D::VectorW<F>, turn: D::AngularW<F>) -> D::VectorW<F> {
        let first_order = D::cross_angular_w(turn, vector);
        first_order + D::cross_angular_w(turn, first_order) * F::splat(0.5)
    }
}

record! {
    /// The forces on a contact's first body that the solver starts from. The second gets the opposite.
    pub struct WarmStart<D: Dynamics, F> {
        /// Along the normal, at each point.
        pub normal: D::PerPoint<F>,
        /// The running mean of those, without impacts.
        pub sustained: D::PerPoint<F>,
        /// Across the normal, at the middle of the points.
        pub friction: D::VectorW<F>,
        /// The torque about the normal.
        pub twist: D::Twist<F>,
        /// A slow running mean of the friction.
        pub sustained_friction: D::VectorW<F>,
    }
}

impl<D: Dynamics, F: Lanes> WarmStart<D, F> {
    /// These forces of the `old` points, carried over to new ones: each gives its force to the nearest.
    ///
    /// Matching by position rather than by id keeps all the support under a box whose features flicker, as they do when
    /// it lies exactly on another.
    #[inline(always)]
    pub fn matched(&self, old: &D::PerPoint<PointW<D, F>>, new: &D::PerPoint<PointW<D, F>>) -> Self {
        let mut matched = Self { normal: Record::zero(), sustained: Record::zero(), ..*self };
        for from in 0..D::MAX_POINTS {
            let (mut nearest, mut least) = (F::zero(), F::splat(f32::MAX));
            for to in 0..D::MAX_POINTS {
                let between = new[to].anchor - old[from].anchor;
                let nearer = between.dot(between).simd_lt(least) & new[to].separation.simd_lt(F::splat(NO_SEPARATION));
                (nearest, least) =
                    (F::select(nearer, F::splat(to as f32), nearest), F::select(nearer, between.dot(between), least));
            }
            for to in 0..D::MAX_POINTS {
                let chosen = nearest.simd_eq(F::splat(to as f32));
                matched.normal[to] = matched.normal[to] + F::select(chosen, self.normal[from], F::zero());
                matched.sustained[to] = matched.sustained[to] + F::select(chosen, self.sustained[from], F::zero());
            }
        }
        matched
    }
}

record! {
    /// What a contact did in the last step.
    pub struct Report<D: Dynamics, F> {
        /// On the first body along the normal, at each point.
        pub impulses: D::PerPoint<F>,
        /// On the first body across the normal.
        pub friction: D::VectorW<F>,
        /// When the step began.
        pub separations: D::PerPoint<F>,
    }
}

record! {
    /// How two surfaces meet, where that does not follow from their bodies' [`super::Material`]s alone.
    pub struct Surface<D: Dynamics, F> {
        /// The coefficient of friction.
        pub friction: F,
        /// That of restitution.
        pub restitution: F,
        /// The greatest torque against rolling, for each unit of normal force.
        pub rolling_resistance: F,
        /// That of the second body's surface, besides the body's own.
        pub velocity: D::VectorW<F>,
    }
}

record! {
    /// The contact of two convex parts.
    pub struct PersistentManifold<D: Dynamics, F> {
        /// Where it is.
        pub geometry: ContactGeometry<D, F>,
        /// What the next step starts from.
        pub warm_start: WarmStart<D, F>,
        /// What the last step did.
        pub report: Report<D, F>,
        /// The torque against rolling that the next step starts from. Few contacts have one, so it is kept apart.
        pub rolling_torque: D::AngularW<F>,
        /// 1 while a one-way body holds the other, and else 0.
        landed: F,
        /// The bits of each child and each triangle, counted from 1 so that zero is [`crate::collision::NO_PART`].
        parts: [[F; 2]; 2],
    }
}

impl<D: Dynamics> PersistentManifold<D> {
    /// One that has borne no load, from a manifold, the centres of mass in its frame, and the bodies' rotations.
    #[inline]
    pub fn new(manifold: &Manifold<D>, centres: [D::Vector; 2], rotations: [D::RotationW<f32>; 2]) -> Self {
        let mut new = Self::zero();
        let (found, count) = (&mut new.geometry.manifold, manifold.count.min(D::MAX_POINTS));
        found.count = count as f32;
        found.patch.normal = manifold.normal.into();
        found.patch.offset = (centres[0] - centres[1]).into();
        for (k, point) in manifold.points[..D::MAX_POINTS].iter().enumerate() {
            let (anchor, separation) =
                if k < count { (point.first - centres[0], -point.depth) } else { (D::Vector::ZERO, NO_SEPARATION) };
            found.patch.points[k] = PointW { anchor: anchor.into(), separation };
            found.ids[k] = (point.id % IDS) as f32;
            new.report.separations[k] = separation;
        }
        new.geometry.rotations = rotations;
        new.set_children_and_triangles([manifold.child, manifold.triangle]);
        new
    }

    /// Its normal and points, as they were found.
    #[inline(always)]
    pub fn patch(&self) -> &ContactPatch<D> {
        &self.geometry.manifold.patch
    }

    /// The number of its points.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.geometry.manifold.count as usize
    }

    /// See [`Manifold::child`] and [`Manifold::triangle`].
    pub fn children_and_triangles(&self) -> [[u32; 2]; 2] {
        self.parts.map(|two| two.map(|part| part.to_bits().wrapping_sub(1)))
    }

    /// See [`Self::children_and_triangles`].
    #[inline]
    pub fn set_children_and_triangles(&mut self, parts: [[u32; 2]; 2]) {
        self.parts = parts.map(|two| two.map(|part| f32::from_bits(part.wrapping_add(1))));
    }

    /// Takes over the forces of an earlier manifold of the same parts.
    pub fn inherit(&mut self, old: &Self) {
        let (was, is) = (&old.geometry.manifold, &self.geometry.manifold);
        let same_id = |k: usize| (was.ids[k] == is.ids[k]) | (is.count <= k as f32);
        let same_points = was.count == is.count && (is.count == 1.0 || (0..D::MAX_POINTS).all(same_id));
        self.warm_start =
            if same_points { old.warm_start } else { old.warm_start.matched(&was.patch.points, &is.patch.points) };
        (self.rolling_torque, self.landed) = (old.rolling_torque, old.landed);
    }

    /// Takes away its forces, for a step that it is left out of.
    pub fn unload(&mut self) {
        (self.warm_start, self.rolling_torque) = (Record::zero(), Record::zero());
        (self.report.impulses, self.report.friction) = (Record::zero(), Record::zero());
    }

    /// Whether a one-way body held the other here in the last step.
    pub fn has_landed(&self) -> bool {
        self.landed > 0.0
    }

    /// See [`Self::has_landed`].
    pub fn set_landed(&mut self, landed: bool) {
        self.landed = f32::from(landed);
    }

    /// Starts to bring its geometry and forces into the cache.
    #[inline(always)]
    pub fn prefetch(&self) {
        let length = offset_of!(Self, report);
        (0..length)
            .step_by(64)
            .chain([length - 1])
            .for_each(|byte| prefetch((&raw const *self).wrapping_byte_add(byte)));
    }

    /// The sum of the last step's impulses along the normal.
    pub fn normal_impulse(&self) -> f32 {
        self.report.impulses.numbers().iter().sum()
    }

    /// The last step's impulses on the first body: along the normal at each point, and across it.
    pub fn impulses(&self) -> ([f32; 4], D::Vector) {
        let mut normal = [0.0; 4];
        normal[..D::MAX_POINTS].copy_from_slice(self.report.impulses.numbers());
        (normal, self.report.friction.into())
    }

    /// The manifold when the last step began, given where the first body's centre of mass was.
    pub fn manifold(&self, centre: D::Vector) -> Manifold<D> {
        let ContactPatch { normal, points, .. } = *self.patch();
        let [child, triangle] = self.children_and_triangles();
        let mut manifold = Manifold { child, triangle, ..Manifold::new(normal.into()) };
        for k in 0..self.count() {
            let (first, depth) = (centre + points[k].anchor.into(), -self.report.separations[k]);
            let id = self.geometry.manifold.ids[k] as u32;
            manifold.push(Point { first, second: first + manifold.normal * depth, depth, id });
        }
        manifold
    }
}
