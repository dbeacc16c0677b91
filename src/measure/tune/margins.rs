//! Whether a confidence is true: a sample of the nodes where ProbCut was tried, searched in full.

use serde::Serialize;

use crate::board::{Color, Position};
use crate::measure::cuts::{Judge, Verdict};
use crate::progress::Observer;
use crate::score::Confidence;
use crate::search::CutAttempt;

/// A node where ProbCut was tried, and the truth about it. Scores are in discs.
#[derive(Clone, Copy, Debug, Serialize)]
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
    /// By the unpruned search.
    pub score: f64,
    /// If the node was cut, whether that was wrong.
    #[serde(skip)]
    pub(super) is_wrong_cut: Option<bool>,
}

impl CutSample {
    fn new(attempt: &CutAttempt, Verdict { shallow, deep, .. }: Verdict) -> Self {
        Self {
            confidence: attempt.effort.confidence,
            position: Position::new(attempt.board, Color::Black),
            depth: attempt.effort.depth,
            low: (shallow + attempt.prediction.low).as_discs(),
            high: (shallow + attempt.prediction.high).as_discs(),
            score: deep.as_discs(),
            is_wrong_cut: attempt.cut.map(|_| attempt.was_wrong(deep)),
        }
    }
}

/// Checks the attempts of each row. The rows take turns, so that a stop leaves some of each.
pub(super) fn check(
    judges: &mut [Judge],
    rows: &[Vec<CutAttempt>],
    observer: &Observer,
) -> Vec<Vec<CutSample>> {
    let longest = rows.iter().map(Vec::len).max().unwrap_or_default();
    let of_rank = |rank| (0..rows.len()).filter_map(move |row| Some((row, rows[row].get(rank)?)));
    let queue: Vec<(usize, &CutAttempt)> = (0..longest).flat_map(of_rank).collect();
    let samples = observer.map("checking the margins", judges, &queue, |judge, _, &(row, it)| {
        Ok((row, CutSample::new(it, judge.verdict(it, Confidence::CERTAIN, observer)?)))
    });
    let mut checked = vec![Vec::new(); rows.len()];
    samples.into_iter().for_each(|(row, sample)| checked[row].push(sample));
    checked
}
