//! The C types of each dimension, so that the body of an export is written once.

use libc::c_int;

use super::pointer::{quaternion, raw_vector};
use super::shape::*;
use super::{KlHit2D, KlHit3D, KlManifold2D, KlManifold3D};
use crate::cast::Hit;
use crate::contact::{Manifold, Narrowphase};
use crate::error::{Error, Result, require};
use crate::math::{
    Complex, D2, D3, Dimension, LARGEST, Pose, Quaternion, Rotation, Vec2, Vec3, Vector, cos_sin_pair, is_sound,
};
use crate::shape::{Geometry, Shape};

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

/// A manifold as C sees it.
pub trait SetManifold<D: Dimension> {
    /// Fills one that is all zero, from a manifold whose points are measured from `origin`.
    fn set(&mut self, found: &Manifold<D>, origin: D::Vector);
}

/// A dimension as C sees it.
pub trait Boundary: Narrowphase {
    /// An orientation as an argument: an angle, or a pointer to a quaternion.
    type Turn: Copy;
    /// `KlShape2D` or `KlShape3D`.
    type Shape: Copy + Default + PartialEq;
    /// `KlManifold2D` or `KlManifold3D`.
    type Manifold: Copy + Default + SetManifold<Self> + for<'a> From<&'a Manifold<Self>>;
    /// `KlHit2D` or `KlHit3D`.
    type Hit: Copy + Default;

    /// A hit on the body with this index.
    fn hit(hit: &Hit<Self>, body: c_int) -> Self::Hit;

    /// Copies an orientation in, whatever its numbers are.
    unsafe fn orientation(turn: Self::Turn) -> Result<Self::Orientation>;

    /// A quick test that proves an orientation sound. A few that are sound fail it.
    fn is_ordinary(orientation: Self::Orientation) -> bool;

    /// Fails as [`Dimension::rotation`] would, mostly without the work.
    #[inline(always)]
    fn check_orientation(orientation: Self::Orientation) -> Result<()> {
        if Self::is_ordinary(orientation) { Ok(()) } else { Self::rotation(orientation).map(drop) }
    }

    /// [`Dimension::rotation`] of two ordinary orientations.
    fn rotations(orientations: [Self::Orientation; 2]) -> [Self::Rotation; 2];

    /// Whether a shape has sound sizes, and nothing but zero bits for its offset, rotation and reserved words.
    fn is_plain(shape: &Self::Shape) -> bool;

    /// The members of a shape.
    fn fields(shape: &Self::Shape) -> ShapeFields<Self>;

    /// Checks a shape. Gives it with its place in the body's frame. Its geometry must outlive `'a`.
    #[inline(never)]
    unsafe fn shape<'a>(shape: &Self::Shape) -> Result<(Shape<'a, Self>, Pose<Self>)> {
        let fields = Self::fields(shape);
        let shape = unsafe { fields.shape() }?;
        let rotation = fields.rotation.map_or(Ok(Self::Rotation::IDENTITY), Self::rotation)?;
        Ok((shape, Pose { position: fields.offset, rotation }))
    }
}

/// A checked shape on a body. The body's position is kept apart, so that a query can subtract large numbers first.
#[derive(Clone, Copy)]
pub struct Placed<'a, D: Dimension> {
    pub shape: Shape<'a, D>,
    /// The body's position.
    pub position: D::Vector,
    /// The shape's pose in world axes, as seen from `position`. A ball may be left unturned.
    pub pose: Pose<D>,
}

impl<D: Boundary> Placed<'_, D> {
    /// Reads the three arguments that give a shape in the world.
    #[inline(always)]
    pub unsafe fn read(shape: *const D::Shape, position: *const f32, turn: D::Turn) -> Result<Self> {
        unsafe { Self::new(shape.as_ref().ok_or(Error::Null)?, raw_vector(position)?, D::orientation(turn)?) }
    }

    /// Checks a shape and its body's pose. Its geometry must outlive the result.
    #[inline(always)]
    pub unsafe fn new(shape: &D::Shape, position: D::Vector, orientation: D::Orientation) -> Result<Self> {
        let fields = D::fields(shape);
        let mut pose = Pose::<D>::IDENTITY;
        if D::is_plain(shape) {
            let shape = unsafe { fields.solid() }?;
            require(position.is_sound(), Error::NotFinite)?;
            if fields.kind != KL_SPHERE || !D::is_ordinary(orientation) {
                pose.rotation = D::rotation(orientation)?;
            }
            return Ok(Self { shape, position, pose });
        }
        unsafe { Self::mounted(shape, position, orientation) }
    }

    /// [`Self::new`] for a shape that has a place of its own, kept out of the way of the plain ones.
    #[inline(never)]
    unsafe fn mounted(shape: &D::Shape, position: D::Vector, orientation: D::Orientation) -> Result<Self> {
        let (is_turned, mut pose) = (D::fields(shape).rotation.is_some(), Pose::<D>::IDENTITY);
        let (shape, place) = unsafe { D::shape(shape) }?;
        require(position.is_sound(), Error::NotFinite)?;
        pose.rotation = D::rotation(orientation)?;
        pose.position = pose.rotation.apply(place.position);
        if is_turned {
            pose.rotation = pose.rotation * place.rotation;
        }
        Ok(Self { shape, position, pose })
    }

    /// The shape's pose in world axes, as seen from `origin`.
    #[inline(always)]
    pub fn pose_from(&self, origin: D::Vector) -> Pose<D> {
        Pose { position: (self.position - origin) + self.pose.position, rotation: self.pose.rotation }
    }
}

