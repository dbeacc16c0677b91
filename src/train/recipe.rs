//! A whole run of training, from a file: generations of self-play, fits and calibration, and a match.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::calibrate::Calibrate;
use super::error::Error;
use super::fit::{Fit, blank_weights};
use super::hyperparameters::Hyperparameters;
use super::selfplay::SelfPlay;
use crate::eval::Weights;
use crate::matches::{EngineConfig, Match, MatchFiles, MatchResult};
use crate::progress::Observer;
use crate::shard::Shard;
use crate::storage::{Destination, ensure_same_settings};

const VERSION: u32 = 1;
/// Far above any real recipe; it keeps a wrong path from filling the memory.
const LARGEST_FILE: u64 = 1 << 20;
/// Scaling stops at so many games of self-play, positions to calibrate on, and pairs of match games.
const FEWEST_GAMES: u32 = 100;
const FEWEST_POSITIONS: u32 = 8;
const FEWEST_PAIRS: u32 = 10;

/// A run of training, as `docs/evaluation.md` describes its file.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    version: u32,
    /// That of the first generation. Each later one has the next.
    seed: u32,
    /// The weights to start from; none to start from nothing.
    weights: Option<PathBuf>,
    #[serde(default)]
    model: Hyperparameters,
    generations: Vec<Generation>,
    r#match: Option<FinalMatch>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Generation {
    games: u32,
    depth: u32,
    exact: u32,
    label_from: u32,
    fit: Option<FitStep>,
    calibrate: Option<CalibrateStep>,
}

/// A step's `window` is how many of the latest generations' games it takes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FitStep {
    window: usize,
    lambda: f32,
    learning_rate: f32,
    epochs: u32,
    /// Whether it starts from nothing, and not from the latest weights.
    #[serde(default)]
    afresh: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CalibrateStep {
    window: usize,
    positions: u32,
}

/// Of the last weights against the embedded ones.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct FinalMatch {
    games: u32,
    /// The words of both engines.
    each: Vec<String>,
}

/// The result of a [`Recipe`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trained {
    /// The file of the last weights.
    pub weights: PathBuf,
    /// Their match against the embedded ones, if the recipe has one.
    pub result: Option<MatchResult>,
}

