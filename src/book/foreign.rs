//! What the readers of other programs' books share.

use super::error::BookError;
use super::file::{Book, require};
use super::graph::BookGraph;
use super::key::after_any_pass;
use super::value::{BookLeaf, Value};
use crate::board::{Board, Square, SquareSet};
use crate::kernel::Portable;
use crate::score::Estimate;
use crate::table::Effort;

/// A file is refused if it has more records than so many for each of its positions, and the spare
/// ones. Books that were joined repeat some, and passes and finished games have records too.
const MOST_RECORDS_PER_POSITION: usize = 16;
const SPARE_RECORDS: usize = 100_000;

/// A converted book.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The result.
    pub book: Book,
    /// How many moves were left out because the rules forbid them.
    pub illegal_moves: usize,
    /// How many positions were left out because none of their moves has a score.
    pub unscored: usize,
}

/// A book that is being converted.
#[derive(Default)]
pub(super) struct Conversion {
    pub graph: BookGraph,
    /// Positions that have a value by way of a move to them, and may have no record of their own.
    mentioned: Vec<(Board, Value)>,
    illegal_moves: usize,
    records: usize,
}

impl Conversion {
    /// Ends a file that goes on without adding anything.
    pub(super) fn count_record(&mut self) -> Result<(), BookError> {
        self.records += 1;
        let most = SPARE_RECORDS + MOST_RECORDS_PER_POSITION * self.graph.len();
        require(self.records <= most, "it goes on and on without new positions")
    }

    /// The square with this number, if it is a move on `board`. Higher numbers are a pass, or none.
    pub(super) fn square(&mut self, board: Board, number: u8) -> Option<Square> {
        let square = (number < 64).then(|| Square::from_index(number.into()))?;
        let is_legal = board.moves(Portable).contains(square);
        self.illegal_moves += usize::from(!is_legal);
        is_legal.then_some(square)
    }

    /// Notes what `board` is worth to its mover, who may have to pass, in case no record says more.
    pub(super) fn mention(&mut self, board: Board, value: Value) {
        if !self.graph.reaches(board) {
            self.mentioned.push((board, value));
        }
    }

    /// Adds the positions that were only mentioned.
    pub(super) fn add_mentioned(&mut self) {
        for (board, value) in std::mem::take(&mut self.mentioned) {
            if let Some(next) = after_any_pass(board).filter(|_| !self.graph.reaches(board)) {
                let value = if next == board { value } else { -value };
                let leaf = BookLeaf { covered: next.moves(Portable), best: None, value };
                self.graph.offer(next, Some(leaf));
            }
        }
    }

    pub(super) fn finish(mut self) -> Imported {
        self.add_mentioned();
        let book = self.graph.to_book();
        Imported {
            unscored: self.graph.len() - book.len(),
            book,
            illegal_moves: self.illegal_moves,
        }
    }
}

pub(super) fn board(mover: u64, opponent: u64) -> Result<Board, BookError> {
    require(mover & opponent == 0, "a square has two discs")?;
    require(mover | opponent != 0, "a board has no disc")?;
    Ok(Board { mover: SquareSet(mover), opponent: SquareSet(opponent) })
}

/// None for the scores beyond 64 that stand for no value.
pub(super) fn value(discs: impl Into<i32>, effort: Effort) -> Option<Value> {
    let score = Estimate::discs(discs.into());
    (-Estimate::MAX..=Estimate::MAX).contains(&score).then_some(Value::searched(score, effort))
}
