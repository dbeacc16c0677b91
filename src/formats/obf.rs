//! Board strings, and OBF, which adds the scores of moves: `BOARD X; G8:+18; H1:+12;`.

use super::{FormatError, Record};
use crate::board::{Game, Move, Position};
use crate::score::Discs;

/// The score with which some files mark the end of a list.
const NO_SCORE: i32 = -127;

/// What stands between the fields: OBF's semicolon, or what a spreadsheet made of it.
const SEPARATORS: [char; 3] = [';', ',', '\t'];

/// Whether `line` is meant as a board, even a damaged one: most of its start is cells.
pub(super) fn is_board(line: &str) -> bool {
    let (board, _) = split_board(line);
    let characters = || board.chars().filter(|character| !character.is_whitespace()).take(64);
    let cells = characters().filter(|&character| "XxOo-._*BbWw01".contains(character)).count();
    4 * cells > 3 * characters().count() && board.parse::<Move>().is_err()
}

pub(super) fn parse(line: &str) -> Result<Record, FormatError> {
    let (board, scores) = split_board(line);
    let position = parse_board(board)?;
    let fields = scores.split(SEPARATORS).map(bare);
    let mut known: Vec<(Move, Discs)> = Vec::new();
    for field in fields.filter(|field| !field.is_empty()) {
        let Some((choice, score)) = parse_score(field, position)? else { continue };
        if known.iter().any(|&(listed, _)| listed == choice) {
            return Err(FormatError::Other(format!("{choice} is listed twice")));
        }
        known.push((choice, score));
    }
    Ok(Record { known, ..Game::new(position).into() })
}

/// The board and the list of scores. A tab parts them only where a score follows it, as it may also
/// stand before the mover.
fn split_board(line: &str) -> (&str, &str) {
    let before_score = || line[..line.find(':')?].rfind(SEPARATORS);
    let (board, scores) = line.split_at(line.find(';').or_else(before_score).unwrap_or(line.len()));
    (bare(board), scores)
}

/// `field` without the spaces, separators and a spreadsheet's quotes around it.
pub(super) fn bare(field: &str) -> &str {
    field.trim_matches(|c: char| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c))
}

/// Takes what [`Position`] does, and also a mover in words and a board in digits.
fn parse_board(text: &str) -> Result<Position, FormatError> {
    let mut text = match text.rsplit_once(char::is_whitespace) {
        Some((cells, mover)) if mover.eq_ignore_ascii_case("black") => format!("{cells} X"),
        Some((cells, mover)) if mover.eq_ignore_ascii_case("white") => format!("{cells} O"),
        _ => text.to_owned(),
    };
    // Egaroucid has 0 for black and 1 for white. Beside letters a 0 is more likely a mistyped O,
    // and with no other sign for empty squares it may mean those.
    if text.contains(['-', '.']) && !text.contains(char::is_alphabetic) {
        text = text.replace('0', "X").replace('1', "O");
    }
    Ok(text.parse()?)
}

/// Reads `G8:+18`. A dummy entry gives nothing.
fn parse_score(field: &str, position: Position) -> Result<Option<(Move, Discs)>, FormatError> {
    let malformed = || FormatError::unexpected(field, "a move and its score, such as g8:+18");
    let (choice, score) = field.split_once(':').ok_or_else(malformed)?;
    let choice: Move = choice.trim().parse().map_err(|_| malformed())?;
    let score: i32 = score.trim().replace('\u{2212}', "-").parse().map_err(|_| malformed())?;
    if choice == Move::Pass && (score == NO_SCORE || position.is_over()) {
        return Ok(None);
    }
    if !(-64..=64).contains(&score) {
        return Err(FormatError::unexpected(field, "a score from -64 to +64"));
    }
    position.play(choice).map_err(|cause| FormatError::Other(format!("listed move {cause}")))?;
    Ok(Some((choice, Discs(score))))
}
