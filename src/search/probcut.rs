//! Multi-ProbCut: a shallow search stands in for a deep one when it lands far outside the window.
//!
//! How far depends on the depth, the stage of the game, and the uncertainty about the position.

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

/// A cut that the static evaluation makes likely enough to try.
struct Bet {
    assessment: Assessment,
    prediction: Prediction,
    /// Whether the cut would be above beta, and not below alpha.
    is_high: bool,
    /// A high cut needs a shallow score above this, and a low cut one that is not.
    bar: Estimate,
}

impl<K: Kernel> Worker<'_, '_, K> {
    /// The bound at which `node` is cut, if a shallow search is confident enough of it.
    #[inline(always)]
    pub(super) fn probcut(&mut self, node: &Node) -> Result<Option<Estimate>, Aborted> {
        let Some(bet) = self.bet_on(node) else { return Ok(None) };
        let shallow = match bet.prediction.shallow_depth {
            0 => bet.assessment.estimate,
            depth => {
                let window = Window { alpha: bet.bar, beta: bet.bar + Estimate(1) };
                self.search_shallow(node.board, depth, window)?
            }
        };
        Ok(self.settle(node, &bet, shallow))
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

    /// Like [`probcut`](Self::probcut) for a node of depth 1, whose only shallower search is the evaluation.
    #[inline(always)]
    pub(super) fn probcut_by_evaluation(&mut self, node: &Node) -> Option<Estimate> {
        let bet = self.bet_on(node)?;
        self.settle(node, &bet, bet.assessment.estimate)
    }

    #[inline(always)]
    fn bet_on(&mut self, node: &Node) -> Option<Bet> {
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
        let [clear_below, clear_above] = prediction.static_margins;
        let is_high = assessment.estimate > cuts_above + clear_above;
        let is_low = assessment.estimate <= cuts_at_most - clear_below;
        let bar = if is_high { cuts_above } else { cuts_at_most };
        ((is_high || is_low) && bar.0.abs() < Estimate::MAX.0).then_some(Bet {
            assessment,
            prediction,
            is_high,
            bar,
        })
    }

    #[inline(always)]
    fn settle(&self, node: &Node, bet: &Bet, shallow: Estimate) -> Option<Estimate> {
        let Node { board, effort, window } = *node;
        let bound = if bet.is_high { window.beta } else { window.alpha };
        let cut = ((shallow > bet.bar) == bet.is_high).then_some(bound);
        if let Some(log) = self.shared.cut_log {
            let (uncertainty, prediction) = (bet.assessment.uncertainty, bet.prediction);
            log.record(CutAttempt { board, effort, window, uncertainty, prediction, cut });
        }
        cut
    }
}
