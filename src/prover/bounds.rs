//! What is known of a score, and what is to be shown of it.

use std::ops::Neg;

use serde::{Deserialize, Serialize};

use crate::score::{Discs, Estimate};
use crate::search::Bound;

pub(super) const WIPE_OUT: Discs = Discs(64);
/// From one possible result to the next.
pub(super) const STEP: Discs = Discs(2);

/// The results from `lower` to `upper`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "[i32; 2]", into = "[i32; 2]")]
pub(super) struct Bounds {
    pub lower: Discs,
    pub upper: Discs,
}

impl Bounds {
    pub(super) const ANY: Self = Self { lower: Discs(-WIPE_OUT.0), upper: WIPE_OUT };

    pub(super) fn exactly(score: Discs) -> Self {
        Self { lower: score, upper: score }
    }

    pub(super) fn support(self, claim: Claim) -> bool {
        match claim.bound {
            Bound::AtLeast => self.lower >= claim.score,
            Bound::AtMost => self.upper <= claim.score,
        }
    }

    pub(super) fn refute(self, claim: Claim) -> bool {
        self.support(claim.opposite())
    }

    pub(super) fn overlap(self, other: Self) -> bool {
        self.lower <= other.upper && other.lower <= self.upper
    }

    /// What the two have in common, or else the result within `firm` that is nearest to these.
    pub(super) fn within(self, firm: Self) -> Self {
        Self { lower: firm.nearest(self.lower), upper: firm.nearest(self.upper) }
    }

    pub(super) fn nearest<T: Ord + From<Discs>>(self, score: T) -> T {
        score.clamp(self.lower.into(), self.upper.into())
    }

    /// Of a choice between the two.
    pub(super) fn max(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.max(other.upper) }
    }
}

impl Neg for Bounds {
    type Output = Self;

    fn neg(self) -> Self {
        Self { lower: -self.upper, upper: -self.lower }
    }
}

impl TryFrom<[i32; 2]> for Bounds {
    type Error = &'static str;

    fn try_from([lower, upper]: [i32; 2]) -> Result<Self, Self::Error> {
        let is_valid = is_result(lower) && is_result(upper) && lower <= upper;
        let bounds = Self { lower: Discs(lower), upper: Discs(upper) };
        is_valid.then_some(bounds).ok_or("expected two even scores from -64 to 64, in order")
    }
}

impl From<Bounds> for [i32; 2] {
    fn from(bounds: Bounds) -> Self {
        [bounds.lower.0, bounds.upper.0]
    }
}

pub(super) fn is_result(discs: i32) -> bool {
    (-WIPE_OUT.0..=WIPE_OUT.0).contains(&discs) && discs % STEP.0 == 0
}

/// The possible result that is nearest to `estimate`.
pub(super) fn rounded(estimate: Estimate) -> Discs {
    (estimate + Estimate::discs(1)).result_at_most()
}

/// That the mover scores at least, or at most, so much.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Claim {
    pub bound: Bound,
    pub score: Discs,
}

impl Claim {
    pub(super) fn at_least(score: Discs) -> Self {
        Self { bound: Bound::AtLeast, score }
    }

    pub(super) fn at_most(score: Discs) -> Self {
        Self { bound: Bound::AtMost, score }
    }

    /// What holds if this does not.
    pub(super) fn opposite(self) -> Self {
        match self.bound {
            Bound::AtLeast => Self::at_most(self.score - STEP),
            Bound::AtMost => Self::at_least(self.score + STEP),
        }
    }

    /// The score of the lower bound among this and its opposite.
    pub(super) fn threshold(self) -> Discs {
        self.score.max(self.opposite().score)
    }

    /// By how many discs it holds if the score is `guess`: 0 on the edge, and negative if it fails.
    pub(super) fn margin(self, guess: Estimate) -> f64 {
        let lead = (guess - self.score.into()).as_discs();
        if self.bound == Bound::AtLeast { lead } else { -lead }
    }

    /// Tells claims apart, for a set of them.
    pub(super) fn key(self) -> (bool, i32) {
        (self.bound == Bound::AtLeast, self.score.0)
    }
}

/// The same claim, made of the other player.
impl Neg for Claim {
    type Output = Self;

    fn neg(self) -> Self {
        match self.bound {
            Bound::AtLeast => Self::at_most(-self.score),
            Bound::AtMost => Self::at_least(-self.score),
        }
    }
}
