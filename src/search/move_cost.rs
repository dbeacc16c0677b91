//! What a move is expected to cost, in hundredths of a disc.
//!
//! The best first move is not the strongest but the one that refutes the node most cheaply, so
//! a move's cost is `log(size of the proof) - log(chance of a cutoff)`, roughly. The numbers here were
//! tuned for the fewest nodes on self-play positions.

use super::endgame::{FAR_BEHIND, weighted_mobility};
use super::node::Node;
use crate::board::Board;
use crate::board::stability::Stability;
use crate::kernel::Kernel;
use crate::score::Estimate;
use crate::tunable::tunables;

tunables! {
    /// What a doubling of the replies, and so of the proof, costs.
    MIDGAME_DOUBLING_COST: i32 = 600, 0..=1000;
    SOLVE_DOUBLING_COST: i32 = 1550, 500..=3000;
    /// A move that beats beta by less than a safe lead may well fail. With
    /// `shortfall = max(0, beta + safe lead - score)`, its risk is `shortfall - score` in the midgame,
    /// and `shortfall^2 / SHORTFALL_SCALE - score` in a solve.
    MIDGAME_SAFE_LEAD: Estimate = 3, -4..=10;
    SOLVE_SAFE_LEAD: Estimate = 15, 5..=30;
    SHORTFALL_SCALE: Estimate = 9, 3..=30;

    /// In a solve, each empty square beside the mover's discs may become a reply later on.
    POTENTIAL_MOBILITY_COST: i32 = 95, 0..=300;
    /// Stable discs on the edges cut a proof short. For a mover who has only to escape a wipe-out, one of
    /// them ends it, and is worth this much more; that part shrinks to nothing for one who is not far behind.
    STABLE_DISC_GAIN: i32 = 50, 0..=200;
    ESCAPE_GAIN: i32 = 720, 0..=2000;
}

/// Stands for the logarithm of the size of the proof below `child`, short of a solve.
#[inline(always)]
pub(super) fn midgame_size(kernel: impl Kernel, child: Board) -> i32 {
    reply_cost(kernel, child, MIDGAME_DOUBLING_COST.get())
}

/// The same in the solve of `node`, for a board on which its mover has just moved.
#[inline(always)]
pub(super) fn solve_size(kernel: impl Kernel, node: &Node, child: Board) -> i32 {
    let escape = toward_wipe_out(-node.window.beta, (-FAR_BEHIND).into(), ESCAPE_GAIN.get());
    let potential_moves = child.opponent.neighbours() & child.empties();
    let stable = Stability::get().on_edges_of_opponent(child);
    reply_cost(kernel, child, SOLVE_DOUBLING_COST.get())
        + POTENTIAL_MOBILITY_COST.get() * potential_moves.len() as i32
        - (STABLE_DISC_GAIN.get() + escape) * stable.len() as i32
}

/// Stands for minus the logarithm of the chance that a child with this `guess` refutes `node`.
#[inline(always)]
pub(super) fn risk(node: &Node, guess: Estimate) -> i32 {
    let shortfall = |safe_lead| (node.window.beta + safe_lead + guess).0.max(0);
    if node.is_solve() {
        guess.0 + shortfall(SOLVE_SAFE_LEAD.get()).pow(2) / SHORTFALL_SCALE.get().0
    } else {
        guess.0 + shortfall(MIDGAME_SAFE_LEAD.get())
    }
}

/// `most * (lead - from) / (64 - from)`, and at least 0.
#[inline(always)]
pub(super) fn toward_wipe_out(lead: Estimate, from: Estimate, most: i32) -> i32 {
    most * (lead - from).0.max(0) / (Estimate::MAX - from).0
}

#[inline(always)]
fn reply_cost(kernel: impl Kernel, child: Board, doubling_cost: i32) -> i32 {
    cost_of_size((weighted_mobility(child.moves(kernel)) + 1) as f32, doubling_cost)
}

/// A float's bits are its logarithm, with straight lines between the powers of two. Unlike the
/// system's `log2`, that is the same on every machine. This shift leaves 256ths of a doubling.
const TO_256THS: u32 = f32::MANTISSA_DIGITS - 1 - 8;
const ONE: i32 = 1_f32.to_bits() as i32;

/// `doubling_cost * log2(size)`
#[inline(always)]
pub(super) fn cost_of_size(size: f32, doubling_cost: i32) -> i32 {
    (doubling_cost * ((size.to_bits() as i32 - ONE) >> TO_256THS)) >> 8
}

/// The inverse of [`cost_of_size`].
#[inline(always)]
pub(super) fn size_of_cost(cost: i32, doubling_cost: i32) -> f32 {
    const MOST_DOUBLINGS: i32 = 100;
    let in_256ths = ((cost << 8) / doubling_cost).clamp(-MOST_DOUBLINGS << 8, MOST_DOUBLINGS << 8);
    f32::from_bits((ONE + (in_256ths << TO_256THS)) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_costs_follow_the_logarithm() {
        for cost in (-20_000..20_000).step_by(37) {
            let size = size_of_cost(cost, 1000);
            assert!((1000.0 * size.log2() - cost as f32).abs() < 100.0, "{cost}");
            assert!((cost_of_size(size, 1000) - cost).abs() < 6, "{cost}");
        }
    }
}
