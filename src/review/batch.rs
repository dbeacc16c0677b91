//! Shares out the plies of games among an engine's threads.

use std::borrow::Borrow;
use std::collections::VecDeque;
use std::convert::Infallible;
use std::ops::RangeInclusive;
use std::sync::Arc;

use parking_lot::Mutex;

use super::judgement::Judgement;
use super::puzzle::Puzzle;
use super::search::{PlySearch, ReviewPlan};
use crate::board::{Game, IllegalMove, Move, Position};
use crate::engine::{Engine, Job, Size, Sizing};
use crate::formats::{PlayerFilter, Record};
use crate::search::{Control, Event, Limits};

/// The search of one ply does part of the next one's work, so a thread takes several. More would
/// leave too few jobs in one game. No job sees another's work, so a client without threads gets the
/// same review from games of these plies alone.
const PLIES_PER_JOB: usize = 4;

/// What [`games`] and [`puzzles`] deliver, in the order of their input.
#[derive(Debug)]
pub enum ReviewEvent<'a, G, S, T = Judgement> {
    /// The next ply of a game, or its next puzzle.
    Ply(&'a G, &'a T),
    /// A game after its last ply, with all of those. After a stop they may be fewer.
    Game(&'a G, &'a [T]),
    /// What stood in the input in place of a game.
    Skipped(S),
}

/// Judges every ply of `record`. The engine first forgets its earlier work, and shares out the
/// plies among its threads. Unless time is limited, the result does not depend on their number.
///
/// `limits` hold for the first look at each ply. If neither they nor the engine's level limit it,
/// it is at [`Level::REVIEW`](crate::Level::REVIEW). A move that seems to lose gets a closer one.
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
    let (input, mut all) = ([Ok::<_, Infallible>(record)].into_iter(), Vec::new());
    let unobserved = |_: &_, _| |_: Event<'_>| ();
    let Ok(()) = games(engine, input, limits, control, unobserved, |event| {
        if let ReviewEvent::Game(_, judgements) = event {
            all = judgements.to_vec();
        }
        Ok::<_, Infallible>(())
    });
    all
}

/// Judges `choice` in `position` as [`game`] would. None if `control` stops that.
///
/// # Errors
/// If the move is illegal.
pub fn judge(
    engine: &mut Engine,
    position: Position,
    choice: Move,
    limits: Limits,
    control: &Control,
) -> Result<Option<Judgement>, IllegalMove> {
    position.play(choice)?;
    let record = Game::new(position).with_legal(&[choice]).into();
    Ok(game_with(engine, &record, limits, control).pop())
}

/// Judges each game of `input` as [`game`] does, and delivers every ply as soon as it can. A thread
/// that is done with one game starts on the next. `observe` gives the observer of a ply's searches.
///
/// Whatever was taken from `input` is delivered, even if `control` is stopped.
///
/// # Errors
/// The first from `deliver`, which ends the review.
pub fn games<G: Borrow<Record> + Send + Sync, S: Send, O: FnMut(Event<'_>) + Send, E: Send>(
    engine: &mut Engine,
    input: impl Iterator<Item = Result<G, S>> + Send,
    limits: Limits,
    control: &Control,
    observe: impl Fn(&G, usize) -> O + Sync,
    deliver: impl FnMut(ReviewEvent<'_, G, S>) -> Result<(), E> + Send,
) -> Result<(), E> {
    let judge = |search: PlySearch<'_, O>, record: &Record, ply| {
        let (position, is_given) = (search.position, ply <= record.given);
        Some(Judgement::new(ply, position, search.run(is_given), is_given))
    };
    each_ply(engine, input, limits, control, observe, judge, deliver)
}

