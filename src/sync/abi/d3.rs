//! The C structs of 3D.

use core::mem::offset_of;

use glam::{DMat3, DQuat, DVec3};
use libc::c_int;

use super::dimension::AXES_TOLERANCE;
use super::*;
use crate::cast::Hit;
use crate::collision::wide::PrimitiveW;
use crate::collision::{Manifold, Point};
use crate::error::{Error, Result, require};
use crate::math::{D3, Mat3, Quaternion, QuaternionW, Rotation, Vec3, Vec3W, Vector, wide};
use crate::scene::Rule;
use crate::simd::{Lanes, Row};
use crate::sync::member::BodyStruct;
use crate::sync::wide::{Column, Rows};

/// How far an inverse inertia may be from a true one, as a share of its trace. An engine that inverts and turns its
/// matrix in floats stays well within this.
const INERTIA_TOLERANCE: f64 = 1e-4;

/// Scaled to a unit diagonal, a matrix whose inverse has a greater trace is singular but for the rounding of floats.
const MAX_CONDITION: f64 = 1e6;

/// A quaternion whose squared length is within this factor of 1 can be scaled to unit length without care.
const USUAL_SQUARE: f32 = 1e20;

impl Abi for D3 {
    type OrientationArgument = *const f32;
    type Shape = KlShape3D;
    type Body = KlBody3D;
    type Manifold = KlManifold3D;
    type Hit = KlHit3D;
    type Contact = KlContact3D;
    type Rule = KlContactRule3D;
    type Joint = KlJoint3D;

    fn rule(&Rule { enabled, friction, restitution, surface_velocity }: &Rule<Self>) -> Self::Rule {
        let (enabled, surfaceVelocity) = (enabled.into(), surface_velocity.into());
        KlContactRule3D { enabled, friction, restitution, surfaceVelocity, reserved: [0; 4] }
    }

    fn rule_fields(
        &KlContactRule3D { enabled, friction, restitution, surfaceVelocity, .. }: &Self::Rule,
    ) -> Rule<Self> {
        Rule { enabled: enabled != 0, friction, restitution, surface_velocity: surfaceVelocity.into() }
    }

    fn missing_shape() -> KlShape3D {
        KlShape3D { kind: KL_HULL, ..Default::default() }
    }

    #[inline(always)]
    fn shape_fields(shape: &KlShape3D) -> ShapeFields<D3> {
        let is_rotated = shape.rotation.iter().fold(false, |any, &x| any | (x != 0.0));
        ShapeFields {
            kind: shape.kind,
            size: shape.size.into(),
            offset: shape.offset.into(),
            rotation: is_rotated.then_some(Quaternion::from_array(shape.rotation)),
            reserved: shape.reserved,
            geometry: shape.geometry.cast(),
        }
    }

    fn set_offset(shape: &mut KlShape3D, offset: Vec3) {
        shape.offset = offset.into();
    }

    #[inline(always)]
    fn set_manifold(out: &mut KlManifold3D, found: &Manifold<D3>, origin: Vec3) {
        (out.normal, out.count) = (found.normal.into(), found.count as c_int);
        (out.child, out.triangle) = (found.child.map(u32::cast_signed), found.triangle.map(u32::cast_signed));
        for (out, &Point { first, second, depth, id }) in out.points.iter_mut().zip(found.points()) {
            *out = KlPoint3D { p1: (first + origin).into(), p2: (second + origin).into(), depth, id };
        }
    }

    #[inline(always)]
    fn hit(hit: &Hit<D3>, body: c_int) -> KlHit3D {
        let (point, normal, startedInside) = (hit.point.into(), hit.normal.into(), hit.started_inside.into());
        let (child, triangle) = (hit.child.cast_signed(), hit.triangle.cast_signed());
        KlHit3D { t: hit.t, point, normal, startedInside, body, child, triangle, reserved: 0 }
    }

    fn hit_order(hit: &KlHit3D) -> (f32, c_int, c_int) {
        (hit.t, hit.body, hit.child)
    }

    fn contact(&ContactFields { bodies, ids, ref manifold, flags, reserved }: &ContactFields<D3>) -> KlContact3D {
        let manifold = Self::manifold(manifold, Vec3::ZERO);
        KlContact3D { bodies, ids, manifold, flags, reserved, ..Default::default() }
    }

    fn contact_fields(&KlContact3D { bodies, ids, manifold, flags, reserved, .. }: &KlContact3D) -> ContactFields<D3> {
        let points =
            manifold.points.map(|at| Point { first: at.p1.into(), second: at.p2.into(), depth: at.depth, id: at.id });
        let manifold = Manifold {
            normal: manifold.normal.into(),
            count: manifold.count as usize,
            points,
            child: manifold.child.map(c_int::cast_unsigned),
            triangle: manifold.triangle.map(c_int::cast_unsigned),
        };
        ContactFields { bodies, ids, manifold, flags, reserved }
    }

