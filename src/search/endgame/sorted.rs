//! Fastest-first: the move that leaves the fewest replies is the cheapest to prove, and often good.

use arrayvec::ArrayVec;

use super::solver::Solver;
use super::threshold::{NO_SCORE, Threshold};
use crate::board::{Board, Square, SquareSet};
use crate::kernel::{Kernel, accelerate};
use crate::score::Discs;

// The terms of a move's cost, tuned for the fewest nodes on self-play endgames.
const REPLY_COST: u16 = 8;
const X_SQUARE_COST: u8 = 4;
const EVEN_QUADRANT_COST: u8 = 3;
const CORNER_GAIN: u8 = 4;
/// A mover who is far behind needs only a few stable discs. So a corner gains this much besides, and
/// each square of the edges that is not safely the mover's costs this much.
const FAR_BEHIND_CORNER_GAIN: u8 = 8;
const FAR_BEHIND_EDGE_COST: u16 = 4;
const EDGE_SQUARES: u16 = 28;

/// With fewer empty squares, sorting the moves costs more than it saves.
const FEWEST_EMPTIES: u32 = 6;
/// No board of this stage has more moves.
const MOST_MOVES: usize = 16;

/// The number of `moves`, with corners counting twice.
#[inline(always)]
pub(in crate::search) fn weighted_mobility(moves: SquareSet) -> i32 {
    (moves.len() + (moves & SquareSet::CORNERS).len()) as i32
}

/// Hands out the cheapest child that is left. Most nodes need only the first, so nothing is sorted.
struct Queue {
    /// Each with its moves.
    children: ArrayVec<(Board, SquareSet), MOST_MOVES>,
    /// A child's cost, with its place in the low bits.
    keys: [u16; MOST_MOVES],
    /// The best score of the children that were left out, because the cache shows them to fail.
    best_known: Discs,
}

impl Queue {
    const TAKEN: u16 = u16::MAX;

    #[inline(always)]
    fn new() -> Self {
        Self { children: ArrayVec::new(), keys: [Self::TAKEN; MOST_MOVES], best_known: NO_SCORE }
    }

    /// Returns the child's key.
    #[inline(always)]
    fn push(&mut self, child: (Board, SquareSet), cost: u16) -> u16 {
        let place = self.children.len();
        let key = cost * MOST_MOVES as u16 + place as u16;
        self.keys[place] = key;
        self.children.push(child);
        key
    }

    #[inline(always)]
    fn take(&mut self, key: u16) -> (Board, SquareSet) {
        let place = usize::from(key) % MOST_MOVES;
        self.keys[place] = Self::TAKEN;
        self.children[place]
    }

    #[inline(always)]
    fn cheapest(&self) -> u16 {
        let mut cheapest = Self::TAKEN;
        for place in 0..MOST_MOVES {
            cheapest = cheapest.min(self.keys[place]);
        }
        cheapest
    }
}

