//! A bound that a proof leaves to a solver.

use std::fmt;

use super::error::ProofError;
use super::statement::Statement;
use crate::board::{Move, Position};
use crate::engine::Engine;
use crate::score::{Confidence, Estimate};
use crate::search::{Control, Limits, Window};

/// A position with a bound on its score. It prints as a line of OBF, with the bound as a comment:
/// `BOARD X % >=+4 on line 12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProofLeaf {
    pub(super) line: u64,
    pub(super) before: Position,
    pub(super) choice: Move,
    /// About the position after that move.
    pub(super) statement: Statement,
}

impl ProofLeaf {
    /// The position that the bound is about.
    pub fn position(&self) -> Position {
        self.before.play(self.choice).expect("the tree's check has played it")
    }

    /// The search starts a move earlier, as an inner node picks a smaller proof than a root does.
    pub(super) fn solve(&self, engine: &mut Engine, control: &Control) -> Result<(), ProofError> {
        let wanted = -self.statement;
        let [alpha, beta] = match wanted {
            Statement::AtLeast(score) => [score - 2, score],
            Statement::AtMost(score) => [score, score + 2],
        }
        .map(Estimate::discs);
        let limits = Limits { window: Some(Window { alpha, beta }), ..Limits::solve() };
        let limits = limits.endgame_confidence(Confidence::CERTAIN).only_moves(&[self.choice]);
        let report = engine.search_with(self.before, limits, control, |_| ());
        if !report.is_proven() {
            return Err(ProofError::Interrupted);
        }
        if wanted.holds_for(report.score().value.result_at_most()) {
            return Ok(());
        }
        let cause =
            format!("a solve shows that {} does not score {}", self.position(), self.statement);
        Err(ProofError::at(self.line, cause))
    }
}

impl fmt::Display for ProofLeaf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} % {} on line {}", self.position(), self.statement, self.line)
    }
}
