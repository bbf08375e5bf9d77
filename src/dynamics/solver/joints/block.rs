//! The rows of one joint, solved together.
//!
//! The locked rows of `K = J W Jᵀ` are factored as `L D Lᵀ`. That leaves the driven rows with their Schur complement.
//!
//! A tree is eliminated from its leaves. A joint that has been solved takes `G K⁻¹ Gᵀ`, with `G = W Jᵀ`, off the inverse
//! mass `W` of the body that remains, which then answers to an impulse as it does with that limb attached. On the way
//! back, the impulses `p` of the later joints change this one's by `-K⁻¹ Gᵀ p`.

use super::feedback::Feedback;
use super::row::{Jacobian, Pair, Row, RowList};
use crate::dynamics::joint::{Attachment, CONE, COORDINATES, Placement, TWIST};
use crate::dynamics::{Dynamics, InverseMass, Velocity};
use crate::math::wide::wrap_angle;
use crate::math::{Linear, Vec2W};
use crate::simd::{Lanes, Record, record};

record! {
    /// What the joints that have been eliminated have taken off a body's inverse mass.
    pub struct Articulation<D: Dynamics, F> {
        reduction: D::SpatialMatrix<F>,
    }
}

impl<D: Dynamics, F: Lanes> Articulation<D, F> {
    const SIZE: usize = D::AXES + D::TURNS;

    /// Takes the reduction's part off the `response` to an impulse.
    #[inline(always)]
    fn reduce(&self, impulse: &Velocity<D, F>, response: &mut Velocity<D, F>) {
        let (matrix, impulse, response) = (self.reduction.numbers(), impulse.numbers(), response.numbers_mut());
        for i in 0..Self::SIZE {
            for j in 0..Self::SIZE {
                response[i] = response[i] - matrix[triangle(i.max(j), i.min(j))] * impulse[j];
            }
        }
    }

    /// Adds a row that now holds.
    #[inline(always)]
    pub fn hold(&mut self, response: &Velocity<D, F>, inverse_pivot: F) {
        let (matrix, response) = (self.reduction.numbers_mut(), response.numbers());
        for i in 0..Self::SIZE {
            let scaled = response[i] * inverse_pivot;
            for j in 0..Self::SIZE {
                if j <= i {
                    matrix[triangle(i, j)] = matrix[triangle(i, j)] + scaled * response[j];
                }
            }
        }
    }
}

#[inline(always)]
const fn triangle(row: usize, column: usize) -> usize {
    row * (row + 1) / 2 + column
}

record! {
    /// What a joint's rows share.
    pub struct Block<D: Dynamics, F> {
        pub attachment: Attachment<D, F>,
        pub inverse_masses: [InverseMass<D, F>; 2],
        /// The second body's arm.
        arm: D::VectorW<F>,
        /// The impulse on the second body in the step so far, and its moment about the anchor.
        pub total: Velocity<D, F>,
        /// The middle of the ellipse of swings, and the inverses of its radii.
        pub cone: [Vec2W<F>; 2],
    }
}

impl<D: Dynamics, F: Lanes> Block<D, F> {
    /// Sets the rows' values and Jacobians.
    #[inline(always)]
    pub fn linearise(&mut self, rows: &mut [Row<D, F>], list: &RowList, placement: &Placement<D, F>) {
        let Placement { arms, gap, frames } = *placement;
        let mut angles = [(F::zero(), D::AngularW::<F>::zero()); 3];
        if (0..list.count).any(|row| list.is_angle(row)) {
            angles = D::angles(frames);
        }
        self.arm = arms[1];
        for (number, row) in rows.iter_mut().enumerate() {
            let coordinate = list.coordinate(number);
            if list.is_angle(number) {
                let (mut value, axis) = if D::AXES == 3 && coordinate == CONE {
                    self.cone_angle(&angles)
                } else {
                    angles[(coordinate - TWIST) % 3]
                };
                if coordinate == TWIST {
                    // It jumps by a whole turn as far from its limits as can be.
                    let middle = (row.axis.lower + row.axis.upper) * 0.5;
                    value = middle + wrap_angle(value - middle);
                }
                (row.value, row.jacobian) = (value, Jacobian { linear: Record::zero(), angular: [axis; 2] });
            } else {
                let linear = placement.direction(coordinate);
                let angular = [D::cross_w(arms[0] + gap, linear), D::cross_w(arms[1], linear)];
                (row.value, row.jacobian) = (gap.dot(linear), Jacobian { linear, angular });
            }
        }
    }

    /// Takes the locked slides' errors out of the first body's lever. A correction could otherwise turn the frame in which
    /// a wide gap is measured, and leave the gap.
    #[inline(always)]
    pub fn shorten_levers(rows: &mut [Row<D, F>], list: &RowList) {
        let mut error = D::VectorW::<F>::zero();
        for (_, row) in rows.iter().enumerate().take(list.locked).filter(|&(number, _)| list.coordinate(number) < TWIST)
        {
            error = error + row.jacobian.linear * (row.value - row.axis.lower);
        }
        for (_, Row { jacobian, .. }) in
            rows.iter_mut().enumerate().filter(|&(number, _)| list.coordinate(number) < TWIST)
        {
            jacobian.angular[0] = jacobian.angular[0] - D::cross_w(error, jacobian.linear);
        }
    }

