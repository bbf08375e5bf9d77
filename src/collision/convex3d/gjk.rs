//! The distance between two cores, by GJK: Gilbert, Johnson and Keerthi, "A Fast Procedure for Computing the Distance
//! Between Complex Objects in Three-Dimensional Space" (1988).

use glam::DVec3;

use super::minkowski::{ClosestPoints, MinkowskiDifference, Proximity};
use super::point::direction_and_length;
use super::simplex::Simplex;
use crate::math::max;

/// Flat shapes take a handful of steps, and curved ones some twenty at worst.
const MAX_STEPS: usize = 64;

/// The closest points of the cores, searched for from a `simplex` of up to three points, which it leaves at the answer.
///
/// It ends early at an axis whose gap is over `limit`, and at least the share `tightness` of the distance. If the cores
/// touch or overlap, it fails with its last direction, and the simplex then holds the origin.
pub fn distance(
    pair: &MinkowskiDifference,
    simplex: &mut Simplex,
    limit: f64,
    tightness: f64,
) -> Result<Proximity, DVec3> {
    let (mut normal, mut distance) = direction_and_length(-simplex.solve(), DVec3::Y);
    let mut lower_bound = 0.0;
    for step in 0..=MAX_STEPS {
        if distance <= pair.rounding {
            return Err(normal);
        }
        let vertex = pair.support(normal);
        let gap = -vertex.at.dot(normal);
        if gap > limit && gap >= tightness * distance {
            return Ok(Proximity::Apart { normal, gap });
        }
        lower_bound = max(gap, lower_bound);
        let has_converged = distance - gap <= pair.tolerance && (gap > 0.0 || distance - gap <= pair.rounding);
        if has_converged || step == MAX_STEPS {
            break;
        }
        let before = distance;
        (normal, distance) = direction_and_length(-simplex.advance(vertex), normal);
        if distance >= before {
            break; // Rounding has stalled the search.
        }
    }
    let first = simplex.witness().ok_or(normal)?;
    let is_near = lower_bound <= limit && distance <= limit + pair.tolerance;
    Ok(if is_near {
        Proximity::Near(ClosestPoints { normal, distance, first, ids: Some(simplex.ids()[0]) })
    } else {
        Proximity::Apart { normal, gap: lower_bound }
    })
}
