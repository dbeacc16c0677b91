//! The answers of `solve` and `analyze` for scripts. `docs/commands.md` lists the keys.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::Task;
use super::check::{self, Verdict};
use crate::board::Move;
use crate::cli::output::{Number, rounded};
use crate::formats::{Place, Record};
use crate::search::{Bound, Chances, Line, Report};

#[derive(Serialize)]
pub(super) struct Answer {
    #[serde(flatten)]
    place: Place,
    position: String,
    #[serde(rename = "move")]
    choice: Option<String>,
    score: Number,
    exact: bool,
    #[serde(flatten)]
    sureness: Sureness,
    depth: u32,
    /// None under MCTS, which has no such thing.
    confidence: Option<Number>,
    nodes: u64,
    seconds: f64,
    pv: Vec<String>,
    moves: Vec<ScoredMove>,
    #[serde(flatten)]
    claim: Claim,
    #[serde(skip_serializing_if = "Option::is_none")]
    correct: Option<bool>,
}

#[derive(Serialize)]
struct ScoredMove {
    #[serde(rename = "move")]
    choice: String,
    score: Number,
    #[serde(flatten)]
    sureness: Sureness,
    pv: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    visits: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    win_rate: Option<Number>,
    #[serde(flatten)]
    claim: Claim,
    #[serde(skip_serializing_if = "Option::is_none")]
    known: Option<Number>,
}

#[derive(Serialize)]
struct Sureness {
    range: [i32; 2],
    chances: Percentages,
}

#[derive(Serialize)]
struct Percentages {
    win: Number,
    draw: Number,
    loss: Number,
}

/// What a score says, where that is less than its value.
#[derive(Serialize)]
struct Claim {
    /// Present under `--wld`, and then null if a limit came first.
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<Option<&'static str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<&'static str>,
}

#[derive(Serialize)]
pub(super) struct Refusal<'a> {
    #[serde(flatten)]
    pub place: &'a Place,
    pub error: &'a str,
}

impl Answer {
    pub(super) fn new(
        task: Task,
        place: &Place,
        record: &Record,
        report: &Report,
        verdict: &Verdict,
    ) -> Self {
        let best = report.lines().first();
        let scored = |line: &Line| ScoredMove {
            choice: line.first_move().to_string(),
            score: Number(line.score().discs()),
            sureness: Sureness::new(line.range(), line.chances()),
            pv: names(line.moves()),
            visits: line.samples.map(|samples| samples.visits),
            win_rate: line.samples.and_then(|samples| samples.win_rate).map(Number),
            claim: Claim::new(task, report, Some(line)),
            known: check::known_score(&record.known, line.first_move())
                .map(|it| Number(it.discs())),
        };
        Self {
            place: place.clone(),
            position: record.game.position().to_string(),
            choice: report.best_move().map(|best| best.to_string()),
            score: Number(report.score().discs()),
            exact: report.score().is_exact(),
            sureness: Sureness::new(report.range(), report.chances()),
            depth: report.depth(),
            confidence: (!check::is_sampled(report)).then(|| Number(report.confidence().percent())),
            nodes: report.nodes(),
            seconds: rounded(report.elapsed().as_secs_f64(), 4),
            pv: names(best.map_or(&[], Line::moves)),
            moves: report.lines().iter().map(scored).collect(),
            claim: Claim::new(task, report, best),
            correct: (*verdict != Verdict::Unchecked).then(|| *verdict == Verdict::Agreed),
        }
    }
}

impl Sureness {
    fn new(range: RangeInclusive<i32>, chances: Chances) -> Self {
        let [win, draw, loss] =
            chances.in_parts_of(1000).map(|parts| Number(f64::from(parts) / 10.0));
        Self { range: range.into_inner().into(), chances: Percentages { win, draw, loss } }
    }
}

impl Claim {
    fn new(task: Task, report: &Report, line: Option<&Line>) -> Self {
        let side = |bound| if bound == Bound::AtLeast { "lower" } else { "upper" };
        Self {
            outcome: (task == Task::WinLossDraw).then(|| check::outcome(report, line)),
            bound: line.and_then(|line| line.bound).map(side),
        }
    }
}

pub(crate) fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}
