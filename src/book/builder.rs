//! Growing a book, as a series of searches that the caller runs.
//!
//! Adding a position takes two searches: its own, and one for its parent's next best move. So
//! shallow searches first choose the positions, and then each gets a single deep one. Those depend
//! on nothing but the choice, which is what lets shards share them out.

use std::collections::VecDeque;

use super::draft::Draft;
use super::file::Book;
use super::frontier;
use super::key::{Key, orientation};
use super::value::{Finding, TO_THE_END, Value, effort_on};
use crate::board::{Board, Color, Move, Position, SquareSet};
use crate::score::{Confidence, Estimate};
use crate::search::{Limits, Report};
use crate::table::Effort;

/// Values are backed up again whenever the book has grown by one part in so many.
const ROUND_DIVISOR: usize = 24;
/// Shards are dealt this many neighbouring positions at a time, whose searches help each other.
const RUN: usize = 32;

/// What a book is to become.
pub(crate) struct Recipe {
    /// It takes in these, and grows from them.
    pub roots: Vec<Position>,
    /// It grows until it has this many.
    pub positions: usize,
    /// What a line pays for each move, beside the discs that it loses.
    pub move_cost: Estimate,
    /// Of the searches that choose the positions.
    pub scout_depth: u32,
    pub depth: u32,
    pub confidence: Confidence,
    pub endgame_confidence: Confidence,
    /// Whether the run of positions with this number is ours to deepen.
    pub is_ours: Box<dyn Fn(u64) -> bool>,
}

impl Recipe {
    fn effort(&self, board: Board, depth: u32) -> Effort {
        match effort_on(board, depth, self.confidence) {
            Effort { depth: TO_THE_END, .. } => {
                Effort { depth: TO_THE_END, confidence: self.endgame_confidence }
            }
            effort => effort,
        }
    }
}

/// One search that a book is waiting for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Task {
    board: Board,
    among: SquareSet,
    effort: Effort,
}

impl Task {
    pub(crate) fn position(self) -> Position {
        Position::new(self.board, Color::Black)
    }

    pub(crate) fn limits(self) -> Limits {
        let Effort { depth, confidence } = self.effort;
        let limits = Limits { only_moves: self.among, ..Limits::default() }.depth(depth).lines(1);
        if depth == TO_THE_END {
            limits.endgame_confidence(confidence)
        } else {
            limits.confidence(confidence).aggressive()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Choosing,
    Deepening,
}

pub(crate) struct Builder {
    recipe: Recipe,
    roots: Vec<Key>,
    kept: Draft,
    /// While positions are chosen: a copy in which no finding is too deep for a scout to renew.
    outline: Option<Draft>,
    tasks: VecDeque<Task>,
    /// How many there were to deepen.
    deep_tasks: usize,
}

impl Builder {
    pub(crate) fn new(mut kept: Draft, recipe: Recipe) -> Self {
        let roots: Vec<_> =
            recipe.roots.iter().filter_map(|root| Key::reached_by(root.board())).collect();
        roots.iter().for_each(|root| kept.add(root.board));
        let mut builder =
            Self { recipe, roots, kept, outline: None, tasks: VecDeque::new(), deep_tasks: 0 };
        if builder.kept.len() < builder.recipe.positions {
            builder.scout(builder.first_outline());
        } else {
            builder.deepen();
        }
        builder
    }

    /// None when the book is finished. Each task must be [answered](Self::answer) before the next.
    pub(crate) fn next_task(&mut self) -> Option<Task> {
        while self.tasks.is_empty() {
            let mut outline = self.outline.take()?;
            let room = self.recipe.positions.saturating_sub(outline.len());
            let count = outline.len().div_ceil(ROUND_DIVISOR).min(room);
            let chosen =
                frontier::cheapest(&outline.to_book(), &self.roots, self.recipe.move_cost, count);
            for &board in &chosen {
                outline.add(board);
                self.kept.add(board);
            }
            if chosen.is_empty() { self.deepen() } else { self.scout(outline) }
        }
        self.tasks.pop_front()
    }

    /// `report` is of a search that ran to its end.
    pub(crate) fn answer(&mut self, task: Task, report: &Report) {
        let Some(Move::Place(best)) = report.best_move() else { unreachable!("a task has moves") };
        let effort = effort_on(task.board, report.depth(), report.confidence());
        let value = Value { score: report.score().value, effort };
        let finding = Finding { among: task.among, best: Some(best), value };
        for draft in self.outline.iter_mut().chain([&mut self.kept]) {
            draft.renew(task.board, finding);
        }
    }

    /// The stage, with how many of how many positions it has dealt with.
    pub(crate) fn progress(&self) -> (Stage, usize, usize) {
        match &self.outline {
            Some(outline) => (Stage::Choosing, outline.len(), self.recipe.positions),
            None => (Stage::Deepening, self.deep_tasks - self.tasks.len(), self.deep_tasks),
        }
    }

    /// The book so far. It is sound at any moment, and a new builder can go on from it.
    pub(crate) fn book(&self) -> Book {
        self.kept.to_book()
    }

    fn first_outline(&self) -> Draft {
        let mut outline = self.kept.clone();
        for (key, finding) in &mut outline.0 {
            if let Some(Finding { value, .. }) = finding.as_mut().filter(|f| !f.value.is_exact()) {
                value.effort =
                    value.effort.min(self.recipe.effort(key.board, self.recipe.scout_depth));
            }
        }
        outline
    }

    fn scout(&mut self, outline: Draft) {
        let task = |board| self.task(&outline, board, self.recipe.scout_depth);
        self.tasks = outline.tour().into_iter().filter_map(task).collect();
        self.outline = Some(outline);
    }

    fn deepen(&mut self) {
        let tour = self.kept.tour();
        let ours = (0..).zip(tour.chunks(RUN)).filter(|&(run, _)| (self.recipe.is_ours)(run));
        let task = |&board| self.task(&self.kept, board, self.recipe.depth);
        self.tasks = ours.flat_map(|(_, boards)| boards).filter_map(task).collect();
        self.deep_tasks = self.tasks.len();
    }

    /// The search that `board` needs for its best unlinked move to be known at `depth`, if any.
    fn task(&self, draft: &Draft, board: Board, depth: u32) -> Option<Task> {
        let (key, effort) = (Key::of(board), self.recipe.effort(board, depth));
        let among = draft.unlinked(board);
        let is_served = draft.0[&key].is_some_and(|old| {
            let wanted = Finding { among, ..old }.turned(orientation(board)).among;
            let is_current = old.best.is_some_and(|best| wanted.contains(best))
                && (wanted & !old.among).is_empty();
            old.value.effort > effort || old.value.effort == effort && is_current
        });
        (!among.is_empty() && !is_served).then_some(Task { board, among, effort })
    }
}
