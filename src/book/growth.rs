//! Growing a book, as a series of searches that the caller runs.
//!
//! Adding a position takes two searches: its own, and one for its parent's next best move. So
//! shallow searches first choose the positions, and then each gets a single deep one. Those depend
//! on nothing but the choice, which is what lets shards share them out.

use std::collections::{BTreeSet, HashSet, VecDeque};

use super::file::{Book, BuildNote};
use super::frontier;
use super::graph::BookGraph;
use super::key::{Key, orientation};
use super::node::Source;
use super::value::{BookLeaf, TO_THE_END, Value, effort_on};
use crate::board::{Board, Color, Game, Move, Position, SquareSet};
use crate::score::{Confidence, Estimate};
use crate::search::{Limits, Report};
use crate::shard::Shard;
use crate::table::Effort;

/// Values are backed up again whenever the book has grown by one part in so many.
const ROUND_DIVISOR: usize = 24;
/// Shards are dealt this many neighbouring positions at a time, whose searches help each other.
const RUN: usize = 32;

/// The positions that a book grows from, each once for its eight images.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roots(pub(super) BTreeSet<Key>);

impl Roots {
    /// Adds the first position of `game`, and those after each of its first `plies`.
    pub fn add_game(&mut self, game: &Game, plies: usize) {
        let all = game.positions();
        let first = all.take(plies.saturating_add(1));
        self.0.extend(first.filter_map(|position| Key::reached_by(position.board())));
    }

    /// Whether there is none. A finished game is none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Book {
    /// What [`Growth::book`] has noted in it.
    pub(crate) fn build_note(&self) -> (Roots, &[u8]) {
        (Roots(self.build.roots.iter().copied().collect()), &self.build.settings)
    }
}

/// What a book is to become.
pub(crate) struct GrowthPlan {
    /// It takes in these, and grows from them, or from the start if there is none.
    pub roots: Roots,
    /// It grows until it has this many.
    pub positions: usize,
    /// What a line pays for each move, beside the discs that it loses.
    pub move_cost: Estimate,
    /// Of the searches that choose the positions.
    pub scout_depth: u32,
    pub depth: u32,
    pub confidence: Confidence,
    pub endgame_confidence: Confidence,
    /// The runs of positions that are ours to deepen.
    pub shard: Shard,
}

impl GrowthPlan {
    /// A book that is only deepened may be about some other position than the start.
    fn sources(&self) -> BTreeSet<Key> {
        let start = (self.roots.is_empty() && self.positions > 0).then(|| Key::of(Board::START));
        self.roots.0.iter().copied().chain(start).collect()
    }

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
pub(crate) struct LeafSearch {
    board: Board,
    covered: SquareSet,
    effort: Effort,
}

impl LeafSearch {
    pub(crate) fn position(self) -> Position {
        Position::new(self.board, Color::Black)
    }

    pub(crate) fn limits(self) -> Limits {
        let Effort { depth, confidence } = self.effort;
        let limits = Limits { only_moves: self.covered, ..Limits::default() }.depth(depth).lines(1);
        if depth == TO_THE_END {
            limits.endgame_confidence(confidence)
        } else {
            limits.confidence(confidence)
        }
    }
}

pub(crate) struct Growth {
    plan: GrowthPlan,
    kept: BookGraph,
    /// While positions are chosen: a copy in which no leaf is too deep for a scout to renew.
    outline: Option<BookGraph>,
    tasks: VecDeque<LeafSearch>,
    /// How many there were to deepen.
    deep_tasks: usize,
    /// The searches that were to close a position. None is made twice.
    closed: HashSet<(Board, SquareSet)>,
}

impl Growth {
    pub(crate) fn new(books: &[&Book], plan: GrowthPlan) -> Self {
        let mut kept = BookGraph::of(books.iter().copied());
        let earlier_roots = books.iter().flat_map(|book| &book.build.roots);
        earlier_roots.chain(&plan.sources()).for_each(|root| kept.add(root.board));
        let (tasks, closed) = Default::default();
        let mut growth = Self { plan, kept, outline: None, tasks, deep_tasks: 0, closed };
        if growth.kept.len() < growth.plan.positions {
            growth.scout(growth.first_outline());
        } else {
            growth.deepen();
        }
        growth
    }

    /// None when the book is finished. Each task must be [answered](Self::answer) before the next.
    pub(crate) fn next_task(&mut self) -> Option<LeafSearch> {
        while self.tasks.is_empty() {
            let Some(mut outline) = self.outline.take() else {
                self.close();
                break;
            };
            let room = self.plan.positions.saturating_sub(outline.len());
            let count = outline.len().div_ceil(ROUND_DIVISOR).min(room);
            let chosen = frontier::cheapest(
                &outline.to_book(),
                &self.plan.sources(),
                self.plan.move_cost,
                count,
            );
            for &board in &chosen {
                outline.add(board);
                self.kept.add(board);
            }
            if chosen.is_empty() { self.deepen() } else { self.scout(outline) }
        }
        self.tasks.pop_front()
    }

