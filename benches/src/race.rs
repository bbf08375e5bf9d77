//! Timing that holds up on a busy machine: contestants take short turns on the same inputs, by thread CPU time.

use std::hint::black_box;
use std::ops::Range;

use cpu_time::ThreadTime;

/// Long enough to hide the cost of reading the clock, and short enough that some round runs undisturbed.
const ITEMS_A_TURN: usize = 2048;
const ROUNDS: usize = 15;

/// The CPU time that this thread spends on `work`.
pub fn cpu_seconds(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64()
}

/// One contestant's result.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub name: &'static str,
    /// The mean over the items, each turn counted at its best round.
    pub nanoseconds: f64,
}

struct Contestant<'a> {
    name: &'static str,
    take_turn: Box<dyn FnMut(Range<usize>) + 'a>,
}

/// Contestants that each do the same repeatable job on items `0..count`.
///
/// Use tens of thousands of items for a short job, or the branch predictor learns them by heart.
pub struct Race<'a> {
    items: usize,
    rounds: usize,
    contestants: Vec<Contestant<'a>>,
}

impl<'a> Race<'a> {
    pub fn new(items: usize) -> Self {
        Self { items, rounds: ROUNDS, contestants: Vec::new() }
    }

    /// Fewer rounds, for a slow job.
    pub fn rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    /// Adds a contestant. Whatever `job` returns is kept from the optimiser.
    pub fn enter<T>(mut self, name: &'static str, mut job: impl FnMut(usize) -> T + 'a) -> Self {
        let take_turn = move |items: Range<usize>| {
            for item in items {
                black_box(job(item));
            }
        };
        self.contestants.push(Contestant { name, take_turn: Box::new(take_turn) });
        self
    }

    /// The results, in the order of entry.
    pub fn run(mut self) -> Vec<Timing> {
        let count = self.contestants.len();
        let mut best = vec![vec![f64::INFINITY; self.items.div_ceil(ITEMS_A_TURN)]; count];
        for round in 0..self.rounds {
            for (turn, start) in (0..self.items).step_by(ITEMS_A_TURN).enumerate() {
                let end = self.items.min(start + ITEMS_A_TURN);
                // Whoever goes first warms the cache for the rest, so that place rotates.
                for who in (0..count).map(|place| (place + round) % count) {
                    let seconds = cpu_seconds(|| (self.contestants[who].take_turn)(start..end));
                    if seconds > 0.0 && seconds < best[who][turn] {
                        best[who][turn] = seconds;
                    }
                }
            }
        }
        let timing = |(contestant, turns): (&Contestant, Vec<f64>)| Timing {
            name: contestant.name,
            nanoseconds: 1e9 * turns.iter().sum::<f64>() / self.items as f64,
        };
        self.contestants.iter().zip(best).map(timing).collect()
    }
}
