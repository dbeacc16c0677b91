//! The method: Spall's simultaneous perturbation, with the schedule of OpenBench and Fishtest.
//!
//! In pair `k` of `n`, counted from 1, each parameter is moved by `c` either way, at random:
//!
//! ```text
//! c = c_end * (n / k)^GAMMA
//! a = r_end * c_end^2 * ((A + n) / (A + k))^ALPHA,  where A = STABILITY * n
//! value += sign * a / c * (wins - losses of the side that had value + sign * c)
//! ```

use super::parameter::Parameter;
use crate::matches::plan::mix;

const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
const STABILITY: f64 = 0.1;
/// With less, both sides would often be given the same whole number.
const LEAST_INT_STEP: f64 = 0.5;
/// Keeps these random numbers apart from those that shuffle the openings.
const STREAM: u64 = u64::MAX;

/// The values as the results move them. They depend on nothing but the seed and those results.
pub(super) struct Descent<'a> {
    parameters: &'a [Parameter],
    pairs: u64,
    seed: u64,
    pub values: Vec<f64>,
}

/// How one parameter is tried in one pair.
struct Perturbation {
    /// `sign * c`.
    offset: f64,
    /// `a`.
    gain: f64,
    /// From 0 to 1. Added before rounding down, it leaves a whole number right on average.
    dither: f64,
}

impl<'a> Descent<'a> {
    pub(super) fn new(parameters: &'a [Parameter], pairs: u64, seed: u64) -> Self {
        let values = parameters.iter().map(|parameter| parameter.value).collect();
        Self { parameters, pairs, seed: mix(seed, STREAM), values }
    }

    /// What the first and the second side of `pair`, counted from 0, are given.
    pub(super) fn candidates(&self, pair: u64) -> [Vec<f64>; 2] {
        [1.0, -1.0].map(|side| {
            let tried = |(index, parameter): (usize, &Parameter)| {
                let Perturbation { offset, dither, .. } = self.perturbation(pair, index);
                let value = self.values[index] + side * offset;
                parameter.nearest(if parameter.is_int { (value + dither).floor() } else { value })
            };
            self.parameters.iter().enumerate().map(tried).collect()
        })
    }

    /// Takes in a pair in which the first side won `lead` more games than it lost.
    pub(super) fn learn(&mut self, pair: u64, lead: i32) {
        for (index, parameter) in self.parameters.iter().enumerate() {
            let Perturbation { offset, gain, .. } = self.perturbation(pair, index);
            let value = self.values[index] + gain / offset * f64::from(lead);
            self.values[index] = value.clamp(parameter.min, parameter.max);
        }
    }

    fn perturbation(&self, pair: u64, index: usize) -> Perturbation {
        let Parameter { is_int, c_end, r_end, .. } = self.parameters[index];
        let (k, n) = ((pair + 1) as f64, self.pairs as f64);
        let c = (c_end * (n / k).powf(GAMMA)).max(if is_int { LEAST_INT_STEP } else { 0.0 });
        let decay = (STABILITY * n + n) / (STABILITY * n + k);
        let bits = mix(mix(self.seed, pair), index as u64);
        Perturbation {
            offset: if bits & 1 == 0 { c } else { -c },
            gain: r_end * c_end * c_end * decay.powf(ALPHA),
            dither: (bits >> 32) as f64 / 2_f64.powi(32),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parameter(is_int: bool, value: f64, c_end: f64) -> Parameter {
        Parameter { name: "A".into(), is_int, value, min: 0.0, max: 100.0, c_end, r_end: 0.002 }
    }

    #[test]
    fn the_steps_follow_the_schedule() {
        let parameters = [parameter(false, 50.0, 4.0)];
        // In the first of 1,000 pairs, c = 4 * 1000^0.101 and a = 0.032 * (1100 / 101)^0.602.
        for (pair, c, a) in [(0, 8.036, 0.134_73), (999, 4.0, 0.032)] {
            let mut descent = Descent::new(&parameters, 1000, 1);
            let [first, second] = descent.candidates(pair).map(|values| values[0] - 50.0);
            assert!((first.abs() - c).abs() < 1e-9 && (first + second).abs() < 1e-9, "{first}");
            descent.learn(pair, 2);
            assert!((descent.values[0] - 50.0 - 2.0 * a / first).abs() < 1e-5);
        }
    }

    #[test]
    fn whole_numbers_differ_stay_in_range_and_are_right_on_average() {
        let parameters = [parameter(true, 3.3, 0.01), parameter(true, 99.0, 10.0)];
        let descent = Descent::new(&parameters, 4000, 7);
        let mut sum = 0.0;
        for [first, second] in (0..4000).map(|pair| descent.candidates(pair)) {
            assert_eq!(((first[0] - second[0]).abs(), first[0].fract()), (1.0, 0.0));
            assert_eq!(first[1].max(second[1]), 100.0);
            sum += first[0] + second[0];
        }
        assert!((sum / 8000.0 - 3.3).abs() < 0.03, "{sum}");
    }
}