impl Recipe {
    /// Reads and checks a recipe. A path in it counts from the file's folder.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut recipe: Self = read_json(path)?;
        recipe.check().map_err(|fault| Error::Recipe(path.into(), fault.into()))?;
        recipe.weights = recipe.weights.map(|weights| path.with_file_name(weights));
        Ok(recipe)
    }

    /// With `percent` of the games and positions, to try it out or to go further.
    #[must_use]
    pub fn scaled(mut self, percent: f64) -> Self {
        let scaled = |count: u32, fewest: u32| {
            ((f64::from(count) * percent / 100.0) as u32).max(fewest.min(count))
        };
        for generation in &mut self.generations {
            generation.games = scaled(generation.games, FEWEST_GAMES);
            if let Some(step) = &mut generation.calibrate {
                step.positions = scaled(step.positions, FEWEST_POSITIONS);
            }
        }
        if let Some(last) = &mut self.r#match {
            last.games = scaled(last.games.div_ceil(2), FEWEST_PAIRS).saturating_mul(2);
        }
        self
    }

    /// Takes every step whose file `folder` lacks. So the same call goes on after a stop, and so does
    /// one with generations added. Finished generations of other settings are refused.
    pub fn run(
        &self,
        folder: &Path,
        threads: usize,
        observer: &Observer,
    ) -> Result<Trained, Error> {
        fs::create_dir_all(folder).map_err(|cause| Error::Recipe(folder.into(), cause.into()))?;
        let file = |name: &str, number: usize| folder.join(format!("{name}-{number}.bin"));
        // Its lock keeps a second run out of the folder.
        let _lock = Destination::claim(&folder.join("run"), true)?;
        let start = match &self.weights {
            Some(path) => Weights::read(path).map_err(|it| Error::Weights(path.clone(), it))?,
            None => blank_weights()?,
        };
        let (mut teacher, mut knows_nothing) = (file("weights", 0), self.weights.is_none());
        let common = json!({ "seed": self.seed, "weights": start.checksum(), "model": self.model });
        agree(&folder.join("generation-0.json"), &common, || make(&teacher, || Ok(start)))?;

        for (number, generation) in (1..).zip(&self.generations) {
            observer.note(format_args!("generation {number} of {}", self.generations.len()));
            let Generation { games, depth, exact, label_from, .. } = *generation;
            let (seed, weights) =
                (self.seed.wrapping_add(number as u32 - 1), Some(teacher.clone()));
            let shard = Shard::default();
            let play = SelfPlay { games, seed, depth, exact, label_from, weights, shard, threads };
            let settings = folder.join(format!("generation-{number}.json"));
            agree(&settings, generation, || play.resume(&file("games", number), observer))?;

            let latest =
                |window| (1..=number).rev().take(window).map(|at| file("games", at)).collect();
            if let Some(step) = generation.fit {
                // Blank weights are no place to start from: their gradients are all zero.
                let afresh = std::mem::take(&mut knows_nothing) || step.afresh;
                let weights = (!afresh).then_some(teacher);
                let (games, scratch) = (latest(step.window), folder.into());
                let fit = Fit { games, weights, threads, scratch, ..self.fit(step) };
                teacher = file("fitted", number);
                make(&teacher, || {
                    let fitted = fit.run(observer)?;
                    observer.check()?;
                    if let Some(error) = fitted.errors.last().and_then(|whole| whole.held_out) {
                        observer.note(format_args!("held-out error {error:.3} discs"));
                    }
                    Ok(fitted.weights)
                })?;
            }
            if let Some(CalibrateStep { window, positions }) = generation.calibrate {
                let calibrate =
                    Calibrate { games: latest(window), weights: Some(teacher), positions };
                teacher = file("weights", number);
                make(&teacher, || calibrate.run(observer))?;
            }
        }

        let play = |last: &FinalMatch| {
            let out = Some(folder.join(format!("match-{}.jsonl", self.generations.len())));
            let files = MatchFiles { out, resume: true, ..MatchFiles::default() };
            let new = ["name=new".into(), format!("weights={}", teacher.display())];
            let result = observer.play(&Match { files, concurrency: threads, ..last.of(&new)? })?;
            observer.check()?;
            Ok::<_, Error>(result)
        };
        Ok(Trained { result: self.r#match.as_ref().map(play).transpose()?, weights: teacher })
    }

    fn fit(&self, FitStep { lambda, learning_rate, epochs, .. }: FitStep) -> Fit {
        Fit {
            lambda,
            learning_rate,
            epochs,
            seed: self.seed.into(),
            model: self.model,
            ..Fit::default()
        }
    }

    /// A fault must not wait for the hours of work before it.
    fn check(&self) -> Result<(), String> {
        if self.version != VERSION {
            return Err(format!(
                "a recipe of version {}, but this program reads {VERSION}",
                self.version
            ));
        }
        for (number, it) in (1..).zip(&self.generations) {
            let windows = [it.fit.map(|step| step.window), it.calibrate.map(|step| step.window)];
            let fault = match it.fit.map(|step| self.fit(step).check()) {
                Some(Err(fault)) => fault.to_string(),
                _ if !(1..=60).contains(&it.depth) => "the depth must be from 1 to 60".into(),
                _ if it.games == 0 || windows.contains(&Some(0)) => {
                    "it needs games, and windows of 1 or more".into()
                }
                _ => continue,
            };
            return Err(format!("generation {number}: {fault}"));
        }
        let last = self.r#match.as_ref().map(|last| last.of(&[])).transpose();
        last.map(drop).map_err(|fault| format!("match: {fault}"))
    }
}

impl FinalMatch {
    /// The match of the engine with the words `new`.
    fn of(&self, new: &[String]) -> Result<Match, Error> {
        let old = EngineConfig::new(&["name=embedded".into()], &self.each)?;
        let engines = vec![EngineConfig::new(new, &self.each)?, old];
        Ok(Match { engines, games: Some(self.games.into()), ..Match::default() })
    }
}

/// Writes the `weights` to `path`, unless an earlier run has.
fn make(path: &Path, weights: impl FnOnce() -> Result<Weights, Error>) -> Result<(), Error> {
    if !path.exists() {
        Destination::claim(path, false)?.write(weights()?.to_bytes())?;
    }
    Ok(())
}

/// Does the `work`, and then records its `settings` at `path`. If an earlier run has, they must agree.
fn agree(
    path: &Path,
    settings: &impl Serialize,
    work: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    let given = json!(settings);
    if path.exists() {
        let same = ensure_same_settings(&Value::Object(read_json(path)?), &given);
        return same.map_err(|cause| Error::Recipe(path.into(), cause.into()));
    }
    work()?;
    Ok(Destination::claim(path, false)?.write(format!("{given}\n"))?)
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    // An editor may have saved it with a byte-order mark.
    let text = |file: File| encoding_rs_io::DecodeReaderBytes::new(file.take(LARGEST_FILE));
    let read = || io::Result::Ok(serde_json::from_reader(BufReader::new(text(File::open(path)?)))?);
    read().map_err(|cause| Error::Recipe(path.into(), cause.into()))
}
