//! The distance from a character to one convex piece of a body: the body itself, a child or a triangle.

use crate::cast::{self, Hit, Ray};
use crate::collision::{Convex, NarrowPhase, distance_convex};
use crate::math::{Aabb, Dimension, Pose, Rotation, Vector, max};
use crate::scene::rules::ON_TOP;
use crate::shape::{PlacedShape, Shape, Triangle, UP};

/// The least skin, as a share of the shape's size: well above the error of a distance.
const MIN_SKIN_OF_SIZE: f32 = 1e-3;

/// The least skin, as a share of the greatest coordinate. Rounding the position then uses little of it.
const MIN_SKIN_OF_POSITION: f32 = 16.0 * f32::EPSILON;

/// A shape that has no size still needs a skin.
const MIN_SKIN: f32 = 1e-9;

/// A piece that reaches less than this share of the skin into the character's path is a seam, and does not stop it.
const SEAM: f32 = 0.2;

/// Distances that differ by less than this share of the skin are the same.
const SAME_DISTANCE: f32 = 1e-3;

/// A normal may be a rough one of a face if their cosine is above this: under a degree.
const NEAR_FACE: f32 = 0.9999;

/// The character's shape, at the position that the move starts from.
pub struct Collider<'a, D: Dimension> {
    convex: Convex<'a, D>,
    pub pose: Pose<D>,
    /// The pose's rotation as a matrix.
    axes: D::PerAxis<D::Vector>,
    /// It holds the shape and twice the skin.
    pub aabb: Aabb<D>,
    pub skin: f32,
}

impl<'a, D: Dimension> Collider<'a, D> {
    /// `None` unless the shape is convex and bounded.
    pub fn new(placed: &PlacedShape<'a, D>, skin: f32) -> Option<Self> {
        let (convex, pose) = (Convex::of(&placed.shape).filter(|it| !matches!(it, Convex::Plane))?, placed.pose);
        let least = max(MIN_SKIN_OF_SIZE * convex.size(), MIN_SKIN_OF_POSITION * placed.position.abs().max_component());
        let skin = max(skin, max(least, MIN_SKIN));
        let aabb = placed.shape.aabb(&pose).expanded(2.0 * skin);
        Some(Self { convex, pose, axes: D::per_axis(|k| pose.rotation.axis(k)), aabb, skin })
    }

    /// A surface that is within this of the skin, either way, touches it. It is half of what a seam may take.
    #[inline(always)]
    pub fn tolerance(&self) -> f32 {
        0.5 * SEAM * self.skin
    }

    /// The character goes no nearer to a surface that is within this of its skin, so that rounding cannot make it creep.
    #[inline(always)]
    pub fn rest_distance(&self) -> f32 {
        0.5 * self.tolerance()
    }

    /// The least dot product of a point of the shape with a unit normal.
    #[inline(always)]
    pub fn height_along(&self, normal: D::Vector) -> f32 {
        self.lowest_of_core(normal).dot(normal) - self.convex.convex_radius()
    }

    /// The point of the core that is furthest against a normal.
    #[inline(never)]
    fn lowest_of_core(&self, normal: D::Vector) -> D::Vector {
        if let Convex::Capsule { half_height, .. } = self.convex {
            return self.pose.position - self.axes[UP] * half_height.copysign(self.axes[UP].dot(normal));
        }
        let point = self.convex.core_support(D::Vector::from_fn(|k| -self.axes[k].dot(normal)));
        (0..D::AXES).fold(self.pose.position, |sum, k| sum + self.axes[k] * point[k])
    }
}

/// A separating plane of the character and a piece. Their distance is never less than it says, wherever the character is.
#[derive(Clone, Copy, Default)]
pub struct Contact<D: Dimension> {
    /// Out of the piece.
    pub normal: D::Vector,
    /// The character touches the plane at the positions that have this dot product with the normal.
    pub offset: f32,
    /// On the piece.
    pub point: D::Vector,
    pub body: u32,
    pub child: u32,
    pub triangle: u32,
}

impl<D: Dimension> Contact<D> {
    /// The gap to a character at this position.
    #[inline(always)]
    pub fn distance(&self, position: D::Vector) -> f32 {
        self.normal.dot(position) - self.offset
    }
}

