//! Where ProbCut is tried, and with how deep a probe. Calibration writes this into the weights.

use crate::score::Confidence;

/// The confidence at which probes prune, and the searches that order moves.
pub(super) const PROBE_CONFIDENCE: Confidence = Confidence::whole(73);

/// A node of depth 1 costs hardly more than its probe would.
const SHALLOWEST_PRUNED: usize = 2;
const SHALLOWEST_PRUNED_SOLVE: usize = 12;

/// A probe gets one ply deeper for this many of the search's.
const PLIES_PER_PROBE_PLY: usize = 3;
/// A solve's probe starts to get deeper from this many empty squares.
const SOLVE_PROBE_FROM: usize = 10;

/// The midgame's clearances in mean errors. A cut below alpha claims that no move is good, which one
/// overlooked move refutes, and saves little that cuts in the children do not.
const CLEARANCES: [f64; 2] = [1.5, 0.5];

/// The depth of the probe for a search of `depth`; none where ProbCut is not tried.
pub(super) fn probe_depth(empties: usize, depth: usize) -> Option<usize> {
    let (shallowest, from) = if depth == empties {
        (SHALLOWEST_PRUNED_SOLVE, SOLVE_PROBE_FROM)
    } else {
        (SHALLOWEST_PRUNED, 1)
    };
    (depth >= shallowest).then(|| (depth - from) / PLIES_PER_PROBE_PLY)
}

/// By how much the static evaluation must pass the margin of a probe whose mean error is `spread`:
/// for a cut below alpha, and for one above beta.
pub(super) fn clearances(empties: usize, depth: usize, spread: u16) -> [i16; 2] {
    let errors = if depth == empties { [0.0; 2] } else { CLEARANCES };
    errors.map(|errors| (f64::from(spread) * errors) as i16)
}
