//! What dynamics does differently in 2D and 3D.

use super::body::{InverseMass, MassProperties, Velocity};
use super::gyroscopic::{inertia_of, rotate_freely};
use super::swing_twist::swing_twist;
use crate::collision::NarrowPhase;
use crate::collision::wide::PrimitiveW;
use crate::math::{
    ComplexW, D2, D3, Dimension, Linear, MAX_ANGLE, Quaternion, QuaternionW, Rotation, SymmetricW, Vec2W, Vec3W,
    sin_cos, wide,
};
use crate::simd::{Lanes, Record};

/// A shorter vector's square underflows, so it is taken to be this long.
const MIN_LENGTH: f32 = 1e-19;
/// The square of the length of a quaternion that has been integrated is nearer to 1 than this.
const UNIT_TOLERANCE: f32 = 1e-3;

/// A body's rotation and spin: the part of its state that turning changes.
#[derive(Clone, Copy)]
pub struct AngularState<D: Dynamics, F: Lanes> {
    /// Its rotation.
    pub rotation: D::RotationW<F>,
    /// In 2D, its angle.
    pub angle: D::Angle<F>,
    /// Its angular velocity.
    pub spin: D::AngularW<F>,
}

/// A dimension in which bodies can be stepped.
pub trait Dynamics: NarrowPhase {
    /// What pads a [`Velocity`] to whole rows.
    type Padding<F: Lanes>: Record<Number = F>;
    /// One number in 2D, and none in 3D.
    type Angle<F: Lanes>: Record<Number = F>;
    /// A moment about a contact's normal: one number in 3D, and none in 2D.
    type Twist<F: Lanes>: Record<Number = F>;
    /// The lower triangle of a matrix with a row for each point of a manifold.
    type Coupling<F: Lanes>: Record<Number = F>;
    /// A row of its inverse: two numbers in 2D, and none in 3D, where it has none.
    type InverseRow<F: Lanes>: Record<Number = F>;
    /// The lower triangle of a matrix with a row for each way that a body can move, padded to whole rows of four.
    type SpatialMatrix<F: Lanes>: Record<Number = F>;

    /// The number of ways that a body can turn.
    const TURNS: usize = Self::AngularW::<f32>::COUNT;

    /// The state for a caller's valid orientation and spin.
    fn angular_state(orientation: Self::Orientation, spin: Self::Angular) -> AngularState<Self, f32>;

    /// The rotation of a valid orientation. One that was `integrated` is taken as it stands, as it was left.
    fn resumed_rotation(orientation: Self::Orientation, integrated: bool) -> Self::RotationW<f32>;

    /// The orientation to give the caller.
    fn orientation(rotation: Self::RotationW<f32>, angle: Self::Angle<f32>) -> Self::Orientation;

    /// The value for [`MassProperties::inertia`].
    fn gyroscopic_inertia(inverse: Self::Inertia) -> Self::InertiaW<f32>;

    /// The state after a step of `dt`, in which the solver turned the body by `turn` and left it with `now.spin`.
    fn advance<F: Lanes>(
        now: AngularState<Self, F>,
        turn: Self::AngularW<F>,
        mass: &MassProperties<Self, F>,
        dt: F,
    ) -> AngularState<Self, F>;

    /// The turn from one rotation to another, in world axes. It is exact for a small one, and stays long for a large.
    fn turn_between<F: Lanes>(from: Self::RotationW<F>, to: Self::RotationW<F>) -> Self::AngularW<F>;

    /// A rotation after a small further turn, in world axes.
    fn turned<F: Lanes>(rotation: Self::RotationW<F>, turn: Self::AngularW<F>) -> Self::RotationW<F>;

    /// The [`Self::TURNS`] angles of the second frame in the first. Each comes with the vector, in world axes, whose dot
    /// product with their relative spin is its rate.
    fn angles<F: Lanes>(frames: [Self::RotationW<F>; 2]) -> [(F, Self::AngularW<F>); 3];

    /// A bound on how far a small turn moves any point that is within `reach` of a body's centre, and within its `half`
    /// extents. A log that rolls moves its surface far less than one that topples.
    fn swing<F: Lanes>(turn: Self::AngularW<F>, body: &PrimitiveW<Self, F>, reach: F) -> F;

