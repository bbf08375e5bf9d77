use std::collections::HashSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Barrier, Mutex};
use std::thread;

use super::*;
use crate::error::{Error, Result};

struct OneByOne;

impl Runner for OneByOne {
    fn run(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(work);
    }
}

fn convened(count: usize, runner: Option<&dyn Runner>, work: impl FnMut(Team) -> Result<()> + Send) -> Result<()> {
    let mut workers = Workers::default();
    workers.configure(count, runner.is_some());
    workers.team(runner)?.convene(work)
}

#[test]
fn shares_cover_a_range_once_and_in_whole_units() {
    for (count, length) in (1..9).map(Part::count_for).flat_map(|count| (0..100).map(move |length| (count, length))) {
        let shares = Vec::from_iter((0..count).map(|number| Part { number, count }.share(5..5 + length, 8)));
        assert!(shares.iter().cloned().flatten().eq(5..5 + length));
        assert!(shares.iter().all(|share| share.is_empty() || (share.start - 5) % 8 == 0));
        assert!(shares.iter().all(|share| count == 1 || share.len() < 2 * length / count + 16));
    }
}

#[test]
fn each_part_is_done_once_and_the_lists_are_joined_in_order() {
    for runner in [None, Some(&OneByOne as _)] {
        let mut lists = Lists::default();
        let outcome = convened(4, runner, |team| {
            for items in 0..300 {
                let listed = lists.collect(team, team.parts(items, 20), &|part, list| {
                    list.extend(part.range(items).map(|k| k as u32))
                })?;
                assert!(listed.iter().copied().eq(0..items as u32));
            }
            Ok(())
        });
        assert_eq!(outcome, Ok(()));
    }
}

/// Whether a part is the first of a worker's.
fn is_first(part: Part) -> bool {
    part.number.is_multiple_of(CUTS.len())
}

#[test]
fn parts_run_on_as_many_threads_at_once() {
    let (barrier, threads) = (Barrier::new(3), Mutex::new(HashSet::new()));
    let job = |part| {
        if is_first(part) {
            barrier.wait();
            threads.lock().unwrap().insert(thread::current().id());
        }
        Ok(())
    };
    assert_eq!(convened(3, None, |team| team.run(team.most_parts(), &job)), Ok(()));
    assert_eq!(threads.into_inner().unwrap().len(), 3);
}

#[test]
fn parts_of_a_worker_that_is_held_up_are_stolen() {
    let done = AtomicUsize::new(0);
    let job = |part: Part| {
        while part.number == 0 && done.load(Relaxed) < part.count - 1 {
            thread::yield_now();
        }
        done.fetch_add(1, Relaxed);
        Ok(())
    };
    assert_eq!(convened(2, None, |team| team.run(team.most_parts(), &job)), Ok(()));
    assert_eq!(done.into_inner(), Part::count_for(2));
}

#[test]
fn panic_or_error_of_a_part_is_the_jobs_error_once_the_others_are_done() {
    type Failure = fn() -> Result<()>;
    let failures: [(Failure, _); 2] =
        [(|| panic!("on purpose"), Error::Internal), (|| Err(Error::Memory), Error::Memory)];
    for ((fail, error), worker) in failures.into_iter().flat_map(|failure| (0..3).map(move |worker| (failure, worker)))
    {
        let (barrier, done) = (Barrier::new(3), AtomicUsize::new(0));
        let meet = |part| is_first(part).then(|| barrier.wait());
        let outcome = convened(3, None, |team| {
            let failed = team.run(team.most_parts(), &|part| {
                meet(part);
                if part.number == worker * CUTS.len() { fail() } else { Ok(_ = done.fetch_add(1, Relaxed)) }
            });
            assert_eq!((failed, done.load(Relaxed)), (Err(error), team.most_parts() - 1));
            // The worker that failed is still there.
            team.run(team.most_parts(), &|part| {
                meet(part);
                Ok(())
            })
        });
        assert_eq!(outcome, Ok(()));
    }
}

#[test]
fn panic_of_the_leader_is_an_error_and_lets_the_workers_go() {
    for runner in [None, Some(&OneByOne as _)] {
        assert_eq!(convened(3, runner, |_| panic!("on purpose")), Err(Error::Internal));
    }
}
