//! The history heuristic, which orders moves before they are evaluated.

use crate::board::{Board, Square, SquareSet};
use crate::score::Estimate;
use crate::tunable::tunables;

tunables! {
    /// The weight of a square's newest gain in its running mean, in 64ths.
    HISTORY_RATE: i32 = 24, 2..=64;
}

/// What a move on each square has lately gained over the evaluation before it, for each side.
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
    pub(super) fn gain(&mut self, board: Board, square: Square) -> Estimate {
        Estimate(self.side(board)[square.index()])
    }

    #[inline(always)]
    pub(super) fn update(&mut self, board: Board, square: Square, gain: Estimate) {
        let mean = &mut self.side(board)[square.index()];
        *mean += ((gain.0 - *mean) * HISTORY_RATE.get()) >> 6;
    }
}
