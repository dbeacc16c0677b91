//! What was measured about the errors of one network.

use bytemuck::{Pod, Zeroable, pod_read_unaligned};

use super::error_model::ErrorModel;
use super::margins::{COUNTS, KNOTS, Margins, Probe};
use super::network::SPANS;
use super::uncertainty::UncertaintyHead;

#[derive(Clone)]
pub(crate) struct Calibration {
    pub uncertainty_heads: [UncertaintyHead; SPANS],
    pub margins: Margins,
    pub error_model: ErrorModel,
}

/// All that weights of version 2 know. A probe is its depth, bias, spread and static margin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Version2 {
    probes: [[[u16; 4]; COUNTS]; COUNTS],
    multiples: [[u16; KNOTS.len()]; 2],
}

/// What a midgame cut below alpha needed beyond the static margin that version 2 records.
const VERSION_2_LOW_STATIC_MARGIN: i16 = 400;

impl Calibration {
    pub(super) const BYTES: usize =
        size_of::<[UncertaintyHead; SPANS]>() + size_of::<Margins>() + size_of::<ErrorModel>();
    pub(super) const VERSION_2_BYTES: usize = size_of::<Version2>();

    /// Nothing is pruned, and every position is of the usual uncertainty.
    pub(crate) fn blank() -> Box<Self> {
        let (uncertainty_heads, margins) = Zeroable::zeroed();
        Box::new(Self { uncertainty_heads, margins, error_model: ErrorModel::GUESS })
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        use bytemuck::bytes_of;
        [bytes_of(&self.uncertainty_heads), bytes_of(&self.margins), bytes_of(&self.error_model)]
            .concat()
    }

    /// From exactly [`BYTES`](Self::BYTES) bytes.
    pub(super) fn decode(bytes: &[u8]) -> Box<Self> {
        let (uncertainty_heads, rest) = bytes.split_at(size_of::<[UncertaintyHead; SPANS]>());
        let (margins, error_model) = rest.split_at(size_of::<Margins>());
        Box::new(Self {
            uncertainty_heads: pod_read_unaligned(uncertainty_heads),
            margins: pod_read_unaligned(margins),
            error_model: pod_read_unaligned(error_model),
        })
    }

    /// From exactly [`VERSION_2_BYTES`](Self::VERSION_2_BYTES) bytes. The margins stay as they were
    /// measured: the same for every position, and for probes that prune nothing.
    pub(super) fn decode_version_2(bytes: &[u8]) -> Box<Self> {
        let (old, mut new): (Version2, _) = (pod_read_unaligned(bytes), Self::blank());
        new.margins.multiples = old.multiples;
        for (empties, probes) in old.probes.iter().enumerate() {
            for (searched, &[depth, bias, spread, static_margin]) in probes.iter().enumerate() {
                let above = i16::try_from(static_margin).unwrap_or(i16::MAX);
                let extra = if searched == empties { 0 } else { VERSION_2_LOW_STATIC_MARGIN };
                let static_margins = [[above.saturating_add(extra), above]; 2];
                new.margins.probes[empties][searched] = Probe {
                    depth,
                    bias: bias.cast_signed(),
                    spread,
                    static_margins,
                    sensitivity: 0,
                };
            }
        }
        new
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::margins::Pruning;
    use crate::eval::uncertainty::Uncertainty;
    use crate::score::{Confidence, Estimate};

    #[test]
    fn margins_of_version_2_hold_for_every_uncertainty_and_pruning() {
        let mut old = Version2::zeroed();
        old.probes[30][7] = [2, (-20_i16).cast_unsigned(), 200, 100];
        old.multiples = [[1536; KNOTS.len()]; 2];
        let new = Calibration::decode_version_2(bytemuck::bytes_of(&old));
        assert_eq!(new.margins.probe_confidence(), Confidence::CERTAIN);
        for (pruning, uncertainty) in
            [(Pruning::Conservative, Uncertainty::LEAST), (Pruning::Aggressive, Uncertainty(200))]
        {
            let predictor = new.margins.at(Confidence::DEFAULT, pruning);
            assert!(predictor.probe(30, 6).is_none());
            let prediction = predictor.predict(predictor.probe(30, 7).unwrap(), uncertainty, false);
            assert_eq!(
                (prediction.shallow_depth, prediction.low.0, prediction.high.0),
                (2, -320, 280)
            );
            assert_eq!(prediction.static_margins, [Estimate(500), Estimate(100)]);
        }
    }
}
