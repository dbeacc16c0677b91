//! The learned evaluation, and ProbCut's margins, which describe its errors.

mod cache;
mod digits;
pub(crate) mod features;
pub(crate) mod folding;
pub(crate) mod margins;
pub(crate) mod network;
mod patterns;
mod weights;

pub(crate) use cache::{CachedEvaluator, EvalCache};
pub(crate) use network::{Evaluator, ScoreMoves, ScoredMoves};
pub use weights::{Weights, WeightsError};
