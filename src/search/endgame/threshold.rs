//! The one question that the solver answers.

use std::ops::Neg;

use crate::score::Discs;

/// An odd score, which no game ends with: every result is either above or below it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threshold(pub(super) Discs);

/// A mover who has only to stay above this needs so few discs that stable ones can prove it.
pub(in crate::search) const FAR_BEHIND: Discs = Discs(-30);

impl Threshold {
    /// The threshold between an even `result` and the next.
    #[inline(always)]
    pub(crate) fn above(result: Discs) -> Self {
        Self(result + Discs(1))
    }

    #[inline(always)]
    pub(super) fn is_far_behind(self) -> bool {
        self.0 < FAR_BEHIND
    }

    #[inline(always)]
    pub(crate) fn is_beaten_by(self, score: Discs) -> bool {
        score > self.0
    }
}

impl Neg for Threshold {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// Below every real score: what a node has before it finds a move.
pub(super) const NO_SCORE: Discs = Discs(-66);
