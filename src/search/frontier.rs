//! The last move before the evaluation. These nodes are too cheap for the table to pay.

use super::node::Node;
use super::window::Window;
use super::worker::Worker;
use crate::board::Board;
use crate::kernel::{Kernel, accelerate};
use crate::score::{Confidence, Estimate};

impl<K: Kernel> Worker<'_, '_, K> {
    /// A search of depth 1.
    #[inline(always)]
    pub(super) fn search_frontier(&mut self, node: &Node) -> Estimate {
        accelerate!(self.kernel, || {
            if let Some(bound) = self.probcut_by_evaluation(node) {
                return bound;
            }
            // An unpruned search has no need of the evaluation, and most nodes lie near the window.
            let before = match node.effort.confidence {
                Confidence::CERTAIN => node.window.beta,
                _ => self.evaluator.evaluate(node.board),
            };
            self.evaluate_children(node.board, node.window, before)
        })
    }

    /// The history measures each move's gain from `before`.
    fn evaluate_children(&mut self, board: Board, window: Window, before: Estimate) -> Estimate {
        let kernel = self.kernel;
        accelerate!(kernel, || {
            let mut moves = board.moves(kernel);
            if moves.is_empty() {
                if board.pass().moves(kernel).is_empty() {
                    return board.final_score().into();
                }
                self.count_node();
                return -self.evaluate_children(board.pass(), window.flipped(), -before);
            }
            let parent = self.evaluator.parent(board);
            let mut best = Window::FULL.alpha;
            while best < window.beta && !moves.is_empty() {
                let square = self.history.best(board, moves);
                moves = moves ^ square.set();
                self.count_node();
                let score = -self.evaluator.evaluate_child(&parent, board.play(kernel, square));
                self.history.update(board, square, score - before);
                best = best.max(score);
            }
            best
        })
    }
}
