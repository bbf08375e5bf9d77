//! Rotations and inertias in lanes, and the lane types of each dimension.

use core::ops::{IndexMut, Mul};

use glam::Mat3;

use super::{Lanes, Linear, Record, Vec2s, Vec3s, record};
use crate::math::{Complex, D2, D3, Dimension, Quaternion};

/// What [`Dimension`] is to single values, this is to lanes. With one lane, the types convert to and from each other.
pub trait Space: Dimension<Vector: From<Self::Vectors<f32>>, Spin: From<Self::Spins<f32>>> {
    /// A vector in each lane.
    type Vectors<F: Lanes>: Linear<F> + From<Self::Vector>;
    /// A spin in each lane.
    type Spins<F: Lanes>: Linear<F>;
    /// A rotation in each lane.
    type Rotations<F: Lanes>: Record<Number = F> + Mul<Output = Self::Rotations<F>>;
    /// An inertia, or its inverse, in each lane.
    type Inertias<F: Lanes>: Record<Number = F>;
    /// An array of [`Self::POINTS`] records.
    type PerPoint<R: Record>: Record<Number = R::Number> + IndexMut<usize, Output = R>;

    /// The most points that a contact needs to rest on.
    const POINTS: usize;

    /// A spin as one lane.
    fn spins(spin: Self::Spin) -> Self::Spins<f32>;

    /// A rotation as one lane.
    fn rotations(rotation: Self::Rotation) -> Self::Rotations<f32>;

    /// One lane as a rotation.
    fn single_rotation(rotation: Self::Rotations<f32>) -> Self::Rotation;

    /// An inertia as one lane.
    fn inertias(inertia: Self::Inertia) -> Self::Inertias<f32>;

    /// `arm` × `force`.
    fn moments<F: Lanes>(arm: Self::Vectors<F>, force: Self::Vectors<F>) -> Self::Spins<F>;

    /// `spin` × `arm`.
    fn swings<F: Lanes>(spin: Self::Spins<F>, arm: Self::Vectors<F>) -> Self::Vectors<F>;

    /// Takes vectors from turned frames to the outer one.
    fn turned<F: Lanes>(rotation: Self::Rotations<F>, vector: Self::Vectors<F>) -> Self::Vectors<F>;

    /// Takes vectors from the outer frame to turned ones.
    fn unturned<F: Lanes>(rotation: Self::Rotations<F>, vector: Self::Vectors<F>) -> Self::Vectors<F>;

    /// How far turned boxes with these half extents reach along each outer axis.
    fn reaches<F: Lanes>(rotation: Self::Rotations<F>, half: Self::Vectors<F>) -> Self::Vectors<F>;

    /// Takes inertias from turned frames to the outer one.
    fn turned_inertias<F: Lanes>(rotation: Self::Rotations<F>, inertia: Self::Inertias<F>) -> Self::Inertias<F>;

    /// `inertia` × `spin`.
    fn weighed<F: Lanes>(inertia: Self::Inertias<F>, spin: Self::Spins<F>) -> Self::Spins<F>;
}

record! {
    /// A rotation of the plane in each lane.
    pub struct Complexes<F> {
        /// The cosine of the angle.
        pub cos: F,
        /// The sine of the angle.
        pub sin: F,
    }
}

impl<F: Lanes> Complexes<F> {
    /// The turn that undoes this one.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { cos: self.cos, sin: -self.sin }
    }
}

impl<F: Lanes> Mul for Complexes<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let Vec2s { x: cos, y: sin } = D2::turned(self, Vec2s { x: other.cos, y: other.sin });
        Self { cos, sin }
    }
}

record! {
    /// A quaternion in each lane.
    pub struct Quaternions<F> {
        /// The scalar part.
        pub w: F,
        /// The vector part.
        pub v: Vec3s<F>,
    }
}

impl<F: Lanes> Quaternions<F> {
    /// The turn that undoes this one.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { w: self.w, v: -self.v }
    }

    /// The square of the length.
    #[inline(always)]
    pub fn length_squared(self) -> F {
        (self.w * self.w + self.v.x * self.v.x) + (self.v.y * self.v.y + self.v.z * self.v.z)
    }

    /// The same rotation at unit length. The square of the length must be a normal float.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        let scale = F::splat(1.0) / self.length_squared().sqrt();
        Self { w: self.w * scale, v: self.v * scale }
    }

    /// The turned axes, seen from the outer frame.
    #[inline(always)]
    pub fn axes(self) -> [Vec3s<F>; 3] {
        let Self { w, v: Vec3s { x, y, z } } = self;
        let (one, x2, y2, z2) = (F::splat(1.0), x + x, y + y, z + z);
        [
            Vec3s { x: one - (y * y2 + z * z2), y: x * y2 + w * z2, z: x * z2 - w * y2 },
            Vec3s { x: x * y2 - w * z2, y: one - (x * x2 + z * z2), z: y * z2 + w * x2 },
            Vec3s { x: x * z2 + w * y2, y: y * z2 - w * x2, z: one - (x * x2 + y * y2) },
        ]
    }
}

impl<F: Lanes> Mul for Quaternions<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            w: self.w * other.w - self.v.dot(other.v),
            v: other.v * self.w + self.v * other.w + self.v.cross(other.v),
        }
    }
}

record! {
    /// A symmetric 3 × 3 matrix in each lane.
    pub struct Symmetric<F> {
        /// The elements xx, yy and zz.
        pub diagonal: Vec3s<F>,
        /// The elements yz, zx and xy.
        pub across: Vec3s<F>,
    }
}

