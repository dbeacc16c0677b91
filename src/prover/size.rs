//! How many nodes the proof of a claim will take.
//!
//! The logarithm of the mean is a weighted sum, fitted to 7,000 jobs from solves of self-play positions
//! with 22 to 28 empty squares. It is often far off for one job, and seldom by a factor of two for all
//! of a solve.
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
const LOG_NODES: f64 = 9.75;
const PER_EMPTY: f64 = 0.64;
const ATTACKER_MOVES_FIRST: f64 = -0.41;
/// For each disc by which the claim is expected to hold.
const PER_MARGIN: f64 = -0.085;
/// For each disc that the attacker is to score. A side that is far behind has few moves all the way.
const PER_LEAD: f64 = -0.043;
/// For `ln(1 + mobility)`.
const DEFENDER_MOBILITY: f64 = 2.3;
const ATTACKER_MOBILITY: f64 = -0.63;
/// For each empty square beside the attacker's discs, less each beside the defender's.
const PER_POTENTIAL_MOVE: f64 = 0.067;

/// Of `claim` about `position`, whose score is likely to be `guess`.
pub(super) fn proof_nodes(position: Position, guess: Estimate, claim: Claim) -> f64 {
    let (attacker, lead, turn) = match claim.bound {
        Bound::AtLeast => (position.board(), claim.score, ATTACKER_MOVES_FIRST),
        Bound::AtMost => (position.board().pass(), -claim.score, 0.0),
    };
    let defender = attacker.pass();
    let mobility = |side: Board| f64::from(side.moves(Portable).len()).ln_1p();
    let potential = |side: Board| f64::from((side.opponent.neighbours() & side.empties()).len());
    let log_nodes = LOG_NODES
        + turn
        + PER_EMPTY * (f64::from(position.empties()) - USUAL_EMPTIES)
        + PER_MARGIN * claim.margin(guess).max(0.0)
        + PER_LEAD * f64::from(lead.0)
        + DEFENDER_MOBILITY * mobility(defender)
        + ATTACKER_MOBILITY * mobility(attacker)
        + PER_POTENTIAL_MOVE * (potential(defender) - potential(attacker));
    log_nodes.exp().max(1.0)
}
