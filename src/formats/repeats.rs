//! Finds games and positions that repeat under symmetry.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use crate::board::{Game, Symmetry};

/// Remembers games in 16 bytes each. A position is a game without moves.
#[derive(Debug, Default)]
pub struct Repeats {
    /// Two hashes of 64 bits stand for each, so that none is mistaken for another.
    hashers: [RandomState; 2],
    hashes: HashSet<[u64; 2]>,
}

impl Repeats {
    /// Remembers `game`, and says whether it came before, however the board was rotated or mirrored.
    pub fn is_repeat(&mut self, game: &Game) -> bool {
        let mut positions = Vec::from_iter(game.positions());
        positions.dedup_by_key(|position| position.empties());
        let image = |by: Symmetry| Vec::from_iter(positions.iter().map(|it| by.board(it.board())));
        let key = (Symmetry::all().map(image).min(), game.start().side_to_move());
        !self.hashes.insert(self.hashers.each_ref().map(|hasher| hasher.hash_one(&key)))
    }
}
