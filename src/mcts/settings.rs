//! What the user chooses about MCTS, and the numbers that suit each choice.

use super::leaf::Leaf;
use super::policy::{Policy, TreePolicy};

/// UCB1's proof asks for the square root of 2, which explores far more than a game rewards.
/// Evaluations vary less than playouts, and need less again.
const PLAYOUT_EXPLORATION: f32 = 0.5;
const EVALUATION_EXPLORATION: f32 = 0.12;
const PUCT_EXPLORATION: f32 = 0.5;

/// A mean of evaluations smooths the errors that minimax picks out, so the two count alike. A mean
/// of playouts knows far less than the evaluation.
const MINIMAX_WEIGHT_BESIDE_EVALUATIONS: f32 = 0.5;
const MINIMAX_WEIGHT_BESIDE_PLAYOUTS: f32 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MctsSettings {
    pub(super) tree_policy: TreePolicy,
    pub(super) leaf: Leaf,
    pub(super) seed: u64,
}

impl MctsSettings {
    /// Without an `exploration` it takes the one that played best with that policy and leaf.
    pub(crate) fn new(policy: Policy, leaf: Leaf, exploration: Option<f64>, seed: u64) -> Self {
        let (best_exploration, minimax_weight) = match (policy, leaf) {
            (Policy::Puct, Leaf::Eval) => (PUCT_EXPLORATION, MINIMAX_WEIGHT_BESIDE_EVALUATIONS),
            (Policy::Puct, Leaf::Playout) => (PUCT_EXPLORATION, MINIMAX_WEIGHT_BESIDE_PLAYOUTS),
            (_, Leaf::Eval) => (EVALUATION_EXPLORATION, 0.0),
            (_, Leaf::Playout) => (PLAYOUT_EXPLORATION, 0.0),
        };
        let exploration = exploration.map_or(best_exploration, |given| given as f32);
        Self { tree_policy: TreePolicy { policy, exploration, minimax_weight }, leaf, seed }
    }
}
