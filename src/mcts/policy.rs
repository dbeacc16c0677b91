//! How simulations are shared out among the moves of a node, and which move is played in the end.

use crate::choice::named_choices;

/// How MCTS shares out its simulations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// UCT: the mean, plus a bonus for moves that have had few simulations.
    Ucb1,
    /// Auer's variant, whose bonus also grows with how much a move's results vary.
    Ucb1Tuned,
    /// The same number for every root move, and no tree.
    Flat,
}
named_choices!(Policy { Ucb1 => "ucb1", Ucb1Tuned => "ucb1-tuned", Flat => "flat" });

/// What one move's simulations came to. A reward runs from 0 for a loss to 1 for a win.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub visits: f32,
    pub rewards: f32,
    pub squared_rewards: f32,
}

impl Tally {
    #[inline(always)]
    pub(super) fn mean(self) -> f32 {
        if self.visits > 0.0 { self.rewards / self.visits } else { 0.5 }
    }
}

/// No reward from 0 to 1 can vary more than a fair coin.
const LARGEST_VARIANCE: f32 = 0.25;

impl Policy {
    /// How much a move deserves the next simulation, where `log_total` is the logarithm of all
    /// simulations of its node.
    #[inline(always)]
    pub(super) fn urgency(self, tally: Tally, log_total: f32, exploration: f32) -> f32 {
        if tally.visits == 0.0 {
            return f32::INFINITY;
        }
        let (mean, doubt) = (tally.mean(), log_total / tally.visits);
        match self {
            Self::Ucb1 => mean + exploration * doubt.sqrt(),
            Self::Ucb1Tuned => {
                let variance = (tally.squared_rewards / tally.visits - mean * mean).max(0.0);
                mean + (doubt * LARGEST_VARIANCE.min(variance + (2.0 * doubt).sqrt())).sqrt()
            }
            Self::Flat => -tally.visits,
        }
    }

    /// The key by which the move to play is chosen, highest first.
    pub(super) fn merit(self, tally: Tally) -> (f32, f32) {
        match self {
            Self::Ucb1 | Self::Ucb1Tuned => (tally.visits, tally.mean()),
            Self::Flat => (tally.visits.min(1.0), tally.mean()),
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

    /// The tallies after `simulations` on three moves, and the move that is then played.
    fn bandit(policy: Policy, simulations: u32, seed: u64) -> ([Tally; 3], usize) {
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        let (mut tallies, mut order) = ([Tally::default(); 3], [0, 1, 2]);
        order.shuffle(&mut rng);
        for total in 0..simulations {
            let urgency = |arm: usize| {
                policy.urgency(tallies[arm], (total as f32).ln(), std::f32::consts::SQRT_2)
            };
            let arm = order.into_iter().max_by(|&a, &b| urgency(a).total_cmp(&urgency(b))).unwrap();
            let reward = f32::from(u8::from(rng.random_bool(WIN_RATES[arm])));
            tallies[arm].visits += 1.0;
            tallies[arm].rewards += reward;
            tallies[arm].squared_rewards += reward;
        }
        let merit = |arm: usize| policy.merit(tallies[arm]);
        (
            tallies,
            order.into_iter().max_by(|&a, &b| merit(a).partial_cmp(&merit(b)).unwrap()).unwrap(),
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
        assert_eq!(bandit(Policy::Flat, 90, 1).0.map(|tally| tally.visits), [30.0; 3]);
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
    fn the_tuned_policy_favours_a_move_whose_results_vary() {
        let steady = Tally { visits: 1000.0, rewards: 500.0, squared_rewards: 250.0 };
        let erratic = Tally { squared_rewards: 500.0, ..steady };
        let urgency = |tally| Policy::Ucb1Tuned.urgency(tally, 2000_f32.ln(), 0.0);
        assert!(urgency(erratic) > urgency(steady));
    }
}
