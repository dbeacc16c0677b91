//! Books against plain minimax, and against the faults that users of other books report.

mod exchange;
mod file;
#[cfg(feature = "tools")]
mod growth;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Book;
use super::graph::BookGraph;
use super::key::{Key, after_any_pass};
use super::value::{BookLeaf, Value, effort_on};
use crate::board::samples::random_positions;
use crate::board::{Board, Color, Game, Move, Position, Square, Symmetry};
use crate::kernel::Portable;
use crate::score::{Confidence, Estimate};

fn seeded() -> ProptestConfig {
    ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() }
}

fn after(transcript: &str) -> Position {
    transcript.parse::<Game>().unwrap().position()
}

fn square(name: &str) -> Square {
    Square::from_name(name.as_bytes()).unwrap()
}

fn positions(book: &Book) -> impl Iterator<Item = Position> {
    book.records().iter().map(|record| Position::new(record.key().board, Color::Black))
}

/// Each row is a transcript, and its best move outside the book with the discs and the depth.
fn book_of(rows: &[(&str, &str, i32, u32)]) -> Book {
    let mut graph = BookGraph::default();
    rows.iter().for_each(|row| graph.add(after(row.0).board()));
    for &(transcript, best, discs, depth) in rows {
        let (board, best) = (after(transcript).board(), Some(square(best)));
        let effort = effort_on(board, depth, Confidence::DEFAULT);
        let value = Value::searched(Estimate::discs(discs), effort);
        graph.offer(board, Some(BookLeaf { covered: graph.unlinked(board), best, value }));
    }
    graph.to_book()
}

/// The moves as text, as in `d6 +1.00 at 20`.
fn shown(moves: Vec<super::BookMove>) -> Vec<String> {
    moves.iter().map(|m| format!("{} {} at {}", m.choice(), m.score(), m.depth())).collect()
}

/// Random lines from the start, where they transpose, and from an endgame, where they have passes
/// and ends. Scores are whole discs, and the lines of different seeds overlap.
fn random_graph(seed: u64, depth: u32) -> BookGraph {
    let (mut rng, mut graph) = (Pcg64Mcg::seed_from_u64(seed), BookGraph::default());
    let endgame = random_positions(seed % 3, 7).next().unwrap();
    for (root, length) in [(Position::START, 5), (endgame, 12)].repeat(16) {
        let mut position = root;
        for _ in 0..rng.random_range(1..=length) {
            graph.add(position.board());
            let Some(&choice) = position.legal_moves().choose(&mut rng) else { break };
            position = position.play(choice).unwrap();
        }
    }
    for board in graph.post_order() {
        let covered = graph.unlinked(board);
        let score = Estimate::discs(rng.random_range(-20..=20));
        let value = Value::searched(score, effort_on(board, depth, Confidence::DEFAULT));
        let best = covered.into_iter().choose(&mut rng);
        graph.offer(board, best.map(|_| BookLeaf { covered, best, value }));
    }
    graph
}

