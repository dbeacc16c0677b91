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

/// A probe of version 2 is its depth, bias, spread and a static margin that is no longer read.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Version2 {
    probes: [[[u16; 4]; COUNTS]; COUNTS],
    multiples: [[u16; KNOTS.len()]; 2],
}

/// What follows the uncertainty heads in version 3. A probe is its depth, bias, spread, four static
/// margins and sensitivity, and the error model lacks the last features.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Version3 {
    probes: [[[u16; 8]; COUNTS]; COUNTS],
    multiples: [[u16; KNOTS.len()]; 2],
    probe_risk: u16,
    error_model: [[i16; 11]; 2],
}

const HEAD_BYTES: usize = size_of::<[UncertaintyHead; SPANS]>();

impl Calibration {
    pub(super) const BYTES: usize = HEAD_BYTES + size_of::<Margins>() + size_of::<ErrorModel>();
    pub(super) const VERSION_2_BYTES: usize = size_of::<Version2>();
    pub(super) const VERSION_3_BYTES: usize = HEAD_BYTES + size_of::<Version3>();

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
        let (uncertainty_heads, rest) = bytes.split_at(HEAD_BYTES);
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
        new.set_probes(&old.probes, |[depth, bias, spread, _]| [depth, bias, spread, 0]);
        new
    }

    /// From exactly [`VERSION_3_BYTES`](Self::VERSION_3_BYTES) bytes. What it did not measure is guessed.
    pub(super) fn decode_version_3(bytes: &[u8]) -> Box<Self> {
        let (heads, rest) = bytes.split_at(HEAD_BYTES);
        let (old, mut new): (Version3, _) = (pod_read_unaligned(rest), Self::blank());
        new.uncertainty_heads = pod_read_unaligned(heads);
        (new.margins.multiples, new.margins.probe_risk) = (old.multiples, old.probe_risk);
        new.set_probes(&old.probes, |[depth, bias, spread, .., last]| [depth, bias, spread, last]);
        for (weights, measured) in new.error_model.0.iter_mut().zip(old.error_model) {
            weights[..measured.len()].copy_from_slice(&measured);
        }
        new
    }

    fn set_probes<T: Copy>(&mut self, old: &[[T; COUNTS]; COUNTS], fields: fn(T) -> [u16; 4]) {
        for (probe, &old) in self.margins.probes.iter_mut().flatten().zip(old.as_flattened()) {
            let [depth, bias, spread, sensitivity] = fields(old);
            *probe = Probe { depth, bias: bias.cast_signed(), spread, sensitivity };
        }
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::bytes_of;

    use super::*;
    use crate::eval::uncertainty::Uncertainty;
    use crate::score::Confidence;

    /// The probe's depth and both margins, for a search of depth 7 with 30 empty squares.
    fn prediction(calibration: &Calibration, uncertainty: Uncertainty) -> (u32, i32, i32) {
        let predictor = calibration.margins.at(Confidence::DEFAULT);
        assert!(predictor.probe(30, 6).is_none());
        let prediction = predictor.predict(predictor.probe(30, 7).unwrap(), uncertainty, false);
        (prediction.shallow_depth, prediction.low.0, prediction.high.0)
    }

    #[test]
    fn margins_of_version_2_hold_for_every_uncertainty() {
        let mut old = Version2::zeroed();
        old.probes[30][7] = [2, (-20_i16).cast_unsigned(), 200, 100];
        old.multiples = [[1536; KNOTS.len()]; 2];
        let new = Calibration::decode_version_2(bytes_of(&old));
        assert_eq!(new.margins.probe_confidence(), Confidence::CERTAIN);
        for uncertainty in [Uncertainty::LEAST, Uncertainty(200)] {
            assert_eq!(prediction(&new, uncertainty), (2, -320, 280));
        }
    }

    #[test]
    fn version_3_keeps_its_margins_and_its_ranges() {
        let mut old =
            Version3 { probe_risk: 2700, error_model: [[7; 11]; 2], ..Zeroable::zeroed() };
        old.probes[30][7] = [2, (-20_i16).cast_unsigned(), 200, 1, 2, 3, 4, 1024];
        old.multiples = [[1536; KNOTS.len()]; 2];
        let new = Calibration::decode_version_3(&[&[9; HEAD_BYTES], bytes_of(&old)].concat());
        assert_eq!(new.margins.probe_confidence(), Confidence::DEFAULT);
        assert_eq!(prediction(&new, Uncertainty(64)), (2, -620, 580));
        assert_eq!(bytes_of(&new.uncertainty_heads), [9; HEAD_BYTES]);
        assert_eq!(new.error_model.0[1][10..], [&[7], &ErrorModel::GUESS.0[1][11..]].concat());
    }
}
