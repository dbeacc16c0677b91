//! Remembers games or positions, however the board is turned.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use crate::board::{Game, Move, Symmetry};

pub(super) struct Seen {
    is_by_position: bool,
    /// Two hashes of 64 bits stand for each, so that a game takes 16 bytes and none is mistaken.
    hashers: [RandomState; 2],
    hashes: HashSet<[u64; 2]>,
}

impl Seen {
    pub(super) fn new(is_by_position: bool) -> Self {
        Self { is_by_position, hashers: Default::default(), hashes: HashSet::new() }
    }

    /// Notes `game`, and says whether one like it came before.
    pub(super) fn again(&mut self, game: &Game) -> bool {
        let (start, plies) = if self.is_by_position {
            (game.position(), &[][..])
        } else {
            (game.start(), game.plies())
        };
        let image = |symmetry: Symmetry| {
            let square = |&(_, choice): &(_, Move)| match choice {
                Move::Place(square) => Some(symmetry.square(square)),
                Move::Pass => None,
            };
            (symmetry.board(start.board()), plies.iter().filter_map(square).collect::<Vec<_>>())
        };
        let key = (Symmetry::all().map(image).min(), start.side_to_move());
        !self.hashes.insert(self.hashers.each_ref().map(|hasher| hasher.hash_one(&key)))
    }
}
