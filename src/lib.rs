//! A Reversi (Othello) engine.
//!
//! Make an [`Engine`], give it a [`Position`] and [`Limits`], and read the [`Report`]:
//!
//! ```
//! use outflank::{Engine, Limits, Options, Position};
//!
//! let position: Position =
//!     "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O".parse()?;
//! let mut engine = Engine::new(Options::default())?;
//! let report = engine.search(position, Limits::solve());
//! assert_eq!(report.best_move(), Some("b7".parse()?));
//! assert_eq!(report.score().to_string(), "+0");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each layer imports only from those above it.
mod choice;

mod kernel;

mod clock;
mod platform;
mod score;
mod shard;
#[cfg(feature = "tools")]
pub mod storage;
mod tunable;

mod board;

mod eval;
mod table;

mod search;

pub mod json;
pub mod parallel;

pub mod book;
mod mcts;

mod engine;

pub mod bench;

pub mod formats;

#[cfg(feature = "tools")]
pub mod plot;
#[cfg(feature = "tools")]
pub mod problem;
pub mod review;
pub mod verify;

#[cfg(feature = "tools")]
pub mod prover;

pub mod openings;

pub mod protocol;

#[cfg(feature = "tools")]
pub mod stats;

#[cfg(feature = "tools")]
pub mod matches;

#[cfg(feature = "tools")]
pub mod progress;

#[cfg(feature = "tools")]
pub mod book_tools;

#[cfg(feature = "tools")]
pub mod measure;
#[cfg(feature = "tools")]
pub mod train;

#[cfg(feature = "cli")]
mod cli;

pub use board::{
    Color, Game, IllegalMove, Move, ParseMoveError, ParsePositionError, Position, Square,
    TranscriptError,
};
pub use choice::ChoiceError;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{main, main_with};
pub use clock::Clock;
pub use engine::{
    Algorithm, BookChoice, ConfidenceSchedule, Elo, EloError, Engine, EngineError, IdleOption,
    OptionError, OptionKind, OptionSpec, Options, Purpose, ScheduleError, Settings, perft,
};
pub use eval::{Weights, WeightsError};
pub use kernel::KernelChoice;
pub use mcts::{Leaf as MctsLeaf, Policy as MctsPolicy};
pub use score::{Confidence, ConfidenceError, Score};
pub use search::{
    Bound, Chances, Control, Event, Level, LevelError, Limits, Line, Report, Samples,
};
pub use shard::Shard;
#[cfg(feature = "tunable")]
pub use {search::parameters, tunable::Parameter};