    /// The part of a vector that is across a unit normal, shortened to `limit` if it is longer.
    fn clamp_tangent<F: Lanes>(vector: Self::VectorW<F>, normal: Self::VectorW<F>, limit: F) -> Self::VectorW<F>;

    /// The unit spin about a normal, or zero where there is none.
    fn about<F: Lanes>(normal: Self::VectorW<F>) -> Self::AngularW<F>;

    /// The most that a unit impulse across `normal`, at the ends of the arms, makes two bodies slip by turning them.
    fn tangent_inverse_mass<F: Lanes>(
        normal: Self::VectorW<F>,
        arms: &[Self::VectorW<F>; 2],
        of: &[InverseMass<Self, F>; 2],
    ) -> F;
}

impl Dynamics for D2 {
    type Padding<F: Lanes> = [F; 1];
    type Angle<F: Lanes> = [F; 1];
    type Twist<F: Lanes> = [F; 0];
    type Coupling<F: Lanes> = [F; 3];
    type InverseRow<F: Lanes> = [F; 2];
    type SpatialMatrix<F: Lanes> = [F; 8];

    fn angular_state(mut angle: f32, spin: f32) -> AngularState<Self, f32> {
        if angle.abs() > MAX_ANGLE {
            let (sin, cos) = sin_cos(angle);
            angle = libm::atan2f(sin, cos);
        }
        let (sin, cos) = wide::sin_cos(angle);
        AngularState { rotation: ComplexW { cos, sin }, angle: [angle], spin }
    }

    fn resumed_rotation(angle: f32, _: bool) -> ComplexW {
        Self::angular_state(angle, 0.0).rotation
    }

    #[inline(always)]
    fn orientation(_: ComplexW, [angle]: [f32; 1]) -> f32 {
        angle
    }

    fn gyroscopic_inertia(_: f32) -> f32 {
        0.0
    }

    #[inline(always)]
    fn advance<F: Lanes>(
        now: AngularState<Self, F>,
        turn: F,
        _: &MassProperties<Self, F>,
        _: F,
    ) -> AngularState<Self, F> {
        let angle = F::select(turn.simd_eq(F::zero()), now.angle[0], wide::wrap_angle(now.angle[0] + turn));
        let (sin, cos) = wide::sin_cos(angle);
        AngularState { rotation: ComplexW { cos, sin }, angle: [angle], spin: now.spin }
    }

    #[inline(always)]
    fn turn_between<F: Lanes>(from: ComplexW<F>, to: ComplexW<F>) -> F {
        let ComplexW { cos, sin } = to * from.inverse();
        F::select(cos.simd_gt(F::zero()), sin, F::splat(2.0))
    }

    #[inline(always)]
    fn turned<F: Lanes>(rotation: ComplexW<F>, turn: F) -> ComplexW<F> {
        ComplexW { cos: (F::splat(1.0) - turn * turn).sqrt(), sin: turn } * rotation
    }

    #[inline(always)]
    fn angles<F: Lanes>([first, second]: [ComplexW<F>; 2]) -> [(F, F); 3] {
        let ComplexW { cos, sin } = first.inverse() * second;
        [(wide::atan2(sin, cos), F::splat(1.0)), (F::zero(), F::zero()), (F::zero(), F::zero())]
    }

    #[inline(always)]
    fn swing<F: Lanes>(turn: F, _: &PrimitiveW<Self, F>, reach: F) -> F {
        turn.abs() * reach
    }

    #[inline(always)]
    fn clamp_tangent<F: Lanes>(vector: Vec2W<F>, normal: Vec2W<F>, limit: F) -> Vec2W<F> {
        normal.perp() * normal.cross(vector).simd_min(limit).simd_max(-limit)
    }

    #[inline(always)]
    fn about<F: Lanes>(_: Vec2W<F>) -> F {
        F::zero()
    }

    #[inline(always)]
    fn tangent_inverse_mass<F: Lanes>(normal: Vec2W<F>, arms: &[Vec2W<F>; 2], of: &[InverseMass<Self, F>; 2]) -> F {
        let (first, second) = (arms[0].dot(normal), arms[1].dot(normal));
        of[0].angular * first * first + of[1].angular * second * second
    }
}

impl Dynamics for D3 {
    type Padding<F: Lanes> = [F; 2];
    type Angle<F: Lanes> = [F; 0];
    type Twist<F: Lanes> = [F; 1];
    type Coupling<F: Lanes> = [F; 10];
    type InverseRow<F: Lanes> = [F; 0];
    type SpatialMatrix<F: Lanes> = [F; 24];

