//! A book's move in the form that a search would give it.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::file::Book;
use super::lookup::BookMove;
use crate::board::{Game, Position};
use crate::eval::Weights;
use crate::eval::error_model::ErrorFeatures;
use crate::kernel::Portable;
use crate::score::Estimate;
use crate::search::{Line, Report};

/// A book does not keep how steady its searches were, so each is taken for an ordinary one, whose
/// volatility is about this divided by its depth, from the next number on.
const USUAL_VOLATILITY: Estimate = Estimate::discs(12);
const STEADIER_FROM: u32 = 3;

impl Book {
    /// The range that one search of its depth would give the score of `known`, a move of `position`.
    pub fn range(&self, position: Position, known: BookMove) -> RangeInclusive<i32> {
        self.report(position, known, &Weights::embedded()).range()
    }

    /// The score is trusted like that of one search of its depth, however long the line before it.
    pub(crate) fn report(&self, position: Position, known: BookMove, weights: &Weights) -> Report {
        let (moves, depth, confidence) =
            (self.line(position, known), known.depth(), known.confidence());
        let uncertainty_after = |moves| {
            let board = Game::new(position).with_legal(moves).position().board();
            weights.evaluator().assess(Portable, board).uncertainty
        };
        let error_features = ErrorFeatures {
            board: position.board(),
            score: known.score().value,
            depth,
            confidence,
            uncertainties: [&moves[..1], &moves].map(uncertainty_after),
            volatility: Estimate(USUAL_VOLATILITY.0 / depth.max(STEADIER_FROM) as i32),
        };
        let (score, spread) =
            (known.score(), weights.calibration.error_model.spread(&error_features));
        let line = Line { moves, score, bound: None, samples: None, spread, error_features };
        Report { position, lines: vec![line], depth, confidence, nodes: 0, elapsed: Duration::ZERO }
    }
}
