//! Two dimensions.

use core::fmt::Debug;

use glam::{DVec3, Mat3, Vec2};

use super::{Complex, Complexes, Dimension, Vec2s, cos_sin_pair, is_sound};
use crate::error::{Error, Result, require};
use crate::simd::{Lanes, Record};

/// The plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct D2;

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
    fn is_ordinary(angle: f32) -> bool {
        is_sound(angle)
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
        rotation.rotate(vector)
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
