//! New weights for the evaluation, from this engine's own games alone.
//!
//! One generation is [`SelfPlay`], a [`Fit`] of the network to those games, and [`Calibrate`], which
//! measures the network's errors for the search. A [`Recipe`] runs many.
//!
//! ```
//! use outflank::progress::Observer;
//! use outflank::train::{Fit, SelfPlay};
//!
//! # let folder = tempfile::tempdir()?;
//! let (out, observer) = (folder.path().join("games.bin"), Observer::default());
//! SelfPlay { games: 20, depth: 1, exact: 6, ..SelfPlay::default() }.run(&out, false, &observer)?;
//! let fitted = Fit { games: vec![out], ..Fit::default() }.run(&observer)?;
//! std::fs::write(folder.path().join("weights.bin"), fitted.weights.to_bytes())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each imports only from those above it.
mod error;

mod exploration;
mod games;
mod merge;
mod selfplay;

mod bias;
mod samples;

mod dataset;
mod hyperparameters;
mod vector;

mod model;
mod rows;

mod fixed;
mod quantisation;

mod trainer;

mod descent;

mod calibrate;
mod fit;

mod recipe;

pub use calibrate::Calibrate;
pub use error::{Error, GamesError};
pub use fit::{Fit, Fitted, StageError, blank_weights};
pub use hyperparameters::Hyperparameters;
pub use merge::merge;
pub use recipe::{Recipe, Trained};
pub use selfplay::SelfPlay;
