//! Scores a played move beside the best one.

use super::comparison::Comparison;
use super::examiner::{Examiner, Scrutiny};
use super::verdict::{Severity, Swing};
use crate::board::{Color, Move, Position};
use crate::engine::Engine;
use crate::formats::Record;
use crate::score::Score;
use crate::search::{Control, Event, Limits};

/// One ply of a game. Both scores are the mover's, and come from equally deep searches.
///
/// A line ends where its moves were no longer searched well enough.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Judgement {
    /// From 1, passes included.
    pub ply: usize,
    /// Where the move was played.
    pub position: Position,
    /// The move of the game.
    pub played: Move,
    /// What that leads to.
    pub played_score: Score,
    /// The played move and the best play after it, which punishes a mistake.
    pub played_line: Vec<Move>,
    /// The played move, unless another is better.
    pub best: Move,
    /// What that leads to.
    pub best_score: Score,
    /// The best move and the best play after it.
    pub best_line: Vec<Move>,
    /// The move was given to the player, as in an XOT opening. It counts as the best.
    pub is_given: bool,
    /// Set if the move is [blamed](Self::severity), and is sure to change who wins.
    pub swing: Option<Swing>,
    severity: Option<Severity>,
}

impl Judgement {
    /// The mover.
    pub fn side(&self) -> Color {
        self.position.side_to_move()
    }

    /// The discs that the played move gave away. It is never negative.
    pub fn loss(&self) -> f64 {
        (self.best_score.value - self.played_score.value).as_discs()
    }

    /// None unless the move is blamed: a proof, the book or a closer look has it lose a disc or
    /// more, and more than the error of the scores.
    pub fn severity(&self) -> Option<Severity> {
        self.severity
    }

    /// Whether both scores are exact.
    pub fn is_exact(&self) -> bool {
        self.best_score.is_exact() && self.played_score.is_exact()
    }
}

/// Judges one ply of `record`, counted from 1, while `observer` hears of the searches. None if the
/// game has no such ply. Unlike [`game`](super::game), it builds on the engine's earlier work.
pub fn judge(
    engine: &mut Engine,
    record: &Record,
    ply: usize,
    limits: Limits,
    observer: impl FnMut(Event<'_>) + Send,
) -> Option<Judgement> {
    judge_with(engine, record, ply, &Scrutiny::new(engine, limits), &Control::new(), observer)
}

pub(super) fn judge_with(
    engine: &mut Engine,
    record: &Record,
    ply: usize,
    scrutiny: &Scrutiny,
    control: &Control,
    observer: impl FnMut(Event<'_>) + Send,
) -> Option<Judgement> {
    let &(position, played) = record.game.plies().get(ply.checked_sub(1)?)?;
    let is_given = ply <= record.given;
    let mut examiner = Examiner { engine, scrutiny, control, observer, position, played };
    let comparison = if is_given { examiner.score_alone() } else { examiner.examine() };
    let severity = Severity::of(comparison.loss()).filter(|_| comparison.is_clear());
    let Comparison { best, played: actual } = comparison;
    Some(Judgement {
        ply,
        position,
        played,
        played_score: actual.score,
        best: best.choice(),
        best_score: best.score,
        is_given,
        swing: severity.and(Swing::between(best.range, actual.range)),
        severity,
        played_line: actual.line,
        best_line: best.line,
    })
}
