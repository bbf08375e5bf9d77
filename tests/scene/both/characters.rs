//! Characters on a level that stands still.

use super::walker::*;
use super::*;
use crate::levels::{hills, terrain, tiled_floor, untidy_floor};
use crate::random::{Random, rounds};
use crate::solid::kinds;

#[test]
fn character_keeps_its_speed_and_height_on_any_flat_floor() {
    let untidy = untidy_floor(&mut Random::new(AXES));
    for floor in [terrain(AXES, 0.0625, |_, _| 0.0), untidy, tiled_floor(AXES)] {
        for (mut walker, speed) in walkers(X * -3.0).zip([3.0, 30.0, 9.0]) {
            let (mut world, wish) = (World::falling(1.0), wide(narrow(DVec3::new(1.0, 0.0, 0.2) * speed)));
            let _mesh = add_mesh(&mut world, &floor);
            walker.walk_grounded(&mut world, 6.0 / speed, wish);
            near!(walker.feet().distance(X * -3.0 + wish * (6.0 / speed)), 0.0, 2e-3);
        }
    }
}

#[test]
fn character_keeps_its_level_speed_over_hills() {
    for mut walker in walkers(X * -3.0 + Y * 0.5) {
        let (mut world, wish) = (World::falling(1.0), wide(narrow(DVec3::new(3.0, 0.0, 1.0))));
        let _mesh = add_mesh(&mut world, &hills(AXES));
        walker.walk(&mut world, 0.6, DVec3::ZERO);
        walker.walk_grounded(&mut world, 2.0, wish);
        near!(walker.feet().with_y(0.0).distance(X * -3.0 + wish * 2.0), 0.0, 0.01);
    }
}

#[test]
fn stairs_are_climbed_and_descended_at_any_speed() {
    for (riser, tread) in [(0.1, 0.4), (0.18, 0.28), (0.29, 0.3)] {
        for speed in [0.05, 1.5, 9.0, 25.0] {
            for mut walker in walkers(X * -0.5) {
                let mut world = World::on_ground();
                for step in (0..4).map(f64::from) {
                    span(&mut world, [tread * step, 9.0], [riser * step, riser * (step + 1.0)]);
                }
                walker.walk(&mut world, 0.1, DVec3::ZERO);
                walker.walk_grounded(&mut world, 2.5 / speed, X * speed);
                near!(walker.feet().y, 4.0 * riser, 1e-3);
                near!(walker.feet().x, 2.0, 0.2);
                walker.walk_grounded(&mut world, 3.0 / speed, X * -speed);
                near!(walker.feet().y, 0.0, 1e-3);
            }
        }
    }
}

#[test]
fn kerb_whose_face_leans_back_is_mounted_only_if_it_is_low() {
    for (height, end) in [(0.25, 0.25), (0.4, 0.0)] {
        for (run, speed) in [(0.02, 0.5), (0.15, 0.5), (0.15, 6.0)] {
            for mut walker in walkers(-X) {
                let mut world = World::falling(1.0);
                let _mesh = profile(&mut world, &[[-9.0, 0.0], [0.0, 0.0], [run, height], [30.0, height]]);
                walker.walk_grounded(&mut world, 4.0, X * speed);
                near!(walker.feet().y, end, 2e-3);
            }
        }
    }
}

#[test]
fn max_slope_decides_what_is_climbed() {
    for (max_slope, slope, climbs) in [(0.3, 0.29, true), (0.3, 0.35, false), (1.2, 1.15, true), (1.2, 1.25, false)] {
        for mut walker in walkers(-X) {
            let mut world = World::falling(1.0);
            let _mesh = profile(&mut world, &[[-9.0, 0.0], [0.0, 0.0], [9.0, 9.0 * f64::tan(slope)]]);
            walker.character.maxSlope = max_slope;
            walker.walk_grounded(&mut world, 2.0, X * 3.0);
            assert!(if climbs { walker.feet().x > 4.9 } else { walker.feet().y < 2e-3 }, "{:?}", walker.character);
        }
    }
}

#[test]
fn with_no_step_height_a_ledge_stops_it_and_with_no_snap_it_flies_off_one() {
    for mut walker in walkers(-X) {
        let mut world = World::on_ground();
        span(&mut world, [0.0, 2.0], [0.0, 0.2]);
        (walker.character.stepHeight, walker.character.snapDistance) = (0.0, 0.0);
        walker.walk_grounded(&mut world, 1.0, X * 3.0);
        assert!(walker.feet().x < -0.3 && walker.feet().y < 1e-3);

        walker.character.position = narrow(X + Y * (0.2 + HALF_HEIGHT + SKIN));
        let mut airborne = 0;
        walker.watch(&mut world, 1.0, X * 6.0, |walker, _| airborne += u32::from(!walker.is_grounded()));
        near!(airborne, (2.0 * 0.2 / G).sqrt() / f64::from(DT), 1.5);
    }
}

