//! Epochs over the positions of self-play games, and the errors that are left.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use serde::Serialize;

use super::error::Error;
use super::samples::{Sample, Samples};
use super::trainer::Trainer;
use crate::engine::{Engine, Options};
use crate::eval::folding::Folding;
use crate::eval::{Calibration, Weights};
use crate::kernel::{AnyKernel, Kernel, KernelTask, accelerate};
use crate::progress::Observer;

/// The positions between two steps of the heads.
const BATCH: usize = 4096;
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
    /// Fits the network.
    pub fn run(&self, observer: &Observer) -> Result<Fitted, Error> {
        let options = Options { hash_mb: 1, weights: self.weights.clone(), ..Options::default() };
        let start = self.weights.as_ref().map(|_| Engine::new(options)).transpose()?;
        let samples = Samples::load(&self.games, self.lambda, observer)?;
        let (games, positions) = (samples.games, samples.fitted.len());
        if positions == 0 {
            return Err(Error::TooFewGames("with a labelled position to fit to".into()));
        }
        observer.note(format_args!("{games} games, {positions} positions to fit to"));
        let start = start.as_ref().map(|engine| &**engine.weights());
        AnyKernel::fastest().run(Descent { fit: self, start, samples, observer })
    }
}

struct Descent<'a> {
    fit: &'a Fit,
    start: Option<&'a Weights>,
    samples: Samples,
    observer: &'a Observer<'a>,
}

impl KernelTask for Descent<'_> {
    type Output = Result<Fitted, Error>;

    fn run<K: Kernel>(self, kernel: K) -> Self::Output {
        let Self { fit, start, samples: Samples { mut fitted, held_out, .. }, observer } = self;
        let mut rng = Pcg64Mcg::seed_from_u64(fit.seed);
        let mut trainer = Trainer::new(kernel, &fitted, &mut rng)?;
        start.into_iter().for_each(|weights| trainer.start_from(weights));
        let (mut step, steps) = (0, u64::from(fit.epochs) * fitted.len().div_ceil(BATCH) as u64);
        for _ in 0..fit.epochs {
            fitted.shuffle(&mut rng);
            for batch in fitted.chunks(BATCH) {
                let rate = (1.0 - step as f32 / steps as f32) * fit.learning_rate;
                accelerate!(kernel, || trainer.learn(batch, rate));
                step += 1;
                observer.progress("batches", step, steps)?;
            }
        }

        let weights = trainer.weights()?;
        fitted.truncate(held_out.len());
        let errors = STAGES.map(|empties| {
            let error = |samples| rms_error(kernel, &weights, samples, &empties);
            StageError { fitted: error(&fitted), held_out: error(&held_out), empties }
        });
        Ok(Fitted { weights, errors: errors.into() })
    }
}

fn rms_error(
    kernel: impl Kernel,
    weights: &Weights,
    samples: &[Sample],
    empties: &RangeInclusive<u32>,
) -> Option<f64> {
    let (evaluator, mut sum, mut count) = (weights.evaluator(), 0.0, 0.0);
    for sample in samples.iter().filter(|it| empties.contains(&it.board.empties().len())) {
        let residual =
            evaluator.evaluate(kernel, sample.board).as_discs() - f64::from(sample.target);
        (sum, count) = (sum + residual.powi(2), count + 1.0);
    }
    (count > 0.0).then(|| f64::sqrt(sum / count))
}
