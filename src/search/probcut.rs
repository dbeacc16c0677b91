//! Multi-ProbCut: a shallow search stands in for a deep one when it lands far outside the window.
//!
//! The shallow search is itself unpruned, so its errors are the same at every confidence, and one
//! calibration serves them all.

use parking_lot::Mutex;

use super::Window;
use super::node::Node;
use super::worker::{Aborted, Worker};
use crate::board::Board;
use crate::eval::margins::Forecast;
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

        let glance = self.evaluator.evaluate(node.board);
        let hopes_high = glance > cuts_above;
        let bar = if hopes_high { cuts_above } else { cuts_at_most };
        let clearance = if hopes_high || node.is_solve() {
            forecast.clearance
        } else {
            forecast.clearance + LOW_CUT_CLEARANCE
        };
        let lead = if hopes_high { glance - bar } else { bar - glance };
        if lead < clearance || bar.0.abs() >= Estimate::MAX.0 {
            return Ok(None);
        }

        let shallow = match forecast.shallow_depth {
            0 => glance,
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

/// One node at which ProbCut was tried.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trial {
    pub board: Board,
    pub effort: Effort,
    pub window: Window,
    pub forecast: Forecast,
    /// The end of the window at which the node was cut, if it was.
    pub cut: Option<Estimate>,
}

impl Trial {
    pub(crate) fn is_solve(&self) -> bool {
        self.effort.depth == self.board.empties().len()
    }

    /// Whether the node was cut although its `real` score lies on the other side of the window.
    pub(crate) fn was_wrong(&self, real: Estimate) -> bool {
        self.cut.is_some_and(|bound| (bound == self.window.beta) != (real >= self.window.beta))
    }
}

/// Is told of every node at which ProbCut is tried, for calibrating and checking it.
pub(crate) struct TrialLog(Mutex<Box<dyn FnMut(Trial) + Send>>);

impl TrialLog {
    pub(crate) fn new(listener: impl FnMut(Trial) + Send + 'static) -> Self {
        Self(Mutex::new(Box::new(listener)))
    }

    #[cold]
    fn record(&self, trial: Trial) {
        self.0.lock()(trial);
    }
}
