//! The history heuristic, which orders moves before they are evaluated.

use crate::board::{Board, Square, SquareSet};
use crate::score::Estimate;
use crate::tunable::tunables;

tunables! {
    /// How much of a wrong guess each of its terms makes up for, in 64ths.
    SQUARE_RATE: i32 = 10, 2..=24;
    FLIPS_RATE: i32 = 14, 0..=20;
    NEIGHBOURS_RATE: i32 = 10, 0..=20;
}

/// The hashed tables have this many bits of index, and stay in L1.
const INDEX_BITS: u32 = 12;
/// Odd multipliers for hashing, one for each side.
const HASH_MULTIPLIERS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xc2a0_266b_a0a2_17f3];
/// The squares around b2, whose index is 9.
const AROUND_B2: u64 = 0x07_05_07;

/// What moves have lately gained over the evaluation before them, for each side.
///
/// Neighbouring nodes differ in a disc or two, so what was best in one is a good guess for the next.
/// The guess is a sum of three terms, learned by least mean squares: one for the move's square, one for
/// the discs that it flips, and one for its neighbours.
pub(super) struct History {
    by_square: [[i16; 64]; 2],
    by_flips: [i16; 1 << INDEX_BITS],
    by_neighbours: [i16; 1 << INDEX_BITS],
}

impl History {
    pub(super) fn new() -> Self {
        Self { by_square: [[0; _]; _], by_flips: [0; _], by_neighbours: [0; _] }
    }

    /// The best of `moves` by their squares alone, which needs none of them to be played.
    #[inline(always)]
    pub(super) fn best(&self, board: Board, moves: SquareSet) -> Square {
        let scores = &self.by_square[side(board)];
        let mut best = i32::MIN;
        for square in moves {
            best = best.max(i32::from(scores[square.index()]) << 6 | square.index() as i32);
        }
        Square::from_index(best as usize % 64)
    }

    /// The guess for the move on `square`, which leads from `board` to `child`.
    #[inline(always)]
    pub(super) fn gain(&mut self, board: Board, square: Square, child: Board) -> Estimate {
        sum(&self.terms(board, square, child))
    }

    #[inline(always)]
    pub(super) fn update(&mut self, board: Board, square: Square, child: Board, gain: Estimate) {
        let terms = self.terms(board, square, child);
        let error = (gain - sum(&terms)).0;
        let rates = [SQUARE_RATE.get(), FLIPS_RATE.get(), NEIGHBOURS_RATE.get()];
        for (term, rate) in terms.into_iter().zip(rates) {
            // A shift would round down, and over a long search the terms would drift apart.
            *term = term.saturating_add((error * rate / 64) as i16);
        }
    }

    #[inline(always)]
    fn terms(&mut self, board: Board, square: Square, child: Board) -> [&mut i16; 3] {
        let (side, index) = (side(board), square.index());
        let hash =
            |key: u64| (key.wrapping_mul(HASH_MULTIPLIERS[side]) >> (64 - INDEX_BITS)) as usize;
        // At an edge this takes in squares of the far side, which only makes the key finer.
        let around =
            |discs: SquareSet| discs.0.rotate_right(index as u32).rotate_left(9) & AROUND_B2;
        let neighbours = around(board.mover) | around(board.opponent) << 3 | (index as u64) << 24;
        [
            &mut self.by_square[side][index],
            &mut self.by_flips[hash((board.mover ^ child.opponent).0)],
            &mut self.by_neighbours[hash(neighbours)],
        ]
    }
}

/// A board has no colours, but short of a pass the sides take turns.
#[inline(always)]
fn side(board: Board) -> usize {
    board.empties().len() as usize % 2
}

#[inline(always)]
fn sum([square, flips, neighbours]: &[&mut i16; 3]) -> Estimate {
    Estimate(i32::from(**square) + i32::from(**flips) + i32::from(**neighbours))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::random_positions;
    use crate::kernel::Portable;

    #[test]
    fn moves_on_one_square_are_told_apart_by_their_surroundings() {
        let square = Square::from_index(25);
        let mut boards = random_positions(1, 30)
            .map(|position| position.board())
            .filter(|board| board.moves(Portable).contains(square));
        let cases = [6, -4].map(|discs| {
            let board = boards.next().unwrap();
            (board, board.play(Portable, square), Estimate::discs(discs))
        });
        let mut history = History::new();
        for &(board, child, gain) in cases.iter().cycle().take(100_000) {
            history.update(board, square, child, gain);
        }
        for (board, child, gain) in cases {
            assert!((history.gain(board, square, child) - gain).0.abs() < 10);
        }
    }
}
