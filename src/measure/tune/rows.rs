//! The result of a tuning, whatever its budget.

use serde::{Serialize, Serializer};
use serde_json::json;

use super::advice::Advice;
use super::margins::CutSample;
use super::phase::Phase;
use crate::json::rounded;
use crate::measure::baseline::Judged;
use crate::measure::figure::Figure;
use crate::plot::Panel;
use crate::score::Confidence;

/// The result of a [`Tune`](super::Tune).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// Phase by phase, in the order of the confidences. At a depth, each phase ends with 100%.
    pub rows: Vec<TuneRow>,
    /// The confidence to use.
    pub advice: Advice,
    /// The nodes behind `within_margin`.
    pub samples: Vec<CutSample>,
    /// The rows as pictures.
    pub charts: Vec<Panel>,
}

/// One confidence in one phase. As JSON, each [`Figure`] `x` has its interval in `x_95`.
#[derive(Clone, Copy, Debug)]
pub struct TuneRow {
    /// What was measured.
    pub confidence: Confidence,
    /// Where in the game.
    pub phase: Phase,
    /// What was found.
    pub figures: Figures,
}

/// Shares are in percent. What a budget does not measure is none, or 0.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Figures {
    /// How many were searched.
    pub positions: usize,
    /// Of all those searches.
    pub nodes: u64,
    /// Of all those searches.
    pub seconds: f64,
    /// The discs that a move loses.
    pub mean_loss: Option<Figure>,
    /// The same beyond the confidence that loses least, position by position.
    pub extra_loss: Option<Figure>,
    /// The mean depth that an equal cost bought.
    pub depth: Option<Figure>,
    /// The unpruned search's time over this one's.
    pub speedup: Option<f64>,
    /// The share of moves that are as good as the unpruned search's.
    pub same_move: Option<Figure>,
    /// The discs between its score and the unpruned one.
    pub mean_error: Option<Figure>,
    /// How many of the nodes where ProbCut was tried were searched in full.
    pub samples: usize,
    /// The share of those whose score lay within the margin: the measured confidence.
    pub within_margin: Option<Figure>,
    /// The share of the cuts among them that were wrong.
    pub wrong_cuts: Option<Figure>,
    /// How many were played against the baseline.
    pub games: u64,
    /// The lead over it.
    pub elo: Option<Figure>,
    /// Of those games.
    pub lost_on_time: u64,
}

impl Figures {
    /// The work and the mean loss of at least one search.
    pub(super) fn of(searches: &[Judged]) -> Self {
        Self {
            positions: searches.len(),
            nodes: searches.iter().map(|it| it.answer.nodes).sum(),
            seconds: searches.iter().map(|it| it.answer.seconds).sum(),
            mean_loss: Some(Figure::mean_size(searches.iter().map(|it| it.loss))),
            ..Self::default()
        }
    }
}

impl Serialize for TuneRow {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (it, mut row) = (&self.figures, json!({ "confidence": self.confidence }));
        let is_beside_unpruned = it.speedup.is_some();
        for (key, value, is_shown) in [
            ("empties", json!(self.phase), self.phase != Phase::WHOLE_GAME),
            ("positions", json!(it.positions), it.positions > 0),
            ("nodes", json!(it.nodes), it.positions > 0),
            ("seconds", json!(rounded(it.seconds, 6)), it.positions > 0),
            ("speedup", json!(it.speedup.map(|times| rounded(times, 2))), is_beside_unpruned),
            ("samples", json!(it.samples), is_beside_unpruned),
            ("games", json!(it.games), it.games > 0),
            ("lost_on_time", json!(it.lost_on_time), it.games > 0),
        ] {
            if is_shown {
                row[key] = value;
            }
        }
        // A share of no samples is null, and not absent.
        for (key, figure, decimals, is_shown) in [
            ("within_margin", it.within_margin, 2, is_beside_unpruned),
            ("wrong_cuts", it.wrong_cuts, 2, is_beside_unpruned),
            ("same_move", it.same_move, 1, false),
            ("mean_loss", it.mean_loss, 4, false),
            ("extra_loss", it.extra_loss, 4, false),
            ("mean_error", it.mean_error, 4, false),
            ("depth", it.depth, 1, false),
            ("elo", it.elo, 1, false),
        ] {
            if is_shown || figure.is_some() {
                let figure = figure.map(|figure| figure.rounded(decimals));
                row[key] = json!(figure.map(|figure| figure.value));
                row[format!("{key}_95")] = json!(figure.map(|figure| figure.interval));
            }
        }
        row.serialize(serializer)
    }
}
