//! What a score and its spread say about the result of perfect play.

use std::ops::RangeInclusive;

use crate::eval::error_model::Spread;
use crate::score::Estimate;

/// The share of results that a range is meant to hold.
const COVERAGE: f64 = 0.9;
/// A narrow range grows in large steps, and rather holds too much than less than this.
const LEAST_COVERAGE: f64 = 0.86;
/// A pruned solve is mostly right, and far off when it is not. So half of its errors are taken to be
/// this much narrower than the spread, and half as much wider.
const SOLVE_CONTRAST: f64 = 1.73;
/// Results are even, so each stands for the scores within this many discs of it.
pub(crate) const HALF_STEP: f64 = 1.0;
const WIPE_OUT: i32 = Estimate::MAX.0 / Estimate::PER_DISC;

/// How likely perfect play is to win, draw and lose for the mover, in percent. They add up to 100.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chances {
    /// That the mover ends with more discs.
    pub win: f64,
    /// That both end with as many.
    pub draw: f64,
    /// That the opponent ends with more.
    pub loss: f64,
}

impl Chances {
    /// A win, a draw and a loss in whole parts of `total`, which they add up to.
    pub fn in_parts_of(self, total: u32) -> [u32; 3] {
        let parts = |percent: f64| (percent * f64::from(total) / 100.0).round() as u32;
        let (win, no_loss) = (parts(self.win), parts(self.win + self.draw).min(total));
        [win, no_loss - win, total - no_loss]
    }
}

/// A curve of errors around a score, cut off where results are known to be impossible.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Distribution {
    pub score: Estimate,
    pub spread: Spread,
    pub is_solve: bool,
    /// Both ends are even.
    pub possible: RangeInclusive<i32>,
}

impl Distribution {
    pub(crate) const ANY_RESULT: RangeInclusive<i32> = -WIPE_OUT..=WIPE_OUT;

    /// The likeliest results, as many as come nearest to holding nine in ten.
    pub(crate) fn range(&self) -> RangeInclusive<i32> {
        let likeliest = self.likeliest();
        let (mut low, mut high, mut held) = (likeliest, likeliest, self.chance_of(likeliest));
        loop {
            let (below, above) = (self.chance_of(low - 2), self.chance_of(high + 2));
            let next = below.max(above);
            // Equal neighbours come in together, or the range would lean to one side for no reason.
            let step = if below == above { 2.0 * next } else { next };
            if next <= 0.0 || held >= LEAST_COVERAGE && held + step / 2.0 >= COVERAGE {
                return low..=high;
            }
            if below == next {
                (low, held) = (low - 2, held + next);
            }
            if above == next {
                (high, held) = (high + 2, held + next);
            }
        }
    }

    pub(crate) fn chances(&self) -> Chances {
        let (loss, no_win) = (self.chance_below(0), self.chance_below(2));
        Chances { win: 100.0 * (1.0 - no_win), draw: 100.0 * (no_win - loss), loss: 100.0 * loss }
    }

    fn likeliest(&self) -> i32 {
        let nearest = (self.score + Estimate::discs(1)).result_at_most().0;
        nearest.clamp(*self.possible.start(), *self.possible.end())
    }

    /// Rounded, so that results that lie equally far from the score are equally likely.
    fn chance_of(&self, result: i32) -> f64 {
        const GRAIN: f64 = 1e9;
        ((self.chance_below(result + 2) - self.chance_below(result)) * GRAIN).round() / GRAIN
    }

    /// That the result is below the even `result`. The ends take all that lies beyond them.
    fn chance_below(&self, result: i32) -> f64 {
        if result <= *self.possible.start() {
            0.0
        } else if result > *self.possible.end() {
            1.0
        } else {
            let distance = f64::from(result) - HALF_STEP - self.score.as_discs();
            errors_below(distance / self.spread.0.as_discs().max(f64::MIN_POSITIVE), self.is_solve)
        }
    }
}

/// The share of errors that lie below so many `spreads`.
pub(crate) fn errors_below(spreads: f64, is_solve: bool) -> f64 {
    let logistic = |value: f64| 1.0 / (1.0 + (-value).exp());
    if is_solve {
        logistic(spreads * SOLVE_CONTRAST).midpoint(logistic(spreads / SOLVE_CONTRAST))
    } else {
        logistic(spreads)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distribution(score: f64, spread: f64) -> Distribution {
        let [score, spread] = [score, spread].map(Estimate::from_discs);
        Distribution {
            score,
            spread: Spread(spread),
            is_solve: false,
            possible: Distribution::ANY_RESULT,
        }
    }

    #[test]
    fn a_proof_has_one_result() {
        for (score, parts) in [(-64, [0, 0, 10]), (0, [0, 10, 0]), (2, [10, 0, 0])] {
            let proof = distribution(score.into(), 0.0);
            assert_eq!((proof.range(), proof.chances().in_parts_of(10)), (score..=score, parts));
        }
    }

    #[test]
    fn a_range_grows_with_the_spread_and_is_the_same_for_the_other_side() {
        let ranges = [0.3, 0.6, 1.5, 3.0].map(|spread| distribution(4.0, spread).range());
        assert_eq!(ranges, [4..=4, 2..=6, 0..=8, -4..=12]);
        for hundredths in (-6400..=6400).step_by(50) {
            let score = f64::from(hundredths) / 100.0;
            let (own, other) = (distribution(score, 1.2), distribution(-score, 1.2));
            assert_eq!(own.range(), -*other.range().end()..=-*other.range().start(), "{score}");
            assert!((own.chances().win - other.chances().loss).abs() < 1e-9);
            assert!(*own.range().start() >= -64 && *own.range().end() <= 64);
            assert_eq!(own.chances().in_parts_of(1000).iter().sum::<u32>(), 1000);
        }
    }

    #[test]
    fn a_range_never_holds_much_less_than_it_promises() {
        for (hundredths, is_solve) in (10..300).zip([false, true].into_iter().cycle()) {
            let distribution =
                Distribution { is_solve, ..distribution(2.0, f64::from(hundredths) / 100.0) };
            let held: f64 =
                distribution.range().step_by(2).map(|it| distribution.chance_of(it)).sum();
            assert!(held >= 0.86, "{distribution:?} holds {held}");
        }
    }

    #[test]
    fn what_is_impossible_has_no_chance() {
        let won = Distribution { possible: 2..=64, ..distribution(-1.0, 2.0) };
        assert_eq!((won.chances().win, *won.range().start()), (100.0, 2));
    }
}
