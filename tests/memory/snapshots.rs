//! A save and a load survive each refusal of memory, and a steady rollback asks for none.

use crate::heap::Heap;
use crate::scenes::{Columns, Flat, Solid};
use kolari::ffi::*;

/// Columns of which some sleep, with an array that has changed since their last step, and their snapshot.
fn saved<C: Columns>() -> (C, Vec<u8>) {
    let (mut columns, mut snapshot) = (C::new(16, 0).unwrap(), vec![0; 1 << 16]);
    assert!(columns.find_contacts() >= 4);
    assert_eq!(columns.resolve(4), 0);
    (0..45).for_each(|_| assert_eq!(columns.step(), 0));
    columns.rearrange();
    assert_eq!(columns.step(), 0);
    columns.remove_first();
    let size = columns.save(&mut snapshot);
    snapshot.truncate(usize::try_from(size).unwrap());
    (columns, snapshot)
}

fn refuse_each_request_of_a_save<C: Columns>() {
    let heap = Heap::install();
    let (source, snapshot) = saved::<C>();
    for refused in 0.. {
        let (mut columns, mut room) = (C::new(0, 0).unwrap(), vec![0; snapshot.len()]);
        columns.copy_bodies(&source);
        assert_eq!(columns.load(&snapshot), 0);
        heap.accounts.refuse.set(Some(heap.accounts.requests.get() + refused));
        let answer = columns.save(&mut room);
        heap.accounts.refuse.set(None);
        if answer != KL_ERROR_MEMORY {
            assert!(refused > 0 && room == snapshot);
            break;
        }
        assert!(room.iter().all(|&byte| byte == 0));
        assert!(columns.save(&mut room) > 0 && room == snapshot);
    }
}

#[test]
fn save_that_is_refused_memory_writes_nothing_and_changes_nothing() {
    refuse_each_request_of_a_save::<Flat>();
    refuse_each_request_of_a_save::<Solid>();
}

fn refuse_each_request_of_a_load<C: Columns>() {
    let heap = Heap::install();
    let (source, snapshot) = saved::<C>();
    let bytes_of = |columns: &mut C| {
        let mut room = vec![0; snapshot.len()];
        assert!(columns.save(&mut room) > 0);
        room
    };
    // A smaller scene, which has not saved, so that the load has all to ask for.
    let target = |is_reset: bool| {
        let mut columns = C::new(4, 0).unwrap();
        assert_eq!(columns.step(), 0);
        columns.copy_bodies(&source);
        is_reset.then(|| columns.reset());
        columns
    };
    let (outcomes, mut counts) = ([false, true].map(|is_reset| bytes_of(&mut target(is_reset))), [0; 2]);
    for refused in 0.. {
        let mut columns = target(false);
        heap.accounts.refuse.set(Some(heap.accounts.requests.get() + refused));
        let answer = columns.load(&snapshot);
        heap.accounts.refuse.set(None);
        if answer == 0 {
            assert!(counts[0] > 5 && counts[1] > 5, "{counts:?}");
            break;
        }
        assert!(answer == KL_ERROR_MEMORY && columns.cast_ray() >= 0);
        let left = bytes_of(&mut columns);
        counts[outcomes.iter().position(|outcome| *outcome == left).unwrap()] += 1;
        assert!(columns.load(&snapshot) == 0 && bytes_of(&mut columns) == snapshot && columns.step() == 0);
    }
}

#[test]
fn load_that_is_refused_memory_leaves_the_scene_as_it_was_or_reset_and_then_works() {
    refuse_each_request_of_a_load::<Flat>();
    refuse_each_request_of_a_load::<Solid>();
}

fn roll_back_steadily<C: Columns>() {
    let heap = Heap::install();
    for flags in [KL_NO_SLEEP, KL_TOLD_CHANGES] {
        let [mut columns, mut earlier] = [(); 2].map(|()| C::new(100, flags).unwrap());
        let mut snapshot = vec![0; 1 << 17];
        (0..60).for_each(|_| assert_eq!(columns.step(), 0));
        let mut frame = || {
            earlier.copy_bodies(&columns);
            let size = columns.save(&mut snapshot) as usize;
            (0..3).for_each(|_| assert_eq!(columns.step(), 0));
            columns.copy_bodies(&earlier);
            assert_eq!((columns.load(&snapshot[..size]), columns.step()), (0, 0));
        };
        (0..3).for_each(|_| frame());
        assert_eq!(heap.requests_of(|| (0..20).for_each(|_| frame())), 0);
    }
}

#[test]
fn steady_rollback_asks_for_nothing() {
    roll_back_steadily::<Flat>();
    roll_back_steadily::<Solid>();
}

fn forge_counts<C: Columns>() {
    let heap = Heap::install();
    let (mut columns, snapshot) = saved::<C>();
    assert_eq!(columns.load(&snapshot), 0);
    let before = heap.accounts.bytes_in_use.get();
    for place in (16..snapshot.len() - 8).step_by(4) {
        for count in [0x00ff_ff00_u32, u32::MAX - 2] {
            let mut forged = snapshot.clone();
            forged[place..][..4].copy_from_slice(&count.to_le_bytes());
            crate::seal::seal(&mut forged);
            assert!(matches!(columns.load(&forged), 0 | KL_ERROR_SNAPSHOT));
        }
    }
    assert!(heap.accounts.bytes_in_use.get() < 2 * before);
}

#[test]
fn huge_number_in_any_word_of_a_snapshot_asks_for_little() {
    forge_counts::<Flat>();
    forge_counts::<Solid>();
}
