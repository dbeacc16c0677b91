//! One long solve as many short jobs, so that it can be stopped, shared among machines and checked.
//!
//! A [`Prover`] keeps the top of the game tree. It splits each position whose proof would be too large
//! for one job, has pruned solves predict the bounds that the likeliest result needs, and then has
//! exact solves prove them. Where a prediction fails it plans again. The finished tree is a proof,
//! which [`verify`](crate::verify) checks.
//!
//! ```
//! use outflank::formats::Record;
//! use outflank::prover::{Prover, ProverSettings};
//! use outflank::{Control, Engine, Options};
//!
//! let record: Record = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O".parse()?;
//! let mut prover = Prover::open(record, &ProverSettings::default())?;
//! let mut engine = Engine::new(Options::default())?;
//! // A job could be sent to another machine, and any number may be under way.
//! while let Some(job) = prover.next_job() {
//!     prover.record(&job.run(&mut engine, &Control::new()).expect("nothing stops it"))?;
//! }
//! assert_eq!(prover.finish()?.report.score().to_string(), "+0");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each imports only from those above it.
mod bounds;
mod error;
mod status;

mod graph;
mod job;
mod size;

mod checkpoint;
mod forecast;
mod pace;
mod planner;

mod dealer;

mod result;
mod simulation;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use self::checkpoint::Checkpoint;
use self::dealer::Dealer;
pub use self::error::ProverError;
pub use self::forecast::Forecast;
use self::graph::VertexId;
pub use self::job::{JobResult, ProofJob};
use self::pace::Pace;
use self::planner::Aim;
use self::result::Conclusion;
pub use self::simulation::{Simulation, SpeedUp};
pub use self::status::SolveStatus;
use crate::engine::Engine;
use crate::formats::Record;
use crate::problem::Answer;
use crate::search::{Control, Limits};
use crate::storage::{self, Destination};

/// A status is news this often, and no more often than keeps its cost to one part in so many.
const NEWS_INTERVAL: Duration = Duration::from_millis(200);
const NEWS_COST_RATIO: u32 = 100;

/// What a [`Prover`] is to find, and where it keeps it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProverSettings {
    /// How many of the best moves get a score.
    pub lines: usize,
    /// Find only whether they win, lose or draw.
    pub is_win_loss_draw: bool,
    /// The most nodes of a job. None keeps each under ten seconds.
    pub job_nodes: Option<u64>,
    /// Of each engine that does jobs.
    pub threads: usize,
    /// Gets each result as it comes. The solve goes on from those that it holds.
    pub checkpoint: Option<PathBuf>,
    /// Gets the proof at the end.
    pub proof: Option<PathBuf>,
    /// Whether the proof may replace a file.
    pub overwrite: bool,
    /// The files that the run reads, which the proof may not replace.
    pub inputs: Vec<PathBuf>,
}

/// The exact score of the best move, by one thread, with no file.
impl Default for ProverSettings {
    fn default() -> Self {
        Self {
            lines: 1,
            is_win_loss_draw: false,
            job_nodes: None,
            threads: 1,
            checkpoint: None,
            proof: None,
            overwrite: false,
            inputs: Vec::new(),
        }
    }
}

/// Deals the jobs of one solve, and keeps their results.
#[derive(Debug)]
pub struct Prover {
    record: Record,
    is_win_loss_draw: bool,
    dealer: Dealer,
    pace: Pace,
    checkpoint: Option<Checkpoint>,
    proof: Option<Destination>,
    next_news: Instant,
}

impl Prover {
    /// A solve of the last position of `record`, as far as its checkpoint has got.
    ///
    /// # Errors
    /// If the checkpoint is of another position, is damaged or is in use, or the proof may not be
    /// written. No file is changed then.
    pub fn open(record: Record, settings: &ProverSettings) -> Result<Self, ProverError> {
        let ProverSettings { lines, is_win_loss_draw, job_nodes, threads, .. } = *settings;
        let (position, aim) = (record.game.position(), Aim::new(lines, is_win_loss_draw));
        let (mut dealer, mut pace) =
            (Dealer::new(position, aim, job_nodes, threads), Pace::guessed(threads));
        let claim = |path: &PathBuf| Destination::claim(path, true)?.apart_from(&settings.inputs);
        let proof = settings.proof.as_ref().map(claim).transpose()?;
        let replay = |result| dealer.learn(&result).map(|()| pace.observe(&result));
        let checkpoint = settings.checkpoint.as_ref();
        let checkpoint = checkpoint.map(|it| Checkpoint::open(it, position, replay)).transpose()?;

        let next_news = Instant::now();
        let mut prover =
            Self { record, is_win_loss_draw, dealer, pace, checkpoint, proof: None, next_news };
        // The command that wrote a proof may be given again.
        if let Some(old) = proof.as_ref().filter(|it| it.holds_data() && !settings.overwrite)
            && !prover.is_proof_in(old.name())
        {
            return Err(storage::Error::Exists(old.name().into()).into());
        }
        Ok(Self { proof, ..prover })
    }

