//! The part of a book that a person sets out to learn.

use std::collections::BTreeMap;

use super::file::Book;
use super::graph::BookGraph;
use super::key::Key;
use super::node::{BookNode, Candidate};
use super::value::{BookLeaf, Value};
use crate::board::{Color, Game, Move, Position, SquareSet};
use crate::kernel::Portable;
use crate::score::Estimate;
use crate::table::Effort;

/// Which of a book's lines are wanted.
#[derive(Clone, Debug, PartialEq)]
pub struct Repertoire {
    /// Every line begins with these moves, whatever they lose.
    pub opening: Game,
    /// The side that plays only the best move. The other one, or with none both, may vary.
    pub color: Option<Color>,
    /// The discs that each move may lose against the best one of its position.
    pub max_loss: f64,
    /// The lines end after this many moves, the opening's included. A pass does not count.
    pub plies: u32,
}

impl Repertoire {
    /// The usual `max_loss`.
    pub const MAX_LOSS: f64 = 2.0;
    /// The usual `plies`.
    pub const PLIES: u32 = 12;

    /// Its moves in `position`, which comes after the opening, best first.
    pub(crate) fn moves(&self, book: &Book, position: Position) -> Vec<Move> {
        let is_own = self.color == Some(position.side_to_move());
        self.moves_within(book, position, if is_own { 0.0 } else { self.max_loss })
    }

    /// Those that lose at most `discs`; none beyond the end of the lines.
    pub(crate) fn moves_within(&self, book: &Book, position: Position, discs: f64) -> Vec<Move> {
        if self.opening.start().empties().saturating_sub(position.empties()) >= self.plies {
            return Vec::new();
        }
        let known = book.trusted_moves(position);
        let allowed = Estimate::from_discs(discs).max(Estimate::ZERO);
        let good = known.iter().filter(|it| known[0].score().value - it.score().value <= allowed);
        good.map(|known| known.choice()).collect()
    }
}

impl Book {
    /// The positions along the lines of `repertoire`, each with the score that it has here.
    ///
    /// Of the moves that are cut off, only the most that they score is kept. Where a line ends, so
    /// is the best move.
    #[must_use]
    pub fn cut(&self, repertoire: &Repertoire) -> Self {
        let mut kept = BTreeMap::new();
        let mut waiting = vec![repertoire.opening.position()];
        while let Some(position) = waiting.pop() {
            kept.entry(Key::of(position.board())).or_insert_with(|| {
                let moves = repertoire.moves(self, position);
                waiting.extend(moves.iter().flat_map(|&choice| position.play(choice)));
                (position.board(), moves)
            });
        }
        for &(position, choice) in repertoire.opening.plies() {
            kept.insert(Key::of(position.board()), (position.board(), vec![choice]));
        }

        let known = |(board, moves)| Some((board, moves, self.node(board)?));
        let nodes: Vec<_> = kept.into_values().filter_map(known).collect();
        let mut graph = BookGraph::default();
        nodes.iter().for_each(|&(board, ..)| graph.add(board));
        for (board, wanted, node) in nodes {
            let is_link = |it: &Candidate| graph.reaches(board.play(Portable, it.square));
            let (links, rest): (Vec<_>, Vec<_>) = node.trusted().partition(is_link);
            let linked = links.iter().fold(SquareSet::EMPTY, |set, it| set | it.square.set());
            let is_shown = |first: &Candidate| {
                wanted.contains(&Move::Place(first.square))
                    || links.iter().all(|link| link.value.score < first.value.score)
            };
            let covered = board.moves(Portable) & !linked & !node.unknown;
            graph.offer(board, leaf_of(&node, covered, &rest, is_shown));
        }
        graph.to_book()
    }
}

/// One leaf for the moves `covered`: the `scored` ones of `node`, best first, and those that it only
/// has a bound for. It claims no more effort than the least among them.
fn leaf_of(
    node: &BookNode,
    covered: SquareSet,
    scored: &[Candidate],
    is_shown: impl Fn(&Candidate) -> bool,
) -> Option<BookLeaf> {
    let values = || scored.iter().map(|it| it.value).chain(node.bound.map(|leaf| leaf.value));
    let score = values().map(|value| value.score).max()?;
    let effort = Effort {
        depth: values().map(|value| value.earned.depth).min()?,
        confidence: values().map(|value| value.earned.confidence).min()?,
    };
    let best = scored.first().filter(|first| first.value.score == score && is_shown(first));
    let value = Value::searched(score, effort);
    Some(BookLeaf { covered, best: best.map(|best| best.square), value })
}
