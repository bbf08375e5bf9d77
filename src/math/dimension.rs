//! The plane and space, as types that the rest of the core is generic over.

use core::fmt::Debug;
use core::ops::{Add, AddAssign, IndexMut, Mul, Neg, Sub, SubAssign};

use glam::{DVec3, Mat3, Vec2, Vec3};

use super::{Complex, Quaternion, Rotation, Vector, is_sound};
use crate::error::{Error, Result, require};

/// The types and products that differ between 2D and 3D. Later layers extend it with traits of their own.
pub trait Dimension: Copy + Debug + Default + PartialEq + 'static {
    /// The number of axes.
    const AXES: usize = Self::Vector::AXES;

    /// A point or direction.
    type Vector: Vector;
    /// A turn, ready to apply.
    type Rotation: Rotation<Vector = Self::Vector>;
    /// A turn as the caller holds it: an angle, or a quaternion of any length.
    type Orientation: Copy + Debug + PartialEq;
    /// An angular velocity, torque or angular impulse.
    type Spin: Copy
        + Debug
        + Default
        + PartialEq
        + Add<Output = Self::Spin>
        + Sub<Output = Self::Spin>
        + Neg<Output = Self::Spin>
        + Mul<f32, Output = Self::Spin>
        + AddAssign
        + SubAssign;
    /// A moment of inertia, or its inverse.
    type Inertia: Copy
        + Debug
        + PartialEq
        + Add<Output = Self::Inertia>
        + Mul<f32, Output = Self::Inertia>
        + Mul<Self::Spin, Output = Self::Spin>;
    /// An array of one item an axis.
    type PerAxis<T: Copy + Debug>: Copy + Debug + IndexMut<usize, Output = T>;

    /// The inertia of nothing, and the inverse inertia of what cannot turn.
    const NO_INERTIA: Self::Inertia;

    /// The array of `item(axis)`.
    fn per_axis<T: Copy + Debug>(item: impl FnMut(usize) -> T) -> Self::PerAxis<T>;

    /// The rotation that a caller's orientation means.
    fn rotation(orientation: Self::Orientation) -> Result<Self::Rotation>;

    /// The turn that `spin` makes in unit time.
    fn turn(spin: Self::Spin) -> Self::Rotation;

    /// `spin` × `arm`: the velocity that turning gives the end of the arm.
    fn swing(spin: Self::Spin, arm: Self::Vector) -> Self::Vector;

    /// A spin as a vector in space, in double precision. In 2D it lies along z.
    fn widened_spin(spin: Self::Spin) -> DVec3;

    /// Undoes [`Self::widened_spin`].
    fn narrowed_spin(wide: DVec3) -> Self::Spin;

    /// The dot product of two spins.
    fn spin_dot(a: Self::Spin, b: Self::Spin) -> f32;

    /// Takes an inertia from a turned frame to the outer one.
    fn turn_inertia(rotation: Self::Rotation, inertia: Self::Inertia) -> Self::Inertia;

    /// The inertia of unit mass, from the mean product of each two coordinates.
    fn inertia(moments: Mat3) -> Self::Inertia;

    /// The inertia of unit mass at the end of `arm`.
    fn point_inertia(arm: Self::Vector) -> Self::Inertia {
        let arm = arm.widened().as_vec3();
        Self::inertia(Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z))
    }

    /// Whether no part of an inertia is NaN or infinite.
    fn inertia_is_finite(inertia: Self::Inertia) -> bool;
}

/// The plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct D2;

/// Space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct D3;

impl Dimension for D2 {
    type Vector = Vec2;
    type Rotation = Complex;
    type Orientation = f32;
    type Spin = f32;
    type Inertia = f32;
    type PerAxis<T: Copy + Debug> = [T; 2];

    const NO_INERTIA: f32 = 0.0;

    #[inline(always)]
    fn per_axis<T: Copy + Debug>(item: impl FnMut(usize) -> T) -> [T; 2] {
        core::array::from_fn(item)
    }

    #[inline(always)]
    fn rotation(angle: f32) -> Result<Complex> {
        require(is_sound(angle), Error::NotFinite)?;
        Ok(Complex::from_angle(angle))
    }

    #[inline(always)]
    fn turn(spin: f32) -> Complex {
        Complex::from_angle(spin)
    }

    #[inline(always)]
    fn swing(spin: f32, arm: Vec2) -> Vec2 {
        arm.perp() * spin
    }

    #[inline(always)]
    fn widened_spin(spin: f32) -> DVec3 {
        DVec3::new(0.0, 0.0, spin.into())
    }

    #[inline(always)]
    fn narrowed_spin(wide: DVec3) -> f32 {
        wide.z as f32
    }

    #[inline(always)]
    fn spin_dot(a: f32, b: f32) -> f32 {
        a * b
    }

    #[inline(always)]
    fn turn_inertia(_: Complex, inertia: f32) -> f32 {
        inertia
    }

    fn inertia(moments: Mat3) -> f32 {
        moments.x_axis.x + moments.y_axis.y
    }

    fn inertia_is_finite(inertia: f32) -> bool {
        inertia.is_finite()
    }
}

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
}
