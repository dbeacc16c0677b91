//! One whole search: calls the helpers, runs the plan's iterations and reports each.

use std::sync::Arc;

use super::cut_log::CutLog;
use super::memory::Memory;
use super::monitor::Monitor;
use super::node::Node;
use super::report::Report;
use super::root::RootMove;
use super::scheduler::Scheduler;
use super::split::is_worth_splitting;
use super::time_budget::FORCED_MOVE_SCALE;
use super::time_scale::TimeScale;
use super::worker::{Shared, Worker};
use crate::board::{Move, Position};
use crate::eval::Weights;
use crate::kernel::{Kernel, KernelTask};
use crate::platform::pool::Pool;

/// A search of a game that is not over.
pub(crate) struct Search<'a, 'm> {
    pub position: Position,
    /// The moves to choose among.
    pub moves: Vec<Move>,
    pub lines: usize,
    pub memory: &'a mut Memory,
    pub weights: &'a Arc<Weights>,
    pub monitor: &'a Monitor<'m>,
    pub cut_log: Option<&'a CutLog>,
    pub use_stability: bool,
}

impl KernelTask for Search<'_, '_> {
    type Output = Report;

    fn run<K: Kernel>(self, kernel: K) -> Report {
        let Self { position, moves, lines, memory, weights, monitor, cut_log, use_stability } =
            self;
        if !monitor.plan.is_sequel {
            memory.table_mut().begin_search();
        }
        let Memory { table, caches, pool, speed } = memory;
        let scheduler = (caches.len() > 1).then(|| Arc::new(Scheduler::new(caches.len())));
        let shared = Shared {
            table,
            weights,
            monitor,
            scheduler: scheduler.as_deref(),
            cut_log,
            use_stability,
        };
        let mut task = scheduler.clone().map(|scheduler| {
            let (table, caches, weights) = (table.clone(), caches.clone(), weights.clone());
            let (monitor, cut_log) = (monitor.silent(), cut_log.cloned());
            move |thread: usize| {
                let (table, weights, monitor, cut_log) =
                    (&*table, &*weights, &monitor, cut_log.as_ref());
                let shared = Shared {
                    table,
                    weights,
                    monitor,
                    scheduler: Some(&scheduler),
                    cut_log,
                    use_stability,
                };
                let mut caches = caches[thread].lock();
                Worker::new(kernel, shared, thread, &mut caches).help(&scheduler, None);
            }
        });

        let (guard, mut own_caches) = (HelpersGuard { pool, shared }, caches[0].lock());
        let mut worker = Worker::new(kernel, shared, 0, &mut own_caches);
        // Waking the helpers costs more than a small search, so it waits for an iteration that can
        // split.
        let report = deepen(&mut worker, position, &moves, lines, || {
            if let Some(task) = task.take() {
                guard.pool.begin(caches.len() - 1, task);
            }
        });
        drop(guard);
        speed.observe(position.empties(), monitor.nodes(), monitor.elapsed());
        Report { nodes: monitor.nodes(), elapsed: monitor.elapsed(), ..report }
    }
}

/// Iterative deepening, and in a solve then the ladder of selectivity levels.
fn deepen<K: Kernel>(
    worker: &mut Worker<K>,
    position: Position,
    choices: &[Move],
    wanted: usize,
    mut call_helpers: impl FnMut(),
) -> Report {
    let monitor = worker.shared.monitor;
    let mut moves = RootMove::all(position, choices);
    let (mut finished, mut time_scale) = (None::<Report>, TimeScale::default());
    let iterations =
        monitor.plan.iterations(position.empties(), moves.len() > 1 && wanted >= moves.len());
    for (index, &effort) in iterations.iter().enumerate() {
        let is_last = index + 1 == iterations.len();
        if !is_last && finished.as_ref().is_some_and(|known| monitor.plan.can_skip(effort, known)) {
            continue;
        }
        let root = Node { board: position.board(), effort, window: monitor.plan.window };
        if is_worth_splitting(effort, root.is_solve()) {
            call_helpers();
        }
        let outcome = worker.search_root(root, &mut moves, wanted);
        worker.poll();
        let Ok(lines) = outcome else {
            if let Some(Report { lines, .. }) = &mut finished
                && let [line] = &mut lines[..]
                && let Some(better) = worker.improved_line(&root, &moves, line.first_move())
            {
                *line = better;
            }
            break;
        };

        let (nodes, elapsed) = (monitor.nodes(), monitor.elapsed());
        let report = Report {
            position,
            lines,
            depth: effort.depth,
            confidence: effort.confidence,
            nodes,
            elapsed,
        };
        let time_scale = time_scale.after(&report, RootMove::rival_node_share(&moves));
        monitor.announce(finished.insert(report));
        let is_forced = moves.len() == 1;
        if !monitor.has_time_for_more(if is_forced { FORCED_MOVE_SCALE } else { time_scale }) {
            break;
        }
    }
    finished.expect("the first iteration has no inner node, so nothing aborts it")
}

/// The helpers' part in one search. However that ends, they are stopped and waited for.
struct HelpersGuard<'a, 'm> {
    pool: &'a mut Pool,
    shared: Shared<'a, 'm>,
}

impl Drop for HelpersGuard<'_, '_> {
    fn drop(&mut self) {
        self.shared.monitor.halt();
        if let Some(scheduler) = self.shared.scheduler {
            scheduler.dismiss();
            self.pool.finish();
        }
    }
}
