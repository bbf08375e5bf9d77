//! The plane and space, as types that the rest of the core is generic over.

use core::fmt::Debug;
use core::ops::{Add, AddAssign, IndexMut, Mul, Neg, Sub, SubAssign};

use bytemuck::Pod;
use glam::{DVec3, Mat3};

use super::{Linear, Rotation, Vector};
use crate::error::Result;
use crate::simd::{Lanes, Record};

/// The types and products that differ between 2D and 3D. Later layers extend it with traits of their own.
pub trait Dimension: Copy + Debug + Default + PartialEq + Send + Sync + 'static {
    /// The number of axes.
    const AXES: usize = Self::Vector::AXES;

    /// A point or direction.
    type Vector: Vector + Send + Sync + From<Self::VectorW<f32>>;
    /// A turn, ready to apply.
    type Rotation: Rotation<Vector = Self::Vector> + Send + Sync;
    /// A turn as the caller holds it: an angle, or a quaternion of any length.
    type Orientation: Pod + Send + Sync + Debug + PartialEq;
    /// An angular velocity, torque or angular impulse.
    type Angular: Pod
        + Send
        + Sync
        + From<Self::AngularW<f32>>
        + Debug
        + Default
        + PartialEq
        + Add<Output = Self::Angular>
        + Sub<Output = Self::Angular>
        + Neg<Output = Self::Angular>
        + Mul<f32, Output = Self::Angular>
        + AddAssign
        + SubAssign;
    /// A moment of inertia, or its inverse.
    type Inertia: Pod
        + Send
        + Sync
        + Debug
        + PartialEq
        + Add<Output = Self::Inertia>
        + Mul<f32, Output = Self::Inertia>
        + Mul<Self::Angular, Output = Self::Angular>;
    /// An array of one item an axis.
    type PerAxis<T: Copy + Debug + Send + Sync>: Copy + Debug + Send + Sync + IndexMut<usize, Output = T>;

    /// The inertia of nothing, and the inverse inertia of what cannot turn.
    const ZERO_INERTIA: Self::Inertia;

    /// The array of `item(axis)`.
    fn per_axis<T: Copy + Debug + Send + Sync>(item: impl FnMut(usize) -> T) -> Self::PerAxis<T>;

    /// The rotation that a caller's orientation means.
    fn rotation(orientation: Self::Orientation) -> Result<Self::Rotation>;

    /// A quick test that proves an orientation valid. A few that are valid fail it.
    fn is_ordinary(orientation: Self::Orientation) -> bool;

    /// Fails as [`Self::rotation`] would, mostly without the work.
    #[inline(always)]
    fn check_orientation(orientation: Self::Orientation) -> Result<()> {
        if Self::is_ordinary(orientation) { Ok(()) } else { Self::rotation(orientation).map(drop) }
    }

    /// [`Self::rotation`] of two ordinary orientations.
    fn rotation_pair(orientations: [Self::Orientation; 2]) -> [Self::Rotation; 2];

    /// The inverse of an inertia, times `scale`.
    fn inverse_inertia(inertia: Self::Inertia, scale: f32) -> Self::Inertia;

    /// The turn that `spin` makes in unit time.
    fn rotation_from_vector(spin: Self::Angular) -> Self::Rotation;

    /// `spin` × `arm`: the velocity that turning gives the end of the arm.
    fn cross_angular(spin: Self::Angular, arm: Self::Vector) -> Self::Vector;

    /// A spin as a vector in space, in double precision. In 2D it lies along z.
    fn angular_to_dvec3(spin: Self::Angular) -> DVec3;

    /// Undoes [`Self::angular_to_dvec3`].
    fn angular_from_dvec3(wide: DVec3) -> Self::Angular;

    /// The dot product of two spins.
    fn angular_dot(a: Self::Angular, b: Self::Angular) -> f32;

    /// Takes an inertia from a turned frame to the outer one.
    fn rotate_inertia(rotation: Self::Rotation, inertia: Self::Inertia) -> Self::Inertia;

    /// The inertia of unit mass, from the mean product of each two coordinates.
    fn inertia(moments: Mat3) -> Self::Inertia;

    /// The inertia of unit mass at the end of `arm`.
    fn point_inertia(arm: Self::Vector) -> Self::Inertia {
        let arm = arm.to_dvec3().as_vec3();
        Self::inertia(Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z))
    }

    /// Whether no part of an inertia is NaN or infinite.
    fn inertia_is_finite(inertia: Self::Inertia) -> bool;

    // The same with one value in each lane. With one lane, the wide types convert to and from the plain ones.

    /// A vector in each lane.
    type VectorW<F: Lanes>: Linear<F> + From<Self::Vector>;
    /// A spin in each lane.
    type AngularW<F: Lanes>: Linear<F>;
    /// A rotation in each lane.
    type RotationW<F: Lanes>: Record<Number = F> + Mul<Output = Self::RotationW<F>>;
    /// An inertia, or its inverse, in each lane.
    type InertiaW<F: Lanes>: Record<Number = F>;
    /// An array of [`Self::MAX_POINTS`] records.
    type PerPoint<R: Record>: Record<Number = R::Number> + IndexMut<usize, Output = R>;

    /// The most points that a contact needs to rest on.
    const MAX_POINTS: usize;

    /// A spin as one lane.
    fn angular_w(spin: Self::Angular) -> Self::AngularW<f32>;

    /// A rotation as one lane.
    fn rotation_w(rotation: Self::Rotation) -> Self::RotationW<f32>;

    /// One lane as a rotation.
    fn rotation_from_w(rotation: Self::RotationW<f32>) -> Self::Rotation;

    /// An inertia as one lane.
    fn inertia_w(inertia: Self::Inertia) -> Self::InertiaW<f32>;

    /// `arm` × `force`.
    fn cross_w<F: Lanes>(arm: Self::VectorW<F>, force: Self::VectorW<F>) -> Self::AngularW<F>;

    /// `spin` × `arm`.
    fn cross_angular_w<F: Lanes>(spin: Self::AngularW<F>, arm: Self::VectorW<F>) -> Self::VectorW<F>;

    /// Takes vectors from turned frames to the outer one.
    fn rotate_w<F: Lanes>(rotation: Self::RotationW<F>, vector: Self::VectorW<F>) -> Self::VectorW<F>;

    /// Takes vectors from the outer frame to turned ones.
    fn inverse_rotate_w<F: Lanes>(rotation: Self::RotationW<F>, vector: Self::VectorW<F>) -> Self::VectorW<F>;

    /// How far turned boxes with these half extents reach along each outer axis.
    fn rotate_extents_w<F: Lanes>(rotation: Self::RotationW<F>, half: Self::VectorW<F>) -> Self::VectorW<F>;

    /// Takes inertias from turned frames to the outer one.
    fn rotate_inertia_w<F: Lanes>(rotation: Self::RotationW<F>, inertia: Self::InertiaW<F>) -> Self::InertiaW<F>;

    /// `inertia` × `spin`.
    fn mul_inertia_w<F: Lanes>(inertia: Self::InertiaW<F>, spin: Self::AngularW<F>) -> Self::AngularW<F>;
}
