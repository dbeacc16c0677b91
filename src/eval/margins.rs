//! How far a shallow search may be from a deep one, as measured by `outflank train calibrate`.

use bytemuck::{Pod, Zeroable};

use crate::score::{Confidence, Estimate};

/// Empty squares and depths both run from 0 to 64.
pub(crate) const COUNTS: usize = 65;

/// The confidences, in hundredths of a percent, at which the size of the errors is recorded.
pub(crate) const KNOTS: [u16; 16] = [
    5000, 5500, 6000, 6500, 7000, 7500, 8000, 8500, 9000, 9300, 9600, 9800, 9900, 9950, 9990, 10000,
];

/// A multiple of 1 is stored as this.
pub(crate) const MULTIPLE_UNIT: i32 = 1024;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Margins {
    /// By empty squares, then by depth.
    pub probes: [[Probe; COUNTS]; COUNTS],
    /// For each of the [`KNOTS`], the multiple of the spread that holds that share of the errors:
    /// first for the midgame, then for solves. The errors have heavier tails than a normal curve.
    pub multiples: [[u16; KNOTS.len()]; 2],
}

/// The shallow search that stands in for one deep one.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Probe {
    pub depth: u16,
    /// The typical deep score minus shallow score, in hundredths of a disc.
    pub bias: i16,
    /// The mean size of the error, in hundredths of a disc. Zero where ProbCut is not tried.
    pub spread: u16,
    /// By how many hundredths of a disc the static evaluation must pass the margin for a probe.
    pub clearance: u16,
}

/// What a shallow search says about a deep one, at some confidence.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forecast {
    pub shallow_depth: u32,
    /// The deep score is expected from the shallow one plus `low` to the shallow one plus `high`.
    pub low: Estimate,
    pub high: Estimate,
    /// By how much the static evaluation must pass the margin for the shallow search to be tried.
    pub clearance: Estimate,
}

/// The margins at one confidence.
#[derive(Clone, Copy)]
pub(crate) struct Forecaster<'a> {
    margins: &'a Margins,
    multiples: [i32; 2],
}

impl Margins {
    /// The most empty squares with which ProbCut is never tried in a solve.
    pub(crate) fn unpruned_empties(&self) -> u32 {
        (1..COUNTS).take_while(|&empties| self.probes[empties][empties].spread == 0).count() as u32
    }

    pub(crate) fn at(&self, Confidence(wanted): Confidence) -> Forecaster<'_> {
        let above = KNOTS.partition_point(|&knot| knot < wanted).max(1);
        let (past, span) = (wanted - KNOTS[above - 1], KNOTS[above] - KNOTS[above - 1]);
        let multiples = self.multiples.map(|multiples| {
            let (low, high) = (i32::from(multiples[above - 1]), i32::from(multiples[above]));
            low + (high - low) * i32::from(past) / i32::from(span)
        });
        Forecaster { margins: self, multiples }
    }
}

impl Forecaster<'_> {
    /// The forecast for a search of `depth` with `empties` empty squares, if ProbCut is tried there.
    #[inline(always)]
    pub(crate) fn forecast(&self, empties: u32, depth: u32) -> Option<Forecast> {
        let probe = self.margins.probes[empties as usize][depth as usize];
        let multiple = self.multiples[usize::from(depth == empties)];
        let margin =
            (i64::from(probe.spread) * i64::from(multiple) / i64::from(MULTIPLE_UNIT)) as i32;
        (probe.spread > 0 && u32::from(probe.depth) < depth).then(|| Forecast {
            shallow_depth: probe.depth.into(),
            low: Estimate(i32::from(probe.bias) - margin),
            high: Estimate(i32::from(probe.bias) + margin),
            clearance: Estimate(probe.clearance.into()),
        })
    }
}
