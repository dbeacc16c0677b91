//! How fast the workers of a solve get through its proofs.

use std::time::{Duration, Instant};

use super::job::{JobResult, ProofJob, Question};

/// Until something is measured, in nodes a second.
const GUESS_FOR_EACH_THREAD: f64 = 3e7;
/// Machines and workers come and go, so a measurement counts half after this many seconds more.
const HALF_LIFE: f64 = 60.0;

/// A recent mean of some amount for each second.
#[derive(Debug)]
struct Rate {
    amount: f64,
    seconds: f64,
}

impl Rate {
    /// The guess counts for one second.
    fn guessed(amount: f64) -> Self {
        Self { amount, seconds: 1.0 }
    }

    fn observe(&mut self, amount: f64, time: Duration) {
        let kept = (-time.as_secs_f64() / HALF_LIFE).exp2();
        self.amount = kept * self.amount + amount;
        self.seconds = kept * self.seconds + time.as_secs_f64();
    }

    fn get(&self) -> f64 {
        self.amount / self.seconds
    }
}

#[derive(Debug)]
pub(super) struct Pace {
    /// The nodes of a proof. The searches that prepare one have slower nodes.
    speed: Rate,
    /// The seconds of the jobs of this run, which is how many run at a time.
    workers: Rate,
    /// The same while proofs are dealt. Predictions are so short that they mostly wait to be carried.
    proving_workers: Rate,
    is_proving: bool,
    /// When the last result came, or else the first job went. None while a checkpoint is read.
    last_news: Option<Instant>,
}

impl Pace {
    pub(super) fn guessed(threads: usize) -> Self {
        let speed = Rate::guessed(GUESS_FOR_EACH_THREAD * threads as f64);
        let (workers, proving_workers) = (Rate::guessed(1.0), Rate::guessed(1.0));
        Self { speed, workers, proving_workers, is_proving: false, last_news: None }
    }

    pub(super) fn note_dealt(&mut self, job: &ProofJob) {
        self.is_proving = matches!(job.question, Question::Prove(_));
        self.last_news.get_or_insert_with(Instant::now);
    }

    pub(super) fn observe(&mut self, result: &JobResult) {
        if let Some(last) = &mut self.last_news {
            let now = Instant::now();
            let (worked, time) = (result.seconds.as_secs_f64(), now - std::mem::replace(last, now));
            self.workers.observe(worked, time);
            if self.is_proving {
                self.proving_workers.observe(worked, time);
            }
        }
        if let Question::Prove(_) = result.job.question {
            self.speed.observe(result.nodes as f64, result.seconds);
        }
    }

    /// Of one job, in nodes a second.
    pub(super) fn speed(&self) -> f64 {
        self.speed.get()
    }

    pub(super) fn time_for(&self, nodes: f64) -> Duration {
        let seconds = nodes / (self.speed() * self.workers.get().max(self.proving_workers.get()));
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_follows_a_change_within_minutes() {
        let mut rate = Rate::guessed(1.0);
        (0..100_000).for_each(|_| rate.observe(16.0, Duration::from_secs(1)));
        assert!((rate.get() - 16.0).abs() < 0.01);
        (0..300).for_each(|_| rate.observe(256.0, Duration::from_secs(1)));
        assert!((240.0..256.0).contains(&rate.get()));
    }
}
