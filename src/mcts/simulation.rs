//! One simulation: down the tree, one step beyond it, and back up.

use arrayvec::ArrayVec;
use rand::seq::SliceRandom;

use super::leaf::{Leaf, LeafEvaluator, LeafValue};
use super::node::{NewChild, Sample, TreeNode};
use super::policy::Policy;
use super::settings::MctsSettings;
use super::tree::Tree;
use crate::board::{Board, Move};
use crate::kernel::Kernel;
use crate::score::Discs;

/// The nodes from the root down: at most a move and a pass for each square.
type Path<'a> = ArrayVec<&'a TreeNode, 130>;

pub(super) struct Simulator<'a, K> {
    pub tree: &'a Tree,
    pub root_board: Board,
    pub settings: MctsSettings,
    pub leaves: LeafEvaluator<'a, K>,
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
    fn descend(&mut self, path: &mut Path<'a>) -> (&'a TreeNode, Board) {
        let MctsSettings { tree_policy, leaf, .. } = self.settings;
        let (mut node, mut board) = (self.tree.root(), self.root_board);
        let mut goes_further = tree_policy.policy == Policy::Puct && leaf == Leaf::Eval;
        loop {
            path.push(node);
            let earlier_visits = node.enter();
            let ends_here = earlier_visits == 0 && (!goes_further || self.leaves.solves(board));
            let has_no_tree = tree_policy.policy == Policy::Flat;
            if path.len() > 1 && (ends_here || node.proof().is_some() || has_no_tree) {
                return (node, board);
            }
            if node.children().is_empty() {
                self.expand(node, board);
                goes_further = false;
            }
            let Some(child) = self.select(node, earlier_visits) else { return (node, board) };
            (node, board) = (child, child.played_on(self.leaves.kernel, board));
        }
    }

    #[inline(always)]
    fn expand(&mut self, node: &TreeNode, board: Board) {
        let kernel = self.leaves.kernel;
        let moves = board.moves(kernel);
        let must_pass = moves.is_empty() && !board.pass().moves(kernel).is_empty();
        let choices = moves.into_iter().map(Move::Place).chain(must_pass.then_some(Move::Pass));
        self.expand_with(node, board, choices);
    }

    #[inline(always)]
    pub(super) fn expand_with(
        &mut self,
        node: &TreeNode,
        board: Board,
        choices: impl IntoIterator<Item = Move>,
    ) {
        let mut candidates: ArrayVec<_, 64> = choices.into_iter().map(NewChild::from).collect();
        if self.settings.tree_policy.policy == Policy::Puct {
            self.leaves.set_priors(board, &mut candidates);
        } else {
            // Unvisited children are taken in order.
            candidates.shuffle(&mut self.leaves.rng);
        }
        self.tree.expand(node, &candidates);
    }

    #[inline(always)]
    fn select(&self, node: &TreeNode, visits: u64) -> Option<&'a TreeNode> {
        let (tree_policy, scale) =
            (self.settings.tree_policy, self.settings.tree_policy.scale(visits));
        let (mut chosen, mut highest) = (None, f32::NEG_INFINITY);
        for child in self.tree.children(node) {
            let mut selection_score = tree_policy.selection_score(child.stats(), scale);
            // A lost move is worth a simulation only if all are lost.
            if tree_policy.policy != Policy::Flat
                && child.proof().is_some_and(|result| result < Discs(0))
            {
                selection_score -= 1000.0;
            }
            if selection_score > highest {
                (chosen, highest) = (Some(child), selection_score);
            }
        }
        chosen
    }

    /// The value of `leaf` for the side that moved there.
    #[inline(always)]
    fn value(&mut self, leaf: &TreeNode, board: Board) -> Sample {
        if let Some(result) = leaf.proof() {
            return Sample::of_result(result);
        }
        match self.leaves.evaluate(board) {
            LeafValue::Sampled(value) => -value,
            LeafValue::Proven(result) => {
                leaf.prove(-result);
                Sample::of_result(-result)
            }
        }
    }

    #[inline(always)]
    fn back_up(&self, path: &Path, mut value: Sample) {
        let (mut proven_below, mut changed_below) =
            (false, self.settings.tree_policy.policy == Policy::Puct);
        for node in path.iter().rev() {
            node.record(value);
            changed_below = changed_below && node.expect_best_of(self.tree.children(node));
            if proven_below && let Some(result) = proven_result(self.tree.children(node)) {
                node.prove(-result);
            }
            proven_below = node.proof().is_some();
            value = -value;
        }
    }
}

/// The result for the side that chooses among `children`, once one is won or all are proven.
fn proven_result(children: &[TreeNode]) -> Option<Discs> {
    let best = children.iter().filter_map(TreeNode::proof).max()?;
    (best > Discs(0) || children.iter().all(|child| child.proof().is_some())).then_some(best)
}
