//! The facade that every tool and protocol searches through.

mod options;
#[cfg(test)]
mod tests;
mod variety;

use std::sync::Arc;

pub(crate) use options::{Algorithm, OPTION_SPECS, OptionKind, OptionSpec};
pub use options::{OptionError, Options};
use variety::Variety;

use crate::board::{Board, Position};
use crate::eval::{Glance, ScoredMoves, Weights};
use crate::kernel::{AnyKernel, Portable};
use crate::mcts::{self, MctsSearch, Tree};
use crate::memory;
use crate::score::Estimate;
use crate::search::{
    Control, Event, Goal, Level, Limits, Memory, Monitor, Plan, Preferences, Report, Search,
    TrialLog,
};

/// One engine, with its own table and options. A process may hold any number of them.
pub struct Engine {
    options: Options,
    kernel: AnyKernel,
    weights: Arc<Weights>,
    memory: Memory,
    /// Only under MCTS. The table then takes no memory, unless a solve is asked for.
    tree: Option<Tree>,
    variety: Variety,
    pub(crate) instruments: Instruments,
}

/// The hooks by which the measuring commands look into the search, or take parts out of it.
#[derive(Default)]
pub(crate) struct Instruments {
    pub trials: Option<TrialLog>,
    pub without_table: bool,
    pub without_stability: bool,
}

/// Why an engine cannot be set up as its options ask.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct EngineError(String);

impl Engine {
    /// An engine that has searched nothing yet.
    ///
    /// # Errors
    /// If the table does not fit in memory, the weights cannot be read or the CPU lacks the kernel.
    pub fn new(options: Options) -> Result<Self, EngineError> {
        let weights = load_weights(&options)?;
        Self::with_weights(options, weights)
    }

    /// An engine with weights that are already loaded, whatever `options` names.
    pub(crate) fn with_weights(
        options: Options,
        weights: Arc<Weights>,
    ) -> Result<Self, EngineError> {
        let (kernel, (mut memory, tree)) = (select_kernel(&options)?, allocate(&options)?);
        memory.set_threads(options.threads);
        log::debug!(
            "{} kernel, {} MB, {} threads",
            kernel.name(),
            options.hash_mb,
            options.threads
        );
        let variety = Variety::new(options.seed);
        Ok(Self {
            options,
            kernel,
            weights,
            memory,
            tree,
            variety,
            instruments: Instruments::default(),
        })
    }

    /// The options in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes the options. What was learned is kept unless the table or the weights change.
    ///
    /// # Errors
    /// As for [`new`](Self::new). The engine then stays as it was.
    pub fn configure(&mut self, options: Options) -> Result<(), EngineError> {
        let old = &self.options;
        let kernel = select_kernel(&options)?;
        let weights =
            (options.weights != old.weights).then(|| load_weights(&options)).transpose()?;
        let memory = ((options.hash_mb, options.algorithm) != (old.hash_mb, old.algorithm))
            .then(|| allocate(&options))
            .transpose()?;

        if options.seed != old.seed {
            self.variety = Variety::new(options.seed);
        }
        if weights.is_some() || mcts_settings(&options) != mcts_settings(old) {
            self.tree.iter_mut().for_each(Tree::clear);
        }
        if let Some(memory) = memory {
            (self.memory, self.tree) = memory;
        }
        if let Some(weights) = weights {
            self.weights = weights;
            self.memory.clear_for_new_weights();
        }
        self.memory.set_threads(options.threads);
        (self.kernel, self.options) = (kernel, options);
        Ok(())
    }

    /// Forgets all earlier searches. It takes no time, whatever the table's size.
    pub fn new_game(&mut self) {
        self.memory.clear();
        self.tree.iter_mut().for_each(Tree::clear);
    }

    /// Finds the best moves of `position` within `limits`.
    pub fn search(&mut self, position: Position, limits: Limits) -> Report {
        self.search_with(position, limits, &Control::new(), |_| ())
    }

