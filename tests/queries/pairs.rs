//! klCollidePairs. Points on both surfaces and a direction that parts the solids as far prove a distance right.

use std::collections::BTreeMap;
use std::ptr;

use glam::{DQuat, DVec3};
use kolari::ffi::*;

use crate::random::{Random, rounds};
use crate::solid::{Solid, floats, kinds, vector};

/// A manifold of either dimension.
#[derive(Clone, Debug, Default, PartialEq)]
struct Found {
    normal: DVec3,
    /// On the first, on the second, the depth and the id.
    points: Vec<(DVec3, DVec3, f64, u32)>,
}

impl Found {
    fn depth(&self) -> Option<f64> {
        self.points.iter().map(|point| point.2).reduce(f64::max)
    }
}

/// The calls of one dimension.
macro_rules! calls {
    ($module:ident: $Body:ident $Settings:ident $Manifold:ident $shape:ident $defaults:ident $create:ident
     $destroy:ident $pairs:ident $single:ident, $turn:expr, $argument:expr) => {
        mod $module {
            use super::*;

            fn body(solid: &Solid) -> $Body {
                let position = *floats(solid.position).first_chunk().unwrap();
                $Body { position, orientation: $turn(solid.orientation), shape: solid.$shape(), ..Default::default() }
            }

            fn found(manifold: &$Manifold) -> Found {
                let (used, unused) = manifold.points.split_at(manifold.count as usize);
                assert!(unused.iter().all(|point| *point == Default::default()));
                assert_eq!((manifold.child, manifold.triangle), ([-1; 2], [-1; 2]));
                let points = used.iter().map(|p| (vector(&p.p1), vector(&p.p2), p.depth.into(), p.id)).collect();
                Found { normal: vector(&manifold.normal), points }
            }

            pub fn batch(solids: &[Solid], pairs: &[[i32; 2]], margin: f32) -> Result<Vec<Found>, i32> {
                let bodies: Vec<$Body> = solids.iter().map(body).collect();
                let unwritten = $Manifold { count: 77, ..Default::default() };
                let mut out = vec![unwritten; pairs.len() + 1];
                let (mut settings, mut scene) = (unsafe { std::mem::zeroed::<$Settings>() }, ptr::null_mut());
                let (count, pair_count) = (bodies.len() as i32, pairs.len() as i32);
                let status = unsafe {
                    assert_eq!($defaults(&mut settings, size_of::<$Settings>()), 0);
                    assert_eq!($create(&mut scene, &settings), 0);
                    let (bodies, pairs) = (bodies.as_ptr().cast(), pairs.as_ptr().cast());
                    let status = $pairs(scene, bodies, count, pairs, pair_count, margin, out.as_mut_ptr());
                    $destroy(scene);
                    status
                };
                assert_eq!(out.pop(), Some(unwritten));
                if status < 0 {
                    assert!(out.iter().all(|manifold| *manifold == unwritten));
                    return Err(status);
                }
                assert_eq!(status as usize, out.iter().filter(|manifold| manifold.count > 0).count());
                Ok(out.iter().map(found).collect())
            }

            pub fn single(pair: &[Solid; 2], margin: f32) -> Found {
                let ([a, b], mut out) = (pair.each_ref().map(body), $Manifold::default());
                let (p, q) = (a.position.as_ptr(), $argument(&a));
                match unsafe {
                    $single(&a.shape, p, q, &b.shape, b.position.as_ptr(), $argument(&b), margin, &mut out, 1)
                } {
                    1 => found(&out),
                    _ => Found::default(),
                }
            }
        }
    };
}
calls!(flat: KlBody2D KlSettings2D KlManifold2D shape2 klDefaultSettings2D klSceneCreate2D klSceneDestroy2D
    klCollidePairs2D klCollide2D, |turn: [f32; 4]| turn[0], |body: &KlBody2D| body.orientation);
calls!(full: KlBody3D KlSettings3D KlManifold3D shape3 klDefaultSettings3D klSceneCreate3D klSceneDestroy3D
    klCollidePairs3D klCollide3D, |turn| turn, |body: &KlBody3D| body.orientation.as_ptr());

fn batch(solids: &[Solid], pairs: &[[i32; 2]], margin: f32) -> Result<Vec<Found>, i32> {
    if solids[0].axes == 2 { flat::batch(solids, pairs, margin) } else { full::batch(solids, pairs, margin) }
}

