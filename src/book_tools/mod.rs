//! Building a [book](crate::book) by search.
//!
//! ```
//! use outflank::book_tools::{BookBuild, BookFile};
//!
//! # let folder = tempfile::tempdir()?;
//! let file = BookFile::start(&folder.path().join("small.book"), false)?;
//! let build = BookBuild { positions: Some(20), depth: Some(4), ..BookBuild::default() };
//! assert_eq!(build.run(file, &Default::default())?.len(), 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
mod file;
mod request;
mod settings;

pub use file::BookFile;
pub use request::{BookBuild, BuildError};

pub use crate::book::growth::Roots;
