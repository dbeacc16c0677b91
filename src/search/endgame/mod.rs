//! The exact solver for the last empty squares, where nearly all nodes of a solve are.
//!
//! It answers only "above this threshold or below?", on one thread, with no evaluation and no
//! pruning. The fewer squares are left, the less a node may spend on choosing its move:
//! [`sorted`] plays fastest-first, [`last`] goes by the empty squares alone, and
//! [`final_move`] only counts flips.

mod cache;
mod final_move;
mod last;
mod solver;
mod sorted;
mod threshold;

pub(crate) use cache::SolverCache;
pub(crate) use solver::Solver;
pub(super) use sorted::weighted_mobility;
pub(super) use threshold::{FAR_BEHIND, Threshold};