/// Where a piece is, relative to the position that the move starts from.
#[derive(Clone, Copy)]
pub enum Form<'a, D: Dimension> {
    /// A convex shape.
    Solid(Shape<'a, D>, Pose<D>),
    Triangle {
        triangle: Triangle<D>,
        normal: D::Vector,
        is_two_sided: bool,
    },
}

/// What a one-way body asks of a character that it stops.
#[derive(Clone, Copy)]
pub struct OneWay<D: Dimension> {
    /// The body's y axis.
    pub axis: D::Vector,
    /// How far the body has just moved along that, and so may have moved into a character above it.
    pub rise: f32,
}

#[derive(Clone, Copy)]
pub struct Piece<'a, D: Dimension> {
    pub form: Form<'a, D>,
    pub aabb: Aabb<D>,
    pub one_way: Option<OneWay<D>>,
    /// The last that was measured. Until then its offset is infinite, and its normal is a guess.
    pub contact: Contact<D>,
}

impl<D: NarrowPhase> Piece<'_, D> {
    /// Whether it can stop a character at this position: the back of a one-sided triangle cannot. A triangle that has no
    /// contact yet gets that of its own plane.
    #[inline(never)]
    pub fn faces(&mut self, collider: &Collider<D>, position: D::Vector) -> bool {
        let Form::Triangle { ref triangle, normal, is_two_sided } = self.form else { return true };
        let centre = match collider.convex {
            Convex::Hull(hull) => collider.pose.transform_point(hull.inner_ball().centre),
            _ => collider.pose.position,
        };
        let is_in_front = (position + centre - triangle.corners[0]).dot(normal) >= 0.0;
        if self.contact.offset == f32::INFINITY {
            let normal = if is_in_front { normal } else { -normal };
            self.contact.normal = normal;
            self.contact.offset = triangle.height_along(normal) - collider.height_along(normal);
        }
        is_in_front || is_two_sided
    }

    /// Whether its contact stops a character that set out from this position. That of a one-way body must be on a face on
    /// top, and the character must have been above that face.
    #[inline(always)]
    pub fn stops(&self, collider: &Collider<D>, start: D::Vector) -> bool {
        self.one_way.is_none_or(|OneWay { axis, rise }| {
            let face = self.face_normal(self.contact.normal);
            face.dot(axis) >= ON_TOP
                && face.dot(start) - self.offset_along(collider, face) >= -rise - collider.tolerance()
        })
    }

    /// Whether it is on or behind the plane of a contact, so that keeping to the plane keeps the character off it.
    #[inline(always)]
    pub fn is_behind(&self, contact: &Contact<D>, collider: &Collider<D>) -> bool {
        self.height_along(contact.normal) <= contact.point.dot(contact.normal) + collider.tolerance()
    }

    /// The offset of the contact that has this normal.
    #[inline(never)]
    pub fn offset_along(&self, collider: &Collider<D>, normal: D::Vector) -> f32 {
        self.height_along(normal) - collider.height_along(normal)
    }

    /// Makes its contact that of the nearest points to a character at this position, and returns their distance.
    #[inline(never)]
    pub fn measure(&mut self, collider: &Collider<D>, position: D::Vector) -> f32 {
        let found = self.nearest_to_corner(collider, position).or_else(|| self.nearest(collider, position));
        let (mut normal, mut distance, point) = found.unwrap_or((D::Vector::unit(UP), f32::MAX, D::Vector::ZERO));
        // A face's own normal is exact, and the slightest tilt would keep a long face from hiding the next.
        let face = self.face_normal(normal);
        if face != normal && face.dot(normal) > NEAR_FACE {
            let gap = face.dot(position) - self.offset_along(collider, face);
            if gap >= distance - SAME_DISTANCE * collider.skin {
                (normal, distance) = (face, gap);
            }
        }
        self.contact = Contact { normal, offset: normal.dot(position) - distance, point, ..self.contact };
        distance
    }

    /// Where a ray meets it. A triangle is met from the front.
    pub fn cast_ray(&self, ray: &Ray<D>) -> Option<Hit<D>> {
        match self.form {
            Form::Solid(ref shape, ref pose) => cast::ray(shape, pose, ray),
            Form::Triangle { ref triangle, normal: front, is_two_sided } => {
                let normal = if is_two_sided && front.dot(ray.direction) > 0.0 { -front } else { front };
                let closing = -normal.dot(ray.direction);
                let t = (ray.origin - triangle.corners[0]).dot(normal) / closing;
                let point = ray.at(t);
                // The ray is a few skins long, so this closes the cracks between triangles.
                let crack = SEAM * SEAM * ray.direction.length();
                (closing > 0.0 && (0.0..=ray.limit).contains(&t))
                    .then(|| Hit::new(t, point, normal))
                    .filter(|_| (closest_point(triangle, front, point) - point).length() <= crack)
            }
        }
    }

    /// The normal, distance and point, if the piece is a box or a triangle and is nearest to a corner of the character's
    /// core, such as the end of a capsule. It tries the corner that was nearest before, and one more.
    #[inline(always)]
    fn nearest_to_corner(&self, collider: &Collider<D>, position: D::Vector) -> Option<(D::Vector, f32, D::Vector)> {
        let mut corner = collider.lowest_of_core(self.contact.normal);
        for _ in 0..2 {
            let point = position + corner;
            let apart = match self.form {
                Form::Solid(Shape::Box { half }, ref pose) => {
                    let local = pose.inverse_transform_point(point);
                    pose.rotation.rotate(local - local.component_min(half).component_max(-half))
                }
                Form::Triangle { ref triangle, normal, .. } => point - closest_point(triangle, normal, point),
                Form::Solid(..) => return None,
            };
            let length = Some(apart.length()).filter(|&length| length > collider.tolerance())?;
            let normal = apart / length;
            let lowest = collider.lowest_of_core(normal);
            if (corner - lowest).dot(normal) <= SAME_DISTANCE * collider.skin {
                return Some((normal, length - collider.convex.convex_radius(), point - apart));
            }
            corner = lowest;
        }
        None
    }

    /// The same for any pair, in overlap too.
    #[inline(always)]
    fn nearest(&self, collider: &Collider<D>, position: D::Vector) -> Option<(D::Vector, f32, D::Vector)> {
        let (convex, pose) = match self.form {
            Form::Solid(ref shape, ref pose) => (Convex::of(shape)?, pose),
            Form::Triangle { ref triangle, .. } => (Convex::Triangle(&triangle.corners), &Pose::IDENTITY),
        };
        let own = Pose { position: position + collider.pose.position, ..collider.pose };
        distance_convex(&collider.convex, &own, &convex, pose, f32::INFINITY)
            .map(|it| (it.normal, it.distance, it.second))
    }

    /// The greatest dot product of a point of the piece with a unit normal.
    #[inline(never)]
    fn height_along(&self, normal: D::Vector) -> f32 {
        match self.form {
            Form::Triangle { ref triangle, .. } => triangle.height_along(normal),
            Form::Solid(Shape::Plane, ref pose) if normal != pose.rotation.axis(UP) => f32::INFINITY,
            Form::Solid(ref shape, ref pose) => {
                let local = pose.rotation.inverse_rotate(normal);
                pose.position.dot(normal) + shape.support(local).dot(local)
            }
        }
    }

    /// The normal of the face that looks most nearly along `normal`, or for a round shape `normal` itself.
    #[inline(never)]
    fn face_normal(&self, normal: D::Vector) -> D::Vector {
        let facing = |axis: D::Vector| if axis.dot(normal) < 0.0 { -axis } else { axis };
        match self.form {
            Form::Triangle { normal: front, .. } => facing(front),
            Form::Solid(Shape::Box { .. }, ref pose) => {
                let cosines = pose.rotation.inverse_rotate(normal).abs();
                facing(
                    pose.rotation
                        .axis((1..D::AXES).fold(0, |best, k| if cosines[k] > cosines[best] { k } else { best })),
                )
            }
            Form::Solid(Shape::Hull(hull), ref pose) => {
                let local = pose.rotation.inverse_rotate(normal);
                let normals = hull.faces().iter().map(|face| face.normal);
                pose.rotation
                    .rotate(normals.fold(-local, |best, it| if (it - best).dot(local) > 0.0 { it } else { best }))
            }
            Form::Solid(Shape::Plane, ref pose) => pose.rotation.axis(UP),
            Form::Solid(..) => normal,
        }
    }
}

#[inline(never)]
fn closest_point<D: Dimension>(triangle: &Triangle<D>, normal: D::Vector, point: D::Vector) -> D::Vector {
    triangle.closest_point(normal, point)
}
