//! Reads the best moves and their lines off the tree.

use std::cmp::Ordering;

use super::node::Node;
use super::policy::Policy;
use super::tree::Tree;
use crate::board::Board;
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
    let mut ranked: Vec<_> =
        tree.children(tree.root()).iter().map(|node| (merit(node, policy), node)).collect();
    ranked.sort_by(|(a, _), (b, _)| b.partial_cmp(a).unwrap_or(Ordering::Equal));
    let best = ranked.into_iter().take(wanted);
    best.map(|(_, node)| line(tree, node, depth, trust(root, node, weights))).collect()
}

/// No calibration covers the mean of simulations. It is trusted like the evaluation of the move,
/// and less the more that the two disagree.
fn trust(root: Board, node: &Node, weights: &Weights) -> (Spread, ErrorFeatures) {
    let after = weights.evaluator().assess(Portable, node.played_on(Portable, root));
    let error_features = ErrorFeatures {
        empties: root.empties().len(),
        depth: 0,
        confidence: Confidence::CERTAIN,
        pruning: Pruning::Conservative,
        uncertainties: [after.uncertainty; 2],
        volatility: Estimate::discs(1),
    };
    let own = weights.calibration.error_model.spread(&error_features).0.as_discs();
    let disagreement = (node.mean_score() + after.estimate).as_discs() / MEAN_ERROR_PER_SPREAD;
    (Spread(Estimate::from_discs(own.hypot(disagreement))), error_features)
}

/// A proven win goes before any sample, and a proven loss after.
fn merit(node: &Node, policy: Policy) -> (Discs, (f32, f32)) {
    (node.proof().unwrap_or_default(), policy.merit(node.tally()))
}

fn line(
    tree: &Tree,
    first: &Node,
    depth: u32,
    (spread, error_features): (Spread, ErrorFeatures),
) -> Line {
    let most_visited = |node: &&Node| {
        tree.children(node)
            .iter()
            .max_by_key(|child| child.visits())
            .filter(|child| child.visits() > 0)
    };
    let mut discs_left = depth;
    let moves =
        std::iter::successors(Some(first), most_visited).map(Node::choice).take_while(|choice| {
            let fits = discs_left > 0;
            discs_left = discs_left.saturating_sub(choice.discs_placed());
            fits
        });
    let win_rate = match first.proof() {
        Some(Discs(result)) => 50.0 * f64::from(result.signum() + 1),
        None => 100.0 * f64::from(first.tally().mean()),
    };
    let proven = first.proof().map(|result| result.cmp(&Discs(0)));
    let samples = Some(Samples { visits: first.visits(), win_rate, proven });
    Line {
        moves: moves.collect(),
        score: Score::estimated(first.mean_score()),
        bound: None,
        samples,
        spread,
        error_features,
    }
}
