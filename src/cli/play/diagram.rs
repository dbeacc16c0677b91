//! A position drawn in colour.

use anstyle::{Ansi256Color, Style};

use crate::formats::diagram::draw;
use crate::{Color, Move, Position, Square};

const FELT: Ansi256Color = Ansi256Color(28);
const LAST_MOVE_FELT: Ansi256Color = Ansi256Color(136);
const BLACK: Ansi256Color = Ansi256Color(16);
const WHITE: Ansi256Color = Ansi256Color(231);
const LEGAL_MARK: Ansi256Color = Ansi256Color(226);
const EMPTY_MARK: Ansi256Color = Ansi256Color(71);

/// Discs on green felt, with `last_move` standing out.
pub(super) fn colored(position: Position, last_move: Option<Square>) -> String {
    draw(position, ["Black", "White"], |square| {
        let (mark, ink) = match position.disc(square) {
            Some(Color::Black) => ('●', BLACK),
            Some(Color::White) => ('●', WHITE),
            None if position.play(Move::Place(square)).is_ok() => ('*', LEGAL_MARK),
            None => ('·', EMPTY_MARK),
        };
        let felt = if last_move == Some(square) { LAST_MOVE_FELT } else { FELT };
        let style = Style::new().fg_color(Some(ink.into())).bg_color(Some(felt.into()));
        format!("{style} {mark} {style:#}")
    })
}
