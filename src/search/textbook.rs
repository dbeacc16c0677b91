//! The three searches of Knuth and Moore's "An Analysis of Alpha-Beta Pruning" (1975), as plain as
//! can be. They are the baseline of `compare`, and the oracles that the real search is tested against.

use super::control::Control;
use crate::board::{Board, Move};
use crate::eval::Evaluator;
use crate::kernel::Kernel;

const INFINITY: i32 = 1_000_000;

pub(crate) trait GameTree: Sized {
    /// None at a leaf.
    fn children(&self) -> impl Iterator<Item = Self>;

    /// The value of a leaf for its mover.
    fn value(&self) -> i32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Minimax,
    /// Stops once a node is too good for its parent to choose it, but passes no bound further down.
    BranchAndBound,
    AlphaBeta,
}

pub(crate) struct Textbook {
    method: Method,
    node_limit: u64,
    pub nodes: u64,
    pub leaves: u64,
    /// Ends the search as the node limit does.
    pub control: Control,
}

impl Textbook {
    pub(crate) fn new(method: Method, node_limit: u64) -> Self {
        Self { method, node_limit, nodes: 0, leaves: 0, control: Control::new() }
    }

    /// The value of `root` and its best child, if any; none if the node limit was met.
    pub(crate) fn search<T: GameTree>(&mut self, root: &T) -> Option<(i32, Option<T>)> {
        self.negamax(root, -INFINITY, INFINITY)
    }

    fn negamax<T: GameTree>(
        &mut self,
        node: &T,
        alpha: i32,
        beta: i32,
    ) -> Option<(i32, Option<T>)> {
        let (mut best, mut best_child) = (-INFINITY, None);
        for child in node.children() {
            self.nodes += 1;
            if self.nodes > self.node_limit || self.control.is_stopped() {
                return None;
            }
            let (child_alpha, child_beta) = match self.method {
                Method::Minimax => (-INFINITY, INFINITY),
                Method::BranchAndBound => (-INFINITY, -best),
                Method::AlphaBeta => (-beta, -alpha.max(best)),
            };
            let score = -self.negamax(&child, child_alpha, child_beta)?.0;
            if score > best {
                (best, best_child) = (score, Some(child));
            }
            if best >= beta {
                break;
            }
        }
        if best_child.is_none() {
            self.leaves += 1;
            best = node.value();
        }
        Some((best, best_child))
    }
}

/// Reversi to a fixed depth, with moves in reading order and values in hundredths of a disc.
#[derive(Clone, Copy)]
pub(crate) struct Reversi<'a, K> {
    pub kernel: K,
    pub evaluator: &'a Evaluator<'a>,
    pub board: Board,
    pub depth: u32,
    /// The move that led here.
    pub choice: Move,
}

impl<K: Kernel> GameTree for Reversi<'_, K> {
    fn children(&self) -> impl Iterator<Item = Self> {
        let Self { kernel, board, depth, .. } = *self;
        let moves = if depth > 0 { board.moves(kernel) } else { Default::default() };
        let must_pass = depth > 0 && moves.is_empty() && !board.pass().moves(kernel).is_empty();
        let placed = moves.into_iter().map(move |square| Self {
            board: board.play(kernel, square),
            depth: depth - 1,
            choice: Move::Place(square),
            ..*self
        });
        placed.chain(must_pass.then_some(Self { board: board.pass(), choice: Move::Pass, ..*self }))
    }

    fn value(&self) -> i32 {
        self.evaluator.evaluate(self.kernel, self.board).0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PI: &str =
        "314159265358979323846264338327950288419716939937510582097494459230781640628620899";

    /// The subtree over some digits: a third of them under each of three moves.
    struct Digits(&'static [u8]);

    impl GameTree for Digits {
        fn children(&self) -> impl Iterator<Item = Self> {
            let third = self.0.len() / 3;
            self.0.chunks(third.max(1)).filter(move |_| third > 0).map(Self)
        }

        fn value(&self) -> i32 {
            (self.0[0] - b'0').into()
        }
    }

    #[test]
    fn knuth_and_moores_tree_has_their_value_and_leaf_counts() {
        for (method, leaves) in
            [(Method::Minimax, 81), (Method::BranchAndBound, 36), (Method::AlphaBeta, 31)]
        {
            let mut textbook = Textbook::new(method, u64::MAX);
            let (value, _) = textbook.search(&Digits(PI.as_bytes())).unwrap();
            assert_eq!((value, textbook.leaves), (2, leaves));
        }
    }

    #[test]
    fn a_search_gives_up_at_its_node_limit() {
        assert!(Textbook::new(Method::Minimax, 119).search(&Digits(PI.as_bytes())).is_none());
        assert!(Textbook::new(Method::Minimax, 120).search(&Digits(PI.as_bytes())).is_some());
    }
}
