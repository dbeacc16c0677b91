//! Fastest-first: the move that leaves the fewest replies is the cheapest to prove, and often good.

use arrayvec::ArrayVec;

use super::cache::Recall;
use super::parity::odd_quadrants;
use super::{NO_SCORE, Solver, Threshold, UNSORTED_EMPTIES};
use crate::board::{Board, Square, SquareSet};
use crate::kernel::Kernel;
use crate::knob::k;
use crate::score::Discs;

/// The number of `moves`, with corners counting twice.
#[inline(always)]
pub(in crate::search) fn weighted_mobility(moves: SquareSet) -> i32 {
    (moves.len() + (moves & SquareSet::CORNERS).len()) as i32
}

#[derive(Clone, Copy)]
struct Candidate {
    board: Board,
    replies: SquareSet,
    square: Square,
}

impl<K: Kernel> Solver<'_, K> {
    pub(super) fn test_sorted(
        &mut self,
        board: Board,
        moves: SquareSet,
        threshold: Threshold,
    ) -> Discs {
        let kernel = self.kernel;
        kernel.accelerate(
            #[inline(always)]
            || {
                if moves.is_empty() {
                    let replies = board.pass().moves(kernel);
                    if replies.is_empty() {
                        return board.final_score();
                    }
                    self.nodes += 1;
                    return -self.test_sorted(board.pass(), replies, -threshold);
                }
                let hint = match self.cache.recall(board, threshold) {
                    Recall::Answer(score) => return score,
                    Recall::Hint(square) => square.set(),
                    Recall::Nothing => SquareSet::EMPTY,
                };
                if let Some(score) = self.stability_cut(board, threshold) {
                    return score;
                }

                let empties = board.empties();
                let odd = odd_quadrants(empties);
                let mut candidates = ArrayVec::<Candidate, 16>::new();
                let mut keys = [i32::MAX; 16];
                for square in moves {
                    self.nodes += 1;
                    let child = board.play(kernel, square);
                    self.cache.prefetch(child);
                    let replies = child.moves(kernel);
                    let lonely = (square.set().grown() & child.empties()).is_empty();
                    let cost = k(23, 32) * replies.len() as i32
                        + k(24, 32) * (replies & SquareSet::CORNERS).len() as i32
                        + k(25, 0) * (replies & odd_quadrants(child.empties())).len() as i32
                        + k(26, 0) * (child.opponent.grown() & child.empties()).len() as i32
                        + k(27, 0) * child.opponent.len() as i32
                        + k(31, 0) * (child.opponent & child.empties().grown()).len() as i32
                        + k(32, 0)
                            * (child.opponent & SquareSet(0xff81_8181_8181_81ff)).len() as i32
                        - k(28, 12) * i32::from(odd.contains(square))
                        - k(29, 0) * i32::from(lonely)
                        - k(40 + CLASS[square.index()] as usize, 0)
                        - k(30, 24) * i32::from(SquareSet::CORNERS.contains(square))
                        - 10000 * i32::from(hint.contains(square));
                    keys[candidates.len() % 16] = cost << 4 | candidates.len() as i32;
                    candidates.push(Candidate { board: child, replies, square });
                }

                let (mut best, mut best_square) = (NO_SCORE, candidates[0].square);
                for _ in 0..candidates.len() {
                    let mut cheapest = i32::MAX;
                    for index in 0..candidates.len() {
                        cheapest = cheapest.min(keys[index % 16]);
                    }
                    let index = cheapest as usize % 16;
                    keys[index] = i32::MAX;
                    let child = candidates[index];
                    let score = if empties.len() as i32 > k(20, 6) + 1 {
                        -self.test_sorted(child.board, child.replies, -threshold)
                    } else {
                        -self.test_unsorted(child.board, -threshold)
                    };
                    if score > best {
                        (best, best_square) = (score, child.square);
                        if threshold.is_beaten_by(score) {
                            break;
                        }
                    }
                }
                self.cache.store(board, threshold, best, best_square);
                best
            },
        )
    }
}
const CLASS: [u8; 64] = [
    0, 1, 2, 3, 3, 2, 1, 0, 1, 4, 5, 6, 6, 5, 4, 1, 2, 5, 7, 8, 8, 7, 5, 2, 3, 6, 8, 9, 9, 8, 6, 3,
    3, 6, 8, 9, 9, 8, 6, 3, 2, 5, 7, 8, 8, 7, 5, 2, 1, 4, 5, 6, 6, 5, 4, 1, 0, 1, 2, 3, 3, 2, 1, 0,
];
