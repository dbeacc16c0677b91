//! Fastest-first: the move that leaves the fewest replies is the cheapest to prove, and often good.

use arrayvec::ArrayVec;

use super::cache::Recall;
use super::parity::odd_quadrants;
use super::{NO_SCORE, Solver, Threshold, UNSORTED_EMPTIES};
use crate::board::{Board, Square, SquareSet};
use crate::kernel::Kernel;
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
    cost: i32,
    square: Square,
}

impl<K: Kernel> Solver<'_, K> {
    pub(super) fn test_sorted(&mut self, board: Board, moves: SquareSet, threshold: Threshold) -> Discs {
        let kernel = self.kernel;
        kernel.accelerate(#[inline(always)] || {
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

            let odd = odd_quadrants(board.empties());
            let mut candidates = ArrayVec::<Candidate, 16>::new();
            for square in moves {
                self.nodes += 1;
                let board = board.play(kernel, square);
                self.cache.prefetch(board);
                let replies = board.moves(kernel);
                let cost = 16 * weighted_mobility(replies)
                    - 6 * i32::from(odd.contains(square))
                    - 12 * i32::from(SquareSet::CORNERS.contains(square))
                    - 1000 * i32::from(hint.contains(square));
                candidates.push(Candidate { board, replies, cost, square });
            }

            let (mut best, mut best_square) = (NO_SCORE, candidates[0].square);
            while let Some(index) = (0..candidates.len()).min_by_key(|&index| candidates[index].cost) {
                let child = candidates.swap_remove(index);
                let score = if child.board.empties().len() > UNSORTED_EMPTIES {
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
        })
    }
}
