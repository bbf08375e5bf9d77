//! What dynamics does differently in 2D and 3D.

use super::rigid::{Build, Mobility, Twist};
use super::tumble::{inertia_of, tumble};
use crate::collision::Narrowphase;
use crate::math::{
    Complexes, D2, D3, Dimension, Linear, Quaternion, Quaternions, Rotation, Symmetric, Vec2s, Vec3s, WIDEST_ANGLE,
    sin_cos, wide,
};
use crate::simd::{Lanes, Record};

/// A body's attitude and spin: the part of its state that turning changes.
#[derive(Clone, Copy)]
pub struct Turning<D: Dynamic, F: Lanes> {
    /// Its rotation.
    pub rotation: D::Rotations<F>,
    /// In 2D, its angle.
    pub angle: D::Angle<F>,
    /// Its angular velocity.
    pub spin: D::Spins<F>,
}

/// A dimension in which bodies can be stepped.
pub trait Dynamic: Narrowphase {
    /// What pads a [`Twist`] to whole rows.
    type Spare<F: Lanes>: Record<Number = F>;
    /// One number in 2D, and none in 3D.
    type Angle<F: Lanes>: Record<Number = F>;
    /// A moment about a contact's normal: one number in 3D, and none in 2D.
    type Torsion<F: Lanes>: Record<Number = F>;

    /// The state for a caller's sound orientation and spin.
    fn turning(orientation: Self::Orientation, spin: Self::Spin) -> Turning<Self, f32>;

    /// The orientation to give the caller.
    fn orientation(rotation: Self::Rotations<f32>, angle: Self::Angle<f32>) -> Self::Orientation;

    /// The value for [`Build::inertia`].
    fn tumbling_inertia(inverse: Self::Inertia) -> Self::Inertias<f32>;

    /// The state after a step of `dt`, in which the solver turned the body by `turn` and left it with `now.spin`.
    fn advance<F: Lanes>(
        now: Turning<Self, F>,
        turn: Self::Spins<F>,
        build: &Build<Self, F>,
        dt: F,
    ) -> Turning<Self, F>;

    /// The unit spin about a normal, or zero where there is none.
    fn about<F: Lanes>(normal: Self::Vectors<F>) -> Self::Spins<F>;

    /// The most that a unit impulse across `normal`, at the ends of the arms, makes two bodies slip by turning them.
    fn slip_mobility<F: Lanes>(
        normal: Self::Vectors<F>,
        arms: &[Self::Vectors<F>; 2],
        of: &[Mobility<Self, F>; 2],
    ) -> F;
}

impl Dynamic for D2 {
    type Spare<F: Lanes> = [F; 1];
    type Angle<F: Lanes> = [F; 1];
    type Torsion<F: Lanes> = [F; 0];

    fn turning(mut angle: f32, spin: f32) -> Turning<Self, f32> {
        if angle.abs() > WIDEST_ANGLE {
            let (sin, cos) = sin_cos(angle);
            angle = libm::atan2f(sin, cos);
        }
        let (sin, cos) = wide::sin_cos(angle);
        Turning { rotation: Complexes { cos, sin }, angle: [angle], spin }
    }

    #[inline(always)]
    fn orientation(_: Complexes, [angle]: [f32; 1]) -> f32 {
        angle
    }

    fn tumbling_inertia(_: f32) -> f32 {
        0.0
    }

    #[inline(always)]
    fn advance<F: Lanes>(now: Turning<Self, F>, turn: F, _: &Build<Self, F>, _: F) -> Turning<Self, F> {
        let angle = F::select(turn.equals(F::zero()), now.angle[0], wide::wrap_angle(now.angle[0] + turn));
        let (sin, cos) = wide::sin_cos(angle);
        Turning { rotation: Complexes { cos, sin }, angle: [angle], spin: now.spin }
    }

    #[inline(always)]
    fn about<F: Lanes>(_: Vec2s<F>) -> F {
        F::zero()
    }

    #[inline(always)]
    fn slip_mobility<F: Lanes>(normal: Vec2s<F>, arms: &[Vec2s<F>; 2], of: &[Mobility<Self, F>; 2]) -> F {
        let (first, second) = (arms[0].dot(normal), arms[1].dot(normal));
        of[0].angular * first * first + of[1].angular * second * second
    }
}

impl Dynamic for D3 {
    type Spare<F: Lanes> = [F; 2];
    type Angle<F: Lanes> = [F; 0];
    type Torsion<F: Lanes> = [F; 1];

    fn turning(orientation: Quaternion, spin: Self::Spin) -> Turning<Self, f32> {
        let rotation = Self::rotations(orientation.normalized().unwrap_or(Quaternion::IDENTITY));
        Turning { rotation, angle: [], spin: spin.into() }
    }

    #[inline(always)]
    fn orientation(rotation: Quaternions, _: [f32; 0]) -> Quaternion {
        Self::single_rotation(rotation)
    }

    fn tumbling_inertia(inverse: Self::Inertia) -> Symmetric {
        Self::inertias(inertia_of(inverse))
    }

    #[inline(always)]
    fn advance<F: Lanes>(now: Turning<Self, F>, turn: Vec3s<F>, build: &Build<Self, F>, dt: F) -> Turning<Self, F> {
        tumble(now, turn, build, dt)
    }

    #[inline(always)]
    fn about<F: Lanes>(normal: Vec3s<F>) -> Vec3s<F> {
        normal
    }

    #[inline(always)]
    fn slip_mobility<F: Lanes>(normal: Vec3s<F>, arms: &[Vec3s<F>; 2], of: &[Mobility<Self, F>; 2]) -> F {
        let [u, v] = normal.tangents();
        let (mut uu, mut uv, mut vv) = (F::zero(), F::zero(), F::zero());
        for side in 0..2 {
            let (along_u, along_v) = (arms[side].cross(u), arms[side].cross(v));
            let turn = Self::weighed(of[side].angular, along_u);
            (uu, uv) = (uu + turn.dot(along_u), uv + turn.dot(along_v));
            vv = vv + Self::weighed(of[side].angular, along_v).dot(along_v);
        }
        // The greater eigenvalue, with the matrix scaled so that no square leaves the range of a float.
        let trace = uu + vv;
        let scale = F::splat(1.0).over(trace);
        trace * ((Vec2s { x: (uu - vv) * 0.5, y: uv } * scale).length() + 0.5)
    }
}

const _: () = assert!(size_of::<Twist<D2>>() == 16 && size_of::<Twist<D3>>() == 32);
