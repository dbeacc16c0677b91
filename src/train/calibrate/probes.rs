//! Where ProbCut is tried, and with how deep a probe. Calibration writes this into the weights.

use crate::score::Confidence;

/// The confidence at which probes prune, and the searches that order moves.
pub(super) const PROBE_CONFIDENCE: Confidence = Confidence::whole(73);

const SHALLOWEST_PRUNED_SOLVE: usize = 12;

/// A probe's depth is this fraction of the search's, counted from this depth on: in the midgame, and
/// in a solve.
const MIDGAME_PROBE: Slope = Slope { plies: 2, per: 5, from: 1 };
const SOLVE_PROBE: Slope = Slope { plies: 1, per: 3, from: 10 };

struct Slope {
    plies: usize,
    per: usize,
    from: usize,
}

/// The depth of the probe for a search of `depth`; none where ProbCut is not tried.
pub(super) fn probe_depth(empties: usize, depth: usize) -> Option<usize> {
    let (shallowest, Slope { plies, per, from }) =
        if depth == empties { (SHALLOWEST_PRUNED_SOLVE, SOLVE_PROBE) } else { (1, MIDGAME_PROBE) };
    (depth >= shallowest).then(|| (depth - from) * plies / per)
}
