//! How far the result of a whole search may be from perfect play, as measured by
//! `outflank train calibrate`.
//!
//! The logarithm of the spread is a weighted sum of a few features of the search. The weights
//! differ for searches that stop short of the end and for pruned solves.

use bytemuck::{Pod, Zeroable};

use super::margins::Pruning;
use super::uncertainty::Uncertainty;
use crate::score::{Confidence, Estimate};

/// The spread is recorded at these numbers of empty squares. It runs straight between them, and
/// level beyond.
const MIDGAME_STAGES: [u32; 6] = [4, 10, 16, 24, 36, 54];
const SOLVE_STAGES: [u32; 6] = [12, 14, 16, 18, 20, 24];
const STAGES: usize = 6;

/// The stages, then what [`ErrorFeatures::values`] lists.
pub(crate) const ERROR_FEATURES: usize = STAGES + 5;
/// The place of the share of the game that the search did not see.
pub(crate) const UNSEEN: usize = STAGES;

/// The part of its risk that a conservative search runs.
const CONSERVATIVE_RISK: f64 = 0.25;

/// A weight of 1 is stored as this.
pub(crate) const WEIGHT_UNIT: f64 = 1000.0;

/// The scale of the curve that the error of a result follows. Zero for a proof.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spread(pub Estimate);

/// What is known about how a score was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ErrorFeatures {
    pub empties: u32,
    /// At most `empties`.
    pub depth: u32,
    pub confidence: Confidence,
    pub pruning: Pruning,
    /// After the first move of the line, and at its end.
    pub uncertainties: [Uncertainty; 2],
    /// How far the score has lately moved from one iteration to the next.
    pub volatility: Estimate,
}

impl ErrorFeatures {
    pub(crate) fn is_solve(&self) -> bool {
        self.depth == self.empties
    }

    pub(crate) fn values(&self) -> [f64; ERROR_FEATURES] {
        let mut values = [0.0; ERROR_FEATURES];
        let stages = if self.is_solve() { SOLVE_STAGES } else { MIDGAME_STAGES };
        let empties = self.empties.clamp(stages[0], stages[STAGES - 1]);
        let above = stages.partition_point(|&stage| stage < empties).max(1);
        let past =
            f64::from(empties - stages[above - 1]) / f64::from(stages[above] - stages[above - 1]);
        (values[above - 1], values[above]) = (1.0 - past, past);

        let risk = 1.0 - self.confidence.percent() / 100.0;
        let (unseen, pruning) = if self.is_solve() {
            // All of a solve's error comes from pruning, so it vanishes with the risk.
            (0.0, risk.ln())
        } else {
            let share = if self.pruning == Pruning::Conservative { CONSERVATIVE_RISK } else { 1.0 };
            (unseen(self.empties, self.depth), share * risk)
        };
        let [first, last] = self.uncertainties.map(|uncertainty| uncertainty.multiple().ln());
        values[UNSEEN..].copy_from_slice(&[
            unseen,
            pruning,
            first,
            last,
            self.volatility.as_discs().ln_1p(),
        ]);
        values
    }
}

/// The logarithm of the share of the game that lies beyond `depth`.
pub(crate) fn unseen(empties: u32, depth: u32) -> f64 {
    (1.0 - f64::from(depth) / f64::from(empties)).ln()
}

/// The weight of each feature: first for the midgame, then for solves.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct ErrorModel(pub [[i16; ERROR_FEATURES]; 2]);

impl ErrorModel {
    /// For weights that were not measured, and where a measurement starts from.
    pub(crate) const GUESS: Self = Self([
        [700, 700, 800, 500, 200, 0, 800, 400, 250, 300, 300],
        [-400, -300, -200, -100, 0, 100, 0, 250, 100, 100, 200],
    ]);

    pub(crate) fn spread(&self, error_features: &ErrorFeatures) -> Spread {
        if error_features.is_solve() && error_features.confidence == Confidence::CERTAIN {
            return Spread::default();
        }
        let weights = self.0[usize::from(error_features.is_solve())];
        let terms = weights.into_iter().zip(error_features.values());
        let sum: f64 = terms.map(|(weight, value)| f64::from(weight) * value).sum();
        Spread(Estimate::from_discs((sum / WEIGHT_UNIT).exp()).max(Estimate(1)))
    }
}
