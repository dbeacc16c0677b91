//! Analysis, the engine's moves and reviews, for the page.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;

use outflank::formats::Record;
use outflank::review::{self, Judgement, Severity, Summary};
use outflank::{Control, Engine, Event, Limits, Line, Options, Position, Report, Score};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::games::names;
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
                Event::Finished(report) => tell(describe(report)),
                Event::Progress { nodes, elapsed, .. } if elapsed >= due => {
                    due = elapsed + PROGRESS_INTERVAL;
                    tell(json!({ "nodes": nodes, "seconds": elapsed.as_secs_f64() }));
                }
                _ => {}
            }
            stop_if_outdated(&control);
        })
    })?;
    tell(describe(&last));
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
pub(crate) fn review(record: &Record, settings: &Settings, tell: impl Fn(Value)) -> Outcome {
    with_engine(settings, |engine| {
        engine.new_game();
        let mut judgements = Vec::new();
        while !host::listen()
            && let Some(judged) =
                review::judge(engine, record, judgements.len() + 1, Limits::default(), |_| ())
        {
            let judgement = judgement(&judged);
            judgements.push(judged);
            tell(json!({ "judgement": judgement, "tallies": tallies(record, &judgements) }));
        }
    })
}

fn describe(report: &Report) -> Value {
    let (range, chances) = (report.range(), report.chances());
    let line = |line: &Line| {
        let samples = line.samples();
        json!({
            "moves": names(line.moves()),
            "score": score(line.score()),
            "samples": samples.map(|it| json!({ "visits": it.visits, "winRate": it.win_rate })),
        })
    };
    json!({
        "lines": report.lines().iter().map(line).collect::<Value>(),
        "depth": report.depth(),
        "confidence": report.confidence().percent(),
        "range": [range.start(), range.end()],
        "chances": { "win": chances.win, "draw": chances.draw, "loss": chances.loss },
        "nodes": report.nodes(),
        "seconds": report.elapsed().as_secs_f64(),
    })
}

fn score(score: Score) -> Value {
    json!({ "discs": score.discs(), "exact": score.is_exact() })
}

fn judgement(judged: &Judgement) -> Value {
    let severity = judged.severity().map(|severity| match severity {
        Severity::Inaccuracy => "inaccuracy",
        Severity::Mistake => "mistake",
        Severity::Blunder => "blunder",
    });
    json!({
        "ply": judged.ply,
        "side": judged.side().to_string(),
        "played": { "moves": names(&judged.played_line), "score": score(judged.played_score) },
        "best": { "moves": names(&judged.best_line), "score": score(judged.best_score) },
        "loss": { "discs": judged.loss(), "exact": judged.is_exact() },
        "severity": severity,
    })
}

fn tallies(record: &Record, judgements: &[Judgement]) -> Value {
    // Without their names the players are told apart by colour, even if they have the same one.
    let mut summary = Summary::default();
    summary.add(1, &record.game.clone().into(), judgements);
    let by_colour = summary.players().into_iter().map(|player| {
        let tally = player.total;
        let figures = json!({
            "moves": tally.moves,
            "bestMoves": tally.best_moves,
            "mistakes": tally.mistakes,
            "blunders": tally.blunders,
            "meanLoss": tally.mean_loss(),
        });
        (player.name.to_lowercase(), figures)
    });
    by_colour.collect()
}
