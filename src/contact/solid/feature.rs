//! The flat part of a shape that faces the other: a polygon, a disc or a line.
//!
//! Features are in the contact's frame, whose z axis is the normal.

use arrayvec::ArrayVec;
use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

use super::support::{polar, spoke};
use crate::contact::Convex;
use crate::math::{D3, Vec3};
use crate::shape::Hull;

/// As many as a word has bits. A face with more is thinned out, which trims half a percent off a round one.
pub const MOST_CORNERS: usize = 32;

/// A round side counts as flat over this share of its radius each way. It falls away by 0.05% of the radius there.
const FLAT_WIDTH: f64 = 0.03;

/// A disc that leans by less than this keeps its spokes still. The deepest is then within slack of the rim's depth.
const LEVEL: f64 = 3e-4;

/// A face whose normal has this cosine with the contact's is the one that touches, with no need to look at edges.
pub const SQUARELY: f64 = 0.9999;

#[derive(Clone, Copy)]
pub struct Corner {
    pub at: DVec3,
    /// The index of the shape's vertex or spoke.
    pub vertex: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Between two corners. A round side is nearly flat for `width` each way.
    Line { width: f64 },
    /// Within corners that run anticlockwise about the normal. A plane has none.
    Polygon,
    /// About the feature's anchor. Its corners are the ends of four spokes.
    Disc { radius: f64 },
}

pub struct Feature {
    pub form: Form,
    pub corners: ArrayVec<Corner, MOST_CORNERS>,
    /// The unit normal of a polygon or disc. Zero for a polygon that has no area.
    pub normal: DVec3,
    /// A point in its plane.
    pub anchor: DVec3,
}

/// The place of a shape in the contact's frame.
pub struct View {
    pub axes: DMat3,
    pub origin: DVec3,
}

impl View {
    #[inline(always)]
    fn point(&self, point: DVec3) -> DVec3 {
        self.origin + self.axes * point
    }
}

impl Feature {
    /// The plane z = 0.
    #[inline(always)]
    pub fn new() -> Self {
        Self { form: Form::Polygon, corners: ArrayVec::new(), normal: DVec3::Z, anchor: DVec3::ZERO }
    }

    /// Makes a new feature that of `shape` which faces along z if `side` is 1, or against it if -1.
    #[inline]
    pub fn find(&mut self, shape: &Convex<D3>, view: &View, side: f64) {
        let toward = view.axes.row(2) * side;
        match *shape {
            Convex::Ball { .. } | Convex::Plane => {}
            Convex::Box { half } => self.box_face(half.as_dvec3(), view, toward),
            Convex::Cylinder { radius, half_height } if toward.y * toward.y > 0.5 => {
                self.disc(radius.into(), f64::from(half_height).copysign(toward.y), view, toward);
            }
            Convex::Capsule { radius, half_height } | Convex::Cylinder { radius, half_height } => {
                let (outward, half_height) = (spoke(toward).0 * f64::from(radius), f64::from(half_height));
                let ends = [outward.with_y(-half_height), outward.with_y(half_height)];
                self.line(ends, FLAT_WIDTH * f64::from(radius), view);
            }
            Convex::Cone { radius, half_height } => {
                let (radius, half_height) = (f64::from(radius), f64::from(half_height));
                let (outward, lean) = spoke(toward);
                let slant = DVec2::new(2.0 * half_height, radius);
                if -toward.y * slant.length() > slant.dot(DVec2::new(lean, toward.y)) {
                    self.disc(radius, -half_height, view, toward);
                } else {
                    self.line([(outward * radius).with_y(-half_height), DVec3::Y * half_height], 0.0, view);
                }
            }
            Convex::Hull(hull) => self.hull_face(hull, view, toward.as_vec3()),
            Convex::Triangle(corners) => {
                let [a, b, c] = corners.map(|corner| view.point(corner.as_dvec3()));
                self.corners.extend([(a, 0), (b, 1), (c, 2)].map(|(at, vertex)| Corner { at, vertex }));
                (self.normal, self.anchor) = (polar((b - a).cross(c - a), DVec3::ZERO).0, a);
            }
        }
    }

    #[inline(always)]
    fn line(&mut self, ends: [DVec3; 2], width: f64, view: &View) {
        self.form = Form::Line { width };
        self.corners.push(Corner { at: view.point(ends[0]), vertex: 0 });
        self.corners.push(Corner { at: view.point(ends[1]), vertex: 1 });
    }

    #[inline(always)]
    fn box_face(&mut self, half: DVec3, view: &View, toward: DVec3) {
        let lean = toward.abs();
        let k = usize::from(lean.y > lean.x);
        let k = if lean.z > lean[k] { 2 } else { k };
        let (i, j) = ((k + 1) % 3, (k + 2) % 3);
        let (axes, half) = ([view.axes.x_axis, view.axes.y_axis, view.axes.z_axis], half.to_array());
        let (sign, positive) = (1f64.copysign(toward.to_array()[k]), u32::from(toward.to_array()[k] > 0.0));
        let (along, across) = (axes[i] * half[i], axes[j] * (sign * half[j]));
        self.anchor = view.origin + axes[k] * (sign * half[k]);
        self.normal = if half[i] * half[j] > 0.0 { axes[k] * sign } else { DVec3::ZERO };
        // A vertex's index has a bit for each axis on whose positive side it is.
        let start = 1 << i | positive << j | positive << k;
        self.corners.push(Corner { at: self.anchor + along + across, vertex: start });
        self.corners.push(Corner { at: self.anchor - along + across, vertex: start ^ 1 << i });
        self.corners.push(Corner { at: self.anchor - along - across, vertex: start ^ 1 << i ^ 1 << j });
        self.corners.push(Corner { at: self.anchor + along - across, vertex: start ^ 1 << j });
    }

