//! The result of a game, and the answers by which GoGui learns the rules.

use crate::board::{Color, Move, Position, Square};
use crate::formats::diagram;
use crate::protocol::error::{CommandError, Result};

pub(super) fn final_score(position: Position) -> Result<String> {
    if !position.is_over() {
        return Err(CommandError::Plain("cannot score: the game is not over"));
    }
    Ok(match position.final_score(Color::Black).0 {
        0 => "0".into(),
        lead @ 1.. => format!("B+{lead}"),
        lead => format!("W+{}", -lead),
    })
}

pub(super) fn result(position: Position) -> String {
    if position.is_over() { diagram::result(position) } else { "The game is not over.".into() }
}

/// GoGui matches squares in upper case, and `pass` in lower.
pub(super) fn legal_moves(position: Position) -> String {
    let spelled = |choice: &Move| match choice {
        Move::Place(square) => square.to_string().to_uppercase(),
        Move::Pass => choice.to_string(),
    };
    position.legal_moves().iter().map(spelled).collect::<Vec<_>>().join(" ")
}

/// Bare cells with row 8 first, as on a Go board.
pub(super) fn board(position: Position) -> String {
    let cell = |square| position.disc(square).map_or('.', Color::letter);
    let cells: Vec<char> = Square::all().map(cell).collect();
    cells.rchunks(8).map(String::from_iter).collect::<Vec<_>>().join("\n")
}
