//! The Minkowski difference of two cores, in the frame of the second: what GJK and EPA search.

use glam::{DMat3, DVec3};

use super::simplex::SupportPoint;
use crate::collision::tolerance::{ROUNDING, SLACK};
use crate::collision::{Convex, Wanted};
use crate::math::{D3, Pose, Rotation, min};

/// A search between curved shapes ends within this share of the smaller one's size, when it is for a manifold.
const CURVED_TOLERANCE: f64 = 1e-5;

/// In overlap it may also be out by this share of the depth. The deeper curved shapes are, the slower it converges.
const CURVED_DEPTH_TOLERANCE: f64 = 4e-3;

/// The share of the larger shape's size that double precision resolves with ease. It matters when the smaller is a point.
const RESOLUTION: f64 = 1e-10;

/// The nearest or deepest points of two cores.
#[derive(Clone, Copy)]
pub struct ClosestPoints {
    /// From the second to the first.
    pub normal: DVec3,
    /// Negative in overlap.
    pub distance: f64,
    /// The point of the first.
    pub first: DVec3,
    /// The id of a support point of each core along the normal, if the search came by them.
    pub ids: Option<[u32; 2]>,
}

/// What a search finds.
#[derive(Clone, Copy)]
pub enum Proximity {
    /// The cores are within its limit.
    Near(ClosestPoints),
    /// They are not, and this axis separates them by `gap`.
    Apart { normal: DVec3, gap: f64 },
}

impl ClosestPoints {
    /// These points, unless they are more than `limit` apart.
    #[inline(always)]
    pub fn within(self, limit: f64) -> Proximity {
        if self.distance <= limit {
            Proximity::Near(self)
        } else {
            Proximity::Apart { normal: self.normal, gap: self.distance }
        }
    }
}

/// The second core less the first, with the tolerances of a search in it.
pub struct MinkowskiDifference<'a> {
    pub first: &'a Convex<'a, D3>,
    pub second: &'a Convex<'a, D3>,
    /// The axes of the first shape.
    pub axes: DMat3,
    /// The origin of the first shape.
    pub origin: DVec3,
    /// A gap that counts as touching.
    pub rounding: f64,
    /// How near to the true distance a search must come.
    pub tolerance: f64,
    /// The share of the depth that is allowed besides.
    pub depth_tolerance: f64,
    /// [`SLACK`] as a length.
    pub slack: f64,
}

impl<'a> MinkowskiDifference<'a> {
    /// `second_axes` is the matrix of the second pose's rotation.
    #[inline(always)]
    pub fn new(
        [first, second]: [&'a Convex<'a, D3>; 2],
        [first_pose, second_pose]: [&Pose<D3>; 2],
        second_axes: &DMat3,
        sizes: [f32; 2],
        wanted: Wanted,
    ) -> Self {
        let size = f64::from(min(sizes[0], sizes[1]));
        let rounding = ROUNDING * size + RESOLUTION * f64::from(sizes[1]);
        let is_curved = |shape: &Convex<D3>| matches!(shape, Convex::Cylinder { .. } | Convex::Cone { .. });
        let rough = wanted == Wanted::All && (is_curved(first) || is_curved(second));
        Self {
            first,
            second,
            axes: (second_pose.rotation.inverse() * first_pose.rotation).matrix().as_dmat3(),
            origin: second_axes.transpose_mul_vec3(first_pose.position.as_dvec3() - second_pose.position.as_dvec3()),
            rounding,
            tolerance: if rough { rounding + CURVED_TOLERANCE * size } else { rounding },
            depth_tolerance: if rough { CURVED_DEPTH_TOLERANCE } else { 0.0 },
            slack: SLACK * size,
        }
    }

    /// The point of the Minkowski difference that is furthest along `normal`: the cores overlap along it by its height.
    #[inline(never)]
    pub fn support(&self, normal: DVec3) -> SupportPoint {
        let first = self.first.support_vertex(-self.axes.transpose_mul_vec3(normal));
        self.point(first, self.second.support_vertex(normal))
    }

    /// The point of the difference that the ids of a point of each core name.
    #[inline(always)]
    pub fn vertex(&self, [first, second]: [u32; 2]) -> SupportPoint {
        self.point((self.first.vertex(first), first), (self.second.vertex(second), second))
    }

    #[inline(always)]
    fn point(&self, first: (DVec3, u32), second: (DVec3, u32)) -> SupportPoint {
        let placed = self.origin + self.axes * first.0;
        SupportPoint { at: second.0 - placed, first: placed, ids: [first.1, second.1] }
    }
}
