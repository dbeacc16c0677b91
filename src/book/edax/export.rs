//! Writing a book that Edax finds sound, and can play from in every position.
//!
//! Edax wants a record behind each link, and a leaf unless every move is a link. It plays the best
//! of those without a search.

use std::collections::{BTreeMap, BTreeSet};

use bytemuck::{bytes_of, cast_slice};

use super::layout::{Head, Header, MAGIC, NO_LEAF, PASS, RELEASE, ScoredSquare, VERSION};
use super::level;
use crate::board::Board;
use crate::book::file::Book;
use crate::book::key::{Key, after_any_pass};
use crate::book::node::{Candidate, Source};
use crate::book::stored::StoredPosition;
use crate::book::value::{TO_THE_END, Value};
use crate::kernel::Portable;

/// Edax's defaults for how far a midgame score and a selective solve may be off, in discs.
const MIDGAME_ERROR: i16 = 2;
const ENDGAME_ERROR: i16 = 1;
const DEFAULT_LEVEL: u32 = 21;

impl Book {
    /// The contents of a `book.dat` for Edax, and how many positions are left out of it, since no
    /// move is known to play there.
    pub fn to_edax(&self) -> (Vec<u8>, usize) {
        let (keys, level) = (BTreeSet::new(), self.commonest_depth().unwrap_or(DEFAULT_LEVEL));
        let mut export = Export { book: self, body: Vec::new(), keys, level };
        let left_out = self.records().iter().filter(|record| !export.try_add(record)).count();
        (export.finish(), left_out)
    }

    /// Edax lists every position whose level is not the book's.
    fn commonest_depth(&self) -> Option<u32> {
        let mut counts = BTreeMap::<_, usize>::new();
        let depths =
            self.records().iter().filter_map(|record| Some(record.leaf()?.value.effort.depth));
        for depth in depths.filter(|depth| (1..TO_THE_END).contains(depth)) {
            *counts.entry(depth.min(level::HIGHEST)).or_default() += 1;
        }
        counts.into_iter().max_by_key(|&(_, count)| count).map(|(depth, _)| depth)
    }
}

struct Export<'a> {
    book: &'a Book,
    body: Vec<u8>,
    /// Of the records so far.
    keys: BTreeSet<Key>,
    level: u32,
}

impl Export<'_> {
    /// The positions that `record` leads to have had their turn.
    fn try_add(&mut self, record: &StoredPosition) -> bool {
        let (board, node) = (record.key().board, self.book.node_of(record));
        let has_empty_centre = !(!Board::START.empties() & board.empties()).is_empty();
        if !node.has_plausible_best() || has_empty_centre {
            return false;
        }
        let child = |candidate: &Candidate| board.play(Portable, candidate.square);
        let (mut links, others): (Vec<_>, Vec<_>) = node.trusted().partition(|candidate| {
            candidate.source == Source::Link
                && Key::reached_by(child(candidate)).is_none_or(|key| self.keys.contains(&key))
        });
        let needs_leaf = links.len() < board.moves(Portable).len() as usize;
        // For want of another, the worst link stands in. Edax's `book fix` then searches the true one.
        let leaf = others.first().copied().or_else(|| links.pop_if(|_| needs_leaf));

        for child in links.iter().map(child).filter(|child| child.moves(Portable).is_empty()) {
            self.add_moveless(Key::of(child).board);
        }
        let convert = |candidate: &Candidate| ScoredSquare {
            score: whole_discs(candidate.value),
            number: candidate.square.index() as u8,
        };
        let links = Vec::from_iter(links.iter().map(convert));
        self.add(
            board,
            &links,
            leaf.as_ref().map_or(NO_LEAF, convert),
            leaf.map(|leaf| leaf.value),
        );
        true
    }

    fn value(&self, board: Board) -> Value {
        self.book.value(board).expect("only what the book reaches is exported")
    }

    fn add_moveless(&mut self, board: Board) {
        let score = whole_discs(self.value(board));
        match after_any_pass(board) {
            Some(_) => self.add(board, &[ScoredSquare { score, number: PASS }], NO_LEAF, None),
            // A finished game has its result as the score of no move.
            None => self.add(board, &[], ScoredSquare { score, ..NO_LEAF }, None),
        }
    }

    /// A record's level is that of its leaf, whose value is `searched`.
    fn add(
        &mut self,
        board: Board,
        links: &[ScoredSquare],
        leaf: ScoredSquare,
        searched: Option<Value>,
    ) {
        if !self.keys.insert(Key::of(board)) {
            return;
        }
        let value = self.value(board);
        let level =
            searched.map_or(self.level, |leaf| level::for_effort(leaf.earned, board, self.level));
        let discs = i16::from(whole_discs(value));
        let error = if value.is_exact() { 0 } else { MIDGAME_ERROR };
        let proven = searched.filter(|leaf| leaf.is_exact()).map(|_| leaf.score.into());
        let head = Head {
            mover: board.mover.0,
            opponent: board.opponent.0,
            lines: [0; 4],
            value: discs,
            lower: (discs - error).max(proven.unwrap_or(-64)),
            upper: (discs + error).min(64),
            links: links.len() as u8,
            level: level as u8,
        };
        self.body.extend([bytes_of(&head), cast_slice(links), bytes_of(&leaf)].concat());
    }

    fn finish(self) -> Vec<u8> {
        let fewest_empties = self.keys.first().map_or(60, |key| key.board.empties().len().max(1));
        let header = Header {
            magic: MAGIC,
            version: VERSION,
            release: RELEASE,
            // With no date, one book always gives one file.
            date: [0; 8],
            level: self.level as i32,
            fewest_empties: fewest_empties as i32,
            midgame_error: MIDGAME_ERROR.into(),
            endgame_error: ENDGAME_ERROR.into(),
            verbosity: 0,
            positions: self.keys.len() as u32,
        };
        [bytes_of(&header), &self.body].concat()
    }
}

/// Halves round away from zero, so that a score and its negation stay each other's.
fn whole_discs(value: Value) -> i8 {
    value.score.as_discs().round() as i8
}
