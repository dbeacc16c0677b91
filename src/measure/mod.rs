//! Measurements of the search itself: [`Tune`] finds the confidence to use, and [`Compare`] tells
//! what each technique saves.
//!
//! ```
//! use outflank::measure::{Budget, Positions, Tune};
//! use outflank::progress::Observer;
//! use outflank::{Limits, Options};
//!
//! let tune = Tune {
//!     positions: Positions { count: Some(4), ..Positions::default() },
//!     confidences: vec!["60".parse()?, "90".parse()?],
//!     by_phase: false,
//!     budget: Budget::Cost(Limits::default().nodes(500)),
//!     options: Options::default(),
//! };
//! let tuning = tune.run(&Observer::default())?;
//! println!("{}", serde_json::to_string(&tuning.rows)?);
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
pub use tune::{Advice, Budget, Choice, CutSample, Figures, Phase, Tune, TuneRow, Tuning};
