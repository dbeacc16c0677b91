//! How long a recorded solve would take on many workers.
//!
//! The real planner deals the jobs, to workers that take the recorded time for each. Many workers run
//! ahead of the results, so they also get jobs that the record lacks. Those are run for real, and
//! their nodes are timed at the speed of the recorded ones, which may be another machine's.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, HashMap};
use std::mem::{Discriminant, discriminant};
use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use super::checkpoint::Checkpoint;
use super::dealer::Dealer;
use super::error::ProverError;
use super::job::{JobResult, Question};
use super::planner::Aim;
use crate::board::Position;
use crate::engine::Engine;
use crate::search::Control;

/// The jobs of a checkpoint, to be dealt again.
#[derive(Debug)]
pub struct Simulation {
    position: Position,
    aim: Aim,
    job_nodes: u64,
    /// Of all recorded jobs together.
    recorded_time: Duration,
    /// The time and the nodes of each kind of job.
    recorded_by_task: HashMap<Discriminant<Question>, (Duration, u64)>,
    results: HashMap<(Position, Question), JobResult>,
}

/// One run of a [`Simulation`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpeedUp {
    /// How many jobs could run at a time.
    pub workers: usize,
    /// Until the result was proven.
    pub seconds: f64,
    /// The time of all recorded jobs, divided by that.
    pub speed_up: f64,
    /// The time of all jobs that were dealt, divided by that of the recorded ones.
    pub work: f64,
    /// How many jobs were dealt.
    pub jobs: u64,
    /// Those of them that neither the record nor an earlier run had.
    pub unrecorded: u64,
}

impl Simulation {
    /// Of the solve in the checkpoint at `path`, for so many `lines` and perhaps only for the winner.
    ///
    /// # Errors
    /// If the file cannot be read, or its solve is not finished.
    pub fn open(path: &Path, lines: usize, is_win_loss_draw: bool) -> Result<Self, ProverError> {
        let (position, results) = Checkpoint::read(path)?;
        let aim = Aim::new(lines, is_win_loss_draw);
        let job_nodes = results.iter().map(|result| result.job.max_nodes).max().unwrap_or(1);
        let mut dealer = Dealer::new(position, aim, Some(job_nodes), 1);
        results.iter().try_for_each(|result| dealer.learn(result))?;
        if !dealer.planner.is_done() {
            return Err(ProverError::Unfinished);
        }
        let mut recorded_by_task = HashMap::<_, (Duration, u64)>::new();
        for result in &results {
            let (time, nodes) =
                recorded_by_task.entry(discriminant(&result.job.question)).or_default();
            (*time, *nodes) =
                (time.saturating_add(result.seconds), nodes.saturating_add(result.nodes));
        }
        let results = results.into_iter().map(|it| ((it.job.position, it.job.question), it));
        let recorded_time = dealer.spent.time;
        Ok(Self {
            position,
            aim,
            job_nodes,
            recorded_time,
            recorded_by_task,
            results: results.collect(),
        })
    }

    /// Solves on so many `workers`, which get jobs and give results without delay. The `engine`
    /// does the jobs that are not recorded.
    ///
    /// # Errors
    /// If results contradict each other, or `control` is stopped.
    pub fn run(
        &mut self,
        workers: usize,
        engine: &mut Engine,
        control: &Control,
    ) -> Result<SpeedUp, ProverError> {
        let mut dealer = Dealer::new(self.position, self.aim, Some(self.job_nodes), 1);
        let (mut dealt, mut running) = (Vec::new(), BinaryHeap::new());
        let (mut now, mut work, mut unrecorded) = (Duration::ZERO, 0.0, 0);
        while !dealer.planner.is_done() {
            while running.len() < workers.max(1)
                && let Some(job) = dealer.deal()
            {
                let key = (job.position, job.question);
                if let Entry::Vacant(missing) = self.results.entry(key) {
                    let mut result = job.run(engine, control).ok_or(ProverError::Unfinished)?;
                    if let Some(&(time, nodes)) =
                        self.recorded_by_task.get(&discriminant(&job.question))
                    {
                        let seconds =
                            time.as_secs_f64() * result.nodes as f64 / nodes.max(1) as f64;
                        result.seconds =
                            Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
                    }
                    missing.insert(result);
                    unrecorded += 1;
                }
                let time = self.results[&key].seconds;
                work += time.as_secs_f64();
                running.push(Reverse((now.saturating_add(time), dealt.len())));
                dealt.push(key);
            }
            let next = running.pop().filter(|_| !control.is_stopped());
            let Reverse((end, number)) = next.ok_or(ProverError::Unfinished)?;
            now = end;
            dealer.learn(&self.results[&dealt[number]])?;
        }
        let [seconds, recorded] = [now, self.recorded_time].map(|it| it.as_secs_f64().max(1e-9));
        let (speed_up, work, jobs) = (recorded / seconds, work / recorded, dealt.len() as u64);
        Ok(SpeedUp { workers, seconds, speed_up, work, jobs, unrecorded })
    }
}
