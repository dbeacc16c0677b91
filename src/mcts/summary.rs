//! Reads the best moves and their lines off the tree.

use std::cmp::Ordering;

use super::node::TreeNode;
use super::policy::Policy;
use super::tree::Tree;
use crate::board::{Board, Move};
use crate::eval::Weights;
use crate::eval::error_model::{ErrorFeatures, FIRST_VOLATILITY};
use crate::kernel::Portable;
use crate::score::{Confidence, Discs, Score};
use crate::search::{Line, Samples};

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

/// A mean of simulations is no estimate of perfect play. So the range and the chances are those of the
/// evaluation after the move, as a search of depth 1 gives them.
fn line(tree: &Tree, node: &TreeNode, depth: u32, root: Board, weights: &Weights) -> Line {
    let after = weights.evaluator().assess(Portable, node.played_on(Portable, root));
    let samples = samples(node);
    let score = if samples.visits == 0 { -after.estimate } else { node.mean_score() };
    let error_features = ErrorFeatures {
        board: root,
        score: -after.estimate,
        depth: 1.min(root.empties().len() - 1),
        confidence: Confidence::DEFAULT,
        uncertainties: [after.uncertainty; 2],
        volatility: FIRST_VOLATILITY,
    };
    Line {
        moves: most_visited_line(tree, node, depth),
        score: Score::estimated(score),
        bound: None,
        samples: Some(samples),
        spread: weights.calibration.error_model.spread(&error_features),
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
