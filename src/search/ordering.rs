//! The order in which an inner node tries its moves.
//!
//! The best first move is not the strongest but the one that refutes the node most cheaply, so
//! the key weighs how good a move looks against how many replies it leaves.

use arrayvec::ArrayVec;

use super::Window;
use super::endgame::weighted_mobility;
use super::node::Node;
use super::worker::{Aborted, Worker};
use crate::board::{Board, Square, SquareSet};
use crate::kernel::Kernel;
use crate::score::{Confidence, Estimate};
use crate::table::Effort;

/// What one more reply costs in the key, in hundredths of a disc.
const MIDGAME_REPLY_COST: i32 = 40;
const SOLVE_REPLY_COST: i32 = 200;

/// A shallow search need not tell apart moves that are this far outside the window.
const SHALLOW_WINDOW_MARGIN: Estimate = Estimate::discs(10);

#[derive(Clone, Copy, Debug)]
pub(super) struct Child {
    pub board: Board,
    pub square: Square,
    /// Lower goes first.
    cost: i32,
}

pub(super) type Children = ArrayVec<Child, 64>;

impl<K: Kernel> Worker<'_, '_, K> {
    #[inline(always)]
    pub(super) fn make_children(&mut self, board: Board, moves: SquareSet) -> Children {
        let mut children = Children::new();
        for square in moves {
            self.count_node();
            let board = board.play(self.kernel, square);
            self.shared.table.prefetch(board);
            children.push(Child { board, square, cost: 0 });
        }
        children
    }

    #[inline(always)]
    pub(super) fn order(&mut self, node: &Node, children: &mut [Child]) -> Result<(), Aborted> {
        if children.len() < 2 {
            return Ok(());
        }
        let reply_cost = if node.is_solve() { SOLVE_REPLY_COST } else { MIDGAME_REPLY_COST };
        let features = self.evaluator.features(node.board);
        for child in children.iter_mut() {
            let outlook = match lookahead(node) {
                0 => {
                    let flips = node.board.opponent ^ child.board.mover;
                    self.evaluator.evaluate_child(self.kernel, &features, child.square, flips)
                }
                depth => self.search(shallow_question(node, child.board, depth))?,
            };
            child.cost = outlook.0 + reply_cost * weighted_mobility(child.board.moves(self.kernel));
        }
        children.sort_unstable_by_key(|child| (child.cost, child.square));
        Ok(())
    }
}

/// How deep to search each child for the sake of ordering.
#[inline(always)]
fn lookahead(node: &Node) -> u32 {
    match (node.is_solve(), node.effort.depth) {
        (true, ..18) | (false, ..9) => 0,
        (true, empties) => (empties - 15) / 3,
        (false, depth) => (depth - 5) / 4,
    }
}

#[inline(always)]
fn shallow_question(node: &Node, board: Board, depth: u32) -> Node {
    let Window { alpha, beta } = node.window.flipped();
    let window = Window {
        alpha: (alpha - SHALLOW_WINDOW_MARGIN - SHALLOW_WINDOW_MARGIN).max(Window::FULL.alpha),
        beta: (beta + SHALLOW_WINDOW_MARGIN).min(Window::FULL.beta),
    };
    Node { board, effort: Effort { depth, confidence: Confidence::CERTAIN }, window }
}
