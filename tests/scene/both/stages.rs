//! The stages on their own.

use std::collections::BTreeSet;

use super::*;

fn find_contacts(world: &mut World, margin: f32) -> Vec<KlContact> {
    let (scene, bodies, count) = world.parts();
    listed(|out, capacity| unsafe { klFindContacts(scene, bodies, count, margin, out, capacity) })
}

fn find_pairs(world: &mut World, margin: f32) -> Vec<[i32; 2]> {
    let (scene, bodies, count) = world.parts();
    listed(|out: *mut [i32; 2], capacity| unsafe { klFindPairs(scene, bodies, count, margin, out.cast(), capacity) })
}

fn resolve(world: &mut World, contacts: &mut [KlContact]) -> i32 {
    let (scene, bodies, count) = world.parts();
    unsafe { klResolveContacts(scene, bodies, count, contacts.as_mut_ptr(), contacts.len() as i32, DT) }
}

fn integrate(world: &mut World) {
    let (scene, bodies, count) = world.parts();
    assert_eq!(unsafe { klIntegrate(scene, bodies, count, DT) }, 0);
}

fn run_in_stages(world: &mut World, steps: usize) {
    (0..steps).for_each(|_| world.stages_by(DT));
}

fn are_within(a: &KlBody, b: &KlBody, margin: f32) -> bool {
    let (p, q) = (a.position.as_ptr(), b.position.as_ptr());
    unsafe { klCollide(&a.shape, p, turn(a), &b.shape, q, turn(b), margin, std::ptr::null_mut(), 0) > 0 }
}

#[test]
fn pairs_and_contacts_are_those_of_brute_force() {
    let mut world = World::falling(1.0);
    world.fill_room(if AXES == 3 { 5 } else { 10 }, 3.0);
    (0..60).step_by(4).for_each(|index| (world[index].category, world[index + 1].ignore) = (1, 1));
    for margin in [0.3, 0.0, 0.05, 1.0] {
        world.run(2.0);
        let place = world.random.point(3.0);
        world.put(9, place);
        let ordered = |[a, b]: [i32; 2]| [a.min(b) as usize, a.max(b) as usize];
        let listed = find_pairs(&mut world, margin);
        let pairs: BTreeSet<_> = listed.iter().copied().map(ordered).collect();
        let contacts: BTreeSet<_> =
            find_contacts(&mut world, margin).iter().map(|found| ordered(found.bodies)).collect();
        assert!(pairs.len() == listed.len() && contacts.is_subset(&pairs) && !contacts.is_empty());
        for [i, j] in (0..world.bodies.len()).flat_map(|j| (0..j).map(move |i| [i, j])) {
            let (a, b) = (&world[i], &world[j]);
            let allowed =
                a.category & b.ignore == 0 && b.category & a.ignore == 0 && a.inverseMass + b.inverseMass > 0.0;
            if pairs.contains(&[i, j]) {
                assert!(allowed && are_within(a, b, 2.0 * margin + 2.5), "{i} and {j}");
            }
            if contacts.contains(&[i, j]) {
                assert!(are_within(a, b, margin + 1e-4), "{i} and {j}");
            } else {
                assert!(!allowed || gap(a, b) > f64::from(margin) - 1e-4, "{i} and {j}");
            }
        }
    }
}

#[test]
fn stages_in_a_row_settle_a_stack() {
    let mut world = World::on_ground();
    (0..6).for_each(|level| _ = world.cube(Y * (0.6 + 1.05 * f64::from(level))));
    run_in_stages(&mut world, 600);
    for cube in 1..7 {
        near!(world.at(cube).distance(Y * (cube as f64 - 0.5)), 0.0, 0.03);
        // The last stage leaves a step's gravity for the next to resolve.
        near!(world.velocity(cube).distance(Y * -G * f64::from(DT)), 0.0, 1e-3);
    }
}

#[test]
fn stages_in_a_row_slide_a_box_as_far_as_friction_lets_it() {
    let mut world = World::on_ground();
    let slab = world.block(DVec3::new(0.6, 0.2, 0.6), Y * 0.2);
    world.launch(slab, X * 4.0);
    run_in_stages(&mut world, 90);
    near!(world.at(slab).x, 16.0 / (2.0 * FRICTION * G), 0.08);
}

