//! How labels move, on average, between each stage of the game and its solved end.
//!
//! Hindsight reaches only a few moves back, or it would carry too much luck. So a slight lean toward
//! one colour on each move would add up over the game, and take many generations to unlearn. The
//! mean over all games has no luck in it, and is carried back the whole way at once.

use super::data::{GameRecord, Turn};
use crate::board::Board;
use crate::eval::margins::COUNTS;
use crate::score::Estimate;

/// Lopsided games drift in a way of their own, which matters little.
const CLOSE_GAME: Estimate = Estimate::discs(12);
/// Each stage starts with this many steps that moved nothing, so that a few games correct nothing.
const PRIOR_STEPS: f32 = 1000.0;

/// By empty squares: the mean of the final result less the label, for the mover, in discs.
pub(super) struct Drift([f32; COUNTS]);

impl Drift {
    pub(super) fn of(games: &[GameRecord]) -> Self {
        let mut steps = [(0.0, PRIOR_STEPS); COUNTS];
        for [turn, next] in games.iter().flat_map(|game| game.turns.array_windows()) {
            if let Some(step) = step(turn, next) {
                let (sum, count) = &mut steps[turn.board.empties().len() as usize];
                (*sum, *count) = (*sum + step.as_discs() as f32, *count + 1.0);
            }
        }
        let mut later = 0.0;
        Self(steps.map(|(sum, count)| {
            later = sum / count - later;
            later
        }))
    }

    /// In discs.
    pub(super) fn corrected(&self, board: Board, label: Estimate) -> f32 {
        label.as_discs() as f32 + self.0[board.empties().len() as usize]
    }
}

/// How far the mover's score moved over the search's own move, in a close game with no pass.
fn step(turn: &Turn, next: &Turn) -> Option<Estimate> {
    let (before, after) = (turn.label?, -next.label?);
    let passes = next.board.mover.contains(turn.square);
    (!turn.deviates && !passes && before.0.abs() < CLOSE_GAME.0).then(|| after - before)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::train::data::next_board;
    use crate::kernel::Portable;

    #[test]
    fn a_steady_lean_toward_one_colour_is_carried_back_to_the_first_move() {
        let mut next = Board::START;
        let turns = [3, -2, 1, 0].map(|discs| {
            let (board, square) = (next, next.moves(Portable).first());
            next = next_board(board, square);
            Turn { board, label: Some(Estimate::discs(discs)), square, deviates: false }
        });
        let drift = Drift::of(&vec![GameRecord { number: 1, turns: turns.into() }; 99_000]);
        for turn in turns {
            assert!(drift.corrected(turn.board, turn.label.unwrap()).abs() < 0.05);
        }
    }
}
