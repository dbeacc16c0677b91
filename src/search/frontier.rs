//! The last move before the evaluation. These nodes are too cheap for the table to pay.

use super::node::Node;
use super::window::Window;
use super::worker::Worker;
use crate::board::Board;
use crate::kernel::Kernel;
use crate::score::Estimate;

impl<K: Kernel> Worker<'_, '_, K> {
    /// A search of depth 1.
    #[inline(always)]
    pub(super) fn search_frontier(&mut self, node: &Node) -> Estimate {
        self.kernel.accelerate(
            #[inline(always)]
            || match self.probcut_by_evaluation(node) {
                Some(bound) => bound,
                None => self.try_last_moves(node.board, node.window),
            },
        )
    }

    fn try_last_moves(&mut self, board: Board, window: Window) -> Estimate {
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
                    return -self.try_last_moves(board.pass(), window.flipped());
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
