//! Analysis, the engine's moves and reviews, for the page.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::time::Duration;

use outflank::formats::Record;
use outflank::review::{self, MoveStats, ReviewEvent};
use outflank::{Color, Control, Engine, Event, Limits, Options, Position};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Outcome, host};

/// Half of the program's: a phone must hold one engine that analyses and one that reviews.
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
            // Settings can be compared only if none profits from the table of the one before.
            engine.new_game();
        }
        Ok(work(engine))
    })
}

/// Scores every move, until `limit` or the next request.
pub(crate) fn analyse(
    position: Position,
    settings: &Settings,
    limit: Limit,
    tell: impl Fn(Value) + Sync,
) -> Outcome {
    let limits = match limit {
        Limit::Seconds(seconds) => Limits::default().move_time(Duration::from_secs(seconds.into())),
        Limit::Depth(depth) => Limits::default().depth(depth),
        Limit::None => Limits::infinite(),
    };
    let last = with_engine(settings, |engine| {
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
    tell(json!(last));
    Ok(())
}

/// The move that the engine plays at the level among `settings`.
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

/// Tells of each ply as it is judged at the level among `settings`, with both players' figures so far.
pub(crate) fn review(record: &Record, settings: &Settings, tell: impl Fn(Value) + Sync) -> Outcome {
    let (control, mut so_far) = (&Control::new(), Vec::new());
    let observe = |_: &_, _| |_: Event<'_>| stop_if_outdated(control);
    let show = |event: ReviewEvent<'_, _, Infallible>| {
        if let ReviewEvent::Ply(_, judgement) = event {
            so_far.push(judgement.clone());
            let [black, white] = [Color::Black, Color::White].map(|it| MoveStats::of(&so_far, it));
            tell(json!({ "judgement": judgement, "stats": { "black": black, "white": white } }));
        }
        Ok::<_, Infallible>(())
    };
    Ok(with_engine(settings, |engine| {
        review::games(engine, [Ok(record)].into_iter(), Limits::default(), control, observe, show)
    })??)
}
