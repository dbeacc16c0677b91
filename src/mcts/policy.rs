//! How simulations are shared out among the moves of a node, and which move is played in the end.

use crate::choice::named_choices;

/// How MCTS shares out its simulations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// UCT: the highest `mean + c * sqrt(ln(parent's visits) / visits)`.
    Ucb1,
    /// Auer's variant, whose bonus also grows with how much a move's results vary.
    Ucb1Tuned,
    /// As in AlphaZero: the highest `value + c * prior * sqrt(parent's visits) / (1 + visits)`, with
    /// the prior from the evaluation of the move.
    Puct,
    /// The same number for every root move, and no tree.
    Flat,
}
named_choices!(Policy { Ucb1 => "ucb1", Ucb1Tuned => "ucb1-tuned", Puct => "puct", Flat => "flat" });

/// What one move's simulations came to. A reward runs from 0 for a loss to 1 for a win.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct NodeStats {
    pub visits: f32,
    pub rewards: f32,
    pub squared_rewards: f32,
    /// Under PUCT: the move's share of the bonus, and the reward that the evaluation expects.
    pub prior: f32,
    pub expected: f32,
}

impl NodeStats {
    #[inline(always)]
    pub(super) fn mean(self) -> f32 {
        if self.visits > 0.0 { self.rewards / self.visits } else { 0.5 }
    }
}

/// No reward from 0 to 1 can vary more than a fair coin.
const LARGEST_VARIANCE: f32 = 0.25;

/// A policy with its numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TreePolicy {
    pub policy: Policy,
    pub exploration: f32,
    /// Under PUCT a move's value is `w * expected + (1 - w) * mean`, and this is `w`. The expected
    /// reward is backed up by minimax, as in Lanctot and others'
    /// "implicit minimax backups" (2014).
    pub minimax_weight: f32,
}

impl TreePolicy {
    /// The parent's part of each exploration term: `sqrt(total)` or `ln(total)` of its visits.
    #[inline(always)]
    pub(super) fn scale(self, total: u64) -> f32 {
        let total = total.max(1).cast_signed() as f32;
        if self.policy == Policy::Puct { total.sqrt() } else { total.ln() }
    }

    /// How much a move deserves the next simulation, given its node's [`scale`](Self::scale).
    #[inline(always)]
    pub(super) fn selection_score(self, stats: NodeStats, scale: f32) -> f32 {
        let Self { policy, exploration, minimax_weight } = self;
        let (mean, log_per_visit) = (stats.mean(), scale / stats.visits);
        match policy {
            Policy::Puct => {
                let mean = if stats.visits > 0.0 { mean } else { stats.expected };
                let bonus = exploration * stats.prior * scale / (1.0 + stats.visits);
                mean + minimax_weight * (stats.expected - mean) + bonus
            }
            _ if stats.visits == 0.0 => f32::INFINITY,
            Policy::Ucb1 => mean + exploration * log_per_visit.sqrt(),
            Policy::Ucb1Tuned => {
                let variance = (stats.squared_rewards / stats.visits - mean * mean).max(0.0);
                mean + (log_per_visit
                    * LARGEST_VARIANCE.min(variance + (2.0 * log_per_visit).sqrt()))
                .sqrt()
            }
            Policy::Flat => -stats.visits,
        }
    }
}

