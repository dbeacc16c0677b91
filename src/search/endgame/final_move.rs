//! The last empty square, where the move is never played: only the number of its flips matters.
//!
//! Every other square holds a disc, so one player's discs tell the whole of a line. Each of the four
//! lines through the square is gathered into a byte, which looks up what *both* players
//! would flip on it. So a pass costs no second look.
//!
//! ```text
//!   . . X . . . . .
//!   . . . O . . . .     line     X O O * X O
//!   . . . . O . . .     bits     1 0 0 0 1 0
//!   . . . . . * . .
//!   . . . . . . X .     X would flip 2, and O would flip 1
//!   . . . . . . . O
//! ```

use std::hint::select_unpredictable;

use crate::board::{Board, Square};
use crate::kernel::geometry::{RAYS, STEPS};
use crate::score::Discs;

/// The mover's score when `square`, the only empty one, is filled by whoever can.
#[inline(always)]
pub(super) fn final_move_score(board: Board, square: Square) -> Discs {
    let mut both = 0;
    for line in &LINES[square.index()] {
        both += line.counts[usize::from(line.gather(board.mover.0))];
    }
    let [own, other] = both.to_le_bytes().map(i32::from);
    let lead = 2 * board.mover.len() as i32 - 63;
    // The mover gets the square by playing there, or by winning when neither can.
    let without_a_move = select_unpredictable(other > 0, -2 * other - 1, lead >> 31 | 1);
    Discs(lead + select_unpredictable(own > 0, 2 * own + 1, without_a_move))
}

/// One line through one square.
#[derive(Clone, Copy)]
struct Line {
    squares: u64,
    multiplier: u64,
    /// The part of [`COUNTS`] for this length and this place on the line.
    counts: &'static [u16; 256],
}

impl Line {
    /// The line's share of `discs` as the highest bits of a byte. The other bits mean nothing.
    ///
    /// The multiplier has one bit for each square, which moves it to its place at the top of the
    /// product. This is Gerd Isenberg's kindergarten multiplication.
    #[inline(always)]
    fn gather(&self, discs: u64) -> u8 {
        ((discs & self.squares).wrapping_mul(self.multiplier) >> 56) as u8
    }

    const fn through(square: usize, axis: usize) -> Self {
        let (up, down) = (RAYS[square].up[axis], RAYS[square].down[axis]);
        // Lines are read toward column h. Against that, h1-a8 would carry into its own product.
        let (step, before) = match STEPS[axis] {
            7 => (-7, up),
            step => (step as i32, down),
        };
        let (length, place) = ((up | down).count_ones() + 1, before.count_ones());
        let (first, shift) = (square as i32 - place as i32 * step, 64 - length);
        let (mut multiplier, mut nth) = (0, 0);
        while nth < length as i32 {
            multiplier |= 1 << (shift as i32 + nth - (first + nth * step));
            nth += 1;
        }
        let counts = &COUNTS[length as usize - 1][place as usize];
        Self { squares: up | down, multiplier, counts }
    }
}

static LINES: [[Line; 4]; 64] = {
    let (mut lines, mut index) = ([[Line::through(0, 0); 4]; 64], 0);
    while index < 64 * 4 {
        lines[index / 4][index % 4] = Line::through(index / 4, index % 4);
        index += 1;
    }
    lines
};

/// By the length of a line, the empty place on it, and the mover's discs: the mover's flips in the
/// low byte and the opponent's in the high one. One addition so sums both.
static COUNTS: [[[u16; 256]; 8]; 8] = {
    let (mut counts, mut index) = ([[[0; 256]; 8]; 8], 0);
    while index < 8 * 8 * 256 {
        let (length, place, byte) = (index / (8 * 256) + 1, index / 256 % 8, index % 256);
        let discs = byte >> (8 - length);
        counts[length as usize - 1][place as usize][byte as usize] =
            u16::from_le_bytes([flipped(discs, length, place), flipped(!discs, length, place)]);
        index += 1;
    }
    counts
};

/// On an otherwise full line, a move flips all that lies between it and the nearest of `discs`.
const fn flipped(discs: u32, length: u32, place: u32) -> u8 {
    let (above, below) = ((discs % (1 << length)) >> (place + 1), discs % (1 << place));
    let up = if above == 0 { 0 } else { above.trailing_zeros() };
    let down = if below == 0 { 0 } else { place - 1 - below.ilog2() };
    (up + down) as u8
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::board::SquareSet;
    use crate::kernel::Portable;

    fn played_out(board: Board, square: Square) -> Discs {
        let can_move = |board: Board| !board.flips(Portable, square).is_empty();
        match (can_move(board), can_move(board.pass())) {
            (true, _) => -board.play(Portable, square).final_score(),
            (false, true) => board.pass().play(Portable, square).final_score(),
            (false, false) => board.final_score(),
        }
    }

    #[test]
    fn every_filling_of_every_line_scores_as_if_it_were_played() {
        let mut rng = Pcg64Mcg::seed_from_u64(1);
        for square in Square::all() {
            for line in LINES[square.index()].map(|line| line.squares) {
                let subsets =
                    std::iter::successors(Some(line), |&set| Some(set.checked_sub(1)? & line));
                for own in subsets {
                    for elsewhere in [0, u64::MAX, rng.random()] {
                        let mover = SquareSet(own | elsewhere & !line) & !square.set();
                        let board = Board { mover, opponent: !(mover | square.set()) };
                        assert_eq!(
                            final_move_score(board, square),
                            played_out(board, square),
                            "{board:?}"
                        );
                    }
                }
            }
        }
    }
}
