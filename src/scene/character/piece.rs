//! The distance from a character to one convex piece of a body: the body itself, a child or a triangle.

use super::solid::{Nearest, Solid};
use crate::math::{Triple, TripleAabb, clamp, max};
use crate::scene::rules::ON_TOP;

/// A piece that reaches less than this share of the skin into the character's path is a seam, and does not stop it.
const SEAM: f32 = 0.2;

/// Distances that differ by less than this share of the skin are the same.
const SAME_DISTANCE: f32 = 1e-3;

/// A normal may be a rough one of a face if their cosine is above this: under a degree.
const NEAR_FACE: f32 = 0.9999;

/// The character's shape, at the position that the move starts from.
pub struct Collider<'a> {
    pub solid: Solid<'a>,
    /// Decides which side of a triangle it is on.
    pub centre: Triple,
    /// It holds the shape and twice the skin.
    pub aabb: TripleAabb,
    pub skin: f32,
}

impl Collider<'_> {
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

    /// How far the shape reaches against a unit normal.
    #[inline(always)]
    pub fn depth_along(&self, normal: Triple) -> f32 {
        self.solid.radius - self.solid.support(-normal).dot(normal)
    }
}

/// A separating plane of the character and a piece. Their distance is never less than it says, wherever the character is.
#[derive(Clone, Copy, Default)]
pub struct Contact {
    /// Out of the piece.
    pub normal: Triple,
    /// On the piece.
    pub point: Triple,
    /// The character touches the plane at the positions that have this dot product with the normal.
    pub offset: f32,
    pub body: u32,
    pub child: u32,
    pub triangle: u32,
}

impl Contact {
    /// The gap to a character at this position.
    #[inline(always)]
    pub fn distance(&self, position: Triple) -> f32 {
        self.normal.dot(position) - self.offset
    }
}

/// A triangle, or in 2D a segment whose last corner is repeated.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [Triple; 3],
    pub normal: Triple,
    pub is_two_sided: bool,
}

impl Triangle {
    /// From the nearest point of the triangle to `point`.
    #[inline(never)]
    fn offset_to(&self, point: Triple) -> Triple {
        let is_segment = self.corners[1] == self.corners[2];
        let mut best = (f32::INFINITY, self.normal * (point - self.corners[0]).dot(self.normal));
        let mut start = self.corners[0];
        for &end in self.corners.iter().rev() {
            let (edge, arm) = (end - start, point - start);
            let (along, squared) = (arm.dot(edge), edge.dot(edge));
            let is_outside = if is_segment { along < 0.0 } else { edge.cross(arm).dot(self.normal) > 0.0 };
            if is_outside {
                let offset = arm - edge * clamp(along / squared, 0.0, 1.0);
                if offset.dot(offset) < best.0 {
                    best = (offset.dot(offset), offset);
                }
            }
            start = end;
        }
        best.1
    }
}

/// Where a piece is, relative to the position that the move starts from.
#[derive(Clone, Copy)]
pub enum Form<'a> {
    Solid(Solid<'a>),
    Triangle(Triangle),
}

/// What a one-way body asks of a character that it stops.
#[derive(Clone, Copy)]
pub struct OneWay {
    /// The body's y axis.
    pub axis: Triple,
    /// How far the body has just moved along that, and so may have moved into a character above it.
    pub rise: f32,
}

#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub form: Form<'a>,
    pub aabb: TripleAabb,
    pub one_way: Option<OneWay>,
    /// The last that was measured. Until then its offset is infinite.
    pub contact: Contact,
}