/// Minimax over the tree of moves, with no thought of sharing work.
fn minimax(graph: &BookGraph, board: Board) -> Option<Estimate> {
    match after_any_pass(board) {
        None => Some(board.final_score().into()),
        Some(next) if next != board => minimax(graph, next).map(|score| -score),
        Some(_) => {
            let own = graph.0.get(&Key::of(board))?.map(|leaf| leaf.value.score);
            let children = board.moves(Portable).into_iter().map(|at| board.play(Portable, at));
            children.filter_map(|child| Some(-minimax(graph, child)?)).chain(own).max()
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn values_are_those_of_minimax(seed: u64) {
        let graph = random_graph(seed, 10);
        let book = graph.to_book();
        prop_assert_eq!(book.len(), graph.len());
        for position in positions(&book) {
            let best = book.sure_moves(position)[0];
            prop_assert_eq!(Some(best.score().value), minimax(&graph, position.board()));
            prop_assert_eq!(book.score(position).unwrap().0.value, best.score().value);
            let line = book.line(position, best);
            prop_assert!(line.iter().try_fold(position, |now, &choice| now.play(choice)).is_ok());
        }
    }

    #[test]
    fn every_image_of_a_position_has_the_images_of_its_moves(seed: u64) {
        let book = random_graph(seed, 10).to_book();
        for (position, symmetry) in positions(&book).zip(Symmetry::all().cycle()) {
            let image = Position::new(symmetry.board(position.board()), Color::White);
            let moves = book.moves(image);
            prop_assert_eq!(moves.len(), book.moves(position).len());
            for known in book.moves(position) {
                let Move::Place(square) = known.choice() else { unreachable!() };
                let twin = moves.iter().find(|m| m.choice() == Move::Place(symmetry.square(square)));
                prop_assert_eq!(twin.map(|twin| twin.score()), Some(known.score()));
            }
        }
    }

    #[test]
    fn merging_depends_on_no_order_and_loses_nothing(seeds: [u64; 3], depths in [8..11_u32, 8..11, 8..11]) {
        let [a, b, c] = [0, 1, 2].map(|i| random_graph(seeds[i], depths[i]).to_book());
        let all = Book::merged([&a, &b, &c]);
        prop_assert_eq!(&all, &Book::merged([&c, &Book::merged([&b, &a])]));
        prop_assert_eq!(&all, &Book::merged([&all, &b, &all]));
        prop_assert_eq!(&a, &Book::merged([&a]));
        prop_assert!([&a, &b, &c].into_iter().flat_map(positions).all(|p| !all.moves(p).is_empty()));
    }

    #[test]
    fn a_shallow_book_changes_no_value_of_a_deep_one(seeds: [u64; 2]) {
        let deep = random_graph(seeds[0], 20).to_book();
        let both = Book::merged([&deep, &random_graph(seeds[1], 4).to_book()]);
        for position in positions(&deep).filter(|position| position.empties() > 20) {
            prop_assert_eq!(both.score(position), deep.score(position));
            prop_assert_eq!(shown(both.sure_moves(position)), shown(deep.sure_moves(position)));
        }
    }
}

#[test]
fn the_random_books_have_passes_ends_and_transpositions() {
    let book = Book::merged(&[0, 1, 2].map(|seed| random_graph(seed, 10).to_book()));
    let children = |position: Position| {
        book.moves(position).into_iter().map(move |known| position.play(known.choice()).unwrap())
    };
    let reached: Vec<_> = positions(&book).flat_map(children).collect();
    assert!(reached.iter().any(|child| child.must_pass() && !book.moves(*child).is_empty()));
    assert!(reached.iter().any(|child| child.is_over()));
    let parents =
        |key| positions(&book).filter(|&p| children(p).any(|c| Key::of(c.board()) == key)).count();
    assert!(book.records().iter().any(|record| parents(record.key()) > 1));
}

#[test]
fn a_transposition_has_one_value_by_either_way() {
    let (one, other) = ("f5d6c3d3c4", "f5d6c4d3c3");
    assert_eq!(after(one), after(other));
    let first_move = |transcript| after(transcript).legal_moves()[0].to_string();
    let last = |transcript: &'static str| transcript.split_at(transcript.len() - 2);
    let unlinked = |transcript| {
        let (parent, choice) = last(transcript);
        let mut moves = after(parent).legal_moves().into_iter().map(|other| other.to_string());
        moves.find(|other| other != choice).unwrap()
    };
    let book = book_of(&[
        (one, &first_move(one), -3, 20),
        (last(one).0, &unlinked(one), -9, 20),
        (last(other).0, &unlinked(other), -9, 20),
    ]);
    for (parent, choice) in [last(one), last(other)] {
        assert_eq!(shown(book.moves(after(parent)))[0], format!("{choice} +3.00 at 20"));
    }
}

#[test]
fn a_losing_link_is_not_preferred_to_a_better_move_outside_the_book() {
    let book = book_of(&[("f5", "d6", 0, 20), ("f5f4", "e3", 6, 20)]);
    assert_eq!(shown(book.moves(after("f5"))), ["d6 +0.00 at 20", "f4 -6.00 at 20"]);
    assert_eq!(shown(book.sure_moves(after("f5"))), ["d6 +0.00 at 20"]);
}

#[test]
fn no_move_is_sure_once_the_only_one_with_a_score_turns_out_worse() {
    let book = Book::merged(&[book_of(&[("f5", "d6", 0, 20)]), book_of(&[("f5d6", "c3", 4, 20)])]);
    assert_eq!(shown(book.moves(after("f5"))), ["d6 -4.00 at 20"]);
    assert_eq!((book.sure_moves(after("f5")), book.summary().open), (vec![], 1));
}

#[test]
fn a_shallow_link_is_shown_with_its_depth_and_below_the_deep_move() {
    let shallow = book_of(&[("f5", "f6", 1, 4), ("f5f4", "e3", -9, 4), ("f5d6", "c3", 7, 4)]);
    let book = Book::merged([&book_of(&[("f5", "d6", 0, 20)]), &shallow]);
    assert_eq!(shown(book.moves(after("f5"))), ["d6 +0.00 at 20", "f4 +0.00 at 4"]);
}

#[test]
fn a_value_is_only_as_deep_as_the_searches_of_its_rival_moves() {
    let book = book_of(&[("f5", "f6", -2, 8), ("f5d6", "c4", -3, 12), ("f5d6c3", "d3", 0, 60)]);
    assert_eq!(book.score(after("f5d6c3")).unwrap().1, 57);
    assert_eq!(shown(book.moves(after("f5d6"))), ["c3 +0.00 at 58", "c4 -3.00 at 12"]);
    assert_eq!(shown(book.moves(after("f5"))), ["d6 +0.00 at 12", "f6 -2.00 at 8"]);
    assert_eq!(book.score(after("f5")).unwrap().1, 8);
}
