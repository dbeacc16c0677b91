//! `train fit`: passes over the positions of self-play games, and a table of the errors that are left.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use super::samples::{Sample, Samples};
use super::trainer::Trainer;
use super::{Out, name};
use crate::cli::output::{print_line, progress_bar, table};
use crate::eval::Weights;
use crate::kernel::{AnyKernel, Kernel, KernelTask, accelerate};

/// The positions between two steps of the heads.
const BATCH: usize = 4096;

/// Fit the network to self-play games; the result has no ProbCut margins yet
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Files from `train selfplay`
    #[arg(required = true, value_name = "GAMES")]
    games: Vec<PathBuf>,
    /// Passes over the positions
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// How much of a target comes from the later course of the game; weak players' games need more
    #[arg(long, value_name = "PERCENT", default_value_t = 80, value_parser = clap::value_parser!(u8).range(..=100))]
    hindsight: u8,
    /// Go on from these weights, which saves passes [default: start afresh]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// The size of the steps; smaller ones keep more of what `--weights` learned from other games
    #[arg(long, value_name = "PERCENT", default_value_t = 100, value_parser = clap::value_parser!(u8).range(1..=100))]
    pace: u8,
    /// The seed of the first weights and of the order of the positions
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    out: Out,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    args.out.write_weights(|| {
        let start = args
            .weights
            .as_deref()
            .map(|path| Weights::read(path).with_context(|| name(path)))
            .transpose()?;
        let mut samples = Samples::load(&args.games, f32::from(args.hindsight) / 100.0)?;
        ensure!(!samples.fitted.is_empty(), "the files hold no position to fit to");
        print_line(format!(
            "{} games, {} positions to fit to",
            samples.games,
            samples.fitted.len()
        ))?;
        AnyKernel::fastest().run(Fit { args, start, samples: &mut samples })
    })
}

struct Fit<'a> {
    args: &'a Args,
    start: Option<Weights>,
    samples: &'a mut Samples,
}

impl KernelTask for Fit<'_> {
    type Output = anyhow::Result<Weights>;

    fn run<K: Kernel>(self, kernel: K) -> Self::Output {
        let Samples { fitted, held_out, .. } = self.samples;
        let mut rng = Pcg64Mcg::seed_from_u64(self.args.seed);
        let mut trainer = Trainer::new(kernel, fitted, &mut rng)?;
        if let Some(weights) = &self.start {
            trainer.start_from(weights);
        }
        let bar = progress_bar(u64::from(self.args.epochs) * fitted.len().div_ceil(BATCH) as u64);
        for _ in 0..self.args.epochs {
            fitted.shuffle(&mut rng);
            for batch in fitted.chunks(BATCH) {
                let left = 1.0 - bar.position() as f32 / bar.length().unwrap_or(1) as f32;
                let pace = left * f32::from(self.args.pace) / 100.0;
                accelerate!(kernel, || trainer.learn(batch, pace));
                bar.inc(1);
            }
        }
        bar.finish_and_clear();

        let weights = trainer.weights()?;
        print_errors(kernel, &weights, &fitted[..held_out.len().min(fitted.len())], held_out)?;
        Ok(weights)
    }
}

/// The rounded network's root mean square error in discs, by stage of the game.
fn print_errors(
    kernel: impl Kernel,
    weights: &Weights,
    fitted: &[Sample],
    held_out: &[Sample],
) -> std::io::Result<()> {
    let evaluator = weights.evaluator();
    let mut errors = table(&["empties", "error, fitted", "error, held out"]);
    for empties in [1..=10, 11..=16, 17..=24, 25..=36, 37..=60, 1..=60] {
        let error = |samples: &[Sample]| {
            let stage =
                samples.iter().filter(|sample| empties.contains(&sample.board.empties().len()));
            let miss = |sample: &Sample| {
                evaluator.evaluate(kernel, sample.board).as_discs() - f64::from(sample.target)
            };
            let (sum, count) = stage
                .fold((0.0, 0.0), |(sum, count), sample| (sum + miss(sample).powi(2), count + 1.0));
            if count > 0.0 { format!("{:.3}", f64::sqrt(sum / count)) } else { "-".into() }
        };
        errors.add_row([
            format!("{}-{}", empties.start(), empties.end()),
            error(fitted),
            error(held_out),
        ]);
    }
    print_line(errors)
}
