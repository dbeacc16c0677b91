//! The facade that every tool and protocol searches through.

mod batch;
mod dial;
mod error;
mod opening;
mod option_table;
mod options;
mod parts;
mod perft;
mod rated;
mod schedule;
mod settings;
#[cfg(test)]
mod tests;
mod variety;

use std::sync::Arc;

use batch::Workers;
pub(crate) use batch::{Job, Size, Sizing};
#[cfg(feature = "tools")]
pub(crate) use dial::rung_nodes;
pub use dial::{Elo, EloError};
pub use error::{EngineError, OptionError};
pub use opening::BookChoice;
pub use option_table::{OptionKind, OptionSpec};
pub use options::{Algorithm, Options};
use parts::{Parts, allocate, load_weights, select_kernel};
pub use perft::perft;
use rated::RatedSearch;
pub use schedule::{ConfidenceSchedule, ScheduleError};
pub use settings::{IdleOption, Purpose, Settings};
use variety::Variety;

use crate::board::{Board, Position};
use crate::book::Book;
use crate::eval::Weights;
use crate::kernel::{AnyKernel, Portable};
use crate::mcts::{self, MctsSearch, Tree};
use crate::platform::threads::side_by_side;
use crate::score::{Estimate, Score};
use crate::search::{
    Control, CutLog, Event, Goal, Level, Limits, Memory, Monitor, Plan, Preferences, Report, Search,
};

/// One engine, with its own table and options. A process may hold any number of them.
///
/// ```
/// use outflank::{Engine, Limits, Options, Position};
///
/// let mut engine = Engine::new(Options::default())?;
/// let report = engine.search(Position::START, Limits::default().depth(6).lines(2));
/// for line in report.lines() {
///     println!("{} scores {}", line.first_move(), line.score());
/// }
/// # assert_eq!(report.lines().len(), 2);
/// # Ok::<(), outflank::EngineError>(())
/// ```
pub struct Engine {
    options: Options,
    kernel: AnyKernel,
    weights: Arc<Weights>,
    book: Option<Arc<Book>>,
    memory: Memory,
    /// Only under MCTS. The table then takes no memory, unless a solve is asked for.
    tree: Option<Tree>,
    workers: Workers,
    variety: Variety,
    rated: RatedSearch,
    pub(crate) instruments: Instruments,
}

/// The hooks by which the measuring commands look into the search, or take parts out of it.
#[derive(Default)]
pub(crate) struct Instruments {
    pub cut_log: Option<CutLog>,
    pub without_table: bool,
    pub without_stability: bool,
}

impl Engine {
    /// An engine that has searched nothing yet.
    ///
    /// # Errors
    /// If an option is out of range, the table does not fit in memory, the weights or the book
    /// cannot be read, or the CPU lacks the kernel.
    pub fn new(options: Options) -> Result<Self, EngineError> {
        // Each takes some milliseconds the first time.
        let (weights, parts) = side_by_side(|| load_weights(&options), || Parts::new(&options));
        Ok(Self::assemble(weights?, parts?, options))
    }

