//! The one way to write a file and to resume, so that no failure costs what a file held.
//!
//! A [`Destination`] is written in one go, and a [`Journal`] over a long run that may be resumed.
//! Either way one program at a time may write a file, and an old file gives way only to a finished
//! one. A device or a pipe, such as `/dev/stdout`, holds nothing to lose and is written directly.
//!
//! ```
//! use outflank::storage::{Destination, Error};
//!
//! # let folder = tempfile::tempdir()?;
//! let path = folder.path().join("games.txt");
//! Destination::claim(&path, false)?.write("f5d6c3\n")?;
//! assert!(matches!(Destination::claim(&path, false), Err(Error::Exists(_))));
//! assert!(matches!(Destination::claim(&path, true)?.apart_from([&path]), Err(Error::IsInput(_))));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod destination;
mod error;
mod journal;
mod origin;
mod settings;
#[cfg(test)]
mod tests;

pub use destination::{Destination, Draft, ensure_stdout_apart_from};
pub use error::Error;
pub use journal::Journal;
pub use settings::ensure_same_settings;
