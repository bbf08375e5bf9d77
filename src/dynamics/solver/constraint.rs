//! One manifold in each lane, in the form that the passes work on.
//!
//! With normal `n` and arms `a` and `b`, a point parts at the speed `J v = n·(vA - vB) + (a×n)·ωA - (b×n)·ωB`. The
//! points of a manifold share `n` and `b×n - a×n`, so each needs only its lever `a×n`. An impulse at one changes the
//! speed of each other by `K = J M⁻¹ Jᵀ`, whose diagonal is the inverse of the effective masses.

use super::friction::Friction;
use super::parameters::Parameters;
use crate::collision::wide::ManifoldW;
use crate::dynamics::manifold::{Report, WarmStart};
use crate::dynamics::{Dynamics, InverseMass, Material, Velocity};
use crate::math::Linear;
use crate::simd::{Lanes, Mask, Record, record};

/// The overlap that is left alone is at most this share of the shorter arm, so that small bodies stack true.
const RELATIVE_SLOP: f32 = 0.01;

/// The velocities, or the displacements, of a contact's two bodies.
pub type Motions<D, F> = [Velocity<D, F>; 2];

/// A number for each point.
pub type PointValues<D, F> = <D as crate::math::Dimension>::PerPoint<F>;

record! {
    /// A non-penetration constraint. One that is not in use is all zero.
    pub struct ConstraintPoint<D: Dynamics, F> {
        /// The first body's arm × the normal.
        pub lever: D::AngularW<F>,
        /// When the step began.
        pub separation: F,
        pub effective_mass: F,
        /// The fastest that it may close in the rest of this substep.
        pub bias: F,
        /// In the step so far.
        pub total_impulse: F,
    }
}

record! {
    /// The constraints of one manifold.
    pub struct Constraint<D: Dynamics, F> {
        pub restitution: F,
        /// The bits of the number of points to work on: 1, 2 or all, and enough for every lane.
        point_count: F,
        pub normal: D::VectorW<F>,
        /// The second body's lever less the first's.
        pub lever_offset: D::AngularW<F>,
        pub inverse_masses: [InverseMass<D, F>; 2],
        /// The effective mass at the middle of the points.
        pub mass: F,
        /// In a substep.
        pub impulses: PointValues<D, F>,
        /// The lower triangle of `K`, row by row.
        coupling: D::Coupling<F>,
        /// Where two points are all that there can be, the first row of the inverse of `K`.
        pub inverse_row: D::InverseRow<F>,
        pub points: D::PerPoint<ConstraintPoint<D, F>>,
        pub friction: Friction<D, F>,
        /// The sum of the impulses above which it carries an impact.
        pub impact_impulse: F,
        /// What the last iteration added to that sum.
        pub growth: F,
        /// The overlap that is left alone.
        pub slop: F,
    }
}

/// Calls a method with a constant count of points, so that its loops are unrolled. The overflow, which has one lane and
/// is rare, is not worth three copies.
macro_rules! with_point_count {
    ($constraint:ident, |$count:ident| $work:expr) => {
        match $constraint.point_count() {
            $count if const { F::LEN == 1 } => $work,
            1 => {
                let $count = 1;
                $work
            }
            2 if const { D::MAX_POINTS > 2 } => {
                let $count = 2;
                $work
            }
            _ => {
                let $count = D::MAX_POINTS;
                $work
            }
        }
    };
}
pub(super) use with_point_count;

impl<D: Dynamics, F: Lanes> Constraint<D, F> {
    /// Enough points for every lane. Working on one in a lane that does not use it changes nothing.
    #[inline(always)]
    pub fn point_count(&self) -> usize {
        (self.point_count.lane(0).to_bits() as usize).min(D::MAX_POINTS)
    }

    /// Takes what it keeps of a manifold and its bodies.
    #[inline(always)]
    pub fn load(&mut self, manifold: &ManifoldW<D, F>, materials: [Material<D, F>; 2]) {
        let (count, patch) = (manifold.count, &manifold.patch);
        let many = count.simd_gt(F::splat(2.0)).any();
        let n = if many { D::MAX_POINTS } else { 1 + usize::from(count.simd_gt(F::splat(1.0)).any()) };
        self.point_count = F::splat(f32::from_bits(n as u32));
        self.restitution = materials[0].restitution.simd_max(materials[1].restitution);
        self.friction.coefficient = materials[0].root_friction * materials[1].root_friction;
        (self.normal, self.lever_offset) = (patch.normal, D::cross_w(patch.offset, patch.normal));
        self.inverse_masses = [materials[0].inverse_mass, materials[1].inverse_mass];
    }

