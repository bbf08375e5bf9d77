//! The supporting face of a shape along a direction, in the shape's frame: a polygon, a disc or a line.

use arrayvec::ArrayVec;
use glam::Vec3Swizzles;

use super::quad::QuadFace;
use crate::collision::Convex;
use crate::collision::tolerance::FLAT_WIDTH;
use crate::math::{D3, Vec2, Vec3, Vector, max};
use crate::shape::Hull;

/// As many as a word has bits. A face with more is thinned out, which trims half a percent off a round one.
pub const MAX_CORNERS: usize = 32;

/// A disc that leans by less than this keeps its spokes still. The deepest is then within slack of the rim's depth.
const LEVEL: f32 = 3e-4;

/// A face whose normal has this cosine with the contact's is the one that touches, with no need to look at edges.
pub const FACE_CONTACT_COSINE: f32 = 0.9999;

/// A face whose normal has less than this cosine with the contact's is seen edge on, and only its edge can touch.
pub const EDGE_ON: f32 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub enum FaceKind {
    /// Between two corners. A round side is nearly flat for `width` each way.
    Line { width: f32 },
    /// Within corners that run anticlockwise about the normal.
    Polygon,
    /// About the anchor. Its corners are the ends of four spokes.
    Disc { radius: f32 },
}

pub struct SupportFace {
    pub kind: FaceKind,
    /// Each with the index of its vertex or spoke.
    pub corners: ArrayVec<(Vec3, u32), MAX_CORNERS>,
    /// The unit normal of a polygon or disc. Zero for a polygon that has no area.
    pub normal: Vec3,
    /// A point in its plane.
    pub anchor: Vec3,
}

/// The direction and length of the part of a unit vector that is square to y.
#[inline(always)]
fn radial(direction: Vec3) -> (Vec2, f32) {
    direction.xz().direction_and_length().unwrap_or((Vec2::X, 0.0))
}

#[inline(always)]
fn at_height(across: Vec2, y: f32) -> Vec3 {
    Vec3::new(across.x, y, across.y)
}

impl SupportFace {
    /// One that has no corners yet. It is filled in place, because it is large.
    #[inline(always)]
    pub fn new() -> Self {
        Self { kind: FaceKind::Polygon, corners: ArrayVec::new(), normal: Vec3::ZERO, anchor: Vec3::ZERO }
    }

    /// Makes this the part of `shape` that faces the unit vector `toward`. A ball or plane has none.
    pub fn find(&mut self, shape: &Convex<D3>, toward: Vec3) {
        self.corners.clear();
        match *shape {
            Convex::Ball { .. } | Convex::Plane => {}
            Convex::Box { half } => self.quad(&QuadFace::of_box(half, toward)),
            Convex::Cylinder { radius, half_height } if toward.y * toward.y > 0.5 => {
                self.disc(radius, half_height.copysign(toward.y), radial(toward));
            }
            Convex::Capsule { radius, half_height } | Convex::Cylinder { radius, half_height } => {
                let outward = radial(toward).0 * radius;
                self.line(at_height(outward, -half_height), at_height(outward, half_height), FLAT_WIDTH * radius);
            }
            Convex::Cone { radius, half_height } => {
                let (outward, lean) = radial(toward);
                let slant =
                    Vec2::new(2.0 * half_height, radius).direction_and_length().map_or(Vec2::X, |(unit, _)| unit);
                if -toward.y > max(slant.dot(Vec2::new(lean, toward.y)), EDGE_ON) {
                    self.disc(radius, -half_height, (outward, lean));
                } else {
                    self.line(at_height(outward * radius, -half_height), Vec3::Y * half_height, 0.0);
                }
            }
            Convex::Hull(hull) => self.hull_face(hull, hull.support_index(toward), toward),
            Convex::Triangle(corners) => self.quad(&QuadFace::of_triangle(corners)),
        }
    }

    #[inline(always)]
    fn line(&mut self, from: Vec3, to: Vec3, width: f32) {
        self.kind = FaceKind::Line { width };
        self.corners.push((from, 0));
        self.corners.push((to, 1));
    }

    #[inline(always)]
    fn quad(&mut self, face: &QuadFace) {
        self.corners.extend((0..face.count).map(|k| (face.corners[k], face.vertices[k])));
        (self.normal, self.anchor) = (face.normal, face.corners[0]);
    }

    /// The spokes turn, by up to an eighth of a circle, so that one ends at the deepest point of the rim.
    #[inline(always)]
    fn disc(&mut self, radius: f32, height: f32, (deepest, lean): (Vec2, f32)) {
        let turned = if deepest.y.abs() > deepest.x.abs() { deepest.perp() } else { deepest };
        let start = if lean > LEVEL { turned * radius.copysign(turned.x) } else { Vec2::X * radius };
        (self.kind, self.normal, self.anchor) = (FaceKind::Disc { radius }, Vec3::Y, Vec3::Y * height);
        let first = if height > 0.0 { 6 } else { 2 };
        self.corners.push((at_height(start, height), first));
        self.corners.push((at_height(start.perp(), height), first + 1));
        self.corners.push((at_height(-start, height), first + 2));
        self.corners.push((at_height(-start.perp(), height), first + 3));
    }

    /// `top` is the vertex that is furthest along `toward`.
    pub fn hull_face(&mut self, hull: &Hull<D3>, top: usize, toward: Vec3) {
        let face = hull.support_face(top, toward);
        let (corners, vertices) = (hull.corners(face), hull.vertices());
        let mut push = |vertex: u32| self.corners.push((vertices[vertex as usize], vertex));
        if corners.len() <= MAX_CORNERS {
            corners.iter().copied().for_each(push);
        } else {
            (0..MAX_CORNERS).for_each(|index| push(corners[index * corners.len() / MAX_CORNERS]));
        }
        (self.normal, self.anchor) = (hull.faces()[face].normal, self.corners[0].0);
    }
}
