//! The scene's C structs in each dimension, so that the body of an export is written once.

use core::mem::offset_of;

use glam::DMat3;

use super::{KlBody2D, KlBody3D};
use crate::error::{Error, Result, require};
use crate::ffi::boundary::Boundary;
use crate::ffi::pointer::size;
use crate::ffi::{KL_HULL, KlShape2D, KlShape3D};
use crate::math::{D2, D3, Mat3, Quaternion, Vec2, Vec3, Vector, is_sound};
use crate::scene::Simulated;

/// That of a new body, and of every body when the layout has none: between wood on wood and rubber on stone.
const USUAL_FRICTION: f32 = 0.5;

/// How far an inverse inertia may be from a true one, as a share of its trace. An engine that inverts and turns its
/// matrix in floats stays well within this.
const INERTIA_TOLERANCE: f64 = 1e-4;

/// How many members of a body a layout places, the shape aside.
pub const MEMBERS: usize = 14;

/// The offset and the number of words of each member but the shape, in the order of `KlLayout::offsets`.
macro_rules! members {
    ($body:ty: $axes:literal, $turn:literal, $spin:literal) => {
        [
            (offset_of!($body, velocity), $axes),
            (offset_of!($body, angularVelocity), $spin),
            (offset_of!($body, position), $axes),
            (offset_of!($body, orientation), $turn),
            (offset_of!($body, inverseMomentOfInertia), $spin * $spin),
            (offset_of!($body, inverseMass), 1),
            (offset_of!($body, id), 1),
            (offset_of!($body, force), $axes),
            (offset_of!($body, torque), $spin),
            (offset_of!($body, friction), 1),
            (offset_of!($body, restitution), 1),
            (offset_of!($body, category), 1),
            (offset_of!($body, ignore), 1),
            (offset_of!($body, flags), 1),
        ]
    };
}

/// What a `KlBody2D` or `KlBody3D` says, unchecked.
pub struct BodyFields<'a, D: Boundary> {
    pub position: D::Vector,
    pub velocity: D::Vector,
    pub orientation: D::Orientation,
    pub spin: D::Spin,
    pub inverse_mass: f32,
    pub inverse_inertia: D::Inertia,
    pub id: u32,
    pub shape: &'a D::Shape,
    pub force: D::Vector,
    pub torque: D::Spin,
    pub friction: f32,
    pub restitution: f32,
    pub category: u32,
    pub ignore: u32,
    pub flags: u32,
    pub reserved: &'a [u32],
}

/// A dimension as the scene's exports see it.
pub trait Records: Boundary + Simulated {
    /// `KlBody2D` or `KlBody3D`. It has no padding, and any bits are a value of it.
    type Body: Copy;

    /// Where the members lie in [`Self::Body`].
    const MEMBERS: [(usize, usize); MEMBERS];

    /// The members of a body. Those that the caller does not use cost nothing.
    fn body_fields(body: &Self::Body) -> BodyFields<'_, Self>;

    /// An immovable body at rest at the origin.
    fn massless(shape: Self::Shape) -> Self::Body;

    /// Stands for the shape behind a null pointer. Checking it gives [`Error::Null`].
    fn missing_shape() -> Self::Shape;

    /// `offset` is the shape's.
    fn set_mass(body: &mut Self::Body, inverse_mass: f32, inverse_inertia: Self::Inertia, offset: Self::Vector);

    fn set_pose(body: &mut Self::Body, position: Self::Vector, orientation: Self::Orientation);

    fn set_velocities(body: &mut Self::Body, velocity: Self::Vector, spin: Self::Spin);

    fn spin_is_sound(spin: Self::Spin) -> bool;

    /// The inverse of an inertia, times `scale`.
    fn inverted(inertia: Self::Inertia, scale: f32) -> Self::Inertia;

    /// Refuses an inverse inertia that could add energy, and makes any other exactly symmetric.
    fn checked_inertia(inverse: Self::Inertia) -> Result<Self::Inertia>;
}

impl Records for D2 {
    type Body = KlBody2D;

    const MEMBERS: [(usize, usize); MEMBERS] = members!(KlBody2D: 2, 1, 1);

