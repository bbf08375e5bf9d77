//! The plane and space, as types that the rest of the core is generic over.

use core::fmt::Debug;
use core::ops::{Add, AddAssign, IndexMut, Mul, Neg, Sub, SubAssign};

use bytemuck::Pod;
use glam::{DVec3, Mat3};

use super::{Linear, Rotation, Vector};
use crate::error::Result;
use crate::simd::{Lanes, Record};

/// The types and products that differ between 2D and 3D. Later layers extend it with traits of their own.
pub trait Dimension: Copy + Debug + Default + PartialEq + 'static {
    /// The number of axes.
    const AXES: usize = Self::Vector::AXES;

    /// A point or direction.
    type Vector: Vector + From<Self::Vectors<f32>>;
    /// A turn, ready to apply.
    type Rotation: Rotation<Vector = Self::Vector>;
    /// A turn as the caller holds it: an angle, or a quaternion of any length.
    type Orientation: Pod + Debug + PartialEq;
    /// An angular velocity, torque or angular impulse.
    type Spin: Pod
        + From<Self::Spins<f32>>
        + Debug
        + Default
        + PartialEq
        + Add<Output = Self::Spin>
        + Sub<Output = Self::Spin>
        + Neg<Output = Self::Spin>
        + Mul<f32, Output = Self::Spin>
        + AddAssign
        + SubAssign;
    /// A moment of inertia, or its inverse.
    type Inertia: Pod
        + Debug
        + PartialEq
        + Add<Output = Self::Inertia>
        + Mul<f32, Output = Self::Inertia>
        + Mul<Self::Spin, Output = Self::Spin>;
    /// An array of one item an axis.
    type PerAxis<T: Copy + Debug>: Copy + Debug + IndexMut<usize, Output = T>;

    /// The inertia of nothing, and the inverse inertia of what cannot turn.
    const NO_INERTIA: Self::Inertia;

    /// The array of `item(axis)`.
    fn per_axis<T: Copy + Debug>(item: impl FnMut(usize) -> T) -> Self::PerAxis<T>;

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
    fn turn(spin: Self::Spin) -> Self::Rotation;

    /// `spin` × `arm`: the velocity that turning gives the end of the arm.
    fn swing(spin: Self::Spin, arm: Self::Vector) -> Self::Vector;

    /// A spin as a vector in space, in double precision. In 2D it lies along z.
    fn widened_spin(spin: Self::Spin) -> DVec3;

    /// Undoes [`Self::widened_spin`].
    fn narrowed_spin(wide: DVec3) -> Self::Spin;

    /// The dot product of two spins.
    fn spin_dot(a: Self::Spin, b: Self::Spin) -> f32;

    /// Takes an inertia from a turned frame to the outer one.
    fn turn_inertia(rotation: Self::Rotation, inertia: Self::Inertia) -> Self::Inertia;

    /// The inertia of unit mass, from the mean product of each two coordinates.
    fn inertia(moments: Mat3) -> Self::Inertia;

    /// The inertia of unit mass at the end of `arm`.
    fn point_inertia(arm: Self::Vector) -> Self::Inertia {
        let arm = arm.widened().as_vec3();
        Self::inertia(Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z))
    }

    /// Whether no part of an inertia is NaN or infinite.
    fn inertia_is_finite(inertia: Self::Inertia) -> bool;

    // The same with one value in each lane. With one lane, the wide types convert to and from the plain ones.

    /// A vector in each lane.
    type Vectors<F: Lanes>: Linear<F> + From<Self::Vector>;
    /// A spin in each lane.
    type Spins<F: Lanes>: Linear<F>;
    /// A rotation in each lane.
    type Rotations<F: Lanes>: Record<Number = F> + Mul<Output = Self::Rotations<F>>;
    /// An inertia, or its inverse, in each lane.
    type Inertias<F: Lanes>: Record<Number = F>;
    /// An array of [`Self::POINTS`] records.
    type PerPoint<R: Record>: Record<Number = R::Number> + IndexMut<usize, Output = R>;

    /// The most points that a contact needs to rest on.
    const POINTS: usize;

    /// A spin as one lane.
    fn spins(spin: Self::Spin) -> Self::Spins<f32>;

    /// A rotation as one lane.
    fn rotations(rotation: Self::Rotation) -> Self::Rotations<f32>;

    /// One lane as a rotation.
    fn single_rotation(rotation: Self::Rotations<f32>) -> Self::Rotation;

    /// An inertia as one lane.
    fn inertias(inertia: Self::Inertia) -> Self::Inertias<f32>;

    /// `arm` × `force`.
    fn moments<F: Lanes>(arm: Self::Vectors<F>, force: Self::Vectors<F>) -> Self::Spins<F>;

    /// `spin` × `arm`.
    fn swings<F: Lanes>(spin: Self::Spins<F>, arm: Self::Vectors<F>) -> Self::Vectors<F>;

    /// Takes vectors from turned frames to the outer one.
    fn turned<F: Lanes>(rotation: Self::Rotations<F>, vector: Self::Vectors<F>) -> Self::Vectors<F>;

    /// Takes vectors from the outer frame to turned ones.
    fn unturned<F: Lanes>(rotation: Self::Rotations<F>, vector: Self::Vectors<F>) -> Self::Vectors<F>;

    /// How far turned boxes with these half extents reach along each outer axis.
    fn reaches<F: Lanes>(rotation: Self::Rotations<F>, half: Self::Vectors<F>) -> Self::Vectors<F>;

    /// Takes inertias from turned frames to the outer one.
    fn turned_inertias<F: Lanes>(rotation: Self::Rotations<F>, inertia: Self::Inertias<F>) -> Self::Inertias<F>;

    /// `inertia` × `spin`.
    fn weighed<F: Lanes>(inertia: Self::Inertias<F>, spin: Self::Spins<F>) -> Self::Spins<F>;
}
