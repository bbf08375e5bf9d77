//! A layout that converts has memory of its own, which can run out and which a steady step does not ask for.

use std::ptr;

use kolari::ffi::*;

use crate::heap::Heap;
use crate::structs::{Form, Structs};

const BALLS: i32 = 20;

/// A row of balls in doubles, which fall.
fn balls() -> Structs<KlBody2D> {
    let (shape, mut ball) = (KlShape2D { kind: KL_SPHERE, size: [0.5, 0.0], ..Default::default() }, Default::default());
    assert_eq!(unsafe { klBodyInit2D(&mut ball, &shape, 1.0) }, 0);
    let bodies: Vec<_> = (0..BALLS).map(|k| KlBody2D { position: [2.0 * k as f32, 0.0], ..ball }).collect();
    Structs::new(Form { options: KL_DOUBLES, ..Form::default() }, &bodies)
}

#[test]
fn step_of_doubles_survives_each_refusal_and_then_asks_for_nothing() {
    let heap = Heap::install();
    for refused in 0.. {
        let (mut balls, mut settings, mut scene) = (balls(), KlSettings2D::default(), ptr::null_mut());
        assert_eq!(unsafe { klDefaultSettings2D(&mut settings, size_of_val(&settings)) }, 0);
        settings.layout = &balls.layout;
        assert_eq!(unsafe { klSceneCreate2D(&mut scene, &settings) }, 0);
        let (before, bodies) = (balls.memory.clone(), balls.argument());
        let step = || unsafe { klStep2D(scene, bodies, BALLS, 1.0 / 60.0) };

        heap.accounts.refuse.set(Some(heap.accounts.requests.get() + refused));
        let answer = step();
        heap.accounts.refuse.set(None);
        assert!(matches!((answer, balls.memory == before), (0, false) | (KL_ERROR_MEMORY, true)));
        (0..30).for_each(|_| assert_eq!(step(), 0));
        assert_eq!(heap.requests_of(|| (0..30).for_each(|_| assert_eq!(step(), 0))), 0);
        unsafe { klSceneDestroy2D(scene) };
        if answer == 0 {
            assert!(refused > 10);
            break;
        }
    }
}
