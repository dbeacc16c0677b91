//! A book that can be changed: positions with their leaves, and no values yet.

use std::collections::BTreeMap;
#[cfg(any(test, feature = "tools"))]
use std::collections::HashSet;

use super::file::Book;
use super::key::{Key, orientation};
use super::value::BookLeaf;
use crate::board::{Board, SquareSet};
use crate::kernel::Portable;

/// Each leaf is for the board of its key.
#[derive(Clone, Default)]
pub(super) struct BookGraph(pub(super) BTreeMap<Key, Option<BookLeaf>>);

impl Book {
    /// Every position of `books`, whatever their order. Of two searches of one, the deeper counts.
    pub fn merged<'a>(books: impl IntoIterator<Item = &'a Self>) -> Self {
        BookGraph::of(books).to_book()
    }
}

impl BookGraph {
    pub(super) fn of<'a>(books: impl IntoIterator<Item = &'a Book>) -> Self {
        let mut graph = Self::default();
        for record in books.into_iter().flat_map(Book::records) {
            graph.offer(record.key().board, record.leaf());
        }
        graph
    }

    pub(super) fn to_book(&self) -> Book {
        Book::back_up(self.0.iter().map(|(&key, &leaf)| (key, leaf)))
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

    /// Adds `board`, whose mover has a move, and keeps `leaf` if it ranks above the old one.
    pub(super) fn offer(&mut self, board: Board, leaf: Option<BookLeaf>) {
        let kept = self.0.entry(Key::of(board)).or_default();
        let offered = leaf.map(|leaf| leaf.transformed(orientation(board)));
        *kept = kept.iter().copied().chain(offered).max_by_key(|leaf| leaf.rank());
    }

    /// Like [`offer`](Self::offer), but only a deeper leaf stays: a new search knows the links.
    #[cfg(feature = "tools")]
    pub(super) fn renew(&mut self, board: Board, leaf: BookLeaf) {
        let kept = self.0.entry(Key::of(board)).or_default();
        if kept.is_none_or(|old| old.value.effort <= leaf.value.effort) {
            *kept = Some(leaf.transformed(orientation(board)));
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
}

#[cfg(any(test, feature = "tools"))]
impl BookGraph {
    /// Every position after those that it leads to, and oriented as the one before it, so that each
    /// search finds its neighbours' work in the table.
    pub(super) fn post_order(&self) -> Vec<Board> {
        let (mut seen, mut post_order) = (HashSet::new(), Vec::with_capacity(self.len()));
        self.0.keys().rev().for_each(|key| self.visit(key.board, &mut seen, &mut post_order));
        post_order
    }

    fn visit(&self, board: Board, seen: &mut HashSet<Key>, post_order: &mut Vec<Board>) {
        let key = Key::of(board);
        if self.0.contains_key(&key) && seen.insert(key) {
            let children = board.moves(Portable).into_iter().map(|at| board.play(Portable, at));
            children
                .filter_map(super::key::after_any_pass)
                .for_each(|child| self.visit(child, seen, post_order));
            post_order.push(board);
        }
    }
}
