//! Three dimensions.

use core::fmt::Debug;

use glam::{DVec3, Mat3, Vec3};

use super::{Dimension, Linear, Quaternion, Quaternions, Symmetric, Vec3s};
use crate::error::{Error, Result, require};
use crate::simd::{Lanes, Record};

/// Space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct D3;

impl Dimension for D3 {
    type Vector = Vec3;
    type Rotation = Quaternion;
    type Orientation = Quaternion;
    type Spin = Vec3;
    type Inertia = Mat3;
    type PerAxis<T: Copy + Debug> = [T; 3];

    const NO_INERTIA: Mat3 = Mat3::ZERO;

    #[inline(always)]
    fn per_axis<T: Copy + Debug>(item: impl FnMut(usize) -> T) -> [T; 3] {
        core::array::from_fn(item)
    }

    #[inline(always)]
    fn rotation(quaternion: Quaternion) -> Result<Quaternion> {
        require(quaternion.is_ordinary() || quaternion.is_sound(), Error::NotFinite)?;
        quaternion.normalized().ok_or(Error::Range)
    }

    #[inline(always)]
    fn is_ordinary(quaternion: Quaternion) -> bool {
        quaternion.is_ordinary()
    }

    #[inline(always)]
    fn rotation_pair([first, second]: [Quaternion; 2]) -> [Quaternion; 2] {
        [first.normalized().unwrap_or(first), second.normalized().unwrap_or(second)]
    }

    fn inverse_inertia(inertia: Mat3, scale: f32) -> Mat3 {
        (inertia.as_dmat3().inverse() * f64::from(scale)).as_mat3()
    }

    #[inline(always)]
    fn turn(spin: Vec3) -> Quaternion {
        Quaternion::from_scaled_axis(spin)
    }

    #[inline(always)]
    fn swing(spin: Vec3, arm: Vec3) -> Vec3 {
        spin.cross(arm)
    }

    #[inline(always)]
    fn widened_spin(spin: Vec3) -> DVec3 {
        spin.as_dvec3()
    }

    #[inline(always)]
    fn narrowed_spin(wide: DVec3) -> Vec3 {
        wide.as_vec3()
    }

    #[inline(always)]
    fn spin_dot(a: Vec3, b: Vec3) -> f32 {
        a.dot(b)
    }

    #[inline(always)]
    fn turn_inertia(rotation: Quaternion, inertia: Mat3) -> Mat3 {
        let axes = rotation.matrix();
        axes * inertia * axes.transpose()
    }

    fn inertia(moments: Mat3) -> Mat3 {
        let Vec3 { x, y, z } = moments.diagonal();
        Mat3::from_diagonal(Vec3::new(y + z, z + x, x + y)) + (Mat3::from_diagonal(moments.diagonal()) - moments)
    }

    fn inertia_is_finite(inertia: Mat3) -> bool {
        inertia.is_finite()
    }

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
