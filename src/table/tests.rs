use super::*;
use crate::board::Square;
use crate::board::samples::random_positions;
use crate::score::{Confidence, Estimate};

fn effort(depth: u32, percent: u16) -> Effort {
    Effort { depth, confidence: Confidence::whole(percent) }
}

fn entry(effort: Effort, lower: i32, upper: i32, best: Option<usize>) -> Entry {
    Entry {
        effort,
        lower: Estimate(lower),
        upper: Estimate(upper),
        best: best.map(Square::from_index),
    }
}

#[test]
fn a_pruned_result_never_answers_a_more_confident_search() {
    assert!(!effort(20, 99).answers(effort(4, 100)));
    assert!(!effort(20, 73).answers(effort(20, 74)));
    assert!(!effort(20, 100).answers(effort(4, 100)));
    assert!(!effort(3, 100).answers(effort(4, 73)));
    assert!(effort(20, 99).answers(effort(4, 73)));
    assert!(effort(4, 100).answers(effort(4, 100)));
}

#[test]
fn bounds_merge_only_at_equal_effort() {
    let table = Table::new(1).unwrap();
    table.store(Board::START, entry(effort(8, 73), -50, 6600, Some(19)));
    table.store(Board::START, entry(effort(8, 73), -6600, 120, None));
    assert_eq!(table.probe(Board::START), Some(entry(effort(8, 73), -50, 120, Some(19))));
    table.store(Board::START, entry(effort(8, 100), -6600, 400, None));
    assert_eq!(table.probe(Board::START), Some(entry(effort(8, 100), -6600, 400, Some(19))));
}

#[test]
fn deep_results_outlast_the_next_search_but_not_many() {
    let mut table = Table::with_buckets(1).unwrap();
    let other = |n: u64| Board { mover: SquareSet(n), opponent: SquareSet(0) };
    let (deep, shallow) =
        (entry(effort(14, 73), 50, 50, Some(19)), entry(effort(3, 73), 0, 0, None));
    table.store(Board::START, deep);
    table.begin_search();
    (1..5).for_each(|n| table.store(other(n), shallow));
    table.store(Board::START, shallow);
    assert_eq!(table.probe(Board::START), Some(deep));
    (0..3).for_each(|_| table.begin_search());
    (1..3).for_each(|n| table.store(other(n), shallow));
    assert_eq!(table.probe(Board::START), None);
}

#[test]
fn clearing_hides_everything_also_when_the_generations_run_out() {
    let mut table = Table::new(1).unwrap();
    for generation in [5, u64::from(u32::MAX) - 1] {
        table.generation = generation;
        table.store(Board::START, entry(effort(8, 73), 0, 0, None));
        assert!(table.probe(Board::START).is_some());
        table.clear();
        assert_eq!(table.probe(Board::START), None);
    }
}

#[test]
fn racing_threads_never_read_a_mix_of_two_writes() {
    let table = Table::with_buckets(1).unwrap();
    let board = |n: u64| Board { mover: SquareSet(n % 2), opponent: SquareSet((n / 2) << 8) };
    let expected = |n: u64| entry(effort(1, 100), n as i32, n as i32, Some(n as usize));
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let table = &table;
            scope.spawn(move || {
                let mut hits = 0;
                for round in 0..300_000 {
                    table.store(board((round + thread) % 4), expected((round + thread) % 4));
                    for (n, found) in (0..4).filter_map(|n| Some((n, table.probe(board(n))?))) {
                        assert_eq!(found, expected(n));
                        hits += 1;
                    }
                }
                assert!(hits > 0);
            });
        }
    });
}

#[test]
fn growing_to_any_size_keeps_every_entry() {
    let mut table = Table::new(3).unwrap();
    let boards: Vec<Board> = random_positions(1, 40).take(2000).map(|it| it.board()).collect();
    let entry_of = |board: Board| entry(effort(board.mover.len(), 73), 0, 0, None);
    boards.iter().for_each(|&board| table.store(board, entry_of(board)));
    let found = |table: &Table| Vec::from_iter(boards.iter().map(|&board| table.probe(board)));
    let before = found(&table);
    assert!(before.iter().flatten().count() > 1900);

    table.grow(1000, || false);
    assert_eq!(table.size.load(Relaxed), FIRST_BUCKETS);
    for _ in 0..30 {
        table.grow(777, || true);
        assert!(found(&table) == before);
    }
    assert_eq!(table.size.load(Relaxed), table.buckets.len());
    table.clear();
    assert_eq!(table.size.load(Relaxed), FIRST_BUCKETS);
}
