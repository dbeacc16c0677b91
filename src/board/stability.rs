//! Discs that no sequence of moves can ever turn.
//!
//! The set is a safe underestimate from three sources: an exact table for the edges, discs whose
//! four lines are full, and discs that on each axis have a full line or a stable friend.

use std::sync::LazyLock;

use super::{Board, SquareSet};

const COLUMN_A: u64 = 0x0101_0101_0101_0101;
const COLUMN_H: u64 = COLUMN_A << 7;
const ROW_1: u64 = 0xff;
const ROW_8: u64 = ROW_1 << 56;
const INNER: u64 = !(COLUMN_A | COLUMN_H | ROW_1 | ROW_8);

/// For each edge, by `own << 8 | other`, the discs of either colour that stay as they are.
pub(crate) struct Stability(Box<[u8; 1 << 16]>);

impl Stability {
    pub(crate) fn get() -> &'static Self {
        static TABLE: LazyLock<Stability> = LazyLock::new(Stability::build);
        &TABLE
    }

    /// The stable discs of the side that is not to move.
    #[inline(always)]
    pub(crate) fn of_opponent(&self, board: Board) -> SquareSet {
        let (own, other) = (board.opponent.0, board.mover.0);
        let [rows, columns, rising, falling] = full_lines(own | other);
        let candidates = own & INNER;
        let mut stable = self.on_edges(own, other) | rows & columns & rising & falling & candidates;
        loop {
            let held = |full: u64, step: u32| full | stable << step | stable >> step;
            let safe = held(rows, 1) & held(columns, 8) & held(rising, 7) & held(falling, 9);
            let grown = stable | safe & candidates;
            if grown == stable {
                return SquareSet(stable);
            }
            stable = grown;
        }
    }

    #[inline(always)]
    fn on_edges(&self, own: u64, other: u64) -> u64 {
        let edge = |pack: fn(u64) -> u8| u64::from(self.0[key(pack(own), pack(other))]);
        let stable = edge(|bits| bits as u8)
            | edge(|bits| (bits >> 56) as u8) << 56
            | unpack_column(edge(pack_column))
            | unpack_column(edge(|bits| pack_column(bits >> 7))) << 7;
        stable & own
    }

    /// Works back from full edges: a disc is stable if it survives, and is stable after, a disc of
    /// either colour on any empty square. Such a disc need not turn anything along the edge.
    fn build() -> Self {
        let mut table: Box<[u8; 1 << 16]> = bytemuck::zeroed_box();
        for occupied in (0..=u8::MAX).rev() {
            for own in (0..=occupied).filter(|own| own & !occupied == 0) {
                let other = occupied ^ own;
                let mut stable = occupied;
                for disc in (0..8).map(|cell| 1 << cell).filter(|disc| occupied & disc == 0) {
                    for (mover, opponent) in [(own, other), (other, own)] {
                        let flips = edge_flips(mover, opponent, disc);
                        stable &= !flips & table[key(mover | flips | disc, opponent ^ flips)];
                    }
                }
                table[key(own, other)] = stable;
            }
        }
        Self(table)
    }
}

#[inline(always)]
fn key(own: u8, other: u8) -> usize {
    usize::from(own) << 8 | usize::from(other)
}

/// The discs that `mover` turns along one line by adding `disc`.
pub(crate) const fn edge_flips(mover: u8, opponent: u8, disc: u8) -> u8 {
    let (mut left, mut right) = (0, 0);
    let mut next = disc << 1;
    while next & opponent != 0 {
        left |= next;
        next <<= 1;
    }
    if next & mover == 0 {
        left = 0;
    }
    next = disc >> 1;
    while next & opponent != 0 {
        right |= next;
        next >>= 1;
    }
    if next & mover == 0 { left } else { left | right }
}

/// Column a as a byte, with row 1 in the lowest bit.
#[inline(always)]
pub(crate) fn pack_column(bits: u64) -> u8 {
    ((bits & COLUMN_A).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// The inverse of [`pack_column`] without the corners, which the rows already cover.
#[inline(always)]
fn unpack_column(byte: u64) -> u64 {
    ((byte & 0x7e) * 0x0000_0408_1020_4080) & COLUMN_A
}

/// The squares whose row, column, rising and falling diagonal has no empty square.
#[inline(always)]
fn full_lines(occupied: u64) -> [u64; 4] {
    let mut rows = occupied & occupied >> 1;
    rows &= rows >> 2;
    rows &= rows >> 4;
    let mut columns = occupied & occupied.rotate_left(8);
    columns &= columns.rotate_left(16);
    columns &= columns.rotate_left(32);
    let empty = !occupied;
    let rising = !spread(empty, 7, COLUMN_A, COLUMN_H);
    let falling = !spread(empty, 9, COLUMN_H, COLUMN_A);
    [(rows & COLUMN_A) * ROW_1, columns, rising, falling]
}

/// Spreads `squares` both ways along a diagonal, whose ends lie on `last` going up and on `first`
/// going down.
#[inline(always)]
fn spread(squares: u64, step: u32, last: u64, first: u64) -> u64 {
    let (mut up, mut down) = (squares, squares);
    let (mut may_rise, mut may_fall) = (!last, !first);
    for distance in [step, 2 * step, 4 * step] {
        up |= (up & may_rise) << distance;
        down |= (down & may_fall) >> distance;
        may_rise &= may_rise >> distance;
        may_fall &= may_fall << distance;
    }
    up | down
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;
    use crate::board::samples::random_positions;
    use crate::kernel::Portable;

    /// Every disc that some line of play turns, within `depth` moves.
    fn ever_flipped(board: Board, depth: u32) -> SquareSet {
        let board = if board.moves(Portable).is_empty() { board.pass() } else { board };
        let mut flipped = SquareSet::EMPTY;
        for square in board.moves(Portable).into_iter().filter(|_| depth > 0) {
            let flips = board.flips(Portable, square);
            flipped |= flips | ever_flipped(board.after(square, flips), depth - 1);
        }
        flipped
    }

    #[test]
    fn no_stable_disc_is_ever_flipped() {
        let mut inner_discs = 0;
        for (empties, depth) in [(3, 3), (6, 6), (8, 8), (14, 4), (24, 3), (36, 3)] {
            for board in random_positions(2, empties).take(200).map(Position::board) {
                let stable = [board, board.pass()].map(|side| Stability::get().of_opponent(side));
                let stable = stable[0] | stable[1];
                assert_eq!(stable & ever_flipped(board, depth), SquareSet::EMPTY, "{board:?}");
                inner_discs += (stable.0 & INNER).count_ones();
            }
        }
        assert!(inner_discs > 3000, "only {inner_discs} inner discs were called stable");
    }

    #[test]
    fn stability_grows_inward_from_a_corner() {
        let position: Position =
            format!("OOO-----OO------O-------{} X", "-".repeat(40)).parse().unwrap();
        let board = position.board();
        assert_eq!(Stability::get().of_opponent(board), board.opponent);
    }
}
