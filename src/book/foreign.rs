//! What the readers of other programs' books share.

use std::io::{self, BufRead};

use bytemuck::{Pod, bytes_of_mut};

use super::error::BookError;
use super::file::Book;
use super::graph::BookGraph;
use super::key::after_any_pass;
use super::value::{BookLeaf, Value, effort_on};
use crate::board::{Board, Square, SquareSet};
use crate::kernel::Portable;
use crate::score::{Confidence, Estimate};

/// A converted book.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The result.
    pub book: Book,
    /// How many moves were left out because the rules forbid them.
    pub illegal_moves: usize,
}

/// A book that is being converted.
#[derive(Default)]
pub(super) struct Conversion {
    pub graph: BookGraph,
    /// Positions that have a value by way of a move to them, and may have no record of their own.
    mentioned: Vec<(Board, Value)>,
    illegal_moves: usize,
}

impl Conversion {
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
        Imported { book: self.graph.to_book(), illegal_moves: self.illegal_moves }
    }
}

pub(super) fn board(mover: u64, opponent: u64) -> Result<Board, BookError> {
    if mover & opponent != 0 {
        return Err(BookError::Damaged("a square has two discs"));
    }
    Ok(Board { mover: SquareSet(mover), opponent: SquareSet(opponent) })
}

/// None for the scores beyond 64 that stand for no value. Both programs' levels are depths, and
/// their searches prune much as ours do by default.
pub(super) fn value(board: Board, discs: impl Into<i32>, level: u32) -> Option<Value> {
    let score = Estimate::discs(discs.into());
    let effort = effort_on(board, level, Confidence::DEFAULT);
    (-Estimate::MAX..=Estimate::MAX).contains(&score).then_some(Value { score, effort })
}

/// Reads the next bytes as a `T`.
pub(super) fn take<T: Pod>(input: &mut impl BufRead) -> Result<T, BookError> {
    let mut item = T::zeroed();
    match input.read_exact(bytes_of_mut(&mut item)) {
        Ok(()) => Ok(item),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(BookError::CutOff),
        Err(error) => Err(error.into()),
    }
}
