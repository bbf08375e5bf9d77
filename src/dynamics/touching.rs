//! A contact as it is kept from step to step.

use core::mem::offset_of;

use super::{Dynamics, Velocity};
use crate::collision::wide::{ContactPatch, ManifoldW, NO_SEPARATION, PointW};
use crate::collision::{Manifold, Point};
use crate::math::{Linear, Vector};
use crate::simd::{Lanes, Record, prefetch, record};

/// The greatest prime that a float holds exactly. A point's id is kept as its remainder by this.
const IDS: u32 = 16_777_213;

record! {
    /// What a contact does to its first body. The second gets the opposite.
    pub struct Load<D: Dynamics, F> {
        /// Along the normal, at each point.
        pub normal: D::PerPoint<F>,
        /// Across the normal, at the middle of the points.
        pub friction: D::VectorW<F>,
        /// About the normal.
        pub torsion: D::Torsion<F>,
    }
}

impl<D: Dynamics, F: Lanes> Load<D, F> {
    /// This load of the `old` points, carried over to new ones: each gives its share to the nearest.
    ///
    /// Going by place rather than by id keeps all the support under a box whose features flicker, as they do when it
    /// lies exactly on another.
    #[inline(always)]
    pub fn match_warm_start(&self, old: &D::PerPoint<PointW<D, F>>, new: &D::PerPoint<PointW<D, F>>) -> Self {
        let mut heir = Self { normal: Record::zero(), ..*self };
        for from in 0..D::MAX_POINTS {
            let (mut nearest, mut least) = (F::zero(), F::splat(f32::MAX));
            for to in 0..D::MAX_POINTS {
                let between = new[to].anchor - old[from].anchor;
                let nearer = between.dot(between).simd_lt(least) & new[to].separation.simd_lt(F::splat(NO_SEPARATION));
                (nearest, least) =
                    (F::select(nearer, F::splat(to as f32), nearest), F::select(nearer, between.dot(between), least));
            }
            for to in 0..D::MAX_POINTS {
                let share = F::select(nearest.simd_eq(F::splat(to as f32)), self.normal[from], F::zero());
                heir.normal[to] = heir.normal[to] + share;
            }
        }
        heir
    }
}

record! {
    /// A contact of two convex parts. Its arms are from the centres of mass.
    pub struct PersistentManifold<D: Dynamics, F> {
        /// Its geometry when the step began.
        pub found: ManifoldW<D, F>,
        /// The force at the end of the last step, from which the solver starts.
        pub force: Load<D, F>,
        /// The impulse over the whole of the last step.
        pub impulse: Load<D, F>,
        /// The bits of each child and each triangle, counted from 1 so that zero is [`crate::collision::NO_PART`].
        parts: [[F; 2]; 2],
    }
}

impl<D: Dynamics> PersistentManifold<D> {
    /// A contact that has borne no load, from a manifold and the centres of mass in the manifold's frame.
    pub fn new(manifold: &Manifold<D>, centres: [D::Vector; 2]) -> Self {
        let mut found = ManifoldW::<D>::zero();
        let count = manifold.count.min(D::MAX_POINTS);
        found.count = count as f32;
        found.patch.normal = manifold.normal.into();
        found.patch.offset = (centres[0] - centres[1]).into();
        for (k, point) in manifold.points[..D::MAX_POINTS].iter().enumerate() {
            let (arm, gap) =
                if k < count { (point.first - centres[0], -point.depth) } else { (D::Vector::ZERO, NO_SEPARATION) };
            found.patch.points[k] = PointW { anchor: arm.into(), separation: gap };
            found.ids[k] = (point.id % IDS) as f32;
        }
        let parts = [manifold.child, manifold.triangle].map(|two| two.map(|part| f32::from_bits(part.wrapping_add(1))));
        Self { found, parts, ..Self::zero() }
    }

    /// See [`Manifold::child`] and [`Manifold::triangle`].
    pub fn children_and_triangles(&self) -> [[u32; 2]; 2] {
        self.parts.map(|two| two.map(|part| part.to_bits().wrapping_sub(1)))
    }

    /// Takes over the force of an earlier contact of the same parts.
    pub fn inherit(&mut self, old: &Self) {
        self.force = old.force.match_warm_start(&old.found.patch.points, &self.found.patch.points);
    }

    /// Starts to bring its geometry and force into the cache.
    #[inline(always)]
    pub fn prefetch(&self) {
        let length = offset_of!(Self, impulse);
        (0..length)
            .step_by(64)
            .chain([length - 1])
            .for_each(|byte| prefetch((&raw const *self).wrapping_byte_add(byte)));
    }

    /// Corrects the points for small displacements of the two bodies.
    ///
    /// Where they are too few to stop rolling, they go with the centre of the body that turns more. Left behind a
    /// roller, they would drive it on.
    pub fn follow(&mut self, [first, second]: &[Velocity<D>; 2]) {
        let ContactPatch { normal, offset, points } = &mut self.found.patch;
        let passing = second.linear - first.linear;
        let second_rolls = self.found.count < D::AXES as f32 && second.angular.length() > first.angular.length();
        let slide = if second_rolls { passing - *normal * passing.dot(*normal) } else { Record::zero() };
        for k in 0..self.found.count as usize {
            let arm = points[k].anchor;
            points[k].anchor = arm + slide;
            points[k].separation += (first.at(arm) - second.at(arm + *offset)).dot(*normal);
        }
        *offset = *offset + first.linear - second.linear;
    }

    /// Whether it bore a load in the last step, or had a gap of at most `within`.
    #[inline(always)]
    pub fn touches(&self, within: f32) -> bool {
        self.found.patch.min_separation() <= within
            || self.impulse.normal.numbers().iter().any(|&impulse| impulse > 0.0)
    }

    /// The last step's impulses on the first body: along the normal at each point, and across it.
    pub fn impulses(&self) -> ([f32; 4], D::Vector) {
        let mut normal = [0.0; 4];
        normal[..D::MAX_POINTS].copy_from_slice(self.impulse.normal.numbers());
        (normal, self.impulse.friction.into())
    }

    /// The manifold, given where the first body's centre of mass was.
    pub fn manifold(&self, centre: D::Vector) -> Manifold<D> {
        let ContactPatch { normal, points, .. } = self.found.patch;
        let [child, triangle] = self.children_and_triangles();
        let mut manifold = Manifold { child, triangle, ..Manifold::new(normal.into()) };
        for k in 0..self.found.count as usize {
            let (first, depth) = (centre + points[k].anchor.into(), -points[k].separation);
            manifold.push(Point {
                first,
                second: first + manifold.normal * depth,
                depth,
                id: self.found.ids[k] as u32,
            });
        }
        manifold
    }
}
