use crate::tools::output::Outcome;

#[derive(Debug, clap::Args)]
pub(crate) struct SolveArgs {}

pub(crate) fn solve(_: SolveArgs) -> anyhow::Result<Outcome> {
    anyhow::bail!("this command is not built yet")
}

#[derive(Debug, clap::Args)]
pub(crate) struct AnalyzeArgs {}

pub(crate) fn analyze(_: AnalyzeArgs) -> anyhow::Result<Outcome> {
    anyhow::bail!("this command is not built yet")
}