    fn set_impulses(contact: &mut KlContact3D, normal: [f32; 4], friction: Vec3) {
        (contact.impulses, contact.friction) = (normal, friction.into());
    }

    #[inline(always)]
    unsafe fn read_orientation(pointer: *const f32) -> Result<Quaternion> {
        // SAFETY: The caller vouches for the pointer.
        unsafe { pointer.cast::<Quaternion>().as_ref() }.copied().ok_or(Error::Null)
    }

    fn orientation_from_axes(numbers: [f32; 9]) -> Result<Quaternion> {
        let axes = Mat3::from_cols_array(&numbers);
        require(is_valid(&axes), Error::NotFinite)?;
        let is_orthonormal = (axes.transpose() * axes).abs_diff_eq(Mat3::IDENTITY, AXES_TOLERANCE);
        require(is_orthonormal && axes.determinant() > 0.0, Error::Range)?;
        let [x, y, z, w] = DQuat::from_mat3(&axes.as_dmat3()).to_array().map(|part| part as f32);
        Ok(Quaternion::from_array([w, x, y, z]))
    }

    #[inline]
    fn voided_inertia(inertia: Mat3) -> Mat3 {
        let is_free = inertia.diagonal().cmpne(Vec3::ZERO);
        let column = |k| if is_free.test(k) { Vec3::select(is_free, inertia.col(k), Vec3::ZERO) } else { Vec3::ZERO };
        if is_free.all() { inertia } else { Mat3::from_cols(column(0), column(1), column(2)) }
    }

    fn inverted_inertia(inertia: Mat3) -> Result<Mat3> {
        // A one on the diagonal of a void row and column leaves the inverse of the rest as it is.
        let is_locked = inertia.as_dmat3().diagonal().cmpeq(DVec3::ZERO);
        let ones = DMat3::from_diagonal(DVec3::select(is_locked, DVec3::ONE, DVec3::ZERO));
        let whole = inertia.as_dmat3() + ones;
        require(whole.determinant() > 0.0, Error::Range)?;
        let inverse = whole.inverse();
        let is_regular =
            inverse.diagonal().min_element() > 0.0 && whole.diagonal().dot(inverse.diagonal()) < MAX_CONDITION;
        let keep = |k| if is_locked.test(k) { Vec3::ZERO } else { inverse.col(k).as_vec3() };
        let inverse = Mat3::from_cols(keep(0), keep(1), keep(2));
        require(is_regular && is_valid(&inverse), Error::Range).map(|()| inverse)
    }

    fn is_isotropic(inertia: Mat3) -> bool {
        inertia == Mat3::from_diagonal(Vec3::splat(inertia.x_axis.x))
    }

    #[inline(always)]
    fn mul_turned_inertia(rotation: Quaternion, inertia: Mat3, angular: Vec3) -> Vec3 {
        rotation.rotate(inertia * rotation.inverse_rotate(angular))
    }

    #[inline]
    fn checked_inertia(inverse: Mat3) -> Result<Mat3> {
        require(is_valid(&inverse), Error::NotFinite)?;
        let inverse = Self::voided_inertia(inverse);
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

    #[inline(always)]
    unsafe fn column<F: Lanes>(bodies: impl Fn(usize) -> *const KlBody3D + Copy) -> Column<D3, F> {
        // SAFETY: The caller vouches for the bodies.
        let rows = unsafe { Rows::new(bodies) };
        let [x, y, z, _] = rows.at::<F>(offset_of!(KlBody3D, position));
        let position = Vec3W { x, y, z };
        let [w, x, y, z] = rows.at::<F>(offset_of!(KlBody3D, orientation));
        let orientation = QuaternionW { w, v: Vec3W { x, y, z } };
        let [kind, x, y, z] = rows.at::<F>(offset_of!(KlBody3D, shape.kind));
        let solid = PrimitiveW { position, rotation: orientation.normalized(), half: Vec3W { x, y, z } };
        let [x, y, z, w] = rows.at::<F>(offset_of!(KlBody3D, shape.offset));
        let [i, j, k, reserved] = rows.at::<F>(Self::Body::POSE_AND_SHAPE - size_of::<Row>());
        let squared = orientation.length_squared();
        let is_usual = squared.simd_gt(F::splat(1.0 / USUAL_SQUARE)) & squared.simd_lt(F::splat(USUAL_SQUARE));
        Column::new(
            solid,
            kind.integer_value(),
            is_usual & wide::is_valid(&w),
            &[x, y, z, i, j, k, reserved.integer_value()],
        )
    }
}

#[inline(always)]
fn is_valid(matrix: &Mat3) -> bool {
    matrix.x_axis.is_valid() & matrix.y_axis.is_valid() & matrix.z_axis.is_valid()
}
