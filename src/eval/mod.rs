//! The learned evaluation, and ProbCut's margins, which describe its errors.

mod cache;
pub(crate) mod features;
pub(crate) mod margins;
pub(crate) mod network;
pub(crate) mod patterns;
mod weights;

pub(crate) use cache::{CachedEvaluator, EvalCache};
pub(crate) use features::Features;
pub(crate) use network::Evaluator;
pub(crate) use weights::Weights;
