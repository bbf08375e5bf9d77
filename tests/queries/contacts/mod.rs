//! klCollide and klDistance on convex shapes.
//!
//! Across a gap, points on both surfaces and a direction that parts the solids as far prove a distance right. In
//! overlap they prove that the depth is enough, and a search over directions looks for a shorter way out.

mod bad_input;
mod extremes;
mod properties;
mod reported;
mod resting;

use glam::DVec3;
use kolari::ffi::*;

use crate::solid::{Solid, floats, vector};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub first: DVec3,
    pub second: DVec3,
    pub depth: f64,
    pub id: u32,
}

/// A manifold, or a separation as a manifold of one point.
#[derive(Clone, Debug, PartialEq)]
pub struct Contact {
    pub normal: DVec3,
    pub points: Vec<Point>,
}

fn point(first: &[f32], second: &[f32], depth: f32, id: u32) -> Point {
    Point { first: vector(first), second: vector(second), depth: depth.into(), id }
}

pub fn collide(a: &Solid, b: &Solid, margin: f64) -> Option<Contact> {
    let ([p1, p2], q1, q2) = ([a.position, b.position].map(floats), &a.orientation, &b.orientation);
    let (p1, p2, margin) = (p1.as_ptr(), p2.as_ptr(), margin as f32);
    let (status, normal, count, mut points): (_, _, _, Vec<_>) = if a.axes == 2 {
        let mut m = KlManifold2D::default();
        let status = unsafe { klCollide2D(&a.shape2(), p1, q1[0], &b.shape2(), p2, q2[0], margin, &mut m, 1) };
        assert!(status < 1 || (m.child, m.triangle) == ([-1; 2], [-1; 2]));
        (status, vector(&m.normal), m.count, m.points.map(|p| point(&p.p1, &p.p2, p.depth, p.id)).into())
    } else {
        let (mut m, q1, q2) = (KlManifold3D::default(), q1.as_ptr(), q2.as_ptr());
        let status = unsafe { klCollide3D(&a.shape3(), p1, q1, &b.shape3(), p2, q2, margin, &mut m, 1) };
        assert!(status < 1 || (m.child, m.triangle) == ([-1; 2], [-1; 2]));
        (status, vector(&m.normal), m.count, m.points.map(|p| point(&p.p1, &p.p2, p.depth, p.id)).into())
    };
    assert_eq!(status, i32::from(count > 0));
    let unused = points.split_off(count as usize);
    assert!(unused.iter().all(|unused| *unused == point(&[], &[], 0.0, 0)), "{unused:?}");
    (status == 1).then_some(Contact { normal, points })
}

pub fn separation(a: &Solid, b: &Solid) -> Contact {
    let ([p1, p2], q1, q2) = ([a.position, b.position].map(floats), &a.orientation, &b.orientation);
    let (p1, p2) = (p1.as_ptr(), p2.as_ptr());
    let (status, normal, point) = if a.axes == 2 {
        let mut s = KlSeparation2D::default();
        let status = unsafe { klDistance2D(&a.shape2(), p1, q1[0], &b.shape2(), p2, q2[0], &mut s) };
        (status, vector(&s.normal), point(&s.p1, &s.p2, -s.distance, 0))
    } else {
        let mut s = KlSeparation3D::default();
        let status = unsafe { klDistance3D(&a.shape3(), p1, q1.as_ptr(), &b.shape3(), p2, q2.as_ptr(), &mut s) };
        (status, vector(&s.normal), point(&s.p1, &s.p2, -s.distance, 0))
    };
    assert_eq!(status, i32::from(point.depth < 0.0), "{a:?}\n{b:?}");
    Contact { normal, points: vec![point] }
}

impl Contact {
    pub fn depth(&self) -> f64 {
        self.points.iter().map(|point| point.depth).fold(f64::MIN, f64::max)
    }

    pub fn ids(&self) -> Vec<u32> {
        let mut ids: Vec<_> = self.points.iter().map(|point| point.id).collect();
        ids.sort_unstable();
        ids
    }

    /// How far the points spread along a unit vector.
    pub fn span(&self, direction: DVec3) -> f64 {
        let most = |direction| self.points.iter().map(|point| point.first.dot(direction)).fold(f64::MIN, f64::max);
        most(direction) + most(-direction)
    }

    /// Checks what holds of every contact. Lengths may be out by `slack`, and the depth by a `share` of itself too.
    #[track_caller]
    pub fn check(&self, a: &Solid, b: &Solid, slack: f64, share: f64) {
        let require = |holds: bool, what: &str| assert!(holds, "{what}\n{self:?}\n{}\n{}", show(a), show(b));
        require((self.normal.length() - 1.0).abs() < 1e-5, "the normal has unit length");
        require(self.ids().windows(2).all(|pair| pair[0] != pair[1]), "the ids differ");
        let allowed = slack + share * self.depth().abs();
        for point in &self.points {
            require(a.level(point.first).abs() <= allowed, "a point is on the first surface");
            require(b.level(point.second).abs() <= allowed, "a point is on the second surface");
            require(
                (point.second - point.first).distance(self.normal * point.depth) <= slack,
                "a pair spans its depth",
            );
        }
        let overlap = -a.gap_along(b, self.normal.normalize());
        // The oracle's plane is a wide disc, whose rim magnifies the rounding of the normal.
        let allowed = allowed * if a.kind == KL_PLANE || b.kind == KL_PLANE { 10.0 } else { 1.0 };
        require((overlap - self.depth()).abs() <= allowed, &format!("the depth is the overlap, {overlap}"));
    }
}

/// A solid, without the planes of its hull.
fn show(solid: &Solid) -> String {
    let mut bare = solid.clone();
    bare.cloud = None;
    format!("{bare:?} {:?}", solid.cloud.as_ref().map(|cloud| &cloud.points))
}