    /// Sets up the first `n` points, given the separations that they have now and the forces to start from.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        n: usize,
        &ManifoldW { count, ref patch, .. }: &ManifoldW<D, F>,
        separations: &PointValues<D, F>,
        start: &WarmStart<D, F>,
        parameters: &Parameters,
    ) {
        let [first, second] = self.inverse_masses;
        let mut sum = F::zero();
        for i in 0..n {
            let (used, lever) = (count.simd_gt(F::splat(i as f32)), D::cross_w(patch.points[i].anchor, patch.normal));
            let turns =
                [D::mul_inertia_w(first.angular, lever), D::mul_inertia_w(second.angular, lever + self.lever_offset)];
            let (shared, turn) = (first.linear + second.linear + turns[1].dot(self.lever_offset), turns[0] + turns[1]);
            self.points[i].lever = lever;
            for j in 0..=i {
                let coupling = F::select(used, shared + turn.dot(self.points[j].lever), F::zero());
                self.coupling.numbers_mut()[i * (i + 1) / 2 + j] = coupling;
                sum = sum + if i == j { coupling } else { coupling + coupling };
            }
            self.points[i] = ConstraintPoint {
                lever,
                separation: F::select(used, separations[i], F::zero()),
                effective_mass: F::splat(1.0).div_or_zero(self.coupling(i, i)),
                ..Record::zero()
            };
        }
        self.mass = if n == 1 { self.points[0].effective_mass } else { (count * count).div_or_zero(sum) };
        self.prepare_block(n);

        let arms = [patch.points[0].anchor, patch.points[0].anchor + patch.offset];
        let shorter_arm = arms[0].dot(arms[0]).simd_min(arms[1].dot(arms[1])).sqrt();
        self.slop = (shorter_arm * RELATIVE_SLOP).simd_min(F::splat(parameters.slop));
        let time = self.prepare_warm_start(n, start, parameters);
        self.prepare_friction(n, patch, shorter_arm, start, time);
    }

    /// The element of `K` for two points.
    #[inline(always)]
    pub fn coupling(&self, i: usize, j: usize) -> F {
        let (row, column) = (i.max(j), i.min(j));
        self.coupling.numbers()[row * (row + 1) / 2 + column]
    }

    /// Whether each lane has a point that an impulse can move.
    #[inline(always)]
    pub fn uses(&self, k: usize) -> F::Mask {
        self.points[k].effective_mass.simd_gt(F::zero())
    }

    /// `J v`: how fast, or how far, the bodies part at the first `n` points.
    #[inline(always)]
    pub fn normal_speeds(&self, n: usize, [first, second]: &Motions<D, F>) -> PointValues<D, F> {
        let shared = (first.linear - second.linear).dot(self.normal) - second.angular.dot(self.lever_offset);
        let (spin, mut speeds) = (first.angular - second.angular, PointValues::<D, F>::zero());
        for k in 0..n {
            speeds[k] = shared + spin.dot(self.points[k].lever);
        }
        speeds
    }

    /// `v += M⁻¹ Jᵀ λ` for the first `n` points. Gives the sum of the impulses.
    #[inline(always)]
    pub fn apply_normal_impulses(&self, n: usize, impulses: &PointValues<D, F>, motions: &mut Motions<D, F>) -> F {
        let (mut sum, mut moment) = (impulses[0], self.points[0].lever * impulses[0]);
        for k in 1..n {
            (sum, moment) = (sum + impulses[k], moment + self.points[k].lever * impulses[k]);
        }
        let ([first, second], [a, b]) = (motions, &self.inverse_masses);
        first.linear = first.linear + self.normal * (sum * a.linear);
        second.linear = second.linear - self.normal * (sum * b.linear);
        first.angular = first.angular + D::mul_inertia_w(a.angular, moment);
        second.angular = second.angular - D::mul_inertia_w(b.angular, moment + self.lever_offset * sum);
        sum
    }

    /// What the engine is told of the step. Also gives the least separation, or zero where there was an impulse.
    #[inline(always)]
    pub fn report(&self, n: usize) -> (Report<D, F>, F) {
        let mut report = Report::<D, F> { friction: self.friction.total_impulse.map(flush), ..Record::zero() };
        let mut nearest = self.points[0].separation;
        for k in 0..n {
            let ConstraintPoint { separation, total_impulse, .. } = self.points[k];
            (report.impulses[k], report.separations[k]) = (flush(total_impulse), separation);
            let gap = F::select(total_impulse.simd_gt(F::zero()), F::zero(), separation);
            nearest = F::select(self.uses(k), nearest.simd_min(gap), nearest);
        }
        (report, nearest)
    }
}

/// Zero for a load that overflowed, or is so small that it would soon be subnormal. Zero loses its sign.
#[inline(always)]
pub fn flush<F: Lanes>(load: F) -> F {
    F::select(load.abs().simd_gt(F::splat(1e-30)) & load.abs().simd_le(F::splat(f32::MAX)), load, F::zero())
}
