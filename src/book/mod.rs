//! Opening books, and the names of openings. `docs/book.md` describes both.
//!
//! ```
//! use outflank::Game;
//! use outflank::book::{Book, opening_name};
//!
//! let game: Game = "f5d6c3d3c4".parse()?;
//! assert_eq!(opening_name(&game), Some("Tiger"));
//! for known in Book::embedded().moves(game.position()) {
//!     println!("{} scores {} at depth {}", known.choice(), known.score(), known.depth());
//! }
//! # Ok::<(), outflank::TranscriptError>(())
//! ```
//!
//! A book holds each position once for its eight images, and none whose mover must pass. A move
//! that leads to another of its positions, or ends the game, is a *link*. One search, the
//! position's *leaf*, covers all its other moves. Values are backed up from the leaves.

// What is known of one position.
mod key;
mod node;
mod value;

// A finished book.
mod error;
mod file;
mod lookup;
mod names;
mod report;
mod stored;
mod summary;

// Making one.
#[cfg(feature = "tools")]
mod frontier;
mod graph;
#[cfg(feature = "tools")]
pub(crate) mod growth;
mod repertoire;

// Other programs' books.
mod edax;
mod egaroucid;
mod foreign;
mod import;

#[cfg(test)]
mod tests;

pub use error::BookError;
pub use file::Book;
pub use foreign::Imported;
pub(crate) use key::orientation;
pub use lookup::BookMove;
pub use names::{named_openings, opening_name, opening_named};
pub use repertoire::Repertoire;
pub use summary::BookSummary;
