//! One search, held against the scores that an OBF line carries.

use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};

use crate::board::Move;
use crate::engine::Engine;
use crate::formats::Record;
use crate::json::ReportKeys;
use crate::score::{Confidence, Estimate, Score};
use crate::search::{Bound, Control, Event, Goal, Limits, Line, Report};

/// A search of a record's position. It is serialised as its [`Report`] is, with `correct`, each
/// move's `known`, the `outcome` of a solve for the winner, and `solved` and `interrupted` if it
/// was cut short.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// What was found.
    pub report: Report,
    /// The record's [known scores](Record::known).
    pub known: Vec<(Move, Score)>,
    /// How the two compare.
    pub verdict: Verdict,
    /// Whether a solve got to the end of the game at the confidence that it was asked for. None for
    /// any other search.
    pub is_solved: Option<bool>,
    /// The search was stopped, and the report is the best that it had finished by then.
    pub is_interrupted: bool,
    is_win_loss_draw: bool,
}

/// How a search compares with the known scores.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// No known score bears on the result.
    Unchecked,
    /// Some do, and none is missed.
    Agreed,
    /// With each miss in words.
    Missed(String),
}

impl Answer {
    pub(super) fn find(
        engine: &mut Engine,
        record: Record,
        limits: Limits,
        control: &Control,
        observer: impl FnMut(Event<'_>) + Send,
    ) -> Self {
        // An answer must not depend on the lines before it, nor therefore on the shard.
        engine.new_game();
        let report = engine.search_with(record.game.position(), limits, control, observer);
        let asked = limits.endgame_confidence.or(engine.options().endgame_confidence);
        let is_as_asked = report.confidence() >= asked.unwrap_or(Confidence::CERTAIN);
        let is_solved = (limits.goal == Goal::Solve).then(|| report.reaches_end() && is_as_asked);
        // An estimate does not answer to the known scores, but a solve does even when it prunes:
        // the misses are what a lower confidence costs.
        let is_checked = is_solved.unwrap_or_else(|| report.is_proven());
        let verdict = if is_checked { verdict(&report, &record.known) } else { Verdict::Unchecked };
        let is_interrupted = control.is_stopped() && !is_checked;
        let is_win_loss_draw = limits.window == Limits::win_loss_draw().window;
        Self { report, known: record.known, verdict, is_solved, is_interrupted, is_win_loss_draw }
    }

    /// Of a solve whose `report` is proven.
    pub(crate) fn of_proof(report: Report, record: Record, is_win_loss_draw: bool) -> Self {
        let (verdict, known) = (verdict(&report, &record.known), record.known);
        Self {
            report,
            known,
            verdict,
            is_solved: Some(true),
            is_interrupted: false,
            is_win_loss_draw,
        }
    }

    /// The known score of `choice`.
    pub fn known_score(&self, choice: Move) -> Option<Score> {
        self.known.iter().find_map(|&(listed, score)| (listed == choice).then_some(score))
    }

    /// `win`, `loss` or `draw` for one of the report's scores, after a solve for the winner.
    pub fn outcome(&self, score: Score) -> Option<&'static str> {
        (self.is_win_loss_draw && self.is_solved?).then_some(match score.value.0 {
            1.. => "win",
            0 => "draw",
            _ => "loss",
        })
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        /// A report or a line, with what the answer adds to it.
        #[derive(Serialize)]
        struct Keys<T> {
            #[serde(flatten)]
            found: T,
            /// Present in a solve for the winner, and then null if a limit came first.
            #[serde(skip_serializing_if = "Option::is_none")]
            outcome: Option<Option<&'static str>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            known: Option<Score>,
        }
        #[derive(Serialize)]
        struct Whole<T> {
            #[serde(flatten)]
            found: T,
            #[serde(skip_serializing_if = "Option::is_none")]
            correct: Option<bool>,
            #[serde(skip_serializing_if = "Option::is_none")]
            solved: Option<bool>,
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            interrupted: bool,
        }
        let Self { report, verdict, .. } = self;
        let outcome = |score| self.is_win_loss_draw.then(|| self.outcome(score));
        let moves = report.lines().iter().map(|line| {
            let known = self.known_score(line.first_move());
            Keys { found: line, outcome: outcome(line.score()), known }
        });
        let found = ReportKeys::new(report, Vec::from_iter(moves));
        let correct = (*verdict != Verdict::Unchecked).then(|| *verdict == Verdict::Agreed);
        let found = Keys { found, outcome: outcome(report.score()), known: None };
        let (solved, interrupted) = (self.is_solved.filter(|&it| !it), self.is_interrupted);
        Whole { found, correct, solved, interrupted }.serialize(serializer)
    }
}

/// Each reported move must have its known score, and no other may be known to be better than the
/// last of them. The list may be partial, so a reported move that is not on it is no miss.
fn verdict(report: &Report, known: &[(Move, Score)]) -> Verdict {
    let Some(last) = report.lines().last() else { return Verdict::Unchecked };
    let mut misses = Vec::new();
    let mut confirmed = false;
    for &(choice, discs) in known {
        let truth = discs.value;
        if let Some(line) = report.lines().iter().find(|line| line.first_move() == choice) {
            confirmed = true;
            if !claim(line).contains(&truth) {
                let score = line.score_text();
                misses.push(format!("{choice} scores {score}, but its known score is {discs}"));
            }
        } else if truth > *claim(last).end() {
            let (chosen, score) = (last.first_move(), last.score_text());
            misses.push(format!(
                "{choice}, known to score {discs}, is better than {chosen} at {score}"
            ));
        } else {
            // Another move that is just as good.
            confirmed |= claim(last).contains(&truth);
        }
    }
    match (misses.is_empty(), confirmed) {
        (false, _) => Verdict::Missed(misses.join("; ")),
        (true, true) => Verdict::Agreed,
        (true, false) => Verdict::Unchecked,
    }
}

/// The scores that `line` leaves possible.
fn claim(line: &Line) -> RangeInclusive<Estimate> {
    let score = line.score().value;
    match line.bound {
        None => score..=score,
        Some(Bound::AtLeast) => score..=Estimate::MAX,
        Some(Bound::AtMost) => -Estimate::MAX..=score,
    }
}
