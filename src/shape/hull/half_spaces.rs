//! The corners of the space that is behind some planes. The line that each two share is clipped to all the others.

use glam::DVec3;

use crate::error::{Error, Result, require};
use crate::math::{max, min};
use crate::memory::Buffer;

/// The most planes that a hull can be made from. The work grows with the cube of their number.
pub const MAX_HULL_PLANES: usize = 256;

/// Planes and lines are parallel when their sine is less than this, a few roundings of a float. Otherwise rounding would
/// close an open prism, far away.
const PARALLEL: f64 = 1e-6;

/// The corners of the points x that have `normal · x <= offset` for every plane, some of them more than once. A plane is
/// the `axes` numbers of its normal, and then its offset. In 2D, z is zero.
#[inline(never)]
pub fn corners_behind(axes: usize, numbers: &[f32]) -> Result<Buffer<DVec3>> {
    let mut planes = Buffer::new();
    for plane in numbers.chunks_exact(axes + 1) {
        let normal = DVec3::new(plane[0].into(), plane[1].into(), if axes == 3 { plane[2].into() } else { 0.0 });
        let length = normal.length();
        require(length > 0.0, Error::Range)?;
        planes.push((normal / length, f64::from(plane[axes]) / length))?;
    }
    let mut corners = Buffer::new();
    for (i, &first) in planes.iter().enumerate() {
        for &second in if axes == 3 { &planes[..i] } else { &[(DVec3::Z, 0.0)][..] } {
            for end in edge(first, second, &planes).into_iter().flatten() {
                require(end.is_finite(), Error::Degenerate)?;
                corners.push(end)?;
            }
        }
    }
    Ok(corners)
}

/// The ends of the part of two planes' line that is behind all the planes. One that is open is not finite.
fn edge((first, a): (DVec3, f64), (second, b): (DVec3, f64), planes: &[(DVec3, f64)]) -> Option<[DVec3; 2]> {
    let along = first.cross(second);
    let sine = Some(along.length()).filter(|&sine| sine > PARALLEL)?;
    let (origin, along) = ((second * a - first * b).cross(along) / (sine * sine), along / sine);
    let (mut enter, mut leave) = (f64::NEG_INFINITY, f64::INFINITY);
    let rounding = PARALLEL * origin.length();
    for &(normal, offset) in planes {
        let (rate, room) = (normal.dot(along), offset - normal.dot(origin));
        if rate > PARALLEL {
            leave = min(room / rate, leave);
        } else if rate < -PARALLEL {
            enter = max(room / rate, enter);
        } else if room < -rounding {
            return None;
        }
        if enter > leave {
            return None;
        }
    }
    Some([origin + along * enter, origin + along * leave])
}