fn each(pairs: &[[Solid; 2]], margin: f64) -> Vec<Found> {
    let indices: Vec<_> = (0..pairs.len() as i32).map(|k| [2 * k, 2 * k + 1]).collect();
    batch(pairs.as_flattened(), &indices, margin as f32).unwrap()
}

fn single(pair: &[Solid; 2], margin: f32) -> Found {
    if pair[0].axes == 2 { flat::single(pair, margin) } else { full::single(pair, margin) }
}

/// The separating axis with the greatest gap, and that gap, which for boxes in overlap is minus their depth.
fn best_axis([a, b]: &[Solid; 2]) -> (DVec3, f64) {
    let [of_a, of_b] = [a, b].map(|solid| DVec3::AXES[..a.axes].iter().map(|&axis| solid.frame() * axis));
    let mut axes: Vec<DVec3> = of_a.clone().chain(of_b.clone()).collect();
    if a.axes == 3 {
        axes.extend(of_a.flat_map(|u| of_b.clone().filter_map(move |v| u.cross(v).try_normalize())));
    }
    let gaps = axes.iter().flat_map(|&axis| [axis, -axis]).map(|axis| (axis, a.gap_along(b, axis)));
    gaps.max_by(|x, y| x.1.total_cmp(&y.1)).unwrap()
}

/// Balls and boxes, among them thin and flat ones, and ones that are aligned or nearly so.
fn awkward_pair(random: &mut Random) -> [Solid; 2] {
    let (common, aligned) = (if random.one_in(2) { random.turn() } else { DQuat::IDENTITY }, random.one_in(2));
    let tremble = [0.0, 1e-6, 1e-4, 1e-3, 1e-2, 0.1][random.source.usize(..6)];
    let [mut a, b] = [(); 2].map(|()| {
        let kind = if random.one_in(6) { KL_SPHERE } else { KL_BOX };
        let mut solid = random.shape(kind);
        let axis = random.source.usize(..random.axes);
        solid.size[axis] *= [0.0, 1.0 / 64.0, 1.0, 1.0, 1.0, 1.0][random.source.usize(..6)];
        let yaw = if random.axes == 3 && random.one_in(3) { random.between(0.0, 7.0) } else { 0.0 };
        let nearly = common * DQuat::from_rotation_y(yaw) * DQuat::from_scaled_axis(random.spin(tremble));
        solid.turned(if aligned { nearly } else { random.turn() })
    });
    let mut offset = if random.one_in(50) { DVec3::ZERO } else { random.point(1.6) };
    for axis in 0..random.axes {
        if aligned && random.one_in(3) {
            offset[axis] = a.size[axis] + b.size[axis] * if random.one_in(3) { -1.0 } else { 1.0 };
        }
    }
    a = a.at(common * offset);
    [a, b]
}

fn check(pair @ [a, b]: &[Solid; 2], found: &Found, scale: f64) {
    let (context, near) = (|| format!("{pair:?}\n{found:?}"), 1e-3 * scale);
    let depth = found.depth().unwrap_or_else(|| panic!("{}", context()));
    assert!((found.normal.length() - 1.0).abs() < 1e-5, "{}", context());
    for (k, &(on_first, on_second, depth, id)) in found.points.iter().enumerate() {
        assert!(a.level(on_first).abs() < near && b.level(on_second).abs() < near, "{}", context());
        assert!((on_second - on_first - found.normal * depth).length() < 1e-5 * scale, "{}", context());
        assert!(found.points[..k].iter().all(|other| other.3 != id), "{}", context());
    }
    // A face may stand for edges that cross within 0.01 radians of its normal. The far end then dips by that angle.
    let on_face = pair.iter().any(|solid| (solid.frame().inverse() * found.normal).abs().max_element() > 0.999_999);
    let (axis, least_gap) = best_axis(pair);
    let tilt = Some(axis.distance(found.normal)).filter(|&tilt| on_face && a.axes == 3 && tilt < 0.0101);
    let dip = tilt.unwrap_or(0.0) * 2.0 * (a.size + b.size).length();
    let slack = 0.021 * depth.abs() + near;
    assert!(a.gap_along(b, found.normal) > -depth - slack - dip, "{}", context());
    if a.kind == KL_BOX && b.kind == KL_BOX && depth > 0.0 {
        assert!((least_gap + depth).abs() < slack, "{least_gap} {}", context());
    }
}

