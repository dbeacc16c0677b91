//! Shares out the plies of games among an engine's threads.

use std::convert::Infallible;
use std::ops::RangeInclusive;

use super::judge::{Judgement, judge_with};
use crate::engine::{Engine, Job, Size, Sizing};
use crate::formats::Record;
use crate::search::{Control, Event, Limits};

/// The search of one ply does part of the next one's work, so a thread takes several. More would
/// leave too few jobs in one game.
const PLIES: usize = 4;

/// Some plies in a row, counted from 1, that one engine judges.
pub(crate) struct Stretch(RangeInclusive<usize>);

impl Stretch {
    /// All of `record`. A ply that takes long is a stretch by itself, to be shown when it is ready.
    pub(crate) fn jobs(record: &Record, sizing: Sizing) -> Vec<Job<Self>> {
        let (plies, mut jobs, mut done) = (record.game.plies(), Vec::new(), 0);
        while let Some((position, _)) = plies.get(done) {
            let empties = position.empties();
            let length = if sizing.of(empties) == Size::Small { PLIES } else { 1 };
            let last = plies.len().min(done + length);
            jobs.push(Job { empties, task: Self(done + 1..=last) });
            done = last;
        }
        jobs
    }

    /// `observe` gives the observer of each ply.
    pub(crate) fn judge<O: FnMut(Event<'_>) + Send>(
        self,
        engine: &mut Engine,
        record: &Record,
        limits: Limits,
        control: &Control,
        observe: impl Fn(usize) -> O,
    ) -> Vec<Judgement> {
        if *self.0.start() == 1 {
            engine.new_game();
        }
        let judge = |ply| judge_with(engine, record, ply, limits, control, observe(ply));
        self.0.filter_map(judge).collect()
    }
}

/// Judges every ply of `record`, each within `limits`. The engine first forgets its earlier work,
/// and shares out the plies as [`Engine::search_each`] does positions.
pub fn game(engine: &mut Engine, record: &Record, limits: Limits) -> Vec<Judgement> {
    game_with(engine, record, limits, &Control::new())
}

/// Like [`game`], but another thread can stop it through `control`. It then gives the first plies,
/// as far as they were judged in full.
pub fn game_with(
    engine: &mut Engine,
    record: &Record,
    limits: Limits,
    control: &Control,
) -> Vec<Judgement> {
    let jobs = Stretch::jobs(record, Sizing::new(engine.options(), limits));
    let judge = |engine: &mut Engine, stretch: Stretch| {
        stretch.judge(engine, record, limits, control, |_| |_: Event<'_>| ())
    };
    let mut judgements = Vec::new();
    let Ok(()) = engine.share_out(jobs.into_iter(), limits, control, judge, |judged| {
        judgements.extend(judged);
        Ok::<_, Infallible>(())
    });
    judgements
}
