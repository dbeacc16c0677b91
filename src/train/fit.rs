//! Epochs over the positions of self-play games, and the errors that are left.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::Serialize;

use super::dataset::Dataset;
use super::descent::Descent;
use super::error::Error;
use super::hyperparameters::Hyperparameters;
use super::samples::Sample;
use crate::eval::folding::Folding;
use crate::eval::{Calibration, Weights};
use crate::kernel::{AnyKernel, Portable};
use crate::platform::threads;
use crate::progress::Observer;

/// The error on fitted positions is measured on a part of so many batches.
const SAMPLED_BATCHES: usize = 256;
/// The empty squares by which the errors are told.
const STAGES: [RangeInclusive<u32>; 6] = [1..=10, 11..=16, 17..=24, 25..=36, 37..=60, 1..=60];

/// Weights that know nothing, for the first generation to play with.
pub fn blank_weights() -> Result<Weights, Error> {
    let folding = Folding::new();
    let rows = bytemuck::zeroed_vec(folding.count);
    Ok(Weights::new(&folding, &rows, bytemuck::zeroed_box(), Calibration::blank())?)
}

/// A fit of the network to self-play games.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The files of the games.
    pub games: Vec<PathBuf>,
    /// The file of the weights to go on from; none to start afresh.
    pub weights: Option<PathBuf>,
    /// Passes over the positions.
    pub epochs: u32,
    /// The λ of TD(λ), from 0 to 1: how much of a target comes from the later course of the game.
    pub lambda: f32,
    /// A factor for the learning rates, up to 1. A small one forgets less of `weights`.
    pub learning_rate: f32,
    /// Of the first weights and of the order of the positions.
    pub seed: u64,
    /// How the network learns.
    pub model: Hyperparameters,
    /// At most so many are used. The same seed and number of threads give the same weights.
    pub threads: usize,
    /// The folder for a temporary file of the shuffled positions, at 20 bytes each.
    pub scratch: PathBuf,
}

impl Default for Fit {
    fn default() -> Self {
        Self {
            games: Vec::new(),
            weights: None,
            epochs: 2,
            lambda: 0.8,
            learning_rate: 1.0,
            seed: 1,
            model: Hyperparameters::default(),
            threads: threads::cores(),
            scratch: std::env::temp_dir(),
        }
    }
}

/// The result of a [`Fit`].
#[derive(Serialize)]
#[non_exhaustive]
pub struct Fitted {
    /// They prune nothing until they are [calibrated](super::Calibrate).
    #[serde(skip)]
    pub weights: Weights,
    /// By stage of the game, and last for all of it.
    pub errors: Vec<StageError>,
    /// False if it was stopped on its way. The weights are then those that it had come to.
    pub complete: bool,
}

/// The root mean square error of the quantised network, in discs. None without positions.
#[derive(Clone, Debug, Serialize)]
pub struct StageError {
    /// The empty squares of the stage.
    pub empties: RangeInclusive<u32>,
    /// On a sample of the positions that it was fitted to.
    pub fitted: Option<f64>,
    /// On the games that were held out.
    pub held_out: Option<f64>,
}

impl Fit {
    /// Fits the network. Its memory does not grow with the games.
    pub fn run(&self, observer: &Observer) -> Result<Fitted, Error> {
        let Self { epochs, lambda, learning_rate, seed, model: ref settings, .. } = *self;
        self.check()?;
        let read =
            |path: &PathBuf| Weights::read(path).map_err(|it| Error::Weights(path.clone(), it));
        let (start, threads) = (self.weights.as_ref().map(read).transpose()?, self.threads.max(1));
        let data = &Dataset::new(&self.games, lambda, seed, threads, &self.scratch, observer)?;
        let (games, positions) = (data.games, data.positions());
        if positions == 0 {
            return Err(Error::TooFewGames("with a labelled position to fit to".into()));
        }
        observer.note(format_args!("{games} games, {positions} positions to fit to"));
        let start = start.as_ref();
        let descent =
            Descent { data, start, settings, epochs, learning_rate, seed, threads, observer };
        let (weights, complete) = AnyKernel::fastest().run(descent)?;

        // The last batches to be learned are known best, so the sample is spread over many.
        let (some, mut fitted) =
            (&data.batches[..data.batches.len().min(SAMPLED_BATCHES)], Vec::new());
        for &batch in some {
            fitted.extend(
                data.read(batch)?.into_iter().take(data.held_out.len().div_ceil(some.len())),
            );
        }
        let errors = STAGES.map(|empties| {
            let error = |samples| rms_error(&weights, samples, &empties);
            StageError { fitted: error(&fitted), held_out: error(&data.held_out), empties }
        });
        Ok(Fitted { weights, errors: errors.into(), complete })
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let fault = match self {
            Self { epochs: 0, .. } => "a fit needs an epoch",
            _ if !(0.0..=1.0).contains(&self.lambda) => "lambda must be from 0 to 1",
            _ if !(f32::EPSILON..=1.0).contains(&self.learning_rate) => {
                "the learning rate must be above 0, and at most 1"
            }
            _ if !self.model.are_valid() => {
                "the model's settings must be above 0; its decays may be 0"
            }
            _ => return Ok(()),
        };
        Err(Error::Setting(fault))
    }
}

fn rms_error(weights: &Weights, samples: &[Sample], empties: &RangeInclusive<u32>) -> Option<f64> {
    let (evaluator, mut sum, mut count) = (weights.evaluator(), 0.0, 0.0);
    for sample in samples.iter().filter(|it| empties.contains(&it.board.empties().len())) {
        let residual =
            evaluator.evaluate(Portable, sample.board).as_discs() - f64::from(sample.target);
        (sum, count) = (sum + residual.powi(2), count + 1.0);
    }
    (count > 0.0).then(|| f64::sqrt(sum / count))
}
