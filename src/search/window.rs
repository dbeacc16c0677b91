//! The range of scores that a search must tell apart.

use crate::score::Estimate;

/// The scores strictly between `alpha` and `beta`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub alpha: Estimate,
    pub beta: Estimate,
}

impl Window {
    pub(crate) const FULL: Self =
        Self { alpha: Estimate(-Estimate::INFINITY.0), beta: Estimate::INFINITY };

    /// The widest window that is worth a search. Nothing beats a wipe-out, so a bound at either end
    /// is the score itself.
    pub(crate) const SCORES: Self = Self { alpha: Estimate(-Estimate::MAX.0), beta: Estimate::MAX };

    /// The same window as the other player sees it.
    #[inline(always)]
    pub(crate) fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}
