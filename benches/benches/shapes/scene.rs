//! Seeded pairs of shapes at a chosen distance, and kolari's side of the race.

use std::f32::consts::TAU;
use std::ops::Range;
use std::ptr;

use fastrand::Rng;
use glam::{Quat, Vec3};
use kolari::ffi::*;
use kolari_benches::call;

pub const MARGIN: f32 = 0.02;

/// How many shapes of each of the two kinds the pairs are drawn from.
const VARIETY: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Placing {
    /// Turned and approaching at random.
    Tumbled,
    /// One upright on the other, a little off centre and out of level. Hulls are prisms.
    Stacked,
}

/// A shape that reaches 0.25 to 1 along each axis.
pub struct Solid {
    pub kind: i32,
    pub size: Vec3,
    /// A hull's 16 vertices, or 8 in 2D.
    pub points: Vec<Vec3>,
}

#[derive(Clone, Copy)]
pub struct Body {
    pub solid: usize,
    pub position: [f32; 3],
    /// A quaternion as w, x, y, z, or an angle first.
    pub orientation: [f32; 4],
}

pub type Pair = [Body; 2];

/// The calls of one dimension.
pub trait Ours {
    const AXES: usize;
    type Shape;
    type Manifold: Default;

    fn shape(solid: &Solid) -> Self::Shape;
    fn collide(shapes: [*const Self::Shape; 2], pair: &Pair, manifold: &mut Self::Manifold) -> i32;
    /// The distance and the normal.
    fn distance(shapes: [*const Self::Shape; 2], pair: &Pair) -> (f32, Vec3);
}

pub struct Scene<K: Ours> {
    pub solids: Vec<Solid>,
    shapes: Vec<K::Shape>,
    pub pairs: Vec<Pair>,
}

impl<K: Ours> Scene<K> {
    pub fn new(kinds: [i32; 2], placing: Placing, gaps: Range<f32>, count: usize) -> Self {
        let mut random = Random { source: Rng::with_seed(1), axes: K::AXES };
        let solids: Vec<_> = (0..2 * VARIETY).map(|index| random.solid(kinds[index / VARIETY], placing)).collect();
        let mut scene = Self { shapes: solids.iter().map(K::shape).collect(), solids, pairs: Vec::new() };
        for _ in 0..count {
            let mut pair = [0, VARIETY].map(|start| random.body(start, placing));
            let away = if placing == Placing::Stacked { Vec3::Y + random.point(0.05) } else { random.direction() };
            pair[0].position = (Vec3::from(pair[1].position) + away * 3.0).into();
            let (distance, normal) = scene.distance(&pair);
            pair[0].position = (Vec3::from(pair[0].position) + normal * (random.within(&gaps) - distance)).into();
            scene.pairs.push(pair);
        }
        scene
    }

    #[inline(always)]
    pub fn collide(&self, pair: &Pair, manifold: &mut K::Manifold) -> i32 {
        K::collide([&self.shapes[pair[0].solid], &self.shapes[pair[1].solid]], pair, manifold)
    }

    #[inline(always)]
    pub fn distance(&self, pair: &Pair) -> (f32, Vec3) {
        K::distance([&self.shapes[pair[0].solid], &self.shapes[pair[1].solid]], pair)
    }
}

struct Random {
    source: Rng,
    axes: usize,
}

impl Random {
    fn within(&mut self, range: &Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.source.f32()
    }

