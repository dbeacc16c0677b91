//! The opening moves that the players did not choose, in games that do not say so themselves.

use std::collections::HashSet;

use crate::board::{Board, Game, Position, Symmetry};

/// Openings that are drawn by lot, such as the XOT list. Collect it from the positions they end in.
#[derive(Clone, Debug, Default)]
pub struct GivenOpenings(HashSet<Board>);

impl GivenOpenings {
    /// The plies of `game` up to the end of one of them, however the board is turned.
    pub fn plies_in(&self, game: &Game) -> Option<usize> {
        let positions = game.plies().iter().map(|&(position, _)| position).chain([game.position()]);
        let listed = positions.enumerate().filter(|&(_, position)| self.0.contains(&key(position)));
        listed.last().map(|(plies, _)| plies)
    }
}

impl FromIterator<Position> for GivenOpenings {
    fn from_iter<I: IntoIterator<Item = Position>>(ends: I) -> Self {
        Self(ends.into_iter().map(key).collect())
    }
}

fn key(position: Position) -> Board {
    Symmetry::canonical(position.board())
}
