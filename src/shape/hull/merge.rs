//! Joins the triangles of a hull that lie in one plane into faces.

use glam::DVec3;

use super::grid::{TOLERANCE, rounded};
use super::surface::{NONE, Surface};
use super::topology::Topology;
use crate::error::Result;
use crate::math::{max, min};
use crate::memory::Buffer;

/// How far a corner may be from the plane of its face. Both carry rounding, hence twice the tolerance.
const FLATNESS: f64 = 2.0 * TOLERANCE;

/// And at most this share of the hull's thickness, or the planes of a wafer would no longer close it in.
const FLATNESS_IN_THICKNESS: f64 = 1.0 / 32.0;

/// One more triangle can tilt the plane of a face of fewer than this many, so all its corners are checked again.
const MAX_RECHECKED: usize = 32;

/// A site's place on the rim of the latest face to have it for a corner.
#[derive(Clone, Copy)]
struct RimNode {
    face: u32,
    before: u32,
    after: u32,
}

/// Faces in the making. Each is at all times a convex polygon, with every vertex on its rim.
struct Merger<'a> {
    surface: &'a Surface<'a>,
    flatness: f64,
    /// For each triangle, its face.
    face_of: Buffer<u32>,
    /// For each site.
    rim: Buffer<RimNode>,
    /// The triangles of the latest face.
    members: Buffer<u32>,
}

/// The faces of a surface. Large triangles start them, since their planes are the surest.
pub fn merge(surface: &Surface, thickness: f64) -> Result<Topology> {
    let mut merger = Merger {
        surface,
        flatness: min(FLATNESS, thickness * FLATNESS_IN_THICKNESS),
        face_of: Buffer::filled(surface.triangles.len(), NONE)?,
        rim: Buffer::filled(surface.sites.len(), RimNode { face: NONE, before: NONE, after: NONE })?,
        members: Buffer::new(),
    };
    // The bits of a positive float are in the order of its value.
    let key = |index: u32, normal: DVec3| u64::from(!(normal.length() as f32).to_bits()) << 32 | u64::from(index);
    let mut largest_first = Buffer::collect(surface.iter().map(|(index, triangle)| key(index, triangle.normal())))?;
    largest_first.sort_unstable();

    let mut topology = Topology::default();
    let mut vertex_of = Buffer::filled(surface.sites.len(), NONE)?;
    for seed in largest_first.iter().map(|&key| key as u32) {
        if merger.face_of[seed as usize] != NONE {
            continue;
        }
        let face = topology.normals.len() as u32;
        topology.normals.push(merger.grow(face, seed)?)?;
        let mut site = surface.triangles[seed as usize].corners[0];
        for _ in 0..merger.members.len() + 2 {
            if vertex_of[site as usize] == NONE {
                vertex_of[site as usize] = topology.vertices.len() as u32;
                topology.vertices.push(*surface.site(site))?;
            }
            topology.corners.push([face, vertex_of[site as usize]])?;
            site = merger.rim[site as usize].after;
        }
    }

    for (index, triangle) in surface.iter() {
        let faces = |beyond: u32| [index, beyond].map(|triangle| merger.face_of[triangle as usize]);
        topology.link_faces.extend(triangle.across.map(faces))?;
        topology.links.extend((0..3).map(|side| triangle.side(side).map(|site| vertex_of[site as usize])))?;
    }
    Ok(topology)
}

impl Merger<'_> {
    /// Spreads a face from one triangle as far as it stays flat and convex. Returns its normal, weighted by area.
    fn grow(&mut self, face: u32, seed: u32) -> Result<DVec3> {
        let surface = self.surface;
        let [a, b, c] = surface.triangles[seed as usize].corners;
        for [before, site, after] in [[a, b, c], [b, c, a], [c, a, b]] {
            self.rim[site as usize] = RimNode { face, before, after };
        }
        self.face_of[seed as usize] = face;
        self.members.clear();
        self.members.push(seed)?;
        let mut normal = surface.triangles[seed as usize].normal();
        let mut corner_sum = surface.site(a).place() + surface.site(b).place() + surface.site(c).place();

        let mut done = 0;
        while let Some(&member) = self.members.get(done) {
            let triangle = &surface.triangles[member as usize];
            for (side, beyond) in triangle.across.into_iter().enumerate() {
                let ([before, after], new) = (triangle.side(side), surface.opposite(triangle, side));
                if self.face_of[beyond as usize] != NONE || self.rim[new as usize].face == face {
                    continue;
                }
                let height = normal.dot(surface.site(new).place() - corner_sum / (self.members.len() + 2) as f64);
                let joined = normal + surface.triangles[beyond as usize].normal();
                if height.abs() <= self.flatness * normal.length()
                    && self.stays_convex([before, new, after], normal)
                    && self.stays_flat(before, new, joined)
                {
                    self.rim[new as usize] = RimNode { face, before, after };
                    (self.rim[before as usize].after, self.rim[after as usize].before) = (new, new);
                    self.face_of[beyond as usize] = face;
                    self.members.push(beyond)?;
                    normal = joined;
                    corner_sum += surface.site(new).place();
                }
            }
            done += 1;
        }
        Ok(normal)
    }

    /// Whether the rim, which has the corner `start`, and `new` are all near one plane that has this normal.
    fn stays_flat(&self, start: u32, new: u32, normal: DVec3) -> bool {
        let count = if self.members.len() < MAX_RECHECKED { self.members.len() + 2 } else { 0 };
        let rim = core::iter::successors(Some(start), |&site| Some(self.rim[site as usize].after)).take(count);
        let heights = rim.map(|site| normal.dot(self.surface.site(site).place() - self.surface.site(new).place()));
        let (low, high) = heights.fold((0.0, 0.0), |(low, high), height| (min(height, low), max(height, high)));
        high - low <= 2.0 * self.flatness * normal.length()
    }

    /// Whether the rim still turns left throughout when `new` comes between two of its corners.
    fn stays_convex(&self, [before, new, after]: [u32; 3], normal: DVec3) -> bool {
        let path = [self.rim[before as usize].before, before, new, after, self.rim[after as usize].after];
        let path = path.map(|site| self.surface.site(site));
        path.windows(3).all(|turn| rounded(turn[0].normal(turn[1], turn[2])).dot(normal) > 0.0)
    }
}
