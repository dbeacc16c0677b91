//! Measured figures with their 95% intervals.

use std::ops::Neg;

use crate::json::rounded;
use crate::stats::student_t_95;

/// The 97.5th percentile of the normal distribution.
pub(super) const NORMAL_95: f64 = 1.959_964;

/// A measured figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// The best estimate.
    pub value: f64,
    /// Of 95%. An end that the data does not bound is infinite, and `null` in JSON.
    pub interval: [f64; 2],
}

impl Figure {
    pub(super) const fn certain(value: f64) -> Self {
        Self { value, interval: [value; 2] }
    }

    /// The mean of at least one value, with Student's interval.
    pub(super) fn mean(values: impl Iterator<Item = f64>) -> Self {
        let values: Vec<_> = values.collect();
        let (count, freedom) = (values.len() as f64, values.len() as f64 - 1.0);
        let value = values.iter().sum::<f64>() / count;
        let variance = values.iter().map(|each| (each - value).powi(2)).sum::<f64>() / freedom;
        let radius = student_t_95(freedom) * (variance / count).sqrt();
        let radius = if values.len() > 1 { radius } else { f64::INFINITY };
        Self { value, interval: [value - radius, value + radius] }
    }

    /// Like [`mean`](Self::mean), for values that cannot be negative.
    pub(super) fn mean_size(values: impl Iterator<Item = f64>) -> Self {
        Self::mean(values).not_below_zero()
    }

    pub(super) fn not_below_zero(self) -> Self {
        Self { value: self.value.max(0.0), interval: self.interval.map(|end| end.max(0.0)) }
    }

    /// The percentage of the outcomes that are true, if there are any. The interval is Wilson's, which
    /// keeps a width at 0% and 100%. It is widened as far as the outcomes of a group are alike.
    pub(super) fn share(groups: impl Iterator<Item: IntoIterator<Item = bool>>) -> Option<Self> {
        let add = |(hits, count), hit| (hits + f64::from(hit), count + 1.0);
        let groups = Vec::from_iter(groups.map(|group| group.into_iter().fold((0.0, 0.0), add)));
        let count: f64 = groups.iter().map(|group| group.1).sum();
        let share = groups.iter().map(|group| group.0).sum::<f64>() / count;
        let scatter: f64 = groups.iter().map(|(hits, count)| (hits - share * count).powi(2)).sum();
        // So many independent outcomes would scatter as much.
        let worth = count / (scatter / (count * share * (1.0 - share))).max(1.0);
        let prior = NORMAL_95 * NORMAL_95;
        let radius = NORMAL_95 * f64::sqrt(worth * share * (1.0 - share) + prior / 4.0);
        let end =
            |side: f64| 100.0 * (worth * share + prior / 2.0 + side * radius) / (worth + prior);
        (count > 0.0).then(|| Self { value: 100.0 * share, interval: [end(-1.0), end(1.0)] })
    }

    /// With at most `decimals` decimals.
    #[must_use]
    pub fn rounded(self, decimals: i32) -> Self {
        let round = |number| rounded(number, decimals);
        Self { value: round(self.value), interval: self.interval.map(round) }
    }
}

impl Neg for Figure {
    type Output = Self;

    fn neg(self) -> Self {
        Self { value: -self.value, interval: [-self.interval[1], -self.interval[0]] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_gets_the_interval_of_the_textbooks() {
        // The standard error is the root of 1/2, and t for four degrees of freedom is 2.776.
        let mean = Figure::mean([1.0, 2.0, 3.0, 4.0, 5.0].into_iter());
        assert_eq!((mean.value, mean.rounded(2).interval), (3.0, [1.04, 4.96]));
        assert_eq!(Figure::mean([7.0].into_iter()).interval[1], f64::INFINITY);
    }

    #[test]
    fn a_share_of_none_claims_no_certainty() {
        let share = |hits, count| Figure::share((0..count).map(|index| [index < hits]));
        assert_eq!(share(0, 10).unwrap().rounded(1).interval, [0.0, 27.8]);
        assert_eq!(share(50, 100).unwrap().rounded(1).interval, [40.4, 59.6]);
        assert_eq!(share(0, 0), None);
    }

    #[test]
    fn outcomes_that_repeat_within_their_group_count_once() {
        let share = Figure::share((0..100).map(|index| [index < 50; 7]));
        assert_eq!(share.unwrap().rounded(1).interval, [40.4, 59.6]);
    }
}
