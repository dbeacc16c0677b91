//! Growth, with a real engine.

use super::*;
use crate::book::frontier;
use crate::book::growth::{Growth, GrowthPlan, Roots};
use crate::engine::{Engine, Options};
use crate::search::Limits;

/// Nothing is pruned, so no score depends on what was searched before.
fn plan(root: Position, positions: usize, depth: u32) -> GrowthPlan {
    GrowthPlan {
        roots: Roots([Key::of(root.board())].into()),
        positions,
        move_cost: Estimate(50),
        scout_depth: depth.min(2),
        depth,
        confidence: Confidence::CERTAIN,
        endgame_confidence: Confidence::CERTAIN,
        shard: crate::Shard::default(),
    }
}

fn engine() -> Engine {
    Engine::new(Options { hash_mb: 1, ..Options::default() }).unwrap()
}

/// The book after at most `searches`, and how many of those were deep.
fn build_from(base: Option<&Book>, plan: GrowthPlan, searches: usize) -> (Book, usize) {
    let (mut growth, mut engine, mut deep) = (Growth::new(base.as_slice(), plan), engine(), 0);
    for _ in 0..searches {
        let Some(task) = growth.next_task() else { break };
        deep += usize::from(!growth.is_choosing());
        growth.answer(task, &engine.search(task.position(), task.limits()));
    }
    (growth.book(Vec::new()), deep)
}

fn build(plan: GrowthPlan) -> Book {
    build_from(None, plan, usize::MAX).0
}

fn scores(book: &Book) -> Vec<(Position, Estimate, u32)> {
    let row = |position| book.score(position).map(|(score, depth)| (position, score.value, depth));
    positions(book).filter_map(row).collect()
}

#[test]
fn each_position_costs_at_most_one_deep_search_and_none_later() {
    let (book, deep) = build_from(None, plan(Position::START, 150, 4), usize::MAX);
    assert!(book.len() == 150 && deep <= 150);
    let summary = book.summary();
    assert_eq!((summary.depths, summary.open), (Some([4, 4]), 0));
    for depth in [3, 4] {
        let again = build_from(Some(&book), plan(Position::START, 150, depth), usize::MAX);
        assert_eq!(again, (book.clone(), 0));
    }
}

#[test]
fn no_move_outside_the_book_is_better_and_a_search_agrees_where_the_book_ends() {
    let (book, mut engine) = (build(plan(Position::START, 60, 4)), engine());
    let limits = Limits::default().depth(4).confidence(Confidence::CERTAIN).lines(64);
    for position in positions(&book) {
        let best = book.sure_moves(position)[0].score().value;
        for line in engine.search(position, limits).lines() {
            if book.score(position.play(line.first_move()).unwrap()).is_none() {
                let known =
                    book.moves(position).into_iter().find(|m| m.choice() == line.first_move());
                assert!(line.score().value <= best);
                assert!(known.is_none_or(|known| known.score() == line.score()));
            }
        }
    }
}

#[test]
fn good_lines_grow_before_bad_ones_unless_moves_cost_more_than_mistakes() {
    let book = book_of(&[("f5", "f4", -6, 9), ("f5d6", "c3", 0, 9), ("f5f6", "e6", 1, 9)]);
    let key = |line| Key::of(after(line).board());
    for (discs, lines) in [(1, ["f5d6c3", "f5f6e6", "f5f4"]), (7, ["f5f4", "f5d6c3", "f5f6e6"])] {
        let next = frontier::cheapest(&book, &[key("f5")].into(), Estimate::discs(discs), 9);
        assert_eq!(next, lines.map(|line| key(line).board));
    }
}

#[test]
fn an_endgame_book_has_the_solver_s_scores_through_passes() {
    let (mut engine, mut passes) = (engine(), 0);
    for root in random_positions(5, 8).take(6) {
        let book = build(plan(root, 60, 8));
        for position in positions(&book) {
            for known in book.moves(position) {
                let child = position.play(known.choice()).unwrap();
                assert_eq!(known.score(), -engine.search(child, Limits::solve()).score());
                passes += usize::from(child.must_pass() && !book.moves(child).is_empty());
            }
        }
    }
    assert!(passes > 0);
}

#[test]
fn shards_merge_into_the_book_of_a_single_run() {
    let whole = || plan(Position::START, 100, 3);
    let part = |part| GrowthPlan { shard: format!("{part}/3").parse().unwrap(), ..whole() };
    let parts = [1, 2, 3].map(|number| build(part(number)));
    assert!(parts.iter().all(|part| part.summary().depths == Some([2, 3])));
    assert_eq!(scores(&Book::merged(&parts)), scores(&build(whole())));
}

#[test]
fn a_build_that_is_cut_off_anywhere_is_completed_by_another() {
    for searches in [1, 2, 7, 40, 75, 90] {
        let (begun, _) = build_from(None, plan(Position::START, 40, 3), searches);
        let (book, _) = build_from(Some(&begun), plan(Position::START, 40, 3), usize::MAX);
        let summary = book.summary();
        assert_eq!((book.len(), summary.depths, summary.open), (40, Some([3, 3]), 0));
    }
}

#[test]
fn a_deep_book_grows_under_shallow_searches_and_keeps_its_values() {
    let deep = build(plan(Position::START, 20, 5));
    let (grown, _) = build_from(Some(&deep), plan(Position::START, 60, 2), usize::MAX);
    assert_eq!(grown.len(), 60);
    for position in positions(&deep) {
        assert_eq!(grown.score(position), deep.score(position), "{position}");
    }
}

#[test]
fn a_shallow_search_that_leads_into_a_deep_line_does_not_count_as_deep() {
    let deep = book_of(&[("f5", "d6", 1, 6), ("f5d6c3", "d3", -9, 6)]);
    // After d6 the deep line is best, but only a search of depth 1 has compared it with the others.
    let merged = Book::merged([&deep, &book_of(&[("f5d6", "c5", 0, 1)])]);
    assert_eq!(merged.score(after("f5")), deep.score(after("f5")));
}

#[test]
fn a_position_that_a_merge_has_opened_is_closed_by_a_shallower_build() {
    let deep = book_of(&[("f5", "d6", 0, 6)]);
    let merged = Book::merged([&deep, &book_of(&[("f5d6", "c3", 9, 5), ("f5f4", "e3", -30, 1)])]);
    assert_eq!(merged.summary().open, 1);
    let (book, _) = build_from(Some(&merged), plan(after("f5"), 0, 1), usize::MAX);
    assert_eq!(book.summary().open, 0);
    // Neither the new search nor the shallow link has made the position shallower.
    let best = book.sure_moves(after("f5"))[0];
    assert_eq!((best.choice().to_string(), best.depth()), ("f6".into(), 6));
}
