//! `klCollide` and `klDistance` for each pair of kinds, beside parry. An argument picks the rows whose name holds it.

mod peer;
mod scene;

use std::env;

use kolari::ffi::{KL_BOX, KL_CAPSULE, KL_CONE, KL_CYLINDER, KL_HULL, KL_PLANE, KL_SPHERE};
use kolari_benches::{Race, Table, figure};

use peer::{Parry2D, Parry3D, Peer};
use scene::{Kolari2D, Kolari3D, MARGIN, Ours, Placing, Scene};

const KINDS: [(i32, &str); 7] = [
    (KL_SPHERE, "sphere"),
    (KL_CAPSULE, "capsule"),
    (KL_BOX, "box"),
    (KL_HULL, "hull"),
    (KL_CYLINDER, "cylinder"),
    (KL_CONE, "cone"),
    (KL_PLANE, "plane"),
];

/// Too many for the branch predictor to learn.
const PAIRS: usize = 8192;
const ROUNDS: usize = 5;

fn main() {
    let filter = env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    table::<Kolari3D, Parry3D>(&filter);
    table::<Kolari2D, Parry2D>(&filter);
}

fn table<K: Ours, P: Peer>(filter: &str) {
    let title = format!("{}D, nanoseconds a pair", K::AXES);
    let table = Table::new(&title, &["pair", "`klCollide`", "parry", "ratio", "`klDistance`", "parry", "ratio"]);
    let kinds: Vec<_> = KINDS.iter().filter(|kind| K::AXES == 3 || ![KL_CYLINDER, KL_CONE].contains(&kind.0)).collect();
    let mut rows = Vec::new();
    for (index, &&(first, name)) in kinds[..kinds.len() - 1].iter().enumerate() {
        let with = |&&(second, other): &&(i32, &str)| (format!("{name}, {other}"), [first, second], Placing::Tumbled);
        rows.extend(kinds[index..].iter().map(with));
    }
    for &&(kind, name) in kinds.iter().filter(|kind| [KL_BOX, KL_HULL, KL_CYLINDER].contains(&kind.0)) {
        rows.push((format!("{name} stacked on {name}"), [kind; 2], Placing::Stacked));
    }
    rows.retain(|row| format!("{}D {}", K::AXES, row.0).contains(filter));

    let mut logs = [0.0; 2];
    for (label, kinds, placing) in &rows {
        let times = [collide::<K, P>(*kinds, *placing), distance::<K, P>(*kinds, *placing)];
        for (log, [ours, theirs]) in logs.iter_mut().zip(times) {
            *log += (theirs / ours).ln() / rows.len() as f64;
        }
        table.row(label, times.iter().flat_map(|&[a, b]| [figure(a), figure(b), format!("{:.1}", b / a)]));
    }
    table
        .row("geometric mean", logs.iter().flat_map(|log| [String::new(), String::new(), format!("{:.1}", log.exp())]));
}

/// Pairs from just within the margin to a tenth of their size deep.
fn collide<K: Ours, P: Peer>(kinds: [i32; 2], placing: Placing) -> [f64; 2] {
    let depth = if placing == Placing::Stacked { 0.005 } else { 0.05 };
    let scene = Scene::<K>::new(kinds, placing, -depth..depth.min(0.9 * MARGIN), PAIRS);
    let (mut peer, mut manifold) = (P::new(&scene.solids), K::Manifold::default());
    let agree = |pair: &&_| scene.collide(pair, &mut manifold) == 1 && peer.collide(pair) > 0;
    assert!(scene.pairs.iter().filter(agree).count() > PAIRS * 3 / 4, "the two are not doing the same work");
    race(|item| scene.collide(&scene.pairs[item], &mut manifold), |item| peer.collide(&scene.pairs[item]))
}

/// Pairs that are up to their own size apart.
fn distance<K: Ours, P: Peer>(kinds: [i32; 2], placing: Placing) -> [f64; 2] {
    let scene = Scene::<K>::new(kinds, placing, 0.01..1.0, PAIRS);
    let peer = P::new(&scene.solids);
    let agree = |pair: &&_| (scene.distance(pair).0 - peer.distance(pair).0).abs() < 0.01;
    assert!(scene.pairs.iter().filter(agree).count() > PAIRS * 3 / 4, "the two are not doing the same work");
    race(|item| scene.distance(&scene.pairs[item]), |item| peer.distance(&scene.pairs[item]))
}

fn race<A, B>(ours: impl FnMut(usize) -> A, theirs: impl FnMut(usize) -> B) -> [f64; 2] {
    let timings = Race::new(PAIRS).rounds(ROUNDS).enter("kolari", ours).enter("parry", theirs).run();
    [timings[0].nanoseconds, timings[1].nanoseconds]
}
