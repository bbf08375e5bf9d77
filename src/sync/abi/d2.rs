//! The C structs of 2D.

use core::mem::offset_of;

use libc::c_int;

use super::dimension::AXES_TOLERANCE;
use super::*;
use crate::cast::Hit;
use crate::collision::wide::PrimitiveW;
use crate::collision::{Manifold, Point};
use crate::error::{Error, Result, require};
use crate::math::{Complex, ComplexW, D2, MAX_ANGLE, Vec2, Vec2W, is_valid, wide};
use crate::scene::Rule;
use crate::simd::{Lanes, Row};
use crate::sync::member::BodyStruct;
use crate::sync::wide::{Column, Rows};

impl Abi for D2 {
    type OrientationArgument = f32;
    type Shape = KlShape2D;
    type Body = KlBody2D;
    type Manifold = KlManifold2D;
    type Hit = KlHit2D;
    type Contact = KlContact2D;
    type Rule = KlContactRule2D;
    type Joint = KlJoint2D;

    fn rule(&Rule { enabled, friction, restitution, surface_velocity }: &Rule<Self>) -> Self::Rule {
        let (enabled, surfaceVelocity) = (enabled.into(), surface_velocity.into());
        KlContactRule2D { enabled, friction, restitution, surfaceVelocity, reserved: [0; 4] }
    }

    fn rule_fields(
        &KlContactRule2D { enabled, friction, restitution, surfaceVelocity, .. }: &Self::Rule,
    ) -> Rule<Self> {
        Rule { enabled: enabled != 0, friction, restitution, surface_velocity: surfaceVelocity.into() }
    }

    fn missing_shape() -> KlShape2D {
        KlShape2D { kind: KL_HULL, ..Default::default() }
    }

    #[inline(always)]
    fn shape_fields(shape: &KlShape2D) -> ShapeFields<D2> {
        ShapeFields {
            kind: shape.kind,
            size: shape.size.into(),
            offset: shape.offset.into(),
            rotation: (shape.rotation != 0.0).then_some(shape.rotation),
            reserved: shape.reserved | shape.reserved2,
            geometry: shape.geometry.cast(),
        }
    }

    fn set_offset(shape: &mut KlShape2D, offset: Vec2) {
        shape.offset = offset.into();
    }

    #[inline(always)]
    fn set_manifold(out: &mut KlManifold2D, found: &Manifold<D2>, origin: Vec2) {
        (out.normal, out.count) = (found.normal.into(), found.count as c_int);
        (out.child, out.triangle) = (found.child.map(u32::cast_signed), found.triangle.map(u32::cast_signed));
        for (out, &Point { first, second, depth, id }) in out.points.iter_mut().zip(found.points()) {
            *out = KlPoint2D { p1: (first + origin).into(), p2: (second + origin).into(), depth, id };
        }
    }

    #[inline(always)]
    fn hit(hit: &Hit<D2>, body: c_int) -> KlHit2D {
        let (point, normal, startedInside) = (hit.point.into(), hit.normal.into(), hit.started_inside.into());
        let (child, triangle) = (hit.child.cast_signed(), hit.triangle.cast_signed());
        KlHit2D { t: hit.t, point, normal, startedInside, body, child, triangle, reserved: 0 }
    }

    fn hit_order(hit: &KlHit2D) -> (f32, c_int, c_int) {
        (hit.t, hit.body, hit.child)
    }

    fn contact(&ContactFields { bodies, ids, ref manifold, flags, reserved }: &ContactFields<D2>) -> KlContact2D {
        let manifold = Self::manifold(manifold, Vec2::ZERO);
        KlContact2D { bodies, ids, manifold, flags, reserved, ..Default::default() }
    }

    fn contact_fields(&KlContact2D { bodies, ids, manifold, flags, reserved, .. }: &KlContact2D) -> ContactFields<D2> {
        let points =
            manifold.points.map(|at| Point { first: at.p1.into(), second: at.p2.into(), depth: at.depth, id: at.id });
        let manifold = Manifold {
            normal: manifold.normal.into(),
            count: manifold.count as usize,
            points: [points[0], points[1], Point::default(), Point::default()],
            child: manifold.child.map(c_int::cast_unsigned),
            triangle: manifold.triangle.map(c_int::cast_unsigned),
        };
        ContactFields { bodies, ids, manifold, flags, reserved }
    }

    fn set_impulses(contact: &mut KlContact2D, normal: [f32; 4], friction: Vec2) {
        (contact.impulses, contact.friction) = ([normal[0], normal[1]], friction.into());
    }

    #[inline(always)]
    unsafe fn read_orientation(angle: f32) -> Result<f32> {
        Ok(angle)
    }

    fn orientation_from_axes([cos, sin, ..]: [f32; 9]) -> Result<f32> {
        require(is_valid(cos) && is_valid(sin), Error::NotFinite)?;
        require((cos * cos + sin * sin - 1.0).abs() <= AXES_TOLERANCE, Error::Range)?;
        Ok(libm::atan2f(sin, cos))
    }

    fn voided_inertia(inertia: f32) -> f32 {
        inertia
    }

    fn inverted_inertia(inertia: f32) -> Result<f32> {
        let inverse = if inertia == 0.0 { 0.0 } else { 1.0 / inertia };
        require(is_valid(inverse), Error::Range).map(|()| inverse)
    }

    fn is_isotropic(_: f32) -> bool {
        true
    }

    #[inline(always)]
    fn mul_turned_inertia(_: Complex, inertia: f32, angular: f32) -> f32 {
        inertia * angular
    }

    #[inline]
    fn checked_inertia(inverse: f32) -> Result<f32> {
        require(is_valid(inverse), Error::NotFinite)?;
        require(inverse >= 0.0, Error::Range).map(|()| inverse)
    }

    #[inline(always)]
    unsafe fn column<F: Lanes>(bodies: impl Fn(usize) -> *const KlBody2D + Copy) -> Column<D2, F> {
        // SAFETY: The caller vouches for the bodies.
        let rows = unsafe { Rows::new(bodies) };
        let [x, y, ..] = rows.at::<F>(offset_of!(KlBody2D, position));
        let [angle, ..] = rows.at::<F>(offset_of!(KlBody2D, orientation));
        let [kind, width, height, offset_x] = rows.at::<F>(offset_of!(KlBody2D, shape.kind));
        let [offset_y, turn, reserved, more] = rows.at::<F>(Self::Body::POSE_AND_SHAPE - size_of::<Row>());
        let ((sin, cos), half) = (wide::sin_cos(angle), Vec2W { x: width, y: height });
        let solid = PrimitiveW { position: Vec2W { x, y }, rotation: ComplexW { cos, sin }, half };
        let zeros = [offset_x, offset_y, turn, reserved.integer_value(), more.integer_value()];
        Column::new(solid, kind.integer_value(), angle.abs().simd_le(F::splat(MAX_ANGLE)), &zeros)
    }
}
