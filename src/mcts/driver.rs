//! One whole search: simulations on every thread until a limit is met.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::leaf::LeafEvaluator;
use super::policy::Policy;
use super::settings::MctsSettings;
use super::simulation::Simulator;
use super::summary;
use super::tree::Tree;
use crate::board::Position;
use crate::eval::Weights;
use crate::kernel::{Kernel, KernelTask, accelerate};
use crate::platform::threads;
use crate::score::Confidence;
use crate::search::{FORCED_MOVE_SCALE, Limits, Monitor, Report, Solver, SolverCache};

/// A thread takes this many simulations at a time, and looks at the limits between.
const BATCH: u64 = 32;
/// However little time is left, a search may run this many: about half a millisecond.
pub(crate) const FREE_SIMULATIONS: u64 = 128;
/// Level N runs `this * N^4` simulations.
const LEVEL_SIMULATIONS: u64 = 2;
/// The most visited line may never get to a given depth, so a depth also limits the simulations:
/// to this many for each disc.
const SIMULATIONS_PER_DEPTH: u64 = 100_000;
/// Reports come each time that the simulations have grown fourfold, and at least this often.
const REPORT_INTERVAL: Duration = Duration::from_secs(1);
const FIRST_REPORT: u64 = 1024;
/// Fewer simulations are over before another thread has started.
const FEWEST_TO_SHARE: u64 = 256;

/// A search of a game that is not over.
pub(crate) struct MctsSearch<'a, 'm> {
    pub position: Position,
    /// With the level that is in force, if any.
    pub limits: Limits,
    pub lines: usize,
    pub threads: usize,
    pub settings: MctsSettings,
    pub tree: &'a mut Tree,
    pub weights: &'a Weights,
    pub monitor: &'a Monitor<'m>,
}

impl KernelTask for MctsSearch<'_, '_> {
    type Output = Report;

    fn run<K: Kernel>(self, kernel: K) -> Report {
        // A root with only some of its moves is of no use to another search, nor the reverse.
        let is_narrowed = self.limits.moves_in(self.position) != self.position.legal_moves();
        if self.settings.tree_policy.policy == Policy::Flat || is_narrowed {
            self.tree.clear();
        }
        self.tree.move_root(self.position.board(), || {
            self.monitor.poll(0);
            self.monitor.is_halted() || self.monitor.is_near_deadline()
        });
        let (search, taken) = (&self, &AtomicU64::new(0));
        let mut cache = SolverCache::new();
        let mut simulator = search.simulator(kernel, &mut cache, 0);
        let choices = search.limits.moves_in(search.position);
        simulator.expand_with(search.tree.root(), search.position.board(), choices);

        threads::scope(|scope| {
            let _halt = search.monitor.halt_when_dropped();
            let threads = if search.budget() < FEWEST_TO_SHARE { 1 } else { search.threads };
            for number in 1..threads {
                let help = move || {
                    let _halt = search.monitor.halt_when_dropped();
                    let mut cache = SolverCache::new();
                    let mut simulator = search.simulator(kernel, &mut cache, number as u64);
                    while search.run_batch(&mut simulator, taken) {}
                };
                if threads::spawn_helper(scope, help).is_none() {
                    break;
                }
            }
            search.lead(&mut simulator, taken);
        });
        let report = self.report();
        if is_narrowed {
            self.tree.clear();
        }
        self.monitor.announce(&report);
        report
    }
}

impl MctsSearch<'_, '_> {
    /// The first thread also reports, and decides when enough is known.
    fn lead<K: Kernel>(&self, simulator: &mut Simulator<K>, taken: &AtomicU64) {
        let monitor = self.monitor;
        let (mut due_at_nodes, mut due_at_time) = (FIRST_REPORT, REPORT_INTERVAL);
        while self.run_batch(simulator, taken) && !self.knows_enough() {
            if monitor.nodes() >= due_at_nodes || monitor.elapsed() >= due_at_time {
                monitor.announce(&self.report());
                (due_at_nodes, due_at_time) =
                    (4 * monitor.nodes(), monitor.elapsed() + REPORT_INTERVAL);
            }
        }
    }

    /// Runs some simulations, and says whether to go on.
    fn run_batch<K: Kernel>(&self, simulator: &mut Simulator<K>, taken: &AtomicU64) -> bool {
        let left = self.budget().saturating_sub(taken.fetch_add(BATCH, Relaxed));
        accelerate!(simulator.leaves.kernel, || {
            for _ in 0..left.min(BATCH) {
                simulator.simulate();
            }
        });
        self.monitor.poll(left.min(BATCH));
        left > BATCH && self.monitor.has_time_for_more(1.0)
    }

    fn budget(&self) -> u64 {
        let by_level =
            self.limits.level.map(|level| LEVEL_SIMULATIONS * u64::from(level.number()).pow(4));
        let by_depth = self.depth_limit().map(|depth| SIMULATIONS_PER_DEPTH * u64::from(depth));
        [self.limits.nodes, by_level, by_depth]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(u64::MAX)
            .max(1)
    }

    fn knows_enough(&self) -> bool {
        let root = self.tree.root();
        let moves = self.tree.children(root);
        let is_decided = root.proof().is_some() && moves.iter().all(|child| child.visits() > 0);
        is_decided
            || moves.len() == 1 && !self.monitor.has_time_for_more(FORCED_MOVE_SCALE)
            || self.depth_limit().is_some_and(|depth| self.report().depth >= depth)
    }

    fn depth_limit(&self) -> Option<u32> {
        self.limits.depth.map(|depth| depth.min(self.position.empties()))
    }

    fn simulator<'a, K: Kernel>(
        &'a self,
        kernel: K,
        cache: &'a mut SolverCache,
        thread: u64,
    ) -> Simulator<'a, K> {
        let root_board = self.position.board();
        let seed = (self.settings.seed ^ root_board.hash())
            .wrapping_add(self.tree.root().visits() ^ thread << 48);
        let leaves = LeafEvaluator {
            kernel,
            leaf: self.settings.leaf,
            evaluator: self.weights.evaluator(),
            solver: Solver::new(kernel, cache, true),
            rng: Pcg64Mcg::seed_from_u64(seed),
        };
        Simulator { tree: self.tree, root_board, settings: self.settings, leaves }
    }

    fn report(&self) -> Report {
        let deepest = self.limits.depth.unwrap_or(u32::MAX).max(1);
        let (root, policy) = (self.position.board(), self.settings.tree_policy.policy);
        let lines = summary::lines(self.tree, root, self.weights, policy, self.lines, deepest);
        Report {
            position: self.position,
            depth: lines[0].moves.iter().map(|choice| choice.discs_placed()).sum(),
            lines,
            // Nothing is pruned by ProbCut; the samples keep this from being taken for a proof.
            confidence: Confidence::CERTAIN,
            nodes: self.monitor.nodes(),
            elapsed: self.monitor.elapsed(),
        }
    }
}