    #[inline(always)]
    fn body_fields(body: &KlBody2D) -> BodyFields<'_, D2> {
        BodyFields {
            position: body.position.into(),
            velocity: body.velocity.into(),
            orientation: body.orientation,
            spin: body.angularVelocity,
            inverse_mass: body.inverseMass,
            inverse_inertia: body.inverseMomentOfInertia,
            id: body.id,
            shape: &body.shape,
            force: body.force.into(),
            torque: body.torque,
            friction: body.friction,
            restitution: body.restitution,
            category: body.category,
            ignore: body.ignore,
            flags: body.flags,
            reserved: &body.reserved,
        }
    }

    #[inline(always)]
    fn massless(shape: KlShape2D) -> KlBody2D {
        KlBody2D { shape, friction: USUAL_FRICTION, ..KlBody2D::default() }
    }

    fn missing_shape() -> KlShape2D {
        KlShape2D { kind: KL_HULL, ..KlShape2D::default() }
    }

    fn set_mass(body: &mut KlBody2D, inverse_mass: f32, inverse_inertia: f32, offset: Vec2) {
        (body.inverseMass, body.inverseMomentOfInertia) = (inverse_mass, inverse_inertia);
        body.shape.offset = offset.into();
    }

    #[inline(always)]
    fn set_pose(body: &mut KlBody2D, position: Vec2, angle: f32) {
        (body.position, body.orientation) = (position.into(), angle);
    }

    #[inline(always)]
    fn set_velocities(body: &mut KlBody2D, velocity: Vec2, spin: f32) {
        (body.velocity, body.angularVelocity) = (velocity.into(), spin);
    }

    #[inline(always)]
    fn spin_is_sound(spin: f32) -> bool {
        is_sound(spin)
    }

    fn inverted(inertia: f32, scale: f32) -> f32 {
        scale / inertia
    }

    #[inline]
    fn checked_inertia(inverse: f32) -> Result<f32> {
        size(inverse)
    }
}

impl Records for D3 {
    type Body = KlBody3D;

    const MEMBERS: [(usize, usize); MEMBERS] = members!(KlBody3D: 3, 4, 3);

    #[inline(always)]
    fn body_fields(body: &KlBody3D) -> BodyFields<'_, D3> {
        BodyFields {
            position: body.position.into(),
            velocity: body.velocity.into(),
            orientation: Quaternion::from_array(body.orientation),
            spin: body.angularVelocity.into(),
            inverse_mass: body.inverseMass,
            inverse_inertia: Mat3::from_cols_array(&body.inverseMomentOfInertia),
            id: body.id,
            shape: &body.shape,
            force: body.force.into(),
            torque: body.torque.into(),
            friction: body.friction,
            restitution: body.restitution,
            category: body.category,
            ignore: body.ignore,
            flags: body.flags,
            reserved: &body.reserved,
        }
    }

    #[inline(always)]
    fn massless(shape: KlShape3D) -> KlBody3D {
        KlBody3D { orientation: [1.0, 0.0, 0.0, 0.0], shape, friction: USUAL_FRICTION, ..KlBody3D::default() }
    }

    fn missing_shape() -> KlShape3D {
        KlShape3D { kind: KL_HULL, ..KlShape3D::default() }
    }

    fn set_mass(body: &mut KlBody3D, inverse_mass: f32, inverse_inertia: Mat3, offset: Vec3) {
        (body.inverseMass, body.inverseMomentOfInertia) = (inverse_mass, inverse_inertia.to_cols_array());
        body.shape.offset = offset.into();
    }

    #[inline(always)]
    fn set_pose(body: &mut KlBody3D, position: Vec3, orientation: Quaternion) {
        (body.position, body.orientation) = (position.into(), orientation.to_array());
    }

    #[inline(always)]
    fn set_velocities(body: &mut KlBody3D, velocity: Vec3, spin: Vec3) {
        (body.velocity, body.angularVelocity) = (velocity.into(), spin.into());
    }

    #[inline(always)]
    fn spin_is_sound(spin: Vec3) -> bool {
        spin.is_sound()
    }

    fn inverted(inertia: Mat3, scale: f32) -> Mat3 {
        (inertia.as_dmat3().inverse() * f64::from(scale)).as_mat3()
    }

    #[inline]
    fn checked_inertia(inverse: Mat3) -> Result<Mat3> {
        require(inverse.x_axis.is_sound() & inverse.y_axis.is_sound() & inverse.z_axis.is_sound(), Error::NotFinite)?;
        let symmetric = (inverse + inverse.transpose()) * 0.5;
        let wide = symmetric.as_dmat3();
        let diagonal = wide.diagonal();
        let slack = INERTIA_TOLERANCE * diagonal.element_sum();
        let is_close = wide.abs_diff_eq(inverse.as_dmat3(), slack);
        // Sylvester's criterion. The slack lets in a matrix that is singular because it locks an axis.
        let lifted = wide + DMat3::IDENTITY * slack;
        let minor = lifted.x_axis.x * lifted.y_axis.y - lifted.x_axis.y * lifted.x_axis.y;
        let is_positive = slack > 0.0 && minor > 0.0 && lifted.determinant() > 0.0;
        let is_right = diagonal.min_element() >= 0.0 && is_close && (is_positive || symmetric == Mat3::ZERO);
        require(is_right, Error::Range).map(|()| symmetric)
    }
}
