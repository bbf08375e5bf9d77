//! The depth of two cores that overlap, by Gino van den Bergen's expanding polytope algorithm (2001).
//!
//! A polytope grows inside the Minkowski difference, always at its face nearest the origin, until that face lies on
//! the difference's surface.

use core::hint::select_unpredictable;

use arrayvec::ArrayVec;
use glam::DVec3;

use super::minkowski::{ClosestPoints, MinkowskiDifference};
use super::point::direction_and_length;
use super::simplex::{Simplex, SupportPoint, weights, witness};
use crate::lock::{Mutex, Pool};
use crate::math::{max, min};

/// As many as a word has bits. Only round shapes that are nearly concentric need more, and any way out suits those.
const MAX_VERTICES: usize = 64;

/// A closed surface of triangles has fewer than two for each vertex.
const MAX_FACES: usize = 2 * MAX_VERTICES;

/// A vertex is in a face's plane when it is within this share of the pair's rounding: far below anything that is
/// reported, and far above the error of double precision.
const COPLANAR: f64 = 1e-4;

/// A ray that meets a face at a smaller sine runs along it, and where they meet is noise.
const EDGE_ON: f64 = 1e-9;

/// Each round of [`Polytope::refine`] shortens the way out. On a cone the first does nearly all of that.
const REFINEMENTS: usize = 4;

#[derive(Clone, Copy)]
struct Facet {
    normal: DVec3,
    /// From the origin to the plane. It is slightly negative when the cores barely touch.
    distance: f64,
    /// Anticlockwise seen from outside.
    corners: [u8; 3],
}

impl Facet {
    #[inline(always)]
    fn height_of(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    fn borders(&self, other: &Self) -> bool {
        self.corners.iter().filter(|corner| other.corners.contains(corner)).count() >= 2
    }
}

struct Polytope {
    vertices: ArrayVec<SupportPoint, MAX_VERTICES>,
    faces: ArrayVec<Facet, MAX_FACES>,
    /// Bit `b` of word `a` is set once the face with an edge from vertex `a` to vertex `b` is gone.
    gone: [u64; MAX_VERTICES],
}

/// A polytope would take a third of the stack that a call may use.
static POLYTOPES: Pool<Polytope> = Pool(
    [const {
        Mutex::new(Polytope { vertices: ArrayVec::new_const(), faces: ArrayVec::new_const(), gone: [0; MAX_VERTICES] })
    }; _],
);

/// The shortest way out, given a simplex that holds the origin, to within rounding, and any unit vector. The simplex
/// becomes the triangle that the way out passes through, if one is found.
pub fn penetration(pair: &MinkowskiDifference, simplex: &mut Simplex, guess: DVec3) -> ClosestPoints {
    // When the cores barely miss, the origin is under none of the polytope's faces, but the simplex is beside it.
    let beside = simplex.witness();
    let found = expand(&mut POLYTOPES.take(), pair, simplex, guess);
    ClosestPoints { first: beside.filter(|_| found.distance >= 0.0).unwrap_or(found.first), ..found }
}

#[inline(always)]
fn expand(polytope: &mut Polytope, pair: &MinkowskiDifference, simplex: &mut Simplex, guess: DVec3) -> ClosestPoints {
    polytope.vertices.clear();
    polytope.faces.clear();
    polytope.gone.fill(0);
    polytope.vertices.extend(simplex.vertices().iter().copied());
    if let Some(touch) = polytope.seed(pair, guess) {
        return touch;
    }
    let (mut best, mut least) = (guess, f64::INFINITY);
    while let Some(face) = polytope.nearest_face() {
        let vertex = pair.support(face.normal);
        let overlap = vertex.at.dot(face.normal);
        if overlap - face.distance <= pair.tolerance + pair.depth_tolerance * face.distance {
            let portal = polytope.portal(&face);
            *simplex = Simplex::of(portal, 3);
            let first = witness(portal, face.normal);
            return ClosestPoints { normal: face.normal, distance: -face.distance, first, ids: Some(vertex.ids) };
        }
        if overlap < least {
            (best, least) = (face.normal, overlap);
        }
        if polytope.expand(vertex, pair.rounding).is_none() {
            break;
        }
    }
    polytope.refine(pair, best)
}

impl Polytope {
    /// Makes the first faces. If the difference proves to end at the origin, returns that touch.
    #[inline(always)]
    fn seed(&mut self, pair: &MinkowskiDifference, guess: DVec3) -> Option<ClosestPoints> {
        while self.vertices.len() < 3 {
            let (from, to) = (self.vertices[0], self.vertices[self.vertices.len() - 1]);
            let (along, length) = direction_and_length(to.at - from.at, guess);
            let normal = if length > 0.0 { along.any_orthonormal_vector() } else { guess };
            let vertex = pair.support(normal);
            if (vertex.at - from.at).dot(normal) <= pair.rounding {
                let share = if length > 0.0 { -from.at.dot(along) / length } else { 0.0 };
                return Some(ClosestPoints {
                    normal,
                    distance: -vertex.at.dot(normal),
                    first: from.first.lerp(to.first, share),
                    ids: Some(vertex.ids),
                });
            }
            self.vertices.push(vertex);
        }
        if let [a, b, c, d] = self.vertices.as_mut_slice() {
            if (b.at - a.at).cross(c.at - a.at).dot(d.at - a.at) > 0.0 {
                core::mem::swap(a, b);
            }
            for corners in [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]] {
                self.faces.push(self.face(corners));
            }
        } else {
            // Two faces back to back are a closed surface too.
            self.faces.extend([self.face([0, 1, 2]), self.face([1, 0, 2])]);
        }
        None
    }

