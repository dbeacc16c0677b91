//! How fast the workers of a solve get through its proofs.

use std::time::{Duration, Instant};

use super::job::{JobResult, Question};

/// Until something is measured.
const GUESS_FOR_EACH_THREAD: f64 = 3e7;
/// A proof that lasted this long counts as much as all earlier ones, which may be another machine's.
const HALF_LIFE_SECONDS: f64 = 30.0;

#[derive(Debug)]
pub(super) struct Pace {
    /// Of the recent proofs. The searches that prepare them have slower nodes.
    nodes: f64,
    seconds: f64,
    /// When this run dealt its first job, and how long its jobs have taken together.
    began: Option<Instant>,
    worked: Duration,
}

impl Pace {
    pub(super) fn guessed(threads: usize) -> Self {
        let nodes = GUESS_FOR_EACH_THREAD * threads as f64;
        Self { nodes, seconds: 1.0, began: None, worked: Duration::ZERO }
    }

    pub(super) fn start(&mut self) {
        self.began.get_or_insert_with(Instant::now);
    }

    pub(super) fn observe(&mut self, result: &JobResult) {
        if self.began.is_some() {
            self.worked = self.worked.saturating_add(result.seconds);
        }
        if let Question::Prove(_) = result.job.question {
            let seconds = result.seconds.as_secs_f64();
            let kept = (-seconds / HALF_LIFE_SECONDS).exp2();
            self.nodes = kept * self.nodes + result.nodes as f64;
            self.seconds = kept * self.seconds + seconds;
        }
    }

    pub(super) fn time_for(&self, nodes: f64) -> Duration {
        // The added second stands for one worker, until the real ones have shown how many they are.
        let elapsed = self.began.map_or(0.0, |began| began.elapsed().as_secs_f64());
        let workers = (self.worked.as_secs_f64() + 1.0) / (elapsed + 1.0);
        let seconds = nodes * self.seconds / self.nodes.max(1.0) / workers;
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }
}
