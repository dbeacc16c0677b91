//! Elo and its interval under the pentanomial model.
//!
//! The two games of an opening are not independent, so a pair is one sample, with five possible
//! results. One question is asked of the samples: how much less likely do they become if the true
//! mean score has to be `s`? The interval is the `s` for which that loss is small, and the SPRT's
//! log-likelihood ratio is the difference between two losses. Unlike a normal approximation this
//! stays sound when every pair has the same result.

/// Half of the 95th percentile of chi-squared with one degree of freedom.
const LOSS_AT_95: f64 = 1.920_729;
/// Bartlett's correction for a normal mean: it widens the interval of a short match, as Student's
/// t would.
const SHORT_MATCH_CORRECTION: f64 = 1.5;
const BISECTION_STEPS: usize = 40;

/// The results of pairs of games, for one of the two sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial {
    /// How many pairs gave 0, 0.5, 1, 1.5 and 2 points.
    pub counts: [u64; 5],
    /// How many of them repeated an earlier pair move for move, and so were no new evidence.
    repeats: u64,
}

impl Pentanomial {
    /// Counts a pair that gave `half_points`, from 0 to 4.
    pub fn record(&mut self, half_points: usize, is_repeat: bool) {
        self.counts[half_points] += 1;
        self.repeats += u64::from(is_repeat);
    }

    /// The number of pairs.
    pub fn pairs(self) -> u64 {
        self.counts.iter().sum()
    }

    /// Infinite after only wins or only losses, and not a number before the first pair.
    pub fn elo(self) -> f64 {
        elo_of(self.score())
    }

    /// The 95% confidence interval.
    pub fn elo_95(self) -> [f64; 2] {
        if self.pairs() == 0 {
            return [f64::NEG_INFINITY, f64::INFINITY];
        }
        let limit = LOSS_AT_95 * (1.0 + SHORT_MATCH_CORRECTION / self.distinct());
        let is_plausible = |score| self.likelihood_loss(score) < limit;
        [0.0, 1.0].map(|extreme| elo_of(bisect(self.score(), extreme, is_plausible)))
    }

    pub(super) fn distinct(self) -> f64 {
        (self.pairs() - self.repeats) as f64
    }

    /// The mean score, from 0 to 1.
    fn score(self) -> f64 {
        self.outcomes().map(|(score, count)| score * count).sum::<f64>() / self.pairs() as f64
    }

    /// Each score that occurred, with how often.
    pub(super) fn outcomes(self) -> impl Iterator<Item = (f64, f64)> {
        let all = [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().zip(self.counts);
        all.filter(|&(_, count)| count > 0).map(|(score, count)| (score, count as f64))
    }

    /// The log-likelihood that is lost by requiring the true mean score to be `mean`.
    ///
    /// The likeliest distribution with that mean divides each observed share by
    /// `1 + tilt * (score - mean)`. The right tilt is the one that makes the loss largest, among
    /// those that keep the divisor positive for every score from 0 to 1.
    pub(super) fn likelihood_loss(self, mean: f64) -> f64 {
        let divisor = |tilt: f64, score: f64| 1.0 + tilt * (score - mean);
        let slope = |tilt| -> f64 {
            self.outcomes().map(|(score, n)| n * (score - mean) / divisor(tilt, score)).sum()
        };
        let tilt = bisect(-1.0 / (1.0 - mean), 1.0 / mean, |tilt| slope(tilt) > 0.0);
        let loss: f64 = self.outcomes().map(|(score, n)| n * divisor(tilt, score).ln()).sum();
        loss * self.distinct() / self.pairs().max(1) as f64
    }
}

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

pub(super) fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// The point between `inside` and `outside` at which `holds` stops being true.
fn bisect(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..BISECTION_STEPS {
        let middle = inside.midpoint(outside);
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside.midpoint(outside)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(counts: [u64; 5]) -> Pentanomial {
        Pentanomial { counts, repeats: 0 }
    }

    #[test]
    fn three_quarters_of_the_points_are_191_elo_and_the_opponent_sees_the_opposite() {
        let (ours, theirs) = (pairs([0, 0, 50, 0, 50]), pairs([50, 0, 50, 0, 0]));
        assert_eq!((ours.elo().round(), theirs.elo().round()), (191.0, -191.0));
        assert!((ours.elo_95()[0] + theirs.elo_95()[1]).abs() < 1e-6);
    }

    #[test]
    fn a_long_match_gets_the_interval_of_the_normal_approximation() {
        // The scores have a variance of 0.075 round their mean of 0.5.
        let expected = elo_of(0.5 + 1.96 * (0.075_f64 / 10_000.0).sqrt());
        let [low, high] = pairs([1000, 2000, 4000, 2000, 1000]).elo_95();
        assert!((high - expected).abs() < 0.01 && (low + expected).abs() < 0.01);
    }

    #[test]
    fn uniform_results_claim_no_certainty() {
        assert_eq!(pairs([0, 0, 50, 0, 0]).elo_95().map(f64::round), [-13.0, 13.0]);
        assert_eq!(pairs([0, 0, 0, 0, 10]).elo_95().map(f64::round), [243.0, f64::INFINITY]);
        assert_eq!(pairs([10, 0, 0, 0, 0]).elo(), f64::NEG_INFINITY);
    }

    #[test]
    fn repeated_pairs_do_not_narrow_the_interval() {
        let repeated = Pentanomial { counts: [100, 0, 200, 0, 300], repeats: 594 };
        assert_eq!(
            repeated.elo_95().map(f64::round),
            pairs([1, 0, 2, 0, 3]).elo_95().map(f64::round)
        );
    }
}
