//! What the face and edge tests share: two boxes in the frame of one, and the names of their faces.

use glam::{BVec4A, Vec3, Vec4};

use crate::math::{PackedMatrix, PackedQuaternion};

/// The most points that two boxes have in contact.
pub const MAX_BOX_POINTS: usize = 8;

/// A pair of edges must beat the best face by this share of the depth, since a face gives points enough to rest on.
pub const FACE_PREFERENCE: f32 = 0.04;

/// The rounding in an overlap, as a share of the lengths that go into it.
pub const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A box, in triples.
#[derive(Clone, Copy, Debug)]
pub struct Cuboid {
    /// The centre.
    pub centre: Vec4,
    /// The half extents.
    pub half: Vec4,
    /// The orientation.
    pub turn: PackedQuaternion,
}

/// Both boxes, as one of them sees them.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// This box's centre and axes, in the outer frame.
    pub centre: Vec4,
    pub turn: PackedQuaternion,
    pub half: Vec4,
    /// The other box's centre and axes, in this box's frame.
    pub other_centre: Vec4,
    pub other_frame: PackedMatrix,
    pub other_half: Vec4,
}

impl View {
    #[inline(always)]
    pub fn new(own: &Cuboid, other: &Cuboid, other_frame: PackedMatrix) -> Self {
        let other_centre = own.turn.inverse_rotate(other.centre - own.centre);
        Self { centre: own.centre, turn: own.turn, half: own.half, other_centre, other_frame, other_half: other.half }
    }

    /// The point at `offset`, in the outer frame's axes, from this box's centre.
    #[inline(always)]
    pub fn place(&self, offset: Vec4) -> Vec3 {
        (self.centre + offset).truncate()
    }

    /// How far the other box's centre is behind the nearer face on each of this box's axes, and the converse.
    #[inline(always)]
    pub fn centre_depths(&self) -> [Vec4; 2] {
        [
            self.half - self.other_centre.abs(),
            self.other_half - self.other_frame.inverse_rotate(self.other_centre).abs(),
        ]
    }

    /// The overlap along each of this box's axes, and along each of the other's.
    #[inline(always)]
    pub fn face_depths(&self) -> [Vec4; 2] {
        let own = (self.half + self.other_frame.rotate_extents(self.other_half)) - self.other_centre.abs();
        let other = self.other_half + self.other_frame.inverse().rotate_extents(self.half);
        [own, other - self.other_frame.inverse_rotate(self.other_centre).abs()]
    }
}

/// The face that gives a contact its points, by its box and its axis.
#[derive(Clone, Copy, Debug)]
pub struct ReferenceFace {
    pub owner: usize,
    pub axis: usize,
}

impl ReferenceFace {
    /// The first of the six lanes that is `found`.
    #[inline(always)]
    pub fn first(found: [BVec4A; 2]) -> Self {
        let lane = (found[0].bitmask() | found[1].bitmask() << 4).trailing_zeros() as usize;
        Self { owner: lane / 4 % 2, axis: lane % 4 }
    }
}

/// The normal of a contact on a face of the first shape (`owner` 0) or the second, and the step for each unit of depth
/// from a point of that face to the first shape's surface.
#[inline(always)]
pub fn normal_and_step(outward: Vec4, owner: usize) -> (Vec4, Vec4) {
    const SIGNS: &[[Vec4; 2]; 2] = &[[Vec4::NEG_ONE, Vec4::ZERO], [Vec4::ONE, Vec4::NEG_ONE]];
    (outward * SIGNS[owner % 2][0], outward * SIGNS[owner % 2][1])
}

/// The bit of the face at one end of an axis.
#[inline(always)]
pub fn face_bit(axis: usize, negative: bool) -> u32 {
    1 << (2 * (axis % 3) + usize::from(negative))
}

/// The bits of the three faces that meet at the corner in a direction.
#[inline(always)]
pub fn corner_bits(direction: Vec4) -> u32 {
    (0..3).map(|axis| face_bit(axis, direction.is_negative_bitmask() >> axis & 1 != 0)).sum()
}
