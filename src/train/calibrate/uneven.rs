//! Positions that self-play rarely reaches and people often do: one side far ahead, or nearly
//! without discs. The evaluation errs more there, and ranges have to know it.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::board::{Board, Color, Position};
use crate::kernel::Portable;
use crate::train::games::next_board;

/// A position with few discs is the barest of up to this many.
const GAMES_FOR_FEW_DISCS: usize = 100;

/// Their errors vary so much that it takes more of them.
const PER_STAGE: usize = 2;

/// Some positions for each of `stages` of empty squares. About half of them have few discs on one side.
pub(super) fn positions(stages: impl Iterator<Item = u32>) -> impl Iterator<Item = Position> {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    stages.flat_map(|empties| [empties; PER_STAGE]).filter_map(move |empties| {
        let games = if rng.random() { rng.random_range(1..=GAMES_FOR_FEW_DISCS) } else { 1 };
        let boards = (0..games).filter_map(|_| careless_game(empties, &mut rng));
        let board = boards.min_by_key(|board| board.mover.len().min(board.opponent.len()))?;
        Some(Position::new(board, Color::Black))
    })
}

/// Random moves, of which one side replaces some by the move that flips the most.
fn careless_game(empties: u32, rng: &mut Pcg64Mcg) -> Option<Board> {
    let (greed, greedy_parity) = (rng.random::<f64>(), rng.random_range(0..2));
    let mut board = Board::START;
    loop {
        let (moves, left) = (board.moves(Portable), board.empties().len());
        let mut square = moves.nth(rng.random_range(0..moves.len().max(1)))?;
        if left <= empties {
            return Some(board);
        }
        if left % 2 == greedy_parity && rng.random_bool(greed) {
            square = moves.into_iter().min_by_key(|&it| board.play(Portable, it).mover.len())?;
        }
        board = next_board(board, square);
    }
}
