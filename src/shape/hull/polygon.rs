//! The hull of a cloud in the plane, by Andrew's monotone chain (1979).

use glam::DVec3;

use super::grid::{GridPoint, rounded};
use super::topology::Topology;
use crate::error::{Error, Result, require};
use crate::memory::Buffer;

/// The hull of sorted sites.
pub fn topology(sites: &[GridPoint]) -> Result<Topology> {
    let corners = without_rounding(&mut exact_hull(sites)?)?;
    require(corners.len() >= 3, Error::Degenerate)?;
    let mut topology = Topology::default();
    for (i, corner) in (0..).zip(corners.iter()) {
        let next = (i + 1) % corners.len() as u32;
        topology.normals.push(rounded(corner.to(&corners[next as usize])).cross(DVec3::Z))?;
        topology.corners.extend([[i, i], [i, next]])?;
        topology.links.extend([[i, next], [next, i]])?;
    }
    topology.vertices = corners;
    Ok(topology)
}

/// The corners, anticlockwise: the lower chain from left to right, then the upper one back.
fn exact_hull(sites: &[GridPoint]) -> Result<Buffer<GridPoint>> {
    let mut hull = Buffer::<GridPoint>::new();
    for backward in [false, true] {
        let start = hull.len();
        for i in 0..sites.len() {
            let site = sites[if backward { sites.len() - 1 - i } else { i }];
            while matches!(&hull[start..], [.., a, b] if a.normal(b, &site)[2] <= 0) {
                hull.pop();
            }
            hull.push(site)?;
        }
        hull.pop();
    }
    require(hull.len() >= 3, Error::Degenerate).map(|()| hull)
}

/// Leaves out the corners that a side passes within the tolerance. It starts from the sharpest, which is a true one.
fn without_rounding(hull: &mut [GridPoint]) -> Result<Buffer<GridPoint>> {
    let count = hull.len();
    let side = |i: usize| rounded(hull[i % count].to(&hull[(i + 1) % count])).normalize();
    let bend = |i: usize| (side(i) - side(i + count - 1)).length_squared();
    let sharpest = (1..count).fold(0, |best, i| if bend(i) > bend(best) { i } else { best });
    hull.rotate_left(sharpest);

    let (mut kept, mut from) = (Buffer::new(), 0);
    while from < count {
        kept.push(hull[from])?;
        let spans = |to: &usize| hull[from + 1..*to].iter().all(|site| site.is_near(&hull[from], &hull[to % count]));
        from += 1 + (from + 2..=count).take_while(spans).count();
    }
    Ok(kept)
}
