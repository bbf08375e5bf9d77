//! Meshes that are wound clockwise, or both ways.

use glam::DVec3;
use kolari::ffi::*;

use super::levels::{hills, normal, terrain};
use super::{Contact, Corners, Thing};
use crate::random::{Random, rounds};
use crate::solid::{Solid, kinds};

fn reversed([a, b, c]: Corners) -> Corners {
    [b, a, c]
}

#[test]
fn clockwise_and_mixed_hills_collide_as_tidy_ones_do() {
    for mut random in Random::both() {
        let (axes, faces) = (random.axes, hills(random.axes));
        let clockwise: Vec<_> = faces.iter().copied().map(reversed).collect();
        let mixed: Vec<_> = faces.iter().map(|&it| if random.one_in(2) { reversed(it) } else { it }).collect();
        let tidy = Thing::mesh(axes, &faces);
        for (triangles, flags) in [(clockwise, KL_MESH_CLOCKWISE), (mixed, KL_MESH_TWO_SIDED)] {
            let mesh = Thing::mesh_with(axes, &triangles, flags).unwrap();
            for _ in rounds(100) {
                let kind = *random.source.choice(kinds(axes)).unwrap();
                let shape = random.shape(kind).turned(random.turn()).at(random.point(2.0).with_y(3.0));
                let [due, hit] = [&tidy, &mesh].map(|mesh| Thing::from(&shape).slide(DVec3::Y * -5.0, mesh).unwrap());
                assert!((hit.t - due.t).abs() < 1e-5, "{hit:?} {due:?} {shape:?}");
                // A shape may land on two faces at once, and then either is the answer.
                let face = normal(axes, faces[hit.triangle as usize]);
                assert!(hit.normal.distance(due.normal) < 0.02 || hit.normal.distance(face) < 1e-5, "{hit:?} {due:?}");

                let sunk = Thing::from(&shape.at(shape.position - DVec3::Y * (5.0 * due.t + 0.005)));
                let [due, found] = [&tidy, &mesh].map(|mesh| sunk.collide(mesh, 0.0));
                let depth = |contacts: &[Contact]| contacts.iter().map(Contact::depth).fold(f64::MIN, f64::max);
                assert!((depth(&found) - depth(&due)).abs() < 2e-3, "{found:?} {due:?}");
                assert!(found.iter().all(|contact| contact.normal.y > 0.8), "{found:?}");
            }
        }
    }
}

#[test]
fn a_two_sided_floor_is_also_a_ceiling_without_seams() {
    for axes in [2, 3] {
        let sheet = Thing::mesh_with(axes, &terrain(axes, 0.25, |_, _| 0.0), KL_MESH_TWO_SIDED).unwrap();
        for (side, kind) in [(1.0, KL_BOX), (-1.0, KL_BOX), (-1.0, KL_SPHERE)] {
            let shape = |y: f64| Thing::from(&Solid::new(axes, kind, &[0.5; 3][..axes]).at([0.1, y * side, 0.0]));
            let [contact] = &shape(0.49).collide(&sheet, 0.1)[..] else { panic!("one contact") };
            assert!(contact.normal == DVec3::Y * side && (contact.depth() - 0.01).abs() < 1e-6, "{contact:?}");
            let hit = shape(2.0).slide(DVec3::Y * -3.0 * side, &sheet).unwrap();
            assert!((hit.t - 0.5).abs() < 1e-5 && hit.normal == DVec3::Y * side, "{hit:?}");
            assert!(shape(0.4999).slide(DVec3::X * 3.0, &sheet).is_none());
        }
    }
}

#[test]
fn an_unknown_mesh_flag_is_refused() {
    for (axes, flags) in [(2, 4), (3, 4), (3, -1)] {
        assert_eq!(Thing::mesh_with(axes, &terrain(axes, 4.0, |_, _| 0.0), flags).err(), Some(KL_ERROR_RANGE));
    }
}
