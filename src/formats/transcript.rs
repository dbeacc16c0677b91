//! Moves on one line: with an opening's name after them, or in Logistello's `+d3-c3+b3: +04 10`.
//! Plain and numbered transcripts are PGN without tags.

use std::borrow::Cow;

use super::error::FormatError;
use super::note::Note;
use super::record::{Record, push_move};
use super::result::{GameResult, parse_margin};
use crate::board::{Color, Game, Move, Position, Square};

/// The word for a transcript with no moves yet.
pub(super) const START: &str = "startpos";

pub(super) fn starts_with_square(text: &str) -> bool {
    text.as_bytes().get(..2).and_then(Square::from_name).is_some()
}

/// Whether `text` starts as a transcript does.
pub(super) fn starts(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| !c.is_alphabetic());
    text.starts_with(START) || starts_with_square(text)
}

pub(super) fn count_squares(text: &str) -> usize {
    text.as_bytes().windows(2).filter_map(Square::from_name).count()
}

/// `line` without the bullet of a list or the sign of a quotation: `- `, `・`, `> [x] `, `a) `, `7 `.
pub(super) fn without_bullet(line: &str) -> &str {
    let is_bullet = |c: char| !c.is_alphanumeric() && !"([{".contains(c);
    let mut rest = line.trim_start_matches(is_bullet);
    rest = ["[ ]", "[x]"].iter().find_map(|it| rest.strip_prefix(it)).unwrap_or(rest).trim_start();
    let (word, after) = rest.split_once(' ').unwrap_or_default();
    let letters = word.strip_prefix('(').unwrap_or(word).strip_suffix([')', '.']);
    let is_letter = letters.is_some_and(|it| it.len() == 1 && it.starts_with(char::is_alphabetic));
    let is_roman =
        letters.is_some_and(|it| !it.is_empty() && it.chars().all(|c| "ivx".contains(c)));
    let number = word.trim_start_matches("No.").trim_start_matches('第').trim_end_matches('局');
    if is_letter || is_roman || number.parse::<u32>().is_ok() && number != "0000" {
        rest = after.trim_start_matches(is_bullet);
    }
    rest
}

/// `text` with PGN's `12.` for the other ways to number a move, such as `⑫`, `(12)` and `12:`, and
/// with spaces for the arrows and Japanese commas between moves.
pub(super) fn tidied(text: &str) -> Cow<'_, str> {
    /// The first of each run of circled numbers, its value, and the length of the run.
    const CIRCLED: [(char, u32, u32); 4] =
        [('①', 1, 20), ('㉑', 21, 15), ('㊱', 36, 15), ('❶', 1, 10)];
    if text.is_ascii() && !text.contains(['(', '[', ':', '>']) || text.contains('{') {
        return text.into();
    }
    let (mut tidy, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let circled = CIRCLED.iter().find_map(|&(start, value, count)| {
            u32::from(first).checked_sub(start.into()).filter(|&at| at < count).map(|at| value + at)
        });
        let written = split_number(rest).filter(|_| !tidy.ends_with(char::is_alphanumeric));
        let after = &rest[first.len_utf8()..];
        if let Some((number, after)) = circled.map(|number| (number, after)).or(written) {
            tidy += &format!(" {number}. ");
            rest = after;
        } else {
            let is_gap = "→⇒>、・".contains(first) && starts_with_square(after.trim_start());
            tidy.push(if is_gap { ' ' } else { first });
            rest = after;
        }
    }
    tidy.into()
}

/// Splits `(12)`, `[12]`, `12:` or `12、` from the square that it numbers.
fn split_number(text: &str) -> Option<(u32, &str)> {
    let digits = text.strip_prefix(['(', '[']).unwrap_or(text);
    let length = digits.bytes().take(6).take_while(u8::is_ascii_digit).count();
    let after =
        digits[length..].strip_prefix([')', ']', ':', '、']).filter(|_| length > 0)?.trim_start();
    Some((digits[..length].parse().ok()?, after)).filter(|_| starts_with_square(after))
}

/// Splits `F5d6C3   Tiger` into moves and name. A mistyped move must not pass for a name, so that
/// starts with a word and, unless it is set well apart, with a capital.
pub(super) fn split_name(line: &str) -> Option<(&str, &str)> {
    let mut rest = line;
    while let Some(next) =
        Some(rest.strip_prefix(' ').unwrap_or(rest)).filter(|next| starts_with_square(next))
    {
        rest = &next[2..];
    }
    let moves = &line[..line.len() - rest.len()];
    let name = rest.trim_start_matches(|c: char| c.is_whitespace() || ",;:=-|\"".contains(c));
    let gap = &rest[..rest.len() - name.len()];

    let word = name.split(|c: char| !c.is_alphanumeric()).next()?;
    let is_word = !word.is_empty() && word.chars().all(char::is_alphabetic);
    let is_long_enough = name.len() > 2 || gap.len() > 1;
    let stands_out = gap != " " || moves.len() > 2 && !name.starts_with(char::is_lowercase);
    let is_name = is_word && is_long_enough && word.parse::<Move>().is_err() && stands_out;
    (!moves.is_empty() && !gap.is_empty() && is_name && count_squares(name) < 2)
        .then_some((moves, name))
}

pub(super) fn is_logistello(line: &str) -> bool {
    line.strip_prefix('+').is_some_and(starts_with_square)
}

/// Each move has the sign of its side. Black's margin follows, and a flag that means nothing here.
pub(super) fn read_logistello(line: &str) -> Result<Record, FormatError> {
    let (moves, ending) = line.split_once(':').unwrap_or((line, ""));
    let mut record = Record::default();
    for (sign, choice) in moves.matches(['+', '-']).zip(moves.split(['+', '-']).skip(1)) {
        let side = if sign == "+" { Color::Black } else { Color::White };
        record.play_as(side, choice.trim().parse(), Note::default())?;
    }
    if let Some(margin) = ending.split([' ', '\t', ',', ';']).find(|word| !word.is_empty()) {
        let malformed = || FormatError::unexpected(margin, "Black's margin, such as +04");
        record.result = Some(GameResult::by_margin(parse_margin(margin).ok_or_else(malformed)?));
    }
    Ok(record)
}

/// The moves without passes, but for a last one, which no later move implies.
pub(super) fn moves(game: &Game) -> String {
    let plies = game.plies();
    let mut text = String::with_capacity(2 * plies.len());
    for (ply, &(_, choice)) in (1..).zip(plies) {
        push_move(&mut text, choice, if ply == plies.len() { "pa" } else { "" });
    }
    text
}

pub(super) fn write(record: &Record) -> String {
    match (record.game.start(), moves(&record.game)) {
        (Position::START, moves) if moves.is_empty() => START.to_owned(),
        (Position::START, moves) => moves,
        (start, moves) => format!("{start} {moves}").trim_end().to_owned(),
    }
}
