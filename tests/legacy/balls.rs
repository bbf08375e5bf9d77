//! The ball tests against exact distances.

use glam::{DQuat, DVec3, Vec3};

use crate::random::{Random, rounds};
use crate::shapes::{Ball, Block, Contact, Twin};

const SCALES: [f64; 5] = [1e-25, 1e-3, 1.0, 1e3, 1e17];

fn ball(random: &mut Random, scale: f64) -> Ball {
    Ball { axes: random.axes, centre: random.point(scale).as_vec3(), radius: random.between(0.0, scale) as f32 }
}

/// `distance` is from the other shape's surface, and `buried` is how far the deepest centre is inside a shape.
fn check(
    ball: &Ball,
    distance: impl Fn(DVec3) -> f64,
    buried: f64,
    scale: f64,
    test: impl Fn(Twin) -> Option<Contact>,
) {
    let (depth, tolerance) = (f64::from(ball.radius) - distance(ball.centre.as_dvec3()), 3e-6 * scale);
    let (plain, deep) = (test(Twin::Plain), test(Twin::Deep));
    assert!(depth.abs() < tolerance || deep.is_some() == (depth > 0.0), "{ball:?} {depth}");
    assert!(buried.abs() < tolerance || plain == deep.clone().filter(|_| buried < 0.0), "{ball:?} {buried}");
    if let Some(contact) = deep {
        let [first, second] = contact.points[0];
        assert!((contact.normal.length() - 1.0).abs() < 1e-5, "{ball:?} {contact:?}");
        assert!(ball.distance(first).abs().max(distance(second).abs()) < tolerance, "{ball:?} {contact:?}");
        assert!(second.distance(first + contact.normal * depth) < tolerance, "{ball:?} {contact:?}");
    }
}

#[test]
fn two_balls_of_any_scale_touch_where_they_should() {
    for mut random in Random::both() {
        for scale in rounds(1000).flat_map(|_| SCALES) {
            let (first, second) = (ball(&mut random, scale), ball(&mut random, scale));
            let buried = -first.distance(second.centre.as_dvec3()).min(second.distance(first.centre.as_dvec3()));
            check(&first, |point| second.distance(point), buried, scale, |twin| first.test_ball(&second, twin));
        }
    }
}

#[test]
fn ball_and_box_of_any_scale_touch_where_they_should() {
    for mut random in Random::both() {
        for scale in rounds(1000).flat_map(|_| SCALES) {
            let ball = ball(&mut random, scale);
            let block = Block::new(random.axes, random.point(scale), random.point(scale).abs(), random.turn());
            let buried = -block.distance(ball.centre.as_dvec3());
            check(&ball, |point| block.distance(point), buried, scale, |twin| ball.test_block(&block, twin));
        }
    }
}

#[test]
fn exact_touching_is_a_contact_and_the_next_float_is_not() {
    for axes in [2, 3] {
        let at = |x: f32| Ball { axes, centre: Vec3::X * x, radius: 0.75 };
        let block = Block::new(axes, DVec3::ZERO, DVec3::splat(0.75), DQuat::IDENTITY);
        let touch = Some(Contact { normal: DVec3::X, points: vec![[DVec3::X * 0.75; 2]] });
        for (x, wanted) in [(1.5, touch), (1.5f32.next_up(), None)] {
            assert_eq!(at(x).test_ball(&at(0.0), Twin::Plain), wanted);
            assert_eq!(at(x).test_block(&block, Twin::Plain), wanted);
        }
    }
}

#[test]
fn centre_on_a_ball_is_not_too_deep_but_centre_on_a_box_is() {
    for axes in [2, 3] {
        let ball = Ball { axes, centre: Vec3::X, radius: 1.0 };
        assert!(ball.test_ball(&Ball { centre: Vec3::ZERO, ..ball }, Twin::Plain).is_some());
        let block = Block::new(axes, DVec3::ZERO, DVec3::ONE, DQuat::IDENTITY);
        assert_eq!(ball.test_block(&block, Twin::Plain), None);
        assert_eq!(ball.test_block(&block, Twin::Deep).unwrap().normal, DVec3::X);
    }
}

#[test]
fn shapes_with_one_centre_part_by_the_shortest_way() {
    for axes in [2, 3] {
        let ball = Ball { axes, centre: Vec3::ZERO, radius: 1.0 };
        let block = Block::new(axes, DVec3::ZERO, DVec3::new(3.0, 1.0, 2.0), DQuat::IDENTITY);
        let wanted = Some(Contact { normal: DVec3::Y, points: vec![[DVec3::NEG_Y, DVec3::Y]] });
        assert_eq!(ball.test_ball(&ball, Twin::Deep), wanted);
        assert_eq!(ball.test_block(&block, Twin::Deep), wanted);
    }
}
