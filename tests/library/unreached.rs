//! A limit that is never reached changes no move, score or node count.

use std::time::Duration;

use outflank::{Confidence, Level, Limits};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::{engine, positions};

const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

#[test]
fn under_any_other_limit_at_any_stage_and_confidence() {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    for case in 0..150 {
        let empties = rng.random_range(1..=50);
        let position = positions(empties).nth(case).unwrap();
        let is_mcts = case % 5 == 0;
        let words = if is_mcts { "algorithm=mcts hash=8" } else { "hash=8" };
        let confidence = Confidence::new(*[55.0, 73.0, 99.0].choose(&mut rng).unwrap()).unwrap();
        let open = Limits::default().confidence(confidence).lines(rng.random_range(1..=2));
        let (depth, level) =
            (rng.random_range(1..=6), Level::new(rng.random_range(1..=5)).unwrap());
        let (name, limits) = match rng.random_range(0..4) {
            0 if !is_mcts && empties <= 16 => ("depth", open.depth(60)),
            1 if empties <= 14 => ("solve", open.solving(rng.random())),
            0 | 1 => ("depth", open.depth(if is_mcts { 2 } else { depth })),
            2 => ("level", open.level(level)),
            _ => ("nodes", open.nodes(rng.random_range(1..3000))),
        };
        let search = |limits| {
            let report = engine(words).search(position, limits);
            (report.lines().to_vec(), report.depth(), report.confidence(), report.nodes())
        };
        let expected = search(limits);
        let (_, _, _, nodes) = expected;
        let mut others = vec![limits.move_time(YEAR), limits.clock(YEAR, YEAR)];
        others.extend((name != "nodes").then(|| limits.nodes(nodes + 1)));
        others.extend((name != "level").then(|| limits.level(Level::MAX)));
        // A depth is reached at the end of the game at the latest.
        others.extend((name != "depth" && empties > 30).then(|| limits.depth(60)));
        for other in others {
            assert_eq!(search(other), expected, "{words} {position} {other:?}");
        }
    }
}

#[test]
fn nor_does_a_clock_cut_short_the_search_of_the_only_move() {
    let forced = (20..40).flat_map(|empties| positions(empties).take(200));
    let position = forced.into_iter().find(|it| it.legal_moves().len() == 1).unwrap();
    let depth = |limits| engine("").search(position, limits).depth();
    assert_eq!(depth(Limits::default().depth(9).clock(YEAR, YEAR)), 9);
}
