//! What each move of a game lost, and what to learn from that.
//!
//! ```
//! use outflank::formats::{Format, Record};
//! use outflank::{Color, Engine, Limits, Options, review};
//!
//! let mut record: Record = "f5f6e6f4g5g6g7".parse()?;
//! let mut engine = Engine::new(Options::default())?;
//! let judgements = review::game(&mut engine, &record, Limits::default().depth(4));
//! for mistake in review::worst_mistakes(&judgements, Color::Black) {
//!     println!("{} lost {} discs; {} was best", mistake.played, mistake.loss(), mistake.best);
//! }
//! review::annotate(&mut record, &judgements);
//! assert!(record.to_text(Format::Sgf).contains("g7 loses"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod pair;
mod reason;
mod trace;
mod verdict;

mod judgement;
mod openings;
mod search;

mod batch;
mod puzzle;
mod summary;

mod annotate;
#[cfg(feature = "tools")]
mod chart;
#[cfg(feature = "tools")]
mod file;
mod json;
mod text;

pub use annotate::{annotate, annotated_text};
pub use batch::{ReviewEvent, game, game_with, games, judge, puzzles};
pub use judgement::{Judgement, worst_mistakes};
pub use openings::GivenOpenings;
pub use puzzle::{Answer, AnswerError, Puzzle, Verdict};
pub use reason::{Reason, ReasonKind};
pub use summary::{Mistake, MoveStats, Overview, Phase, PlayerSummary, Summary};
pub use text::conclusion;
pub use verdict::{Severity, Swing};
#[cfg(feature = "tools")]
pub use {chart::chart, file::AnnotatedFile};
