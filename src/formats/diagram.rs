//! A position drawn for people.

use std::cmp::Ordering;

use crate::board::{Color, Position, Square};

/// The board in ASCII with `*` on the legal moves, and under it the discs and the turn.
pub fn plain(position: Position) -> String {
    draw(position, ["Black (X)", "White (O)"], |square| match position.disc(square) {
        Some(color) => format!(" {} ", color.letter()),
        None if position.playable().contains(square) => " * ".into(),
        None => " . ".into(),
    })
}

/// Who has won a finished game, and by how much.
pub(crate) fn result(position: Position) -> String {
    let lead = position.final_score(Color::Black).0;
    match lead.cmp(&0) {
        Ordering::Greater => format!("Black wins by {lead}."),
        Ordering::Less => format!("White wins by {}.", -lead),
        Ordering::Equal => "The game is a draw.".into(),
    }
}

/// The board with `cell` in each square, and under it the discs of `names` and the turn.
pub fn draw(position: Position, names: [&str; 2], cell: impl Fn(Square) -> String) -> String {
    let cells: Vec<String> = Square::all().map(cell).collect();
    let rows = (1..).zip(cells.chunks(8)).map(|(number, row)| format!("{number} {}", row.concat()));
    let mut lines = vec!["   a  b  c  d  e  f  g  h".to_owned()];
    lines.extend(rows.map(|row| row.trim_end().to_owned()));
    lines.push(status(position, names));
    lines.join("\n")
}

fn status(position: Position, [blacks_name, whites_name]: [&str; 2]) -> String {
    let [black, white] = [Color::Black, Color::White].map(|color| position.discs(color).len());
    let mover = if position.side_to_move() == Color::Black { "Black" } else { "White" };
    let turn = if position.is_over() {
        result(position)
    } else if position.must_pass() {
        format!("{mover} must pass.")
    } else {
        format!("{mover} to move.")
    };
    format!("{blacks_name} {black}, {whites_name} {white}. {turn}")
}
