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
mod kernel;

mod memory;
mod score;

mod board;

mod eval;
mod table;

mod search;

mod mcts;

mod engine;

mod formats;

mod tools;

mod arena;
mod protocol;
mod train;

mod cli;

pub use board::{Color, IllegalMove, Move, ParseMoveError, ParsePositionError, Position, Square};
#[doc(hidden)]
pub use cli::main;
pub use engine::{Engine, EngineError, OptionError, Options};
pub use score::{Confidence, ConfidenceError, Score};
pub use search::{Control, Event, Limits, Line, Report};
