//! Egaroucid's `.egbk3` and the older `.egbk2`: a header, and a record for each position.
//!
//! Its squares are numbered from h8, which is only another of the eight images. As in our books,
//! links follow from the rules, and a position with a forced pass is stored after the pass.

use std::io::BufRead;

use bytemuck::{Pod, Zeroable};

use super::error::BookError;
use super::file::{require, take};
use super::foreign::{self, Conversion, Imported};
use super::key::after_any_pass;
use super::value::{BookLeaf, Value, effort_on};
use crate::board::{Board, Square};
use crate::kernel::Portable;
use crate::score::Confidence;

pub(super) const MAGIC: [u8; 9] = *b"DICUORAGE";
/// Other numbers mean that there was no search, or that a person set the value.
const LEVELS: std::ops::RangeInclusive<u8> = 0..=60;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header {
    magic: [u8; 9],
    version: u8,
    positions: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Head {
    mover: u64,
    opponent: u64,
    value: i8,
    level: u8,
}

/// What follows the head in version 3.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Tail {
    lines: u32,
    leaf_value: i8,
    leaf_move: u8,
    leaf_level: u8,
}

struct ScoredPosition {
    board: Board,
    value: Value,
    /// The best move outside the book.
    leaf: Option<(Square, Value)>,
}

pub(super) fn read(input: &mut impl BufRead) -> Result<Imported, BookError> {
    let header: Header = take(input)?;
    if !(2..=3).contains(&header.version) {
        return Err(BookError::Version(header.version.into()));
    }
    let (mut conversion, mut entries) = (Conversion::default(), Vec::new());
    for _ in 0..header.positions {
        entries.extend(read_entry(input, header.version, &mut conversion)?);
        conversion.count_record()?;
    }
    require(input.fill_buf()?.is_empty(), "it goes on after its last position")?;

    // Which moves a leaf stands for shows only when all positions are known.
    conversion.add_mentioned();
    let without_leaf: Vec<_> =
        entries.into_iter().filter(|entry| !entry.add_leaf(&mut conversion)).collect();
    // Without a leaf, a value above that of every link shows that a better move is missing.
    let book = conversion.graph.to_book();
    for ScoredPosition { board, value, .. } in without_leaf {
        if book.value(board).is_none_or(|linked| linked.score < value.score) {
            let covered = conversion.graph.unlinked(board);
            let leaf = (!covered.is_empty()).then_some(BookLeaf { covered, best: None, value });
            conversion.graph.offer(board, leaf);
        }
    }
    Ok(conversion.finish())
}

impl ScoredPosition {
    /// Whether the entry by itself says what its unlinked moves are worth.
    fn add_leaf(&self, conversion: &mut Conversion) -> bool {
        let covered = conversion.graph.unlinked(self.board);
        let leaf = if covered == self.board.moves(Portable) {
            // At the end of a line Egaroucid shows the value, whatever the leaf says.
            let agreeing = self.leaf.filter(|(_, leaf)| leaf.score == self.value.score);
            Some(BookLeaf { covered, best: agreeing.map(|(best, _)| best), value: self.value })
        } else {
            let leaf = self.leaf.filter(|&(best, _)| covered.contains(best));
            leaf.map(|(best, value)| BookLeaf { covered, best: Some(best), value })
        };
        conversion.graph.offer(self.board, leaf);
        leaf.is_some()
    }
}

/// None for a record without a value, or without a move to choose.
fn read_entry(
    input: &mut impl BufRead,
    version: u8,
    conversion: &mut Conversion,
) -> Result<Option<ScoredPosition>, BookError> {
    let head: Head = take(input)?;
    let board = foreign::board(head.mover, head.opponent)?;
    let value = |discs: i8, level| {
        // No value is exact: what a level solves depends on the program's version, which the file
        // does not give, and a value keeps its level when another is backed up over it.
        let depth = if LEVELS.contains(&level) { level.into() } else { 0 };
        foreign::value(discs, effort_on(board, depth, Confidence::DEFAULT))
    };
    let mut leaf = None;
    if version == 3 {
        let tail: Tail = take(input)?;
        let leaf_value = value(tail.leaf_value, tail.leaf_level);
        leaf =
            leaf_value.and_then(|value| Some((conversion.square(board, tail.leaf_move)?, value)));
    } else {
        for _ in 0..take::<u8>(input)? {
            let (discs, number) = (take(input)?, take(input)?);
            if let Some((square, value)) =
                conversion.square(board, number).zip(value(discs, head.level))
            {
                conversion.mention(board.play(Portable, square), -value);
            }
        }
    }

    let Some(value) = value(head.value, head.level) else { return Ok(None) };
    if after_any_pass(board) != Some(board) {
        conversion.mention(board, value);
        return Ok(None);
    }
    conversion.graph.add(board);
    Ok(Some(ScoredPosition { board, value, leaf }))
}
