//! Two dimensions.

use core::fmt::Debug;

use glam::{DVec3, Mat3, Vec2};

use super::{Complex, ComplexW, Dimension, Vec2W, cos_sin_pair, is_valid};
use crate::error::{Error, Result, require};
use crate::simd::{Lanes, Record};

/// The plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct D2;

impl Dimension for D2 {
    type Vector = Vec2;
    type Rotation = Complex;
    type Orientation = f32;
    type Angular = f32;
    type Inertia = f32;
    type PerAxis<T: Copy + Debug + Send + Sync> = [T; 2];

    const ZERO_INERTIA: f32 = 0.0;

    #[inline(always)]
    fn per_axis<T: Copy + Debug + Send + Sync>(item: impl FnMut(usize) -> T) -> [T; 2] {
        core::array::from_fn(item)
    }

    #[inline(always)]
    fn rotation(angle: f32) -> Result<Complex> {
        require(is_valid(angle), Error::NotFinite)?;
        Ok(Complex::from_angle(angle))
    }

    #[inline(always)]
    fn is_ordinary(angle: f32) -> bool {
        is_valid(angle)
    }

    #[inline(always)]
    fn rotation_pair([first, second]: [f32; 2]) -> [Complex; 2] {
        let pair = cos_sin_pair(first, second);
        [Complex { cos: pair.x, sin: pair.y }, Complex { cos: pair.z, sin: pair.w }]
    }

    fn inverse_inertia(inertia: f32, scale: f32) -> f32 {
        scale / inertia
    }

    #[inline(always)]
    fn rotation_from_vector(spin: f32) -> Complex {
        Complex::from_angle(spin)
    }

    #[inline(always)]
    fn cross_angular(spin: f32, arm: Vec2) -> Vec2 {
        arm.perp() * spin
    }

    #[inline(always)]
    fn angular_to_dvec3(spin: f32) -> DVec3 {
        DVec3::new(0.0, 0.0, spin.into())
    }

    #[inline(always)]
    fn angular_from_dvec3(wide: DVec3) -> f32 {
        wide.z as f32
    }

    #[inline(always)]
    fn angular_dot(a: f32, b: f32) -> f32 {
        a * b
    }

    #[inline(always)]
    fn rotate_inertia(_: Complex, inertia: f32) -> f32 {
        inertia
    }

    fn inertia(moments: Mat3) -> f32 {
        moments.x_axis.x + moments.y_axis.y
    }

    fn inertia_is_finite(inertia: f32) -> bool {
        inertia.is_finite()
    }

    type VectorW<F: Lanes> = Vec2W<F>;
    type AngularW<F: Lanes> = F;
    type RotationW<F: Lanes> = ComplexW<F>;
    type InertiaW<F: Lanes> = F;
    type PerPoint<R: Record> = [R; 2];

    const MAX_POINTS: usize = 2;

    #[inline(always)]
    fn angular_w(spin: f32) -> f32 {
        spin
    }

    #[inline(always)]
    fn rotation_w(Complex { cos, sin }: Complex) -> ComplexW {
        ComplexW { cos, sin }
    }

    #[inline(always)]
    fn rotation_from_w(ComplexW { cos, sin }: ComplexW) -> Complex {
        Complex { cos, sin }
    }

    #[inline(always)]
    fn inertia_w(inertia: f32) -> f32 {
        inertia
    }

    #[inline(always)]
    fn cross_w<F: Lanes>(arm: Vec2W<F>, force: Vec2W<F>) -> F {
        arm.cross(force)
    }

    #[inline(always)]
    fn cross_angular_w<F: Lanes>(spin: F, arm: Vec2W<F>) -> Vec2W<F> {
        arm.perp() * spin
    }

    #[inline(always)]
    fn rotate_w<F: Lanes>(rotation: ComplexW<F>, vector: Vec2W<F>) -> Vec2W<F> {
        rotation.rotate(vector)
    }

    #[inline(always)]
    fn inverse_rotate_w<F: Lanes>(rotation: ComplexW<F>, vector: Vec2W<F>) -> Vec2W<F> {
        Self::rotate_w(rotation.inverse(), vector)
    }

    #[inline(always)]
    fn rotate_extents_w<F: Lanes>(rotation: ComplexW<F>, half: Vec2W<F>) -> Vec2W<F> {
        half * rotation.cos.abs() + Vec2W { x: half.y, y: half.x } * rotation.sin.abs()
    }

    #[inline(always)]
    fn rotate_inertia_w<F: Lanes>(_: ComplexW<F>, inertia: F) -> F {
        inertia
    }

    #[inline(always)]
    fn mul_inertia_w<F: Lanes>(inertia: F, spin: F) -> F {
        inertia * spin
    }
}
