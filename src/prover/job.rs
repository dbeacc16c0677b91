//! One piece of a solve, which any engine can do, and what comes of it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::bounds::{Bounds, STEP, is_result};
use crate::board::{Move, Position};
use crate::engine::{Engine, Options};
use crate::json::rounded;
use crate::score::{Confidence, Discs, Estimate};
use crate::search::{Bound, Control, Limits, Report, Window};

/// The pruned solve that predicts a proof. It takes a few percent of that proof's nodes.
const PREDICTION_CONFIDENCE: Confidence = Confidence::whole(90);

/// A search with a limit. It is serialised to be sent to another machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProofJob {
    #[serde(flatten)]
    pub(super) question: Question,
    pub(super) position: Position,
    pub(super) max_nodes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) max_seconds: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "task", rename_all = "lowercase")]
pub(super) enum Question {
    /// About what does each move score?
    Split,
    /// By a pruned solve.
    Predict(Test),
    /// By an exact one.
    Prove(Test),
}

/// Does this move score at least so much? The question is about a move and not about the position
/// after it, because an inner node picks the move with the smallest proof, and a root the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Test {
    #[serde(rename = "move")]
    pub choice: Move,
    #[serde(deserialize_with = "threshold")]
    pub at_least: i32,
}

fn threshold<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<i32, D::Error> {
    let is_open = |&score: &i32| is_result(score) && is_result(score - STEP.0);
    let score = Some(i32::deserialize(deserializer)?).filter(is_open);
    score.ok_or_else(|| serde::de::Error::custom("expected an even score from -62 to 64"))
}

/// A job with its answer and its cost. It is serialised as a line of a checkpoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobResult {
    pub(super) job: ProofJob,
    pub(super) found: Finding,
    pub(super) nodes: u64,
    #[serde(with = "seconds")]
    pub(super) seconds: Duration,
}

/// Scores are those of moves, for the mover of the job's position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Finding {
    Estimates(Vec<(Move, f64)>),
    Predicted(Bounds),
    Proven(Bounds),
    /// The job met a limit.
    Overrun,
}

impl ProofJob {
    /// Does the job, with all that the engine's table holds of earlier ones. None if `control` was
    /// stopped.
    pub fn run(self, engine: &mut Engine, control: &Control) -> Option<JobResult> {
        let report = engine.search_with(self.position, self.limits(), &control.for_part(), |_| ());
        let found = match self.question {
            Question::Split => {
                let lines = report.lines().iter();
                Finding::Estimates(lines.map(|it| (it.first_move(), it.score().discs())).collect())
            }
            _ if report.is_proven() => Finding::Proven(bounds(&report)),
            Question::Predict(_)
                if report.reaches_end() && report.confidence() >= PREDICTION_CONFIDENCE =>
            {
                Finding::Predicted(bounds(&report))
            }
            _ => Finding::Overrun,
        };
        let (nodes, seconds) = (report.nodes(), report.elapsed());
        (!control.is_stopped()).then_some(JobResult { job: self, found, nodes, seconds })
    }

    fn limits(self) -> Limits {
        let move_time = self.max_seconds.map(|seconds| Duration::from_secs(seconds.into()));
        let limits = Limits { move_time, is_sequel: true, ..Limits::solve() }.nodes(self.max_nodes);
        let (test, confidence) = match self.question {
            Question::Split => {
                return limits.lines(Options::ALL_MOVES).endgame_confidence(PREDICTION_CONFIDENCE);
            }
            Question::Predict(test) => (test, PREDICTION_CONFIDENCE),
            Question::Prove(test) => (test, Confidence::CERTAIN),
        };
        let beta = Discs(test.at_least);
        let window = Some(Window { alpha: (beta - STEP).into(), beta: beta.into() });
        Limits { window, ..limits }.endgame_confidence(confidence).only_moves(&[test.choice])
    }
}

/// What a solve with a null window has found.
fn bounds(report: &Report) -> Bounds {
    let score: Estimate = report.score().value;
    match report.lines().first().and_then(|line| line.bound()) {
        Some(Bound::AtLeast) => Bounds { lower: score.result_at_most(), ..Bounds::ANY },
        Some(Bound::AtMost) => Bounds { upper: -(-score).result_at_most(), ..Bounds::ANY },
        None => Bounds::exactly(score.result_at_most()),
    }
}

mod seconds {
    use serde::{Deserializer, Serializer, de};

    use super::{Deserialize, Duration, rounded};

    pub(super) fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_f64(rounded(time.as_secs_f64(), 6))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        Duration::try_from_secs_f64(f64::deserialize(from)?).map_err(de::Error::custom)
    }
}
