//! The separating-axis test, after Gottschalk, Lin and Manocha, "OBBTree" (1996).

use crate::collision::wide::PrimitiveW;
use crate::math::{D3, Linear, Vec3W};
use crate::simd::{Lanes, Record, record, select};

/// Edges are parallel when the square of the sine between them is below this.
const PARALLEL: f32 = 1e-10;

record! {
    /// One of the three directions of a box.
    pub struct BoxAxis<F> {
        /// Of unit length, in the outer frame.
        pub axis: Vec3W<F>,
        /// Half the box's length along it.
        pub half: F,
    }
}

/// A box about its centre.
pub type ObbW<F> = [BoxAxis<F>; 3];

/// The same box with its axes in the same cyclic order, starting at number `axis`.
#[inline(always)]
pub fn starting_at<F: Lanes>(axis: F, [x, y, z]: ObbW<F>) -> ObbW<F> {
    select(axis.simd_eq(F::zero()), [x, y, z], select(axis.simd_eq(F::splat(1.0)), [y, z, x], [z, x, y]))
}

/// A vector in a box's frame.
#[inline(always)]
pub fn to_local<F: Lanes>([x, y, z]: &ObbW<F>, vector: Vec3W<F>) -> Vec3W<F> {
    Vec3W { x: x.axis.dot(vector), y: y.axis.dot(vector), z: z.axis.dot(vector) }
}

record! {
    /// The best of some axes.
    pub struct AxisQuery<F> {
        /// How far apart the boxes are along it.
        pub gap: F,
        /// Its number.
        pub axis: F,
    }
}

impl<F: Lanes> AxisQuery<F> {
    #[inline(always)]
    fn none() -> Self {
        Self { gap: F::splat(f32::MIN), axis: F::zero() }
    }

    #[inline(always)]
    fn offer(&mut self, gap: F, axis: usize) {
        self.axis = F::select(gap.simd_gt(self.gap), F::splat(axis as f32), self.axis);
        self.gap = gap.simd_max(self.gap);
    }
}

/// Two boxes, and how each lies in the other's frame.
pub struct BoxPairW<F: Lanes> {
    /// The first and the second.
    pub boxes: [ObbW<F>; 2],
    /// From the second's centre to the first's.
    pub offset: Vec3W<F>,
    /// The offset along each box's axes.
    pub along: [Vec3W<F>; 2],
    /// The cosine between axis `i` of the first and axis `j` of the second, at `[i][j]`.
    pub cosines: [[F; 3]; 3],
}

impl<F: Lanes> BoxPairW<F> {
    /// Relates two boxes.
    #[inline(always)]
    pub fn new(first: &PrimitiveW<D3, F>, second: &PrimitiveW<D3, F>) -> Self {
        let (a, b, offset) = (obb(first), obb(second), first.position - second.position);
        let mut cosines = [[F::zero(); 3]; 3];
        for i in 0..3 {
            let Vec3W { x, y, z } = to_local(&b, a[i].axis);
            cosines[i] = [x, y, z];
        }
        Self { boxes: [a, b], offset, along: [to_local(&a, offset), to_local(&b, offset)], cosines }
    }

    /// For each box, the axis of the face that the other is furthest beyond.
    #[inline(always)]
    pub fn best_faces(&self) -> [AxisQuery<F>; 2] {
        let ([a, b], c) = (&self.boxes, &self.cosines);
        let mut best = [AxisQuery::none(); 2];
        for k in 0..3 {
            let reach = b[0].half * c[k][0].abs() + b[1].half * c[k][1].abs() + b[2].half * c[k][2].abs();
            best[0].offer(self.along[0].numbers()[k].abs() - a[k].half - reach, k);
            let reach = a[0].half * c[0][k].abs() + a[1].half * c[1][k].abs() + a[2].half * c[2][k].abs();
            best[1].offer(self.along[1].numbers()[k].abs() - b[k].half - reach, k);
        }
        best
    }

    /// The edges that part the boxes best. Those along axis `i` of the first and `j` of the second are number `3i + j`.
    #[inline(always)]
    pub fn best_edges(&self) -> AxisQuery<F> {
        let mut best = AxisQuery::none();
        self.offer_edges::<0>(&mut best);
        self.offer_edges::<1>(&mut best);
        self.offer_edges::<2>(&mut best);
        AxisQuery { gap: best.gap.abs().sqrt().copysign(best.gap), axis: best.axis }
    }

    /// Offers the square of each gap, with its sign, which saves a root for each.
    #[inline(always)]
    fn offer_edges<const I: usize>(&self, best: &mut AxisQuery<F>) {
        let ([a, b], c, along) = (&self.boxes, &self.cosines, self.along[0].numbers());
        let (i1, i2) = ((I + 1) % 3, (I + 2) % 3);
        for j in 0..3 {
            let (j1, j2) = ((j + 1) % 3, (j + 2) % 3);
            let first = a[i1].half * c[i2][j].abs() + a[i2].half * c[i1][j].abs();
            // The parts of the second box's other edges along the axis equal single cosines, but those would be all
            // rounding where the edges are nearly parallel.
            let second = b[j1].half * (c[i1][j] * c[i2][j1] - c[i2][j] * c[i1][j1]).abs()
                + b[j2].half * (c[i1][j] * c[i2][j2] - c[i2][j] * c[i1][j2]).abs();
            let gap = (along[i2] * c[i1][j] - along[i1] * c[i2][j]).abs() - (first + second);
            let sine_squared = c[i1][j] * c[i1][j] + c[i2][j] * c[i2][j];
            let squared = gap * gap.abs() / sine_squared;
            best.offer(F::select(sine_squared.simd_gt(F::splat(PARALLEL)), squared, F::splat(f32::MIN)), 3 * I + j);
        }
    }
}

#[inline(always)]
fn obb<F: Lanes>(primitive: &PrimitiveW<D3, F>) -> ObbW<F> {
    let ([x, y, z], half) = (primitive.rotation.axes(), primitive.half);
    [BoxAxis { axis: x, half: half.x }, BoxAxis { axis: y, half: half.y }, BoxAxis { axis: z, half: half.z }]
}
