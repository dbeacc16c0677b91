//! Multi-ProbCut: a shallow search stands in for a deep one when it lands far outside the window.

use super::node::Node;
use super::trial::Trial;
use super::window::Window;
use super::worker::{Aborted, Worker};
use crate::eval::Assessment;
use crate::kernel::Kernel;
use crate::score::{Confidence, Estimate};
use crate::table::Effort;

impl<K: Kernel> Worker<'_, '_, K> {
    /// The bound at which `node` is cut, if a shallow search is confident enough of it.
    #[inline(always)]
    pub(super) fn probcut(&mut self, node: &Node) -> Result<Option<Estimate>, Aborted> {
        if node.effort.confidence == Confidence::CERTAIN || !node.is_null_window() {
            return Ok(None);
        }
        let Some(probe) = self.forecaster.probe(node.board.empties().len(), node.effort.depth)
        else {
            return Ok(None);
        };
        let Assessment { estimate: evaluation, doubt } = self.evaluator.assess(node.board);
        let forecast =
            self.forecaster.forecast(probe, doubt, node.effort.confidence, node.is_solve());
        // In a solve the line between failing low and high lies midway between two results.
        let Window { alpha, beta } = node.window;
        let line = Estimate((alpha.0 + beta.0) >> 1);
        let (cuts_above, cuts_at_most) = (line - forecast.low, line - forecast.high);

        let [clear_below, clear_above] = forecast.clearances;
        let hopes_high = evaluation > cuts_above + clear_above;
        let hopes_low = evaluation <= cuts_at_most - clear_below;
        let bar = if hopes_high { cuts_above } else { cuts_at_most };
        if !hopes_high && !hopes_low || bar.0.abs() >= Estimate::MAX.0 {
            return Ok(None);
        }

        let shallow = match forecast.shallow_depth {
            0 => evaluation,
            depth => self.search(Node {
                board: node.board,
                effort: Effort { depth, confidence: self.forecaster.probe_confidence },
                window: Window { alpha: bar, beta: bar + Estimate(1) },
            })?,
        };
        let cut = ((shallow > bar) == hopes_high).then_some(if hopes_high { beta } else { alpha });
        if let Some(log) = self.shared.trials {
            log.record(Trial {
                board: node.board,
                effort: node.effort,
                window: node.window,
                doubt,
                forecast,
                cut,
            });
        }
        Ok(cut)
    }
}
