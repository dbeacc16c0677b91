//! Reads the best moves and their lines off the tree.

use std::cmp::Ordering;

use super::node::Node;
use super::policy::Policy;
use super::tree::Tree;
use crate::score::{Discs, Score};
use crate::search::{Line, Samples};

/// The best `wanted` root moves, with lines of at most `depth` placed discs.
pub(super) fn lines(tree: &Tree, policy: Policy, wanted: usize, depth: u32) -> Vec<Line> {
    // Other threads keep changing the counts, and a sort needs keys that hold still.
    let mut ranked: Vec<_> =
        tree.children(tree.root()).iter().map(|node| (merit(node, policy), node)).collect();
    ranked.sort_by(|(a, _), (b, _)| b.partial_cmp(a).unwrap_or(Ordering::Equal));
    ranked.into_iter().take(wanted).map(|(_, node)| line(tree, node, depth)).collect()
}

/// A proven win goes before any sample, and a proven loss after.
fn merit(node: &Node, policy: Policy) -> (Discs, (f32, f32)) {
    (node.proof().unwrap_or_default(), policy.merit(node.tally()))
}

fn line(tree: &Tree, first: &Node, depth: u32) -> Line {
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
    let samples = Some(Samples { visits: first.visits(), win_rate });
    Line {
        moves: moves.collect(),
        score: Score::estimated(first.mean_score()),
        bound: None,
        samples,
    }
}
