//! The record of ProbCut's tries, from which it is calibrated and checked.

use std::sync::Arc;

use parking_lot::Mutex;

use super::window::Window;
use crate::board::Board;
use crate::eval::margins::Prediction;
use crate::eval::uncertainty::Uncertainty;
use crate::score::Estimate;
use crate::table::Effort;

/// One node at which ProbCut was tried.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the tools listen"))]
pub(crate) struct CutAttempt {
    pub board: Board,
    pub effort: Effort,
    pub window: Window,
    pub uncertainty: Uncertainty,
    pub prediction: Prediction,
    /// The end of the window at which the node was cut, if it was.
    pub cut: Option<Estimate>,
}

#[cfg(feature = "tools")]
impl CutAttempt {
    pub(crate) fn is_solve(&self) -> bool {
        self.effort.depth == self.board.empties().len()
    }

    /// Whether the node was cut although its `real` score lies on the other side of the window.
    pub(crate) fn was_wrong(&self, real: Estimate) -> bool {
        self.cut.is_some_and(|bound| (bound == self.window.beta) != (real >= self.window.beta))
    }
}

/// Is told of every node at which ProbCut is tried, for calibrating and checking it.
#[derive(Clone)]
pub(crate) struct CutLog(Arc<Mutex<dyn FnMut(CutAttempt) + Send>>);

impl CutLog {
    #[cfg(feature = "tools")]
    pub(crate) fn new(listener: impl FnMut(CutAttempt) + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(listener)))
    }

    #[cold]
    pub(super) fn record(&self, trial: CutAttempt) {
        self.0.lock()(trial);
    }
}
