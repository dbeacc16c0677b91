//! Fastest-first: the move that leaves the fewest replies is the cheapest to prove, and often good.

use arrayvec::ArrayVec;

use super::cache::Recall;
use super::solver::Solver;
use super::threshold::{NO_SCORE, Threshold};
use crate::board::{Board, Square, SquareSet};
use crate::kernel::Kernel;
use crate::score::Discs;

// The terms of a move's cost, tuned for the fewest nodes on self-play endgames.
const REPLY_COST: i32 = 8;
const X_SQUARE_COST: i32 = 4;
const CORNER_GAIN: i32 = 4;
/// What a corner gains besides, for a mover who is far behind.
const FOOTHOLD_GAIN: i32 = 8;
const ODD_QUADRANT_GAIN: i32 = 3;
const HINT_GAIN: i32 = 1000;

/// With fewer empty squares, sorting the moves and caching the answer cost more than they save.
const FEWEST_EMPTIES: u32 = 6;
/// No board of this stage has more moves.
const MOST_MOVES: usize = 16;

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

/// Hands out the cheapest move that is left. Most nodes need only the first, so nothing is sorted.
struct Queue {
    candidates: ArrayVec<Candidate, MOST_MOVES>,
    /// A candidate's cost, with its place in the low bits.
    keys: [i32; MOST_MOVES],
    cheapest: i32,
}

impl Queue {
    const TAKEN: i32 = i32::MAX;

    #[inline(always)]
    fn new() -> Self {
        Self { candidates: ArrayVec::new(), keys: [Self::TAKEN; MOST_MOVES], cheapest: Self::TAKEN }
    }

    #[inline(always)]
    fn push(&mut self, candidate: Candidate, cost: i32) {
        let key = cost * MOST_MOVES as i32 + self.candidates.len() as i32;
        self.keys[self.candidates.len() % MOST_MOVES] = key;
        self.cheapest = self.cheapest.min(key);
        self.candidates.push(candidate);
    }

    #[inline(always)]
    fn peek(&self) -> Option<Candidate> {
        (self.cheapest != Self::TAKEN).then(|| self.candidates[self.cheapest as usize % MOST_MOVES])
    }

    #[inline(always)]
    fn advance(&mut self) {
        // Keys are distinct, so those that are left are those above the last one.
        let mut next = Self::TAKEN;
        for key in self.keys {
            next = next.min(if key > self.cheapest { key } else { Self::TAKEN });
        }
        self.cheapest = next;
    }
}

impl<K: Kernel> Solver<'_, K> {
    /// For a board with six or more empty squares, whose mover has `moves`.
    #[inline(always)]
    pub(super) fn test_sorted(
        &mut self,
        board: Board,
        moves: SquareSet,
        threshold: Threshold,
    ) -> Discs {
        self.kernel.accelerate(
            #[inline(always)]
            move || {
                if moves.is_empty() {
                    return self.test_pass(board, threshold);
                }

                let hint = match self.cache.recall(board, threshold) {
                    Recall::Answer(score) => return score,
                    Recall::Hint(square) => square.set(),
                    Recall::Nothing => SquareSet::EMPTY,
                };
                if let Some(score) = self.stability_cut(board, threshold) {
                    return score;
                }
                let mut queue = Queue::new();
                self.make_candidates(board, moves, hint, threshold, &mut queue);
                if board.empties().len() > FEWEST_EMPTIES
                    && let Some(score) = self.find_known_refutation(&queue, threshold)
                {
                    return score;
                }
                let (score, best) = self.try_candidates(&mut queue, threshold);
                self.cache.store(board, threshold, score, best);
                score
            },
        )
    }

    #[inline(always)]
    fn make_candidates(
        &mut self,
        board: Board,
        moves: SquareSet,
        hint: SquareSet,
        threshold: Threshold,
        queue: &mut Queue,
    ) {
        let odd = odd_quadrants(board.empties());
        let costs = &SQUARE_COSTS[usize::from(threshold.is_far_behind())];
        self.nodes += u64::from(moves.len());
        for square in moves {
            let child = board.play(self.kernel, square);
            self.cache.prefetch(child);
            let replies = child.moves(self.kernel);
            let cost = REPLY_COST * weighted_mobility(replies) + i32::from(costs[square.index()])
                - ODD_QUADRANT_GAIN * i32::from(odd.contains(square))
                - HINT_GAIN * i32::from(hint.contains(square));
            queue.push(Candidate { board: child, replies, square }, cost);
        }
    }

    /// Enhanced transposition cutoff: a child that the cache already shows to be good enough.
    #[inline(always)]
    fn find_known_refutation(&self, queue: &Queue, threshold: Threshold) -> Option<Discs> {
        for child in &queue.candidates {
            if let Recall::Answer(reply) = self.cache.recall(child.board, -threshold)
                && threshold.is_beaten_by(-reply)
            {
                return Some(-reply);
            }
        }
        None
    }

    #[inline(always)]
    fn try_candidates(&mut self, queue: &mut Queue, threshold: Threshold) -> (Discs, Square) {
        let mut best = (NO_SCORE, Square::from_index(0));
        while let Some(Candidate { board, replies, square }) = queue.peek() {
            let score = if board.empties().len() < FEWEST_EMPTIES {
                -self.test_five(board, replies, -threshold)
            } else {
                -self.test_sorted(board, replies, -threshold)
            };
            if score > best.0 {
                best = (score, square);
            }
            if threshold.is_beaten_by(score) {
                break;
            }
            queue.advance();
        }
        best
    }
}

/// For most nodes, and for a mover who is far behind.
static SQUARE_COSTS: [[i8; 64]; 2] =
    [square_costs(CORNER_GAIN), square_costs(CORNER_GAIN + FOOTHOLD_GAIN)];

const fn square_costs(corner_gain: i32) -> [i8; 64] {
    /// Diagonally next to a corner, which they tend to give away.
    const X_SQUARES: SquareSet = SquareSet(0x0042_0000_0000_4200);
    let (mut costs, mut index) = ([0; 64], 0);
    while index < 64 {
        let square = Square::from_index(index);
        costs[index] = (X_SQUARE_COST * X_SQUARES.contains(square) as i32
            - corner_gain * SquareSet::CORNERS.contains(square) as i32)
            as i8;
        index += 1;
    }
    costs
}

/// The squares of the quadrants that hold an odd number of `empties`. Whoever moves first in such a
/// region can hope to move last there too, and the last move's discs stay.
#[inline(always)]
fn odd_quadrants(empties: SquareSet) -> SquareSet {
    const QUADRANT: u64 = 0x0f0f_0f0f;
    const FIRST_SQUARES: u64 = 1 | 1 << 4 | 1 << 32 | 1 << 36;
    let mut parities = empties.0;
    for step in [1, 2, 8, 16] {
        parities ^= parities >> step;
    }
    SquareSet((parities & FIRST_SQUARES) * QUADRANT)
}
