//! Rotations in space that act on triples. They take no square root, and few shuffles.

use glam::{Vec4, Vec4Swizzles};

use super::{Quad, Quaternion};

/// The squared lengths that a [`Turn`] may have. The product of two is still far from overflow and underflow.
const MODERATE: [f32; 2] = [1e-8, 1e8];

/// A quaternion of moderate length, which stands for its rotation.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// The scalar part, in every lane.
    w: Vec4,
    /// The vector part: the triple, its `next` and its `previous`.
    v: [Vec4; 3],
}

impl Turn {
    /// From w, x, y, z. The result is of use only if it [`is_moderate`](Self::is_moderate).
    #[inline(always)]
    pub fn new(wxyz: Vec4) -> Self {
        Self { w: wxyz.xxxx(), v: [wxyz.yzwy(), wxyz.zwyz(), wxyz.wyzw()] }
    }

    /// Whether the length is neither tiny, huge nor NaN.
    #[inline(always)]
    pub fn is_moderate(self) -> bool {
        let squared = self.length_squared();
        (squared.cmpge(Vec4::splat(MODERATE[0])) & squared.cmple(Vec4::splat(MODERATE[1]))).all()
    }

    #[inline(always)]
    fn length_squared(self) -> Vec4 {
        let Self { w, v: [x, y, z] } = self;
        (w * w + x * x) + (y * y + z * z)
    }

    /// This turn as seen from `other`. Equal turns give exactly no turn.
    #[inline(always)]
    pub fn seen_from(self, other: Self) -> Self {
        let (a, b) = (other.v, self.v);
        let v = (other.w * b[0] - self.w * a[0]) - (a[1] * b[2] - a[2] * b[1]);
        Self { w: (other.w * self.w + a[0] * b[0]) + (a[1] * b[1] + a[2] * b[2]), v: [v, v.next(), v.previous()] }
    }

    /// The rotation's matrix.
    #[inline(always)]
    pub fn frame(self) -> Frame {
        let Self { w, v: [x, y, z] } = self;
        let scale = Vec4::splat(2.0) / self.length_squared();
        Frame {
            diagonal: Vec4::ONE - (y * y + z * z) * scale,
            across: [(x * y - w * z) * scale, (x * z + w * y) * scale],
            down: [(x * y + w * z) * scale, (x * z - w * y) * scale],
        }
    }
}

impl From<Quaternion> for Turn {
    #[inline(always)]
    fn from(rotation: Quaternion) -> Self {
        Self::new(Vec4::from_array(rotation.to_array()))
    }
}

/// A rotation matrix, held by its wrapped diagonals. Unlike rows or columns, these serve its transpose as well.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// Lane `i` is at row `i`, column `i`.
    pub diagonal: Vec4,
    /// Lane `i` is in row `i`, one and two places to the right of the diagonal.
    pub across: [Vec4; 2],
    /// Lane `i` is in column `i`, one and two places below the diagonal.
    pub down: [Vec4; 2],
}

impl Frame {
    /// The rotation that undoes this one.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { diagonal: self.diagonal, across: self.down, down: self.across }
    }

    /// Takes a triple from the turned frame to the outer one.
    #[inline(always)]
    pub fn apply(self, triple: Vec4) -> Vec4 {
        self.diagonal * triple + self.across[0] * triple.next() + self.across[1] * triple.previous()
    }

    /// Takes a triple from the outer frame to the turned one.
    #[inline(always)]
    pub fn unapply(self, triple: Vec4) -> Vec4 {
        self.inverse().apply(triple)
    }

    /// An axis of the turned frame, seen from the outer one. Axes 3 and 4 are 0 and 1 again.
    #[inline(always)]
    pub fn axis(self, axis: usize) -> Vec4 {
        let axis = if axis < 3 { axis } else { axis - 3 };
        self.diagonal * Vec4::unit(axis) + self.across[0] * Vec4::unit(axis + 2) + self.across[1] * Vec4::unit(axis + 1)
    }

    /// How far a turned box with these half extents reaches along each outer axis.
    #[inline(always)]
    pub fn reach(self, half: Vec4) -> Vec4 {
        self.diagonal.abs() * half + self.across[0].abs() * half.next() + self.across[1].abs() * half.previous()
    }
}