    fn angular_state(orientation: Quaternion, spin: Self::Angular) -> AngularState<Self, f32> {
        let rotation = Self::rotation_w(orientation.normalized().unwrap_or(Quaternion::IDENTITY));
        AngularState { rotation, angle: [], spin: spin.into() }
    }

    fn resumed_rotation(orientation: Quaternion, integrated: bool) -> QuaternionW {
        if integrated && (orientation.length_squared() - 1.0).abs() < UNIT_TOLERANCE {
            Self::rotation_w(orientation)
        } else {
            Self::angular_state(orientation, Default::default()).rotation
        }
    }

    #[inline(always)]
    fn orientation(rotation: QuaternionW, _: [f32; 0]) -> Quaternion {
        Self::rotation_from_w(rotation)
    }

    fn gyroscopic_inertia(inverse: Self::Inertia) -> SymmetricW {
        Self::inertia_w(inertia_of(inverse))
    }

    #[inline(always)]
    fn advance<F: Lanes>(
        now: AngularState<Self, F>,
        turn: Vec3W<F>,
        mass: &MassProperties<Self, F>,
        dt: F,
    ) -> AngularState<Self, F> {
        rotate_freely(now, turn, mass, dt)
    }

    #[inline(always)]
    fn turn_between<F: Lanes>(from: QuaternionW<F>, to: QuaternionW<F>) -> Vec3W<F> {
        let QuaternionW { w, v } = to * from.inverse();
        v * F::splat(2.0).copysign(w)
    }

    #[inline(always)]
    fn turned<F: Lanes>(rotation: QuaternionW<F>, turn: Vec3W<F>) -> QuaternionW<F> {
        let v = turn * F::splat(0.5);
        QuaternionW { w: (F::splat(1.0) - v.dot(v)).sqrt(), v } * rotation
    }

    #[inline(always)]
    fn angles<F: Lanes>(frames: [QuaternionW<F>; 2]) -> [(F, Vec3W<F>); 3] {
        swing_twist(frames)
    }

    #[inline(always)]
    fn swing<F: Lanes>(turn: Vec3W<F>, body: &PrimitiveW<Self, F>, reach: F) -> F {
        let (own, half) = (Self::inverse_rotate_w(body.rotation, turn).map(F::abs), body.half);
        let at_corner = Vec3W {
            x: own.y * half.z + own.z * half.y,
            y: own.z * half.x + own.x * half.z,
            z: own.x * half.y + own.y * half.x,
        };
        at_corner.dot(at_corner).simd_min(turn.dot(turn) * reach * reach).sqrt()
    }

    #[inline(always)]
    fn clamp_tangent<F: Lanes>(vector: Vec3W<F>, normal: Vec3W<F>, limit: F) -> Vec3W<F> {
        let tangent = vector - normal * vector.dot(normal);
        tangent * (limit / tangent.length().simd_max(F::splat(MIN_LENGTH))).simd_min(F::splat(1.0))
    }

    #[inline(always)]
    fn about<F: Lanes>(normal: Vec3W<F>) -> Vec3W<F> {
        normal
    }

    #[inline(always)]
    fn tangent_inverse_mass<F: Lanes>(normal: Vec3W<F>, arms: &[Vec3W<F>; 2], of: &[InverseMass<Self, F>; 2]) -> F {
        let [u, v] = normal.tangents();
        let (mut uu, mut uv, mut vv) = (F::zero(), F::zero(), F::zero());
        for side in 0..2 {
            let (along_u, along_v) = (arms[side].cross(u), arms[side].cross(v));
            let turn = Self::mul_inertia_w(of[side].angular, along_u);
            (uu, uv) = (uu + turn.dot(along_u), uv + turn.dot(along_v));
            vv = vv + Self::mul_inertia_w(of[side].angular, along_v).dot(along_v);
        }
        // The greater eigenvalue, with the matrix scaled so that no square leaves the range of a float.
        let trace = uu + vv;
        let scale = F::splat(1.0).div_or_zero(trace);
        trace * ((Vec2W { x: (uu - vv) * 0.5, y: uv } * scale).length() + 0.5)
    }
}

const _: () = assert!(size_of::<Velocity<D2>>() == 16 && size_of::<Velocity<D3>>() == 32);
