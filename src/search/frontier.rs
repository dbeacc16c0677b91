//! The last move before the evaluation. These nodes are too cheap for the table to pay.

use super::Window;
use super::worker::Worker;
use crate::board::{Board, Square, SquareSet};
use crate::kernel::Kernel;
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
    fn favourite(&mut self, board: Board, moves: SquareSet) -> Square {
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
    fn record(&mut self, board: Board, square: Square, surplus: Estimate) {
        let merit = &mut self.side(board)[square.index()];
        *merit += (surplus.0 - *merit) >> 2;
    }
}

impl<K: Kernel> Worker<'_, '_, K> {
    /// A search of depth 1.
    pub(super) fn search_frontier(&mut self, board: Board, window: Window) -> Estimate {
        let kernel = self.kernel;
        kernel.accelerate(
            #[inline(always)]
            || {
                let mut moves = board.moves(kernel);
                if moves.is_empty() {
                    if board.pass().moves(kernel).is_empty() {
                        return board.final_score().into();
                    }
                    self.count_node();
                    return -self.search_frontier(board.pass(), window.flipped());
                }
                let parent = self.evaluator.parent(board);
                let mut best = Window::FULL.alpha;
                while best < window.beta && !moves.is_empty() {
                    let square = self.history.favourite(board, moves);
                    moves = moves ^ square.set();
                    self.count_node();
                    let score = -self.evaluator.evaluate_child(&parent, board.play(kernel, square));
                    self.history.record(board, square, score - window.beta);
                    best = best.max(score);
                }
                best
            },
        )
    }
}
