//! Three dimensions.

use core::fmt::Debug;

use glam::{DVec3, Mat3, Vec3};

use super::{Dimension, Linear, Quaternion, QuaternionW, SymmetricW, Vec3W};
use crate::error::{Error, Result, require};
use crate::simd::{Lanes, Record};

/// Space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct D3;

impl Dimension for D3 {
    type Vector = Vec3;
    type Rotation = Quaternion;
    type Orientation = Quaternion;
    type Angular = Vec3;
    type Inertia = Mat3;
    type PerAxis<T: Copy + Debug + Send + Sync> = [T; 3];

    const ZERO_INERTIA: Mat3 = Mat3::ZERO;

    #[inline(always)]
    fn per_axis<T: Copy + Debug + Send + Sync>(item: impl FnMut(usize) -> T) -> [T; 3] {
        core::array::from_fn(item)
    }

    #[inline(always)]
    fn rotation(quaternion: Quaternion) -> Result<Quaternion> {
        require(quaternion.is_ordinary() || quaternion.is_valid(), Error::NotFinite)?;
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
    fn rotation_from_vector(spin: Vec3) -> Quaternion {
        Quaternion::from_scaled_axis(spin)
    }

    #[inline(always)]
    fn cross_angular(spin: Vec3, arm: Vec3) -> Vec3 {
        spin.cross(arm)
    }

    #[inline(always)]
    fn angular_to_dvec3(spin: Vec3) -> DVec3 {
        spin.as_dvec3()
    }

    #[inline(always)]
    fn angular_from_dvec3(wide: DVec3) -> Vec3 {
        wide.as_vec3()
    }

    #[inline(always)]
    fn angular_dot(a: Vec3, b: Vec3) -> f32 {
        a.dot(b)
    }

    #[inline(always)]
    fn rotate_inertia(rotation: Quaternion, inertia: Mat3) -> Mat3 {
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

    type VectorW<F: Lanes> = Vec3W<F>;
    type AngularW<F: Lanes> = Vec3W<F>;
    type RotationW<F: Lanes> = QuaternionW<F>;
    type InertiaW<F: Lanes> = SymmetricW<F>;
    type PerPoint<R: Record> = [R; 4];

    const MAX_POINTS: usize = 4;

    #[inline(always)]
    fn angular_w(spin: Self::Angular) -> Vec3W {
        spin.into()
    }

    #[inline(always)]
    fn rotation_w(Quaternion { w, v }: Quaternion) -> QuaternionW {
        QuaternionW { w, v: v.into() }
    }

    #[inline(always)]
    fn rotation_from_w(QuaternionW { w, v }: QuaternionW) -> Quaternion {
        Quaternion { w, v: v.into() }
    }

    #[inline(always)]
    fn inertia_w(Mat3 { x_axis: a, y_axis: b, z_axis: c }: Mat3) -> SymmetricW {
        let across = Vec3W { x: b.z + c.y, y: c.x + a.z, z: a.y + b.x } * 0.5;
        SymmetricW { diagonal: Vec3W { x: a.x, y: b.y, z: c.z }, off_diagonal: across }
    }

    #[inline(always)]
    fn cross_w<F: Lanes>(arm: Vec3W<F>, force: Vec3W<F>) -> Vec3W<F> {
        arm.cross(force)
    }

    #[inline(always)]
    fn cross_angular_w<F: Lanes>(spin: Vec3W<F>, arm: Vec3W<F>) -> Vec3W<F> {
        spin.cross(arm)
    }

    #[inline(always)]
    fn rotate_w<F: Lanes>(rotation: QuaternionW<F>, vector: Vec3W<F>) -> Vec3W<F> {
        let twice = rotation.v.cross(vector + vector);
        vector + twice * rotation.w + rotation.v.cross(twice)
    }

    #[inline(always)]
    fn inverse_rotate_w<F: Lanes>(rotation: QuaternionW<F>, vector: Vec3W<F>) -> Vec3W<F> {
        Self::rotate_w(rotation.inverse(), vector)
    }

    #[inline(always)]
    fn rotate_extents_w<F: Lanes>(rotation: QuaternionW<F>, half: Vec3W<F>) -> Vec3W<F> {
        let [x, y, z] = rotation.axes();
        x.map(F::abs) * half.x + y.map(F::abs) * half.y + z.map(F::abs) * half.z
    }

    #[inline(always)]
    fn rotate_inertia_w<F: Lanes>(rotation: QuaternionW<F>, inertia: SymmetricW<F>) -> SymmetricW<F> {
        let [x, y, z] = rotation.inverse().axes();
        let (a, b, c) =
            (Self::mul_inertia_w(inertia, x), Self::mul_inertia_w(inertia, y), Self::mul_inertia_w(inertia, z));
        SymmetricW {
            diagonal: Vec3W { x: x.dot(a), y: y.dot(b), z: z.dot(c) },
            off_diagonal: Vec3W { x: y.dot(c), y: z.dot(a), z: x.dot(b) },
        }
    }

    #[inline(always)]
    fn mul_inertia_w<F: Lanes>(
        SymmetricW { diagonal: d, off_diagonal: a }: SymmetricW<F>,
        Vec3W { x, y, z }: Vec3W<F>,
    ) -> Vec3W<F> {
        Vec3W { x: d.x * x + a.z * y + a.y * z, y: a.z * x + d.y * y + a.x * z, z: a.y * x + a.x * y + d.z * z }
    }
}
