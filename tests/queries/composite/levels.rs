//! Meshes to test on. The ground is level in x and z, and y is up.

use glam::DVec3;

use crate::random::Random;
use crate::solid::rounded;

/// A triangle, or in 2D a segment and a corner that is ignored.
pub type Corners = [DVec3; 3];

/// The surface `y = height(x, z)` over a rectangle, facing up: two triangles, or one segment.
pub fn tile(axes: usize, [x0, x1]: [f64; 2], [z0, z1]: [f64; 2], height: impl Fn(f64, f64) -> f64) -> Vec<Corners> {
    let at = |x, z| rounded(DVec3::new(x, height(x, z), z));
    match axes {
        2 => vec![[at(x1, 0.0), at(x0, 0.0), DVec3::ZERO]],
        _ => vec![[at(x0, z0), at(x0, z1), at(x1, z0)], [at(x1, z0), at(x0, z1), at(x1, z1)]],
    }
}

/// The spans in x and z of square cells that cover 4 each way from the origin.
pub fn cells(axes: usize, width: f64) -> impl Iterator<Item = ([f64; 2], [f64; 2])> {
    let count = (8.0 / width) as usize;
    let span = move |k: usize| [k, k + 1].map(|k| k as f64 * width - 4.0);
    (0..count.pow(axes as u32 - 1)).map(move |cell| (span(cell % count), span(cell / count)))
}

pub fn terrain(axes: usize, width: f64, height: impl Fn(f64, f64) -> f64) -> Vec<Corners> {
    cells(axes, width).flat_map(|(x, z)| tile(axes, x, z, &height)).collect()
}

pub fn hills(axes: usize) -> Vec<Corners> {
    terrain(axes, 0.5, |x, z| 0.3 * (1.3 * x).sin() * (1.1 * z).cos())
}

/// Every face of a box.
pub fn block(axes: usize, lower: DVec3, upper: DVec3) -> Vec<Corners> {
    let mut faces = Vec::new();
    for (axis, side) in (0..axes).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        let (i, j) = ((axis + 1) % axes, if axes == 2 { 2 } else { (axis + 2) % 3 });
        let at = |a: f64, b: f64| {
            let unit = DVec3::AXES[axis] * side + DVec3::AXES[i] * (a * side) + DVec3::AXES[j] * b;
            rounded(DVec3::select(unit.cmpgt(DVec3::ZERO), upper, lower))
        };
        match (axes, axis) {
            (2, 0) => faces.push([at(-1.0, 0.0), at(1.0, 0.0), DVec3::ZERO]),
            (2, _) => faces.push([at(1.0, 0.0), at(-1.0, 0.0), DVec3::ZERO]),
            _ => faces
                .extend([[at(-1.0, -1.0), at(1.0, -1.0), at(1.0, 1.0)], [at(-1.0, -1.0), at(1.0, 1.0), at(-1.0, 1.0)]]),
        }
    }
    faces
}

/// The floor y = 0, cut at random so that it is all T-junctions, with slivers and triangles of no area, in no order.
pub fn untidy_floor(random: &mut Random) -> Vec<Corners> {
    let (axes, mut triangles) = (random.axes, terrain(random.axes, 2.0, |_, _| 0.0));
    for _ in 0..12 * triangles.len() {
        let mut corners = triangles.swap_remove(random.source.usize(..triangles.len()));
        corners.rotate_left(if axes == 3 { random.source.usize(..3) } else { 0 });
        let share = [0.0, 1e-6, 1e-4, random.between(0.2, 0.8), 0.5, 0.4][random.source.usize(..6)];
        let ([a, b, c], cut) = (corners, corners[0].lerp(corners[1], share));
        triangles.extend([[a, cut, c], [cut, b, c]]);
    }
    triangles
}

/// The floor y = 0 as the tops of closed boxes, whose inner walls are still there.
pub fn tiled_floor(axes: usize) -> Vec<Corners> {
    let tile = |(x, z): ([f64; 2], [f64; 2])| block(axes, DVec3::new(x[0], -0.5, z[0]), DVec3::new(x[1], 0.0, z[1]));
    cells(axes, 1.0).flat_map(tile).collect()
}

/// Triangles in no relation to each other.
pub fn soup(random: &mut Random, count: usize) -> Vec<Corners> {
    let mut triangle = |_| {
        let centre = random.point(4.0);
        [0; 3].map(|_| rounded(centre + random.point(0.8)))
    };
    (0..count).map(&mut triangle).collect()
}

/// The unit normal of the front.
pub fn normal(axes: usize, [a, b, c]: Corners) -> DVec3 {
    (b - a).cross(if axes == 2 { DVec3::Z } else { c - a }).normalize()
}
