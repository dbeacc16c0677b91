//! `solve --checkpoint` and `--proof`: one position, solved in jobs.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::ValueHint;

use super::progress::{Progress, describe_status};
use super::{JsonRow, ResultTable};
use crate::cli::input::InputArgs;
use crate::cli::output::{Outcome, UsageError, print_json, print_line, warn};
use crate::formats::Place;
use crate::problem::{ProblemError, Verdict};
use crate::prover::{Prover, ProverError, ProverSettings, SolveStatus};
use crate::{Control, Engine, Limits, Options};

/// The files of a solve in jobs.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "One long solve")]
#[command(group(clap::ArgGroup::new("files").multiple(true)))]
pub(crate) struct KeptArgs {
    /// Keep the work in this file; the same command goes on after any stop
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, group = "files")]
    checkpoint: Option<PathBuf>,
    /// Write a proof of the result, for `outflank verify`
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, group = "files")]
    proof: Option<PathBuf>,
    /// Replace that proof's file if it exists
    #[arg(long, requires = "proof")]
    overwrite: bool,
    /// The most nodes of one job [default: 250 million a thread, and 9 seconds]
    #[arg(long, value_name = "N", requires = "files")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    job_nodes: Option<u64>,
}

/// A solve in jobs, and what its output needs.
pub(crate) struct KeptSolve {
    pub prover: Prover,
    place: Place,
    checkpoint: Option<PathBuf>,
    progress: Progress,
}

impl KeptArgs {
    pub(super) fn is_given(&self) -> bool {
        self.checkpoint.is_some() || self.proof.is_some()
    }

    pub(crate) fn open(
        self,
        input: &InputArgs,
        ply: Option<usize>,
        wld: bool,
        options: &Options,
    ) -> anyhow::Result<KeptSolve> {
        let records: Vec<_> = input.open()?.strict().take(2).collect::<Result<_, _>>()?;
        let Ok([(place, mut record)]) = <[_; 1]>::try_from(records) else {
            return Err(
                UsageError("a checkpoint or a proof is of exactly one position".into()).into()
            );
        };
        let length = record.game.plies().len();
        if let Some(ply) = ply.filter(|&ply| ply > length) {
            return Err(ProblemError::TooShort(ply, length)).context(place);
        }
        record.truncate(ply.unwrap_or(length));

        let mut settings = ProverSettings::default();
        (settings.lines, settings.is_win_loss_draw) = (options.multipv, wld);
        (settings.job_nodes, settings.threads) = (self.job_nodes, options.threads);
        (settings.checkpoint, settings.proof) = (self.checkpoint, self.proof);
        settings.overwrite = self.overwrite;
        settings.inputs.extend(input.words.iter().map(PathBuf::from));
        settings.inputs.extend(options.files().map(PathBuf::from));
        let prover = Prover::open(record, &settings)?;
        Ok(KeptSolve { prover, place, checkpoint: settings.checkpoint, progress: Progress::new() })
    }
}

/// The JSON of a solve that is not finished.
#[derive(serde::Serialize)]
struct UnfinishedRow<'a> {
    #[serde(flatten)]
    place: &'a Place,
    #[serde(flatten)]
    status: &'a SolveStatus,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    interrupted: bool,
}

impl KeptSolve {
    /// Has this machine do the jobs.
    pub(super) fn run(
        &mut self,
        engine: &mut Engine,
        limits: Limits,
        control: &Control,
    ) -> anyhow::Result<()> {
        let ran = self.prover.run(engine, limits, control, |status| self.progress.status(status));
        self.progress.clear();
        ran.map_err(|error| self.with_advice(error))
    }

    /// Adds to a failure to write that no work is lost.
    pub(crate) fn with_advice(&self, error: ProverError) -> anyhow::Error {
        let is_of_file = matches!(error, ProverError::Storage(_));
        let error = anyhow::Error::from(error);
        match self.advice().filter(|_| is_of_file) {
            Some(advice) => anyhow::anyhow!("{error:#}; {advice}"),
            None => error,
        }
    }

    fn advice(&self) -> Option<String> {
        let path = self.checkpoint.as_ref()?.display();
        Some(format!("the same command goes on from the jobs in {path}"))
    }

    pub(crate) fn show_news(&mut self) {
        self.prover.news().iter().for_each(|status| self.progress.status(status));
    }

    /// Prints the result, or else how far the solve has got.
    pub(crate) fn end(mut self, json: bool, interrupted: bool) -> anyhow::Result<Outcome> {
        self.progress.clear();
        let place = &self.place;
        if !self.prover.is_done() {
            let status = &self.prover.status();
            if json {
                print_json(&UnfinishedRow { place, status, interrupted })?;
            } else {
                print_line(format_args!("Not solved: {}.", describe_status(status)))?;
            }
            let advice =
                self.advice().unwrap_or_else(|| "--checkpoint would have kept the work".into());
            warn(format_args!(
                "{}; {advice}",
                if interrupted { "interrupted" } else { "a limit was met" }
            ));
            return Ok(if interrupted { Outcome::Interrupted } else { Outcome::Done });
        }
        let answer = self.prover.finish()?;
        if json {
            print_json(&JsonRow { place, answer: Some(&answer), error: None })?;
        } else {
            let mut table = ResultTable::new(true, &Options::default());
            table.print(place, &answer)?;
            table.print_totals(Duration::MAX)?;
        }
        let Verdict::Missed(misses) = answer.verdict else { return Ok(Outcome::Done) };
        warn(format_args!("{place}: missed: {misses}"));
        Ok(Outcome::Flawed)
    }
}
