//! Manifold reduction: the choice of at most four points to stand for a contact.
//!
//! After Dirk Gregorius, "Robust Contact Creation for Physics Simulations" (GDC 2015): keep a deepest point, the point
//! furthest from it, the one that makes the largest triangle with those, and the one that adds most area to that.
//! [`span`] does this in lanes, [`span_points`] for one contact, and [`reduce`] also chooses the first point.

use arrayvec::ArrayVec;
use glam::{Vec4, Vec4Swizzles};

use crate::math::{Linear, Quad, Vec2, Vec2W, Vec3, Vector, max, min};
use crate::simd::{Lanes, Mask, Record, record, select};

/// A later point must beat an earlier one by this factor, so that the ties of a regular polygon always fall alike.
const HYSTERESIS: f32 = 1.02;

/// Points are distinct when they are this many times the slack apart. So are the deepest point and the deepest kept.
const DISTINCT: f32 = 4.0;

/// A contact is level enough to be at rest while its depths differ by less than this many times the slack.
const RESTING_TILT: f32 = 64.0;

record! {
    /// One of the candidate points.
    pub struct Chosen<F> {
        /// From the first point, in the tangent plane.
        pub offset: Vec2W<F>,
        /// Its place among the candidates, as a whole number.
        pub index: F,
    }
}

/// The candidate that scores highest, if any scores over zero. Otherwise its offset is zero.
#[inline(always)]
fn best<F: Lanes>(
    count: usize,
    offset: &impl Fn(usize) -> Vec2W<F>,
    score: impl Fn(usize, Vec2W<F>) -> F,
) -> Chosen<F> {
    let (mut best, mut bar) = (Chosen::zero(), F::zero());
    for k in 0..count {
        let candidate = Chosen { offset: offset(k), index: F::splat(k as i32 as f32) };
        let score = score(k, candidate.offset);
        let is_better = score.simd_gt(bar);
        (best, bar) = (select(is_better, candidate, best), F::select(is_better, score * HYSTERESIS, bar));
    }
    best
}

/// Finds the three of `count` candidates that span most with a first point, from which each is `offset(k)`.
///
/// `weight(k)` scales how far a candidate counts as reaching. `keep` gets each choice with its number, from 1, and those
/// of `lanes` in which it lies more than `merging` outside the ones before. It stops when there are no such lanes.
#[inline(always)]
pub fn span<F: Lanes>(
    count: usize,
    offset: impl Fn(usize) -> Vec2W<F>,
    weight: impl Fn(usize) -> F,
    lanes: F::Mask,
    merging: F,
    mut keep: impl FnMut(usize, Chosen<F>, F::Mask),
) {
    let second = best(
        count,
        &offset,
        #[inline(always)]
        |k, to| to.dot(to) * (weight(k) * weight(k)),
    );
    let length = second.offset.dot(second.offset).sqrt();
    let has_second = lanes & length.simd_gt(merging);
    if !has_second.any() {
        return;
    }
    keep(1, second, has_second);

    let third = best(
        count,
        &offset,
        #[inline(always)]
        |k, to| second.offset.cross(to).abs() * weight(k),
    );
    let area = second.offset.cross(third.offset);
    let has_third = has_second & area.abs().simd_gt(length * merging);
    if !has_third.any() {
        return;
    }
    keep(2, third, has_third);

    let winding = F::splat(1.0).copysign(area);
    let sides = [second.offset * winding, third.offset * winding];
    let fourth = best(
        count,
        &offset,
        #[inline(always)]
        |k, to| added_area(sides, area.abs(), to) * weight(k),
    );
    keep(3, fourth, has_third & added_area(sides, area.abs(), fourth.offset).simd_gt(length * merging));
}

/// Twice the area that a point adds to the triangle with the sides `a` and `b` from the origin, and twice this `area`.
#[inline(always)]
fn added_area<F: Lanes>([a, b]: [Vec2W<F>; 2], area: F, point: Vec2W<F>) -> F {
    let (past_a, past_b) = (point.cross(a), b.cross(point));
    past_a.simd_max(past_b).simd_max(-(past_a + past_b + area))
}

