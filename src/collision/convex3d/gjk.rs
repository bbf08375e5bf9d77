//! The distance between two cores, by the method of Gilbert, Johnson and Keerthi (1988).

use glam::DVec3;

use super::epa::penetration;
use super::minkowski::{ClosestPoints, MinkowskiDifference};
use super::point::direction_and_length;
use super::simplex::{Simplex, SupportPoint};

/// Flat shapes take a handful of steps, and curved ones some twenty at worst.
const MAX_STEPS: usize = 64;

/// The nearest or deepest points of the cores, searched for from `start`. `None` if they are over `limit` apart.
pub fn search(pair: &MinkowskiDifference, start: SupportPoint, limit: f64) -> Option<ClosestPoints> {
    let mut simplex = Simplex::new(start);
    let (mut normal, mut distance) = direction_and_length(-start.at, DVec3::Y);
    for step in 0..=MAX_STEPS {
        if distance <= pair.rounding {
            let found = penetration(pair, simplex.vertices(), normal);
            // When the cores barely miss, the origin is under none of the polytope's faces, but the simplex is beside it.
            let first = simplex.witness().filter(|_| found.distance >= 0.0).unwrap_or(found.first);
            return Some(ClosestPoints { first, ..found });
        }
        let vertex = pair.support(normal);
        let at_least = -vertex.at.dot(normal);
        if at_least > limit {
            return None;
        }
        if distance - at_least <= pair.tolerance && (at_least > 0.0 || distance - at_least <= pair.rounding) {
            break;
        }
        if step == MAX_STEPS {
            break;
        }
        let before = distance;
        (normal, distance) = direction_and_length(-simplex.advance(vertex), normal);
        if distance >= before {
            break; // Rounding has stalled the search.
        }
    }
    let first = simplex.witness()?;
    (distance <= limit + pair.tolerance).then_some(ClosestPoints { normal, distance, first })
}
