//! Edax's `book.dat`: a header, and for each position a [`Head`], its links and its leaf.
//!
//! The leaf is the best move that is no link. Unlike ours, the book has records for positions whose
//! mover must pass, and for finished games. Scores are whole discs.

use std::collections::BTreeSet;
use std::io::BufRead;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};

use super::error::BookError;
use super::file::Book;
use super::foreign::{self, Conversion, Imported, take};
use super::key::{Key, after_any_pass};
use super::node::{Candidate, Source};
use super::value::{BookLeaf, PROOF, Value};
use crate::board::Board;
use crate::kernel::Portable;

pub(super) const MAGIC: [u8; 8] = *b"XADEKOOB";
const VERSION: u8 = 4;
const RELEASE: u8 = 6;
const PASS: u8 = 64;
const NO_LEAF: ScoredMove = ScoredMove { score: -127, number: 65 };
/// Edax's defaults for how far a midgame score and a pruned solve may be off, in discs.
const MIDGAME_ERROR: i16 = 2;
const ENDGAME_ERROR: i16 = 1;
const HIGHEST_LEVEL: u32 = 60;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header {
    magic: [u8; 8],
    version: u8,
    release: u8,
    date: [u8; 8],
    level: i32,
    /// Edax looks up no position with fewer.
    fewest_empties: i32,
    midgame_error: i32,
    endgame_error: i32,
    verbosity: i32,
    positions: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Head {
    mover: u64,
    opponent: u64,
    /// Wins, draws, losses and all lines below, which Edax's `book fix` counts.
    lines: [u32; 4],
    value: i16,
    lower: i16,
    upper: i16,
    links: u8,
    level: u8,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ScoredMove {
    score: i8,
    number: u8,
}

pub(super) fn read(input: &mut impl BufRead) -> Result<Imported, BookError> {
    let header: Header = take(input)?;
    if header.version != VERSION {
        return Err(BookError::Version(header.version.into()));
    }
    let (mut conversion, mut count) = (Conversion::default(), 0);
    // Edax itself reads to the end, whatever the header says.
    while count < header.positions || !input.fill_buf()?.is_empty() {
        read_position(input, header.midgame_error > 0, &mut conversion)?;
        count += 1;
    }
    Ok(conversion.finish())
}

/// If scores `have_margins`, bounds that meet mark a proof.
fn read_position(
    input: &mut impl BufRead,
    have_margins: bool,
    conversion: &mut Conversion,
) -> Result<(), BookError> {
    let head: Head = take(input)?;
    let (board, level) = (foreign::board(head.mover, head.opponent)?, u32::from(head.level));
    if level > HIGHEST_LEVEL {
        return Err(BookError::Damaged("a position has a level above 60"));
    }
    // No level solves exactly from more than twice its number of empty squares.
    let is_proven = have_margins && head.lower == head.upper && board.empties().len() <= 2 * level;
    let value = |discs: i16| {
        let value = foreign::value(board, discs, level)?;
        Some(if is_proven && discs % 2 == 0 { Value { effort: PROOF, ..value } } else { value })
    };

    let mut covered = board.moves(Portable);
    for _ in 0..head.links {
        let link: ScoredMove = take(input)?;
        let Some(square) = conversion.square(board, link.number) else { continue };
        covered = covered & !square.set();
        if let Some(value) = value(link.score.into()) {
            conversion.mention(board.play(Portable, square), -value);
        }
    }
    let leaf: ScoredMove = take(input)?;
    let best = conversion.square(board, leaf.number).filter(|&best| covered.contains(best));
    match (best.and(value(leaf.score.into())), value(head.value)) {
        (Some(value), _) => conversion.graph.offer(board, Some(BookLeaf { covered, best, value })),
        _ if covered != board.moves(Portable) => conversion.graph.add(board),
        // This is also the way of a position whose mover must pass.
        (None, Some(value)) => conversion.mention(board, value),
        (None, None) => {}
    }
    Ok(())
}

impl Book {
    /// The contents of a `book.dat` for Edax.
    pub fn to_edax(&self) -> Vec<u8> {
        write(self)
    }
}

fn write(book: &Book) -> Vec<u8> {
    let level = book.summary().depths.map_or(1, |[_, most]| most).clamp(1, HIGHEST_LEVEL);
    let mut export = Export { book, body: Vec::new(), positions: 0, level, fewest_empties: 60 };
    let mut moveless = BTreeSet::new();
    for record in book.records() {
        let (board, node) = (record.key().board, book.node_of(record));
        let (links, leaves): (Vec<_>, Vec<_>) =
            node.trusted().partition(|scored| scored.source == Source::Link);
        let children = links.iter().map(|link| board.play(Portable, link.square));
        moveless.extend(children.filter(|child| child.moves(Portable).is_empty()).map(Key::of));

        let convert = |scored: &Candidate| ScoredMove {
            score: whole_discs(scored.value),
            number: scored.square.index() as u8,
        };
        let links: Vec<_> = links.iter().map(convert).collect();
        let searched = leaves.first().map_or(record.value(), |leaf| leaf.value);
        let leaf = leaves.first().map_or(NO_LEAF, convert);
        export.add(board, searched, &links, leaf);
    }
    moveless.into_iter().for_each(|key| export.add_moveless(key.board));
    export.finish()
}

struct Export<'a> {
    book: &'a Book,
    body: Vec<u8>,
    positions: u32,
    level: u32,
    fewest_empties: u32,
}

impl Export<'_> {
    fn value(&self, board: Board) -> Value {
        self.book.value(board).expect("only what the book reaches is exported")
    }

    fn add_moveless(&mut self, board: Board) {
        let value = self.value(board);
        let pass =
            after_any_pass(board).map(|_| ScoredMove { score: whole_discs(value), number: PASS });
        // A finished game has its result as the score of no move.
        let score = if pass.is_some() { NO_LEAF.score } else { whole_discs(value) };
        self.add(board, value, pass.as_slice(), ScoredMove { score, ..NO_LEAF });
    }

    /// The record's level is the depth of `searched`.
    fn add(&mut self, board: Board, searched: Value, links: &[ScoredMove], leaf: ScoredMove) {
        let (value, empties) = (self.value(board), board.empties().len());
        // A solve keeps the book's level if that reaches the end: Edax lists those that differ.
        let level = searched.effort.depth.min(self.level.max(empties)).min(HIGHEST_LEVEL);
        let discs = i16::from(whole_discs(value));
        let error = if value.is_exact() { 0 } else { MIDGAME_ERROR };
        let head = Head {
            mover: board.mover.0,
            opponent: board.opponent.0,
            lines: [0; 4],
            value: discs,
            lower: discs - error,
            upper: discs + error,
            links: links.len() as u8,
            level: level as u8,
        };
        self.body.extend([bytes_of(&head), cast_slice(links), bytes_of(&leaf)].concat());
        self.positions += 1;
        self.fewest_empties = self.fewest_empties.min(empties.max(1));
    }

    fn finish(self) -> Vec<u8> {
        let header = Header {
            magic: MAGIC,
            version: VERSION,
            release: RELEASE,
            // With no date, one book always gives one file.
            date: [0; 8],
            level: self.level as i32,
            fewest_empties: self.fewest_empties as i32,
            midgame_error: MIDGAME_ERROR.into(),
            endgame_error: ENDGAME_ERROR.into(),
            verbosity: 0,
            positions: self.positions,
        };
        [bytes_of(&header), &self.body].concat()
    }
}

/// Halves round away from zero, so that a score and its negation stay each other's.
fn whole_discs(value: Value) -> i8 {
    value.score.as_discs().round() as i8
}