impl<D: Dimension> ShapeFields<D> {
    /// Checks all but the rotation.
    #[inline(always)]
    unsafe fn shape<'a>(&self) -> Result<Shape<'a, D>> {
        require(self.size.is_sound() & self.offset.is_sound(), Error::NotFinite)?;
        require(self.size.all(|size| size >= 0.0), Error::Range)?;
        require(self.reserved == 0, Error::Reserved)?;
        unsafe { self.solid() }
    }

    /// Checks only the kind and the geometry.
    #[inline(always)]
    pub unsafe fn solid<'a>(&self) -> Result<Shape<'a, D>> {
        let (radius, half_height) = (self.size[0], self.size[1]);
        match self.kind {
            KL_SPHERE => Ok(Shape::Ball { radius }),
            KL_BOX => Ok(Shape::Box { half: self.size }),
            KL_CAPSULE => Ok(Shape::Capsule { radius, half_height }),
            KL_CYLINDER if D::AXES == 3 => Ok(Shape::Cylinder { radius, half_height }),
            KL_CONE if D::AXES == 3 => Ok(Shape::Cone { radius, half_height }),
            KL_PLANE => Ok(Shape::Plane),
            KL_HULL | KL_MESH | KL_COMPOUND => {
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

impl Boundary for D2 {
    type Turn = f32;
    type Shape = KlShape2D;
    type Manifold = KlManifold2D;
    type Hit = KlHit2D;

    #[inline(always)]
    fn hit(hit: &Hit<D2>, body: c_int) -> KlHit2D {
        let (point, normal, startedInside) = (hit.point.into(), hit.normal.into(), hit.started_inside.into());
        let (child, triangle) = (hit.child.cast_signed(), hit.triangle.cast_signed());
        KlHit2D { t: hit.t, point, normal, startedInside, body, child, triangle, reserved: 0 }
    }

    #[inline(always)]
    unsafe fn orientation(angle: f32) -> Result<f32> {
        Ok(angle)
    }

    #[inline(always)]
    fn is_ordinary(angle: f32) -> bool {
        is_sound(angle)
    }

    #[inline(always)]
    fn rotations([first, second]: [f32; 2]) -> [Complex; 2] {
        let pair = cos_sin_pair(first, second);
        [Complex { cos: pair.x, sin: pair.y }, Complex { cos: pair.z, sin: pair.w }]
    }

    #[inline(always)]
    fn is_plain(shape: &KlShape2D) -> bool {
        let rest = bits(&shape.offset) | shape.rotation.to_bits() | shape.reserved | shape.reserved2;
        rest == 0 && are_sizes(&shape.size)
    }

    #[inline(always)]
    fn fields(shape: &KlShape2D) -> ShapeFields<D2> {
        ShapeFields {
            kind: shape.kind,
            size: Vec2::from(shape.size),
            offset: Vec2::from(shape.offset),
            rotation: (shape.rotation != 0.0).then_some(shape.rotation),
            reserved: shape.reserved | shape.reserved2,
            geometry: shape.geometry.cast(),
        }
    }
}

impl Boundary for D3 {
    type Turn = *const f32;
    type Shape = KlShape3D;
    type Manifold = KlManifold3D;
    type Hit = KlHit3D;

    #[inline(always)]
    fn hit(hit: &Hit<D3>, body: c_int) -> KlHit3D {
        let (point, normal, startedInside) = (hit.point.into(), hit.normal.into(), hit.started_inside.into());
        let (child, triangle) = (hit.child.cast_signed(), hit.triangle.cast_signed());
        KlHit3D { t: hit.t, point, normal, startedInside, body, child, triangle, reserved: 0 }
    }

    #[inline(always)]
    unsafe fn orientation(pointer: *const f32) -> Result<Quaternion> {
        unsafe { quaternion(pointer) }
    }

    #[inline(always)]
    fn is_ordinary(quaternion: Quaternion) -> bool {
        quaternion.is_ordinary()
    }

    #[inline(always)]
    fn rotations([first, second]: [Quaternion; 2]) -> [Quaternion; 2] {
        [first.normalized().unwrap_or(first), second.normalized().unwrap_or(second)]
    }

    #[inline(always)]
    fn is_plain(shape: &KlShape3D) -> bool {
        bits(&shape.offset) | bits(&shape.rotation) | shape.reserved == 0 && are_sizes(&shape.size)
    }

    #[inline(always)]
    fn fields(shape: &KlShape3D) -> ShapeFields<D3> {
        ShapeFields {
            kind: shape.kind,
            size: Vec3::from(shape.size),
            offset: Vec3::from(shape.offset),
            rotation: (!is_zero(shape.rotation)).then_some(Quaternion::from_array(shape.rotation)),
            reserved: shape.reserved,
            geometry: shape.geometry.cast(),
        }
    }
}

/// The bits that are set in any of the numbers.
#[inline(always)]
fn bits(numbers: &[f32]) -> u32 {
    numbers.iter().fold(0, |bits, number| bits | number.to_bits())
}

/// Whether each number is from +0 to [`LARGEST`]. The bits of those floats are the least, and are in their order.
#[inline(always)]
fn are_sizes(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.to_bits() <= LARGEST.to_bits())
}

/// Tests all four at once, without a branch.
#[inline(always)]
fn is_zero(quaternion: [f32; 4]) -> bool {
    quaternion.iter().fold(true, |all, &x| all & (x == 0.0))
}
