//! Where ProbCut is tried, and with how deep a probe. Calibration writes this into the weights.

use crate::score::Confidence;

/// The confidence at which probes prune, and the searches that order moves.
pub(super) const PROBE_CONFIDENCE: Confidence = Confidence::whole(73);

const SHALLOWEST_PRUNED_SOLVE: usize = 12;

/// A probe's depth is this fraction of the search's, counted from this depth on: in the midgame, and
/// in a solve.
const MIDGAME_PROBE: Slope = Slope { plies: 2, per: 5, from: 1 };
const SOLVE_PROBE: Slope = Slope { plies: 1, per: 3, from: 10 };

/// A cut below alpha claims that no move is good, which one overlooked move refutes. In a hasty
/// search it needs this clearance, in mean errors: by the evaluation alone, and by a probe.
const HASTY_LOW_CLEARANCES: [f64; 2] = [0.7, 0.3];

/// A careful search's clearance, with at least and with at most so many empty squares. Late in the
/// game a wrong cut costs twice the discs, and makes up much of a score's error.
const EARLY_CLEARANCE: (usize, f64) = (36, 0.5);
const LATE_CLEARANCE: (usize, f64) = (28, 2.0);
/// What a cut below alpha needs beyond that.
const CAREFUL_LOW_CLEARANCE: f64 = 2.0;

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

/// By how much the static evaluation must pass the margin of a probe whose mean error is `spread`.
pub(super) fn static_margins(empties: usize, depth: usize, spread: u16) -> [[i16; 2]; 2] {
    if depth == empties {
        return [[0; 2]; 2];
    }
    let ((early_empties, early), (late_empties, late)) = (EARLY_CLEARANCE, LATE_CLEARANCE);
    let lateness = (early_empties - empties.clamp(late_empties, early_empties)) as f64
        / (early_empties - late_empties) as f64;
    let careful = early + lateness * (late - early);
    let hasty_low = HASTY_LOW_CLEARANCES[usize::from(probe_depth(empties, depth) > Some(0))];
    [[careful + CAREFUL_LOW_CLEARANCE, careful], [hasty_low, 0.0]]
        .map(|manner| manner.map(|errors| (f64::from(spread) * errors) as i16))
}
