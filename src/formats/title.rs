//! Tells a title from a damaged record. In doubt it is a record, so that the damage is reported.

use super::{board, message, transcript};

/// Whether `line` reads like a heading: it starts with a capital, has a real word, and has nothing
/// that looks like a piece of a board, a run of moves or a tag.
pub(super) fn is_prose(line: &str) -> bool {
    let first_letter = line.chars().find(|character| character.is_alphabetic());
    let words = || line.split(|character: char| !character.is_alphanumeric());
    let is_real = |word: &str| word.chars().count() > 2 && word.chars().all(char::is_alphabetic);

    first_letter.is_some_and(|letter| !letter.is_lowercase())
        && !(transcript::starts(line) || transcript::count_squares(line) > 1)
        && !matches!(message::split_label(line), Some((None, moves)) if transcript::starts(moves))
        && words().any(is_real)
        && !(board::has_cells(line) || board::starts(line))
        && !line.contains(|character: char| "[]".contains(character) || character < '\t')
}

/// Whether `line` is a rule of one sign, and not an empty board.
pub(super) fn is_underline(line: &str) -> bool {
    ['=', '-', '~'].iter().any(|&sign| line.chars().all(|character| character == sign))
        && line.len() != 64
}

/// Whether `line` is a number, with which Zebra's list of openings counts its lines.
pub(super) fn is_count(line: &str) -> bool {
    line.len() < 8 && line.parse::<u32>().is_ok()
}
