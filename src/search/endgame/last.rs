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
    pub(super) fn test_4(&mut self, board: Board, threshold: Threshold) -> Discs {
        let empties = board.empties();
        let odd = odd_quadrants(empties);
        let (mut first, mut then) = ((empties & odd).0, (empties & !odd).0);
        let mut squares = [Square::from_index(0); 4];
        for square in &mut squares {
            let pool = if first != 0 { first } else { then };
            let bit = pool & pool.wrapping_neg();
            *square = Square::from_index(pool.trailing_zeros() as usize % 64);
            (first, then) = (first & !bit, then & !bit);
        }
        let score = self.place_4(board, threshold, squares);
        if score > NO_SCORE { score } else { self.pass_last(board, threshold) }
    }

    #[inline(always)]
    fn place_4(&mut self, board: Board, threshold: Threshold, [a, b, c, d]: [Square; 4]) -> Discs {
        let mut best = NO_SCORE;
        macro_rules! attempt {
            ($x:expr, $rest:expr) => {
                let flips = board.flips(self.kernel, $x);
                if !flips.is_empty() {
                    self.nodes += 1;
                    best = best.max(-self.test_3(board.after($x, flips), -threshold, $rest));
                    if threshold.is_beaten_by(best) {
                        return best;
                    }
                }
            };
        }
        attempt!(a, [b, c, d]);
        attempt!(b, [a, c, d]);
        attempt!(c, [d, a, b]);
        attempt!(d, [c, a, b]);
        best
    }

    fn pass_last(&mut self, board: Board, threshold: Threshold) -> Discs {
        self.kernel.accelerate(
            #[inline(always)]
            || {
                if board.pass().moves(self.kernel).is_empty() {
                    return board.final_score();
                }
                self.nodes += 1;
                -self.test_unsorted(board.pass(), -threshold)
            },
        )
    }

    #[inline(always)]
    fn test_3(&mut self, board: Board, threshold: Threshold, squares: [Square; 3]) -> Discs {
        self.kernel.accelerate(
            #[inline(always)]
            || {
                let score = self.place_3(board, threshold, squares);
                if score > NO_SCORE {
                    return score;
                }
                let score = self.place_3(board.pass(), -threshold, squares);
                if score > NO_SCORE {
                    self.nodes += 1;
                    -score
                } else {
                    board.final_score()
                }
            },
        )
    }

    #[inline(always)]
    fn place_3(&mut self, board: Board, threshold: Threshold, [a, b, c]: [Square; 3]) -> Discs {
        let mut best = NO_SCORE;
        macro_rules! attempt {
            ($x:expr, $rest:expr) => {
                let flips = board.flips(self.kernel, $x);
                if !flips.is_empty() {
                    self.nodes += 1;
                    best = best.max(-self.test_2(board.after($x, flips), -threshold, $rest));
                    if threshold.is_beaten_by(best) {
                        return best;
                    }
                }
            };
        }
        attempt!(a, [b, c]);
        attempt!(b, [a, c]);
        attempt!(c, [a, b]);
        best
    }

    #[inline(always)]
    fn test_2(&mut self, board: Board, threshold: Threshold, squares: [Square; 2]) -> Discs {
        let score = self.place_2(board, threshold, squares);
        if score > NO_SCORE {
            return score;
        }
        let score = self.place_2(board.pass(), -threshold, squares);
        if score > NO_SCORE {
            self.nodes += 1;
            -score
        } else {
            board.final_score()
        }
    }

    #[inline(always)]
    fn place_2(&mut self, board: Board, threshold: Threshold, [a, b]: [Square; 2]) -> Discs {
        let mut best = NO_SCORE;
        macro_rules! attempt {
            ($x:expr, $rest:expr) => {
                let flips = board.flips(self.kernel, $x);
                if !flips.is_empty() {
                    self.nodes += 1;
                    best = best.max(-score_1(board.after($x, flips), $rest));
                    if threshold.is_beaten_by(best) {
                        return best;
                    }
                }
            };
        }
        attempt!(a, b);
        attempt!(b, a);
        best
    }

    #[inline(always)]
    pub(super) fn test_few(&mut self, board: Board, threshold: Threshold) -> Discs {
        let mut it = board.empties().into_iter();
        match (it.next(), it.next(), it.next()) {
            (Some(a), Some(b), Some(c)) => self.test_3(board, threshold, [a, b, c]),
            (Some(a), Some(b), _) => self.test_2(board, threshold, [a, b]),
            (Some(a), ..) => score_1(board, a),
            _ => board.final_score(),
        }
    }
}

#[inline(always)]
fn score_1(board: Board, square: Square) -> Discs {
    let lead = 2 * board.mover.len() as i32 - 63;
    let gain = last_flip_count(board.mover, square);
    if gain > 0 {
        return Discs(lead + 1 + 2 * gain);
    }
    let loss = last_flip_count(board.opponent, square);
    Discs(if loss > 0 { lead - 1 - 2 * loss } else { lead + lead.signum() })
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
    let by_column =
        |line: u64| FLIP_COUNTS[column][(line.wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize];
    let [rising, falling] = DIAGONALS[square.index()];
    let count = FLIP_COUNTS[column][usize::from((own >> (8 * row)) as u8)]
        + FLIP_COUNTS[row][usize::from(pack_column(own >> column))]
        + by_column(own & rising)
        + by_column(own & falling);
    count.into()
}
