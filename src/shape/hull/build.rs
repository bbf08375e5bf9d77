//! From a cloud of points to a hull.

use glam::{DMat3, DVec3};

use super::edges::VertexEdges;
use super::grid::Grid;
use super::lists::IndexLists;
use super::{Face, Hull, clip, polygon, quickhull, support};
use crate::error::{Error, Result, require};
use crate::math::{Dimension, Vector, max, min, sqrt};
use crate::memory::Buffer;
use crate::shape::UnitMass;

/// The most points that a hull can be made from.
pub const MAX_HULL_POINTS: usize = 250_000;

impl<D: Dimension> Hull<D> {
    /// The hull of `count` points. The same points give the same hull in any order.
    pub fn new(count: usize, point: &dyn Fn(usize) -> D::Vector) -> Result<Self> {
        require(count <= MAX_HULL_POINTS, Error::Limit)?;
        require((0..count).all(|i| point(i).is_valid()), Error::NotFinite)?;
        let Grid { sites, density } = Grid::new(D::AXES, count, &|i| point(i).to_dvec3())?;
        let topology = if D::AXES == 2 { polygon::topology(&sites) } else { quickhull::topology(&sites) }?;

        let vertices = Buffer::collect(topology.vertices.iter().map(|site| point(site.source as usize)))?;
        let corners = IndexLists::group(topology.normals.len(), &topology.corners)?;
        let mut hull = Self {
            faces: Buffer::with_capacity(topology.normals.len())?,
            edges: if D::AXES == 2 { VertexEdges::default() } else { VertexEdges::new(&vertices, &topology)? },
            neighbours: IndexLists::group(vertices.len(), &topology.links)?,
            vertex_blocks: support::blocks(&vertices)?,
            face_blocks: Buffer::new(),
            unit_mass: unit_mass(&vertices, &corners, topology.normals.len())?,
            bounding_radius: sqrt(vertices.iter().fold(0.0, |most, v| max(v.dot_f64(*v), most))) as f32,
            inner_radius: f32::MAX,
            size: 0.0,
            vertices,
            corners,
        };
        for (face, &normal) in topology.normals.iter().enumerate() {
            let normal = D::Vector::from_dvec3((normal * density).normalize());
            let offset = hull.vertices[hull.climb(hull.corners(face)[0] as usize, normal)].dot_f64(normal);
            let clearance = max(offset - normal.dot_f64(hull.unit_mass.centre), 0.0);
            hull.inner_radius = min(clearance as f32, hull.inner_radius);
            hull.faces.push(Face { normal, offset: offset as f32 })?;
        }
        hull.size = max(hull.bounding_radius - hull.unit_mass.centre.length(), hull.inner_radius);
        hull.face_blocks = clip::blocks(&hull.faces)?;
        Ok(hull)
    }
}

/// Sums the simplices between the first vertex and each face.
fn unit_mass<D: Dimension>(vertices: &[D::Vector], corners: &IndexLists, faces: usize) -> Result<UnitMass<D>> {
    let square = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
    let origin = vertices[0].to_dvec3();
    let arm = |vertex: u32| vertices[vertex as usize].to_dvec3() - origin;
    let (mut weight, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
    for corners in (0..faces).map(|face| corners.get(face)) {
        for side in corners[D::AXES - 2..].windows(2) {
            let (a, b) = (arm(side[0]), arm(side[1]));
            let (c, up) = if D::AXES == 2 { (DVec3::ZERO, DVec3::Z) } else { (arm(corners[0]), arm(corners[0])) };
            let determinant = a.cross(b).dot(up);
            weight += determinant;
            first += (a + b + c) * determinant;
            second += (square(a) + square(b) + square(c) + square(a + b + c)) * determinant;
        }
    }
    require(weight > 0.0, Error::Degenerate)?;
    let n = D::AXES as f64;
    let centre = first / (weight * (n + 1.0));
    let moments = second / (weight * (n + 1.0) * (n + 2.0)) - square(centre);
    Ok(UnitMass {
        volume: weight / (n * (n - 1.0)),
        centre: D::Vector::from_dvec3(origin + centre),
        unit_inertia: D::inertia(moments.as_mat3()),
    })
}
