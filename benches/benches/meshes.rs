//! Triangle meshes beside parry: building, memory, rays, and a capsule's contacts.

use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use kolari::ffi::{KL_CAPSULE, KL_MESH, KlHit3D, KlManifold3D, KlShape3D};
use kolari_benches::{Race, Table, Timing, call, cpu_seconds, figure};
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, Ray, RayCast};
use parry3d::shape::{Capsule, TriMesh};

const CELL: f32 = 0.5;
const RADIUS: f32 = 0.4;
const HALF_HEIGHT: f32 = 0.5;
const MARGIN: f32 = 0.02;
const QUERIES: usize = 20_000;
const ORIGIN: [f32; 3] = [0.0; 3];
const UNTURNED: [f32; 4] = [1.0, 0.0, 0.0, 0.0];

/// The bytes that the library holds.
static HELD: AtomicUsize = AtomicUsize::new(0);

fn layout(size: usize) -> Layout {
    Layout::from_size_align(size, 16).expect("the size is possible")
}

unsafe extern "C" fn allocate(size: usize, _: *mut c_void) -> *mut c_void {
    HELD.fetch_add(size, Relaxed);
    unsafe { alloc::alloc(layout(size)) }.cast()
}

unsafe extern "C" fn release(block: *mut c_void, size: usize, _: *mut c_void) {
    HELD.fetch_sub(size, Relaxed);
    unsafe { alloc::dealloc(block.cast(), layout(size)) }
}

/// Hills with bumps on them, in square cells of two triangles.
struct Terrain {
    points: Vec<Vector>,
    triangles: Vec<[u32; 3]>,
    half_width: f32,
}

impl Terrain {
    fn new(triangles: usize) -> Self {
        let cells = (triangles as f32 / 2.0).sqrt().round() as u32;
        let (row, half_width) = (cells + 1, cells as f32 * CELL / 2.0);
        let point = |index: u32| {
            let [x, z] = [index % row, index / row].map(|k| k as f32 * CELL - half_width);
            Vector::new(x, 4.0 * (x / 11.0).sin() * (z / 13.0).cos() + 0.15 * (1.7 * x + z).sin() * (1.3 * z).sin(), z)
        };
        let corners = (0..cells * cells).map(|cell| cell + cell / cells);
        let triangles = corners.flat_map(|a| [[a, a + row, a + 1], [a + 1, a + row, a + row + 1]]).collect();
        Self { points: (0..row * row).map(point).collect(), triangles, half_width }
    }

    fn ours(&self) -> Level {
        let mut geometry = ptr::null_mut();
        let (points, count) = (self.points.as_ptr().cast(), self.points.len() as i32);
        let (indices, triangles) = (self.triangles.as_ptr().cast(), self.triangles.len() as i32);
        assert_eq!(unsafe { call!(klMeshCreate3D(&mut geometry, points, count, indices, triangles)) }, 0);
        Level(KlShape3D { kind: KL_MESH, geometry, ..KlShape3D::default() })
    }

    fn theirs(&self) -> TriMesh {
        TriMesh::new(self.points.clone(), self.triangles.clone()).expect("there are triangles")
    }

    fn somewhere(&self, height: f32, random: &mut fastrand::Rng) -> Vector {
        let mut across = || (2.0 * random.f32() - 1.0) * (self.half_width - 2.0);
        Vector::new(across(), height, across())
    }
}

struct Level(KlShape3D);

impl Level {
    fn cast(&self, ray: &Ray) -> Option<f32> {
        let (mut hit, origin, direction) = (KlHit3D::default(), ray.origin.to_array(), ray.dir.to_array());
        let (p, q) = (ORIGIN.as_ptr(), UNTURNED.as_ptr());
        let status = unsafe { call!(klRayCast3D(&self.0, p, q, origin.as_ptr(), direction.as_ptr(), 1e3, &mut hit)) };
        (status == 1).then_some(hit.t)
    }

    fn touch(&self, pose: &Pose, manifolds: &mut [KlManifold3D; 16]) -> usize {
        let capsule = KlShape3D { kind: KL_CAPSULE, size: [RADIUS, HALF_HEIGHT, 0.0], ..KlShape3D::default() };
        let (at, [x, y, z, w]) = (pose.translation.to_array(), pose.rotation.to_array());
        let (turn, p, q, out) = ([w, x, y, z], ORIGIN.as_ptr(), UNTURNED.as_ptr(), manifolds.as_mut_ptr());
        let count = unsafe { call!(klCollide3D(&capsule, at.as_ptr(), turn.as_ptr(), &self.0, p, q, MARGIN, out, 16)) };
        count.try_into().expect("the query is valid")
    }
}

impl Drop for Level {
    fn drop(&mut self) {
        unsafe { call!(klGeometryDestroy3D(self.0.geometry.cast_mut())) }
    }
}

