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

mod comparison;
mod verdict;

mod examiner;
mod judge;

mod batch;
mod lesson;
mod summary;

pub use batch::{Finding, game, game_with, games};
pub use judge::{Judgement, judge};
pub use lesson::{annotate, worst_mistakes};
pub use summary::{Mistake, Phase, PlayerSummary, Summary, Tally};
pub use verdict::{Severity, Swing};
