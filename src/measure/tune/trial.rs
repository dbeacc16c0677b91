//! The unit of work: one position for all settings, or one pair of games for two of them.

use serde::{Deserialize, Serialize};

use super::phase::Phase;
use crate::board::{Color, Position};
use crate::measure::cuts::{CutSampler, Judge};
use crate::progress::{Observer, Stopped};
use crate::score::Confidence;
use crate::search::{CutAttempt, CutLog};

/// Nodes with this depth left get a sample of their own, since the shallow ones would drown them.
const DEEP: u32 = 7;
/// Those are too dear to check unpruned, but for solves of up to so many empty squares. This
/// confidence errs by a small part of any margin.
const DEEP_CHECK: (Confidence, u32) = (Confidence::whole(95), 18);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Trial {
    #[serde(rename = "empties")]
    pub phase: Phase,
    /// The number of its position or opening.
    pub round: usize,
    pub entries: Vec<Entry>,
}

/// One setting's part in a trial.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    pub confidence: Confidence,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Of all nodes where ProbCut was tried, and of the deep ones.
    pub samples: [Vec<CutSample>; 2],
    /// The sizes that they are to have, and their seed.
    #[serde(skip)]
    order: ([usize; 2], u64),
    /// What is yet to be checked for them, from each game or search.
    #[serde(skip)]
    samplers: Vec<[CutSampler; 2]>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Outcome {
    /// Its share of the points of a pair, or minus the discs that its move lost.
    pub merit: f64,
    pub seconds: f64,
    pub nodes: u64,
    pub depth: u32,
    /// The discs between its score and the unpruned one.
    pub error: f64,
    pub lost_on_time: u64,
}

/// A node where ProbCut was tried, and the truth about it. Scores are in discs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CutSample {
    /// Of the search.
    pub confidence: Confidence,
    /// With Black to move.
    pub position: Position,
    /// What was left of it.
    pub depth: u32,
    /// The lowest score that the shallow search predicts.
    pub low: f64,
    /// The highest.
    pub high: f64,
    /// By a search to that depth.
    pub score: f64,
    /// The confidence of that search.
    pub checked_at: Confidence,
    /// If the node was cut, whether that was wrong.
    pub wrong_cut: Option<bool>,
}

impl Trial {
    /// What it is, apart from its result.
    pub(super) fn key(&self) -> (Phase, usize, Vec<Confidence>) {
        (self.phase, self.round, self.entries.iter().map(|entry| entry.confidence).collect())
    }
}

impl Entry {
    /// One that is yet to be tried, with samples of these `sizes`.
    pub(super) fn new(confidence: Confidence, sizes: [usize; 2], seed: u64) -> Self {
        let (outcome, samples, samplers) = Default::default();
        Self { confidence, outcome, samples, order: (sizes, seed), samplers }
    }

    /// The listener for the next of its `parts`. Two games may run at once, and so cannot share one.
    pub(super) fn log(&mut self, parts: usize, least_depth: u32, only_solves: bool) -> CutLog {
        let (confidence, (sizes, seed), part) = (self.confidence, self.order, self.samplers.len());
        let [all, deep] =
            sizes.map(|size| CutSampler::new(size.saturating_add(part) / parts, seed, |_| 0));
        self.samplers.push([all.clone(), deep.clone()]);
        CutLog::new(move |attempt| {
            // Probes, and the steps on the way to a solve, have confidences of their own.
            let is_own = attempt.effort.confidence == confidence;
            if is_own && attempt.effort.depth >= least_depth && (attempt.is_solve() || !only_solves)
            {
                all.offer(attempt);
                if attempt.effort.depth >= DEEP {
                    deep.offer(attempt);
                }
            }
        })
    }

    /// Finds the truth about what was logged. Where even the root `was_unpruned` for a reference,
    /// any node of the first sample can afford that.
    pub(super) fn check(
        &mut self,
        judge: &mut Judge,
        was_unpruned: bool,
        observer: &Observer,
    ) -> Result<(), Stopped> {
        for (kind, sampler) in self.samplers.drain(..).flat_map(|it| (0..2).zip(it)) {
            for attempt in sampler.take().concat() {
                let CutAttempt { board, effort, prediction, cut, .. } = attempt;
                let is_cheap =
                    effort.depth < DEEP || attempt.is_solve() && effort.depth <= DEEP_CHECK.1;
                let is_unpruned = is_cheap || was_unpruned && kind == 0;
                let checked_at = if is_unpruned { Confidence::CERTAIN } else { DEEP_CHECK.0 };
                let verdict = judge.verdict(&attempt, checked_at, observer)?;
                self.samples[kind].push(CutSample {
                    confidence: self.confidence,
                    position: Position::new(board, Color::Black),
                    depth: effort.depth,
                    low: (verdict.shallow + prediction.low).as_discs(),
                    high: (verdict.shallow + prediction.high).as_discs(),
                    score: verdict.deep.as_discs(),
                    checked_at,
                    wrong_cut: cut.map(|_| attempt.was_wrong(verdict.deep)),
                });
            }
        }
        Ok(())
    }
}
