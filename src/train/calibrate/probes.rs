//! Where ProbCut is tried, and with how deep a probe. Calibration writes this into the weights.

use crate::score::Confidence;

/// The confidence at which probes prune, and the searches that order moves.
pub(super) const PROBE_CONFIDENCE: Confidence = Confidence::whole(73);

const SHALLOWEST_PRUNED_SOLVE: usize = 12;

/// A probe's depth is this fraction of the search's, counted from this depth on: in the midgame, and
/// in a solve.
const MIDGAME_PROBE: Slope = Slope { plies: 2, per: 5, from: 1 };
const SOLVE_PROBE: Slope = Slope { plies: 1, per: 3, from: 10 };

/// A cut below alpha claims that no move is good, which one overlooked move refutes. Aggressive
/// pruning needs this static margin, in mean errors: for the evaluation alone, and for a probe.
const AGGRESSIVE_LOW_MARGINS: [f64; 2] = [0.7, 0.3];

/// The static margin of conservative pruning, with at least and with at most so many empty squares.
/// Late in the game a wrong cut costs twice the discs, and makes up much of a score's error.
const EARLY_MARGIN: (usize, f64) = (36, 0.5);
const LATE_MARGIN: (usize, f64) = (28, 2.0);
/// What a cut below alpha needs beyond that.
const CONSERVATIVE_LOW_MARGIN: f64 = 2.0;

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
    let ((early_empties, early), (late_empties, late)) = (EARLY_MARGIN, LATE_MARGIN);
    let lateness = (early_empties - empties.clamp(late_empties, early_empties)) as f64
        / (early_empties - late_empties) as f64;
    let conservative = early + lateness * (late - early);
    let aggressive_low = AGGRESSIVE_LOW_MARGINS[usize::from(probe_depth(empties, depth) > Some(0))];
    [[conservative + CONSERVATIVE_LOW_MARGIN, conservative], [aggressive_low, 0.0]]
        .map(|pruning| pruning.map(|errors| (f64::from(spread) * errors) as i16))
}
