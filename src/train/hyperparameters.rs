//! The settings of gradient descent: plain SGD for the rows, Adam for the heads.

use serde::{Deserialize, Serialize};

/// How the network learns. The defaults were tuned for today's model.
///
/// Most rows are rare, and an optimiser that evens out their steps would let them learn noise. So
/// no row's learning rate is raised, and the rarer a row is, the more weight decay it gets. For one
/// that the positions pick `count` times:
///
/// ```text
///   learning rate = row_rate / sqrt(1 + count / common_count)
///   weight decay  = row_decay + prior_count / count
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hyperparameters {
    /// Adam's learning rate for the heads.
    pub head_rate: f32,
    /// Their weight decay.
    pub head_decay: f32,
    /// The learning rate of a rare row.
    pub row_rate: f32,
    /// The weight decay of every row.
    pub row_decay: f32,
    /// A row that is picked more often than this is common.
    pub common_count: f32,
    /// Each row is pulled toward zero as if it had been picked this often with no effect.
    pub prior_count: f32,
    /// Common rows start from uniform noise up to this size, which makes the lanes differ.
    pub first_noise: f32,
    /// Huber's loss: residuals beyond this many discs count in proportion and not squared.
    pub huber_discs: f32,
}

impl Default for Hyperparameters {
    fn default() -> Self {
        Self {
            head_rate: 0.002,
            head_decay: 0.01,
            row_rate: 0.14,
            row_decay: 0.0003,
            common_count: 3000.0,
            prior_count: 4.0,
            first_noise: 0.01,
            huber_discs: 7.0,
        }
    }
}

impl Hyperparameters {
    pub(super) fn are_valid(&self) -> bool {
        let Self { head_rate, row_rate, common_count, first_noise, huber_discs, .. } = *self;
        let positive = [head_rate, row_rate, common_count, first_noise, huber_discs];
        let decays = [self.head_decay, self.row_decay, self.prior_count];
        positive.iter().all(|&it| it > 0.0)
            && positive.iter().chain(&decays).all(|it| (0.0..1e9).contains(it))
    }
}
