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
    pub(super) fn favourite(&mut self, board: Board, moves: SquareSet) -> Square {
        let merits = self.side(board);
        let mut best = i32::MIN;
        for square in moves {
            best = best.max(merits[square.index()] << 6 | square.index() as i32);
        }
        Square::from_index(best as usize % 64)
    }

    #[inline(always)]
    pub(super) fn merit(&mut self, board: Board, square: Square) -> i32 {
        self.side(board)[square.index()]
    }

    /// Moves the square's merit a quarter of the way to `surplus`.
    #[inline(always)]
    pub(super) fn record(&mut self, board: Board, square: Square, surplus: Estimate) {
        let merit = &mut self.side(board)[square.index()];
        *merit += (surplus.0 - *merit) >> 2;
    }
}
