//! The answers of `solve` and `analyze` for scripts. `docs/commands.md` lists the keys.

use serde_json::{Value, json};

use super::Task;
use super::check::{self, Verdict};
use crate::board::Move;
use crate::cli::output::rounded;
use crate::formats::{Record, RecordError};
use crate::search::{Bound, Line, Report};

pub(super) fn answer(task: Task, record: &Record, report: &Report, verdict: &Verdict) -> Value {
    let best = report.lines().first();
    let moves = report.lines().iter().map(|line| scored_move(task, record, report, line));
    let mut object = json!({
        "line": record.line,
        "position": record.game.position().to_string(),
        "move": report.best_move().map(|best| best.to_string()),
        "score": number(report.score().discs()),
        "exact": report.score().is_exact(),
        "depth": report.depth(),
        "confidence": number(report.confidence().percent()),
        "nodes": report.nodes(),
        "seconds": rounded(report.elapsed().as_secs_f64(), 4),
        "pv": best.map_or(&[][..], Line::moves).iter().map(Move::to_string).collect::<Value>(),
        "moves": moves.collect::<Value>(),
    });
    add_outcome(&mut object, task, report, best);
    if *verdict != Verdict::Unchecked {
        object["correct"] = json!(*verdict == Verdict::Agreed);
    }
    object
}

pub(super) fn refusal(error: &RecordError) -> Value {
    json!({"line": error.line, "error": error.cause.to_string()})
}

/// `value` with at most two decimals, and as an integer if it is whole.
pub(crate) fn number(value: f64) -> Value {
    let value = rounded(value, 2);
    if value.fract() == 0.0 { json!(value as i64) } else { json!(value) }
}

fn scored_move(task: Task, record: &Record, report: &Report, line: &Line) -> Value {
    let choice = line.first_move();
    let mut object = json!({"move": choice.to_string(), "score": number(line.score().discs())});
    if let Some(samples) = line.samples {
        object["visits"] = json!(samples.visits);
        object["win_rate"] = number(samples.win_rate);
    }
    add_outcome(&mut object, task, report, Some(line));
    if let Some(known) = check::known_score(&record.known, choice) {
        object["known"] = json!(known.0);
    }
    object
}

fn add_outcome(object: &mut Value, task: Task, report: &Report, line: Option<&Line>) {
    if task == Task::WinLossDraw {
        object["outcome"] = json!(check::outcome(report, line));
    }
    if let Some(bound) = line.and_then(|line| line.bound) {
        object["bound"] = json!(if bound == Bound::AtLeast { "lower" } else { "upper" });
    }
}
