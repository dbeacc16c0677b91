//! A board on one line, and what may follow it: moves, or OBF's scores, `BOARD X; G8:+18; H1:+12;`.

use std::fmt::Write;

use super::error::FormatError;
use super::record::Record;
use super::transcript::count_squares;
use crate::board::{Color, Game, Move, ParsePositionError, Position, Square};
use crate::score::{Discs, Score};

/// The score with which some files mark the end of a list.
const NO_SCORE: i32 = -127;

/// What stands between the fields: OBF's semicolon, or what a spreadsheet made of it.
pub(super) const SEPARATORS: [char; 3] = [';', ',', '\t'];

pub(super) fn is_cell(character: char) -> bool {
    matches!(character, 'X' | 'x' | '*' | 'B' | 'b' | 'O' | 'o' | 'W' | 'w' | '-' | '.' | '_')
}

/// Whether `line` is meant as a board, even a damaged one: most of its start is cells.
pub(super) fn starts(line: &str) -> bool {
    let board = bare(without_brackets(line).split(';').next().unwrap_or_default());
    let (mut characters, mut cells) = (0, 0);
    for character in board.chars().filter(|character| !character.is_whitespace()).take(64) {
        characters += 1;
        cells += u32::from(is_cell(character) || character == '0' || character == '1');
    }
    4 * cells > 3 * characters && board.parse::<Move>().is_err()
}

/// Whether a row's worth of cells stands anywhere in `text`.
pub(super) fn has_cells(text: &str) -> bool {
    text.split(|character| !is_cell(character)).any(|run| run.len() >= 8)
}

/// `field` without the spaces, separators and a spreadsheet's quotes around it.
pub(super) fn bare(field: &str) -> &str {
    field.trim_matches(|c: char| c.is_whitespace() || "\"'`".contains(c) || SEPARATORS.contains(&c))
}

pub(super) fn read(line: &str) -> Result<Record, FormatError> {
    let line = in_letters(bare(without_brackets(line)));
    let (position, rest) = split_position(&line)?;
    let rest = rest.trim_start_matches([' ', '"']);
    // Edax's games have a semicolon before the moves. A lone move after OBF's `; ` lacks its score.
    let after = rest.strip_prefix(SEPARATORS).unwrap_or_default();
    let is_one_field = !bare(after).contains([';', ':'])
        && bare(after).get(..2).is_some_and(|it| it.parse::<Move>().is_ok());
    let is_attached =
        rest.starts_with(';') && after.parse::<Move>().is_ok() && !after.starts_with(' ');
    let is_moves = is_one_field && (count_squares(after) > 1 || is_attached);
    let rest = if is_moves { bare(after) } else { rest };
    if rest.starts_with(SEPARATORS) || rest.contains(':') {
        let known = read_scores(rest.split(SEPARATORS), position)?;
        return Ok(Record { known, ..Game::new(position).into() });
    }
    Ok(Game::new(position).followed_by(rest.strip_prefix("moves").unwrap_or(rest))?.into())
}

/// The inside of GGS's `[8 CELLS MOVER]`, or else all of `line`.
fn without_brackets(line: &str) -> &str {
    let inside = line.trim_start_matches("BO").trim_start_matches('[').strip_prefix("8 ");
    inside.map_or(line, |inside| inside.trim_end().trim_end_matches(']'))
}

/// Egaroucid has 0 for black and 1 for white. Beside letters a 0 is more likely a mistyped O, and
/// with no other sign for empty squares it may mean those.
fn in_letters(line: &str) -> String {
    let length = line.find(|c: char| !"01-.".contains(c) && !c.is_whitespace());
    let (board, rest) = line.split_at(length.unwrap_or(line.len()));
    if board.len() < 64 || !board.contains(['-', '.']) {
        return line.to_owned();
    }
    board.replace('0', "X").replace('1', "O") + rest
}

