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

mod judge;
mod lesson;
mod stretch;
mod summary;

pub use judge::{Judgement, judge};
pub use lesson::{Severity, annotate, worst_mistakes};
pub(crate) use stretch::Stretch;
pub use stretch::{game, game_with};
pub use summary::{Mistake, Phase, PlayerSummary, Summary, Tally};
