//! Manifolds as C sees them.

use libc::{c_int, c_uint};

use crate::contact::{Manifold, Point};
use crate::ffi::boundary::SetManifold;
use crate::math::{D2, D3, Vec2, Vec3};

/// One point of a contact. p2 - p1 is depth times the manifold's normal.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlPoint3D {
    /// On the surface of the first shape, in the world.
    pub p1: [f32; 3],
    /// On the surface of the second shape, in the world.
    pub p2: [f32; 3],
    /// Positive in overlap, negative across a gap.
    pub depth: f32,
    /// Unique in its manifold, and the same from call to call while the same features touch.
    pub id: c_uint,
}

/// The contact of two convex shapes, or of a convex part of each: one normal, and enough points to rest on.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlManifold3D {
    /// Of unit length, from the second shape to the first.
    pub normal: [f32; 3],
    /// How many of the points are in use. The others are zero.
    pub count: c_int,
    /// For each shape, the child that touches if it is a compound, else -1.
    pub child: [c_int; 2],
    /// For each shape, the triangle that touches if it is a mesh, else -1.
    pub triangle: [c_int; 2],
    /// In no particular order.
    pub points: [KlPoint3D; 4],
}

/// The 2D twin of KlPoint3D.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlPoint2D {
    pub p1: [f32; 2],
    pub p2: [f32; 2],
    pub depth: f32,
    pub id: c_uint,
}

/// The 2D twin of KlManifold3D. triangle names a mesh's segment.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlManifold2D {
    pub normal: [f32; 2],
    pub count: c_int,
    pub child: [c_int; 2],
    pub triangle: [c_int; 2],
    pub points: [KlPoint2D; 2],
}

impl SetManifold<D3> for KlManifold3D {
    #[inline(always)]
    fn set(&mut self, found: &Manifold<D3>, origin: Vec3) {
        (self.normal, self.count) = (found.normal.into(), found.count as c_int);
        (self.child, self.triangle) = (found.child.map(u32::cast_signed), found.triangle.map(u32::cast_signed));
        for (out, &Point { first, second, depth, id }) in self.points.iter_mut().zip(found.points()) {
            *out = KlPoint3D { p1: (first + origin).into(), p2: (second + origin).into(), depth, id };
        }
    }
}

impl SetManifold<D2> for KlManifold2D {
    #[inline(always)]
    fn set(&mut self, found: &Manifold<D2>, origin: Vec2) {
        (self.normal, self.count) = (found.normal.into(), found.count as c_int);
        (self.child, self.triangle) = (found.child.map(u32::cast_signed), found.triangle.map(u32::cast_signed));
        for (out, &Point { first, second, depth, id }) in self.points.iter_mut().zip(found.points()) {
            *out = KlPoint2D { p1: (first + origin).into(), p2: (second + origin).into(), depth, id };
        }
    }
}

impl From<&Manifold<D3>> for KlManifold3D {
    #[inline(always)]
    fn from(found: &Manifold<D3>) -> Self {
        let mut manifold = Self::default();
        manifold.set(found, Vec3::ZERO);
        manifold
    }
}

impl From<&Manifold<D2>> for KlManifold2D {
    #[inline(always)]
    fn from(found: &Manifold<D2>) -> Self {
        let mut manifold = Self::default();
        manifold.set(found, Vec2::ZERO);
        manifold
    }
}
