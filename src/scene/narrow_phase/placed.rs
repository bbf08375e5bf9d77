//! Two bodies' shapes, placed for a query.

use crate::cast::{Motion, sweep_time};
use crate::collision::{Convex, Manifold, PairCache, collide_cached, collide_speculative};
use crate::dynamics::{Dynamics, PersistentManifold};
use crate::error::Result;
use crate::math::{Pose, Vector};
use crate::memory::Buffer;
use crate::scene::description::Shapes;
use crate::shape::Shape;

/// Two shapes in world axes, about the first body's centre of mass.
pub struct PlacedPair<'a, D: Dynamics> {
    pub shapes: [Shape<'a, D>; 2],
    pub poses: [Pose<D>; 2],
    /// The second body's centre of mass.
    centre: D::Vector,
    /// The bodies' rotations.
    rotations: [D::RotationW<f32>; 2],
}

impl<'a, D: Dynamics> PlacedPair<'a, D> {
    /// The shapes of the bodies in two slots, with their centres of mass at these poses.
    #[inline(always)]
    pub fn new([first, second]: [u32; 2], [a, b]: [Pose<D>; 2], shapes: &'a dyn Shapes<D>) -> Option<Self> {
        let (first, second, centre) = (shapes.get(first)?, shapes.get(second)?, b.position - a.position);
        Some(Self {
            shapes: [first.shape, second.shape],
            poses: [
                first.placed(Pose { position: D::Vector::ZERO, ..a }),
                second.placed(Pose { position: centre, ..b }),
            ],
            centre,
            rotations: [D::rotation_w(a.rotation), D::rotation_w(b.rotation)],
        })
    }

    /// The share of `travel` that the first shape can make before it meets the second.
    pub fn time_of_impact(&self, travel: D::Vector) -> Option<f32> {
        let motion = |side: usize, velocity| Motion {
            position: D::Vector::ZERO,
            pose: self.poses[side],
            velocity,
            spin: Default::default(),
        };
        sweep_time(&self.shapes[0], &motion(0, travel), &self.shapes[1], &motion(1, D::Vector::ZERO), 1.0)
    }

    /// Appends the manifolds within `margin` that there are with the first body moved by `advance`, with the gaps that
    /// they have now. `onward` is the travel that is left from there.
    pub fn collide(
        &self,
        advance: D::Vector,
        onward: D::Vector,
        margin: f32,
        out: &mut Buffer<PersistentManifold<D>>,
    ) -> Result<()> {
        let moved = Pose { position: self.poses[0].position + advance, ..self.poses[0] };
        let mut outcome = Ok(());
        collide_speculative(
            &self.shapes[0],
            &moved,
            &self.shapes[1],
            &self.poses[1],
            margin,
            onward,
            &mut |manifold| {
                outcome = outcome.and_then(|()| out.push(self.persistent(manifold, advance)));
            },
        );
        outcome
    }

    /// [`Self::collide`] where they are, resuming from `cache` if both are convex. Gives a bound on the other gaps.
    #[inline(always)]
    pub fn collide_cached(
        &self,
        travel: D::Vector,
        [margin, composite_margin]: [f32; 2],
        cache: &mut PairCache<D>,
        out: &mut Buffer<PersistentManifold<D>>,
    ) -> Result<f32> {
        let (Some(first), Some(second)) = (Convex::of(&self.shapes[0]), Convex::of(&self.shapes[1])) else {
            return self.collide(D::Vector::ZERO, travel, composite_margin, out).map(|()| composite_margin);
        };
        let mut manifold = Manifold::new(D::Vector::ZERO);
        let gap = collide_cached([&first, &second], [&self.poses[0], &self.poses[1]], margin, cache, &mut manifold);
        if manifold.count == 0 {
            Ok(gap)
        } else {
            out.push(self.persistent(&manifold, D::Vector::ZERO)).map(|()| margin)
        }
    }

    /// A manifold that was found with the first body moved by `advance`, to keep.
    #[inline(always)]
    fn persistent(&self, manifold: &Manifold<D>, advance: D::Vector) -> PersistentManifold<D> {
        let mut persistent = PersistentManifold::new(manifold, [advance, self.centre], self.rotations);
        if advance != D::Vector::ZERO {
            let (patch, closed) = (&mut persistent.geometry.manifold.patch, -advance.dot(manifold.normal));
            patch.offset = patch.offset + patch.normal * closed;
            (0..manifold.count.min(D::MAX_POINTS)).for_each(|k| patch.points[k].separation += closed);
        }
        persistent
    }
}