#[test]
fn balls_and_boxes_touch_at_their_true_depth_or_distance_at_any_scale() {
    for mut random in Random::both() {
        for scale in [1.0, 2f64.powi(-20), 2f64.powi(20), 2f64.powi(57)] {
            let pairs: Vec<_> = rounds(3000).map(|_| awkward_pair(&mut random).map(|s| s.scaled(scale))).collect();
            for (pair, found) in pairs.iter().zip(each(&pairs, 6.0 * scale)) {
                check(pair, &found, scale);
            }
        }
    }
}

/// Each of these once had a point off its surface, or a normal that did not part the boxes.
#[test]
fn boxes_that_are_all_but_in_line_touch_at_their_true_distance() {
    let solid = |size: &[f32], position: [f64; 3], turn: [f64; 4]| {
        Solid::new(size.len(), KL_BOX, size).at(position).turned(DQuat::from_array(turn))
    };
    let pairs = [
        // Corner to corner in 2D, with no gap across the reference side.
        [
            solid(&[0.3329659, 0.3536063], [0.93479842, 0.98908794, 0.0], [0.0, 0.0, 8.7926421e-4, 0.99999961]),
            solid(&[0.6018325, 0.6354816], [0.0; 3], [0.0, 0.0, -5.1167832e-4, 0.99999987]),
        ],
        // Far apart, where two corners are all but equally near.
        [
            solid(
                &[0.3255769, 0.44604325, 0.992323],
                [0.97020489, -0.83184159, -1.30668378],
                [-2.9711716e-4, 3.376613e-4, -1.9717058e-4, 0.99999988],
            ),
            solid(
                &[0.644628, 0.34259778, 0.0053029405],
                [0.0; 3],
                [-5.3963515e-4, 2.0011684e-4, 1.6821919e-3, 0.99999842],
            ),
        ],
        // One plate just above the edge of another.
        [
            solid(
                &[0.5514704, 0.0, 0.5398521],
                [0.5514704, 0.29854453, 0.0],
                [3.3434216e-5, 0.99966618, -2.5357319e-5, -0.025836606],
            ),
            solid(&[0.0, 0.29854453, 0.7743052], [0.0; 3], [-2.4126879e-5, -8.578869e-6, 3.7867307e-5, 1.0]),
        ],
    ];
    for pair in &pairs {
        check(pair, &each(std::slice::from_ref(pair), 6.0)[0], 1.0);
    }
}

#[test]
fn a_batch_finds_what_single_calls_find_and_little_more() {
    for mut random in Random::both() {
        for margin in [0.0, 0.02, 0.3] {
            let pairs: Vec<_> = rounds(3000).map(|_| awkward_pair(&mut random)).collect();
            for (pair, found) in pairs.iter().zip(each(&pairs, margin)) {
                let depth = single(pair, 10.0).depth().unwrap();
                match found.depth() {
                    Some(own) => assert!((own - depth).abs() < 0.06 * depth.abs() + 2e-3, "{pair:?} {found:?} {depth}"),
                    None => assert!(depth < 1e-5 - margin, "{pair:?} {depth}"),
                }
                assert!(found.points.iter().all(|point| point.2 > -1.03 * margin - 1e-3), "{pair:?} {found:?}");
            }
        }
    }
}

#[test]
fn other_shapes_get_the_answer_of_a_single_call_and_no_pair_depends_on_its_neighbours() {
    for mut random in Random::both() {
        let kinds = kinds(random.axes);
        let mut solid = || {
            let kind = kinds[random.source.usize(..kinds.len())];
            random.solid(kind).at(random.point(1.0))
        };
        let pairs: Vec<_> = rounds(600).map(|_| [solid(), solid()]).collect();
        for (pair, found) in pairs.iter().zip(each(&pairs, 0.1)) {
            assert_eq!(each(std::slice::from_ref(pair), 0.1)[0], found);
            let alone = single(pair, 0.1);
            if pair.iter().any(|solid| solid.kind > KL_BOX || solid.origin() != solid.position) {
                assert_eq!(found, alone);
            } else if let Some(depth) = alone.depth() {
                assert!((found.depth().unwrap() - depth).abs() < 0.06 * depth.abs() + 2e-3);
            }
        }
    }
}

