//! The sequential probability ratio test, generalised to pairs of games.

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use super::{Pairs, score_of};

/// Beyond this a score is too close to 0 or 1 to compute with.
const LARGEST_ELO: f64 = 2000.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::cli::arena) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when the lead is `elo0`.
    alpha: f64,
    /// The chance of accepting H0 when the lead is `elo1`.
    beta: f64,
}

/// The hypothesis that was accepted: a lead of `elo0` or less, or of `elo1` or more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(in crate::cli::arena) enum Verdict {
    H0,
    H1,
}

impl Sprt {
    pub(in crate::cli::arena) fn new(
        elo0: f64,
        elo1: f64,
        alpha: f64,
        beta: f64,
    ) -> anyhow::Result<Self> {
        ensure!(
            -LARGEST_ELO <= elo0 && elo0 < elo1 && elo1 <= LARGEST_ELO,
            "--sprt needs ELO0 below ELO1, both within {LARGEST_ELO} of 0"
        );
        let is_error_rate = |rate| 0.0 < rate && rate < 0.5;
        ensure!(
            is_error_rate(alpha) && is_error_rate(beta),
            "--alpha and --beta must lie between 0 and 0.5"
        );
        Ok(Self { elo0, elo1, alpha, beta })
    }

    /// The logarithm of how much likelier `pairs` are under H1 than under H0.
    pub(in crate::cli::arena) fn llr(self, pairs: Pairs) -> f64 {
        pairs.likelihood_loss(score_of(self.elo0)) - pairs.likelihood_loss(score_of(self.elo1))
    }

    /// Wald's limits: the test goes on while the ratio is between them.
    pub(in crate::cli::arena) fn bounds(self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    pub(in crate::cli::arena) fn verdict(self, pairs: Pairs) -> Option<Verdict> {
        let [lower, upper] = self.bounds();
        match self.llr(pairs) {
            llr if llr <= lower => Some(Verdict::H0),
            llr if llr >= upper => Some(Verdict::H1),
            _ => None,
        }
    }
}
