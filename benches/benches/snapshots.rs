//! Saving and loading a scene, beside Box2D.

#[path = "step/box2d.rs"]
pub mod box2d;
#[path = "step/quality.rs"]
pub mod quality;
#[path = "step/scenes/mod.rs"]
pub mod scenes;
#[path = "step/trial.rs"]
pub mod trial;

use box2d::Box2D;
use boxdd_sys::ffi::{b2World_Restore, b2World_Snapshot};
use kolari_benches::library::Width;
use kolari_benches::scene::{Scene2D, Scene3D};
use kolari_benches::world::Engine;
use kolari_benches::{Table, call, cpu_seconds, figure};
use trial::Trial;

const SETTLING_STEPS: usize = 120;
/// How many frames a load goes back.
const DEPTH: usize = 4;
const ROUNDS: usize = 40;
const CAPACITY: usize = 1 << 26;

trait Rollback: Engine {
    /// The bodies that a game keeps itself.
    type Bodies: Default;

    fn keep_bodies(&self, _: &mut Self::Bodies) {}
    fn restore_bodies(&mut self, _: &Self::Bodies) {}
    /// Gives the size.
    fn save(&mut self, room: &mut [u8]) -> usize;
    fn load(&mut self, snapshot: &[u8]);
}

macro_rules! rollback {
    ($Scene:ident: $KlBody:ident, $klSceneSave:ident, $klSceneLoad:ident) => {
        impl Rollback for $Scene {
            type Bodies = Vec<kolari::ffi::$KlBody>;

            fn keep_bodies(&self, kept: &mut Self::Bodies) {
                kept.clone_from(&self.bodies);
            }

            fn restore_bodies(&mut self, kept: &Self::Bodies) {
                self.bodies.clone_from(kept);
            }

            fn save(&mut self, room: &mut [u8]) -> usize {
                let (bodies, count, capacity) =
                    (self.bodies.as_ptr().cast(), self.bodies.len() as i32, room.len() as i32);
                // SAFETY: the scene and the buffers are live.
                let size =
                    unsafe { call!($klSceneSave(self.handle, bodies, count, room.as_mut_ptr().cast(), capacity)) };
                usize::try_from(size).expect("it saves")
            }

            fn load(&mut self, snapshot: &[u8]) {
                let (bodies, count, size) =
                    (self.bodies.as_ptr().cast(), self.bodies.len() as i32, snapshot.len() as i32);
                // SAFETY: likewise.
                assert_eq!(
                    unsafe { call!($klSceneLoad(self.handle, bodies, count, snapshot.as_ptr().cast(), size)) },
                    0
                );
            }
        }
    };
}
rollback!(Scene2D: KlBody2D, klSceneSave2D, klSceneLoad2D);
rollback!(Scene3D: KlBody3D, klSceneSave3D, klSceneLoad3D);

impl Rollback for Box2D {
    type Bodies = ();

    fn save(&mut self, room: &mut [u8]) -> usize {
        // SAFETY: the world and the buffer are live.
        unsafe { b2World_Snapshot(self.id, room.as_mut_ptr(), room.len() as i32) as usize }
    }

    fn load(&mut self, snapshot: &[u8]) {
        // SAFETY: likewise.
        assert!(unsafe { b2World_Restore(self.id, snapshot.as_ptr(), snapshot.len() as i32) });
    }
}

/// Every round plays the same frames. It times one of them twice, to find the work that a load leaves to a step.
fn measure<R: Rollback>(mut engine: R, trial: &Trial) -> [String; 5] {
    (0..SETTLING_STEPS).for_each(|step| trial.play(&mut engine, step));
    let ([mut start, mut room], [mut first, mut kept]) = ([(); 2].map(|()| vec![0; CAPACITY]), Default::default());
    engine.keep_bodies(&mut first);
    let (start_size, mut size, mut best) = (engine.save(&mut start), 0, [f64::INFINITY; 5]);
    for _ in 0..ROUNDS {
        engine.restore_bodies(&first);
        engine.load(&start[..start_size]);
        engine.step();
        let copying = cpu_seconds(|| engine.keep_bodies(&mut kept));
        let saving = cpu_seconds(|| size = engine.save(&mut room));
        let stepping = cpu_seconds(|| engine.step());
        (1..DEPTH).for_each(|_| engine.step());
        engine.restore_bodies(&kept);
        let loading = cpu_seconds(|| engine.load(&room[..size]));
        let times = [copying, saving, stepping, loading, cpu_seconds(|| engine.step())];
        best.iter_mut().zip(times).for_each(|(best, time)| *best = best.min(1e6 * time));
    }
    let [copy, save, step, load, next_step] = best;
    let in_steps = |time: f64| format!("{} ({:.2})", figure(time), time / step);
    let copy = if size_of::<R::Bodies>() == 0 { String::new() } else { figure(copy) };
    let bytes = figure(size as f64 / trial.world.bodies.len() as f64);
    [bytes, figure(step), in_steps(save), in_steps(load + (next_step - step).max(0.0)), copy]
}

fn main() {
    let columns = ["Scene, bodies", "Bytes a body", "Step", "Save", "Load", "Copying the bodies"];
    let table = Table::new("Microseconds, and in brackets steps", &columns);
    for dimensions in [2, 3] {
        for (name, build) in scenes::SCENES.into_iter().filter(|(name, _)| ["pyramid", "pile", "level"].contains(name))
        {
            let trial = build(dimensions);
            let label = format!("{dimensions}D {name}, {}", trial.world.bodies.len());
            if dimensions == 2 {
                table.row(&label, measure(Scene2D::new(Width::chosen(), &trial.world), &trial));
                table.row("the same in Box2D", measure(Box2D::new(&trial.world), &trial));
            } else {
                table.row(&label, measure(Scene3D::new(Width::chosen(), &trial.world), &trial));
            }
        }
    }
}
