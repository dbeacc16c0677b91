//! Edax's books. Its binary `book.dat` has a header, and for each position a [head](layout::Head), its links
//! and its leaf.
//!
//! Unlike ours, the book has records for positions whose mover must pass, and for finished games.
//! Scores are whole discs.

mod export;
mod import;
mod layout;
mod level;

pub(super) use import::{read_binary, read_text};
pub(super) use layout::MAGIC;
