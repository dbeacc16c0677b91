//! A position in the tree with the question that is asked of it, and its children.

use arrayvec::ArrayVec;

use super::window::Window;
use crate::board::{Board, Square};
use crate::score::Estimate;
use crate::table::{Effort, Entry};

/// With this many empty squares or fewer, the solver's cheap ordering is always the faster.
pub(super) const SOLVER_EMPTIES: u32 = 10;

/// A question to the search: what does `board` score, if that lies within `window`?
///
/// Answers are fail-soft: one at or below alpha is an upper bound, one at or above beta a lower.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub board: Board,
    pub effort: Effort,
    pub window: Window,
}

impl Node {
    /// Whether the search reaches the end of the game. Its scores and bounds are then even discs.
    #[inline(always)]
    pub(super) fn is_solve(&self) -> bool {
        self.effort.depth == self.board.empties().len()
    }

    /// The smallest difference between two scores of this search.
    #[inline(always)]
    pub(super) fn resolution(&self) -> Estimate {
        if self.is_solve() { Estimate::discs(2) } else { Estimate(1) }
    }

    /// Whether the question is only "above alpha or not?".
    #[inline(always)]
    pub(super) fn is_null_window(&self) -> bool {
        self.window.beta - self.window.alpha <= self.resolution()
    }

    /// Whether the children are inner nodes too, which the table may know.
    #[inline(always)]
    pub(super) fn has_stored_children(&self) -> bool {
        self.effort.depth > 1 + if self.is_solve() { SOLVER_EMPTIES } else { 1 }
    }

    /// The question for the other player after a move. A pass places no disc and costs no depth.
    #[inline(always)]
    pub(super) fn child(&self, board: Board) -> Self {
        let placed = u32::from(board.empties() != self.board.empties());
        let effort = Effort { depth: self.effort.depth - placed, ..self.effort };
        Self { board, effort, window: self.window.flipped() }
    }

    /// The move to try first. A solve takes none from a search that stopped short of the end, which
    /// chose the strongest move and not the one with the smallest proof.
    #[inline(always)]
    pub(super) fn table_move(&self, entry: Entry) -> Option<Square> {
        entry.best.filter(|_| !self.is_solve() || entry.effort.depth == self.effort.depth)
    }

    /// The score that `entry` gives, if its effort and its bounds suffice.
    #[inline(always)]
    pub(super) fn table_cutoff(&self, entry: Entry) -> Option<Estimate> {
        if !entry.effort.answers(self.effort) {
            None
        } else if entry.lower >= self.window.beta || entry.lower == entry.upper {
            Some(entry.lower)
        } else {
            (entry.upper <= self.window.alpha).then_some(entry.upper)
        }
    }
}

/// The best of a node's children so far.
#[derive(Clone, Copy, Debug)]
pub(super) struct Best {
    pub score: Estimate,
    pub square: Option<Square>,
}

impl Best {
    pub(super) const NONE: Self = Self { score: Window::FULL.alpha, square: None };

    #[inline(always)]
    pub(super) fn consider(&mut self, square: Square, score: Estimate) {
        if score > self.score {
            *self = Self { score, square: Some(square) };
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Child {
    pub board: Board,
    pub square: Square,
    pub stage: ScoringStage,
    /// The part of the cost that does not depend on the score.
    pub base_cost: i32,
}

impl Child {
    #[inline(always)]
    pub(super) fn new(square: Square, board: Board) -> Self {
        Self { board, square, stage: ScoringStage::Final, base_cost: 0 }
    }
}

/// How much has been found out about a child's score, for the sake of ordering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ScoringStage {
    Unscored,
    Evaluated,
    /// All that is worth its price at this depth.
    Final,
}

pub(super) const MOST_CHILDREN: usize = 64;
pub(super) type Children = ArrayVec<Child, MOST_CHILDREN>;
