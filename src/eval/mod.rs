//! The learned evaluation, and what was measured about its errors.

mod cache;
mod calibration;
mod digits;
pub(crate) mod error_model;
pub(crate) mod features;
pub(crate) mod folding;
mod former;
pub(crate) mod margins;
pub(crate) mod network;
mod patterns;
mod sums;
pub(crate) mod uncertainty;
mod weights;

pub(crate) use cache::{CachedEvaluator, EvalCache};
#[cfg(feature = "tools")]
pub(crate) use calibration::Calibration;
pub(crate) use network::{Assessment, Evaluator};
pub use weights::{Weights, WeightsError};
