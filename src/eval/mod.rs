//! The learned evaluation, and what was measured about its errors.

pub(crate) mod accuracy;
mod cache;
mod calibration;
mod digits;
pub(crate) mod doubt;
pub(crate) mod features;
pub(crate) mod folding;
pub(crate) mod margins;
pub(crate) mod network;
mod patterns;
mod weights;

pub(crate) use cache::{CachedEvaluator, EvalCache};
pub(crate) use calibration::Calibration;
pub(crate) use network::{Assessment, Evaluator, ScoreMoves, ScoredMoves};
pub use weights::{Weights, WeightsError};
