//! Where ProbCut is tried, and with how deep a probe. Calibration writes this into the weights.

/// A node of depth 1 costs hardly more than its probe would.
const SHALLOWEST_PRUNED: usize = 2;
const SHALLOWEST_PRUNED_SOLVE: usize = 12;

/// A probe gets one ply deeper for this many of the search's. It is not pruned, so a deeper one
/// would cost more than its narrower margin saves.
const PLIES_PER_PROBE_PLY: usize = 3;
/// A solve's probe starts to get deeper from this many empty squares.
const SOLVE_PROBE_FROM: usize = 10;

/// The clearance in mean errors, with at least and with at most so many empty squares. Late in the
/// game a wrong cut costs twice the discs, and makes up much of a score's error.
const EARLY_CLEARANCE: (usize, f64) = (36, 0.5);
const LATE_CLEARANCE: (usize, f64) = (28, 2.0);

/// The depth of the probe for a search of `depth`; none where ProbCut is not tried.
pub(super) fn probe_depth(empties: usize, depth: usize) -> Option<usize> {
    let (shallowest, from) = if depth == empties {
        (SHALLOWEST_PRUNED_SOLVE, SOLVE_PROBE_FROM)
    } else {
        (SHALLOWEST_PRUNED, 1)
    };
    (depth >= shallowest).then(|| (depth - from) / PLIES_PER_PROBE_PLY)
}

/// By how much the static evaluation must pass the margin of a probe whose mean error is `spread`.
pub(super) fn clearance(empties: usize, depth: usize, spread: u16) -> u16 {
    if depth == empties {
        return 0;
    }
    let ((early_empties, early), (late_empties, late)) = (EARLY_CLEARANCE, LATE_CLEARANCE);
    let lateness = (early_empties - empties.clamp(late_empties, early_empties)) as f64
        / (early_empties - late_empties) as f64;
    (f64::from(spread) * (early + lateness * (late - early))) as u16
}
