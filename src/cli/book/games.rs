//! What people played in some positions, and how they fared.

use std::collections::HashMap;

use serde::Serialize;

use crate::board::{Board, Color, Move, Position, Symmetry};
use crate::book::orientation;
use crate::formats::{GameResult, Record};

/// The games with one move, and their results for its player. Some may have no result.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Tally {
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Tally {
    fn add(&mut self, mover: Color, result: Option<GameResult>) {
        self.games += 1;
        match result.map(GameResult::winner) {
            Some(Some(winner)) if winner == mover => self.wins += 1,
            Some(Some(_)) => self.losses += 1,
            Some(None) => self.draws += 1,
            None => {}
        }
    }
}

/// Boards and moves are turned to one image, so a game counts in any orientation.
pub(super) struct Tallies(HashMap<Board, HashMap<Move, Tally>>);

impl Tallies {
    /// Only these `positions` are counted, so that any number of games fits in memory.
    pub(super) fn of(positions: impl Iterator<Item = Position>) -> Self {
        Self(positions.map(|position| (key(position), HashMap::new())).collect())
    }

    pub(super) fn count(&mut self, record: &Record) {
        // Nobody chose the moves of an opening that was drawn by lot.
        for &(position, choice) in record.game.plies().iter().skip(record.given) {
            if let Some(moves) = self.0.get_mut(&key(position)) {
                let tally = moves.entry(turned(position, choice)).or_default();
                tally.add(position.side_to_move(), record.result);
            }
        }
    }

    pub(super) fn get(&self, position: Position, choice: Move) -> Tally {
        self.0[&key(position)].get(&turned(position, choice)).copied().unwrap_or_default()
    }
}

fn key(position: Position) -> Board {
    Symmetry::canonical(position.board())
}

fn turned(position: Position, choice: Move) -> Move {
    match choice {
        Move::Place(square) => Move::Place(orientation(position.board()).square(square)),
        Move::Pass => Move::Pass,
    }
}
