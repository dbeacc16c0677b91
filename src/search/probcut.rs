//! Multi-ProbCut: a shallow search stands in for a deep one when it lands far outside the window.
//!
//! How far depends on the depth, the stage of the game, and the uncertainty of the evaluation.

use super::cut_log::CutAttempt;
use super::node::Node;
use super::window::Window;
use super::worker::{Aborted, Worker};
use crate::board::Board;
use crate::eval::Assessment;
use crate::eval::margins::Prediction;
use crate::kernel::Kernel;
use crate::score::{Confidence, Estimate};
use crate::table::Effort;
use crate::tunable::tunables;

tunables! {
    /// The static margins, in percent of ProbCut's own. A cut below alpha claims that no move is good,
    /// which one overlooked move refutes, so it needs more. These are for a cut by the evaluation alone,
    STATIC_BELOW: i32 = 15, -50..=200;
    STATIC_ABOVE: i32 = 5, -80..=200;
    /// and these for one with a probe.
    PROBE_STATIC_BELOW: i32 = 10, -200..=200;
    PROBE_STATIC_ABOVE: i32 = -20, -200..=200;
    /// A solve has one for either, and only below alpha.
    SOLVE_STATIC_BELOW: i32 = 40, 0..=200;
}

/// A cut that the static evaluation makes likely enough to try.
struct CutCandidate {
    assessment: Assessment,
    prediction: Prediction,
    /// Whether the cut would be above beta, and not below alpha.
    is_high: bool,
    /// A high cut needs a shallow score above this, and a low cut one that is not.
    threshold: Estimate,
}

impl<K: Kernel> Worker<'_, '_, K> {
    /// The bound at which `node` is cut, if a shallow search is confident enough of it.
    #[inline(always)]
    pub(super) fn probcut(&mut self, node: &Node) -> Result<Option<Estimate>, Aborted> {
        let Some(candidate) = self.cut_candidate(node) else { return Ok(None) };
        let shallow = match candidate.prediction.shallow_depth {
            0 => candidate.assessment.estimate,
            depth => {
                let window =
                    Window { alpha: candidate.threshold, beta: candidate.threshold + Estimate(1) };
                self.search_shallow(node.board, depth, window)?
            }
        };
        Ok(self.decide_cut(node, &candidate, shallow))
    }

    /// A search on the side, which prunes in the same way whatever the real one does.
    #[inline(always)]
    pub(super) fn search_shallow(
        &mut self,
        board: Board,
        depth: u32,
        window: Window,
    ) -> Result<Estimate, Aborted> {
        let (confidence, predictor) = self.for_probes;
        let own = std::mem::replace(&mut self.predictor, predictor);
        let score = self.search(Node { board, effort: Effort { depth, confidence }, window });
        self.predictor = own;
        score
    }

    /// Like [`probcut`](Self::probcut) for a node of depth 1, whose only shallower search is the
    /// evaluation.
    #[inline(always)]
    pub(super) fn probcut_by_evaluation(&mut self, node: &Node) -> Option<Estimate> {
        let candidate = self.cut_candidate(node)?;
        self.decide_cut(node, &candidate, candidate.assessment.estimate)
    }

    #[inline(always)]
    fn cut_candidate(&mut self, node: &Node) -> Option<CutCandidate> {
        let Effort { depth, confidence } = node.effort;
        if confidence == Confidence::CERTAIN || !node.is_null_window() {
            return None;
        }
        let probe = self.predictor.probe(node.board.empties().len(), depth)?;
        let assessment = self.evaluator.assess(node.board);
        let prediction = self.predictor.predict(probe, assessment.uncertainty, node.is_solve());

        // In a solve the line between failing low and high lies midway between two results.
        let line = Estimate((node.window.alpha.0 + node.window.beta.0) >> 1);
        let (cuts_above, cuts_at_most) = (line - prediction.low, line - prediction.high);
        let [static_below, static_above] = static_margins(node, &prediction);
        let is_high = assessment.estimate > cuts_above + static_above;
        let is_low = assessment.estimate <= cuts_at_most - static_below;
        let threshold = if is_high { cuts_above } else { cuts_at_most };
        ((is_high || is_low) && threshold.0.abs() < Estimate::MAX.0).then_some(CutCandidate {
            assessment,
            prediction,
            is_high,
            threshold,
        })
    }

    #[inline(always)]
    fn decide_cut(
        &self,
        node: &Node,
        candidate: &CutCandidate,
        shallow: Estimate,
    ) -> Option<Estimate> {
        let Node { board, effort, window } = *node;
        let bound = if candidate.is_high { window.beta } else { window.alpha };
        let cut = ((shallow > candidate.threshold) == candidate.is_high).then_some(bound);
        if let Some(log) = self.shared.cut_log {
            let (uncertainty, prediction) =
                (candidate.assessment.uncertainty, candidate.prediction);
            log.record(CutAttempt { board, effort, window, uncertainty, prediction, cut });
        }
        cut
    }
}

/// By how much the evaluation must pass the margin too: for a cut below alpha, and for one above beta.
#[inline(always)]
fn static_margins(node: &Node, prediction: &Prediction) -> [Estimate; 2] {
    let percents = match prediction.shallow_depth {
        _ if node.is_solve() => [SOLVE_STATIC_BELOW.get(), 0],
        0 => [STATIC_BELOW.get(), STATIC_ABOVE.get()],
        _ => [PROBE_STATIC_BELOW.get(), PROBE_STATIC_ABOVE.get()],
    };
    let margin = (prediction.high - prediction.low).0 / 2;
    percents.map(|percent| Estimate(margin * percent / 100))
}
