//! Analysis, the engine's moves and reviews, for the page.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;

use outflank::formats::Record;
use outflank::review::{self, Judgement, Puzzle, Verdict};
use outflank::{Control, Engine, Event, Game, Limits, Move, Options, Position};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Outcome, host};

/// Half of the program's: a phone must hold one engine that analyses and several that review.
const HASH_MB: usize = 64;
/// People read no faster.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// Options by the names of their flags. The others have their defaults.
pub(crate) type Settings = BTreeMap<String, String>;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Limit {
    Seconds(u32),
    Depth(u32),
    None,
    Solve,
}

thread_local! {
    static ENGINE: RefCell<Option<Engine>> = const { RefCell::new(None) };
}

fn with_engine<T>(settings: &Settings, work: impl FnOnce(&mut Engine) -> T) -> Outcome<T> {
    let mut options = Options::default();
    options.hash_mb = HASH_MB;
    settings.iter().try_for_each(|(name, value)| options.set(name, value))?;
    ENGINE.with_borrow_mut(|slot| {
        let engine = match slot {
            Some(engine) => engine,
            None => slot.insert(Engine::new(options.clone())?),
        };
        if *engine.options() != options {
            engine.configure(options)?;
        }
        Ok(work(engine))
    })
}

/// Scores every move, until `limit` or the next request. It tells of each iteration on the way.
pub(crate) fn analyse(
    position: Position,
    settings: &Settings,
    limit: Limit,
    tell: impl Fn(Value) + Sync,
) -> Outcome<Value> {
    let limits = match limit {
        Limit::Seconds(seconds) => Limits::default().move_time(Duration::from_secs(seconds.into())),
        Limit::Depth(depth) => Limits::default().depth(depth),
        Limit::None => Limits::infinite(),
        Limit::Solve => Limits::solve(),
    };
    let last = with_engine(settings, |engine| {
        // Settings can be compared only if none profits from the table of the one before.
        engine.new_game();
        let (control, mut due) = (Control::new(), PROGRESS_INTERVAL);
        engine.search_with(position, limits.lines(Options::ALL_MOVES), &control, |event| {
            match event {
                Event::Finished(report) => tell(json!(report)),
                Event::Progress { nodes, elapsed, .. } if elapsed >= due => {
                    due = elapsed + PROGRESS_INTERVAL;
                    tell(json!({ "nodes": nodes, "seconds": elapsed.as_secs_f64() }));
                }
                _ => {}
            }
            stop_if_outdated(&control);
        })
    })?;
    Ok(json!(last))
}

/// The move that the engine plays at the strength among `settings`.
pub(crate) fn choose(position: Position, settings: &Settings) -> Outcome<Value> {
    let report = with_engine(settings, |engine| {
        let control = Control::new();
        engine.play(position, Limits::default(), &control, |_| stop_if_outdated(&control))
    })?;
    Ok(report.best_move().ok_or("the game is over")?.to_string().into())
}

fn stop_if_outdated(control: &Control) {
    if host::listen() {
        control.stop();
    }
}

/// Judges a part of a game, at the level among `settings`. It has `before` plies before it.
pub(crate) fn review(
    game: Game,
    before: usize,
    given: usize,
    settings: &Settings,
) -> Outcome<Value> {
    let mut record = Record::from(game);
    record.given = given;
    let mut judgements = with_engine(settings, |it| review::game(it, &record, Limits::default()))?;
    judgements.iter_mut().for_each(|judged| judged.ply += before);
    Ok(json!(judgements))
}

pub(crate) fn puzzle(mistake: &Judgement, settings: &Settings) -> Outcome<Value> {
    Ok(json!(with_engine(settings, |engine| Puzzle::of(engine, mistake, &Control::new()))?))
}

/// A person's `choice` where the game had a `mistake`, or some `moves` into its puzzle.
#[derive(Deserialize)]
pub(crate) struct Attempt {
    mistake: Judgement,
    puzzle: Option<Puzzle>,
    moves: Vec<Move>,
    choice: Move,
    settings: Settings,
}

/// Without a puzzle, any move will do that the review would not blame.
pub(crate) fn answer(attempt: &Attempt) -> Outcome<Value> {
    let (&Attempt { ref mistake, choice, .. }, control) = (attempt, &Control::new());
    with_engine(&attempt.settings, |engine| {
        if let Some(puzzle) = &attempt.puzzle {
            return Ok(json!(puzzle.answer(engine, &attempt.moves, choice, control)?));
        }
        // Of these two the review has spoken, and a second search might say otherwise.
        let judged = match choice {
            _ if choice == mistake.best => None,
            _ if choice == mistake.played => Some(mistake.clone()),
            _ => review::judge(engine, mistake.position, choice, Limits::default(), control)?,
        };
        let blamed = judged.filter(|judged| judged.severity().is_some());
        let reply = Vec::from_iter(blamed.as_ref().and_then(|it| it.played_line.get(1)));
        let verdict = if blamed.is_some() { Verdict::Wrong } else { Verdict::Solved };
        Ok(json!({ "verdict": verdict, "reply": reply, "judgement": blamed }))
    })?
}