fn race_building(terrain: &Terrain) -> [Timing; 2] {
    let mut best = ["kolari", "parry"].map(|name| Timing { name, nanoseconds: f64::INFINITY });
    for _ in 0..4 {
        let turns = [cpu_seconds(|| drop(terrain.ours())), cpu_seconds(|| drop(terrain.theirs()))];
        for (timing, seconds) in best.iter_mut().zip(turns) {
            timing.nanoseconds = timing.nanoseconds.min(1e9 * seconds / terrain.triangles.len() as f64);
        }
    }
    best
}

fn race_rays(ours: &Level, theirs: &TriMesh, rays: &[Ray]) -> Vec<Timing> {
    let cast =
        |ray: &Ray| theirs.cast_ray_and_get_normal(&Pose::IDENTITY, ray, 1e3, false).map(|hit| hit.time_of_impact);
    let agree = |ray: &&Ray| (ours.cast(ray).unwrap_or(0.0) - cast(ray).unwrap_or(0.0)).abs() < 0.01;
    assert!(rays.iter().filter(agree).count() >= rays.len() * 999 / 1000);
    Race::new(rays.len()).rounds(5).enter("kolari", |i| ours.cast(&rays[i])).enter("parry", |i| cast(&rays[i])).run()
}

/// Capsules at one tilt, each lowered until it is a centimetre into the ground.
fn resting_capsules(terrain: &Terrain, mesh: &TriMesh, tilt: f32, random: &mut fastrand::Rng) -> Vec<Pose> {
    let capsule = Capsule::new_y(HALF_HEIGHT, RADIUS);
    let lower = |_| {
        let rotation = Rotation::from_rotation_y(6.3 * random.f32()) * Rotation::from_rotation_z(tilt);
        let start = Pose::from_parts(terrain.somewhere(6.0, random), rotation);
        let options = parry3d::query::ShapeCastOptions::default();
        let hit =
            parry3d::query::cast_shapes(&start, -Vector::Y, &capsule, &Pose::IDENTITY, Vector::ZERO, mesh, options);
        let drop = hit.ok().flatten().expect("the ground is below").time_of_impact + 0.01;
        Pose::from_parts(start.translation - Vector::Y * drop, rotation)
    };
    (0..QUERIES / 4).map(lower).collect()
}

/// With `remember`, parry keeps each capsule's triangles and manifolds from the last round, as it would at rest.
fn race_contacts(ours: &Level, theirs: &TriMesh, poses: &[Pose], remember: bool) -> Vec<Timing> {
    let (capsule, mut out) = (Capsule::new_y(HALF_HEIGHT, RADIUS), [KlManifold3D::default(); 16]);
    assert!(poses.iter().all(|pose| ours.touch(pose, &mut out) > 0));
    let mut caches: Vec<_> = poses.iter().map(|_| (Vec::<ContactManifold<(), ()>>::new(), None)).collect();
    let parry = |i: usize| {
        let (manifolds, workspace) = &mut caches[if remember { i } else { 0 }];
        DefaultQueryDispatcher.contact_manifolds(&poses[i], theirs, &capsule, MARGIN, manifolds, workspace).is_ok()
    };
    Race::new(poses.len()).rounds(5).enter("kolari", |i| ours.touch(&poses[i], &mut out)).enter("parry", parry).run()
}

fn main() {
    assert_eq!(unsafe { call!(klSetAllocator(Some(allocate), Some(release), ptr::null_mut())) }, 0);
    for triangles in [100_000, 1_000_000] {
        let (terrain, random) = (Terrain::new(triangles), &mut fastrand::Rng::with_seed(1));
        let table = Table::versus(&format!("Terrain of {} triangles (ns)", terrain.triangles.len()), "job", &["parry"]);
        table.race("build, a triangle", &race_building(&terrain));

        let (ours, theirs) = (terrain.ours(), terrain.theirs());
        for (label, fall) in [("ray straight down", 1.0), ("long, shallow ray", 0.1f32)] {
            let mut ray = |_| {
                let heading = Rotation::from_rotation_y(6.3 * random.f32());
                Ray::new(terrain.somewhere(5.0, random), heading * Vector::new((1.0 - fall * fall).sqrt(), -fall, 0.0))
            };
            table.race(label, &race_rays(&ours, &theirs, &(0..QUERIES).map(&mut ray).collect::<Vec<_>>()));
        }
        for (label, tilt) in [("standing capsule", 0.0), ("lying capsule", 1.5)] {
            let poses = resting_capsules(&terrain, &theirs, tilt, random);
            table.race(label, &race_contacts(&ours, &theirs, &poses, false));
            table.race(&format!("{label}, parry's cache warm"), &race_contacts(&ours, &theirs, &poses, true));
        }
        println!(
            "\nkolari holds {} bytes a triangle.",
            figure(HELD.load(Relaxed) as f64 / terrain.triangles.len() as f64)
        );
    }
}
