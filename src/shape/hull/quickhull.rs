//! The hull of a cloud in space, by Quickhull (Barber, Dobkin and Huhdanpaa, 1996), twice over.
//!
//! The first hull is exact, so among its vertices are points of edges and faces that rounding has pushed out. The
//! surface hardly bends at those. The second hull takes the vertices from the sharpest to the bluntest, and declines
//! any that is within the tolerance of what it has so far.

use core::f64::consts::TAU;
use core::mem;

use super::grid::{GridPoint, TOLERANCE, rounded};
use super::merge::merge;
use super::surface::{NONE, Surface};
use super::topology::Topology;
use crate::error::{Error, Result};
use crate::memory::Buffer;

/// The least angle defect of each rank of vertex but the last. A cube's corner has π/2; rounding gives about 1e-6.
const SHARPNESS: [f64; 5] = [1e-1, 1e-2, 1e-3, 1e-4, 1e-5];

/// The rank of a site that is no vertex.
const UNRANKED: u8 = u8::MAX;

/// The hull of sorted sites.
pub fn topology(sites: &[GridPoint]) -> Result<Topology> {
    let exact = Growth::run(sites, &Buffer::filled(sites.len(), 0)?, false)?.0;
    let ranks = rank_vertices(&exact)?;
    drop(exact);
    let (surface, thickness) = Growth::run(sites, &ranks, true)?;
    merge(&surface, thickness)
}

/// Ranks each vertex by how far the angles around it fall short of a full turn.
fn rank_vertices(surface: &Surface) -> Result<Buffer<u8>> {
    let mut vertices = Buffer::filled(surface.sites.len(), (TAU, 0u32))?;
    for (index, triangle) in surface.iter() {
        let twice_area = triangle.normal().length();
        for side in 0..3 {
            let [here, b, c] = [0, 1, 2].map(|k| surface.site(triangle.corners[(side + k) % 3]));
            let (defect, creases) = &mut vertices[triangle.corners[side] as usize];
            *defect -= libm::atan2(twice_area, rounded(here.to(b)).dot(rounded(here.to(c))));
            *creases += u32::from(surface.lift(index, surface.opposite(triangle, side)) != 0);
        }
    }
    let rank = |defect: f64| SHARPNESS.iter().filter(|&&least| defect < least).count() as u8;
    Buffer::collect(vertices.iter().map(|&(defect, creases)| if creases < 3 { UNRANKED } else { rank(defect) }))
}

/// A large tetrahedron among the sites up to a rank, and its height. `None` if they are flat within the tolerance.
fn tetrahedron(sites: &[GridPoint], ranks: &[u8], rank: u8) -> Option<([u32; 4], f64)> {
    let furthest = |measure: &dyn Fn(&GridPoint) -> f64| {
        let candidates = (0..sites.len()).filter(|&i| ranks[i] <= rank).map(|i| (i, measure(&sites[i])));
        candidates.reduce(|best, new| if new.1 > best.1 { new } else { best }).map(|(i, _)| (i as u32, &sites[i]))
    };
    let (a, start) = furthest(&|site| site.place().length_squared())?;
    let (b, end) = furthest(&|site| rounded(start.to(site)).length_squared())?;
    let (c, third) = furthest(&|site| rounded(start.normal(end, site)).length_squared())?;
    let normal = rounded(start.normal(end, third)).try_normalize()?;
    let (d, apex) = furthest(&|site| normal.dot(rounded(start.to(site))).abs())?;
    let height = normal.dot(rounded(start.to(apex)));
    (height.abs() > TOLERANCE).then_some((if height < 0.0 { [a, b, c, d] } else { [b, a, c, d] }, height.abs()))
}

/// A surface, and the sites that are still outside it. Each of those waits in the list of one triangle that it sees.
struct Growth<'a> {
    surface: Surface<'a>,
    /// For each triangle, the first site of its list.
    first: Buffer<u32>,
    /// For each site, the next in its list.
    next: Buffer<u32>,
    /// The triangles whose lists have yet to be looked at.
    pending: Buffer<u32>,
}

impl<'a> Growth<'a> {
    /// The hull of the ranked sites, taken rank by rank, and a measure of its thickness.
    fn run(sites: &'a [GridPoint], ranks: &[u8], lenient: bool) -> Result<(Surface<'a>, f64)> {
        let last = if lenient { SHARPNESS.len() as u8 } else { 0 };
        let (corners, _) = (0..=last).find_map(|rank| tetrahedron(sites, ranks, rank)).ok_or(Error::Degenerate)?;
        let (_, thickness) = tetrahedron(sites, ranks, last).ok_or(Error::Degenerate)?;
        let mut growth = Self {
            surface: Surface::new(sites, corners)?,
            first: Buffer::filled(4, NONE)?,
            next: Buffer::filled(sites.len(), NONE)?,
            pending: Buffer::new(),
        };
        (0..).zip(ranks).filter(|(_, rank)| **rank <= last).for_each(|(site, _)| growth.enlist(site));
        for rank in 0..=last {
            growth.pending.extend(growth.surface.iter().map(|(index, _)| index))?;
            // Breadth first keeps the triangles of like size. Each triangle that is added costs a site, so this ends.
            while !growth.pending.is_empty() {
                for &triangle in mem::take(&mut growth.pending).iter() {
                    growth.advance(triangle, &|site| ranks[site as usize] <= rank, lenient)?;
                }
            }
        }
        Ok((growth.surface, thickness))
    }

    /// Puts a site in the list of a new triangle that it sees. If there is none, it is inside.
    fn enlist(&mut self, site: u32) {
        if let Some(&triangle) = self.surface.added.iter().find(|&&triangle| self.surface.lift(triangle, site) > 0) {
            self.next[site as usize] = mem::replace(&mut self.first[triangle as usize], site);
        }
    }

    /// Takes the highest site that is due out of a triangle's list.
    fn take_highest(&mut self, triangle: u32, due: &dyn Fn(u32) -> bool) -> Option<u32> {
        let (mut best, mut top) = (None, 0);
        let (mut before, mut site) = (NONE, self.first[triangle as usize]);
        while site != NONE {
            let lift = self.surface.lift(triangle, site);
            if lift > top && due(site) {
                (best, top) = (Some((before, site)), lift);
            }
            (before, site) = (site, self.next[site as usize]);
        }
        let (before, site) = best?;
        let after = self.next[site as usize];
        *self.next.get_mut(before as usize).unwrap_or(&mut self.first[triangle as usize]) = after;
        Some(site)
    }

    /// Grows the surface by one site from a triangle's list, if any will do.
    fn advance(&mut self, triangle: u32, due: &dyn Fn(u32) -> bool, lenient: bool) -> Result<()> {
        while let Some(apex) = self.take_highest(triangle, due) {
            if self.surface.absorb(apex, triangle, lenient)? {
                self.first.resize(self.surface.triangles.len(), NONE)?;
                for i in 0..self.surface.seen.len() {
                    let mut site = mem::replace(&mut self.first[self.surface.seen[i] as usize], NONE);
                    while site != NONE {
                        let after = self.next[site as usize];
                        self.enlist(site);
                        site = after;
                    }
                }
                let waited_on = self.surface.added.iter().filter(|&&new| self.first[new as usize] != NONE);
                return self.pending.extend(waited_on.copied());
            }
        }
        Ok(())
    }
}
