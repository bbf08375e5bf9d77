//! Checks a shape, and puts it in the core's terms.
//!
//! Each unsafe function here needs the shape's geometry to be null, or to outlive the result.

use core::hint::select_unpredictable;

use super::abi::*;
use crate::error::{Error, Result, require};
use crate::math::{Dimension, MAX_MAGNITUDE, Pose, Rotation, Vector};
use crate::shape::{Geometry, PlacedShape, Shape};

/// Whether a shape has valid sizes, and nothing but zero bits for its offset, rotation and reserved words.
#[inline(always)]
pub fn is_plain<D: Abi>(shape: &D::Shape) -> bool {
    let words = shape.words();
    let (sizes, rest) = words[1..words.len() - size_of::<usize>() / 4].split_at(D::AXES);
    // The bits of the floats from +0 up are the least, and are in their order.
    rest.iter().fold(0, |bits, word| bits | word) == 0 && sizes.iter().all(|&size| size <= MAX_MAGNITUDE.to_bits())
}

/// Checks a shape. Gives it with its pose in the body's frame.
#[inline(never)]
pub unsafe fn checked_shape<'a, D: Abi>(shape: &D::Shape) -> Result<(Shape<'a, D>, Pose<D>)> {
    let fields = D::shape_fields(shape);
    require(fields.size.is_valid() & fields.offset.is_valid(), Error::NotFinite)?;
    require(fields.size.all(|size| size >= 0.0), Error::Range)?;
    require(fields.reserved == 0, Error::Reserved)?;
    // SAFETY: The caller vouches for the geometry.
    let shape = unsafe { fields.of_kind() }?;
    let rotation = fields.rotation.map_or(Ok(D::Rotation::IDENTITY), D::rotation)?;
    Ok((shape, Pose { position: fields.offset, rotation }))
}

/// Checks a shape and its body's pose.
#[inline(always)]
pub unsafe fn placed_shape<'a, D: Abi>(
    shape: &D::Shape,
    position: D::Vector,
    orientation: D::Orientation,
) -> Result<PlacedShape<'a, D>> {
    if !is_plain::<D>(shape) {
        // SAFETY: The caller vouches for the geometry.
        return unsafe { offset_shape(shape, position, orientation) };
    }
    let (fields, mut pose) = (D::shape_fields(shape), Pose::<D>::IDENTITY);
    // SAFETY: Likewise.
    let shape = unsafe { fields.of_kind() }?;
    require(position.is_valid(), Error::NotFinite)?;
    if fields.kind != KL_SPHERE || !D::is_ordinary(orientation) {
        pose.rotation = D::rotation(orientation)?;
    }
    Ok(PlacedShape { shape, position, pose })
}

/// [`placed_shape`] for one that has a pose of its own, kept out of the way of the plain ones.
#[inline(never)]
pub unsafe fn offset_shape<'a, D: Abi>(
    shape: &D::Shape,
    position: D::Vector,
    orientation: D::Orientation,
) -> Result<PlacedShape<'a, D>> {
    let (is_rotated, mut pose) = (D::shape_fields(shape).rotation.is_some(), Pose::<D>::IDENTITY);
    // SAFETY: The caller vouches for the geometry.
    let (shape, local) = unsafe { checked_shape::<D>(shape) }?;
    require(position.is_valid(), Error::NotFinite)?;
    pose.rotation = D::rotation(orientation)?;
    pose.position = pose.rotation.rotate(local.position);
    if is_rotated {
        pose.rotation = pose.rotation * local.rotation;
    }
    Ok(PlacedShape { shape, position, pose })
}

/// The serial of a shape's geometry, or zero if it has none.
#[inline(always)]
pub unsafe fn serial<D: Abi>(shape: &D::Shape) -> u64 {
    let shape = D::shape_fields(shape);
    let has_geometry = matches!(shape.kind, KL_HULL | KL_MESH | KL_COMPOUND) & !shape.geometry.is_null();
    let own = shape.geometry.wrapping_byte_add(Geometry::<D>::SERIAL_OFFSET).cast::<u64>();
    // SAFETY: The caller vouches for the geometry. A level's shapes come in no order, so this does not branch.
    unsafe { *select_unpredictable(has_geometry, own, &0) }
}

impl<D: Dimension> ShapeFields<D> {
    /// Checks only the kind and the geometry, which must be null or outlive `'a`.
    #[inline(always)]
    pub unsafe fn of_kind<'a>(&self) -> Result<Shape<'a, D>> {
        let (radius, half_height) = (self.size[0], self.size[1]);
        match self.kind {
            KL_SPHERE => Ok(Shape::Ball { radius }),
            KL_BOX => Ok(Shape::Box { half: self.size }),
            KL_CAPSULE => Ok(Shape::Capsule { radius, half_height }),
            KL_CYLINDER if D::AXES == 3 => Ok(Shape::Cylinder { radius, half_height }),
            KL_CONE if D::AXES == 3 => Ok(Shape::Cone { radius, half_height }),
            KL_PLANE => Ok(Shape::Plane),
            KL_HULL | KL_MESH | KL_COMPOUND => {
                // SAFETY: The caller vouches for the geometry.
                match (self.kind, unsafe { self.geometry.as_ref() }.ok_or(Error::Null)?.shape()) {
                    (KL_HULL, shape @ Shape::Hull(_))
                    | (KL_MESH, shape @ Shape::Mesh(_))
                    | (KL_COMPOUND, shape @ Shape::Compound(_)) => Ok(shape),
                    _ => Err(Error::Kind),
                }
            }
            _ => Err(Error::Kind),
        }
    }
}
