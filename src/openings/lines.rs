//! The lines of a drill: one move in each of the learner's positions, and every reply to it.

use std::collections::HashMap;

use serde::Serialize;

use super::memory::{DrillMemory, Urgency};
use crate::board::{Board, Color, Move, Position, Symmetry};
use crate::book::{Book, Repertoire};

/// How far a learner has got with a drill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DrillProgress {
    /// The lines to learn. Each ends with a move of the learner's.
    pub lines: u64,
    /// Those in which every position was answered rightly when it was last asked.
    pub learned: u64,
    /// The positions in them in which the learner has a choice.
    pub positions: u64,
    /// Those that had a slip when they were last asked.
    pub missed: u64,
}

/// The lines from one position on.
#[derive(Clone, Copy)]
struct Subtree {
    lines: u64,
    learned: u64,
    /// Of its most urgent position.
    urgency: Urgency,
}

pub(super) struct DrillLines<'a> {
    book: &'a Book,
    /// For both colours: it has the opponent's moves, and the end of the lines.
    repertoire: Repertoire,
    learner: Color,
    tolerance: f64,
    memory: &'a DrillMemory,
    /// None where nothing is left to ask.
    seen: HashMap<Board, Option<Subtree>>,
    progress: DrillProgress,
}

impl<'a> DrillLines<'a> {
    pub(super) fn new(
        book: &'a Book,
        repertoire: Repertoire,
        (learner, tolerance): (Color, f64),
        memory: &'a DrillMemory,
    ) -> Self {
        let (seen, progress) = Default::default();
        Self { book, repertoire, learner, tolerance, memory, seen, progress }
    }

    pub(super) fn progress(&mut self) -> DrillProgress {
        let all = self.subtree(self.repertoire.opening.position());
        let (lines, learned) = all.map_or((0, 0), |all| (all.lines, all.learned));
        DrillProgress { lines, learned, ..self.progress }
    }

    /// The moves that are no slip, best first; none beyond the end of the lines.
    pub(super) fn right_answers(&self, position: Position) -> Vec<Move> {
        self.repertoire.moves_within(self.book, position, self.tolerance)
    }

    /// The opponent's moves that lead to the most urgent position; none if the line is done.
    pub(super) fn most_urgent_replies(&mut self, position: Position) -> Vec<Move> {
        let replies = self.replies(position);
        let least = replies.iter().map(|(_, onward)| onward.urgency).min();
        replies.into_iter().filter(|(_, it)| Some(it.urgency) == least).map(|it| it.0).collect()
    }

    fn subtree(&mut self, position: Position) -> Option<Subtree> {
        let key = Symmetry::canonical(position.board());
        if let Some(&known) = self.seen.get(&key) {
            return known;
        }
        let subtree = if position.side_to_move() == self.learner {
            self.learners_subtree(position)
        } else {
            self.replies(position).into_iter().map(|(_, onward)| onward).reduce(Subtree::join)
        };
        self.seen.insert(key, subtree);
        subtree
    }

    /// Of several right answers, the lines follow the one that the learner gave last.
    fn learners_subtree(&mut self, position: Position) -> Option<Subtree> {
        let (card, right) = (self.memory.card(position), self.right_answers(position));
        let is_own =
            |&&choice: &&Move| card.is_some_and(|it| it.was_answered_with(position, choice));
        let choice = *right.iter().find(is_own).or(right.first())?;
        let onward = self.subtree(position.play(choice).ok()?);
        if choice == Move::Pass {
            return onward;
        }
        let (is_known, urgency) = (card.is_some_and(|it| it.is_known()), self.memory.urgency(card));
        self.progress.positions += 1;
        self.progress.missed += u64::from(card.is_some() && !is_known);
        let onward = onward.unwrap_or(Subtree { lines: 1, learned: 1, urgency });
        let learned = if is_known { onward.learned } else { 0 };
        Some(Subtree { learned, urgency: urgency.min(onward.urgency), ..onward })
    }

    /// Those after which there is something to ask. Mirror images count once.
    fn replies(&mut self, position: Position) -> Vec<(Move, Subtree)> {
        let (mut replies, mut reached) = (Vec::new(), Vec::new());
        for choice in self.repertoire.moves(self.book, position) {
            let after = position.play(choice).expect("a book's moves are legal");
            let key = Symmetry::canonical(after.board());
            if !reached.contains(&key) {
                reached.push(key);
                replies.extend(self.subtree(after).map(|onward| (choice, onward)));
            }
        }
        replies
    }
}

impl Subtree {
    fn join(self, other: Self) -> Self {
        Self {
            lines: self.lines.saturating_add(other.lines),
            learned: self.learned.saturating_add(other.learned),
            urgency: self.urgency.min(other.urgency),
        }
    }
}
