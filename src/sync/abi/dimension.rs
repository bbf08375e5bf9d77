//! The C types of each dimension, so that the body of an export is written once.

use libc::{c_int, c_uint};

use super::Words;
use crate::cast::Hit;
use crate::collision::Manifold;
use crate::dynamics::Dynamics;
use crate::error::Result;
use crate::math::Dimension;
use crate::scene::{Embedded, Rule};
use crate::shape::Geometry;
use crate::simd::Lanes;
use crate::sync::joint::JointStruct;
use crate::sync::member::BodyStruct;
use crate::sync::wide::Column;

/// How far the dot products of a matrix's axes may be from those of a rotation. An engine that never orthonormalises its
/// matrix drifts less than this, and a matrix that was scaled or never set is further off.
pub const AXES_TOLERANCE: f32 = 0.1;

/// What a `KlShape2D` or `KlShape3D` says, unchecked.
pub struct ShapeFields<D: Dimension> {
    pub kind: c_int,
    pub size: D::Vector,
    pub offset: D::Vector,
    /// `None` when it is all zero.
    pub rotation: Option<D::Orientation>,
    pub reserved: u32,
    pub geometry: *const Geometry<D>,
}

/// What a `KlContact2D` or `KlContact3D` says, unchecked. The manifold's count may be past its points.
pub struct ContactFields<D: Dimension> {
    pub bodies: [c_int; 2],
    pub ids: [c_uint; 2],
    pub manifold: Manifold<D>,
    pub flags: c_uint,
    pub reserved: [c_uint; 4],
}

/// A dimension as C sees it.
pub trait Abi: Dynamics + Embedded {
    /// An orientation as an argument: an angle, or a pointer to a quaternion.
    type OrientationArgument: Copy;
    /// `KlShape2D` or `KlShape3D`, and so on.
    type Shape: Words + Default + PartialEq;
    type Body: BodyStruct<Shape = Self::Shape>;
    type Manifold: Copy + Default;
    type Hit: Copy + Default;
    type Contact: Copy;
    type Rule;
    type Joint: JointStruct<Self>;

    /// The C form of a rule.
    fn rule(rule: &Rule<Self>) -> Self::Rule;

    /// What a rule says, unchecked.
    fn rule_fields(rule: &Self::Rule) -> Rule<Self>;

    /// The numbers in an orientation that is a matrix: the three axes, or in 2D the first alone.
    const MATRIX_NUMBERS: usize = if Self::AXES == 3 { 9 } else { 2 };

    /// Stands for the shape behind a null pointer. Checking it gives [`crate::error::Error::Null`].
    fn missing_shape() -> Self::Shape;

    /// The members of a shape.
    fn shape_fields(shape: &Self::Shape) -> ShapeFields<Self>;

    /// Moves a shape within its body.
    fn set_offset(shape: &mut Self::Shape, offset: Self::Vector);

    /// Fills a manifold that is all zero, from one whose points are measured from `origin`.
    fn set_manifold(out: &mut Self::Manifold, found: &Manifold<Self>, origin: Self::Vector);

    /// The same as a value.
    #[inline(always)]
    fn manifold(found: &Manifold<Self>, origin: Self::Vector) -> Self::Manifold {
        let mut manifold = Self::Manifold::default();
        Self::set_manifold(&mut manifold, found, origin);
        manifold
    }

    /// A hit on the body with this index.
    fn hit(hit: &Hit<Self>, body: c_int) -> Self::Hit;

    /// What puts the hits of one ray in order: the time, the body and the child.
    fn hit_order(hit: &Self::Hit) -> (f32, c_int, c_int);

    /// A contact that has no impulses.
    fn contact(fields: &ContactFields<Self>) -> Self::Contact;

    /// The members of a contact.
    fn contact_fields(contact: &Self::Contact) -> ContactFields<Self>;

    /// Gives a contact its impulses: along the normal at each point, and across it.
    fn set_impulses(contact: &mut Self::Contact, normal: [f32; 4], friction: Self::Vector);

    /// Copies an orientation in, whatever its numbers are.
    ///
    /// # Safety
    ///
    /// A pointer must be null or valid.
    unsafe fn read_orientation(argument: Self::OrientationArgument) -> Result<Self::Orientation>;

    /// The orientation of a matrix, of which the first [`Self::MATRIX_NUMBERS`] count. Refuses one that is no rotation.
    fn orientation_from_axes(numbers: [f32; 9]) -> Result<Self::Orientation>;

    /// An inertia, or its inverse, with zeros in the row and column of each zero on its diagonal.
    fn voided_inertia(inertia: Self::Inertia) -> Self::Inertia;

    /// Refuses an inertia, or its inverse, that could add energy. Any other is voided, and made exactly symmetric.
    fn checked_inertia(inverse: Self::Inertia) -> Result<Self::Inertia>;

    /// Inverts a checked inertia, or its inverse, about the axes that are not locked. Refuses one that is singular even so.
    fn inverted_inertia(inertia: Self::Inertia) -> Result<Self::Inertia>;

    /// Whether an inertia is exactly the same about every axis.
    fn is_isotropic(inertia: Self::Inertia) -> bool;

    /// The product of an inertia, or its inverse, in the axes of a turned body, and a vector in the world's.
    fn mul_turned_inertia(rotation: Self::Rotation, inertia: Self::Inertia, angular: Self::Angular) -> Self::Angular;

    /// Reads a body's pose and shape into each lane.
    ///
    /// # Safety
    ///
    /// The pointers must be valid.
    unsafe fn column<F: Lanes>(bodies: impl Fn(usize) -> *const Self::Body + Copy) -> Column<Self, F>;
}
