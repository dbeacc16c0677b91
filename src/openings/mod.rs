//! Studying openings: what people played beside what a [book](crate::book) says, and drilling lines.
//!
//! ```
//! use outflank::book::{Book, opening_named};
//! use outflank::formats::{PlayerFilter, Reader};
//! use outflank::openings::{Continuations, MoveCounts};
//!
//! let mut counts = MoveCounts::default();
//! for record in Reader::open("samples/games.pgn")? {
//!     counts.count(&record?);
//! }
//! let tiger = opening_named("tiger").unwrap().position();
//! let known = Continuations::of(&Book::embedded(), tiger, Some(&counts), &PlayerFilter::default());
//! for next in known.moves {
//!     println!("{} was played in {} games", next.choice, next.count.unwrap().games);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod continuations;
mod counts;

mod drill;
mod lines;
mod memory;

pub use continuations::{Continuation, Continuations};
pub use counts::{MoveCount, MoveCounts, PlayerCount};
pub use drill::{Drill, DrillError, DrillStatus, Turn};
pub use lines::DrillProgress;
pub use memory::DrillMemory;
