//! Which confidence is best for a budget.
//!
//! The settings of each [`phase`] run a [`race`], which plans [`trial`]s: [`searches`] of a position
//! or pairs of [`games`]. Now and then it fits a [`curve`] to them and drops the settings that have
//! lost. What it plans depends only on the results so far, so a run is resumed by taking the trials
//! that the [`journal`] holds in place of running them.

mod curve;
mod phase;
mod settings;
mod trial;

mod games;
mod journal;
mod race;
mod searches;

mod advice;
mod rows;

mod charts;
#[cfg(test)]
mod simulations;

use std::sync::Arc;

use rand::{SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg64Mcg;

pub use advice::{Advice, Choice};
pub use phase::Phase;
pub use rows::TuneRow;
pub use settings::{Budget, Criterion, Tune, TuneFile};
pub use trial::CutSample;

use self::race::{FIRST_LOOK, Race};
use self::trial::Trial;
use super::cuts::Judge;
use super::error::Error;
use super::positions::{Positions, TestPosition};
use crate::engine::{Engine, Options};
use crate::matches::Arena;
use crate::parallel::map_in_order;
use crate::plot::Panel;
use crate::progress::{Observer, Stopped};

/// The built-in positions that are taken at most, unless another number is asked for: at a depth,
/// and at equal cost.
const BUILT_IN: [usize; 2] = [62, 1240];
const SOLVE_EMPTIES: u32 = 20;

/// The result of a [`Tune`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// Phase by phase, from the lowest confidence.
    pub rows: Vec<TuneRow>,
    /// The confidence to use.
    pub advice: Advice,
    /// The nodes behind `within_margin`.
    pub samples: Vec<CutSample>,
    /// The curve of each phase, and the measured percentages.
    pub charts: Vec<Panel>,
}

/// Where the trials come from.
enum Source<'a> {
    Searches(&'a Positions, Vec<TestPosition>),
    Games(Arena),
}

impl Tune {
    /// Tries the confidences until one is left or the limit is reached. If it is stopped, the
    /// figures rest on the work that was finished.
    pub fn run(&self, observer: &Observer) -> Result<Tuning, Error> {
        let options = Options { threads: 1, ..self.options.clone() };
        let weights = Arc::clone(Engine::new(options.clone())?.weights());
        let header = journal::header(self, &weights);
        let (mut source, mut races) = self.prepare(observer)?;
        let opened = self.file.as_ref().map(|file| journal::open(file, &header)).transpose()?;
        let (mut file, finished) = opened.unzip();
        file.iter().filter_map(|it| it.notice()).for_each(|text| observer.warn(text));
        let (mut finished, mut workers) = (finished.unwrap_or_default(), Vec::new());
        for _ in 0..self.options.threads.max(1) {
            let engine = Engine::with_weights(options.clone(), Arc::clone(&weights))?;
            workers.push((Judge::new(&engine)?, engine));
        }

        // The phases take turns, so that a stop leaves some of each.
        let (task, mut done) = (if self.plays_games() { "pairs of games" } else { "positions" }, 0);
        while observer.check().is_ok()
            && let Some((turn, mut planned)) = Race::next(&mut races)
        {
            let total = done + planned.len() + races.iter().map(Race::trials_left).sum::<usize>();
            let (race, before) = (&mut races[turn], planned.len());
            planned
                .retain(|it| finished.remove(&it.key()).map(|it| race.trials.push(it)).is_none());
            done += before - planned.len();
            let _ = observer.progress(task, done as u64, total as u64);
            source.run(self, planned, &mut workers, observer, |trial| {
                file.iter_mut().try_for_each(|file| journal::add(file, &header, &trial))?;
                race.trials.push(trial);
                done += 1;
                let _ = observer.progress(task, done as u64, total as u64);
                Ok(())
            })?;
            for lost in race.look() {
                observer.warn(format_args!(
                    "{lost} has lost{}, after {done} {task}",
                    race.phase.mention()
                ));
            }
        }
        match file {
            Some(file) if observer.check().is_ok() => file.finish()?,
            file => {
                file.and_then(|it| it.whereabouts()).into_iter().for_each(|it| observer.warn(it))
            }
        }
        self.conclude(&races, observer)
    }

