//! Positions that tests share.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Position;

/// After these moves Black must pass, and White then has 13 moves.
pub(crate) const BEFORE_PASS: &str =
    "f5d6c5f4d3e3f2c6g5b5a5b4b3c4c3a6a7a3f3e6c7b6d7d8b8e7f7e8c8a8a4f8a2b7";

/// Black must pass, and loses by 48.
pub(crate) const FORCED_PASS: &str =
    "OOOXXXXOOOOOOOOOOOOOOXOXOOOOXOXXOOOOXX-XOOOOOXX-OOXXXOXXOOOOOOOO X";

/// An endless, seeded run of unfinished positions with `empties` empty squares, from random play.
pub(crate) fn random_positions(seed: u64, empties: u32) -> impl Iterator<Item = Position> {
    let mut rng = Pcg64Mcg::seed_from_u64(seed);
    let one_game = move || {
        let mut position = Position::START;
        while position.empties() > empties && !position.is_over() {
            let moves = position.legal_moves();
            position = position.play(moves[rng.random_range(0..moves.len())]).unwrap();
        }
        position
    };
    std::iter::repeat_with(one_game).filter(|position| !position.is_over())
}
