//! Every routine gives the article's answers, on any thread.

use std::thread;

use crate::routines::{Answer, ROUTINES, Role, Routine, Row, UNWRITTEN};

fn near(a: &[f32], b: &[f32]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= 2e-4 * (1.0 + a.abs()))
}

/// Lists of points may come in any order, and a box test may find more than the article did.
fn agrees(routine: &Routine, row: &Row, answer: &Answer) -> bool {
    if routine.roles.last() != Some(&Role::Count) {
        return row.outputs.iter().zip(&answer.outputs).all(|(wanted, found)| near(wanted, found));
    }
    let (axes, is_test) = (row.inputs[0].len(), row.returned.is_some());
    let points = |outputs: &[Vec<f32>]| -> Vec<Vec<f32>> {
        let lists = &outputs[..if is_test { 2 } else { 1 }];
        let point = |k: usize| lists.iter().flat_map(|list| &list[k * axes..][..axes]).copied().collect();
        (0..outputs.last().unwrap()[0] as usize).map(point).collect()
    };
    let (wanted, found) = (points(&row.outputs), points(&answer.outputs));
    let rest = if is_test { near(&row.outputs[2], &answer.outputs[2]) } else { wanted.len() == found.len() };
    rest && wanted.iter().all(|point| found.iter().any(|other| near(point, other)))
}

#[test]
fn every_routine_gives_the_articles_answers() {
    for routine in ROUTINES {
        let rows = routine.rows();
        assert!(rows.len() >= 12, "{}", routine.name);
        // Where the article says no, it may mean "too deep".
        for row in rows.iter().filter(|row| !routine.name.ends_with("Deep") || row.returned == Some(1)) {
            let answer = routine.call(&row.inputs);
            assert_eq!(answer.returned, row.returned, "{} {row:?}", routine.name);
            assert!(row.returned == Some(0) || agrees(routine, row, &answer), "{} {row:?} {answer:?}", routine.name);
        }
    }
}

#[test]
fn a_miss_writes_only_a_count_of_zero() {
    for routine in ROUTINES.iter().filter(|routine| routine.name.ends_with("Intersection")) {
        let misses: Vec<_> = routine.rows().into_iter().filter(|row| row.returned == Some(0)).collect();
        assert!(!misses.is_empty(), "{}", routine.name);
        for row in misses {
            for (role, output) in routine.output_roles().zip(routine.call(&row.inputs).outputs) {
                let wanted = if role == Role::Count { 0.0 } else { UNWRITTEN };
                assert!(output.iter().all(|&x| x == wanted), "{} {row:?}", routine.name);
            }
        }
    }
}

#[test]
fn many_threads_get_the_answers_of_one() {
    let mut calls = Vec::new();
    for routine in ROUTINES {
        calls.extend(routine.rows().into_iter().map(|row| (routine, routine.call(&row.inputs), row.inputs)));
    }
    thread::scope(|scope| {
        for start in 0..8 {
            let calls = &calls;
            scope.spawn(move || {
                for (routine, answer, inputs) in calls.iter().cycle().skip(start).take(5 * calls.len()) {
                    assert_eq!(&routine.call(inputs), answer, "{}", routine.name);
                }
            });
        }
    });
}
