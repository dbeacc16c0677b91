//! The sequential probability ratio test, generalised to pairs of games.

use serde::{Deserialize, Serialize};

use super::pentanomial::{Pentanomial, score_of};

/// Beyond this a score is too close to 0 or 1 to compute with.
const LARGEST_ELO: f64 = 2000.0;

/// A test of whether one side leads by `elo0` or by `elo1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    /// The lead under H0.
    pub elo0: f64,
    /// The lead under H1.
    pub elo1: f64,
    /// The chance of accepting H1 when the lead is `elo0`.
    alpha: f64,
    /// The chance of accepting H0 when the lead is `elo1`.
    beta: f64,
}

/// What an SPRT can accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    /// A lead of `elo0` or less.
    H0,
    /// A lead of `elo1` or more.
    H1,
}

impl Sprt {
    /// Fails with the cause, unless `elo0 < elo1` and both error rates are below 0.5.
    pub fn new(elo0: f64, elo1: f64, alpha: f64, beta: f64) -> Result<Self, &'static str> {
        if !(-LARGEST_ELO <= elo0 && elo0 < elo1 && elo1 <= LARGEST_ELO) {
            return Err("an SPRT needs ELO0 below ELO1, both within 2000 of 0");
        }
        if ![alpha, beta].iter().all(|&rate| 0.0 < rate && rate < 0.5) {
            return Err("alpha and beta must lie between 0 and 0.5");
        }
        Ok(Self { elo0, elo1, alpha, beta })
    }

    /// The logarithm of how much likelier `pairs` are under H1 than under H0.
    pub fn llr(self, pairs: Pentanomial) -> f64 {
        pairs.likelihood_loss(score_of(self.elo0)) - pairs.likelihood_loss(score_of(self.elo1))
    }

    /// Wald's limits: the test goes on while the ratio is between them.
    pub fn bounds(self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// The hypothesis that `pairs` settle on, if any.
    pub fn verdict(self, pairs: Pentanomial) -> Option<Hypothesis> {
        let [lower, upper] = self.bounds();
        match self.llr(pairs) {
            llr if llr <= lower => Some(Hypothesis::H0),
            llr if llr >= upper => Some(Hypothesis::H1),
            _ => None,
        }
    }
}