#[test]
fn crate_on_a_turned_crate_touches_at_four_points_that_span_it() {
    let lower = Solid::new(3, KL_BOX, &[1.0; 3]);
    let upper = lower.at([0.0, 1.99, 0.0]).turned(DQuat::from_rotation_y(45f64.to_radians()));
    let found = each(&[[upper, lower]], 0.0).remove(0);
    let [a, b, c, d] = found.points[..].iter().map(|point| point.0).collect::<Vec<_>>()[..] else {
        panic!("{found:?}")
    };
    // Every other corner of the octagon makes a square, whose diagonals are the first two points and the last two.
    let radius = 1.0 / 22.5f64.to_radians().cos();
    assert!(((b - a).cross(d - c).length() - 4.0 * radius * radius).abs() < 1e-3, "{found:?}");
}

#[test]
fn ids_stay_the_same_while_a_box_slides() {
    for axes in [2, 3] {
        let (floor, block) =
            (Solid::new(axes, KL_BOX, &[4.0, 1.0, 4.0][..axes]), Solid::new(axes, KL_BOX, &[0.5; 3][..axes]));
        let tilted = |k: f64| block.at([0.1 * k, 1.49, 0.0]).turned(DQuat::from_rotation_z(1e-3 * k));
        let pairs: Vec<_> = (-5..=5).map(|k| [tilted(f64::from(k) + 0.5), floor.clone()]).collect();
        let corners = |(pair, found): (&[Solid; 2], Found)| {
            let named = found.points.iter().map(|point| (point.3, (point.0 - pair[0].position).signum().to_array()));
            named.collect::<BTreeMap<_, _>>()
        };
        let all: Vec<_> = pairs.iter().zip(each(&pairs, 0.0)).map(corners).collect();
        assert!(all[0].len() == 2 * axes - 2 && all.iter().all(|corners| *corners == all[0]), "{all:?}");
    }
}

#[test]
fn a_pebble_on_a_vast_floor_rests_on_all_its_corners() {
    for axes in [2, 3] {
        let floor = Solid::new(axes, KL_BOX, &[1e5, 1.0, 1e5][..axes]).at([0.0, -1.0, 0.0]);
        let pebble = Solid::new(axes, KL_BOX, &[0.01; 3][..axes]).at([30.0, 0.009, 0.0]);
        for found in each(&[[pebble.clone(), floor.clone()], [floor, pebble]], 0.0) {
            assert_eq!((found.points.len(), found.normal.abs()), (2 * axes - 2, DVec3::Y));
            assert!(found.points.iter().all(|point| (point.2 - 0.001).abs() < 1e-6));
        }
    }
}

#[test]
fn an_invalid_body_touches_nothing_and_an_unusual_one_is_answered() {
    for axes in [2, 3] {
        let cube = Solid::new(axes, KL_BOX, &[1.0; 3][..axes]);
        let mut solids = vec![cube.at([0.0, 1.5, 0.0]); 8];
        solids[0] = cube;
        solids[1].position.x = f64::NAN;
        solids[2].size.y = -1.0;
        solids[3].orientation[0] = f32::INFINITY;
        solids[4].kind = 99;
        solids[5].size.x = 2e18;
        solids[6].orientation[0] = if axes == 2 { 8192.0 * std::f32::consts::PI } else { 1e-30 };
        let found = batch(&solids, &(1..8).map(|k| [k, 0]).collect::<Vec<_>>(), 0.0).unwrap();
        assert!(found[..5].iter().all(|found| *found == Found::default()));
        assert!(found[5..].iter().all(|found| (found.depth().unwrap() - 0.5).abs() < 2e-3));
    }
}

#[test]
fn a_bad_index_or_margin_is_an_error_that_writes_nothing() {
    for axes in [2, 3] {
        let balls = [(); 2].map(|()| Solid::new(axes, KL_SPHERE, &[1.0]));
        assert_eq!(batch(&balls, &[], 0.0), Ok(Vec::new()));
        assert_eq!(batch(&balls, &[[0, 1], [0, 2]], 0.0), Err(KL_ERROR_INDEX));
        assert_eq!(batch(&balls, &[[0, 1], [-1, 0]], 0.0), Err(KL_ERROR_INDEX));
        assert_eq!(batch(&balls, &[[0, 1], [1, 1]], 0.0), Err(KL_ERROR_INDEX));
        assert_eq!(batch(&balls, &[[0, 1]], -1.0), Err(KL_ERROR_RANGE));
        assert_eq!(batch(&balls, &[[0, 1]], f32::NAN), Err(KL_ERROR_NOT_FINITE));
    }
    let status = unsafe { klCollidePairs3D(ptr::null_mut(), ptr::null(), 0, ptr::null(), 0, 0.0, ptr::null_mut()) };
    assert_eq!(status, KL_ERROR_NULL);
}
