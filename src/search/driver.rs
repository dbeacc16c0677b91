//! One whole search: starts the threads, runs the plan's steps and reports each.

use super::memory::Memory;
use super::monitor::Monitor;
use super::node::Node;
use super::report::Report;
use super::root::RootMove;
use super::split::is_worth_splitting;
use super::team::Team;
use super::trial::TrialLog;
use super::urgency::Urgency;
use super::worker::{Shared, ThreadCaches, Worker};
use crate::board::{Move, Position};
use crate::eval::Weights;
use crate::kernel::{Kernel, KernelTask};
use crate::platform::threads::{self, Scope};

/// With one legal move and a running clock, this is deep enough for a score and a reply to expect.
const FORCED_MOVE_DEPTH: u32 = 4;

/// A search of a game that is not over.
pub(crate) struct Search<'a, 'm> {
    pub position: Position,
    /// The moves to choose among.
    pub moves: Vec<Move>,
    pub lines: usize,
    pub memory: &'a mut Memory,
    pub weights: &'a Weights,
    pub monitor: &'a Monitor<'m>,
    pub trials: Option<&'a TrialLog>,
    pub use_stability: bool,
}

impl KernelTask for Search<'_, '_> {
    type Output = Report;

    fn run<K: Kernel>(self, kernel: K) -> Report {
        let Self {
            position,
            moves,
            lines,
            memory: Memory { table, caches, speed },
            weights,
            monitor,
            trials,
            use_stability,
        } = self;
        table.begin_search();
        let (own_cache, mut spare_caches) =
            caches.split_first_mut().expect("an engine has a thread");
        let team = (!spare_caches.is_empty()).then(Team::default);
        let shared = Shared { table, weights, monitor, team: team.as_ref(), trials, use_stability };

        let report = threads::scope(|scope| {
            let _cleanup = (monitor.halt_when_dropped(), shared.team.map(Dismissal));
            let mut worker = Worker::new(kernel, shared, own_cache);
            // Starting threads costs more than a small search, so it waits for a step that can split.
            deepen(&mut worker, position, &moves, lines, || {
                start_helpers(scope, kernel, shared, std::mem::take(&mut spare_caches));
            })
        });
        speed.observe(position.empties(), monitor.nodes(), monitor.elapsed());
        Report { nodes: monitor.nodes(), elapsed: monitor.elapsed(), ..report }
    }
}

fn deepen<K: Kernel>(
    worker: &mut Worker<K>,
    position: Position,
    choices: &[Move],
    wanted: usize,
    mut call_helpers: impl FnMut(),
) -> Report {
    let monitor = worker.shared.monitor;
    let mut moves = RootMove::all(position, choices);
    let (mut finished, mut urgency) = (None::<Report>, Urgency::default());
    let steps = monitor.plan.steps(position.empties());
    for (index, &effort) in steps.iter().enumerate() {
        let is_last = index + 1 == steps.len();
        if !is_last && finished.as_ref().is_some_and(|known| monitor.plan.can_skip(effort, known)) {
            continue;
        }
        let root = Node { board: position.board(), effort, window: monitor.plan.window };
        if is_worth_splitting(effort, root.is_solve()) {
            call_helpers();
        }
        let outcome = worker.search_root(root, &mut moves, wanted);
        worker.check_in();
        let Ok(lines) = outcome else {
            if let Some(Report { lines, .. }) = &mut finished
                && let [line] = &mut lines[..]
                && let Some(better) = worker.overtaker(&root, &moves, line.first_move())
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
        let urgency = urgency.after(&report, RootMove::contest(&moves));
        monitor.announce(finished.insert(report));
        let is_forced = moves.len() == 1 && effort.depth >= FORCED_MOVE_DEPTH;
        if !monitor.has_time_for_more(urgency) || is_forced && monitor.is_on_the_clock() {
            break;
        }
    }
    finished.expect("the first step has no inner node, so nothing aborts it")
}

fn start_helpers<'scope, 'a: 'scope, K: Kernel>(
    scope: &'scope Scope<'scope, '_>,
    kernel: K,
    shared: Shared<'a, '_>,
    caches: &'a mut [ThreadCaches],
) {
    let Some(team) = shared.team else { return };
    for cache in caches {
        let help = move || Worker::new(kernel, shared, cache).help(team, None);
        if threads::spawn_helper(scope, help).is_none() {
            break;
        }
    }
}

/// Sends the helpers home when dropped.
struct Dismissal<'a>(&'a Team);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.dismiss();
    }
}
