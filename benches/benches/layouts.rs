//! What an engine's own struct adds to the step of a pile.

#[path = "step/quality.rs"]
pub mod quality;
#[path = "step/scenes/mod.rs"]
pub mod scenes;
#[path = "../../tests/support/structs.rs"]
pub mod structs;
#[path = "step/trial.rs"]
pub mod trial;

use glam::DVec3;
use kolari::ffi::*;
use kolari_benches::library::Width;
use kolari_benches::scene::{Scene2D, Scene3D};
use kolari_benches::world::{DT, Engine, World};
use kolari_benches::{Table, call, cpu_seconds, figure};
use structs::{Form, Structs};

const STEPS: usize = 300;
/// Few enough that a busy machine slows each form alike, and enough that a turn starts with its own data in the cache.
const STEPS_A_TURN: usize = 10;
const ROUNDS: usize = 5;

type Step = Box<dyn FnMut()>;

/// Defines the function that starts a world in one dimension, in an array of `KlBody` or in structs of some form.
macro_rules! starter {
    ($name:ident: $Scene:ident, $klStep:ident) => {
        fn $name(world: &World, form: Option<Form>) -> Step {
            let mut scene = $Scene::new(Width::chosen(), world);
            let Some(form) = form else { return Box::new(move || scene.step()) };
            let (mut structs, count) = (Structs::new(form, &scene.bodies), scene.bodies.len() as i32);
            scene.set_layout(&structs.layout);
            let bodies = structs.argument();
            Box::new(move || {
                let (scene, _keeps_the_bodies) = (&scene, &structs);
                // SAFETY: the scene and the structs live as long as this closure.
                assert_eq!(unsafe { call!($klStep(scene.handle, bodies, count, DT)) }, 0);
            })
        }
    };
}
starter!(start_2d: Scene2D, klStep2D);
starter!(start_3d: Scene3D, klStep3D);

fn forms() -> [(&'static str, Option<Form>); 7] {
    let with = |options| Form { options, ..Form::default() };
    let off_centre = |options| Form { centre: Some(DVec3::new(0.25, 0.5, 0.0)), ..with(options) };
    [
        ("`KlBody`", None),
        ("floats", Some(with(0))),
        ("doubles", Some(with(KL_DOUBLES))),
        ("a matrix", Some(with(KL_MATRIX))),
        ("masses", Some(with(KL_MASS))),
        ("momenta, a matrix and a centre", Some(off_centre(KL_MOMENTA | KL_MATRIX))),
        ("all of those, in doubles", Some(off_centre(KL_DOUBLES | KL_MATRIX | KL_MOMENTA | KL_MASS))),
    ]
}

/// The mean seconds a step in each form, with each step counted at its best round.
fn race(dimensions: usize) -> Vec<f64> {
    let (_, pile) = scenes::SCENES.into_iter().find(|&(name, _)| name == "pile").expect("there is a pile");
    let (world, start) = (pile(dimensions).world, if dimensions == 2 { start_2d } else { start_3d });
    let mut best = vec![[f64::INFINITY; STEPS]; forms().len()];
    for _ in 0..ROUNDS {
        let mut steps = forms().map(|(_, form)| start(&world, form));
        steps.iter_mut().for_each(|step| step());
        for turn in (0..STEPS).step_by(STEPS_A_TURN) {
            for (step, best) in steps.iter_mut().zip(&mut best) {
                best[turn..][..STEPS_A_TURN].iter_mut().for_each(|best| *best = best.min(cpu_seconds(&mut *step)));
            }
        }
    }
    best.iter().map(|steps| steps.iter().sum::<f64>() / STEPS as f64).collect()
}

fn main() {
    let times = [3, 2].map(race);
    let table =
        Table::new("A pile, microseconds a step", &["The engine keeps", "3D", "over `KlBody`", "2D", "over `KlBody`"]);
    for (row, (name, _)) in forms().into_iter().enumerate() {
        let cells =
            |times: &Vec<f64>| [figure(1e6 * times[row]), format!("{:+.0}%", 100.0 * (times[row] / times[0] - 1.0))];
        table.row(name, times.iter().flat_map(cells));
    }
}