/// [`span`] for one contact, of any size. It gives the indices of the points that follow the first.
#[inline(always)]
pub fn span_points(
    count: usize,
    offset: impl Fn(usize) -> Vec2,
    weight: impl Fn(usize) -> f32,
    merging: f32,
) -> ArrayVec<usize, 3> {
    // In units of the contact's own size, no area overflows or underflows.
    let scale = 1.0 / (0..count).fold(f32::MIN_POSITIVE, |size, k| max(offset(k).abs().max_component(), size));
    let merging = merging * scale;
    let offset = |k: usize| Vec2W::from(offset(k) * scale);
    let mut chosen = ArrayVec::<Chosen, 3>::new();
    span(count, offset, &weight, true, merging, |_, point, is_distinct| chosen.extend(is_distinct.then_some(point)));

    // When the furthest point lies between the last two, another may make a larger quadrilateral with them.
    if let [second, third, fourth] = &mut chosen[..]
        && count > 4
        && let winding = 1f32.copysign(second.offset.cross(third.offset))
        && fourth.offset.cross(second.offset) * winding > 0.0
    {
        let beyond =
            |k: usize, to: Vec2W| (to - fourth.offset).cross(third.offset - fourth.offset) * winding * weight(k);
        let widest = best(count, &offset, beyond);
        let score = |point: &Chosen| beyond(point.index as usize, point.offset);
        let is_first = widest.offset.dot(widest.offset) == 0.0;
        if !is_first && score(&widest) > max(HYSTERESIS * score(second), second.offset.length() * merging) {
            *second = widest;
        }
    }
    chosen.iter().map(|point| point.index as usize).collect()
}

/// Two unit vectors that are perpendicular to a normal and to each other. In 2D the second is zero.
#[derive(Clone, Copy)]
pub struct TangentPlane<V>([V; 2]);

impl<V: Vector> TangentPlane<V> {
    /// The plane of a unit normal.
    #[inline(always)]
    pub fn new(normal: V) -> Self {
        if V::AXES == 2 {
            return Self([V::from_fn(|k| if k == 0 { -normal[1] } else { normal[0] }), V::ZERO]);
        }
        let (across, along) = Vec3::from_fn(|k| normal[k]).any_orthonormal_pair();
        Self([V::from_fn(|k| across[k]), V::from_fn(|k| along[k])])
    }

    /// The two unit vectors.
    #[inline(always)]
    pub fn axes(&self) -> [V; 2] {
        self.0
    }

    /// A vector's coordinates in the plane.
    #[inline(always)]
    pub fn project(&self, vector: V) -> Vec2 {
        Vec2::new(self.0[0].dot(vector), self.0[1].dot(vector))
    }
}

/// The indices of up to four of `count` points, which come in a lasting order. One is the deepest, or at rest is as good
/// as that. `point(k)` gives a position in the tangent plane and a depth. Lengths within `slack` are alike.
#[inline(always)]
pub fn reduce(count: usize, point: impl Fn(usize) -> (Vec2, f32), slack: f32) -> ArrayVec<usize, 4> {
    if count <= 4 && are_distinct(count, |k| point(k).0, DISTINCT * slack) {
        let mut all = ArrayVec::from([0, 1, 2, 3]);
        all.truncate(count);
        return all;
    }
    let depth = |k: usize| point(k).1;
    let deepest = deepest(count, depth, slack);
    let mut first = deepest;
    // A choice that followed the deepest corner would change with each sway of a stack, and keep it swaying.
    if count > 4 && depth(deepest) < depth(0) + RESTING_TILT * slack {
        first = 0;
    }
    loop {
        let (origin, mut kept) = (point(first).0, ArrayVec::new());
        kept.push(first);
        if count > 1 {
            kept.extend(span_points(count, |k| point(k).0 - origin, |_| 1.0, DISTINCT * slack));
        }
        if first == deepest || kept.iter().any(|&k| depth(k) >= depth(deepest) - DISTINCT * slack) {
            return kept;
        }
        first = deepest;
    }
}

/// Whether each two of one to four points are more than `merging` apart along some axis.
#[inline(always)]
fn are_distinct(count: usize, position: impl Fn(usize) -> Vec2, merging: f32) -> bool {
    let at = |k: usize| position(min(k, count - 1));
    let [a, b, c, d] = [at(0), at(1), at(2), at(3)];
    let (x, y) = (Vec4::new(a.x, b.x, c.x, d.x), Vec4::new(a.y, b.y, c.y, d.y));
    let apart = |other_x: Vec4, other_y: Vec4| {
        (x - other_x).abs().simd_max((y - other_y).abs()).cmpgt(Vec4::splat(merging)).bitmask()
    };
    // A bit for each lane with the next, then with the one after that.
    let found = apart(x.yzwx(), y.yzwx()) | apart(x.zwxy(), y.zwxy()) << 4;
    let needed = [0, 0, 0b1, 0b1_0011, 0b11_1111][count];
    found & needed == needed
}

/// The index of the deepest point. A later one must be deeper by more than `slack`.
#[inline(always)]
pub fn deepest(count: usize, depth: impl Fn(usize) -> f32, slack: f32) -> usize {
    (1..count).fold(0, |best, k| if depth(k) > depth(best) + slack { k } else { best })
}