fn split_position(text: &str) -> Result<(Position, &str), ParsePositionError> {
    let mut marks = text.char_indices().filter(|(_, character)| !character.is_whitespace());
    let end = marks.by_ref().enumerate().find(|&(count, (_, mark))| count == 64 || !is_cell(mark));
    let Some((count, (end, next))) = end else { return Ok((text.parse()?, "")) };
    let (cells, rest) = text.split_at(end);

    let touches =
        !cells.ends_with(char::is_whitespace) && !bare(&rest[..next.len_utf8()]).is_empty();
    if count < 64 && touches {
        return Err(ParsePositionError::BadCell(next));
    }
    let after_extra = if touches { rest.trim_start_matches(is_cell) } else { rest };
    let extra = rest.len() - after_extra.len();
    match split_mover(rest).filter(|_| extra == 0 || split_mover(after_extra).is_none()) {
        Some((mover, rest)) => Ok((format!("{cells} {}", mover.letter()).parse()?, rest)),
        None if extra > 0 => Err(ParsePositionError::CellCount(64 + extra)),
        // This tells a missing mover from a missing cell.
        None => Ok((cells.parse()?, rest)),
    }
}

/// Reads `X`, `white` or `Black to move` at the start of `text`, and returns it with the rest.
pub(super) fn split_mover(text: &str) -> Option<(Color, &str)> {
    const NAMES: [(Color, &[&str]); 2] =
        [(Color::Black, &["black", "x", "*", "b"]), (Color::White, &["white", "o", "w"])];
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || ";,\"".contains(c));
    let (mover, rest) = NAMES.iter().find_map(|(color, names)| {
        Some((*color, names.iter().find_map(|name| strip_word(text, name))?))
    })?;
    let rest = TURN_PHRASES.iter().find_map(|phrase| strip_word(rest, phrase)).unwrap_or(rest);
    let is_move = rest.as_bytes().get(..2).and_then(Square::from_name).is_some();
    let ends_word = !rest.starts_with(|c: char| c.is_alphanumeric() || is_cell(c) && c != '.');
    (is_move || ends_word).then_some((mover, rest))
}

/// What follows a side's name to say that it is the mover.
pub(super) const TURN_PHRASES: [&str; 4] = [" to move", " to play", "'s turn", " must pass"];

/// The mover, if `line` says nothing else.
pub(super) fn lone_mover(line: &str) -> Option<Color> {
    let (mover, rest) = split_mover(line)?;
    bare(rest).trim_end_matches(['.', ']']).is_empty().then_some(mover)
}

fn strip_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then_some(rest)
}

/// Reads fields such as `G8:+18`.
pub(super) fn read_scores<'a>(
    fields: impl Iterator<Item = &'a str>,
    position: Position,
) -> Result<Vec<(Move, Score)>, FormatError> {
    let mut known: Vec<(Move, Score)> = Vec::new();
    for field in fields.map(bare).filter(|field| !field.is_empty()) {
        let Some((choice, score)) = read_score(field, position)? else { continue };
        if known.iter().any(|&(listed, _)| listed == choice) {
            return Err(FormatError::ListedTwice(choice));
        }
        known.push((choice, score));
    }
    Ok(known)
}

/// A dummy entry gives nothing.
fn read_score(field: &str, position: Position) -> Result<Option<(Move, Score)>, FormatError> {
    let malformed = || FormatError::unexpected(field, "a move and its score, such as g8:+18");
    let (choice, score) = field.split_once(':').ok_or_else(malformed)?;
    let choice: Move = choice.trim().parse().map_err(|_| malformed())?;
    let score: i32 = score.trim().parse().map_err(|_| malformed())?;
    if choice == Move::Pass && (score == NO_SCORE || position.is_over()) {
        return Ok(None);
    }
    if !(-64..=64).contains(&score) {
        return Err(FormatError::unexpected(field, "a score from -64 to +64"));
    }
    position.play(choice).map_err(FormatError::ListedMove)?;
    Ok(Some((choice, Score::exact(Discs(score)))))
}

pub(super) fn write_obf(record: &Record) -> String {
    let mut text = format!("{};", record.game.position());
    for (choice, score) in &record.known {
        let choice = if *choice == Move::Pass { "PS".into() } else { choice.to_string() };
        let _ = write!(text, " {}:{:+.0};", choice.to_uppercase(), score.discs());
    }
    text
}
