//! A closed convex surface of triangles that grows one site at a time. Its tests are exact, so it never folds or tears.

use glam::DVec3;

use super::grid::{GridPoint, TOLERANCE, rounded};
use crate::error::Result;
use crate::memory::Buffer;

/// No triangle, or no site.
pub const NONE: u32 = u32::MAX;

/// A triangle of the surface. Side `i` runs from corner `i` to the next.
#[derive(Clone, Copy)]
pub struct HullTriangle {
    /// Sites, anticlockwise seen from outside.
    pub corners: [u32; 3],
    /// The triangle beyond each side.
    pub across: [u32; 3],
    normal: [i64; 3],
    /// Whether it is out of the surface, for good or while a site is being weighed.
    gone: bool,
}

impl HullTriangle {
    /// Outward. Its length is twice the area.
    pub fn normal(&self) -> DVec3 {
        rounded(self.normal)
    }

    /// The ends of a side.
    pub fn side(&self, side: usize) -> [u32; 2] {
        [self.corners[side], self.corners[(side + 1) % 3]]
    }

    /// The side that starts at a corner.
    pub fn side_from(&self, corner: u32) -> usize {
        usize::from(self.corners[1] == corner) + 2 * usize::from(self.corners[2] == corner)
    }
}

/// The surface, with the scratch space for growing it.
pub struct Surface<'a> {
    /// All that may become corners.
    pub sites: &'a [GridPoint],
    /// Places, some of them vacant.
    pub triangles: Buffer<HullTriangle>,
    /// The triangles that the latest site saw.
    pub seen: Buffer<u32>,
    /// The triangles that took their place.
    pub added: Buffer<u32>,
    vacant: Buffer<u32>,
    /// For each site on the horizon, the new triangle whose base starts there.
    based_at: Buffer<u32>,
}

impl<'a> Surface<'a> {
    /// The tetrahedron of four sites, the last of which is below the triangle of the others.
    pub fn new(sites: &'a [GridPoint], [a, b, c, d]: [u32; 4]) -> Result<Self> {
        let mut surface = Self {
            sites,
            triangles: Buffer::new(),
            seen: Buffer::new(),
            added: Buffer::new(),
            vacant: Buffer::new(),
            based_at: Buffer::filled(sites.len(), NONE)?,
        };
        surface.add([a, b, c], [1, 2, 3])?;
        surface.add([b, a, d], [0, 3, 2])?;
        surface.add([c, b, d], [0, 1, 3])?;
        surface.add([a, c, d], [0, 2, 1])?;
        Ok(surface)
    }

    /// The triangles of the surface, with their indices.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &HullTriangle)> {
        (0..).zip(self.triangles.iter()).filter(|(_, triangle)| !triangle.gone)
    }

    /// One site.
    #[inline]
    pub fn site(&self, site: u32) -> &GridPoint {
        &self.sites[site as usize]
    }

    /// Exactly how far a site is above a triangle's plane, times twice the triangle's area.
    #[inline]
    pub fn lift(&self, triangle: u32, site: u32) -> i128 {
        let HullTriangle { corners, normal, .. } = &self.triangles[triangle as usize];
        let arm = self.site(corners[0]).to(self.site(site));
        (0..3).map(|k| i128::from(normal[k]) * i128::from(arm[k])).sum()
    }

    /// The corner of the triangle beyond a side that is not on that side.
    pub fn opposite(&self, triangle: &HullTriangle, side: usize) -> u32 {
        let beyond = &self.triangles[triangle.across[side] as usize];
        beyond.side((beyond.side_from(triangle.corners[side]) + 1) % 3)[0]
    }

    /// Makes a corner of a site that is above `triangle`. With `lenient`, it declines one within the tolerance.
    pub fn absorb(&mut self, site: u32, triangle: u32, lenient: bool) -> Result<bool> {
        self.remove_seen_from(site, triangle)?;
        if lenient && self.seen.iter().any(|&triangle| self.is_near(triangle, site)) {
            self.seen.iter().for_each(|&triangle| self.triangles[triangle as usize].gone = false);
            return Ok(false);
        }
        self.close_at(site)?;
        self.vacant.extend(self.seen.iter().copied()).map(|()| true)
    }

    fn remove_seen_from(&mut self, site: u32, first: u32) -> Result<()> {
        self.seen.clear();
        self.seen.push(first)?;
        self.triangles[first as usize].gone = true;
        let mut done = 0;
        while let Some(&triangle) = self.seen.get(done) {
            for beyond in self.triangles[triangle as usize].across {
                if !self.triangles[beyond as usize].gone && self.lift(beyond, site) > 0 {
                    self.triangles[beyond as usize].gone = true;
                    self.seen.push(beyond)?;
                }
            }
            done += 1;
        }
        Ok(())
    }

    /// Fills the hole with a fan of triangles from its rim to `apex`.
    fn close_at(&mut self, apex: u32) -> Result<()> {
        self.added.clear();
        for i in 0..self.seen.len() {
            let old = self.triangles[self.seen[i] as usize];
            for (side, beyond) in old.across.into_iter().enumerate() {
                if !self.triangles[beyond as usize].gone {
                    let [a, b] = old.side(side);
                    self.based_at[a as usize] = self.add([a, b, apex], [beyond, NONE, NONE])?;
                    let beyond = &mut self.triangles[beyond as usize];
                    beyond.across[beyond.side_from(b)] = self.based_at[a as usize];
                }
            }
        }
        for &new in self.added.iter() {
            let next = self.based_at[self.triangles[new as usize].corners[1] as usize];
            self.triangles[new as usize].across[1] = next;
            self.triangles[next as usize].across[2] = new;
        }
        Ok(())
    }

    fn add(&mut self, corners: [u32; 3], across: [u32; 3]) -> Result<u32> {
        let [a, b, c] = corners.map(|corner| self.site(corner));
        let triangle = HullTriangle { corners, across, normal: a.normal(b, c), gone: false };
        let index = self.vacant.pop().unwrap_or(self.triangles.len() as u32);
        match self.triangles.get_mut(index as usize) {
            Some(place) => *place = triangle,
            None => self.triangles.push(triangle)?,
        }
        self.added.push(index).map(|()| index)
    }

    /// Whether a site is within the tolerance of a triangle itself. Near its plane is not enough beyond a sharp edge.
    fn is_near(&self, triangle: u32, site: u32) -> bool {
        let (triangle, site) = (&self.triangles[triangle as usize], self.site(site));
        let sides = [0, 1, 2].map(|side| triangle.side(side).map(|end| self.site(end)));
        let normal = triangle.normal();
        normal.dot(rounded(sides[0][0].to(site))) <= TOLERANCE * normal.length()
            && (sides.iter().all(|[a, b]| rounded(a.normal(b, site)).dot(normal) >= 0.0)
                || sides.iter().any(|[a, b]| site.is_near(a, b)))
    }
}