    /// How far the swing is outside its ellipse, to first order, and the axis of that.
    #[inline(always)]
    fn cone_angle(&self, [_, y, z]: &[(F, D::AngularW<F>); 3]) -> (F, D::AngularW<F>) {
        let [middle, inverse_radii] = self.cone;
        let scaled = (Vec2W { x: y.0, y: z.0 } - middle).zip(inverse_radii, F::mul);
        let (size, gradient) = (scaled.length(), scaled.zip(inverse_radii, F::mul));
        let scale = F::splat(1.0).div_or_zero(gradient.length());
        ((size - 1.0) * size * scale, y.1 * (gradient.x * scale) + z.1 * (gradient.y * scale))
    }

    /// Factors the rows, and finds their `responses`: the velocities that a unit impulse on each gives the bodies, while
    /// the locked rows before it hold.
    #[inline(always)]
    pub fn factor(
        &self,
        rows: &mut [Row<D, F>],
        responses: &mut [Pair<D, F>],
        list: &RowList,
        articulations: [Option<&Articulation<D, F>>; 2],
    ) {
        for i in 0..rows.len().min(COORDINATES) {
            let (earlier, [row, ..]) = rows.split_at_mut(i) else { continue };
            let (impulses, mut response) = (row.jacobian.impulses(), [Velocity::zero(); 2]);
            for side in 0..2 {
                response[side] = self.inverse_masses[side].times(impulses[side]);
                if let Some(articulation) = articulations[side] {
                    articulation.reduce(&impulses[side], &mut response[side]);
                }
            }
            // Gram-Schmidt: each locked row in turn takes out the part of the response that it forbids.
            for (j, (other, theirs)) in earlier.iter().zip(responses.iter()).enumerate() {
                let mut factor = other.jacobian.rate(&response);
                if j < list.locked {
                    factor = factor * other.factor[j];
                    response = [response[0].plus(theirs[0].times(-factor)), response[1].plus(theirs[1].times(-factor))];
                }
                row.factor[j] = factor;
            }
            let diagonal = row.jacobian.rate(&response).simd_max(F::zero());
            row.factor[i] =
                if i < list.locked { F::splat(1.0).div_or_zero(diagonal + row.compliance) } else { diagonal };
            responses[i] = response;
        }
    }
}

/// Takes the locked rows' `change` from their residuals to `-D⁻¹ L⁻¹` of those. A driven row is left with its rate
/// when the locked ones hold.
#[inline(always)]
pub fn substitute_forward<D: Dynamics, F: Lanes>(rows: &mut [Row<D, F>], list: &RowList) {
    for j in 0..list.locked.min(COORDINATES) {
        let residual = rows[j].change;
        for row in &mut rows[j + 1..] {
            row.change = row.change - row.factor[j] * residual;
        }
        rows[j].change = -residual * rows[j].factor[j];
    }
}

/// One sweep over the driven rows, which takes their `change` from a rate to an impulse.
#[inline(always)]
pub fn drive<D: Dynamics, F: Lanes>(rows: &mut [Row<D, F>], list: &RowList, h: Option<f32>, feedback: &Feedback) {
    for j in list.locked..rows.len().min(COORDINATES) {
        let rate = rows[j].change;
        let change = rows[j].drive(list, j, rate, h, feedback);
        rows[j].change = change;
        for row in &mut rows[j + 1..] {
            row.change = row.change + row.factor[j] * change;
        }
    }
}

/// Multiplies the changes by `L⁻ᵀ`, adds them to the locked rows' impulses, and gives their sum.
#[inline(always)]
pub fn substitute_back<D: Dynamics, F: Lanes>(rows: &mut [Row<D, F>], list: &RowList) -> Jacobian<D, F> {
    let mut sum = Jacobian::zero();
    for i in (0..rows.len().min(COORDINATES)).rev() {
        let (earlier, [row, ..]) = rows.split_at_mut(i) else { continue };
        for (other, &factor) in earlier.iter_mut().zip(&row.factor).take(list.locked) {
            other.change = other.change - factor * row.change;
        }
        if i < list.locked {
            row.impulses.limit = row.impulses.limit + row.change;
        }
        sum.add(&row.jacobian, row.change);
    }
    sum
}

impl<D: Dynamics, F: Lanes> Block<D, F> {
    /// Counts a sum of rows' impulses toward the total, and gives the change in each body's velocity.
    #[inline(always)]
    pub fn apply(&mut self, sum: &Jacobian<D, F>) -> Pair<D, F> {
        self.total = self.total.plus(Velocity::new(sum.linear, sum.angular[1] - D::cross_w(self.arm, sum.linear)));
        let [first, second] = sum.impulses();
        [self.inverse_masses[0].times(first), self.inverse_masses[1].times(second)]
    }
}
