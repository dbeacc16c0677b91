//! `outflank train`: from nothing to weights, on this engine's own games alone.

mod calibrate;
mod data;
mod fit;
mod model;
mod samples;
mod selfplay;

use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::eval::Weights;
use crate::eval::features::Folding;
use crate::tools::output::{Outcome, create_file};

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
    Init(WeightsOut),
    Selfplay(selfplay::Args),
    Merge(data::MergeArgs),
    Fit(fit::Args),
    Calibrate(calibrate::Args),
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
struct WeightsOut {
    /// The weights file to write; it must not exist
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl WeightsOut {
    /// Runs `make` only if its result can be kept, and leaves no file behind if it fails.
    fn write(&self, make: impl FnOnce() -> anyhow::Result<Weights>) -> anyhow::Result<()> {
        drop(create_file(&self.out)?);
        std::fs::remove_file(&self.out)?;
        let bytes = make()?.encode();
        std::io::Write::write_all(&mut create_file(&self.out)?, &bytes)
            .with_context(|| name(&self.out))
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    match args.step {
        Step::Init(out) => out.write(blank_weights),
        Step::Selfplay(args) => selfplay::run(&args),
        Step::Merge(args) => data::merge(&args),
        Step::Fit(args) => fit::run(&args),
        Step::Calibrate(args) => calibrate::run(&args),
    }?;
    Ok(Outcome::Done)
}

fn blank_weights() -> anyhow::Result<Weights> {
    let folding = Folding::new();
    let rows = bytemuck::zeroed_vec(folding.count);
    Ok(Weights::new(&folding, &rows, bytemuck::zeroed_box(), bytemuck::zeroed_box())?)
}

fn name(path: &Path) -> String {
    path.display().to_string()
}
