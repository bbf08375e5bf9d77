//! The nine axes that are square to an edge of each box, and the point where two such edges cross.

use glam::{Vec3, Vec4};

use super::view::{ReferenceFace, View, corner_bits, face_bit};
use crate::collision::Point;
use crate::math::{D3, PackedMatrix, Quad, clamp, sqrt};

/// Edges at a smaller sine than this are parallel: the face axes then err by no more than this share of the size.
const MIN_SINE: f32 = 1e-5;

/// Edges whose axis is within this sine of a face's normal are those of a box lying on that face.
const NEARLY_FLUSH: f32 = 0.01;

/// The overlap along each edge axis. Lane `i` of entry `k` is for the own box's axis `i` and the other's `i + k`.
#[inline(always)]
pub(super) fn edge_depths(view: &View) -> [Vec4; 3] {
    // The other box's edge has parts `a` and `b` along the own axes i + 1 and i + 2, so the axis is (0, -b, a).
    let PackedMatrix { diagonal, across, down } = view.other_frame;
    let a = [down[0], diagonal.next(), across[0].next()];
    let b = [down[1], down[0].next(), diagonal.previous()];
    // The parts of the other box's remaining edges along that axis. They equal entries of the matrix, but those would
    // be all rounding where the edges are nearly parallel.
    let part = |k: usize| (a[k] * b[(k + 1) % 3] - b[k] * a[(k + 1) % 3]).abs();
    let parts = [part(0), part(1), part(2)];
    let other_half = [view.other_half, view.other_half.next(), view.other_half.previous()];

    let depth = |k: usize| {
        let own = view.half.next() * b[k].abs() + view.half.previous() * a[k].abs();
        let other = other_half[(k + 1) % 3] * parts[k] + other_half[(k + 2) % 3] * parts[(k + 2) % 3];
        let distance = (view.other_centre.previous() * a[k] - view.other_centre.next() * b[k]).abs();
        let sine_squared = a[k] * a[k] + b[k] * b[k];
        let crossing = sine_squared.cmpgt(Vec4::splat(MIN_SINE * MIN_SINE));
        Vec4::select(crossing, (own + other - distance) / sine_squared.sqrt(), Vec4::MAX)
    };
    [depth(0), depth(1), depth(2)]
}

/// An edge of each box, and the axis that is square to both.
pub(super) struct EdgePair {
    /// The axis along which each box's edge runs.
    axes: [usize; 2],
    /// The unit vector towards the other box, in each box's own frame.
    pub outward: [Vec4; 2],
    /// The direction of the second box's edge, in the first box's frame.
    second_edge: Vec4,
    depth: f32,
}

impl EdgePair {
    /// The pair that has `depth`, the least of `depths`. `view` is the first box's.
    #[inline(always)]
    pub fn least(view: &View, depths: [Vec4; 3], depth: f32) -> Self {
        let found = |k: usize| depths[k].cmpeq(Vec4::splat(depth)).bitmask() << (4 * k);
        let lane = (found(0) | found(1) | found(2)).trailing_zeros() as usize;
        let first = lane % 4;
        let axes = [first, (first + lane / 4) % 3];
        let second_edge = view.other_frame.axes(axes[1])[0];
        let square = Vec4::units(first)[0].cross3(second_edge);
        let normal = square / sqrt(square.dot3(square)).copysign(square.dot3(view.other_centre));
        Self { axes, outward: [normal, -view.other_frame.inverse_rotate(normal)], second_edge, depth }
    }

    /// A face whose normal is almost this axis.
    #[inline(always)]
    pub fn parallel_face(&self) -> Option<ReferenceFace> {
        // A cosine so near to 1 is coarse enough for the order of the boxes to decide.
        let is_near = |axis: Vec4| {
            let squares = axis * axis;
            (squares.next() + squares.previous()).cmplt(Vec4::splat(NEARLY_FLUSH * NEARLY_FLUSH))
        };
        let near = [is_near(self.outward[0]), is_near(self.outward[1])];
        (near[0] | near[1]).any().then(|| ReferenceFace::first(near))
    }

    /// The normal and the point. Boxes that are not `overlapping` have none if the edges end before they cross.
    #[inline(always)]
    pub fn contact(&self, view: &View, overlapping: bool) -> Option<(Vec3, Point<D3>)> {
        let units = [Vec4::units(self.axes[0])[0], Vec4::units(self.axes[1])[0]];
        let middle = |half: Vec4, side: usize| (half - half * units[side]).copysign(self.outward[side]);
        let first_middle = middle(view.half, 0);
        let apart = view.other_centre + view.other_frame.rotate(middle(view.other_half, 1)) - first_middle;
        let limits = [view.half.dot3(units[0]), view.other_half.dot3(units[1])];

        // The first edge meets the plane that holds the second edge and the axis.
        let plane = self.outward[0].cross3(self.second_edge);
        let on_first = apart.dot3(plane) / units[0].dot3(plane);
        // Between nearly parallel edges rounding moves that place a long way, so bring it back to where both edges are.
        let cos = units[0].dot3(self.second_edge);
        let on_second = clamp(on_first, -limits[0], limits[0]) * cos - apart.dot3(self.second_edge);
        if !overlapping && (on_first.abs() > limits[0] || on_second.abs() > limits[1]) {
            return None;
        }
        let place = clamp(apart.dot3(units[0]) + clamp(on_second, -limits[1], limits[1]) * cos, -limits[0], limits[0]);

        let (first, normal) = (view.turn.rotate(first_middle + units[0] * place), -view.turn.rotate(self.outward[0]));
        let (first, second) = (view.place(first), view.place(first + normal * self.depth));
        Some((normal.truncate(), Point { first, second, depth: self.depth, id: self.bits(0) | self.bits(1) << 8 }))
    }

    /// The bits of the two faces that meet at one box's edge.
    #[inline(always)]
    fn bits(&self, side: usize) -> u32 {
        corner_bits(self.outward[side]) & !(face_bit(self.axes[side], false) | face_bit(self.axes[side], true))
    }
}
