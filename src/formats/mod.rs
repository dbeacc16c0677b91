//! Games and positions in the forms that people save them in. `docs/files.md` lists the forms.
//!
//! A [`Reader`] gives [`Record`]s, and [`Record::to_text`] writes one in a [`Format`]:
//!
//! ```
//! use outflank::formats::{Format, Reader};
//!
//! for record in Reader::open("samples/games.pgn")? {
//!     let record = record?;
//!     assert!(record.black.name.starts_with("Outflank"));
//!     println!("{}", record.to_text(Format::Ggf));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A file's name never decides its format. The first bytes tell WTHOR from text, and in text each
//! record is recognised by its own first line, so formats may be mixed.

// What is read.
mod builder;
mod date;
mod dropped;
mod error;
mod escape;
mod fields;
mod figures;
mod filter;
mod note;
mod record;
mod repeats;
mod result;
mod study;
mod tags;

// The lines that it is read from.
mod encoding;
pub(crate) mod lines;
mod source;

// The formats.
mod board;
pub mod diagram;
mod first_line;
pub(crate) mod ggf;
mod grid;
mod json;
mod message;
mod numbered;
mod pgn;
mod sgf;
mod sheet;
mod title;
mod transcript;
mod tree;
mod wthor;

// The choice between them.
mod inputs;
mod reader;
mod text;
mod write;

#[cfg(test)]
mod tests;

pub use dropped::Dropped;
pub use encoding::{Encoding, EncodingError};
pub use error::{FormatError, ReadError, RecordError, Remark};
pub use filter::PlayerFilter;
pub use inputs::{Inputs, Place};
pub use lines::{LineError, Lines};
pub use note::{Mark, Note, Variation};
pub use reader::Reader;
pub use record::{Player, Record};
pub use repeats::Repeats;
pub use result::{Ending, GameResult};
pub use study::{Study, StudyNode};
pub use tags::Tag;
pub use write::{Format, ParseFormatError};

/// The most bytes in one line, and in one record of several lines.
const SIZE_LIMIT: usize = 1 << 20;

/// How deep the variations of a game may nest.
const NESTING_LIMIT: usize = 1000;

/// What is not a file may be endless. It is given up after this many bad records in a row,
const MOST_BAD_IN_A_ROW: usize = 10_000;
/// or after this many bytes without a good one.
const MOST_BYTES_WITHOUT_RECORD: usize = 16 << 20;
