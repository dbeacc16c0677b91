//! What a book says of a position, and of itself.

use serde::{Serialize, Serializer};

use super::file::Book;
use super::key::{Key, orientation};
use super::node::{BookNode, Candidate, Source};
use super::stored::{self, StoredPosition};
use super::value::{BookLeaf, Value};
use crate::board::{Board, Move, Position, SquareSet};
use crate::kernel::Portable;
use crate::score::{Confidence, Estimate, Score};

/// A move that a [`Book`] has a score for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    choice: Move,
    value: Value,
    depth: u32,
    source: Source,
}

impl BookMove {
    /// The move, which may be a forced pass.
    pub fn choice(self) -> Move {
        self.choice
    }

    /// The score for the side that plays it, backed up from the end of the book's best line.
    pub fn score(self) -> Score {
        self.value.to_score()
    }

    /// The depth of the shallowest search that the score rests on, those of the rival moves along
    /// the line included. It is 0 if an imported book does not say.
    pub fn depth(self) -> u32 {
        self.depth
    }

    /// The least confidence among those searches.
    pub fn confidence(self) -> Confidence {
        self.value.earned.confidence
    }

    fn new(board: Board, Candidate { square, value, source }: Candidate) -> Self {
        Self { choice: Move::Place(square), value, depth: value.depth_on(board), source }
    }
}

impl Serialize for BookMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (score, confidence) = (self.score(), self.confidence());
        serde_json::json!({
            "move": self.choice, "score": score, "depth": self.depth, "confidence": confidence,
            "exact": score.is_exact(),
        })
        .serialize(serializer)
    }
}

impl Book {
    /// The moves of `position` that have a score, best first; none if the book lacks it.
    pub fn moves(&self, position: Position) -> Vec<BookMove> {
        self.select(position, |node| node.moves.clone())
    }

    /// Those of the [`moves`](Self::moves) that are known to be no worse than any that is left out.
    pub(crate) fn sure_moves(&self, position: Position) -> Vec<BookMove> {
        self.select(position, |node| node.sure().collect())
    }

    /// Those of the [`moves`](Self::moves) whose scores are backed up.
    pub(super) fn trusted_moves(&self, position: Position) -> Vec<BookMove> {
        self.select(position, |node| node.trusted().collect())
    }

    /// The score of `position` and its depth. An imported book may have them without any move.
    pub fn score(&self, position: Position) -> Option<(Score, u32)> {
        let value = self.value(position.board())?;
        Some((value.to_score(), value.depth_on(position.board())))
    }

    /// The most that a move of `position` scores if it has no score of its own. None if there is no
    /// such move, or nothing is known of it.
    pub fn others_at_most(&self, position: Position) -> Option<Score> {
        let bound = self.node(position.board())?.upper_bound()?;
        (bound < Estimate::MAX).then(|| Score::estimated(bound))
    }

    /// `first` and the best play after it, as far as the search that its score comes from.
    pub(super) fn line(&self, mut position: Position, first: BookMove) -> Vec<Move> {
        let (mut line, mut next) = (Vec::new(), Some(first));
        while let Some(step) = next {
            line.push(step.choice);
            position = position.play(step.choice).expect("a book's moves are legal");
            let onward = self.trusted_moves(position);
            let goes_on = |best: &BookMove| best.value.score == -step.value.score;
            next = onward.first().copied().filter(goes_on).filter(|_| step.source == Source::Link);
        }
        line
    }

    pub(super) fn value(&self, board: Board) -> Option<Value> {
        stored::value_in(self.records(), board)
    }

    pub(super) fn node_of(&self, record: &StoredPosition) -> BookNode {
        BookNode::new(record.key().board, record.leaf(), |child| self.value(child))
    }

    pub(super) fn node(&self, board: Board) -> Option<BookNode> {
        let record = stored::find(self.records(), Key::of(board))?;
        let leaf = record.leaf().map(|stored| seen_from(board, stored));
        Some(BookNode::new(board, leaf, |child| self.value(child)))
    }

    fn select(&self, position: Position, pick: fn(&BookNode) -> Vec<Candidate>) -> Vec<BookMove> {
        let board = position.board();
        if position.must_pass() {
            let (choice, source) = (Move::Pass, Source::Link);
            let pass =
                |value: Value| BookMove { choice, value, depth: value.depth_on(board), source };
            return self.value(board).map(pass).into_iter().collect();
        }
        let moves = self.node(board).as_ref().map(pick).unwrap_or_default();
        moves.into_iter().map(|scored| BookMove::new(board, scored)).collect()
    }
}

/// A `stored` leaf with its moves as they lie on `board`.
fn seen_from(board: Board, stored: BookLeaf) -> BookLeaf {
    let symmetry = orientation(board);
    let mut leaf = BookLeaf { covered: SquareSet::EMPTY, best: None, ..stored };
    for square in board.moves(Portable) {
        let image = symmetry.square(square);
        if stored.covered.contains(image) {
            leaf.covered |= square.set();
        }
        leaf.best = leaf.best.or((stored.best == Some(image)).then_some(square));
    }
    leaf
}
