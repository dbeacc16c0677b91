//! Whether a confidence is true: a sample of the nodes where ProbCut was tried, searched in full.

use serde::Serialize;

use super::crew::share_out;
use super::interval::Figure;
use crate::board::{Color, Position};
use crate::cli::output::Number;
use crate::measure::cuts::{Judge, Verdict};
use crate::score::Estimate;
use crate::search::CutAttempt;

/// A trial, and the truth about it.
pub(super) struct Checked(CutAttempt, Verdict);

/// Checks the trials of each sample. They take turns, so that an interrupt leaves some of each.
pub(super) fn check(judges: &mut [Judge], samples: &[Vec<CutAttempt>]) -> Vec<Vec<Checked>> {
    let longest = samples.iter().map(Vec::len).max().unwrap_or_default();
    let in_turn = (0..longest).flat_map(|rank| {
        samples
            .iter()
            .enumerate()
            .filter_map(move |(sample, trials)| Some((sample, *trials.get(rank)?)))
    });
    let queue: Vec<_> = in_turn.collect();
    let verdicts = share_out(judges, queue.len(), "checking the margins", |judge, place| {
        judge.verdict(&queue[place].1, crate::Confidence::CERTAIN, &Default::default()).ok()
    });
    let mut checked = Vec::from_iter(samples.iter().map(|_| Vec::new()));
    for ((sample, trial), verdict) in queue.into_iter().zip(verdicts) {
        checked[sample].push(Checked(trial, verdict));
    }
    checked
}

/// In percent; none where there was nothing to count.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    pub samples: usize,
    pub within: Option<Figure>,
    /// Of the cuts among the samples.
    pub wrong_cuts: Option<Figure>,
}

impl Margins {
    pub(super) const UNPRUNED: Self = Self {
        samples: 0,
        within: Some(Figure::certain(100.0)),
        wrong_cuts: Some(Figure::certain(0.0)),
    };

    pub(super) fn of(sample: &[Checked]) -> Self {
        let cuts = sample.iter().filter(|Checked(trial, _)| trial.cut.is_some());
        Self {
            samples: sample.len(),
            within: Figure::share(sample.iter().map(|checked| {
                let [low, high] = checked.range();
                (low..=high).contains(&checked.1.deep)
            })),
            wrong_cuts: Figure::share(
                cuts.map(|Checked(trial, verdict)| trial.was_wrong(verdict.deep)),
            ),
        }
    }
}

#[derive(Serialize)]
struct Json {
    confidence: Number,
    position: String,
    depth: u32,
    low: f64,
    high: f64,
    score: f64,
}

impl Checked {
    /// Where the shallow search expects the deep score.
    fn range(&self) -> [Estimate; 2] {
        let Self(trial, verdict) = self;
        [trial.prediction.low, trial.prediction.high].map(|margin| verdict.shallow + margin)
    }

    /// Its line in the file of `--samples`.
    pub(super) fn line(&self) -> serde_json::Result<String> {
        let (Self(trial, verdict), [low, high]) = (self, self.range().map(Estimate::as_discs));
        let sample = Json {
            confidence: Number(trial.effort.confidence.percent()),
            position: Position::new(trial.board, Color::Black).to_string(),
            depth: trial.effort.depth,
            low,
            high,
            score: verdict.deep.as_discs(),
        };
        Ok(serde_json::to_string(&sample)? + "\n")
    }
}
