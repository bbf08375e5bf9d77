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
    for (count, length) in (1..9).flat_map(|count| (0..100).map(move |length| (count, length))) {
        let shares = Vec::from_iter((0..count).map(|number| Part { number, count }.share(5..5 + length, 8)));
        assert!(shares.iter().cloned().flatten().eq(5..5 + length));
        assert!(shares.iter().all(|share| share.is_empty() || (share.start - 5) % 8 == 0));
        assert!(shares.iter().all(|share| share.len() < length / count + 16));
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

#[test]
fn parts_run_on_as_many_threads_at_once() {
    let (barrier, threads) = (Barrier::new(3), Mutex::new(Vec::new()));
    let job = |_| {
        barrier.wait();
        threads.lock().unwrap().push(thread::current().id());
        Ok(())
    };
    assert_eq!(convened(3, None, |team| team.run(3, &job)), Ok(()));
    assert_eq!(std::collections::HashSet::<_>::from_iter(threads.into_inner().unwrap()).len(), 3);
}

#[test]
fn panic_or_error_of_a_part_is_the_jobs_error_once_the_others_are_done() {
    type Failure = fn() -> Result<()>;
    let failures: [(Failure, _); 2] =
        [(|| panic!("on purpose"), Error::Internal), (|| Err(Error::Memory), Error::Memory)];
    for ((fail, error), failing) in
        failures.into_iter().flat_map(|failure| (0..3).map(move |failing| (failure, failing)))
    {
        let (barrier, done) = (Barrier::new(3), AtomicUsize::new(0));
        let outcome = convened(3, None, |team| {
            let failed = team.run(3, &|part| {
                barrier.wait();
                if part.number == failing { fail() } else { Ok(_ = done.fetch_add(1, Relaxed)) }
            });
            assert_eq!((failed, done.load(Relaxed)), (Err(error), 2));
            // The worker that failed is still there.
            team.run(3, &|_| Ok(_ = barrier.wait()))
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
