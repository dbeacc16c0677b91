//! `outflank train`: from nothing to weights, on this engine's own games alone.

mod calibrate;
mod data;
mod doubts;
mod drift;
mod fit;
mod levels;
mod merge;
mod misses;
mod model;
mod probes;
mod ranges;
mod rounding;
mod samples;
mod selfplay;
mod straying;
mod tempo;
mod trainer;
mod vector;

use std::path::Path;

use crate::cli::files::Out;
use crate::cli::output::Outcome;
use crate::eval::folding::Folding;
use crate::eval::{Calibration, Weights};

/// Make new weights: self-play, fitting and ProbCut calibration
#[derive(Debug, clap::Args)]
#[command(after_help = "Example (scripts/train.sh runs the whole pipeline):
  outflank train selfplay --games 100000 --seed 1 --out games.bin
  outflank train fit games.bin --out fitted.bin
  outflank train calibrate games.bin --weights fitted.bin --out weights.bin")]
pub(crate) struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(Debug, clap::Subcommand)]
enum Step {
    /// Write weights that know nothing, for the first generation to play with
    Init(Out),
    Selfplay(selfplay::Args),
    Merge(merge::Args),
    Fit(fit::Args),
    Calibrate(calibrate::Args),
}

impl Out {
    fn write_weights(&self, make: impl FnOnce() -> anyhow::Result<Weights>) -> anyhow::Result<()> {
        Ok(self.claim()?.write(make()?.encode())?)
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    match args.step {
        Step::Init(out) => out.write_weights(blank_weights),
        Step::Selfplay(args) => selfplay::run(&args),
        Step::Merge(args) => return merge::run(&args),
        Step::Fit(args) => fit::run(&args),
        Step::Calibrate(args) => calibrate::run(&args),
    }?;
    Ok(Outcome::Done)
}

fn blank_weights() -> anyhow::Result<Weights> {
    let folding = Folding::new();
    let rows = bytemuck::zeroed_vec(folding.count);
    Ok(Weights::new(&folding, &rows, bytemuck::zeroed_box(), Calibration::blank())?)
}

fn name(path: &Path) -> String {
    path.display().to_string()
}
