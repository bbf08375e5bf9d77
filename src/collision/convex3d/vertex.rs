//! Ids for the support points of a core, by which a simplex is kept from one call to the next.
//!
//! Every id names some point of every core, so a simplex that was kept for other shapes is merely a poor start.

use glam::DVec3;

use crate::collision::Convex;
use crate::math::{D3, Euclidean, min};

/// The id of a point on a rim has its x and z, as shares of the radius, in this many signed bits each.
const RIM_BITS: u32 = 15;

/// Set in the id of a point at the upper end of a capsule, cylinder or cone.
const UPPER: u32 = 1 << (2 * RIM_BITS);

impl Convex<'_, D3> {
    /// [`Self::core_support`], with the point's id.
    #[inline(always)]
    pub(super) fn support_vertex(&self, direction: DVec3) -> (DVec3, u32) {
        if let Self::Hull(hull) = *self {
            let index = hull.support_index(direction.as_vec3());
            return (hull.vertices()[index].as_dvec3(), index as u32);
        }
        let point = self.core_support(direction);
        let end = if point.y > 0.0 { UPPER } else { 0 };
        let id = match *self {
            Self::Box { .. } => point.is_negative_bitmask(),
            Self::Cylinder { radius, .. } | Self::Cone { radius, .. } => {
                let scale = f64::from(((1 << (RIM_BITS - 1)) - 1) as f32 / radius);
                let bits = |x: f64| ((x * scale) as i32).cast_unsigned() % (1 << RIM_BITS);
                end | bits(point.z) << RIM_BITS | bits(point.x)
            }
            Self::Triangle(&[_, b, c]) => {
                if point == c.as_dvec3() {
                    2
                } else {
                    u32::from(point == b.as_dvec3())
                }
            }
            _ => end,
        };
        (point, id)
    }

    /// The point of the core that an id names.
    #[inline(always)]
    pub(super) fn vertex(&self, id: u32) -> DVec3 {
        let signed =
            |size: f32, is_negative: bool| f64::from(f32::from_bits(size.to_bits() ^ u32::from(is_negative) << 31));
        let end = |half_height: f32| DVec3::new(0.0, signed(half_height, id & UPPER == 0), 0.0);
        match *self {
            Self::Ball { .. } | Self::Plane => DVec3::ZERO,
            Self::Box { half } => {
                DVec3::new(signed(half.x, id & 1 != 0), signed(half.y, id & 2 != 0), signed(half.z, id & 4 != 0))
            }
            Self::Capsule { half_height, .. } => end(half_height),
            Self::Cone { half_height, .. } if id & UPPER != 0 => end(half_height),
            Self::Cylinder { radius, half_height } | Self::Cone { radius, half_height } => {
                let share = |bits: u32| f64::from((bits << (32 - RIM_BITS)).cast_signed());
                DVec3::new(share(id), 0.0, share(id >> RIM_BITS)).with_length(radius.into()) + end(half_height)
            }
            Self::Hull(hull) => hull.vertices()[min(id as usize, hull.vertices().len() - 1)].as_dvec3(),
            Self::Triangle(corners) => corners[min(id as usize, 2)].as_dvec3(),
        }
    }
}
