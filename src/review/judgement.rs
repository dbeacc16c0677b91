//! What a review finds of one move.

use super::pair::MovePair;
use super::reason::{self, MOVES_SHOWN, Reason};
use super::trace::spelt;
use super::verdict::{Severity, Swing};
use crate::board::{Color, Move, Position};
use crate::score::Score;

/// How many of a player's mistakes are singled out.
pub(super) const WORST_SHOWN: usize = 3;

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
    /// Of the shallower of the two searches; the empty squares for a solve.
    pub depth: u32,
    pub(super) severity: Option<Severity>,
}

impl Judgement {
    pub(super) fn new(ply: usize, position: Position, pair: MovePair, is_given: bool) -> Self {
        let severity = Severity::of(pair.loss()).filter(|_| pair.is_clear());
        let swing = severity.and(pair.swing());
        let MovePair { best, played } = pair;
        Self {
            ply,
            position,
            played: played.choice(),
            played_score: played.score,
            best: best.choice(),
            best_score: best.score,
            is_given,
            swing,
            depth: best.depth.min(played.depth),
            severity,
            played_line: played.line,
            best_line: best.line,
        }
    }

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

    /// What a move that is [blamed](Self::severity) gives away, if its line and the best line
    /// differ in a corner, a region's parity, stable discs, a pass, mobility or the frontier. A
    /// move that loses less than 4 discs has none.
    pub fn reason(&self) -> Option<Reason> {
        self.severity()?;
        reason::find(self.position, &self.played_line, &self.best_line, self.loss())
    }

    /// For a move that has a [severity](Self::severity): its loss, the best line, the line that
    /// punishes it and the [reason](Self::reason), in words.
    pub fn lesson(&self) -> Option<String> {
        self.severity()?;
        let shown = |moves: &[Move]| spelt(&moves[..moves.len().min(MOVES_SHOWN)]);
        let (played, loss, best) = (self.played, self.loss_text(), shown(&self.best_line));
        let punishment = match &self.played_line[1..] {
            [] => String::new(),
            replies => format!(" Punished by: {}.", shown(replies)),
        };
        let swing = self.swing.map(|swing| format!(" It turns {swing}.")).unwrap_or_default();
        let why = self.reason().map(|reason| format!(" Why: {}", reason.text)).unwrap_or_default();
        Some(format!("{played} loses {loss}.{swing} Best: {best}.{punishment}{why}"))
    }

    /// The loss with no more decimals than its scores have.
    pub(super) fn loss_text(&self) -> String {
        let decimals = if self.is_exact() { 0 } else { 2 };
        format!("{:.decimals$}", self.loss())
    }
}

/// The three moves of `side` that lost most, worst first.
pub fn worst_mistakes(judgements: &[Judgement], side: Color) -> Vec<&Judgement> {
    let is_mistake = |judged: &&Judgement| judged.side() == side && judged.severity().is_some();
    let mut mistakes: Vec<_> = judgements.iter().filter(is_mistake).collect();
    mistakes.sort_by(|one, other| other.loss().total_cmp(&one.loss()));
    mistakes.truncate(WORST_SHOWN);
    mistakes
}
