//! The last move before the evaluation. These nodes are too cheap for the table to pay.

use super::node::Node;
use super::window::Window;
use super::worker::Worker;
use crate::board::Board;
use crate::kernel::{Kernel, accelerate};
use crate::score::Estimate;

impl<K: Kernel> Worker<'_, '_, K> {
    /// A search of depth 1.
    #[inline(always)]
    pub(super) fn search_frontier(&mut self, node: &Node) -> Estimate {
        accelerate!(self.kernel, || match self.probcut_by_evaluation(node) {
            Some(bound) => bound,
            None => self.evaluate_children(node.board, node.window),
        })
    }

    fn evaluate_children(&mut self, board: Board, window: Window) -> Estimate {
        let kernel = self.kernel;
        accelerate!(kernel, || {
            let mut moves = board.moves(kernel);
            if moves.is_empty() {
                if board.pass().moves(kernel).is_empty() {
                    return board.final_score().into();
                }
                self.count_node();
                return -self.evaluate_children(board.pass(), window.flipped());
            }
            let parent = self.evaluator.parent(board);
            let mut best = Window::FULL.alpha;
            while best < window.beta && !moves.is_empty() {
                let square = self.history.best(board, moves);
                moves = moves ^ square.set();
                self.count_node();
                let score = -self.evaluator.evaluate_child(&parent, board.play(kernel, square));
                self.history.update(board, square, score - window.beta);
                best = best.max(score);
            }
            best
        })
    }
}
