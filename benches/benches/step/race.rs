//! Times every step of a trial, for each contestant.

use kolari_benches::world::World;

use crate::contestant::Contestant;
use crate::quality;
use crate::trial::{TIMED_STEPS, Trial};

const ROUNDS: usize = 2;
const STEPS_A_TURN: usize = 20;

/// How one contestant did. Times are in microseconds a step.
pub struct Outcome {
    pub name: &'static str,
    pub mean: f64,
    pub worst: f64,
    /// The widest that any joint had after any step, in millimetres.
    pub gap: f64,
    pub quality: String,
}

/// A line of the table, and a group of bars in the chart. kolari comes first.
pub struct Row {
    pub label: String,
    pub outcomes: Vec<Outcome>,
}

impl Row {
    /// The mean time of the fastest peer over that of kolari, if peers took part.
    pub fn lead(&self) -> Option<f64> {
        Some(self.outcomes[1..].iter().map(|peer| peer.mean).reduce(f64::min)? / self.outcomes[0].mean)
    }
}

/// The contestants take short turns at the same stretch of the scene, and each step counts at its best round. Each
/// comes with the trial's world as it is to be set up, and `seconds` is the clock.
pub fn race(
    trial: &Trial,
    contestants: &[(&Contestant, &World)],
    seconds: fn(&mut dyn FnMut()) -> f64,
) -> Vec<Outcome> {
    let steps = Vec::from_iter(0..trial.settling_steps + TIMED_STEPS);
    let mut best = vec![vec![f64::INFINITY; steps.len()]; contestants.len()];
    let (mut qualities, mut gaps) = (Vec::new(), vec![0.0_f64; contestants.len()]);
    for round in 0..ROUNDS {
        let mut engines: Vec<_> = contestants.iter().map(|(contestant, world)| (contestant.start)(world)).collect();
        // A turn starts with cold caches, so each round starts its turns at other steps.
        let (first, rest) = steps.split_at(round * STEPS_A_TURN / ROUNDS);
        for turn in [first].into_iter().chain(rest.chunks(STEPS_A_TURN)) {
            for ((engine, best), gap) in engines.iter_mut().zip(&mut best).zip(&mut gaps) {
                for &step in turn {
                    best[step] = best[step].min(1e6 * seconds(&mut || trial.play(engine.as_mut(), step)));
                    // Measuring disturbs the caches, so the other rounds go without.
                    if round == 0 {
                        *gap = gap.max(quality::widest_gap(&trial.world, engine.as_ref()));
                    }
                }
            }
        }
        qualities = engines.iter().map(|engine| quality::judge(trial, engine.as_ref())).collect();
    }
    let outcomes =
        contestants.iter().zip(best).zip(gaps).zip(qualities).map(|((((contestant, _), times), gap), quality)| {
            let times = &times[trial.settling_steps..];
            let (mean, worst) =
                (times.iter().sum::<f64>() / times.len() as f64, times.iter().copied().fold(0.0, f64::max));
            Outcome { name: contestant.name, mean, worst, gap, quality }
        });
    outcomes.collect()
}
