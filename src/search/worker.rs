//! The state of one search thread.

use std::sync::Arc;

use super::cut_log::CutLog;
use super::endgame::{Solver, SolverCache};
use super::history::History;
use super::monitor::Monitor;
use super::node::Node;
use super::scheduler::{Scheduler, SplitPoint};
use crate::eval::margins::Predictor;
use crate::eval::{CachedEvaluator, EvalCache, Weights};
use crate::kernel::Kernel;
use crate::score::{Confidence, Estimate};
use crate::table::Table;

/// A thread looks at the limits this often: about every tenth of a millisecond.
const NODES_PER_POLL: u64 = 2048;

/// The search was halted, or this work is over its budget or has become pointless. Nothing is stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aborted;

/// What all threads of one search share.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a, 'm> {
    pub table: &'a Table,
    pub weights: &'a Weights,
    pub monitor: &'a Monitor<'m>,
    /// None on one thread.
    pub scheduler: Option<&'a Scheduler>,
    pub cut_log: Option<&'a CutLog>,
    pub use_stability: bool,
}

/// What one thread keeps from search to search.
pub(super) struct ThreadCaches {
    pub solver: SolverCache,
    evaluations: EvalCache,
}

impl ThreadCaches {
    pub(super) fn new() -> Self {
        Self { solver: SolverCache::new(), evaluations: EvalCache::new() }
    }
}

pub(super) struct Worker<'a, 'm, K> {
    pub kernel: K,
    pub shared: Shared<'a, 'm>,
    pub evaluator: CachedEvaluator<'a, K>,
    pub predictor: Predictor<'a>,
    pub for_probes: (Confidence, Predictor<'a>),
    /// It also holds this thread's count of the nodes since its last poll.
    pub solver: Solver<'a, K>,
    pub history: History,
    /// Its number, from 0.
    pub thread: usize,
    /// The innermost split point that this thread is working for.
    pub split: Option<Arc<SplitPoint>>,
    /// Since the last poll.
    pub stores: usize,
    next_poll: u64,
    /// The search's node count at which this thread gives up what it is trying.
    abort_at: u64,
}

impl<'a, 'm, K: Kernel> Worker<'a, 'm, K> {
    pub(super) fn new(
        kernel: K,
        shared: Shared<'a, 'm>,
        thread: usize,
        caches: &'a mut ThreadCaches,
    ) -> Self {
        let margins = &shared.weights.calibration.margins;
        let probe_confidence = margins.probe_confidence();
        Self {
            kernel,
            shared,
            evaluator: CachedEvaluator {
                kernel,
                evaluator: shared.weights.evaluator(),
                cache: &mut caches.evaluations,
            },
            predictor: margins.at(Confidence::CERTAIN),
            for_probes: (probe_confidence, margins.at(probe_confidence)),
            solver: Solver::new(kernel, &mut caches.solver, shared.use_stability),
            history: History::new(),
            thread,
            split: None,
            stores: 0,
            next_poll: NODES_PER_POLL,
            abort_at: u64::MAX,
        }
    }

    pub(super) fn set_confidence(&mut self, confidence: Confidence) {
        self.predictor = self.shared.weights.calibration.margins.at(confidence);
    }

    /// Call it for each position that is made and then searched, scored or evaluated.
    #[inline(always)]
    pub(super) fn count_node(&mut self) {
        self.solver.nodes += 1;
    }

    /// Of all threads, as far as this one knows.
    pub(super) fn nodes_so_far(&self) -> u64 {
        self.shared.monitor.nodes() + self.solver.nodes
    }

    /// Gives up after about `budget` nodes. It works alone, since helpers would not know of that.
    pub(super) fn search_within(&mut self, budget: u64, node: Node) -> Result<Estimate, Aborted> {
        let scheduler = self.shared.scheduler.take();
        self.abort_at = self.nodes_so_far() + budget;
        let score = self.search(node);
        (self.shared.scheduler, self.abort_at) = (scheduler, u64::MAX);
        score
    }

    #[inline(always)]
    pub(super) fn check_abort(&mut self) -> Result<(), Aborted> {
        if self.solver.nodes >= self.next_poll {
            self.poll();
            if self.shared.monitor.nodes() >= self.abort_at {
                return Err(Aborted);
            }
        }
        let is_cut_off = self.split.as_deref().is_some_and(SplitPoint::is_refuted);
        if is_cut_off || self.shared.monitor.is_halted() { Err(Aborted) } else { Ok(()) }
    }

    #[cold]
    pub(super) fn poll(&mut self) {
        let Shared { table, monitor, .. } = self.shared;
        monitor.poll(std::mem::take(&mut self.solver.nodes));
        table.grow(std::mem::take(&mut self.stores), || !monitor.is_near_deadline());
        self.next_poll = NODES_PER_POLL.min(monitor.nodes_left());
    }
}