/// Like [`games`], but finds the [`Puzzle`]s among the moves of the sides that `filter` picks. That
/// needs no review: `limits` hold for the first look, and only a promising position gets more.
///
/// # Errors
/// The first from `deliver`, which ends the search.
pub fn puzzles<G: Borrow<Record> + Send + Sync, S: Send, O: FnMut(Event<'_>) + Send, E: Send>(
    engine: &mut Engine,
    input: impl Iterator<Item = Result<G, S>> + Send,
    limits: Limits,
    filter: &PlayerFilter,
    control: &Control,
    observe: impl Fn(&G, usize) -> O + Sync,
    deliver: impl FnMut(ReviewEvent<'_, G, S, Puzzle>) -> Result<(), E> + Send,
) -> Result<(), E> {
    let find = |search: PlySearch<'_, O>, record: &Record, ply| {
        let is_wanted = ply > record.given && filter.picks(record, search.position.side_to_move());
        is_wanted.then(|| search.find_puzzle(ply))?
    };
    each_ply(engine, input, limits, control, observe, find, deliver)
}

/// Has `work` look at each ply, and delivers what it finds.
fn each_ply<G: Borrow<Record> + Send + Sync, S: Send, O, T: Send, E: Send>(
    engine: &mut Engine,
    input: impl Iterator<Item = Result<G, S>> + Send,
    limits: Limits,
    control: &Control,
    observe: impl Fn(&G, usize) -> O + Sync,
    work: impl Fn(PlySearch<'_, O>, &Record, usize) -> Option<T> + Sync,
    mut deliver: impl FnMut(ReviewEvent<'_, G, S, T>) -> Result<(), E> + Send,
) -> Result<(), E> {
    let plan = &ReviewPlan::new(engine, limits);
    let sized_as = plan.for_sizing();
    let sizing = Sizing::new(engine.options(), sized_as);

    let (taken, mut judgements) = (Mutex::new(VecDeque::new()), Vec::new());
    let jobs = input.flat_map(|item| {
        let item = item.map(Arc::new);
        let jobs = jobs(item.as_ref().ok(), sizing);
        taken.lock().push_back(item);
        jobs
    });
    let judge = |engine: &mut Engine, (plies, is_last): Task<G>| {
        let Some((game, plies)) = plies else { return (None, is_last) };
        engine.new_game();
        let record = G::borrow(&game);
        let judge = |ply: usize| {
            let (position, played) = record.game.plies()[ply - 1];
            let observer = observe(&game, ply);
            work(PlySearch { engine, plan, control, observer, position, played }, record, ply)
        };
        let judged: Vec<_> = plies.filter_map(judge).collect();
        (Some((game, judged)), is_last)
    };
    let finish = |deliver: &mut dyn FnMut(ReviewEvent<'_, G, S, T>) -> _, judgements: Vec<_>| {
        let oldest: Option<Result<Arc<G>, S>> = taken.lock().pop_front();
        oldest.map(|item| match item {
            Ok(game) => deliver(ReviewEvent::Game(&game, &judgements)),
            Err(skipped) => deliver(ReviewEvent::Skipped(skipped)),
        })
    };
    engine.share_out(jobs, sized_as, control, judge, |(plies, is_last)| {
        if let Some((game, judged)) = plies {
            judged.iter().try_for_each(|judged| deliver(ReviewEvent::Ply(&game, judged)))?;
            judgements.extend(judged);
        }
        let finished = is_last.then(|| finish(&mut deliver, std::mem::take(&mut judgements)));
        finished.flatten().unwrap_or(Ok(()))
    })?;
    std::iter::from_fn(|| finish(&mut deliver, std::mem::take(&mut judgements))).collect()
}

/// Some plies of a game, counted from 1, and whether that item of the input ends with them.
type Task<G> = (Option<(Arc<G>, RangeInclusive<usize>)>, bool);

/// A ply that takes long is a job by itself, to be shown when it is ready.
fn jobs<G: Borrow<Record>>(game: Option<&Arc<G>>, sizing: Sizing) -> Vec<Job<Task<G>>> {
    let (mut jobs, mut done) = (Vec::new(), 0);
    while let Some(game) = game
        && let plies = G::borrow(game).game.plies()
        && let Some((position, _)) = plies.get(done)
    {
        let (empties, first) = (position.empties(), done + 1);
        let length = if sizing.of(empties) == Size::Small { PLIES_PER_JOB } else { 1 };
        done = plies.len().min(done + length);
        jobs.push(Job { empties, task: (Some((Arc::clone(game), first..=done)), false) });
    }
    jobs.push(Job { empties: 0, task: (None, true) });
    jobs
}