impl Piece<'_> {
    /// Whether it can stop a character at this position: the back of a one-sided triangle cannot. A triangle that has no
    /// contact yet gets that of its own plane.
    #[inline(never)]
    pub fn faces(&mut self, collider: &Collider, position: Triple) -> bool {
        let Form::Triangle(Triangle { corners: [corner, ..], normal, is_two_sided }) = self.form else { return true };
        let is_in_front = (position + collider.centre - corner).dot(normal) >= 0.0;
        if self.contact.offset == f32::INFINITY {
            self.contact.normal = if is_in_front { normal } else { -normal };
            self.contact.offset = self.offset_along(collider, self.contact.normal);
        }
        is_in_front || is_two_sided
    }

    /// Whether its contact stops a character that set out from this position. That of a one-way body must be on a face on
    /// top, and the character must have been above that face.
    #[inline(never)]
    pub fn stops(&self, collider: &Collider, start: Triple) -> bool {
        self.one_way.is_none_or(|OneWay { axis, rise }| {
            let face = self.face_normal(self.contact.normal);
            face.dot(axis) >= ON_TOP
                && face.dot(start) - self.offset_along(collider, face) >= -rise - collider.tolerance()
        })
    }

    /// Whether it is on or behind the plane of a contact, so that keeping to the plane keeps the character off it.
    #[inline(never)]
    pub fn is_behind(&self, contact: &Contact, collider: &Collider) -> bool {
        self.height_along(contact.normal) <= contact.point.dot(contact.normal) + collider.tolerance()
    }

    /// The offset of the contact that has this normal.
    #[inline(never)]
    pub fn offset_along(&self, collider: &Collider, normal: Triple) -> f32 {
        self.height_along(normal) + collider.depth_along(normal)
    }

    /// Makes its contact that of the nearest points to a character at this position, and returns their distance.
    #[inline(never)]
    pub fn measure(&mut self, collider: &Collider, position: Triple) -> f32 {
        let found = self.nearest_to_corner(collider, position).or_else(|| match &self.form {
            Form::Solid(solid) => collider.solid.nearest(position, Some(solid), &[Triple::ZERO; 3]),
            Form::Triangle(triangle) => collider.solid.nearest(position, None, &triangle.corners),
        });
        let Some(Nearest { mut normal, mut distance, point }) = found else {
            self.contact.offset = f32::MIN;
            return f32::MAX;
        };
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

    /// When a ray that is a few skins long meets it, and the normal there. A triangle is met from the front.
    #[inline(never)]
    pub fn cast_ray(&self, origin: Triple, direction: Triple, limit: f32) -> Option<(f32, Triple)> {
        match &self.form {
            Form::Solid(solid) => solid.cast_ray(origin, direction, limit),
            Form::Triangle(triangle) => {
                let normal = if triangle.is_two_sided { self.face_normal(-direction) } else { triangle.normal };
                let closing = -normal.dot(direction);
                let t = (origin - triangle.corners[0]).dot(normal) / closing;
                let is_within =
                    || triangle.offset_to(origin + direction * t).length() <= SEAM * SEAM * direction.length();
                (closing > 0.0 && (0.0..=limit).contains(&t) && is_within()).then_some((t, normal))
            }
        }
    }

    /// The closed form for a piece whose core is a box or a triangle, and is nearest to a corner of the character's core,
    /// such as the end of a capsule. It tries the corner that was nearest before, and one more.
    #[inline(always)]
    fn nearest_to_corner(&self, collider: &Collider, position: Triple) -> Option<Nearest> {
        let mut corner = collider.solid.support(-self.contact.normal);
        for _ in 0..2 {
            let point = position + corner;
            let (offset, radius) = match &self.form {
                Form::Solid(Solid { transform, half, radius, .. }) => {
                    let local = (point - transform.origin).transformed(&transform.inverse);
                    ((local - local.clamp_abs((*half)?)).transformed(&transform.axes), *radius)
                }
                Form::Triangle(triangle) => (triangle.offset_to(point), 0.0),
            };
            let length = Some(offset.length()).filter(|&length| length > collider.tolerance())?;
            let normal = offset * (1.0 / length);
            let lowest = collider.solid.support(-normal);
            if (corner - lowest).dot(normal) <= SAME_DISTANCE * collider.skin {
                let distance = length - radius - collider.solid.radius;
                return Some(Nearest { normal, distance, point: point - offset + normal * radius });
            }
            corner = lowest;
        }
        None
    }

    /// The greatest dot product of a point of the piece with a unit normal.
    #[inline(never)]
    fn height_along(&self, normal: Triple) -> f32 {
        match &self.form {
            Form::Solid(solid) => solid.height_along(normal),
            Form::Triangle(Triangle { corners: [a, b, c], .. }) => {
                max(max(a.dot(normal), b.dot(normal)), c.dot(normal))
            }
        }
    }

    /// The normal of the face that looks most nearly along `normal`, or for a round shape `normal` itself.
    #[inline(never)]
    fn face_normal(&self, normal: Triple) -> Triple {
        match &self.form {
            Form::Solid(solid) => solid.face_normal(normal),
            Form::Triangle(triangle) if triangle.normal.dot(normal) < 0.0 => -triangle.normal,
            Form::Triangle(triangle) => triangle.normal,
        }
    }
}
