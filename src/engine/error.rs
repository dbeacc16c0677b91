//! Why an option or an engine is refused.

use std::io;
use std::path::PathBuf;

use crate::book::BookError;
use crate::eval::WeightsError;
use crate::kernel::KernelChoice;

/// An unknown option, or a value that does not suit it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("unknown option {0:?}")]
    Unknown(String),
    /// The option cannot have this value.
    #[error("{option} {value:?}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// The option's flag, without the dashes.
        option: &'static str,
        /// What it was given.
        value: String,
        /// What it takes, for people to read.
        cause: String,
    },
}

/// Why an engine cannot be set up as its options ask.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// An option is out of its range.
    #[error(transparent)]
    Option(#[from] OptionError),
    /// This CPU lacks the instruction set.
    #[error("this CPU cannot run the {0} kernel; use --kernel auto")]
    Kernel(KernelChoice),
    /// The weights file cannot be used.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Weights {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: WeightsError,
    },
    /// The book's file cannot be used.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Book {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: BookError,
    },
    /// The table does not fit in the memory of this machine or process.
    #[error("no room for a table of {megabytes} MB: {cause}")]
    #[non_exhaustive]
    Memory {
        /// The size that was asked for.
        megabytes: usize,
        /// The system's refusal, or the memory that there is.
        cause: io::Error,
    },
}

// Only the `io::Error`s inside keep the compiler from seeing this, and nothing ever changes them.
impl std::panic::UnwindSafe for EngineError {}
impl std::panic::RefUnwindSafe for EngineError {}
