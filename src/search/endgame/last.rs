//! The last four empty squares. Trying each is cheaper than generating moves, and the very last
//! is never played: a table counts its flips.

use super::parity::odd_quadrants;
use super::{NO_SCORE, Solver, Threshold};
use crate::board::stability::{edge_flips, pack_column};
use crate::board::{Board, Square, SquareSet};
use crate::kernel::Kernel;
use crate::score::Discs;

impl<K: Kernel> Solver<'_, K> {
    #[inline(always)]
    pub(super) fn test_last(&mut self, board: Board, threshold: Threshold) -> Discs {
        match board.empties().len() {
            1 => self.test_1(board, threshold),
            2 => self.test_2(board, threshold),
            3 => self.test_3(board, threshold),
            _ => self.test_4(board, threshold),
        }
    }

    #[inline(always)]
    fn test_4(&mut self, board: Board, threshold: Threshold) -> Discs {
        self.try_each::<true>(board, threshold, Self::test_3)
    }

    fn test_3(&mut self, board: Board, threshold: Threshold) -> Discs {
        self.kernel.accelerate(#[inline(always)] || self.try_each::<true>(board, threshold, Self::test_2))
    }

    #[inline(always)]
    fn test_2(&mut self, board: Board, threshold: Threshold) -> Discs {
        self.try_each::<false>(board, threshold, Self::test_1)
    }

    #[inline(always)]
    fn try_each<const PARITY: bool>(&mut self, mut board: Board, mut threshold: Threshold, next: impl Fn(&mut Self, Board, Threshold) -> Discs) -> Discs {
        let empties = board.empties();
        let odd = if PARITY { odd_quadrants(empties) } else { empties };
        for sign in [1, -1] {
            let mut best = NO_SCORE;
            let mut left = empties & board.opponent.grown();
            while !left.is_empty() {
                let pool = if (left & odd).is_empty() { left } else { left & odd };
                let square = Square::from_index(pool.0.trailing_zeros() as usize);
                left = left ^ square.set();
                let flips = board.flips(self.kernel, square);
                if !flips.is_empty() {
                    self.nodes += 1;
                    best = best.max(-next(self, board.after(square, flips), -threshold));
                    if threshold.is_beaten_by(best) {
                        break;
                    }
                }
            }
            if best > NO_SCORE {
                return Discs(sign * best.0);
            }
            self.nodes += u64::from(sign == 1);
            (board, threshold) = (board.pass(), -threshold);
        }
        board.final_score()
    }

    #[inline(always)]
    fn test_1(&mut self, board: Board, _: Threshold) -> Discs {
        let square = Square::from_index(board.empties().0.trailing_zeros() as usize);
        let lead = 2 * board.mover.len() as i32 - 63;
        let gain = last_flip_count(board.mover, square);
        if gain > 0 {
            return Discs(lead + 1 + 2 * gain);
        }
        let loss = last_flip_count(board.opponent, square);
        Discs(if loss > 0 { lead - 1 - 2 * loss } else { lead + lead.signum() })
    }
}

/// By the place of the empty square in a full line, then by one side's discs in it: how many discs
/// that side turns.
static FLIP_COUNTS: [[u8; 256]; 8] = {
    let mut counts = [[0; 256]; 8];
    let mut index = 0;
    while index < 8 * 256 {
        let (disc, own) = (1 << (index / 256), index as u8);
        counts[index / 256][index % 256] = edge_flips(own, !own & !disc, disc).count_ones() as u8;
        index += 1;
    }
    counts
};

/// The two diagonals through each square.
static DIAGONALS: [[u64; 2]; 64] = {
    let mut diagonals = [[0; 2]; 64];
    let mut pair = 0;
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        diagonals[from][0] |= ((from / 8 + from % 8 == to / 8 + to % 8) as u64) << to;
        diagonals[from][1] |= ((from / 8 + to % 8 == to / 8 + from % 8) as u64) << to;
        pair += 1;
    }
    diagonals
};

/// How many discs `own` turns on the only empty square. The missing squares of a short diagonal
/// pass for opposing discs, which is harmless: nothing closes their run.
#[inline(always)]
fn last_flip_count(SquareSet(own): SquareSet, square: Square) -> i32 {
    let (column, row) = (square.index() % 8, square.index() / 8);
    let by_column = |line: u64| FLIP_COUNTS[column][(line.wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize];
    let [rising, falling] = DIAGONALS[square.index()];
    let count = FLIP_COUNTS[column][usize::from((own >> (8 * row)) as u8)]
        + FLIP_COUNTS[row][usize::from(pack_column(own >> column))]
        + by_column(own & rising)
        + by_column(own & falling);
    count.into()
}
