//! Rotations in space that act on triples. They take no square root, and few shuffles.

use glam::{Vec4, Vec4Swizzles};

use super::{Quad, Quaternion};

/// The squared lengths that a [`PackedQuaternion`] may have. Within them, its products cost little of the range of floats.
const MODERATE: [f32; 2] = [1.0 / 256.0, 256.0];

/// A quaternion of moderate length, which stands for its rotation.
#[derive(Clone, Copy, Debug)]
pub struct PackedQuaternion {
    wxyz: Vec4,
    /// In every lane.
    length_squared: Vec4,
}

impl PackedQuaternion {
    /// From w, x, y, z. The result is of use only if it [`is_moderate`](Self::is_moderate).
    #[inline(always)]
    pub fn new(wxyz: Vec4) -> Self {
        let squares = wxyz * wxyz;
        let pairs = squares + squares.yxwz();
        Self { wxyz, length_squared: pairs + pairs.zwxy() }
    }

    /// Whether the length is neither tiny, huge nor NaN.
    #[inline(always)]
    pub fn is_moderate(self) -> bool {
        // Positive floats are in the order of their bits, and NaNs come after them all.
        (MODERATE[0].to_bits()..MODERATE[1].to_bits()).contains(&self.length_squared.x.to_bits())
    }

    /// The scalar part in every lane, and the vector part's triple with its `next` and its `previous`.
    #[inline(always)]
    fn parts(self) -> (Vec4, [Vec4; 3]) {
        (self.wxyz.xxxx(), [self.wxyz.yzww(), self.wxyz.zwyy(), self.wxyz.wyzz()])
    }

    /// Takes a triple from the turned frame to the outer one.
    #[inline(always)]
    pub fn rotate(self, triple: Vec4) -> Vec4 {
        triple + PackedMatrix::change(self.parts()).rotate(triple) * (2.0 / self.length_squared)
    }

    /// Takes a triple from the outer frame to the turned one. The answer comes sooner than through the matrix, whose
    /// every entry waits for the division.
    #[inline(always)]
    pub fn inverse_rotate(self, triple: Vec4) -> Vec4 {
        triple + PackedMatrix::change(self.parts()).inverse_rotate(triple) * (2.0 / self.length_squared)
    }

    /// The rotation's matrix.
    #[inline(always)]
    pub fn matrix(self) -> PackedMatrix {
        PackedMatrix::new(self.parts(), self.length_squared)
    }

    /// The matrix of this turn as seen from `other`. Equal turns give exactly the identity.
    #[inline(always)]
    pub fn relative_to(self, other: Self) -> PackedMatrix {
        let ((other_w, a), (own_w, b)) = (other.parts(), self.parts());
        let v = (other_w * b[0] - own_w * a[0]) - (a[1] * b[2] - a[2] * b[1]);
        let products = self.wxyz * other.wxyz;
        let pairs = products + products.yxwz();
        PackedMatrix::new(
            (pairs + pairs.zwxy(), [v, v.next(), v.previous()]),
            self.length_squared * other.length_squared,
        )
    }
}

impl From<Quaternion> for PackedQuaternion {
    #[inline(always)]
    fn from(rotation: Quaternion) -> Self {
        Self::new(Vec4::from_array(rotation.to_array()))
    }
}

/// A rotation matrix, held by its wrapped diagonals. Unlike rows or columns, these serve its transpose as well.
#[derive(Clone, Copy, Debug)]
pub struct PackedMatrix {
    /// Lane `i` is at row `i`, column `i`.
    pub diagonal: Vec4,
    /// Lane `i` is in row `i`, one and two places to the right of the diagonal.
    pub across: [Vec4; 2],
    /// Lane `i` is in column `i`, one and two places below the diagonal.
    pub down: [Vec4; 2],
}

impl PackedMatrix {
    #[inline(always)]
    fn new(parts: (Vec4, [Vec4; 3]), length_squared: Vec4) -> Self {
        let (Self { diagonal, across, down }, scale) = (Self::change(parts), 2.0 / length_squared);
        let scaled = |pair: [Vec4; 2]| [pair[0] * scale, pair[1] * scale];
        Self { diagonal: Vec4::ONE + diagonal * scale, across: scaled(across), down: scaled(down) }
    }

    /// A quaternion's matrix less the identity, times half its squared length.
    #[inline(always)]
    fn change((w, [x, y, z]): (Vec4, [Vec4; 3])) -> Self {
        Self {
            diagonal: -(y * y + z * z),
            across: [x * y - w * z, x * z + w * y],
            down: [x * y + w * z, x * z - w * y],
        }
    }

    /// The rotation that undoes this one.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { diagonal: self.diagonal, across: self.down, down: self.across }
    }

    /// Takes a triple from the turned frame to the outer one.
    #[inline(always)]
    pub fn rotate(self, triple: Vec4) -> Vec4 {
        self.diagonal * triple + self.across[0] * triple.next() + self.across[1] * triple.previous()
    }

    /// Takes a triple from the outer frame to the turned one.
    #[inline(always)]
    pub fn inverse_rotate(self, triple: Vec4) -> Vec4 {
        self.inverse().rotate(triple)
    }

    /// An axis of the turned frame and the two after it, seen from the outer frame.
    #[inline(always)]
    pub fn axes(self, axis: usize) -> [Vec4; 3] {
        let units = Vec4::units(axis);
        let column = |k: usize| {
            self.diagonal * units[k] + self.across[0] * units[(k + 2) % 3] + self.across[1] * units[(k + 1) % 3]
        };
        [column(0), column(1), column(2)]
    }

    /// How far a turned box with these half extents reaches along each outer axis.
    #[inline(always)]
    pub fn rotate_extents(self, half: Vec4) -> Vec4 {
        self.diagonal.abs() * half + self.across[0].abs() * half.next() + self.across[1].abs() * half.previous()
    }
}
