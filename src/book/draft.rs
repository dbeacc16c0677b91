//! A book that can be changed: positions with their findings, and no values yet.

use std::collections::{BTreeMap, HashSet};

use super::file::Book;
use super::key::{Key, after_any_pass, orientation};
use super::record::{self, Record};
use super::survey::Survey;
use super::value::Finding;
use crate::board::{Board, SquareSet};
use crate::kernel::Portable;

/// Each finding is for the board of its key.
#[derive(Clone, Default)]
pub(crate) struct Draft(pub(super) BTreeMap<Key, Option<Finding>>);

impl Draft {
    /// Takes in every position of `book`. Of two findings the deeper stays.
    pub(crate) fn merge(&mut self, book: &Book) {
        book.records().iter().for_each(|record| self.offer(record.key().board, record.finding()));
    }

    /// Backs the values up. A position of which nothing is known yet is left out.
    pub(crate) fn to_book(&self) -> Book {
        let mut records = Vec::with_capacity(self.0.len());
        for (&key, &finding) in &self.0 {
            let survey = Survey::new(key.board, finding, |child| record::value_in(&records, child));
            records.extend(survey.value().map(|value| Record::new(key, finding, value)));
        }
        Book::from_records(&records)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Adds `board`, or the position after its pass, unless the game is over.
    pub(super) fn add(&mut self, board: Board) {
        if let Some(key) = Key::reached_by(board) {
            self.0.entry(key).or_default();
        }
    }

    /// Adds `board`, whose mover has a move, and keeps `finding` if it ranks above the old one.
    pub(super) fn offer(&mut self, board: Board, finding: Option<Finding>) {
        let kept = self.0.entry(Key::of(board)).or_default();
        let offered = finding.map(|finding| finding.turned(orientation(board)));
        *kept = kept.iter().copied().chain(offered).max_by_key(|finding| finding.rank());
    }

    /// Like [`offer`](Self::offer), but only a deeper finding stays: a new search knows the links.
    pub(super) fn renew(&mut self, board: Board, finding: Finding) {
        let kept = self.0.entry(Key::of(board)).or_default();
        if kept.is_none_or(|old| old.value.effort <= finding.value.effort) {
            *kept = Some(finding.turned(orientation(board)));
        }
    }

    /// Whether a move that leads to `board` is a link.
    pub(super) fn reaches(&self, board: Board) -> bool {
        Key::reached_by(board).is_none_or(|key| self.0.contains_key(&key))
    }

    /// The moves of `board` that are no links.
    pub(super) fn unlinked(&self, board: Board) -> SquareSet {
        let moves = board.moves(Portable).into_iter();
        let unlinked = moves.filter(|&square| !self.reaches(board.play(Portable, square)));
        unlinked.fold(SquareSet::EMPTY, |squares, square| squares | square.set())
    }

    /// Every position after those that it leads to, and turned as the one before it, so that each
    /// search finds its neighbours' work in the table.
    pub(super) fn tour(&self) -> Vec<Board> {
        let (mut seen, mut tour) = (HashSet::new(), Vec::with_capacity(self.len()));
        self.0.keys().rev().for_each(|key| self.visit(key.board, &mut seen, &mut tour));
        tour
    }

    fn visit(&self, board: Board, seen: &mut HashSet<Key>, tour: &mut Vec<Board>) {
        let key = Key::of(board);
        if self.0.contains_key(&key) && seen.insert(key) {
            let children = board.moves(Portable).into_iter().map(|at| board.play(Portable, at));
            children.filter_map(after_any_pass).for_each(|child| self.visit(child, seen, tour));
            tour.push(board);
        }
    }
}
