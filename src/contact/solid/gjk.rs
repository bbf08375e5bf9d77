//! The distance between two cores, by the method of Gilbert, Johnson and Keerthi (1988).

use super::epa::penetration;
use super::pair::{Closest, Pair};
use super::simplex::{Simplex, Vertex};
use super::support::polar;

/// Flat shapes take a handful of steps, and curved ones some twenty at worst.
const MOST_STEPS: usize = 64;

/// The nearest or deepest points of the cores, searched for from `start`. `None` if they are over `limit` apart.
pub fn search(pair: &Pair, start: Vertex, limit: f64) -> Option<Closest> {
    let mut simplex = Simplex::new(start);
    let (mut normal, mut distance) = polar(-start.at, glam::DVec3::Y);
    for _ in 0..MOST_STEPS {
        if distance <= pair.rounding {
            return Some(penetration(pair, simplex.vertices(), normal));
        }
        let vertex = pair.support(normal);
        let at_least = -vertex.at.dot(normal);
        if at_least > limit {
            return None;
        }
        if distance - at_least <= pair.tolerance && (at_least > 0.0 || distance - at_least <= pair.rounding) {
            break;
        }
        let before = distance;
        (normal, distance) = polar(-simplex.advance(vertex), normal);
        if distance >= before {
            break; // Rounding has stalled the search.
        }
    }
    (distance <= limit + pair.tolerance).then(|| Closest { normal, distance, first: simplex.witness(normal) })
}
