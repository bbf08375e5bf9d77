//! The engine's bodies, read straight into lanes.

use core::mem::offset_of;

use super::records::Records;
use super::{KlBody2D, KlBody3D};
use crate::contact::batch::{Batched, Solid};
use crate::ffi::{KL_BOX, KL_SPHERE, KlShape2D, KlShape3D};
use crate::math::lanes::{Complexes, Lanes, Quaternions, Record, Row, Vec2s, Vec3s, WIDEST_ANGLE, is_sound, sin_cos};
use crate::math::{D2, D3};

/// A quaternion whose squared length is within this factor of 1 can be scaled to unit length without care.
const USUAL_SQUARE: f32 = 1e20;

/// A body in each lane.
pub struct Column<D: Batched, F: Lanes> {
    pub solid: Solid<D, F>,
    /// Where it is a ball or a box that has its body's own frame, and valid numbers that need no special care. In the
    /// other lanes, the rest means nothing.
    pub is_usual: F::Mask,
    pub is_box: F::Mask,
}

impl<D: Batched, F: Lanes> Column<D, F> {
    /// The shape has its body's frame where all of `zeros` are zero.
    #[inline(always)]
    fn new(solid: Solid<D, F>, kind: F, is_turn_usual: F::Mask, zeros: &[F]) -> Self {
        let (is_ball, is_box) = (kind.equals(F::splat(KL_SPHERE as f32)), kind.equals(F::splat(KL_BOX as f32)));
        let mut is_usual = (is_ball | is_box) & is_turn_usual & is_sound(&solid.position) & is_sound(&solid.half);
        for &size in solid.half.numbers() {
            is_usual = is_usual & F::zero().at_most(size);
        }
        for &zero in zeros {
            is_usual = is_usual & zero.equals(F::zero());
        }
        Self { solid, is_usual, is_box }
    }
}

/// How a dimension's bodies go into lanes.
pub trait Columns: Records + Batched {
    /// How many bytes at the start of a body hold all that is read.
    const SPAN: usize;

    /// Reads a body for each lane. The pointers must be valid.
    unsafe fn column<F: Lanes>(bodies: impl Fn(usize) -> *const Self::Body + Copy) -> Column<Self, F>;
}

impl Columns for D2 {
    const SPAN: usize = offset_of!(KlBody2D, shape) + offset_of!(KlShape2D, geometry);

    #[inline(always)]
    unsafe fn column<F: Lanes>(bodies: impl Fn(usize) -> *const KlBody2D + Copy) -> Column<D2, F> {
        let [x, y, ..] = unsafe { words::<F, _>(bodies, offset_of!(KlBody2D, position)) };
        let [angle, ..] = unsafe { words::<F, _>(bodies, offset_of!(KlBody2D, orientation)) };
        let [kind, width, height, offset_x] = unsafe { words::<F, _>(bodies, offset_of!(KlBody2D, shape.kind)) };
        let [offset_y, turn, reserved, more] = unsafe { words::<F, _>(bodies, Self::SPAN - size_of::<Row>()) };
        let ((sin, cos), half) = (sin_cos(angle), Vec2s { x: width, y: height });
        let solid = Solid { position: Vec2s { x, y }, rotation: Complexes { cos, sin }, half };
        let zeros = [offset_x, offset_y, turn, reserved.integer_value(), more.integer_value()];
        Column::new(solid, kind.integer_value(), angle.abs().at_most(F::splat(WIDEST_ANGLE)), &zeros)
    }
}

impl Columns for D3 {
    const SPAN: usize = offset_of!(KlBody3D, shape) + offset_of!(KlShape3D, geometry);

    #[inline(always)]
    unsafe fn column<F: Lanes>(bodies: impl Fn(usize) -> *const KlBody3D + Copy) -> Column<D3, F> {
        let [x, y, z, _] = unsafe { words::<F, _>(bodies, offset_of!(KlBody3D, position)) };
        let position = Vec3s { x, y, z };
        let [w, x, y, z] = unsafe { words::<F, _>(bodies, offset_of!(KlBody3D, orientation)) };
        let orientation = Quaternions { w, v: Vec3s { x, y, z } };
        let [kind, x, y, z] = unsafe { words::<F, _>(bodies, offset_of!(KlBody3D, shape.kind)) };
        let solid = Solid { position, rotation: orientation.normalized(), half: Vec3s { x, y, z } };
        let [x, y, z, w] = unsafe { words::<F, _>(bodies, offset_of!(KlBody3D, shape.offset)) };
        let [i, j, k, reserved] = unsafe { words::<F, _>(bodies, Self::SPAN - size_of::<Row>()) };
        let squared = orientation.length_squared();
        let is_usual = squared.above(F::splat(1.0 / USUAL_SQUARE)) & squared.below(F::splat(USUAL_SQUARE));
        Column::new(solid, kind.integer_value(), is_usual & is_sound(&w), &[x, y, z, i, j, k, reserved.integer_value()])
    }
}

/// The four words at `offset` in each lane's body.
#[inline(always)]
unsafe fn words<F: Lanes, T>(bodies: impl Fn(usize) -> *const T, offset: usize) -> [F; 4] {
    F::from_rows(
        #[inline(always)]
        |lane| unsafe { bodies(lane).byte_add(offset).cast::<Row>().read() },
    )
}
