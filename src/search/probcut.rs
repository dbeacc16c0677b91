//! Multi-ProbCut: a shallow search stands in for a deep one when it lands far outside the window.
//!
//! The shallow search is itself unpruned, so its errors are the same at every confidence, and one
//! calibration serves them all.

use super::node::Node;
use super::trial::Trial;
use super::window::Window;
use super::worker::{Aborted, Worker};
use crate::kernel::Kernel;
use crate::score::{Confidence, Estimate};
use crate::table::Effort;

/// A cut below alpha claims that no move is good, which one overlooked move refutes, and saves
/// little that cuts in the children do not. So in the midgame it needs this much more clearance.
const LOW_CUT_CLEARANCE: Estimate = Estimate::discs(4);

impl<K: Kernel> Worker<'_, '_, K> {
    /// The bound at which `node` is cut, if a shallow search is confident enough of it.
    #[inline(always)]
    pub(super) fn probcut(&mut self, node: &Node) -> Result<Option<Estimate>, Aborted> {
        if node.effort.confidence == Confidence::CERTAIN || !node.is_null_window() {
            return Ok(None);
        }
        let Some(forecast) =
            self.forecaster.forecast(node.board.empties().len(), node.effort.depth)
        else {
            return Ok(None);
        };
        // In a solve the line between failing low and high lies midway between two results.
        let Window { alpha, beta } = node.window;
        let line = Estimate((alpha.0 + beta.0) >> 1);
        let (cuts_above, cuts_at_most) = (line - forecast.low, line - forecast.high);

        let evaluation = self.evaluator.evaluate(node.board);
        let hopes_high = evaluation > cuts_above;
        let bar = if hopes_high { cuts_above } else { cuts_at_most };
        let clearance = if hopes_high || node.is_solve() {
            forecast.clearance
        } else {
            forecast.clearance + LOW_CUT_CLEARANCE
        };
        let lead = if hopes_high { evaluation - bar } else { bar - evaluation };
        if lead < clearance || bar.0.abs() >= Estimate::MAX.0 {
            return Ok(None);
        }

        let shallow = match forecast.shallow_depth {
            0 => evaluation,
            depth => self.search(Node {
                board: node.board,
                effort: Effort { depth, confidence: Confidence::CERTAIN },
                window: Window { alpha: bar, beta: bar + Estimate(1) },
            })?,
        };
        let cut = ((shallow > bar) == hopes_high).then_some(if hopes_high { beta } else { alpha });
        if let Some(log) = self.shared.trials {
            log.record(Trial {
                board: node.board,
                effort: node.effort,
                window: node.window,
                forecast,
                cut,
            });
        }
        Ok(cut)
    }
}
