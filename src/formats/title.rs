//! Tells a title from a damaged record. In doubt it is a record, so that the damage is reported.

use super::{obf, pgn};

/// Whether `line` reads like a heading: it starts with a capital, has a real word, and has nothing
/// that looks like a piece of a board, a run of moves or a tag.
pub(super) fn is_prose(line: &str) -> bool {
    let first_letter = line.chars().find(|character| character.is_alphabetic());
    let words = || line.split(|character: char| !character.is_alphanumeric());
    let is_real = |word: &str| word.chars().count() > 2 && word.chars().all(char::is_alphabetic);
    let has_cells = line.split_whitespace().any(|word| word.len() >= 8 && obf::is_board(word));

    first_letter.is_some_and(|letter| !letter.is_lowercase())
        && words().any(is_real)
        && !(has_cells || obf::is_board(line))
        && !(pgn::starts_with_move(line) || pgn::count_squares(line) > 1)
        && !line.contains(|character: char| "[]".contains(character) || character < '\t')
}

/// Whether `line` is a rule of one sign, and not an empty board.
pub(super) fn is_underline(line: &str) -> bool {
    let line = line.trim();
    ['=', '-', '~'].iter().any(|&sign| line.chars().all(|character| character == sign))
        && line.len() != 64
}