#[test]
fn stages_in_a_row_keep_the_energy_of_an_elastic_gas() {
    let mut world = World::weightless().bouncy(1.0);
    world.fill_room(4, 2.0);
    let energy = world.energy();
    run_in_stages(&mut world, 300);
    near!(world.energy() / energy, 1.0, 0.03);
}

#[test]
fn pairs_then_manifolds_do_the_work_of_finding_contacts() {
    let mut world = World::on_ground();
    let (lower, upper) = (world.cube(Y * 0.7), world.ball(0.5, Y * 1.9));
    for _ in 0..120 {
        let pairs = find_pairs(&mut world, 0.1);
        let mut manifolds = vec![KlManifold::default(); pairs.len()];
        let ((scene, bodies, count), out) = (world.parts(), manifolds.as_mut_ptr());
        assert!(
            unsafe { klCollidePairs(scene, bodies, count, pairs.as_ptr().cast(), pairs.len() as i32, 0.1, out) } >= 0
        );
        let contact = |(bodies, manifold)| KlContact { bodies, manifold, ..KlContact::default() };
        assert_eq!(resolve(&mut world, &mut pairs.into_iter().zip(manifolds).map(contact).collect::<Vec<_>>()), 0);
        integrate(&mut world);
    }
    near!(world.at(lower).y, 0.5, 0.02);
    near!(world.at(upper).y, 1.5, 0.02);
}

/// A contact of the engine's own, with a normal that is not of unit length.
fn own_contact(bodies: [i32; 2], point: DVec3, normal: DVec3) -> KlContact {
    let mut manifold = KlManifold { normal: narrow(normal * 3.0), count: 1, ..KlManifold::default() };
    (manifold.points[0].p1, manifold.points[0].p2) = (narrow(point), narrow(point));
    KlContact { bodies, manifold, ..KlContact::default() }
}

#[test]
fn own_contact_gets_the_impulse_of_the_textbook_and_moves_nothing() {
    let mut world = World::weightless().bouncy(0.5);
    // The shapes are far apart: only the contact joins them.
    let (wall, cube) = (world.wall(DVec3::ONE, X * 40.0), world.cube(DVec3::ZERO));
    world.launch(cube, Y * -5.0);
    let mut contacts = [own_contact([cube as i32, wall as i32], X * 0.5 - Y * 0.5, Y)];
    assert_eq!(resolve(&mut world, &mut contacts), 0);
    let impulse = 1.5 * 5.0 / (1.0 + 0.25 * 6.0);
    near!(contacts[0].impulses[0], impulse, 0.01);
    near!(world.velocity(cube).distance(Y * (impulse - 5.0)), 0.0, 0.01);
    near!(spin(&world[cube]).distance(DVec3::Z * 0.5 * 6.0 * impulse), 0.0, 0.03);
    assert_eq!((world.at(cube), rotation(&world[cube])), (DVec3::ZERO, DQuat::IDENTITY));
}

#[test]
fn own_contacts_with_sensors_walls_or_invalid_bodies_get_no_impulse() {
    let mut world = World::weightless();
    let (cube, sensor, invalid) = (world.cube(DVec3::ZERO), world.cube(-Y), world.cube(-Y));
    let walls = [0; 2].map(|_| world.wall(DVec3::ONE, -Y));
    (world[sensor].flags, world[invalid].friction) = (KL_SENSOR, -1.0);
    world.launch(cube, -Y);
    world.launch(walls[0], -Y);
    let mut contacts = [[cube, sensor], [cube, invalid], walls, [cube, walls[1]], [cube, walls[1]]].map(|pair| {
        let mut contact = own_contact(pair.map(|index| index as i32), Y * -0.5, Y);
        contact.impulses[0] = 9.0;
        contact
    });
    (contacts[3].flags, contacts[4].manifold) = (KL_SENSOR, KlManifold::default());
    let before = world.bodies.clone();
    assert_eq!(resolve(&mut world, &mut contacts), 1);
    assert_eq!(world.bodies, before);
    assert_eq!(contacts.map(|contact| contact.impulses[0]), [0.0; 5]);
}

#[test]
fn integrating_moves_first_and_heeds_no_contact() {
    let mut world = World::on_ground();
    let cube = world.cube(Y * 0.5);
    world.run(3.0);
    let start = world.at(cube);
    (0..60).for_each(|_| integrate(&mut world));
    near!(world.velocity(cube).y, -G, 1e-3);
    near!(start.y - world.at(cube).y, 0.5 * G * 59.0 / 60.0, 1e-3);
    assert_eq!(world.at(0), -Y);
}
