//! Measurements of the search itself: [`Tune`] finds the confidence to use, and [`Compare`] tells
//! what each technique saves.
//!
//! ```
//! use outflank::measure::{Budget, Criterion, Positions, Tune};
//! use outflank::progress::Observer;
//! use outflank::Options;
//!
//! let positions = Positions { count: Some(4), ..Positions::default() };
//! let tune = Tune {
//!     budget: Budget::Nodes(500),
//!     criterion: Criterion::LostDiscs { positions, max_loss: 0.05 },
//!     confidences: vec!["60".parse()?, "90".parse()?],
//!     baseline: "73".parse()?,
//!     by_phase: false,
//!     sample_size: 100,
//!     sample_depth: 1,
//!     options: Options::default(),
//!     file: None,
//! };
//! let tuning = tune.run(&Observer::default())?;
//! println!("{}   # {}", tuning.advice.flags, tuning.advice.note);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each imports only from those above it.
mod error;
mod figure;
mod positions;

mod baseline;
pub(crate) mod cuts;

mod compare;
mod tune;

pub use compare::{Compare, CompareRow, Comparison};
pub use error::Error;
pub use figure::Figure;
pub use positions::{Positions, TestPosition};
pub use tune::{
    Advice, Budget, Choice, Criterion, CutSample, Phase, Tune, TuneFile, TuneRow, Tuning,
};
