//! The settings that hold for all searches of one engine.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::dial::Elo;
use super::opening::BookChoice;
use super::schedule::ConfidenceSchedule;
use crate::choice::named_choices;
use crate::kernel::KernelChoice;
use crate::mcts::{Leaf, Policy};
use crate::platform::threads;
use crate::score::Confidence;
use crate::search::Level;

/// How an [`Engine`](super::Engine) searches. Set the fields, or [`set`](Self::set) an option by
/// the name of its flag. Some can also be changed for one search, in its [`Limits`](crate::Limits).
///
/// ```
/// let mut options = outflank::Options::default();
/// options.threads = 2;
/// options.set("confidence", "96.5")?;
/// assert_eq!(options.confidence.percent(), 96.5);
/// assert!(options.set("confidence", "101").is_err());
/// # Ok::<(), outflank::OptionError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Search threads, from 1 to 1024.
    pub threads: usize,
    /// The most megabytes that the transposition table or the MCTS tree may grow to.
    pub hash_mb: usize,
    /// ProbCut's confidence.
    pub confidence: Confidence,
    /// Confidences that replace `confidence` from some number of empty squares on.
    pub confidence_schedule: ConfidenceSchedule,
    /// The confidence of searches that reach the end of the game. None leaves it to the limits.
    pub endgame_confidence: Option<Confidence>,
    /// Alpha-beta or MCTS.
    pub algorithm: Algorithm,
    /// How MCTS shares out its simulations.
    pub mcts_policy: Policy,
    /// How MCTS values a leaf.
    pub mcts_leaf: Leaf,
    /// The exploration constant of MCTS, from 0 to 100. None suits it to the policy and the leaf.
    pub exploration: Option<f64>,
    /// How many of the best moves get a score; [`ALL_MOVES`](Self::ALL_MOVES) for all.
    pub multipv: usize,
    /// The seed of every random choice.
    pub seed: u64,
    /// A weights file. None is the embedded weights.
    pub weights: Option<PathBuf>,
    /// The opening book for moves that are [played](super::Engine::play).
    pub book: BookChoice,
    /// The instruction set.
    pub kernel: KernelChoice,
    /// The strength, which caps every search but a solve and an infinite one, on a clock too. None
    /// leaves it to the limits, or to [`Level::DEFAULT`] if there are none.
    pub level: Option<Level>,
    /// The rating at which moves are [played](super::Engine::play). It stands in for the level, the
    /// book, the other options of the search and every limit but time. None is full strength.
    pub elo: Option<Elo>,
    /// How many discs a move that is [played](super::Engine::play) may lose for the sake of
    /// variety, from 0 to 64. None leaves it to the level.
    pub max_loss: Option<f64>,
    /// Time kept back for delays outside the engine, up to 10 seconds.
    pub move_overhead: Duration,
}

/// The kind of search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Iterative deepening with Multi-ProbCut, and the exact solver.
    Alphabeta,
    /// Monte Carlo tree search.
    Mcts,
}
named_choices!(Algorithm { Alphabeta => "alphabeta", Mcts => "mcts" });

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: 1,
            hash_mb: 128,
            confidence: Confidence::DEFAULT,
            confidence_schedule: ConfidenceSchedule::default(),
            endgame_confidence: None,
            algorithm: Algorithm::Alphabeta,
            mcts_policy: Policy::Ucb1,
            mcts_leaf: Leaf::Playout,
            exploration: None,
            multipv: 1,
            seed: 1,
            weights: None,
            book: BookChoice::Builtin,
            kernel: KernelChoice::Auto,
            level: None,
            elo: None,
            max_loss: None,
            move_overhead: Duration::from_millis(30),
        }
    }
}

impl Options {
    /// A `multipv` that covers every move of any position.
    pub const ALL_MOVES: usize = 64;

    /// The defaults, but with a thread for each core.
    pub fn on_all_cores() -> Self {
        Self { threads: threads::cores(), ..Self::default() }
    }

    /// The files that an engine with these options reads.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let book = if let BookChoice::File(path) = &self.book { Some(path) } else { None };
        self.weights.iter().chain(book).map(PathBuf::as_path)
    }
}
