//! What people played in some positions, and how they fared.

use std::collections::HashMap;

use serde::Serialize;

use crate::board::{Board, Color, Move, Position, Symmetry};
use crate::book::orientation;
use crate::formats::{GameResult, Record};

/// The games with one move, and their results for its player. Some may have no result.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct MoveCount {
    /// All of them.
    pub games: u64,
    /// Those that it won.
    pub wins: u64,
    /// Those that were drawn.
    pub draws: u64,
    /// Those that it lost.
    pub losses: u64,
}

impl MoveCount {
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

/// The moves that some games have in some positions, in any orientation.
#[derive(Debug)]
pub struct MoveCounts(HashMap<Board, HashMap<Move, MoveCount>>);

impl MoveCounts {
    /// Only these `positions` are counted, so that any number of games fits in memory.
    pub fn of(positions: impl Iterator<Item = Position>) -> Self {
        let positions = positions.filter(|position| !position.is_over());
        Self(positions.map(|position| (key(position), HashMap::new())).collect())
    }

    /// Adds a game, but for the moves of an opening that was drawn by lot.
    pub fn count(&mut self, record: &Record) {
        for &(position, choice) in record.game.plies().iter().skip(record.given) {
            if let Some(moves) = self.0.get_mut(&key(position)) {
                let count = moves.entry(image_of(position, choice)).or_default();
                count.add(position.side_to_move(), record.result);
            }
        }
    }

    /// The games with `choice` in `position`.
    pub fn get(&self, position: Position, choice: Move) -> MoveCount {
        let moves = self.0.get(&key(position));
        moves.and_then(|moves| moves.get(&image_of(position, choice))).copied().unwrap_or_default()
    }
}

fn key(position: Position) -> Board {
    Symmetry::canonical(position.board())
}

fn image_of(position: Position, choice: Move) -> Move {
    match choice {
        Move::Place(square) => Move::Place(orientation(position.board()).square(square)),
        Move::Pass => Move::Pass,
    }
}