    /// An engine with weights that are already loaded, whatever `options` names.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn with_weights(options: Options, weights: Arc<Weights>) -> Result<Self, EngineError> {
        Ok(Self::assemble(weights, Parts::new(&options)?, options))
    }

    fn assemble(weights: Arc<Weights>, parts: Parts, options: Options) -> Self {
        let Parts { kernel, mut memory, tree, book } = parts;
        memory.set_threads(options.threads);
        log::debug!(
            "{} kernel, {} MB, {} threads",
            kernel.name(),
            options.hash_mb,
            options.threads
        );
        let variety = Variety::new(options.seed);
        Self {
            book,
            options,
            kernel,
            weights,
            memory,
            tree,
            workers: Workers::default(),
            variety,
            rated: RatedSearch::default(),
            instruments: Instruments::default(),
        }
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
        options.check()?;
        let old = &self.options;
        let kernel = select_kernel(&options)?;
        let weights =
            (options.weights != old.weights).then(|| load_weights(&options)).transpose()?;
        let book = (options.book != old.book).then(|| options.book.load()).transpose()?;
        let memory = ((options.hash_mb, options.algorithm) != (old.hash_mb, old.algorithm))
            .then(|| allocate(&options))
            .transpose()?;

        if options.seed != old.seed {
            self.variety = Variety::new(options.seed);
        }
        if weights.is_some() || mcts_settings(&options) != mcts_settings(old) {
            self.tree.iter_mut().for_each(Tree::clear);
        }
        if let Some(book) = book {
            self.book = book;
        }
        if let Some(memory) = memory {
            (self.memory, self.tree) = memory;
        }
        if let Some(weights) = weights {
            (self.weights, self.workers, self.rated) =
                (weights, Workers::default(), RatedSearch::default());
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
        self.search_lines(position, limits, self.lines(&limits), control, &mut observer)
    }

    /// Like [`search_with`](Self::search_with), but for a move that will be played. With a largest
    /// loss, a [rating](Options::elo) or at a beginner's level, the report's first line is the chosen move and may not be the
    /// best. A solve always gives the best.
    ///
    /// With a limit of time, or from level 8 on, the move may come from the [book](Options::book).
    /// The report then has no nodes. A limit of depth or nodes always gets a search.
    pub fn play(
        &mut self,
        position: Position,
        limits: Limits,
        control: &Control,
        mut observer: impl FnMut(Event<'_>) + Send,
    ) -> Report {
        if let Some(elo) = self.options.elo.filter(|_| limits.goal == Goal::BestMove) {
            return self.play_rated(elo, position, limits, control, &mut observer);
        }
        if let Some(report) = self.play_from_book(position, &limits) {
            observer(Event::Finished(&report));
            return report;
        }
        let max_loss = self.max_loss(&limits);
        if max_loss.0 == 0 {
            return self.search_with(position, limits, control, observer);
        }
        let mut report =
            self.search_lines(position, limits, Options::ALL_MOVES, control, &mut observer);
        self.variety.choose(&mut report.lines, max_loss);
        report.lines.truncate(self.lines(&limits));
        report
    }

    /// Has the next search find no evaluation cached, so that it takes as long as a first one.
    #[cfg(feature = "tools")]
    pub(crate) fn forget_evaluations(&mut self) {
        self.memory.clear_for_new_weights();
    }

    /// Has the system hand over the table's pages now, and not during a search that is timed.
    pub(crate) fn warm_up(&mut self) {
        if self.tree.is_none() {
            self.memory.table_mut().wipe();
        }
    }

    /// What the evaluation makes of `position` without any search, for the mover.
    pub fn evaluate(&self, position: Position) -> Score {
        if position.is_over() {
            return Score::exact(position.board().final_score());
        }
        Score::estimated(self.estimate(position.board()))
    }

    pub(crate) fn estimate(&self, board: Board) -> Estimate {
        self.weights.evaluator().evaluate(Portable, board)
    }

    pub(crate) fn weights(&self) -> &Arc<Weights> {
        &self.weights
    }

    pub(crate) fn book(&self) -> Option<&Arc<Book>> {
        self.book.as_ref()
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
        let preferences = self.preferences(&limits, position.empties());
        let plan = Plan::new(&limits, preferences, position.empties());
        // Sampling cannot give the exact score that a solve asks for.
        if let Some(tree) = self.tree.as_mut().filter(|_| limits.goal != Goal::Solve) {
            let plan = Plan { free_nodes: mcts::FREE_SIMULATIONS, ..plan };
            let monitor = &Monitor::new(plan, control, observer);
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
            self.memory.disable();
        }
        self.kernel.run(Search {
            position,
            moves: limits.moves_in(position),
            lines,
            memory: &mut self.memory,
            weights: &self.weights,
            monitor: &Monitor::new(plan, control, observer),
            cut_log: self.instruments.cut_log.as_ref(),
            use_stability: !self.instruments.without_stability,
        })
    }

    fn lines(&self, limits: &Limits) -> usize {
        limits.lines.unwrap_or(self.options.multipv)
    }

    fn asked_max_loss(&self, limits: &Limits) -> Option<Estimate> {
        limits.max_loss.or(self.options.max_loss.map(Estimate::from_discs))
    }

    fn max_loss(&self, limits: &Limits) -> Estimate {
        let asked = self.asked_max_loss(limits);
        let allowed = asked.or(limits.level_in_force(self.options.level).map(Level::max_loss));
        allowed.filter(|_| limits.goal == Goal::BestMove).unwrap_or_default()
    }

    fn preferences(&self, limits: &Limits, empties: u32) -> Preferences {
        let options = &self.options;
        let scheduled = options.confidence_schedule.at(empties).unwrap_or(options.confidence);
        Preferences {
            level: options.level,
            confidence: limits.confidence.unwrap_or(scheduled),
            endgame_confidence: limits.endgame_confidence.or(options.endgame_confidence),
            move_overhead: options.move_overhead,
            speed: self.memory.speed,
            unpruned_empties: self.weights.calibration.margins.unpruned_empties(),
        }
    }
}

fn mcts_settings(options: &Options) -> mcts::MctsSettings {
    mcts::MctsSettings::new(
        options.mcts_policy,
        options.mcts_leaf,
        options.exploration,
        options.seed,
    )
}