    /// `report` is of a search that ran to its end.
    pub(crate) fn answer(&mut self, task: LeafSearch, report: &Report) {
        let Some(Move::Place(best)) = report.best_move() else { unreachable!("a task has moves") };
        let effort = effort_on(task.board, report.depth(), report.confidence());
        let value = Value::searched(report.score().value, effort);
        let leaf = BookLeaf { covered: task.covered, best: Some(best), value };
        for graph in self.outline.iter_mut().chain([&mut self.kept]) {
            graph.renew(task.board, leaf);
        }
    }

    /// Whether shallow searches are still choosing the positions.
    pub(crate) fn is_choosing(&self) -> bool {
        self.outline.is_some()
    }

    /// How many of how many positions the stage has dealt with.
    pub(crate) fn progress(&self) -> [usize; 2] {
        match &self.outline {
            Some(outline) => [outline.len(), self.plan.positions],
            None => [self.deep_tasks - self.tasks.len(), self.deep_tasks],
        }
    }

    /// The book so far. It is sound at any moment, and a new build can go on from it: it holds the
    /// roots, also those that have no value yet, and the caller's `settings`.
    pub(crate) fn book(&self, settings: Vec<u8>) -> Book {
        let mut book = self.kept.to_book();
        book.build = BuildNote { roots: self.plan.roots.0.iter().copied().collect(), settings };
        book
    }

    fn first_outline(&self) -> BookGraph {
        let mut outline = self.kept.clone();
        for (key, leaf) in &mut outline.0 {
            if let Some(BookLeaf { value, .. }) = leaf.as_mut().filter(|f| !f.value.is_exact()) {
                value.effort = value.effort.min(self.plan.effort(key.board, self.plan.scout_depth));
            }
        }
        outline
    }

    fn scout(&mut self, outline: BookGraph) {
        let task = |board| self.task(&outline, board, self.plan.scout_depth);
        self.tasks = outline.post_order().into_iter().filter_map(task).collect();
        self.outline = Some(outline);
    }

    fn deepen(&mut self) {
        let task = |board| self.task(&self.kept, board, self.plan.depth);
        self.tasks = self.our_boards().into_iter().filter_map(task).collect();
        self.deep_tasks = self.tasks.len();
    }

    /// A position stays open if its leaf is deeper than the plan, and has lost its best move to a
    /// link. It is searched again at that depth, since a shallower value must not replace it.
    fn close(&mut self) {
        let book = self.kept.to_book();
        for board in self.our_boards() {
            let Some(node) = book.node(board).filter(|node| node.is_open()) else { continue };
            // These would begin to count if the new leaf did not cover them.
            let outranked = node.moves.iter().filter(|known| known.source == Source::Outranked);
            let covered =
                outranked.fold(self.kept.unlinked(board), |all, known| all | known.square.set());
            let Some(old) = self.kept.0[&Key::of(board)] else { continue };
            let effort = old.value.effort.max(self.plan.effort(board, self.plan.depth));
            if !covered.is_empty()
                && !is_current(old, board, covered)
                && self.closed.insert((board, covered))
            {
                self.tasks.push_back(LeafSearch { board, covered, effort });
            }
        }
        self.deep_tasks += self.tasks.len();
    }

    fn our_boards(&self) -> Vec<Board> {
        let boards = self.kept.post_order();
        let ours = (0..).zip(boards.chunks(RUN)).filter(|&(run, _)| self.plan.shard.holds(run));
        ours.flat_map(|(_, boards)| boards).copied().collect()
    }

    /// The search that `board` needs for its best unlinked move to be known at `depth`, if any.
    fn task(&self, graph: &BookGraph, board: Board, depth: u32) -> Option<LeafSearch> {
        let (effort, covered) = (self.plan.effort(board, depth), graph.unlinked(board));
        let is_served = graph.0[&Key::of(board)].is_some_and(|old| {
            old.value.effort > effort
                || old.value.effort == effort && is_current(old, board, covered)
        });
        (!covered.is_empty() && !is_served).then_some(LeafSearch { board, covered, effort })
    }
}

/// Whether the stored `leaf` still names the best of the moves `covered` on `board`.
fn is_current(leaf: BookLeaf, board: Board, covered: SquareSet) -> bool {
    let wanted = BookLeaf { covered, ..leaf }.transformed(orientation(board)).covered;
    leaf.best.is_some_and(|best| wanted.contains(best)) && (wanted & !leaf.covered).is_empty()
}
