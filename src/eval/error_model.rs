//! How far the result of a whole search may be from perfect play, as measured by
//! `outflank train calibrate`.
//!
//! The logarithm of the spread is a weighted sum of a few features of the search. The weights
//! differ for searches that stop short of the end and for pruned solves.

use bytemuck::{Pod, Zeroable};

use super::uncertainty::Uncertainty;
use crate::board::Board;
use crate::score::{Confidence, Estimate};

/// The spread is recorded at these numbers of empty squares. It runs straight between them, and
/// level beyond.
const MIDGAME_STAGES: [u32; 6] = [4, 10, 16, 24, 36, 54];
const SOLVE_STAGES: [u32; 6] = [12, 14, 16, 18, 20, 24];
const STAGES: usize = 6;

/// The stages, then what [`ErrorFeatures::values`] lists.
pub(crate) const ERROR_FEATURES: usize = STAGES + 10;
/// The place of the share of the game that the search did not see.
pub(crate) const UNSEEN: usize = STAGES;

/// Errors grow with the lead up to this many discs, and shrink toward a wipe-out.
const LARGE_LEAD: f64 = 32.0;
/// They also grow as one side's share of the discs falls below this.
const FEW_DISCS_SHARE: f64 = 0.3;

/// The volatility of a score before it has been seen to move.
pub(crate) const FIRST_VOLATILITY: Estimate = Estimate::discs(2);

/// A weight of 1 is stored as this.
pub(crate) const WEIGHT_UNIT: f64 = 1000.0;

/// The scale of the curve that the error of a result follows. Zero for a proof.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spread(pub Estimate);

/// What is known about how a score was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ErrorFeatures {
    pub board: Board,
    pub score: Estimate,
    /// At most the number of empty squares.
    pub depth: u32,
    pub confidence: Confidence,
    /// After the first move of the line, and at its end.
    pub uncertainties: [Uncertainty; 2],
    /// How far the score has lately moved from one iteration to the next.
    pub volatility: Estimate,
}

impl ErrorFeatures {
    pub(crate) fn empties(&self) -> u32 {
        self.board.empties().len()
    }

    pub(crate) fn is_solve(&self) -> bool {
        self.depth == self.empties()
    }

    pub(crate) fn values(&self) -> [f64; ERROR_FEATURES] {
        let mut values = [0.0; ERROR_FEATURES];
        let stages = if self.is_solve() { SOLVE_STAGES } else { MIDGAME_STAGES };
        let empties = self.empties().clamp(stages[0], stages[STAGES - 1]);
        let above = stages.partition_point(|&stage| stage < empties).max(1);
        let past =
            f64::from(empties - stages[above - 1]) / f64::from(stages[above] - stages[above - 1]);
        (values[above - 1], values[above]) = (1.0 - past, past);

        let risk = 1.0 - self.confidence.percent() / 100.0;
        let (unseen, pruning) = if self.is_solve() {
            // All of a solve's error comes from pruning, so it vanishes with the risk.
            (0.0, risk.ln())
        } else {
            (unseen(self.empties(), self.depth), risk)
        };
        let [first, last] = self.uncertainties.map(|uncertainty| uncertainty.multiple().ln());
        let lead = self.score.as_discs().abs();
        let sides = [self.board.mover, self.board.opponent].map(|discs| f64::from(discs.len()));
        let smaller_share = sides[0].min(sides[1]) / (sides[0] + sides[1]);
        let few_discs = (1.0 - smaller_share / FEW_DISCS_SHARE).max(0.0);
        let shallowness = f64::from(self.depth.max(1)).recip();
        values[UNSEEN..].copy_from_slice(&[
            unseen,
            pruning,
            first,
            last,
            self.volatility.as_discs().ln_1p(),
            (lead / LARGE_LEAD).min(1.0),
            // Little room is left for an error.
            -((lead - LARGE_LEAD) / (Estimate::MAX.as_discs() - LARGE_LEAD)).max(0.0).powi(2),
            few_discs,
            // The first plies settle the tactics that the evaluation misses.
            shallowness,
            few_discs * shallowness,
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
        [700, 700, 800, 500, 200, 0, 800, 400, 250, 300, 300, 100, 300, 200, 0, 0],
        [-400, -300, -200, -100, 0, 100, 0, 250, 100, 100, 200, 100, 300, 200, 0, 0],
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