    #[inline(always)]
    fn corners(&self, corners: [u8; 3]) -> [SupportPoint; 3] {
        let vertex = |k: usize| self.vertices[usize::from(corners[k])];
        [vertex(0), vertex(1), vertex(2)]
    }

    #[inline(always)]
    fn positions(&self, corners: [u8; 3]) -> [DVec3; 3] {
        let [a, b, c] = self.corners(corners);
        [a.at, b.at, c.at]
    }

    /// One that has no area is never the nearest, and no vertex sees it.
    #[inline(always)]
    fn face(&self, corners: [u8; 3]) -> Facet {
        let [a, b, c] = self.positions(corners);
        let (normal, area) = direction_and_length((b - a).cross(c - a), DVec3::ZERO);
        Facet { normal, distance: if area > 0.0 { normal.dot(a) } else { f64::INFINITY }, corners }
    }

    #[inline(always)]
    fn nearest_face(&self) -> Option<Facet> {
        let (mut nearest, mut least) = (usize::MAX, f64::INFINITY);
        for (index, face) in self.faces.iter().enumerate() {
            nearest = select_unpredictable(face.distance < least, index, nearest);
            least = min(face.distance, least);
        }
        self.faces.get(nearest).copied()
    }

    /// Replaces the faces that `vertex` sees by a fan from it to their horizon. `None` when there is no more room.
    #[inline(always)]
    fn expand(&mut self, vertex: SupportPoint, rounding: f64) -> Option<()> {
        let new = self.vertices.len() as u8;
        self.vertices.try_push(vertex).ok()?;

        let (mut seen, mut count) = ([0u8; MAX_FACES], 0);
        for (index, face) in self.faces.iter().enumerate() {
            seen[count % MAX_FACES] = index as u8;
            count += usize::from(face.height_of(vertex.at) > COPLANAR * rounding);
        }
        let is_clearly_seen = |index: u8| self.faces[usize::from(index)].height_of(vertex.at) > rounding;
        if !seen[..count].iter().all(|&index| is_clearly_seen(index)) {
            count = self.keep_connected(&mut seen[..count], &is_clearly_seen);
        }
        let mut removed = ArrayVec::<[u8; 3], MAX_FACES>::new();
        for &index in seen[..count].iter().rev() {
            let [a, b, c] = self.faces.swap_remove(index.into()).corners;
            for (from, to) in [(a, b), (b, c), (c, a)] {
                self.gone[usize::from(from) % MAX_VERTICES] |= 1 << to;
            }
            removed.push([a, b, c]);
        }

        for &[a, b, c] in &removed {
            let ring = [a, b, c, a];
            let stays = |k: usize| u32::from(self.gone[usize::from(ring[k + 1])] >> ring[k] & 1 == 0) << k;
            let mut horizon = stays(0) | stays(1) | stays(2);
            while horizon != 0 {
                let k = horizon.trailing_zeros() as usize;
                self.gone[usize::from(ring[k])] &= !(1 << ring[k + 1]);
                self.faces.try_push(self.face([ring[k], ring[k + 1], new])).ok()?;
                horizon &= horizon - 1;
            }
        }
        Some(())
    }