#[test]
fn character_stands_still_on_a_plane_whichever_way_is_up() {
    let mut random = Random::new(AXES);
    for (_, &kind) in rounds(40).zip(kinds(AXES).iter().filter(|&&kind| kind != KL_PLANE).cycle()) {
        let (mut world, turn, solid) = (World::weightless(), random.turn(), random.shape(kind));
        let ground = world.add(KL_PLANE, DVec3::ZERO, 0.0, random.point(100.0));
        set_rotation(&mut world[ground], turn * DQuat::from_rotation_z(0.5));
        let (up, mut walker) = (turn * Y, Walker::of(&shape_of(&solid), world.at(ground) + turn * Y * 9.0));
        walker.character.up = narrow(up * 3.0);
        world.watch(0.5, |world| walker.move_among(world.parts(), up * -30.0));
        let rest = walker.character.position;
        near!(gap(&walker.body(), &world[ground]), SKIN, 1e-3);
        // It stays grounded with or without gravity.
        for pull in [0.0, 0.0, 0.2, 0.2, 0.0] {
            walker.move_among(world.parts(), walker.velocity() - up * pull);
            assert!(walker.is_grounded() && walker.character.position == rest, "{:?}", walker.character);
            near!(wide(walker.character.groundNormal).distance(rotation(&world[ground]) * Y), 0.0, 1e-4);
        }
    }
}

#[test]
fn character_of_any_shape_never_enters_a_heap_of_any_shapes() {
    let mut random = Random::new(AXES);
    let bounded: Vec<_> = kinds(AXES).iter().copied().filter(|&kind| kind != KL_PLANE).collect();
    for (_, &kind) in rounds(12).zip(bounded.iter().cycle()) {
        let mut world = World::on_ground();
        let solids: Vec<_> = bounded.iter().cycle().take(8 * AXES).map(|&kind| random.shape(kind)).collect();
        for solid in &solids {
            let rock = world.add_shape(&shape_of(solid), 0.0, random.point(4.0).with_y(random.between(-0.5, 0.5)));
            set_rotation(&mut world[rock], random.turn());
        }
        let solid = random.shape(kind);
        let mut walker = Walker::of(&shape_of(&solid), Y * 8.0);
        for _ in 0..30 {
            let wish = random.point(6.0) - wide(walker.character.position);
            if walker.is_grounded() && random.one_in(2) {
                walker.character.velocity[1] = 6.0;
            }
            walker.watch(&mut world, 0.4, wish, |walker, world| {
                let nearest = world.bodies.iter().map(|body| gap(&walker.body(), body)).fold(f64::MAX, f64::min);
                assert!(nearest > 0.5 * SKIN, "{nearest} from a body: {:?}", walker.character);
            });
        }
    }
}

#[test]
fn character_that_is_born_in_a_floor_of_small_tiles_gets_on_top() {
    for mut walker in walkers(Y * -0.6) {
        let mut world = World::falling(1.0);
        (-20..20).map(f64::from).for_each(|k| _ = span(&mut world, [0.1 * k, 0.1 * (k + 1.0)], [-1.0, 0.0]));
        walker.walk(&mut world, 0.1, DVec3::ZERO);
        assert!(
            walker.is_grounded() && walker.feet().y.abs() < 1e-3 && walker.feet().length() < 0.5,
            "{}",
            walker.feet()
        );
    }
}

#[test]
fn jump_that_falls_short_is_not_caught_by_the_seams_of_a_one_way_floor() {
    for (apex, rest) in [(0.93, 0.0), (1.1, 1.0)] {
        for mut walker in walkers(X * -2.0) {
            let mut world = World::on_ground();
            let _mesh = add_mesh(&mut world, &terrain(AXES, 0.25, |_, _| 1.0));
            world[1].flags = KL_ONE_WAY;
            walker.character.velocity[1] = ((2.0 * G * apex).sqrt() + G * f64::from(DT) / 2.0) as f32;
            walker.walk(&mut world, 1.5, X * 2.0);
            near!(walker.feet().distance(X + Y * rest), 0.0, 2e-3);
        }
    }
}

#[test]
fn hits_name_the_wall_and_the_ground_with_their_parts() {
    for mut walker in walkers(DVec3::ZERO) {
        let mut world = World::falling(1.0);
        let _mesh = profile(&mut world, &[[-9.0, 0.0], [9.0, 0.0]]);
        let children =
            [-2.0, 2.0].map(|x| KlShape { offset: narrow(X * x), ..shape(KL_BOX, DVec3::new(0.5, 3.0, 3.0)) });
        let _walls = add_made(&mut world, KL_COMPOUND, 0.0, DVec3::ZERO, |out| unsafe {
            klCompoundCreate(out.cast(), children.as_ptr(), 2)
        });
        walker.walk_grounded(&mut world, 1.0, X * 3.0);
        walker.hits.sort_by_key(|hit| hit.body);
        let [ground, wall] = walker.hits[..] else { panic!("{:?}", walker.hits) };
        assert_eq!((wall.body, wall.child, wall.triangle, ground.body, ground.child), (1, 1, -1, 0, -1));
        assert!(ground.triangle >= 0 && wall.startedInside == 0);
        near!(wide(wall.normal).distance(-X) + wide(ground.normal).distance(Y) + walker.velocity().length(), 0.0, 1e-4);
        near!(wall.point[0], 1.5, 1e-4);
        near!(ground.point[1], 0.0, 1e-4);
    }
}

#[test]
fn skin_of_zero_still_walks_over_tiles() {
    for mut walker in walkers(DVec3::ZERO) {
        let mut world = World::falling(1.0);
        (-1..9).map(f64::from).for_each(|k| _ = span(&mut world, [k, k + 1.0], [-1.0, 0.0]));
        walker.character.skin = 0.0;
        walker.walk(&mut world, 0.2, DVec3::ZERO);
        walker.walk_grounded(&mut world, 2.0, X * 3.0);
        near!(walker.feet().distance(X * 6.0 - Y * SKIN), 0.0, 2e-3);
    }
}
