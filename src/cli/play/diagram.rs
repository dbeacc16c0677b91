//! A position drawn for people.

use std::cmp::Ordering;

use anstyle::{Ansi256Color, Style};

use crate::board::{Color, Position, Square};

const FELT: Ansi256Color = Ansi256Color(28);
const LAST_MOVE_FELT: Ansi256Color = Ansi256Color(136);
const BLACK: Ansi256Color = Ansi256Color(16);
const WHITE: Ansi256Color = Ansi256Color(231);
const LEGAL_MARK: Ansi256Color = Ansi256Color(226);
const EMPTY_MARK: Ansi256Color = Ansi256Color(71);

/// The board in ASCII with `*` on the legal moves, and under it the discs and the turn.
pub(crate) fn plain(position: Position) -> String {
    draw(position, ["Black (X)", "White (O)"], |square| match position.disc(square) {
        Some(color) => format!(" {} ", color.letter()),
        None if position.playable().contains(square) => " * ".into(),
        None => " . ".into(),
    })
}

/// Like [`plain`], but with discs on green felt, and `last_move` standing out.
pub(super) fn colored(position: Position, last_move: Option<Square>) -> String {
    draw(position, ["Black", "White"], |square| {
        let (mark, ink) = match position.disc(square) {
            Some(Color::Black) => ('●', BLACK),
            Some(Color::White) => ('●', WHITE),
            None if position.playable().contains(square) => ('*', LEGAL_MARK),
            None => ('·', EMPTY_MARK),
        };
        let felt = if last_move == Some(square) { LAST_MOVE_FELT } else { FELT };
        let style = Style::new().fg_color(Some(ink.into())).bg_color(Some(felt.into()));
        format!("{style} {mark} {style:#}")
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

fn draw(position: Position, names: [&str; 2], cell: impl Fn(Square) -> String) -> String {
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