    /// The job that is most needed. None if the solve is done, or waits for jobs that are under way.
    /// Each must come back, however late: it is not dealt twice.
    pub fn next_job(&mut self) -> Option<ProofJob> {
        self.dealer.suit_speed(self.pace.speed());
        self.dealer.deal().inspect(|job| self.pace.note_dealt(job))
    }

    /// Takes in a result, and adds it to the checkpoint.
    ///
    /// # Errors
    /// If it is of another solve or contradicts earlier ones, or the checkpoint cannot be written.
    /// Open the checkpoint again to go on.
    pub fn record(&mut self, result: &JobResult) -> Result<(), ProverError> {
        self.dealer.learn(result)?;
        self.pace.observe(result);
        Ok(self.checkpoint.iter_mut().try_for_each(|checkpoint| checkpoint.add(result))?)
    }

    /// Has `engine` do one job after another, with all of its threads, and gives `observe` the
    /// [news](Self::news). It ends when the solve is done or `control` is stopped, or with the job in
    /// which this call meets the nodes or the time of `limits`.
    ///
    /// # Errors
    /// As for [`record`](Self::record).
    pub fn run(
        &mut self,
        engine: &mut Engine,
        limits: Limits,
        control: &Control,
        mut observe: impl FnMut(&SolveStatus),
    ) -> Result<(), ProverError> {
        let (began, mut nodes) = (Instant::now(), 0);
        while let Some(result) = self.next_job().and_then(|job| job.run(engine, control)) {
            self.record(&result)?;
            self.news().iter().for_each(&mut observe);
            nodes += result.nodes;
            let is_late = limits.move_time.is_some_and(|time| began.elapsed() >= time);
            if is_late || limits.nodes.is_some_and(|limit| nodes >= limit) {
                break;
            }
        }
        Ok(())
    }

    /// Whether the result is proven.
    pub fn is_done(&mut self) -> bool {
        self.dealer.planner.is_done()
    }

    /// How far the solve has got. This walks all of the plan that is still open.
    pub fn status(&mut self) -> SolveStatus {
        let best = self.dealer.planner.root_claims().first().copied();
        let (nodes_left, spent) = (self.dealer.nodes_left(), self.dealer.spent);
        let root = &self.dealer.planner.graph()[VertexId::ROOT];
        SolveStatus {
            position: root.position,
            proven: root.proven.lower.0..=root.proven.upper.0,
            likely: best.map(|best| (best.choice, self.dealer.likely_score().0)),
            jobs: spent.jobs,
            nodes: spent.nodes,
            time: spent.time,
            nodes_left: nodes_left as u64,
            time_left: self.pace.time_for(nodes_left),
        }
    }

    /// The [status](Self::status), unless it was given so lately that it is not worth its cost.
    pub fn news(&mut self) -> Option<SolveStatus> {
        let began = Instant::now();
        let status = (began >= self.next_news).then(|| self.status())?;
        self.next_news = began + NEWS_INTERVAL.max(NEWS_COST_RATIO * began.elapsed());
        Some(status)
    }

    /// Writes the proof, and gives the result. Its nodes and time are those of all jobs, and its
    /// variations end where the jobs begin.
    ///
    /// # Errors
    /// If the solve is not done, or a file cannot be written.
    pub fn finish(mut self) -> Result<Answer, ProverError> {
        let (spent, file) = (self.dealer.spent, self.proof.take());
        let conclusion = self.conclusion()?;
        let report = conclusion.report(spent);
        file.map(|file| file.write(conclusion.proof())).transpose()?;
        self.checkpoint.map(Checkpoint::finish).transpose()?;
        Ok(Answer::of_proof(report, self.record, self.is_win_loss_draw))
    }

    fn is_proof_in(&mut self, file: &Path) -> bool {
        let Ok(conclusion) = self.conclusion() else { return false };
        fs::read(file).is_ok_and(|held| held == conclusion.proof().as_bytes())
    }

    fn conclusion(&mut self) -> Result<Conclusion<'_>, ProverError> {
        let planner = &mut self.dealer.planner;
        if !planner.is_done() {
            return Err(ProverError::Unfinished);
        }
        let (moves, lines) = (planner.root_claims(), planner.aim.lines);
        Ok(Conclusion { graph: planner.graph(), moves, lines })
    }
}