    fn prepare(&self, observer: &Observer) -> Result<(Source<'_>, Vec<Race<'_>>), Error> {
        let phases = Phase::all(self.by_phase).iter();
        match (&self.criterion, &self.budget) {
            _ if self.confidences.is_empty() => Err(Error::Empty),
            (Criterion::LostDiscs { .. }, Budget::Clock(_)) => Err(Error::ClockWithoutGames),
            (Criterion::LostDiscs { positions, .. }, _) => {
                let usual = BUILT_IN[usize::from(self.tolerance().is_none())];
                let mut listed = positions.list(usual, SOLVE_EMPTIES, observer);
                // The first must stand for all if a race ends early, and a file may be sorted.
                if positions.given.len() > FIRST_LOOK {
                    listed.shuffle(&mut Pcg64Mcg::seed_from_u64(self.options.seed));
                }
                let count =
                    |phase: Phase| listed.iter().filter(|it| phase.holds(it.position)).count();
                let races = phases.map(|&it| Race::new(self, it, count(it), count(it))).collect();
                Ok((Source::Searches(positions, listed), races))
            }
            (Criterion::Games { games, openings }, _) => {
                let arena = games::open(self, openings.clone(), observer)?;
                // A setting that plays itself takes both turns of a pair.
                let turns = (*games as usize).div_ceil(self.settings().len().min(2));
                let races =
                    phases.map(|&it| Race::new(self, it, arena.openings(), turns)).collect();
                Ok((Source::Games(arena), races))
            }
        }
    }

    fn conclude(&self, races: &[Race], observer: &Observer) -> Result<Tuning, Error> {
        let measured = races.iter().filter(|race| !race.trials.is_empty());
        let cells =
            measured.clone().flat_map(|race| race.settings.iter().map(move |&it| (race, it)));
        let rows = Vec::from_iter(cells.clone().filter_map(|(race, it)| TuneRow::new(race, it)));
        let entries = cells.flat_map(|(race, it)| race.entries(it));
        let samples = Vec::from_iter(entries.flat_map(|it| it.samples[0].iter().copied()));
        if rows.is_empty() {
            return Err(observer.check().map_or_else(|Stopped| Stopped.into(), |()| Error::Empty));
        }
        if samples.is_empty() && self.sample_depth > 1 {
            observer.warn(format_args!(
                "ProbCut was tried at no node of depth {} or more",
                self.sample_depth
            ));
        }
        if measured.clone().any(Race::lacks_openings) {
            observer.warn(
                "the openings ran out; games from the same one count as a single piece of evidence",
            );
        }
        let charts = measured
            .map(|race| charts::curve(race, &rows))
            .chain([charts::margins(&rows)])
            .collect();
        Ok(Tuning { rows, advice: Advice::new(self, races), samples, charts })
    }
}

impl Source<'_> {
    /// Runs the `planned` trials, and hands each to `deliver` with its samples checked.
    fn run(
        &mut self,
        tune: &Tune,
        planned: Vec<Trial>,
        workers: &mut [(Judge, Engine)],
        observer: &Observer,
        mut deliver: impl FnMut(Trial) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        let (control, at_depth) = (&observer.control, tune.tolerance().is_some());
        match self {
            Self::Searches(positions, listed) => {
                let Some(phase) = planned.first().map(|trial| trial.phase) else { return Ok(()) };
                let own = Vec::from_iter(listed.iter().filter(|it| phase.holds(it.position)));
                let work = |(judge, engine): &mut (Judge, Engine), mut trial: Trial| {
                    searches::run(tune, positions, own[trial.round], &mut trial, engine, observer)?;
                    trial
                        .entries
                        .iter_mut()
                        .try_for_each(|it| it.check(judge, at_depth, observer))?;
                    Ok::<_, Stopped>(trial)
                };
                map_in_order(workers, planned.into_iter(), control, work, |trial| deliver(trial?))
            }
            // No check runs beside a game, from whose clock it would take time.
            Self::Games(arena) => planned.chunks(2 * workers.len()).try_for_each(|chunk| {
                let mut played = games::play(tune, arena, chunk, observer)?;
                let entries = played.iter_mut().flat_map(|trial| &mut trial.entries);
                let check = |(judge, _): &mut (Judge, Engine), it| {
                    trial::Entry::check(it, judge, false, observer)
                };
                let _ = map_in_order(workers, entries, control, check, |checked| checked);
                played.into_iter().try_for_each(&mut deliver)
            }),
        }
    }
}
