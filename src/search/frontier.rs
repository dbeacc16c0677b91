//! The last move before the evaluation. These nodes are too cheap for the table to pay.

use super::node::Node;
use super::window::Window;
use super::worker::Worker;
use crate::board::{Board, Square, SquareSet};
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
            let mut next = self.take_move(board, &mut moves);
            let (parent, mut best) = (self.evaluator.parent(board), Window::FULL.alpha);
            while let Some((square, child)) = next.filter(|_| best < window.beta) {
                // The next child's place in the cache is fetched while this one is evaluated.
                next = self.take_move(board, &mut moves);
                self.count_node();
                let score = -self.evaluator.evaluate_child(&parent, child);
                self.history.update(board, square, child, score - before);
                best = best.max(score);
            }
            best
        })
    }

    /// The one of `moves` with the best history, and the board after it.
    #[inline(always)]
    fn take_move(&mut self, board: Board, moves: &mut SquareSet) -> Option<(Square, Board)> {
        if moves.is_empty() {
            return None;
        }
        let square = self.history.best(board, *moves);
        *moves = *moves ^ square.set();
        let child = board.play(self.kernel, square);
        self.evaluator.prefetch(child);
        Some((square, child))
    }
}
