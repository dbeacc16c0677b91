//! What a tuning is asked to do.

use std::path::PathBuf;

use serde::Serialize;

use crate::board::Game;
use crate::engine::Options;
use crate::measure::positions::Positions;
use crate::score::Confidence;

/// The question which confidence is best for a budget.
#[derive(Clone, Debug)]
pub struct Tune {
    /// What every confidence is given.
    pub budget: Budget,
    /// What tells which did best with it.
    pub criterion: Criterion,
    /// The settings to try. At a depth 100% joins them, and in games the `baseline` does.
    pub confidences: Vec<Confidence>,
    /// It is advised unless the data shows another to be better, and Elo is counted from it.
    pub baseline: Confidence,
    /// Whether each phase of the game gets rows and a choice of its own.
    pub by_phase: bool,
    /// How many of the nodes where ProbCut was tried are checked, for a row that goes to its limit.
    pub sample_size: usize,
    /// The least depth left of such a node.
    pub sample_depth: u32,
    /// Of the engines. Each search has one thread, and `threads` of them run at a time.
    pub options: Options,
    /// Where the work is kept as it goes.
    pub file: Option<TuneFile>,
}

/// What is held equal.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Budget {
    /// Of each search, unless the positions are solved.
    Depth(u32),
    /// Of each search.
    Nodes(u64),
    /// The milliseconds of each search.
    MoveTime(u64),
    /// `SECONDS+INCREMENT` for each side of a game.
    Clock(String),
}

/// How the confidences are judged, and for how long at most.
#[derive(Clone, Debug)]
pub enum Criterion {
    /// By the discs that their moves lose.
    LostDiscs {
        /// What is searched.
        positions: Positions,
        /// At a depth, the best confidence is the lowest that loses at most this much a move.
        max_loss: f64,
    },
    /// By games against each other.
    Games {
        /// The most that each plays.
        games: u64,
        /// None for the built-in ones.
        openings: Option<Vec<Game>>,
    },
}

/// The file of a tuning that can be resumed.
#[derive(Clone, Debug)]
pub struct TuneFile {
    /// Its name.
    pub path: PathBuf,
    /// Whether to go on with the work in it.
    pub resume: bool,
    /// Whether a new run may replace it.
    pub overwrite: bool,
}

impl Tune {
    /// The discs that a move may lose, if the question is how boldly a depth can be searched.
    pub(super) fn tolerance(&self) -> Option<f64> {
        match (&self.budget, &self.criterion) {
            (Budget::Depth(_), &Criterion::LostDiscs { max_loss, .. }) => Some(max_loss),
            _ => None,
        }
    }

    pub(super) fn is_timed(&self) -> bool {
        matches!(self.budget, Budget::MoveTime(_) | Budget::Clock(_))
    }

    pub(super) fn plays_games(&self) -> bool {
        matches!(self.criterion, Criterion::Games { .. })
    }

    /// All that are tried, from the lowest.
    pub(super) fn settings(&self) -> Vec<Confidence> {
        let mut all = self.confidences.clone();
        all.extend(self.tolerance().map(|_| Confidence::CERTAIN));
        all.extend(self.plays_games().then_some(self.baseline));
        all.sort();
        all.dedup();
        all
    }
}
