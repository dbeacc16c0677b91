//! One simulation: down the tree, one step beyond it, and back up.

use arrayvec::ArrayVec;
use rand::seq::SliceRandom;

use super::leaf::{Appraisal, Appraiser, Leaf};
use super::node::{Candidate, Node, Value};
use super::policy::Policy;
use super::settings::Settings;
use super::tree::Tree;
use crate::board::{Board, Move};
use crate::kernel::Kernel;
use crate::score::Discs;

/// The nodes from the root down: at most a move and a pass for each square.
type Path<'a> = ArrayVec<&'a Node, 130>;

pub(super) struct Simulator<'a, K> {
    pub tree: &'a Tree,
    pub root_board: Board,
    pub settings: Settings,
    pub appraiser: Appraiser<'a, K>,
}

impl<'a, K: Kernel> Simulator<'a, K> {
    #[inline(always)]
    pub(super) fn simulate(&mut self) {
        let mut path = Path::new();
        let (leaf, board) = self.descend(&mut path);
        let value = self.value(leaf, board);
        self.back_up(&path, value);
    }

    /// Selection, until a node that is new, proven or cannot be expanded.
    ///
    /// Under PUCT a new node was evaluated along with its siblings. To learn anything the simulation
    /// expands it, and ends one move further.
    #[inline(always)]
    fn descend(&mut self, path: &mut Path<'a>) -> (&'a Node, Board) {
        let Settings { rule, leaf, .. } = self.settings;
        let (mut node, mut board) = (self.tree.root(), self.root_board);
        let mut goes_further = rule.policy == Policy::Puct && leaf == Leaf::Eval;
        loop {
            path.push(node);
            let earlier_visits = node.enter();
            let ends_here = earlier_visits == 0 && (!goes_further || self.appraiser.solves(board));
            let has_no_tree = rule.policy == Policy::Flat;
            if path.len() > 1 && (ends_here || node.proof().is_some() || has_no_tree) {
                return (node, board);
            }
            if node.children().is_empty() {
                self.expand(node, board);
                goes_further = false;
            }
            let Some(child) = self.select(node, earlier_visits) else { return (node, board) };
            (node, board) = (child, child.played_on(self.appraiser.kernel, board));
        }
    }

    #[inline(always)]
    fn expand(&mut self, node: &Node, board: Board) {
        let kernel = self.appraiser.kernel;
        let moves = board.moves(kernel);
        let must_pass = moves.is_empty() && !board.pass().moves(kernel).is_empty();
        let choices = moves.into_iter().map(Move::Place).chain(must_pass.then_some(Move::Pass));
        self.expand_with(node, board, choices);
    }

    #[inline(always)]
    pub(super) fn expand_with(
        &mut self,
        node: &Node,
        board: Board,
        choices: impl IntoIterator<Item = Move>,
    ) {
        let mut candidates: ArrayVec<_, 64> = choices.into_iter().map(Candidate::from).collect();
        if self.settings.rule.policy == Policy::Puct {
            self.appraiser.weigh(board, &mut candidates);
        } else {
            // Unvisited children are taken in order.
            candidates.shuffle(&mut self.appraiser.rng);
        }
        self.tree.expand(node, &candidates);
    }

    #[inline(always)]
    fn select(&self, node: &Node, visits: u64) -> Option<&'a Node> {
        let (rule, scale) = (self.settings.rule, self.settings.rule.scale(visits));
        let (mut chosen, mut highest) = (None, f32::NEG_INFINITY);
        for child in self.tree.children(node) {
            let mut urgency = rule.urgency(child.tally(), scale);
            // A lost move is worth a simulation only if all are lost.
            if rule.policy != Policy::Flat && child.proof().is_some_and(|result| result < Discs(0))
            {
                urgency -= 1000.0;
            }
            if urgency > highest {
                (chosen, highest) = (Some(child), urgency);
            }
        }
        chosen
    }

    /// The value of `leaf` for the side that moved there.
    #[inline(always)]
    fn value(&mut self, leaf: &Node, board: Board) -> Value {
        if let Some(result) = leaf.proof() {
            return Value::of_result(result);
        }
        match self.appraiser.appraise(board) {
            Appraisal::Sampled(value) => -value,
            Appraisal::Proven(result) => {
                leaf.prove(-result);
                Value::of_result(-result)
            }
        }
    }

    #[inline(always)]
    fn back_up(&self, path: &Path, mut value: Value) {
        let (mut proven_below, mut news_below) = (false, self.settings.rule.policy == Policy::Puct);
        for node in path.iter().rev() {
            node.record(value);
            news_below = news_below && node.expect_best_of(self.tree.children(node));
            if proven_below && let Some(result) = proven_result(self.tree.children(node)) {
                node.prove(-result);
            }
            proven_below = node.proof().is_some();
            value = -value;
        }
    }
}

/// The result for the side that chooses among `children`, once one is won or all are proven.
fn proven_result(children: &[Node]) -> Option<Discs> {
    let best = children.iter().filter_map(Node::proof).max()?;
    (best > Discs(0) || children.iter().all(|child| child.proof().is_some())).then_some(best)
}
