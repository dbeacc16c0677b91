//! A game as apps share it: lines such as `Date: ...`, then `Move sequence: f5d6`, and perhaps
//! `One (B) 34:30 (W) Two`.

use super::fields::{Field, known};
use super::record::{Record, one_line};
use super::transcript;

/// A line that says something about the game that follows it.
pub(super) fn read_field(line: &str) -> Option<(Field, &str)> {
    let (label, value) = line.split_once([':', '：'])?;
    let (field, _) = Field::named(label)?;
    let is_game = matches!(field, Field::Start | Field::Board | Field::Mover | Field::Moves);
    (!is_game && transcript::count_squares(value) < 4).then_some((field, value))
}

/// Splits off the words before a colon. Unless they only announce a game, they are its name.
pub(super) fn split_label(line: &str) -> Option<(Option<&str>, &str)> {
    let (label, value) = line.split_once([':', '='])?;
    let is_label = label.starts_with(char::is_alphabetic) && transcript::count_squares(label) == 0;
    let announces = Field::named(label).is_some();
    is_label.then_some(((!announces).then_some(label.trim()), value.trim()))
}

/// Takes the names from `One (B) 34:30 (W) Two`. The discs are only those on the board.
pub(super) fn read_players(line: &str, record: &mut Record) -> Option<()> {
    let (black, rest) = line.rsplit_once("(B)")?;
    let (discs, white) = rest.split_once("(W)")?;
    discs.split(':').all(|count| count.trim().parse::<u8>().is_ok()).then(|| {
        [record.black.name, record.white.name] =
            [black, white].map(|name| known(name).map(one_line).unwrap_or_default());
    })
}
