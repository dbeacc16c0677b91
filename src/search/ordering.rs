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
use crate::knob::k;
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
    /// What a glance gives the side that is then to move.
outlook: Estimate,
/// Lower goes first.
    cost: i32,
}

pub(super) type Children = ArrayVec<Child, 64>;

impl<K: Kernel> Worker<'_, '_, K> {
    #[inline(always)]
    pub(super) fn make_children(&mut self, node: &Node, moves: SquareSet) -> Children {
        let mut children = Children::new();
        for square in moves {
            self.count_node();
            let board = node.board.play(self.kernel, square); if node.has_stored_children() || !node.is_solve() && node.effort.depth > k(55, 2) as u32 { self.shared.table.prefetch(board); }
            self.evaluator.prefetch(board); children.push(Child { board, square, outlook: Estimate::ZERO, cost: 0 });
        }
        children
    }

    #[inline(always)]
    pub(super) fn order(&mut self, node: &Node, children: &mut [Child]) -> Result<(), Aborted> {
        if children.len() < 2 {
            return Ok(());
        }
        if (node.effort.depth as i32) < k(2, 3) {
            for child in children.iter_mut() {
                child.cost = k(3, 100) * weighted_mobility(child.board.moves(self.kernel))
                    - self.history.merit(node.board, child.square);
            }
            children.sort_unstable_by_key(|child| (child.cost, child.square));
            return Ok(());
        }
        match lookahead(node) {
            0 => self.evaluator.evaluate_children(node.board, children.iter_mut().map(|child| (child.board, &mut child.outlook))),
            depth => for child in children.iter_mut() {
                child.outlook = self.search(shallow_question(node, child.board, depth))?;
            }
        }
        for child in children.iter_mut() {
            let outlook = child.outlook;
            let replies = weighted_mobility(child.board.moves(self.kernel));
            let log = LOG[replies as usize];
            let shortfall = outlook.0 + node.window.beta.0;
            child.cost = if node.is_solve() {
                let d = node.effort.depth as i32 - 14;
                let deep = if lookahead(node) > 0 { k(15, 0) } else { 0 };
                outlook.0
                    + (k(4, 16) * (shortfall + k(5, 400)).max(0)
                        + (k(14, 0) + deep) * (shortfall + k(16, 1200)).max(0))
                        / 16
                    + k(6, 0) * replies + (k(7, 2400) + d * k(8, 0)) * log / 256
            } else {
                outlook.0 + k(9, 16) * (shortfall + k(10, 200)).max(0) / 16 + k(11, 500) * log / 256
            };
        }
        children.sort_unstable_by_key(|child| (child.cost, child.square));
        Ok(())
    }
}

/// How deep to search each child for the sake of ordering.
#[inline(always)]
fn lookahead(node: &Node) -> u32 {
    let depth = node.effort.depth as i32 + if node.is_null_window() { 0 } else { k(41, 0) };
    let (from, per) = if node.is_solve() { (k(12, 18), k(13, 3)) } else { (k(17, 9), k(18, 4)) };
    if depth < from { 0 } else { (1 + (depth - from) / per) as u32 }
}

const LOG: [i32; 72] = [
    0, 177, 281, 355, 412, 459, 498, 532, 562, 589, 614, 636, 657, 676, 693, 710, 725, 740, 754,
    767, 779, 791, 803, 814, 824, 834, 844, 853, 862, 871, 879, 887, 895, 903, 910, 917, 924, 931,
    938, 944, 951, 957, 963, 969, 975, 980, 986, 991, 996, 1001, 1007, 1012, 1016, 1021, 1026,
    1030, 1035, 1039, 1044, 1048, 1052, 1057, 1061, 1065, 1069, 1073, 1076, 1080, 1084, 1088, 1091,
    1095,
];

#[inline(always)]
fn shallow_question(node: &Node, board: Board, depth: u32) -> Node {
    let Window { alpha, beta } = node.window.flipped();
    let window = Window {
        alpha: (alpha - SHALLOW_WINDOW_MARGIN - SHALLOW_WINDOW_MARGIN).max(Window::FULL.alpha),
        beta: (beta + SHALLOW_WINDOW_MARGIN).min(Window::FULL.beta),
    };
    Node { board, effort: Effort { depth, confidence: Confidence::CERTAIN }, window }
}
