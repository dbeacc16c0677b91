//! Under which key a book holds a position.

use crate::board::{Board, Symmetry};
use crate::kernel::Portable;

/// The image that stands for all eight. Every position sorts after those that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key {
    empties: u32,
    pub board: Board,
}

impl Key {
    pub(super) fn of(board: Board) -> Self {
        Self::of_canonical(Symmetry::canonical(board))
    }

    pub(super) fn of_canonical(board: Board) -> Self {
        Self { empties: board.empties().len(), board }
    }

    /// The key of the next position in which somebody has a choice. None if the game is over.
    pub(super) fn reached_by(board: Board) -> Option<Self> {
        after_any_pass(board).map(Self::of)
    }
}

/// `board`, or the one after its forced pass. None if the game is over.
pub(super) fn after_any_pass(board: Board) -> Option<Board> {
    [board, board.pass()].into_iter().find(|board| !board.moves(Portable).is_empty())
}

/// The symmetry that maps `board` to the image that stands for all eight.
pub(crate) fn orientation(board: Board) -> Symmetry {
    Symmetry::all().min_by_key(|symmetry| symmetry.board(board)).expect("there are eight")
}