impl<K: Kernel> Solver<'_, K> {
    /// For a board with six or more empty squares, whose mover has `moves`. The caller has asked the cache.
    #[inline(always)]
    pub(super) fn test_sorted(
        &mut self,
        board: Board,
        moves: SquareSet,
        threshold: Threshold,
    ) -> Discs {
        if board.empties().len() > FEWEST_EMPTIES {
            accelerate!(self.kernel, move || self.test_stage::<false>(board, moves, threshold))
        } else {
            self.test_six(board, moves, threshold)
        }
    }

    #[inline(always)]
    fn test_six(&mut self, board: Board, moves: SquareSet, threshold: Threshold) -> Discs {
        accelerate!(self.kernel, move || self.test_stage::<true>(board, moves, threshold))
    }

    /// The `LAST` stage has children that do not sort their moves.
    #[inline(always)]
    fn test_stage<const LAST: bool>(
        &mut self,
        board: Board,
        moves: SquareSet,
        threshold: Threshold,
    ) -> Discs {
        if moves.is_empty() {
            return self.test_pass(board, threshold);
        }
        let empties = if LAST { FEWEST_EMPTIES } else { board.empties().len() };
        if let Some(score) = self.stability_cut(board, empties, threshold) {
            return score;
        }
        let mut queue = Queue::new();
        let first = if threshold.is_far_behind() {
            self.make_children::<true>(board, moves, threshold, &mut queue)
        } else {
            self.make_children::<false>(board, moves, threshold, &mut queue)
        };
        match first {
            Err(refutation) => refutation,
            Ok(first) => {
                let score = self.try_children::<LAST>(&mut queue, first, threshold);
                self.cache.store(board, empties, threshold, score);
                score
            }
        }
    }

    /// Returns the key of the cheapest child. It breaks off with the score of one that the cache
    /// already shows to be good enough, which is an enhanced transposition cutoff.
    #[inline(always)]
    fn make_children<const BY_EDGES: bool>(
        &mut self,
        board: Board,
        moves: SquareSet,
        threshold: Threshold,
        queue: &mut Queue,
    ) -> Result<u16, Discs> {
        let costs =
            &SQUARE_COSTS[usize::from(threshold.is_far_behind())][parities(board.empties())];
        let (empties, mut cheapest) = (board.empties().len(), Queue::TAKEN);
        for square in moves {
            let (child, replies) = board.play_and_look(self.kernel, square);
            if let Some(reply) = self.cache.probe(child, empties - 1, -threshold) {
                self.nodes += 1;
                if threshold.is_beaten_by(-reply) {
                    self.nodes += queue.children.len() as u64;
                    return Err(-reply);
                }
                queue.best_known = queue.best_known.max(-reply);
                continue;
            }
            let mut cost =
                REPLY_COST * weighted_mobility(replies) as u16 + u16::from(costs[square.index()]);
            if BY_EDGES {
                let stable = self.stability.on_edges_of_opponent(child).len() as u16;
                cost += FAR_BEHIND_EDGE_COST * (EDGE_SQUARES - stable);
            }
            cheapest = cheapest.min(queue.push((child, replies), cost));
        }
        self.nodes += queue.children.len() as u64;
        Ok(cheapest)
    }

    #[inline(always)]
    fn try_children<const LAST: bool>(
        &mut self,
        queue: &mut Queue,
        mut key: u16,
        threshold: Threshold,
    ) -> Discs {
        let mut best = queue.best_known;
        while key != Queue::TAKEN {
            let (child, replies) = queue.take(key);
            let score = if LAST {
                let reply = self.test_five(child, replies, -threshold);
                self.cache.store(child, FEWEST_EMPTIES - 1, -threshold, reply);
                -reply
            } else {
                -self.test_sorted(child, replies, -threshold)
            };
            if threshold.is_beaten_by(score) {
                return score;
            }
            (best, key) = (best.max(score), queue.cheapest());
        }
        best
    }
}

/// For most nodes and for a mover who is far behind; then by the [`parities`] of the quadrants.
static SQUARE_COSTS: [[[u8; 64]; 16]; 2] =
    [square_costs(CORNER_GAIN), square_costs(CORNER_GAIN + FAR_BEHIND_CORNER_GAIN)];

const fn square_costs(corner_gain: u8) -> [[u8; 64]; 16] {
    /// Diagonally next to a corner, which they tend to give away.
    const X_SQUARES: SquareSet = SquareSet(0x0042_0000_0000_4200);
    let (mut costs, mut index) = ([[0; 64]; 16], 0);
    while index < 16 * 64 {
        let (odd, square) = (index / 64, Square::from_index(index % 64));
        let is_even = odd & parities(square.set()) == 0;
        costs[odd][square.index()] = X_SQUARE_COST * X_SQUARES.contains(square) as u8
            + corner_gain * !SquareSet::CORNERS.contains(square) as u8
            + EVEN_QUADRANT_COST * is_even as u8;
        index += 1;
    }
    costs
}

/// A bit for each quadrant that holds an odd number of `empties`. Whoever moves first in such a
/// region can hope to move last there too, and the last move's discs stay.
#[inline(always)]
const fn parities(empties: SquareSet) -> usize {
    const FIRST_SQUARES: u64 = 1 | 1 << 4 | 1 << 32 | 1 << 36;
    /// It carries those four bits to the top.
    const GATHER: u64 = 1 << 60 | 1 << 57 | 1 << 30 | 1 << 27;
    let pairs = empties.0 ^ empties.0 >> 1;
    let fours = pairs ^ pairs >> 2;
    let eights = fours ^ fours >> 8;
    (((eights ^ eights >> 16) & FIRST_SQUARES).wrapping_mul(GATHER) >> 60) as usize
}