    /// Keeps, in order, the seen faces that are joined to one that is clearly seen, and returns how many. Of several faces
    /// that share a plane with the vertex, a far one may be seen by rounding, and a fan to its edges would be inside out.
    #[cold]
    fn keep_connected(&self, seen: &mut [u8], is_clearly_seen: &dyn Fn(u8) -> bool) -> usize {
        let (face, mut is_kept) = (|index: u8| &self.faces[usize::from(index)], [false; MAX_FACES]);
        while let Some(&next) = seen.iter().find(|&&index| {
            let joins = |&other: &u8| is_kept[usize::from(other)] && face(other).borders(face(index));
            !is_kept[usize::from(index)] && (is_clearly_seen(index) || seen.iter().any(joins))
        }) {
            is_kept[usize::from(next)] = true;
        }
        let kept = (0..).zip(is_kept).filter(|&(_, is_kept)| is_kept);
        kept.zip(seen).map(|((index, _), place)| *place = index).count()
    }

    /// The least barycentric weight of the point where the ray along `direction` meets a face. Negative for a miss.
    #[inline(always)]
    fn clearance(&self, face: &Facet, direction: DVec3) -> f64 {
        let weights = weights(self.positions(face.corners), direction);
        let sum = weights.element_sum();
        let is_met = sum > 0.0 && face.normal.dot(direction) > EDGE_ON;
        if is_met { min(min(weights.x, weights.y), weights.z) / sum } else { f64::NEG_INFINITY }
    }

    /// The triangle under the foot of a face's normal: the face itself, or another in its plane.
    #[inline(always)]
    fn portal(&self, face: &Facet) -> [SupportPoint; 3] {
        if self.clearance(face, face.normal) >= 0.0 { self.corners(face.corners) } else { self.pierced(face.normal) }
    }

    /// The triangle through which the ray along `direction` leaves.
    fn pierced(&self, direction: DVec3) -> [SupportPoint; 3] {
        let (mut best, mut most) = ([0, 1, 2], f64::NEG_INFINITY);
        for face in &self.faces {
            let clearance = self.clearance(face, direction);
            if clearance > most {
                (best, most) = (face.corners, clearance);
            }
        }
        self.corners(best)
    }

    /// Improves on `normal` when there is no more room. The surface's own normal where a ray leaves it is a shorter way
    /// out than that ray.
    #[cold]
    fn refine(&self, pair: &MinkowskiDifference, mut normal: DVec3) -> ClosestPoints {
        let overlap = |normal: DVec3| pair.support(normal).at.dot(normal);
        let mut rounds = 0..REFINEMENTS;
        loop {
            let (exit, outward) = exit_along(pair, self.pierced(normal), normal);
            if rounds.next().is_none() || overlap(outward) >= overlap(normal) {
                return exit;
            }
            normal = outward;
        }
    }
}

/// Where the ray along `normal` leaves the difference, and the surface's normal there, from a triangle that it passes
/// through. It is the portal refinement of Gary Snethen's XenoCollide.
fn exit_along(pair: &MinkowskiDifference, mut portal: [SupportPoint; 3], normal: DVec3) -> (ClosestPoints, DVec3) {
    let plane = |[a, b, c]: [SupportPoint; 3]| direction_and_length((b.at - a.at).cross(c.at - a.at), normal).0;
    for _ in 0..MAX_VERTICES {
        let outward = plane(portal);
        let vertex = pair.support(outward);
        let sides = portal.map(|corner| normal.dot(vertex.at.cross(corner.at)));
        let replaced = (0..3).find(|k| sides[(k + 1) % 3] > 0.0 && sides[(k + 2) % 3] <= 0.0);
        match replaced {
            Some(k) if (vertex.at - portal[0].at).dot(outward) > pair.tolerance => portal[k] = vertex,
            _ => break,
        }
    }
    let outward = plane(portal);
    let depth = min(outward.dot(portal[0].at) / outward.dot(normal), pair.support(normal).at.dot(normal));
    (ClosestPoints { normal, distance: -max(depth, 0.0), first: witness(portal, normal), ids: None }, outward)
}
