//! How far the evaluation of one position can be trusted.
//!
//! The terms that give the score also tell whether a position is quiet or sharp. One more linear
//! head, which `outflank train calibrate` fits, reads that off them. The idea of predicting the
//! error for each position is from ymatioun/reversi, which has a second network for it.

use bytemuck::{Pod, Zeroable};

use crate::kernel::Kernel;
use crate::kernel::layers::Terms;

/// The expected error of an evaluation, as a multiple of the usual one at its stage of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Uncertainty(pub u8);

impl Uncertainty {
    pub(crate) const USUAL: Self = Self(32);
    /// No position is as quiet as a linear head may claim.
    pub(crate) const LEAST: Self = Self(10);

    pub(crate) fn multiple(self) -> f64 {
        f64::from(self.0) / f64::from(Self::USUAL.0)
    }
}

/// Its output is the uncertainty less the usual one, so a head of zeros finds every position usual.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct UncertaintyHead {
    pub weights: Terms,
    pub bias: i32,
    pub padding: [i32; 15],
}

impl UncertaintyHead {
    /// The output has this many more bits than a [`Uncertainty`].
    pub(crate) const SHIFT: i32 = 16;

    #[inline(always)]
    pub(super) fn read(&self, kernel: impl Kernel, terms: &Terms) -> Uncertainty {
        let excess = kernel.weigh(&self.weights, terms).wrapping_add(self.bias) >> Self::SHIFT;
        Uncertainty(
            (i32::from(Uncertainty::USUAL.0) + excess)
                .clamp(Uncertainty::LEAST.0.into(), u8::MAX.into()) as u8,
        )
    }
}
