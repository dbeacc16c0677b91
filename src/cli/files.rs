//! The flags of the files that commands write.

use std::path::PathBuf;

use crate::prover::ProverError;
use crate::storage::{self, Destination};

/// The flags of a command whose result is a file.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Out {
    /// The file to write
    #[arg(long = "out", value_name = "FILE")]
    pub path: PathBuf,
    /// Replace that file if it exists, once the new one is finished
    #[arg(long)]
    pub overwrite: bool,
}

impl Out {
    pub(crate) fn claim(&self) -> Result<Destination, storage::Error> {
        Destination::claim(&self.path, self.overwrite)
    }
}

/// For the result of a run that was cut short, which is not worth an old file.
pub(crate) fn write_if_new(
    file: Destination,
    bytes: impl AsRef<[u8]>,
) -> Result<(), storage::Error> {
    if file.holds_data() {
        super::output::warn(format_args!("{} stays as it was", file.name().display()));
        return Ok(());
    }
    file.write(bytes)
}

/// The flags that get past a refusal, to be added to its message.
pub(super) fn hint(error: &anyhow::Error) -> &'static str {
    let refusal = match error.downcast_ref() {
        Some(ProverError::Storage(refusal)) => Some(refusal),
        _ => error.root_cause().downcast_ref(),
    };
    match refusal {
        Some(storage::Error::Exists(_)) => "; add --overwrite to replace it",
        Some(storage::Error::Resumable(_)) => ": --resume continues it, --overwrite replaces it",
        _ => "",
    }
}
