//! Turns the plan's claims into jobs of a bearable size, and learns from their results.

use std::time::Duration;

use super::bounds::{Claim, rounded};
use super::error::ProverError;
use super::graph::{Graph, VertexId};
use super::job::{Finding, JobResult, ProofJob, Question, Test};
use super::planner::{Aim, OpenClaim, Planner, Stage};
use super::size::proof_nodes;
use crate::board::Position;
use crate::score::Discs;

/// The limits of a job unless the user sets one, so that a kill costs less than ten seconds.
const NODES_PER_THREAD: u64 = 250_000_000;
const MAX_SECONDS: u32 = 9;
/// A slow machine gets fewer nodes, but no fewer than this.
const FEWEST_NODES: u64 = 10_000_000;

/// A position is split if its proof is expected to take more than this share of a job's nodes. The
/// size is a rough guess, and on another machine a job that overruns is lost.
const SPLIT_ABOVE: f64 = 0.25;
/// Below this share a proof is not worth a job to predict it.
const PREDICT_ABOVE: f64 = 0.002;
/// A split searches this share of the nodes that it is to divide, but no more than `SPLIT_ABOVE` of a job's.
const SPLIT_EFFORT: f64 = 0.004;

/// The model of sizes counts for as much as proofs of this share of a job's nodes.
const MODEL_WEIGHT: f64 = 0.25;
/// A proof that overruns is taken to need this many times the nodes that it had.
const OVERRUN_FACTOR: f64 = 2.0;

/// The sums over some results.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spent {
    pub jobs: u64,
    pub nodes: u64,
    pub time: Duration,
}

#[derive(Debug)]
pub(super) struct Dealer {
    pub planner: Planner,
    pub spent: Spent,
    /// Of a job, on a machine that is fast enough and on the present ones.
    full_nodes: u64,
    max_nodes: u64,
    max_seconds: Option<u32>,
    /// The nodes of all proofs so far, and those that the model gave them.
    real_nodes: f64,
    modelled_nodes: f64,
}

impl Dealer {
    pub(super) fn new(root: Position, aim: Aim, job_nodes: Option<u64>, threads: usize) -> Self {
        let full_nodes = job_nodes.unwrap_or(NODES_PER_THREAD * threads as u64).max(1);
        Self {
            planner: Planner::new(Graph::new(root), aim),
            spent: Spent::default(),
            full_nodes,
            max_nodes: full_nodes,
            max_seconds: job_nodes.is_none().then_some(MAX_SECONDS),
            real_nodes: 0.0,
            modelled_nodes: 0.0,
        }
    }

    /// None if every job that the plan needs is under way.
    pub(super) fn deal(&mut self) -> Option<ProofJob> {
        let OpenClaim { stage, id, claim } = self.planner.take_next()?;
        let (graph, limit) = (self.planner.graph(), self.max_nodes as f64);
        let vertex = &graph[id];
        let size = self.correction() * proof_nodes(vertex.position, vertex.guess, claim);
        let is_small = size <= SPLIT_ABOVE * limit && !vertex.has_overrun;
        let (question, position, max_nodes) = match vertex.parents.first().filter(|_| is_small) {
            Some(&(parent, choice)) => {
                let test = Test { choice, at_least: (-claim).threshold().0 };
                let predicts = stage == Stage::Predict && size > PREDICT_ABOVE * limit;
                let question =
                    if predicts { Question::Predict(test) } else { Question::Prove(test) };
                (question, graph[parent].position, self.max_nodes)
            }
            None => {
                let size = if vertex.has_overrun { size.max(OVERRUN_FACTOR * limit) } else { size };
                let nodes = (SPLIT_EFFORT * size).min(SPLIT_ABOVE * limit);
                (Question::Split, vertex.position, nodes.ceil() as u64)
            }
        };
        Some(ProofJob { question, position, max_nodes, max_seconds: self.max_seconds })
    }

    pub(super) fn learn(&mut self, result: &JobResult) -> Result<(), ProverError> {
        let JobResult { job, found, .. } = result;
        let position = match job.question {
            Question::Split => Ok(job.position),
            Question::Predict(test) | Question::Prove(test) => job.position.play(test.choice),
        };
        let id = self.planner.graph().find(position.map_err(|_| ProverError::ForeignJob)?)?;
        if let Question::Prove(test) = job.question {
            self.compare_size(id, test, result);
        }
        self.planner.update(id, |graph| match (job.question, found) {
            (Question::Split, Finding::Estimates(estimates)) => graph.split(id, estimates),
            (Question::Split, _) | (_, Finding::Estimates(_)) => Err(ProverError::ForeignJob),
            (_, &Finding::Predicted(bounds)) => graph.predict(id, -bounds),
            (_, &Finding::Proven(bounds)) => graph.prove(id, -bounds),
            (_, Finding::Overrun) => {
                graph.note_overrun(id);
                Ok(())
            }
        })?;
        let Spent { jobs, nodes, time } = self.spent;
        let (nodes, time) =
            (nodes.saturating_add(result.nodes), time.saturating_add(result.seconds));
        self.spent = Spent { jobs: jobs + 1, nodes, time };
        Ok(())
    }

    /// Keeps the nodes of later jobs within their time, at this many nodes a second.
    pub(super) fn suit_speed(&mut self, speed: f64) {
        if let Some(seconds) = self.max_seconds {
            let nodes = (speed * f64::from(seconds)) as u64;
            self.max_nodes = nodes.max(FEWEST_NODES).min(self.full_nodes);
        }
    }

    pub(super) fn nodes_left(&mut self) -> f64 {
        self.correction() * self.planner.nodes_left()
    }

    /// The likeliest score of the root.
    pub(super) fn likely_score(&self) -> Discs {
        rounded(self.planner.graph()[VertexId::ROOT].guess)
    }

    /// How many times larger than the model says the proofs of this solve are.
    fn correction(&self) -> f64 {
        let prior = MODEL_WEIGHT * self.max_nodes as f64;
        (self.real_nodes + prior) / (self.modelled_nodes + prior)
    }

    fn compare_size(&mut self, id: VertexId, test: Test, result: &JobResult) {
        let vertex = &self.planner.graph()[id];
        let claim = -Claim::at_least(Discs(test.at_least));
        let expected = if claim.margin(rounded(vertex.guess).into()) >= 0.0 {
            claim
        } else {
            claim.opposite()
        };
        let factor = if result.found == Finding::Overrun { OVERRUN_FACTOR } else { 1.0 };
        self.real_nodes += factor * result.nodes as f64;
        self.modelled_nodes += proof_nodes(vertex.position, vertex.guess, expected);
    }
}
