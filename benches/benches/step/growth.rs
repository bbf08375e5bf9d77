//! What a body costs in time and memory, as a scene spreads wider at the same depth and density.

use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use glam::UVec3;
use kolari_benches::world::Engine;
use kolari_benches::{Table, call, cpu_seconds, figure};

use crate::contestant::contestants;
use crate::scenes::{Kind, rooms};
use crate::trial::Trial;

/// The pile has landed by then.
const SETTLING_STEPS: usize = 120;
const ROUNDS: usize = 8;
const STEPS_A_TURN: usize = 4;

static BYTES: AtomicUsize = AtomicUsize::new(0);
static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

fn layout(size: usize) -> Layout {
    Layout::from_size_align(size, 16).expect("the size is possible")
}

unsafe extern "C" fn allocate(size: usize, _: *mut c_void) -> *mut c_void {
    BYTES.fetch_add(size, Relaxed);
    ALLOCATIONS.fetch_add(1, Relaxed);
    // SAFETY: the library never asks for nothing.
    unsafe { alloc::alloc(layout(size)) }.cast()
}

unsafe extern "C" fn release(block: *mut c_void, size: usize, _: *mut c_void) {
    BYTES.fetch_sub(size, Relaxed);
    // SAFETY: the library gives back a block with the size that it asked for.
    unsafe { alloc::dealloc(block.cast(), layout(size)) }
}

/// A scene, and what it has cost so far.
struct Account {
    scene: Box<dyn Engine>,
    bodies: usize,
    bytes: usize,
    allocations: usize,
    best_seconds: f64,
}

impl Account {
    fn settled(trial: &Trial) -> Self {
        let before = BYTES.load(Relaxed);
        let [kolari, ..] = contestants(trial.world.dimensions);
        let mut scene = (kolari.start)(&trial.world);
        (0..trial.settling_steps).for_each(|_| scene.step());
        let bytes = BYTES.load(Relaxed) - before;
        Self { scene, bodies: trial.dynamic_bodies().len(), bytes, allocations: 0, best_seconds: f64::INFINITY }
    }

    fn take_turn(&mut self) {
        let before = ALLOCATIONS.load(Relaxed);
        let seconds = cpu_seconds(|| (0..STEPS_A_TURN).for_each(|_| self.scene.step()));
        self.best_seconds = self.best_seconds.min(seconds / (STEPS_A_TURN * self.bodies) as f64);
        self.allocations += ALLOCATIONS.load(Relaxed) - before;
    }
}

pub fn run(dimensions: &[usize]) {
    // SAFETY: the two functions keep the allocator's contract.
    assert_eq!(unsafe { call!(klSetAllocator(Some(allocate as _), Some(release as _), ptr::null_mut())) }, 0);
    let allocations = format!("allocations in {} steps", ROUNDS * STEPS_A_TURN);
    let columns = ["Scene, bodies", "nanoseconds a body", "over the smallest", "bytes a body", &allocations];
    let table = Table::new("The cost of a body in kolari, as a scene grows:", &columns);
    for &dimensions in dimensions {
        let grids = match dimensions {
            2 => [1000, 3000, 10000].map(|length| UVec3::new(length, 10, 1)),
            _ => [(40, 25), (60, 50), (100, 100)].map(|(length, breadth)| UVec3::new(length, 10, breadth)),
        };
        for name in ["pile", "gas"] {
            let mut accounts = grids.map(|grid| {
                let (trial, settling_steps) = match name {
                    "pile" => (rooms::pile(dimensions, grid, &Kind::BALLS_AND_BOXES), SETTLING_STEPS),
                    _ => (rooms::gas(dimensions, grid), SETTLING_STEPS / 4),
                };
                Account::settled(&Trial { settling_steps, ..trial })
            });
            (0..ROUNDS).for_each(|_| accounts.iter_mut().for_each(Account::take_turn));
            for &Account { bodies, bytes, allocations, best_seconds, .. } in &accounts {
                let growth = figure(best_seconds / accounts[0].best_seconds);
                let cells = [figure(1e9 * best_seconds), growth, (bytes / bodies).to_string(), allocations.to_string()];
                table.row(&format!("{dimensions}D {name}, {bodies}"), cells);
            }
        }
    }
}
