//! Checks a character and puts it in the core's terms, and writes a move back.

use core::f32::consts::FRAC_PI_2;

use bytemuck::must_cast;

use super::abi::*;
use super::shape::offset_shape;
use crate::error::{Error, Result, require};
use crate::math::{D2, D3, Dimension, Triple, Vector, checked_size};
use crate::scene::{Character, Moved};
use crate::shape::{PlacedShape, UP};

/// The default skin, in metres.
const SKIN: f32 = 0.01;
/// The default steepest ground, in radians: a little over 45 degrees.
const MAX_SLOPE: f32 = 0.8;
/// The default step height and snap distance, in metres: more than any stair's riser.
const STEP: f32 = 0.3;

/// `KlCharacter2D` or `KlCharacter3D`.
pub trait CharacterStruct<D: Abi>: Copy {
    /// One in the air at the origin, with the defaults.
    fn new(size: usize, shape: D::Shape, metre: f32) -> Self;

    fn size(&self) -> usize;

    /// What it passes through, sensors included.
    fn ignore(&self) -> KlIgnore;

    /// Checks every member that a move reads, but the filter.
    ///
    /// # Safety
    ///
    /// The shape's geometry must be null, or outlive `'a`.
    unsafe fn checked<'a>(&self) -> Result<(PlacedShape<'a, D>, Character)>;

    fn set_moved(&mut self, moved: &Moved);
}

macro_rules! character_struct {
    ($dimension:ty, $character:ident, $unturned:expr) => {
        impl CharacterStruct<$dimension> for $character {
            fn new(size: usize, shape: <$dimension as Abi>::Shape, metre: f32) -> Self {
                Self {
                    structSize: size,
                    shape,
                    orientation: $unturned,
                    up: <$dimension as Dimension>::Vector::unit(UP).into(),
                    skin: SKIN * metre,
                    maxSlope: MAX_SLOPE,
                    stepHeight: STEP * metre,
                    snapDistance: STEP * metre,
                    groundBody: -1,
                    ..Self::default()
                }
            }

            fn size(&self) -> usize {
                self.structSize
            }

            fn ignore(&self) -> KlIgnore {
                KlIgnore { flags: self.ignore.flags | KL_SENSOR, ..self.ignore }
            }

            #[inline(never)]
            unsafe fn checked<'a>(&self) -> Result<(PlacedShape<'a, $dimension>, Character)> {
                let [position, velocity, up]: [<$dimension as Dimension>::Vector; 3] =
                    must_cast([self.position, self.velocity, self.up]);
                // SAFETY: The caller vouches for the geometry.
                let shape = unsafe { offset_shape(&self.shape, position, must_cast(self.orientation)) }?;
                let (velocity, up) = (Triple::new(velocity), Triple::new(up));
                require(velocity.is_valid() && up.is_valid(), Error::NotFinite)?;
                require(checked_size(self.maxSlope)? <= FRAC_PI_2, Error::Range)?;
                require(self.reserved == 0, Error::Reserved)?;
                let character = Character {
                    velocity,
                    up: up.direction_and_length().ok_or(Error::Range)?.0,
                    skin: checked_size(self.skin)?,
                    max_slope: self.maxSlope,
                    step_height: checked_size(self.stepHeight)?,
                    snap_distance: checked_size(self.snapDistance)?,
                    ground: (self.grounded != 0).then_some(self.groundBody.cast_unsigned()),
                };
                Ok((shape, character))
            }

            fn set_moved(&mut self, moved: &Moved) {
                let numbers = |triple: Triple| triple.vector::<<$dimension as Dimension>::Vector>().into();
                (self.position, self.velocity) = (numbers(moved.position), numbers(moved.velocity));
                (self.grounded, self.groundBody) = moved.ground.map_or((0, -1), |body| (1, body.cast_signed()));
                (self.groundNormal, self.groundVelocity) =
                    (numbers(moved.ground_normal), numbers(moved.ground_velocity));
            }
        }
    };
}
character_struct!(D2, KlCharacter2D, 0.0);
character_struct!(D3, KlCharacter3D, [1.0, 0.0, 0.0, 0.0]);