    /// Like [`search`](Self::search), but another thread can stop it through `control`, and
    /// `observer` hears of its progress.
    pub fn search_with(
        &mut self,
        position: Position,
        limits: Limits,
        control: &Control,
        mut observer: impl FnMut(Event<'_>) + Send,
    ) -> Report {
        self.search_lines(position, limits, self.options.multipv, control, &mut observer)
    }

    /// Like `search_with`, but for a move that will be played: under `max-loss` or a beginner's
    /// level, the first line of the report is the chosen move and may not be the best.
    pub(crate) fn play(
        &mut self,
        position: Position,
        limits: Limits,
        control: &Control,
        mut observer: impl FnMut(Event<'_>) + Send,
    ) -> Report {
        let level = limits.level_in_force(self.preferences().level);
        let max_loss = self.options.max_loss.or(level.map(Level::max_loss)).unwrap_or_default();
        if max_loss.0 == 0 {
            return self.search_with(position, limits, control, observer);
        }
        let mut report =
            self.search_lines(position, limits, Options::ALL_MOVES, control, &mut observer);
        self.variety.choose(&mut report.lines, max_loss);
        report.lines.truncate(self.options.multipv);
        report
    }

    /// Has the system hand over the table's pages now, and not during a search that is timed.
    pub(crate) fn warm_up(&mut self) {
        if self.tree.is_none() {
            self.memory.wipe_table();
        }
    }

    /// The static evaluation, for the mover.
    pub(crate) fn evaluate(&self, board: Board) -> Estimate {
        self.weights.evaluator().evaluate(Portable, board)
    }

    /// The score of each move at depth 1, without the set-up of a search.
    pub(crate) fn glance(&self, board: Board) -> ScoredMoves {
        self.kernel.run(Glance(self.weights.evaluator(), board))
    }

    pub(crate) fn weights(&self) -> &Arc<Weights> {
        &self.weights
    }

    pub(crate) fn kernel(&self) -> AnyKernel {
        self.kernel
    }

    fn search_lines(
        &mut self,
        position: Position,
        limits: Limits,
        lines: usize,
        control: &Control,
        observer: &mut (dyn FnMut(Event<'_>) + Send),
    ) -> Report {
        if position.is_over() {
            return Report::finished_game(position);
        }
        let preferences = self.preferences();
        let monitor =
            &Monitor::new(Plan::new(&limits, preferences, position.empties()), control, observer);
        // Sampling cannot give the exact score that a solve asks for.
        if let Some(tree) = self.tree.as_mut().filter(|_| limits.goal != Goal::Solve) {
            return self.kernel.run(MctsSearch {
                position,
                limits: Limits { level: limits.level_in_force(preferences.level), ..limits },
                lines,
                threads: self.options.threads,
                settings: mcts_settings(&self.options),
                tree,
                weights: &self.weights,
                monitor,
            });
        }
        if self.instruments.without_table {
            self.memory.blind();
        }
        self.kernel.run(Search {
            position,
            lines,
            memory: &mut self.memory,
            weights: &self.weights,
            monitor,
            trials: self.instruments.trials.as_ref(),
            use_stability: !self.instruments.without_stability,
        })
    }

    fn preferences(&self) -> Preferences {
        let Options { level, confidence, endgame_confidence, move_overhead, .. } = self.options;
        Preferences {
            level: level.unwrap_or(Level::DEFAULT),
            confidence,
            endgame_confidence,
            move_overhead,
        }
    }
}

fn mcts_settings(options: &Options) -> mcts::Settings {
    let Options { mcts_policy: policy, mcts_leaf: leaf, exploration, seed, .. } = *options;
    mcts::Settings { policy, leaf, exploration: exploration as f32, seed }
}

fn select_kernel(options: &Options) -> Result<AnyKernel, EngineError> {
    AnyKernel::select(options.kernel).map_err(|error| EngineError(error.to_string()))
}

fn load_weights(options: &Options) -> Result<Arc<Weights>, EngineError> {
    let Some(path) = &options.weights else { return Ok(Weights::embedded()) };
    Weights::read(path)
        .map(Arc::new)
        .map_err(|error| EngineError(format!("{}: {error}", path.display())))
}

/// The system would grant a block larger than the memory, and kill the process once it is used.
fn allocate(options: &Options) -> Result<(Memory, Option<Tree>), EngineError> {
    let refusal =
        |cause| EngineError(format!("no room for a table of {} MB: {cause}", options.hash_mb));
    let installed = memory::installed_bytes().map_or(u64::MAX, |bytes| bytes >> 20);
    if options.hash_mb as u64 >= installed {
        return Err(refusal(format!("there are only {installed} MB of memory")));
    }
    let tree =
        (options.algorithm == Algorithm::Mcts).then(|| Tree::new(options.hash_mb)).transpose();
    let both = tree.and_then(|tree| Ok((Memory::new(options.hash_mb)?, tree)));
    both.map_err(|error| refusal(error.to_string()))
}