    fn point(&mut self, half: f32) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| if axis < self.axes { self.within(&(-half..half)) } else { 0.0 }))
    }

    fn direction(&mut self) -> Vec3 {
        self.point(1.0).normalize()
    }

    fn solid(&mut self, kind: i32, placing: Placing) -> Solid {
        let size = Vec3::from([0; 3].map(|_| self.within(&(0.25..1.0))));
        let octagon = |corner: usize| Quat::from_rotation_z(TAU * (corner as f32 + 0.5) / 8.0) * Vec3::X;
        let count = if kind == KL_HULL { 8 * (self.axes - 1) } else { 0 };
        let point = |index: usize| match (placing, self.axes) {
            (Placing::Tumbled, _) => self.direction() * size,
            (Placing::Stacked, 2) => octagon(index) * size,
            (Placing::Stacked, _) => Vec3::new(octagon(index).x, [-1.0, 1.0][index / 8], octagon(index).y) * size,
        };
        Solid { kind, size, points: (0..count).map(point).collect() }
    }

    fn body(&mut self, start: usize, placing: Placing) -> Body {
        let (angle, tilt) = (self.within(&(-0.5 * TAU..0.5 * TAU)), self.point(0.001));
        let of = |turn: Quat| [turn.w, turn.x, turn.y, turn.z];
        let orientation = match (placing, self.axes) {
            (Placing::Tumbled, 2) => [angle, 0.0, 0.0, 0.0],
            (Placing::Stacked, 2) => [tilt.x, 0.0, 0.0, 0.0],
            (Placing::Tumbled, _) => of(Quat::from_axis_angle(self.direction(), angle)),
            (Placing::Stacked, _) => of(Quat::from_scaled_axis(tilt) * Quat::from_rotation_y(angle)),
        };
        Body { solid: start + self.source.usize(..VARIETY), position: self.point(5.0).into(), orientation }
    }
}

pub struct Kolari3D;

impl Ours for Kolari3D {
    const AXES: usize = 3;
    type Shape = KlShape3D;
    type Manifold = KlManifold3D;

    fn shape(solid: &Solid) -> KlShape3D {
        let mut geometry = ptr::null_mut();
        if solid.kind == KL_HULL {
            let (points, count) = (solid.points.as_ptr().cast(), solid.points.len() as i32);
            assert!(unsafe { call!(klHullCreate3D(&raw mut geometry, points, count)) } >= 0);
        }
        KlShape3D { kind: solid.kind, size: solid.size.into(), geometry, ..Default::default() }
    }

    #[inline(always)]
    fn collide([s1, s2]: [*const KlShape3D; 2], [a, b]: &Pair, manifold: &mut KlManifold3D) -> i32 {
        let (p1, q1, p2, q2) =
            (a.position.as_ptr(), a.orientation.as_ptr(), b.position.as_ptr(), b.orientation.as_ptr());
        unsafe { call!(klCollide3D(s1, p1, q1, s2, p2, q2, MARGIN, &raw mut *manifold, 1)) }
    }

    #[inline(always)]
    fn distance([s1, s2]: [*const KlShape3D; 2], [a, b]: &Pair) -> (f32, Vec3) {
        let (p1, q1, p2, q2) =
            (a.position.as_ptr(), a.orientation.as_ptr(), b.position.as_ptr(), b.orientation.as_ptr());
        let mut found = KlSeparation3D::default();
        unsafe { call!(klDistance3D(s1, p1, q1, s2, p2, q2, &raw mut found)) };
        (found.distance, found.normal.into())
    }
}

pub struct Kolari2D;

impl Ours for Kolari2D {
    const AXES: usize = 2;
    type Shape = KlShape2D;
    type Manifold = KlManifold2D;

    fn shape(solid: &Solid) -> KlShape2D {
        let mut geometry = ptr::null_mut();
        if solid.kind == KL_HULL {
            let points: Vec<_> = solid.points.iter().map(|point| point.truncate()).collect();
            assert!(
                unsafe { call!(klHullCreate2D(&raw mut geometry, points.as_ptr().cast(), points.len() as i32)) } >= 0
            );
        }
        KlShape2D { kind: solid.kind, size: solid.size.truncate().into(), geometry, ..Default::default() }
    }

    #[inline(always)]
    fn collide([s1, s2]: [*const KlShape2D; 2], [a, b]: &Pair, manifold: &mut KlManifold2D) -> i32 {
        let (p1, p2) = (a.position.as_ptr(), b.position.as_ptr());
        unsafe { call!(klCollide2D(s1, p1, a.orientation[0], s2, p2, b.orientation[0], MARGIN, &raw mut *manifold, 1)) }
    }

    #[inline(always)]
    fn distance([s1, s2]: [*const KlShape2D; 2], [a, b]: &Pair) -> (f32, Vec3) {
        let (p1, p2, mut found) = (a.position.as_ptr(), b.position.as_ptr(), KlSeparation2D::default());
        unsafe { call!(klDistance2D(s1, p1, a.orientation[0], s2, p2, b.orientation[0], &raw mut found)) };
        (found.distance, Vec3::new(found.normal[0], found.normal[1], 0.0))
    }
}
