//! Ordering by parity alone: whoever moves first in a region with an odd number of empty squares
//! can hope to move last there too, and the last move's discs stay.

use super::{NO_SCORE, Solver, Threshold};
use crate::board::{Board, SquareSet};
use crate::kernel::Kernel;
use crate::score::Discs;

const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];

/// The squares of the quadrants that hold an odd number of `empties`.
#[inline(always)]
pub(super) fn odd_quadrants(empties: SquareSet) -> SquareSet {
    let mut odd = 0;
    for quadrant in QUADRANTS {
        odd |= quadrant & u64::from((empties.0 & quadrant).count_ones() % 2).wrapping_neg();
    }
    SquareSet(odd)
}

impl<K: Kernel> Solver<'_, K> {
    pub(super) fn test_unsorted(&mut self, board: Board, threshold: Threshold) -> Discs {
        let kernel = self.kernel;
        kernel.accelerate(
            #[inline(always)]
            || {
                let empties = board.empties();
                if empties.len() <= 4 {
                    return self.test_4(board, threshold);
                }
                if let Some(score) = self.stability_cut(board, threshold) {
                    return score;
                }
                let moves = board.moves(kernel);
                if moves.is_empty() {
                    if board.pass().moves(kernel).is_empty() {
                        return board.final_score();
                    }
                    self.nodes += 1;
                    return -self.test_unsorted(board.pass(), -threshold);
                }
                let odd = odd_quadrants(empties);
                let mut best = NO_SCORE;
                let mut left = moves;
                while !left.is_empty() {
                    let pool = if (left & odd).is_empty() { left } else { left & odd };
                    let corners = pool & SquareSet::CORNERS;
                    let pool = if corners.is_empty() { pool } else { corners };
                    let square =
                        crate::board::Square::from_index(pool.0.trailing_zeros() as usize % 64);
                    left = left ^ square.set();
                    self.nodes += 1;
                    best = best.max(-self.test_unsorted(board.play(kernel, square), -threshold));
                    if threshold.is_beaten_by(best) {
                        break;
                    }
                }
                best
            },
        )
    }
}