impl Policy {
    /// The key by which the move to play is chosen, highest first.
    pub(super) fn final_rank(self, stats: NodeStats) -> (f32, f32) {
        match self {
            Self::Ucb1 | Self::Ucb1Tuned => (stats.visits, stats.mean()),
            Self::Puct => (stats.visits, stats.expected),
            Self::Flat => (stats.visits.min(1.0), stats.mean()),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    const WIN_RATES: [f64; 3] = [0.30, 0.45, 0.60];

    /// The arms after `simulations` on three moves, and the move that is then played.
    fn bandit(policy: Policy, simulations: u32, seed: u64) -> ([NodeStats; 3], usize) {
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        let (mut arms, mut order) = ([NodeStats::default(); 3], [0, 1, 2]);
        order.shuffle(&mut rng);
        let tree_policy =
            TreePolicy { policy, exploration: std::f32::consts::SQRT_2, minimax_weight: 0.0 };
        for total in 0..simulations {
            let selection_score = |arm: usize| {
                tree_policy.selection_score(arms[arm], tree_policy.scale(total.into()))
            };
            let arm = order
                .into_iter()
                .max_by(|&a, &b| selection_score(a).total_cmp(&selection_score(b)))
                .unwrap();
            let reward = f32::from(u8::from(rng.random_bool(WIN_RATES[arm])));
            arms[arm].visits += 1.0;
            arms[arm].rewards += reward;
            arms[arm].squared_rewards += reward;
        }
        let final_rank = |arm: usize| policy.final_rank(arms[arm]);
        (
            arms,
            order
                .into_iter()
                .max_by(|&a, &b| final_rank(a).partial_cmp(&final_rank(b)).unwrap())
                .unwrap(),
        )
    }

    #[test]
    fn the_ucb_policies_visit_moves_in_the_order_of_their_worth() {
        for policy in [Policy::Ucb1, Policy::Ucb1Tuned] {
            let runs: Vec<_> = (0..200).map(|seed| bandit(policy, 1000, seed).0).collect();
            let [far, near, best] =
                [0, 1, 2].map(|arm| runs.iter().map(|run| run[arm].visits).sum::<f32>() / 200.0);
            println!("{policy:?}: {far} {near} {best}");
            assert!(far < near && near < best);
        }
    }

    #[test]
    fn flat_gives_every_move_the_same() {
        assert_eq!(bandit(Policy::Flat, 90, 1).0.map(|stats| stats.visits), [30.0; 3]);
    }

    #[test]
    fn ucb1_finds_the_best_move_more_often_than_flat() {
        let share = |policy| {
            (0..20_000).filter(|&seed| bandit(policy, 90, seed).1 == 2).count() as f64 / 200.0
        };
        let (ucb1, flat) = (share(Policy::Ucb1), share(Policy::Flat));
        println!("ucb1 {ucb1}%, flat {flat}%");
        assert!(ucb1 > flat && (ucb1 - 89.0).abs() < 1.0 && (flat - 87.5).abs() < 1.0);
    }

    #[test]
    fn puct_starts_with_the_likely_move_and_leaves_it_when_it_disappoints() {
        let tree_policy =
            TreePolicy { policy: Policy::Puct, exploration: 0.5, minimax_weight: 0.5 };
        let likely = NodeStats { prior: 0.8, expected: 0.6, ..NodeStats::default() };
        let other = NodeStats { prior: 0.2, expected: 0.4, ..NodeStats::default() };
        let leads = |stats, total| {
            tree_policy.selection_score(stats, tree_policy.scale(total))
                > tree_policy.selection_score(other, tree_policy.scale(total))
        };
        assert!(leads(likely, 0) && leads(NodeStats { visits: 3.0, rewards: 2.0, ..likely }, 3));
        assert!(!leads(NodeStats { visits: 3.0, rewards: 0.0, ..likely }, 3));
    }

    #[test]
    fn the_tuned_policy_favours_a_move_whose_results_vary() {
        let steady = NodeStats {
            visits: 1000.0,
            rewards: 500.0,
            squared_rewards: 250.0,
            ..NodeStats::default()
        };
        let erratic = NodeStats { squared_rewards: 500.0, ..steady };
        let tree_policy =
            TreePolicy { policy: Policy::Ucb1Tuned, exploration: 0.0, minimax_weight: 0.0 };
        let selection_score = |stats| tree_policy.selection_score(stats, tree_policy.scale(2000));
        assert!(selection_score(erratic) > selection_score(steady));
    }
}
