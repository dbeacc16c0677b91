//! The history heuristic, which orders moves near the leaves.

use crate::board::{Board, Square, SquareSet};
use crate::score::Estimate;

/// How well each square has lately done as the last move, for each side.
///
/// Neighbouring nodes differ in a disc or two, so what was best in one is a good guess for the next.
pub(super) struct History([[i32; 64]; 2]);

impl History {
    pub(super) fn new() -> Self {
        Self([[0; 64]; 2])
    }

    #[inline(always)]
    fn side(&mut self, board: Board) -> &mut [i32; 64] {
        &mut self.0[board.empties().len() as usize % 2]
    }

    #[inline(always)]
    pub(super) fn best(&mut self, board: Board, moves: SquareSet) -> Square {
        let scores = self.side(board);
        let mut best = i32::MIN;
        for square in moves {
            best = best.max(scores[square.index()] << 6 | square.index() as i32);
        }
        Square::from_index(best as usize % 64)
    }

    #[inline(always)]
    pub(super) fn score(&mut self, board: Board, square: Square) -> i32 {
        self.side(board)[square.index()]
    }

    /// `score += (over_beta - score) / 4`
    #[inline(always)]
    pub(super) fn update(&mut self, board: Board, square: Square, over_beta: Estimate) {
        let score = &mut self.side(board)[square.index()];
        *score += (over_beta.0 - *score) >> 2;
    }
}