    /// The spokes turn, by up to an eighth of a circle, so that one ends at the deepest point of the rim.
    #[inline(always)]
    fn disc(&mut self, radius: f64, height: f64, view: &View, toward: DVec3) {
        let (deepest, lean) = spoke(toward);
        let turned = if deepest.z.abs() > deepest.x.abs() { deepest.xz().perp() } else { deepest.xz() };
        let start = if lean > LEVEL { turned * radius.copysign(turned.x) } else { DVec2::X * radius };
        let [along, across] = [start, start.perp()].map(|to| view.axes.x_axis * to.x + view.axes.z_axis * to.y);
        self.form = Form::Disc { radius };
        (self.normal, self.anchor) = (view.axes.y_axis, view.origin + view.axes.y_axis * height);
        let first = if height > 0.0 { 6 } else { 2 };
        for (to, index) in [(along, 0), (across, 1), (-along, 2), (-across, 3)] {
            self.corners.push(Corner { at: self.anchor + to, vertex: first + index });
        }
    }

    #[inline(always)]
    fn hull_face(&mut self, hull: &Hull<D3>, view: &View, toward: Vec3) {
        let face = facing(hull, toward);
        let corners = hull.corners(face);
        let stride = corners.len().div_ceil(MOST_CORNERS);
        for &vertex in corners.iter().step_by(stride) {
            self.corners.push(Corner { at: view.point(hull.vertices()[vertex as usize].as_dvec3()), vertex });
        }
        (self.normal, self.anchor) = (view.axes * hull.faces()[face].normal.as_dvec3(), self.corners[0].at);
    }

    /// The more level of the two edges at the corner that is furthest toward `side`.
    pub fn ridge(&self, side: f64) -> [Corner; 2] {
        let (count, at) = (self.corners.len(), |index: usize| self.corners[index].at);
        let top = (1..count).fold(0, |top, index| if (at(index).z - at(top).z) * side > 0.0 { index } else { top });
        // An edge of no length compares as the steeper.
        let level = |to: usize| (at(to) - at(top)).xy().length_squared() / at(to).distance_squared(at(top));
        let (before, after) = (if top == 0 { count } else { top } - 1, if top + 1 == count { 0 } else { top + 1 });
        let other = if level(before) > level(after) || at(after) == at(top) { before } else { after };
        [self.corners[top], self.corners[other]]
    }

    /// Makes this a sharp edge.
    pub fn narrow(&mut self, ends: [Corner; 2]) {
        self.form = Form::Line { width: 0.0 };
        self.corners.clear();
        self.corners.extend(ends);
    }

    /// Makes a line the strip in which another line counts as lying along it.
    pub fn widen(&mut self, width: f64) {
        let [from, to] = [self.corners[0], self.corners[1]];
        let across = polar(DVec3::Z.cross(to.at - from.at), DVec3::X).0;
        (self.form, self.normal, self.anchor) =
            (Form::Polygon, polar((to.at - from.at).cross(across), DVec3::Z).0, to.at);
        self.corners.clear();
        let corners = [(from, -width), (to, -width), (to, width), (from, width)];
        self.corners.extend(corners.map(|(end, shift)| Corner { at: end.at + across * shift, ..end }));
    }
}

/// The face of a hull to rest on: of the two beside the most level edge at the furthest vertex, that which faces best.
/// The best face of all may lack that edge, and a hull that lay on it would rock.
#[inline(always)]
fn facing(hull: &Hull<D3>, toward: Vec3) -> usize {
    let top = hull.support_index(toward);
    let fan = hull.faces_at(top);
    let squareness = |face: u32| hull.faces()[face as usize].normal.dot(toward);
    let best = highest(fan.iter().copied(), squareness).unwrap_or(0);
    if f64::from(squareness(best)) > SQUARELY {
        return best as usize;
    }
    let levelness = |vertex: u32| {
        let edge = hull.vertices()[vertex as usize] - hull.vertices()[top];
        -edge.dot(toward) * edge.dot(toward) / edge.length_squared()
    };
    let beside =
        highest(hull.neighbours(top).iter().copied(), levelness).map_or(fan, |end| hull.faces_at(end as usize));
    if beside.contains(&best) {
        return best as usize;
    }
    let (fewer, more) = if fan.len() < beside.len() { (fan, beside) } else { (beside, fan) };
    highest(fewer.iter().copied().filter(|face| more.contains(face)), squareness).unwrap_or(best) as usize
}

/// The first of the items that score highest.
#[inline(always)]
fn highest(mut items: impl Iterator<Item = u32>, score: impl Fn(u32) -> f32) -> Option<u32> {
    let mut best = items.next()?;
    let mut most = score(best);
    for item in items {
        let new = score(item);
        (best, most) = if new > most { (item, new) } else { (best, most) };
    }
    Some(best)
}
