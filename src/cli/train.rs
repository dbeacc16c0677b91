//! `outflank train`: from nothing to weights, on this engine's own games alone.

use std::path::PathBuf;

use anyhow::{anyhow, bail};
use clap::value_parser;

use super::files::{Out, write_if_new};
use super::matches::headline;
use super::observer::observed;
use super::output::{Outcome, print_line, table, warn};
use crate::Shard;
use crate::progress::Observer;
use crate::train::{self, Calibrate, Fit, Recipe, SelfPlay, StageError};

/// Make new weights: self-play, fitting and ProbCut calibration
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  outflank train run scripts/recipe.json --out FOLDER

  outflank train selfplay --games 100000 --seed 1 --out games.bin
  outflank train fit games.bin --out fitted.bin
  outflank train calibrate games.bin --weights fitted.bin --out weights.bin")]
pub(crate) struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(Debug, clap::Subcommand)]
enum Step {
    /// Take all the steps of a recipe; the same command goes on after a stop
    Run {
        /// A JSON file of generations, such as scripts/recipe.json
        recipe: PathBuf,
        /// The folder for the games and the weights of each generation
        #[arg(long, value_name = "FOLDER")]
        out: PathBuf,
        /// Take this share of the recipe's games and positions
        #[arg(long, value_name = "PERCENT", default_value_t = 100, value_parser = value_parser!(u16).range(1..))]
        scale: u16,
        #[command(flatten)]
        cores: Cores,
    },
    /// Write weights that know nothing, for the first generation to play with
    Init(Out),
    /// Play games against itself and label their positions, on one thread
    Selfplay {
        /// Games in the whole run, over all shards
        #[arg(long, value_name = "N")]
        games: u32,
        /// The seed that decides the games
        #[arg(long, value_name = "N", default_value_t = SelfPlay::default().seed)]
        seed: u32,
        /// The depth of the searches that label positions
        #[arg(long, value_name = "N", default_value_t = SelfPlay::default().depth, value_parser = value_parser!(u32).range(1..=60))]
        depth: u32,
        /// Label by exact solves from this many empty squares on
        #[arg(long, value_name = "EMPTIES", default_value_t = SelfPlay::default().exact, value_parser = value_parser!(u32).range(..=60))]
        exact: u32,
        /// Label nothing before this many empty squares; earlier moves take no search
        #[arg(long, value_name = "EMPTIES", default_value_t = SelfPlay::default().label_from, value_parser = value_parser!(u32).range(..=60))]
        label_from: u32,
        /// The weights to play with [default: embedded]
        #[arg(long, value_name = "FILE")]
        weights: Option<PathBuf>,
        /// Play only part I of N of the games; `train merge` joins the parts
        #[arg(long, value_name = "I/N", default_value_t)]
        shard: Shard,
        #[command(flatten)]
        out: Out,
        /// Go on with the file if it exists; each game is added to it as it ends
        #[arg(long, conflicts_with = "overwrite")]
        resume: bool,
    },
    /// Join the shards of one self-play run into the file that a single run gives
    Merge {
        /// Every shard of the run, in any order, or a folder of them
        #[arg(required = true, value_name = "SHARD")]
        shards: Vec<PathBuf>,
        #[command(flatten)]
        out: Out,
    },
    /// Fit the network to self-play games; the result has no ProbCut margins yet
    Fit {
        /// Files from `train selfplay`, or folders of them
        #[arg(required = true, value_name = "GAMES")]
        games: Vec<PathBuf>,
        /// Passes over the positions
        #[arg(long, value_name = "N", default_value_t = Fit::default().epochs, value_parser = value_parser!(u32).range(1..))]
        epochs: u32,
        /// The λ of TD(λ): how much of a target comes from the later course of the game
        #[arg(long, value_name = "PERCENT", default_value_t = percent(Fit::default().lambda), value_parser = value_parser!(u8).range(..=100))]
        hindsight: u8,
        /// Go on from these weights, which saves epochs [default: start afresh]
        #[arg(long, value_name = "FILE")]
        weights: Option<PathBuf>,
        /// The learning rate; a lower one keeps more of what `--weights` learned from other games
        #[arg(long, value_name = "PERCENT", default_value_t = percent(Fit::default().learning_rate), value_parser = value_parser!(u8).range(1..=100))]
        pace: u8,
        /// The seed of the first weights and of the order of the positions
        #[arg(long, value_name = "N", default_value_t = Fit::default().seed)]
        seed: u64,
        #[command(flatten)]
        cores: Cores,
        #[command(flatten)]
        out: Out,
    },
    /// Add the tempo bonus, scale scores to results, and measure ProbCut's margins and the ranges of results
    Calibrate {
        /// Files from `train selfplay`, or folders of them, to take positions from
        #[arg(required = true, value_name = "GAMES")]
        games: Vec<PathBuf>,
        /// The weights to measure [default: embedded]
        #[arg(long, value_name = "FILE")]
        weights: Option<PathBuf>,
        /// Positions to search, one from three games; the time taken grows in proportion
        #[arg(long, value_name = "N", default_value_t = Calibrate::default().positions, value_parser = value_parser!(u32).range(8..))]
        positions: u32,
        #[command(flatten)]
        out: Out,
    },
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
struct Cores {
    /// The threads to use; a fit repeats itself with the same number
    #[arg(long, value_name = "N", default_value_t = Fit::default().threads as u16, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    observed(|observer| take(args.step, observer))?
}

fn take(step: Step, observer: &Observer) -> anyhow::Result<Outcome> {
    match step {
        Step::Run { recipe, out, scale, cores } => {
            let recipe = Recipe::read(&recipe)?.scaled(scale.into());
            let trained = match recipe.run(&out, cores.threads.into(), observer) {
                Err(train::Error::Stopped(_)) => bail!("interrupted; the same command goes on"),
                trained => trained?,
            };
            print_line(format_args!("The new weights are {}.", trained.weights.display()))?;
            if let Some(result) = trained.result {
                let verdict =
                    if result.first.elo_95[0] > 0.0 { "clearly win" } else { "do not clearly win" };
                print_line(format_args!(
                    "{}\nThey {verdict} against the embedded ones.",
                    headline(&result)
                ))?;
            }
        }
        Step::Init(out) => out.claim()?.write(train::blank_weights()?.to_bytes())?,
        Step::Selfplay { games, seed, depth, exact, label_from, weights, shard, out, resume } => {
            let settings =
                SelfPlay { games, seed, depth, exact, label_from, weights, shard, threads: 1 };
            let played = match resume {
                true => settings.resume(&out.path, observer),
                false => settings.run(&out.path, out.overwrite, observer),
            };
            played.map_err(with_hint)?;
        }
        Step::Merge { shards, out } => {
            if !train::merge(&shards, out.claim()?, observer)? {
                return Ok(Outcome::Flawed);
            }
        }
        Step::Fit { games, epochs, hindsight, weights, pace, seed, cores, out } => {
            let [lambda, learning_rate] = [hindsight, pace].map(|it| f32::from(it) / 100.0);
            let (file, threads) = (out.claim()?.apart_from(&games)?, cores.threads.into());
            let mut fit = Fit {
                games,
                weights,
                epochs,
                lambda,
                learning_rate,
                seed,
                threads,
                ..Fit::default()
            };
            // The system's own temporary folder may be held in memory.
            if out.path.is_file() || !out.path.exists() {
                fit.scratch = std::path::absolute(&out.path)?.with_file_name("");
            }
            let fitted = fit.run(observer)?;
            let bytes = fitted.weights.to_bytes();
            if fitted.complete { file.write(bytes) } else { write_if_new(file, bytes) }?;
            print_errors(&fitted.errors)?;
            if !fitted.complete {
                warn("interrupted; those are the errors of a fit that is unfinished");
                return Ok(Outcome::Interrupted);
            }
        }
        Step::Calibrate { games, weights, positions, out } => {
            let out = out.claim()?.apart_from(&games)?;
            out.write(Calibrate { games, weights, positions }.run(observer)?.to_bytes())?;
        }
    }
    Ok(Outcome::Done)
}

/// Has a failure of self-play name the flags that get past it.
fn with_hint(error: train::Error) -> anyhow::Error {
    match error {
        train::Error::Storage(cause) => cause.into(),
        train::Error::Stopped(_) => anyhow!("interrupted; --resume goes on from the last game"),
        train::Error::Dropped(number, cause) => {
            anyhow!(cause).context(format!("game {number} is dropped; --resume goes on from there"))
        }
        other => other.into(),
    }
}

fn percent(share: f32) -> u8 {
    (100.0 * share).round() as u8
}

fn print_errors(errors: &[StageError]) -> std::io::Result<()> {
    let mut table = table(&["empties", "error, fitted", "error, held out"]);
    let cell = |error: &Option<f64>| error.map_or("-".into(), |error| format!("{error:.3}"));
    for StageError { empties, fitted, held_out } in errors {
        let stage = format!("{}-{}", empties.start(), empties.end());
        table.add_row([stage, cell(fitted), cell(held_out)]);
    }
    print_line(table)
}
