//! Reads the best moves and their lines off the tree.

use std::cmp::Ordering;

use super::node::TreeNode;
use super::policy::Policy;
use super::tree::Tree;
use crate::board::{Board, Move};
use crate::eval::Weights;
use crate::eval::error_model::{ErrorFeatures, Spread};
use crate::eval::margins::Pruning;
use crate::kernel::Portable;
use crate::score::{Confidence, Discs, Estimate, Score};
use crate::search::{Line, Samples};

/// The mean size of an error over the scale of its logistic curve.
const MEAN_ERROR_PER_SPREAD: f64 = 1.39;

/// The best `wanted` moves of the `root` board, with lines of at most `depth` placed discs.
pub(super) fn lines(
    tree: &Tree,
    root: Board,
    weights: &Weights,
    policy: Policy,
    wanted: usize,
    depth: u32,
) -> Vec<Line> {
    // Other threads keep changing the counts, and a sort needs keys that hold still.
    let keyed = |node| {
        let line = line(tree, node, depth, root, weights);
        // A proven win goes before any sample and a proven loss after, and a mere prior goes last.
        let final_rank = (node.proof().unwrap_or_default(), policy.final_rank(node.stats()));
        let prior = line.is_prior().then_some(line.score.value);
        ((prior.is_none().then_some(final_rank), prior), line)
    };
    let mut ranked: Vec<_> = tree.children(tree.root()).iter().map(keyed).collect();
    ranked.sort_by(|(a, _), (b, _)| b.partial_cmp(a).unwrap_or(Ordering::Equal));
    ranked.into_iter().take(wanted).map(|(_, line)| line).collect()
}

/// No calibration covers the mean of simulations. So its spread is `hypot(s, d / 1.39)`, where `s` is
/// that of the move's evaluation, and `d` the difference between the two.
fn line(tree: &Tree, node: &TreeNode, depth: u32, root: Board, weights: &Weights) -> Line {
    let after = weights.evaluator().assess(Portable, node.played_on(Portable, root));
    let samples = samples(node);
    let score = if samples.visits == 0 { -after.estimate } else { node.mean_score() };
    let error_features = ErrorFeatures {
        empties: root.empties().len(),
        depth: 0,
        confidence: Confidence::CERTAIN,
        pruning: Pruning::Conservative,
        uncertainties: [after.uncertainty; 2],
        volatility: Estimate::discs(1),
    };
    let own = weights.calibration.error_model.spread(&error_features).0.as_discs();
    let disagreement = (score + after.estimate).as_discs() / MEAN_ERROR_PER_SPREAD;
    Line {
        moves: most_visited_line(tree, node, depth),
        score: Score::estimated(score),
        bound: None,
        samples: Some(samples),
        spread: Spread(Estimate::from_discs(own.hypot(disagreement))),
        error_features,
    }
}

fn samples(node: &TreeNode) -> Samples {
    let (visits, proof) = (node.visits(), node.proof());
    let win_rate = match proof {
        Some(Discs(result)) => 50.0 * f64::from(result.signum() + 1),
        None => 100.0 * f64::from(node.stats().mean()),
    };
    let proven = proof.map(|result| result.cmp(&Discs(0)));
    Samples { visits, win_rate: (visits > 0).then_some(win_rate), proven }
}

fn most_visited_line(tree: &Tree, first: &TreeNode, depth: u32) -> Vec<Move> {
    let most_visited = |node: &&TreeNode| {
        tree.children(node)
            .iter()
            .max_by_key(|child| child.visits())
            .filter(|child| child.visits() > 0)
    };
    let mut discs_left = depth;
    let fits = |choice: &Move| {
        let fits = discs_left > 0;
        discs_left = discs_left.saturating_sub(choice.discs_placed());
        fits
    };
    std::iter::successors(Some(first), most_visited)
        .map(TreeNode::choice)
        .take_while(fits)
        .collect()
}
