//! Keeps a pair's last result, its manifolds or its gap, while the bodies have hardly moved relative to each other.
//!
//! Keeping manifolds is the contact recycling of Box3D. It saves most of the narrow phase in a pile, and it is what
//! lets a small stack stand: see [`crate::dynamics::ContactGeometry::update`].

use crate::collision::wide::ContactPatch;
use crate::dynamics::{Dynamics, PersistentManifold, Transform};
use crate::error::Result;
use crate::math::{Linear, min};
use crate::memory::Buffer;
use crate::scene::bodies::BodySet;
use crate::scene::contact_graph::ContactGraph;
use crate::simd::{Kernel, Lanes, MAX_LANES, Mask, Record, gather, padded, record, select, set_bits};

/// A point within this share of the smaller body's reach of the closest helps to hold the bodies flat together.
const LEVEL: f32 = 0.03;
/// A drift of this share of the margin in a step is slow enough to sleep.
const AT_REST: f32 = 0.01;
/// The clearance of a pair of which nothing is known.
const UNKNOWN: f32 = -1.0;
/// With an immovable body, manifolds are kept for no greater turn than this. Nothing leans there.
const MAX_GROUNDED_TURN: f32 = 0.02;
/// Below this angle, the difference of two turns is the turn between them to within a percent.
const SMALL_TURN: f32 = 0.25;

/// What stops two bodies that are in contact from turning on each other.
#[derive(Clone, Copy, PartialEq)]
pub enum Support {
    /// A face does. What motion there is comes from the compliance of the contacts, or is sliding.
    Face,
    /// Nothing does, and they pivot on an edge or a corner, or roll freely.
    Pivot,
    /// Nothing does, and one may rock. A contact that lags behind it would drive it, so it is kept only at rest.
    Rocker,
}

impl Support {
    #[inline(always)]
    pub fn new(face: bool, rocks: bool) -> Self {
        match (face, rocks) {
            (true, _) => Self::Face,
            (false, false) => Self::Pivot,
            (false, true) => Self::Rocker,
        }
    }

    /// How far they may drift, as a share of the smaller's reach, and how far they may turn together.
    fn tolerances(self) -> [f32; 2] {
        match self {
            Self::Face => [0.2, 0.2],
            Self::Pivot => [0.03, 0.05],
            Self::Rocker => [0.0, 0.05],
        }
    }
}

/// Whether a manifold has enough points near its closest to be a face. `size` is the smaller body's reach.
#[inline(always)]
pub fn is_face<D: Dynamics, F: Lanes>(patch: &ContactPatch<D, F>, size: F) -> F::Mask {
    let (level, mut count) = (patch.min_separation() + size * LEVEL, F::zero());
    for k in 0..D::MAX_POINTS {
        count = count + F::select(patch.points[k].separation.simd_le(level), F::splat(1.0), F::zero());
    }
    F::splat(D::AXES as f32).simd_le(count)
}

record! {
    /// The poses at which a pair was collided.
    pub struct RelativePose<D: Dynamics, F> {
        /// From the second body to the first.
        pub offset: D::VectorW<F>,
        pub rotations: [D::RotationW<F>; 2],
    }
}

impl<D: Dynamics, F: Lanes> RelativePose<D, F> {
    #[inline(always)]
    pub fn new(first: &Transform<D, F>, second: &Transform<D, F>) -> Self {
        let (first, second) = (&first.primitive, &second.primitive);
        Self { offset: first.position - second.position, rotations: [first.rotation, second.rotation] }
    }
}

impl<D: Dynamics> RelativePose<D> {
    /// That at which a manifold was found.
    #[inline(always)]
    pub fn of(manifold: &PersistentManifold<D>) -> Self {
        Self { offset: manifold.patch().offset, rotations: manifold.geometry.rotations }
    }
}

record! {
    /// How long a pair's last result holds.
    pub struct Validity<D: Dynamics, F> {
        pub pose: RelativePose<D, F>,
        /// The bodies must close by this to need a contact that they do not have.
        clearance: F,
        /// As a share of the smaller body's reach.
        max_drift: F,
        max_turn: F,
    }
}

impl<D: Dynamics> Validity<D> {
    pub fn expired() -> Self {
        Self { clearance: UNKNOWN, ..Record::zero() }
    }

    #[inline(always)]
    pub fn expire(&mut self) {
        self.clearance = UNKNOWN;
    }

    /// Whether the result was found along the bodies' path alone, or not at all.
    #[inline(always)]
    pub fn is_unknown(&self) -> bool {
        self.clearance == UNKNOWN
    }

