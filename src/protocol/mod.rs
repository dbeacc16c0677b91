use crate::tools::output::Outcome;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: Args) -> anyhow::Result<Outcome> {
    anyhow::bail!("this command is not built yet")
}

/// Rewrites the Edax-style flags that some clients add as this program's own.
pub(crate) fn translate_flags(words: Vec<std::ffi::OsString>) -> Vec<std::ffi::OsString> {
    words
}
