//! How far a solve in jobs has got.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::json;

use crate::board::{Move, Position};
use crate::json::rounded;

/// How far a solve has got. Scores are for the mover, in discs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolveStatus {
    /// The position that is being solved.
    pub position: Position,
    /// The scores that are still possible.
    pub proven: RangeInclusive<i32>,
    /// The likeliest best move and its score. None before the first job.
    pub likely: Option<(Move, i32)>,
    /// The jobs that are finished, in this run and earlier ones.
    pub jobs: u64,
    /// Of those jobs.
    pub nodes: u64,
    /// Of those jobs, also of those that ran side by side.
    pub time: Duration,
    /// An estimate, which holds if the likely score does.
    pub nodes_left: u64,
    /// The same, at the pace of the present workers.
    pub time_left: Duration,
}

impl Serialize for SolveStatus {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (choice, score) = self.likely.unzip();
        json!({
            "position": self.position, "move": choice, "score": score, "exact": false,
            "proven": [self.proven.start(), self.proven.end()], "jobs": self.jobs,
            "nodes": self.nodes, "seconds": rounded(self.time.as_secs_f64(), 4),
            "nodes_left": self.nodes_left, "seconds_left": rounded(self.time_left.as_secs_f64(), 1),
            "solved": false,
        })
        .serialize(serializer)
    }
}
