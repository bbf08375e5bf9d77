//! Sweeps on a mesh as a character makes them: again and again, from where the last one stopped.

use glam::{DQuat, DVec3};
use kolari::ffi::*;

use super::Thing;
use super::levels::{block, hills, terrain, tile, tiled_floor};
use crate::random::{Random, rounds};
use crate::solid::{Solid, rounded};

/// `slide` of the manual, in floats.
fn slide(walker: &Solid, mut wish: DVec3, level: &Thing) -> Solid {
    let mut walker = walker.clone();
    for _ in 0..4 {
        let hit = Thing::from(&walker).slide(wish, level);
        walker = walker.at(walker.position + wish * hit.map_or(1.0, |hit| hit.t));
        let Some(hit) = hit else { break };
        assert!(!hit.inside, "{hit:?} for {walker:?}");
        wish = rounded(wish.reject_from(hit.normal) * (1.0 - hit.t));
    }
    walker
}

fn walker(axes: usize, kind: i32) -> Solid {
    Solid::new(axes, kind, &[0.3, 0.5, 0.3][..axes])
}

#[test]
fn a_walker_neither_sticks_nor_sinks_however_long_and_far_out_it_walks() {
    const FRAMES: u32 = 1500;
    for axes in [2, 3] {
        for (kind, middle, slope) in [(KL_CAPSULE, 10.0, 0.0), (KL_CAPSULE, 40.0, 0.3), (KL_BOX, 2000.0, -0.4)] {
            let (up, turn) = (DVec3::new(-slope, 1.0, 0.0).normalize(), DQuat::from_rotation_z(f64::atan(slope)));
            let quad = tile(axes, [middle - 60.0, middle + 60.0], [-60.0, 60.0], |x, _| slope * (x - middle));
            let slab = Solid::new(axes, KL_BOX, &[60.0, 1.0, 60.0][..axes]).at(DVec3::X * middle - up).turned(turn);
            for level in [Thing::mesh(axes, &quad), Thing::from(&slab)] {
                let start = walker(axes, kind).at([middle, 2.0, 0.0]);
                let start =
                    start
                        .at(start.position
                            - DVec3::Y * 2.0 * Thing::from(&start).slide(DVec3::Y * -2.0, &level).unwrap().t);
                let wish = DVec3::new(0.0213, -0.03, 0.011 * (axes - 2) as f64);
                let end = (0..FRAMES).fold(start.clone(), |walker, _| slide(&walker, wish, &level));
                let (gone, due) = (end.position - start.position, wish.reject_from(up) * f64::from(FRAMES));
                assert!(gone.distance(due) < 0.02 * due.length() && gone.dot(up).abs() < 1e-3, "{kind} {gone} {due}");
            }
        }
    }
}

#[test]
fn a_walker_that_has_sunk_a_little_crosses_inner_walls_and_is_stopped_by_a_real_one() {
    for (axes, kind) in [(2, KL_BOX), (2, KL_CAPSULE), (3, KL_BOX), (3, KL_CAPSULE), (3, KL_CYLINDER)] {
        let wall = block(axes, DVec3::new(3.0, 0.0, -4.0), DVec3::new(4.0, 2.0, 4.0));
        let level = Thing::mesh(axes, &[tiled_floor(axes), wall].concat());
        for depth in [1e-5, 1e-4, 5e-4] {
            let shape = walker(axes, kind);
            let shape = Thing::from(&shape.at([-3.0, shape.height_along(DVec3::NEG_Y) - depth, 0.0]));
            let hit = shape.slide(DVec3::X * 6.0, &level).unwrap();
            assert!((hit.t - 0.95).abs() < 1e-5 && hit.normal == DVec3::NEG_X && !hit.inside, "{kind} {hit:?}");
            assert!(shape.slide(DVec3::Y, &level).is_none());
        }
    }
}

