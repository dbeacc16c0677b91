//! Scores that remember how thoroughly they were searched.

use std::cmp::Reverse;
use std::ops::Neg;

use crate::board::{Board, Square, SquareSet, Symmetry};
use crate::score::{Confidence, Estimate, Score};
use crate::table::Effort;

/// The depth of every search that reaches the end of the game. It would otherwise seem the
/// shallower, the fewer squares are left.
pub(super) const TO_THE_END: u32 = 64;
pub(super) const PROOF: Effort = Effort { depth: TO_THE_END, confidence: Confidence::CERTAIN };

/// The effort of a search of `board`, as a book counts it.
pub(super) fn effort_on(board: Board, depth: u32, confidence: Confidence) -> Effort {
    Effort { depth: if depth >= board.empties().len() { TO_THE_END } else { depth }, confidence }
}

/// A score with the effort of the search that it comes from. The better one ranks higher, and then
/// the deeper.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Value {
    pub score: Estimate,
    pub effort: Effort,
    /// The least depth and the least confidence among all the searches that it rests on, which
    /// include those of the rival moves along its line. This is the effort that is shown.
    pub earned: Effort,
}

impl Value {
    pub(super) fn searched(score: Estimate, effort: Effort) -> Self {
        Self { score, effort, earned: effort }
    }

    pub(super) fn of_finished_game(board: Board) -> Self {
        Self::searched(board.final_score().into(), PROOF)
    }

    pub(super) fn is_exact(self) -> bool {
        self.effort == PROOF
    }

    pub(super) fn to_score(self) -> Score {
        if self.is_exact() {
            Score::exact(self.score.result_at_most())
        } else {
            Score::estimated(self.score)
        }
    }

    /// The depth as it is shown for `board`.
    pub(super) fn depth_on(self, board: Board) -> u32 {
        self.earned.depth.min(board.empties().len())
    }
}

impl Neg for Value {
    type Output = Self;

    fn neg(self) -> Self {
        Self { score: -self.score, ..self }
    }
}

/// What one search found: none of the moves `covered` is better than `value`, which `best` reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BookLeaf {
    pub covered: SquareSet,
    /// Other programs' books have values without a move.
    pub best: Option<Square>,
    pub value: Value,
}

impl BookLeaf {
    pub(super) fn transformed(self, symmetry: Symmetry) -> Self {
        let add = |covered, square| covered | symmetry.square(square).set();
        Self {
            covered: self.covered.into_iter().fold(SquareSet::EMPTY, add),
            best: self.best.map(|square| symmetry.square(square)),
            value: self.value,
        }
    }

    /// Whether this search saw further than those behind `link`, which began a move later. A deep line
    /// is no better than the shallow search that chose it over its rivals.
    pub(super) fn outranks(self, link: Value) -> bool {
        let searched = if link.is_exact() { link.effort } else { link.earned };
        let depth = (searched.depth + 1).min(TO_THE_END);
        self.value.effort > Effort { depth, ..link.effort }
    }

    /// Of two leaves for one position, the one of higher rank is kept: the deeper, and then the
    /// one from the larger book. The rest only makes the order of merging immaterial.
    pub(super) fn rank(self) -> impl Ord {
        let Self { covered, best, value } = self;
        (value.effort, best.is_some(), Reverse(covered.len()), covered, value.score, best)
    }
}
