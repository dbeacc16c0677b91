//! Moves that name their colour. Some clients send passes and some never do, even after the end.

use crate::board::{Color, Game, Move, Position};
use crate::protocol::error::{CommandError, Result};

/// The moves of a game as the client counts them, so that `undo` takes back exactly one.
#[derive(Debug, Default)]
pub(super) struct History {
    /// The game's length in plies before each of them.
    lengths: Vec<usize>,
}

impl History {
    /// The history of a game that arrived whole. A pass counts with the move after it.
    pub(super) fn of(game: &Game) -> Self {
        let plies = game.plies();
        let follows_pass = |index: usize| index > 0 && plies[index - 1].1 == Move::Pass;
        Self { lengths: (0..plies.len()).filter(|&index| !follows_pass(index)).collect() }
    }

    pub(super) fn play(&mut self, game: &mut Game, color: Color, choice: Move) -> Result<()> {
        let (length, position) = (game.plies().len(), game.position());
        match turn_of(color, position)? {
            Some(turn) => {
                turn.play(choice)?;
                game.play(choice)?;
            }
            None if choice != Move::Pass => return Err(CommandError::MustPass(color)),
            None => {
                if position.side_to_move() == color && position.must_pass() {
                    game.play(Move::Pass)?;
                }
            }
        }
        self.lengths.push(length);
        Ok(())
    }

    pub(super) fn undo(&mut self, game: &mut Game) -> Result<()> {
        let count = self.lengths.len().checked_sub(1).ok_or(CommandError::Plain("cannot undo"))?;
        self.keep(game, count);
        Ok(())
    }

    /// Takes back all but the first `count` moves.
    pub(super) fn keep(&mut self, game: &mut Game, count: usize) {
        let Some(&length) = self.lengths.get(count) else { return };
        self.lengths.truncate(count);
        while game.plies().len() > length {
            game.undo();
        }
    }
}

/// The position in which `color` places a disc, after the other side's pass if that is forced.
/// None if `color` has nowhere to place one.
pub(super) fn turn_of(color: Color, position: Position) -> Result<Option<Position>> {
    let mover = position.side_to_move();
    let turn =
        if color == mover { position } else { Position::new(position.board().pass(), color) };
    if turn.playable().is_empty() {
        return Ok(None);
    }
    if color != mover && !position.must_pass() {
        return Err(CommandError::TurnOf(mover));
    }
    Ok(Some(turn))
}
