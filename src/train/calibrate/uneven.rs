//! Positions that self-play rarely reaches and people often do: one side far ahead, or nearly
//! without discs. The evaluation errs more there, and ranges have to know it.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::board::{Board, Color, Position};
use crate::kernel::Portable;
use crate::train::games::next_board;

/// A position with few discs is the barest of this many.
const GAMES_FOR_FEW_DISCS: usize = 20;
/// With fewer empty squares, hardly any game has one.
const FEWEST_EMPTIES: u32 = 12;

/// Their errors vary so much that it takes more of them.
const PER_STAGE: usize = 2;

/// Some positions for each of `stages` of empty squares. About half of them have few discs on one side.
pub(super) fn positions(stages: impl Iterator<Item = u32>) -> impl Iterator<Item = Position> {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let stages = stages.filter(|&empties| empties >= FEWEST_EMPTIES);
    stages.flat_map(|empties| [empties; PER_STAGE]).filter_map(move |empties| {
        let games = if rng.random() { GAMES_FOR_FEW_DISCS } else { 1 };
        let boards = (0..games).filter_map(|_| careless_game(empties, &mut rng));
        let board = boards.min_by_key(|board| board.mover.len().min(board.opponent.len()))?;
        Some(Position::new(board, Color::Black))
    })
}

/// Random moves, of which one side replaces some by the move that flips the most, and the other some
/// by the one that flips the fewest.
fn careless_game(empties: u32, rng: &mut Pcg64Mcg) -> Option<Board> {
    let (shares, greedy_parity) = (rng.random::<[f64; 2]>(), rng.random_range(0..2));
    let mut board = Board::START;
    loop {
        let (moves, left) = (board.moves(Portable), board.empties().len());
        let mut square = moves.nth(rng.random_range(0..moves.len().max(1)))?;
        if left <= empties {
            return Some(board);
        }
        let is_greedy = left % 2 == greedy_parity;
        if rng.random_bool(shares[usize::from(is_greedy)]) {
            let discs = |square| board.play(Portable, square).opponent.len() as i32;
            let sign = if is_greedy { 1 } else { -1 };
            square = moves.into_iter().max_by_key(|&square| sign * discs(square))?;
        }
        board = next_board(board, square);
    }
}
