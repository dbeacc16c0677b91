//! How many nodes the proof of a claim will take.
//!
//! The logarithm of the mean is a weighted sum, fitted to 16,000 jobs from solves of self-play
//! positions with 24 to 26 empty squares, both even and lopsided. It is often far off for one job, and
//! seldom by a factor of three for all of a solve.
//!
//! The *attacker* is the side whose score the claim bounds from below. It needs one good move in
//! each position, and must answer every move of the *defender*.

use super::bounds::Claim;
use crate::board::{Board, Position};
use crate::kernel::Portable;
use crate::score::Estimate;
use crate::search::Bound;

/// The weights count from this many empty squares.
const USUAL_EMPTIES: f64 = 20.0;
const LOG_NODES: f64 = 11.11;
const PER_EMPTY: f64 = 0.612;
const ATTACKER_MOVES_FIRST: f64 = -0.9;
/// For each disc by which the claim is expected to hold. The score itself adds nothing to these terms.
const PER_MARGIN: f64 = -0.079;
/// For `ln(1 + mobility)`.
const DEFENDER_MOBILITY: f64 = 1.73;
const ATTACKER_MOBILITY: f64 = -0.31;

/// Of `claim` about `position`, whose score is likely to be `guess`.
pub(super) fn proof_nodes(position: Position, guess: Estimate, claim: Claim) -> f64 {
    let (attacker, turn) = match claim.bound {
        Bound::AtLeast => (position.board(), ATTACKER_MOVES_FIRST),
        Bound::AtMost => (position.board().pass(), 0.0),
    };
    let defender = attacker.pass();
    let mobility = |side: Board| f64::from(side.moves(Portable).len()).ln_1p();
    let log_nodes = LOG_NODES
        + turn
        + PER_EMPTY * (f64::from(position.empties()) - USUAL_EMPTIES)
        + PER_MARGIN * claim.margin(guess).max(0.0)
        + DEFENDER_MOBILITY * mobility(defender)
        + ATTACKER_MOBILITY * mobility(attacker);
    log_nodes.exp().max(1.0)
}
