//! A ray against the curved shapes.
//!
//! The sums are in double precision, where no product of inputs overflows or underflows. Each discriminant comes from
//! the ray's distance from the centre, so it does not cancel for a ray from far away (Haines and others, "Precision
//! Improvements for Ray/Sphere Intersection", 2019).

use glam::DVec3;

use super::ray::{Entry, Ray};
use crate::math::{Dimension, Vector, clamp, max, min, sqrt};

/// A ray in double precision. In 2D, z is zero.
#[derive(Clone, Copy)]
struct Line {
    origin: DVec3,
    direction: DVec3,
}

/// The times at which a line is within a solid.
#[derive(Clone, Copy)]
struct Interval {
    enter: f64,
    leave: f64,
}

impl Line {
    #[inline(always)]
    fn of<D: Dimension>(ray: &Ray<D>) -> Self {
        Self { origin: ray.origin.to_dvec3(), direction: ray.direction.to_dvec3() }
    }

    #[inline(always)]
    fn at(&self, t: f64) -> DVec3 {
        self.origin + self.direction * t
    }

    /// The span within a ball about the origin.
    #[inline(always)]
    fn in_ball(&self, radius: f64) -> Option<Interval> {
        let miss = self.origin.cross(self.direction).length_squared();
        Interval::of_roots(self.direction.length_squared(), self.origin.dot(self.direction), miss, radius, self.origin)
    }

    /// The span within an endless cylinder about y.
    #[inline(always)]
    fn in_tube(&self, radius: f64) -> Option<Interval> {
        let (o, d) = (self.origin, self.direction);
        let miss = o.x * d.z - o.z * d.x;
        Interval::of_roots(d.x * d.x + d.z * d.z, o.x * d.x + o.z * d.z, miss * miss, radius, o.with_y(0.0))
    }

    /// The span within a cylinder from t = 0 on, and whether it starts on an end.
    #[inline(always)]
    fn in_cylinder(&self, radius: f64, half_height: f64, limit: f32) -> Option<(Interval, bool)> {
        let tube = self.in_tube(radius)?;
        // A level ray has infinite times here, or NaN, which `min` and `max` pass over.
        let (ahead, pace) = (half_height.copysign(self.direction.y), 1.0 / self.direction.y);
        let (first, last) = ((-ahead - self.origin.y) * pace, (ahead - self.origin.y) * pace);
        let span =
            Interval { enter: max(first, max(tube.enter, 0.0)), leave: min(last, min(tube.leave, limit.into())) };
        (span.enter <= span.leave).then_some((span, first >= tube.enter))
    }
}

impl Interval {
    /// Solves |offset + t v|² = radius², given v², offset · v and |offset × v|².
    #[inline(always)]
    fn of_roots(speed_squared: f64, parting: f64, miss: f64, radius: f64, offset: DVec3) -> Option<Self> {
        let discriminant = speed_squared * (radius * radius) - miss;
        if discriminant < 0.0 {
            return None;
        }
        if speed_squared == 0.0 {
            return (offset.length_squared() <= radius * radius).then_some(Self { enter: f64::MIN, leave: f64::MAX });
        }
        let (root, scale) = (sqrt(discriminant), 1.0 / speed_squared);
        Some(Self { enter: (-parting - root) * scale, leave: (-parting + root) * scale })
    }
}

/// The entry at time `t`, from an outward vector of any length. A shape with no radius has none, and faces the ray.
#[inline(always)]
fn entry<V: Vector>(line: &Line, t: f64, outward: DVec3) -> Entry<V> {
    if t <= 0.0 {
        return Entry::Within;
    }
    let outward = if outward.length_squared() > 0.0 { outward } else { -line.direction };
    Entry::At(t as f32, V::from_dvec3(outward * (1.0 / outward.length())))
}

#[inline(always)]
fn enter_ball<V: Vector>(line: &Line, radius: f64, limit: f32) -> Option<Entry<V>> {
    let Interval { enter, leave } = line.in_ball(radius)?;
    ((leave >= 0.0) & (enter <= limit.into())).then(|| entry(line, enter, line.at(enter)))
}

#[inline(always)]
pub fn ball<D: Dimension>(radius: f32, ray: &Ray<D>) -> Option<Entry<D::Vector>> {
    enter_ball(&Line::of(ray), radius.into(), ray.limit)
}

/// A ray that enters the capsule's tube beyond an end can only get in through the ball at that end.
#[inline]
pub fn capsule<D: Dimension>(radius: f32, half_height: f32, ray: &Ray<D>) -> Option<Entry<D::Vector>> {
    let (line, radius, half_height) = (Line::of(ray), f64::from(radius), f64::from(half_height));
    let tube = line.in_tube(radius)?;
    let t = max(tube.enter, 0.0);
    let point = line.at(t);
    if point.y.abs() <= half_height {
        return (t <= min(tube.leave, ray.limit.into())).then(|| entry(&line, t, point.with_y(0.0)));
    }
    let origin = line.origin - DVec3::Y * half_height.copysign(point.y);
    enter_ball(&Line { origin, ..line }, radius, ray.limit)
}

#[inline]
pub fn cylinder<D: Dimension>(radius: f32, half_height: f32, ray: &Ray<D>) -> Option<Entry<D::Vector>> {
    let line = Line::of(ray);
    let (Interval { enter, .. }, on_end) = line.in_cylinder(radius.into(), half_height.into(), ray.limit)?;
    Some(entry(&line, enter, if on_end { DVec3::Y * -line.direction.y } else { line.at(enter).with_y(0.0) }))
}

/// Starts again from where the ray enters the cone's cylinder. That is near, and shuts out the cone's mirror image.
#[inline]
pub fn cone<D: Dimension>(radius: f32, half_height: f32, ray: &Ray<D>) -> Option<Entry<D::Vector>> {
    let (line, radius, height) = (Line::of(ray), f64::from(radius), 2.0 * f64::from(half_height));
    let (span, on_end) = line.in_cylinder(radius, 0.5 * height, ray.limit)?;
    let from_tip = |t: f64| line.at(t).with_y(clamp(line.at(t).y - 0.5 * height, -height, 0.0));

    // The surface is where p · (form p) = 0, so form p is its gradient.
    let form = DVec3::new(height * height, -radius * radius, height * height);
    let (start, direction) = (from_tip(span.enter), line.direction);
    let (a, b, c) = (direction.dot(form * direction), start.dot(form * direction), start.dot(form * start));
    if c <= 0.0 {
        return Some(entry(&line, span.enter, if on_end { DVec3::Y * -direction.y } else { form * start }));
    }
    let m = start.cross(direction);
    let discriminant = form.x * (-form.y * (m.x * m.x + m.z * m.z) - form.x * m.y * m.y);
    let closing = sqrt(max(discriminant, 0.0)) - b;
    let t = span.enter + c / closing;
    let meets = (discriminant >= 0.0 || a < 0.0) && closing > 0.0 && t <= span.leave;
    meets.then(|| {
        let on_side = |toward: DVec3| toward.with_y(0.0).normalize_or_zero() * height + DVec3::Y * radius;
        let outward = on_side(line.at(t));
        // At the tip, rounding may pick any side. Then take the one that faces the ray.
        entry(&line, t, if outward.dot(direction) > 0.0 { on_side(-direction) } else { outward })
    })
}