impl Space for D2 {
    type Vectors<F: Lanes> = Vec2s<F>;
    type Spins<F: Lanes> = F;
    type Rotations<F: Lanes> = Complexes<F>;
    type Inertias<F: Lanes> = F;
    type PerPoint<R: Record> = [R; 2];

    const POINTS: usize = 2;

    #[inline(always)]
    fn spins(spin: f32) -> f32 {
        spin
    }

    #[inline(always)]
    fn rotations(Complex { cos, sin }: Complex) -> Complexes {
        Complexes { cos, sin }
    }

    #[inline(always)]
    fn single_rotation(Complexes { cos, sin }: Complexes) -> Complex {
        Complex { cos, sin }
    }

    #[inline(always)]
    fn inertias(inertia: f32) -> f32 {
        inertia
    }

    #[inline(always)]
    fn moments<F: Lanes>(arm: Vec2s<F>, force: Vec2s<F>) -> F {
        arm.cross(force)
    }

    #[inline(always)]
    fn swings<F: Lanes>(spin: F, arm: Vec2s<F>) -> Vec2s<F> {
        arm.perp() * spin
    }

    #[inline(always)]
    fn turned<F: Lanes>(rotation: Complexes<F>, vector: Vec2s<F>) -> Vec2s<F> {
        vector * rotation.cos + vector.perp() * rotation.sin
    }

    #[inline(always)]
    fn unturned<F: Lanes>(rotation: Complexes<F>, vector: Vec2s<F>) -> Vec2s<F> {
        Self::turned(rotation.inverse(), vector)
    }

    #[inline(always)]
    fn reaches<F: Lanes>(rotation: Complexes<F>, half: Vec2s<F>) -> Vec2s<F> {
        half * rotation.cos.abs() + Vec2s { x: half.y, y: half.x } * rotation.sin.abs()
    }

    #[inline(always)]
    fn turned_inertias<F: Lanes>(_: Complexes<F>, inertia: F) -> F {
        inertia
    }

    #[inline(always)]
    fn weighed<F: Lanes>(inertia: F, spin: F) -> F {
        inertia * spin
    }
}

impl Space for D3 {
    type Vectors<F: Lanes> = Vec3s<F>;
    type Spins<F: Lanes> = Vec3s<F>;
    type Rotations<F: Lanes> = Quaternions<F>;
    type Inertias<F: Lanes> = Symmetric<F>;
    type PerPoint<R: Record> = [R; 4];

    const POINTS: usize = 4;

    #[inline(always)]
    fn spins(spin: Self::Spin) -> Vec3s {
        spin.into()
    }

    #[inline(always)]
    fn rotations(Quaternion { w, v }: Quaternion) -> Quaternions {
        Quaternions { w, v: v.into() }
    }

    #[inline(always)]
    fn single_rotation(Quaternions { w, v }: Quaternions) -> Quaternion {
        Quaternion { w, v: v.into() }
    }

    #[inline(always)]
    fn inertias(Mat3 { x_axis: a, y_axis: b, z_axis: c }: Mat3) -> Symmetric {
        let across = Vec3s { x: b.z + c.y, y: c.x + a.z, z: a.y + b.x } * 0.5;
        Symmetric { diagonal: Vec3s { x: a.x, y: b.y, z: c.z }, across }
    }

    #[inline(always)]
    fn moments<F: Lanes>(arm: Vec3s<F>, force: Vec3s<F>) -> Vec3s<F> {
        arm.cross(force)
    }

    #[inline(always)]
    fn swings<F: Lanes>(spin: Vec3s<F>, arm: Vec3s<F>) -> Vec3s<F> {
        spin.cross(arm)
    }

    #[inline(always)]
    fn turned<F: Lanes>(rotation: Quaternions<F>, vector: Vec3s<F>) -> Vec3s<F> {
        let twice = rotation.v.cross(vector + vector);
        vector + twice * rotation.w + rotation.v.cross(twice)
    }

    #[inline(always)]
    fn unturned<F: Lanes>(rotation: Quaternions<F>, vector: Vec3s<F>) -> Vec3s<F> {
        Self::turned(rotation.inverse(), vector)
    }

    #[inline(always)]
    fn reaches<F: Lanes>(rotation: Quaternions<F>, half: Vec3s<F>) -> Vec3s<F> {
        let [x, y, z] = rotation.axes();
        x.map(F::abs) * half.x + y.map(F::abs) * half.y + z.map(F::abs) * half.z
    }

    #[inline(always)]
    fn turned_inertias<F: Lanes>(rotation: Quaternions<F>, inertia: Symmetric<F>) -> Symmetric<F> {
        let [x, y, z] = rotation.inverse().axes();
        let (a, b, c) = (Self::weighed(inertia, x), Self::weighed(inertia, y), Self::weighed(inertia, z));
        Symmetric {
            diagonal: Vec3s { x: x.dot(a), y: y.dot(b), z: z.dot(c) },
            across: Vec3s { x: y.dot(c), y: z.dot(a), z: x.dot(b) },
        }
    }

    #[inline(always)]
    fn weighed<F: Lanes>(Symmetric { diagonal: d, across: a }: Symmetric<F>, Vec3s { x, y, z }: Vec3s<F>) -> Vec3s<F> {
        Vec3s { x: d.x * x + a.z * y + a.y * z, y: a.z * x + d.y * y + a.x * z, z: a.y * x + a.x * y + d.z * z }
    }
}
