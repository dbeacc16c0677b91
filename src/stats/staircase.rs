//! Picks opponents of a player's own strength, since even games tell the most about it.

use std::collections::BTreeMap;

use super::pentanomial::score_of;

/// The opponents' ratings are multiples of this, or the highest.
const STEP: u32 = 50;
/// A pair's opponent does not depend on the last one in so many of the pairs before it. So those
/// can be played at the same time, and yet the order in which they end changes nothing.
const LAG: u64 = 3;

/// Each pair of games is against the mean of what the player's rating may be, given earlier pairs
/// and a flat prior. At first that is a bisection.
#[derive(Clone, Debug)]
pub(crate) struct Staircase {
    highest: u32,
    /// The opponent and the half points of each game, for the pairs that are not yet counted.
    waiting: BTreeMap<u64, Vec<(u32, usize)>>,
    /// Of the counted pairs, for each multiple of the step.
    log_likelihoods: Vec<f64>,
    /// The opponent that suits after none, one and more counted pairs.
    choices: Vec<u32>,
}

impl Staircase {
    /// For opponents from 0 to `highest`.
    pub(crate) fn new(highest: u32) -> Self {
        let log_likelihoods = vec![0.0; highest.div_ceil(STEP) as usize + 1];
        let choices = vec![highest / 2 / STEP * STEP];
        Self { highest, waiting: BTreeMap::new(), log_likelihoods, choices }
    }

    /// None until enough of the earlier pairs are recorded.
    pub(crate) fn opponent(&self, pair: u64) -> Option<u32> {
        self.choices.get((pair - pair / LAG) as usize).copied()
    }

    /// Counts one game of `pair`, which gave the player `half_points`.
    pub(crate) fn record(&mut self, pair: u64, opponent: u32, half_points: usize) {
        self.waiting.entry(pair).or_default().push((opponent, half_points));
        while let Some(next) = self.waiting.first_entry()
            && *next.key() + 1 == self.choices.len() as u64
            && next.get().len() == 2
        {
            for (opponent, half_points) in next.remove() {
                let score = half_points as f64 / 2.0;
                for (step, sum) in (0..).zip(&mut self.log_likelihoods) {
                    let lead = f64::from(step * STEP) - f64::from(opponent);
                    *sum += score * score_of(lead).ln() + (1.0 - score) * score_of(-lead).ln();
                }
            }
            self.choices.push(self.posterior_mean());
        }
    }

    fn posterior_mean(&self) -> u32 {
        let most = self.log_likelihoods.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let weights = self.log_likelihoods.iter().map(|sum| (sum - most).exp());
        let steps: f64 = (0..).zip(weights.clone()).map(|(step, it)| f64::from(step) * it).sum();
        ((steps / weights.sum::<f64>()).round() as u32 * STEP).min(self.highest)
    }
}
