//! What the user chooses about MCTS, and the numbers that suit each choice.

use super::leaf::Leaf;
use super::policy::{Policy, Rule};

/// UCB1's proof asks for the square root of 2, which explores far more than a game rewards.
/// Evaluations vary less than playouts, and need less again.
const PLAYOUT_EXPLORATION: f32 = 0.5;
const EVALUATION_EXPLORATION: f32 = 0.12;
const PUCT_EXPLORATION: f32 = 0.5;

/// A mean of evaluations smooths the errors that minimax picks out, so the two count alike. A mean
/// of playouts knows far less than the evaluation.
const TRUST_BESIDE_EVALUATIONS: f32 = 0.5;
const TRUST_BESIDE_PLAYOUTS: f32 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub(super) rule: Rule,
    pub(super) leaf: Leaf,
    pub(super) seed: u64,
}

impl Settings {
    /// Without an `exploration` it takes the one that played best with that policy and leaf.
    pub(crate) fn new(policy: Policy, leaf: Leaf, exploration: Option<f64>, seed: u64) -> Self {
        let (best_exploration, trust) = match (policy, leaf) {
            (Policy::Puct, Leaf::Eval) => (PUCT_EXPLORATION, TRUST_BESIDE_EVALUATIONS),
            (Policy::Puct, Leaf::Playout) => (PUCT_EXPLORATION, TRUST_BESIDE_PLAYOUTS),
            (_, Leaf::Eval) => (EVALUATION_EXPLORATION, 0.0),
            (_, Leaf::Playout) => (PLAYOUT_EXPLORATION, 0.0),
        };
        let exploration = exploration.map_or(best_exploration, |given| given as f32);
        Self { rule: Rule { policy, exploration, trust }, leaf, seed }
    }
}