    /// For bodies that have no manifold, and need none until they have closed by `clearance`.
    #[inline(always)]
    pub fn set_apart(&mut self, clearance: f32) {
        (self.clearance, self.max_drift, self.max_turn) = (clearance, f32::MAX, SMALL_TURN);
    }

    /// For bodies that have all their manifolds within `margin`.
    #[inline(always)]
    pub fn set_in_contact(&mut self, margin: f32, support: Support, grounded: bool) {
        let [drift, turn] = support.tolerances();
        (self.clearance, self.max_drift, self.max_turn) =
            (margin, drift, if grounded { MAX_GROUNDED_TURN } else { turn });
    }

    /// The clearance, and the greatest drift and turn.
    pub fn tolerances(&self) -> [f32; 3] {
        [self.clearance, self.max_drift, self.max_turn]
    }

    pub fn set_tolerances(&mut self, tolerances: [f32; 3]) {
        [self.clearance, self.max_drift, self.max_turn] = tolerances;
    }

    /// Lets the bodies drift by no more than this share of the smaller's reach.
    pub fn limit_drift(&mut self, share: f32) {
        self.max_drift = min(self.max_drift, share);
    }
}

impl<D: Dynamics, F: Lanes> Validity<D, F> {
    /// Whether the result holds for the step that is about to be taken.
    #[inline(always)]
    fn holds(&self, first: &Transform<D, F>, second: &Transform<D, F>) -> F::Mask {
        let (then, now) = (self.pose, RelativePose::new(first, second));
        // The drift bounds how far any point of the smaller body has moved in the frame of the larger.
        let first_is_larger = first.reach.simd_gt(second.reach);
        let larger = [
            select(first_is_larger, then.rotations[0], then.rotations[1]),
            select(first_is_larger, now.rotations[0], now.rotations[1]),
        ];
        let slide = D::inverse_rotate_w(larger[1], now.offset) - D::inverse_rotate_w(larger[0], then.offset);
        let turns = [
            D::turn_between(then.rotations[0], now.rotations[0]),
            D::turn_between(then.rotations[1], now.rotations[1]),
        ];
        let (size, turn) = (first.reach.simd_min(second.reach), select(first_is_larger, turns[0], turns[1]).length());
        let drift = slide.length() + (turns[0] - turns[1]).length() * size;

        let ahead = (first.travel - second.travel).length() + first.swing + second.swing;
        let small_turns = turn.simd_lt(self.max_turn);
        (drift + ahead).simd_lt(self.clearance)
            & drift.simd_le((self.max_drift * size).simd_max(self.clearance * AT_REST))
            & small_turns
    }
}

/// Lists the pairs whose last result does not hold.
pub struct FindExpired<'a, D: Dynamics> {
    pub ids: &'a [u32],
    pub graph: &'a ContactGraph<D>,
    pub bodies: &'a BodySet<D>,
    pub expired: &'a mut Buffer<u32>,
}

impl<D: Dynamics> Kernel for FindExpired<'_, D> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Result<()> {
        for ids in self.ids.chunks(F::LEN) {
            let (at, mut slots, mut enlarged) = (padded::<F>(ids), [[0; MAX_LANES]; 2], 0);
            let [firsts, seconds] = &mut slots;
            for (lane, (first, second)) in firsts.iter_mut().zip(seconds).enumerate().take(F::LEN) {
                [*first, *second] = self.graph.pairs[at(lane) as usize].bodies;
                enlarged |=
                    u32::from(self.graph.enlarged[*first as usize] | self.graph.enlarged[*second as usize]) << lane;
            }
            let validity: Validity<D, F> = gather(&self.graph.validities, at, |validity| validity);
            let first: Transform<D, F> = gather(&self.bodies.rigids, |lane| slots[0][lane], |body| &body.transform);
            let second: Transform<D, F> = gather(&self.bodies.rigids, |lane| slots[1][lane], |body| &body.transform);
            let mut expired = (!validity.holds(&first, &second)).bits();
            // A contact must not outlast the overlap of its fat AABBs, or the broad phase would find the pair again.
            for lane in set_bits(enlarged & !expired) {
                let [a, b] = [0, 1].map(|side| &self.bodies.proxies[slots[side][lane] as usize].fat_aabb);
                expired |= u32::from(!a.overlaps(b)) << lane;
            }
            for lane in set_bits(expired).take_while(|&lane| lane < ids.len()) {
                self.expired.push(ids[lane])?;
            }
        }
        Ok(())
    }
}
