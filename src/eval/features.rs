//! From a board to the rows of the network's table that describe it.

use std::sync::LazyLock;

use bytemuck::Zeroable;

use super::patterns::{self, FIRST_ROWS, PLACEMENTS, STATES};
use crate::board::{Board, Square, SquareSet};

/// Placements, rounded up to whole vectors.
const LANES: usize = PLACEMENTS.next_multiple_of(16);

/// After the pattern states come the rows of three counts: empty squares, and each side's moves.
const COUNTS: usize = 3;
const ROWS_PER_COUNT: usize = 65;

pub(crate) const INPUTS: usize = PLACEMENTS + COUNTS;
pub(crate) const ROWS: usize = STATES + COUNTS * ROWS_PER_COUNT;

/// For each placement, the base-3 number that has a 1 for each square of some set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(C, align(32))]
struct Digits([u16; LANES]);

impl Digits {
    #[inline(always)]
    fn combined(mut self, other: &Self, operation: impl Fn(u16, u16) -> u16) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }
}

/// The digits of every set of squares within one row of the board. Any set takes eight lookups,
/// with no branch to mispredict.
pub(crate) struct DigitTable([[Digits; 256]; 8]);

impl DigitTable {
    pub(crate) fn get() -> &'static Self {
        static TABLE: LazyLock<Box<DigitTable>> = LazyLock::new(DigitTable::build);
        &TABLE
    }

    fn build() -> Box<Self> {
        let mut table = Box::new(Self(Zeroable::zeroed()));
        for (lane, squares) in patterns::placements().iter().enumerate() {
            for (digit, square) in (0..).zip(squares) {
                let row = &mut table.0[usize::from(square.row())];
                for byte in (0..256).filter(|byte| byte >> square.column() & 1 != 0) {
                    row[byte].0[lane] += 3_u16.pow(digit);
                }
            }
        }
        table
    }

    #[inline(always)]
    fn digits(&self, squares: SquareSet) -> Digits {
        let mut sum = Digits::zeroed();
        for (index, row) in self.0.iter().enumerate() {
            sum = sum
                .combined(&row[usize::from((squares.0 >> (8 * index)) as u8)], u16::wrapping_add);
        }
        sum
    }
}

/// A board with the state of every pattern, kept for each side apart so that a change of turn is
/// a swap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Features {
    pub board: Board,
    mover: Digits,
    opponent: Digits,
}

impl Features {
    #[inline(always)]
    pub(crate) fn new(table: &DigitTable, board: Board) -> Self {
        Self { board, mover: table.digits(board.mover), opponent: table.digits(board.opponent) }
    }

    /// The features after a move, from the changed discs alone.
    #[inline(always)]
    pub(crate) fn after(&self, table: &DigitTable, square: Square, flips: SquareSet) -> Self {
        let turned = table.digits(flips);
        let placed = &table.0[square.index() / 8][1 << square.column()];
        Self {
            board: self.board.after(square, flips),
            mover: self.opponent.combined(&turned, u16::wrapping_sub),
            opponent: self
                .mover
                .combined(&turned, u16::wrapping_add)
                .combined(placed, u16::wrapping_add),
        }
    }

    #[inline(always)]
    pub(crate) fn pass(&self) -> Self {
        Self { board: self.board.pass(), mover: self.opponent, opponent: self.mover }
    }

    /// The rows to add up, given where the mover and the opponent could play.
    #[inline(always)]
    pub(crate) fn rows(&self, moves: SquareSet, threats: SquareSet) -> [u32; INPUTS] {
        let states = self.mover.combined(&self.opponent, |own, other| own.wrapping_add(other << 1));
        let mut rows = [0; INPUTS];
        for lane in 0..PLACEMENTS {
            rows[lane] = FIRST_ROWS[lane] + u32::from(states.0[lane]);
        }
        for (index, counted) in [self.board.empties(), moves, threats].into_iter().enumerate() {
            rows[PLACEMENTS + index] = (STATES + index * ROWS_PER_COUNT) as u32 + counted.len();
        }
        rows
    }
}

/// Which rows must be equal by symmetry. Training and the weights file keep one of each kind.
pub(crate) struct Folding {
    /// For each row, the number of its kind. Kinds are numbered in order of first appearance.
    pub kinds: Vec<u32>,
    pub count: usize,
}

impl Folding {
    pub(crate) fn new() -> Self {
        let mut folding = Self { kinds: Vec::with_capacity(ROWS), count: 0 };
        for twin in patterns::twin_rows().into_iter().chain(STATES as u32..ROWS as u32) {
            let known = folding.kinds.get(twin as usize).copied();
            folding.kinds.push(known.unwrap_or(folding.count as u32));
            folding.count += usize::from(known.is_none());
        }
        folding
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::random_positions;
    use crate::kernel::Portable;

    #[test]
    fn updated_features_equal_fresh_ones() {
        let table = DigitTable::get();
        for position in
            (1..60).flat_map(|empties| random_positions(empties.into(), empties).take(5))
        {
            let board = position.board();
            let features = Features::new(table, board);
            assert_eq!(features.pass(), Features::new(table, board.pass()));
            for square in board.moves(Portable) {
                let updated = features.after(table, square, board.flips(Portable, square));
                assert_eq!(updated, Features::new(table, board.play(Portable, square)));
            }
        }
    }
}