#[test]
fn a_walker_crosses_hills_and_stays_on_them() {
    for mut random in Random::both() {
        let level = Thing::mesh(random.axes, &hills(random.axes));
        for round in rounds(6) {
            let heading = random.direction().with_y(0.0).normalize();
            let mut shape =
                walker(random.axes, [KL_BOX, KL_CAPSULE][round as usize % 2]).at(DVec3::Y * 1.3 - heading * 2.5);
            for _ in 0..60 {
                shape = slide(&shape, heading * 0.08 - DVec3::Y * 0.04, &level);
                assert!(Thing::from(&shape).gap(&level).distance > -1e-3, "{shape:?}");
            }
            assert!(shape.position.dot(heading) > 1.0, "{shape:?}");
        }
    }
}

#[test]
fn a_crate_that_has_sunk_a_little_twirls_freely() {
    let shape = Thing::from(&Solid::new(3, KL_BOX, &[0.5; 3]).at([0.3, 0.4999, 0.2]));
    for floor in [terrain(3, 0.25, |_, _| 0.0), tiled_floor(3)] {
        let hit = shape.sweep([DVec3::X, DVec3::Y * 3.0], &Thing::mesh(3, &floor), [DVec3::ZERO; 2]);
        assert!(hit.is_none(), "{hit:?}");
    }
}

#[test]
fn a_ball_that_rises_through_a_floor_meets_the_foot_of_a_wall_along_the_way_from_it() {
    for axes in [2, 3] {
        let floor = tile(axes, [0.0, 3.0], [-3.0, 3.0], |_, _| 0.0);
        let wall = tile(axes, [-3.0, 0.0], [-3.0, 3.0], |_, _| 0.0).into_iter();
        let wall: Vec<_> = wall.map(|corners| corners.map(|at| DVec3::new(0.0, -at.x, at.z))).collect();
        let (start, velocity) = (DVec3::new(0.13, -1.0, 0.0), DVec3::new(-0.1, 1.0, 0.0));
        let ball = Thing::from(&Solid::new(axes, KL_SPHERE, &[0.3]).at(start));
        let hit = ball.slide(velocity, &Thing::mesh(axes, &[floor, wall].concat())).unwrap();
        assert!((start + velocity * hit.t).distance(hit.normal * 0.3) < 1e-4, "{hit:?}");
    }
}

/// The cubes fill one large cube, whose sweep is that of two convex shapes.
#[test]
fn a_turning_compound_of_thousands_of_cubes_lands_as_one_cube_does() {
    for (axes, side) in [(2, 100u32), (3, 22)] {
        let (half, cube) = (0.05 * f64::from(side), Solid::new(axes, KL_BOX, &[0.05; 3][..axes]));
        let coordinate =
            |i: u32, k: u32| if k < axes as u32 { 0.1 * f64::from(i / side.pow(k) % side) + 0.05 - half } else { 0.0 };
        let child = |i| Thing::from(&cube.mounted(DVec3::from([0, 1, 2].map(|k| coordinate(i, k))), DQuat::IDENTITY));
        let compound = Thing::compound(axes, &(0..side.pow(axes as u32)).map(child).collect::<Vec<_>>()).unwrap();
        let fine = terrain(axes, 0.125, |_, _| 0.0).into_iter().map(|corners| corners.map(|corner| corner * 2.0));
        let (floor, plane) =
            (Thing::mesh(axes, &fine.collect::<Vec<_>>()), Thing::from(&Solid::new(axes, KL_PLANE, &[])));
        let (start, spin) = (DVec3::Y * 4.0 * half, DVec3::new(axes as f64 - 2.0, 2.0 * (axes as f64 - 2.0), 3.0));
        let (motion, still) = ([-start, spin], [DVec3::ZERO; 2]);
        let whole = Thing::from(&Solid::new(axes, KL_BOX, &[half as f32; 3][..axes]).at(start));
        let (hit, due) =
            (compound.posed(start, DQuat::IDENTITY).sweep(motion, &floor, still), whole.sweep(motion, &plane, still));
        let (hit, due) = (hit.unwrap(), due.unwrap());
        assert!((hit.t - due.t).abs() < 1e-5 && hit.normal == DVec3::Y && !hit.inside, "{hit:?} is not {due:?}");
    }
}
