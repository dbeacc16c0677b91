//! A game as books print it: eight rows, with the number of each move on its square.

use super::error::FormatError;
use super::record::Record;
use super::source::narrow;
use crate::board::{Game, Move, Square, TranscriptError};

const BARS: [char; 4] = ['|', '│', '┃', '║'];
const DELIMITERS: [char; 3] = [',', ';', '\t'];
/// Rows 4 and 5 have two squares fewer if the first four discs are left blank, and any row has two
/// more if its number stands on both sides.
const CELLS_IN_A_ROW: std::ops::RangeInclusive<usize> = 6..=10;

/// What stands on a square or beside a row, and the column of the text in which it ends.
type Cell = (String, usize);

/// None unless each is a move's number, or a sign or two for a disc or an empty square.
fn cells(line: &str) -> Option<Vec<Cell>> {
    const LONGEST_ROW: usize = 400;
    let line = narrow(Some(line).filter(|line| line.len() <= LONGEST_ROW)?).replace(BARS, "|");
    let split = |text: &str, at: &dyn Fn(char) -> bool| {
        let mut end = 0;
        Vec::from_iter(text.split(at).map(|cell| {
            end += cell.chars().count() + 1;
            (cell.trim().trim_matches('"').to_owned(), end - 2_usize.min(end))
        }))
    };
    // Between bars or delimiters a cell may be empty.
    let inside = line.trim_matches(' ');
    let inside = inside.strip_prefix('|').unwrap_or(inside);
    let inside = inside.strip_suffix('|').unwrap_or(inside);
    let mut cells = split(inside, &|c| c == '|' || DELIMITERS.contains(&c));
    if cells.len() < 8 {
        cells = split(&line, &|c| c.is_whitespace() || c == '|' || DELIMITERS.contains(&c));
        cells.retain(|(cell, _)| !cell.is_empty());
    }
    let is_cell = |(cell, _): &Cell| {
        let is_sign = !cell.contains(|c: char| c.is_ascii_digit()) && cell.chars().count() <= 2;
        is_sign || cell.len() <= 2 && cell.parse::<u8>().is_ok()
    };
    cells.iter().all(is_cell).then_some(cells)
}

fn number((cell, _): &Cell) -> Option<usize> {
    cell.parse().ok()
}

/// Whether `line` can be the row with this `index`, from 0.
pub(super) fn fits(line: &str, index: usize) -> bool {
    cells(line).is_some_and(|cells| {
        let is_labelled = cells.first().and_then(number) == Some(index + 1);
        CELLS_IN_A_ROW.contains(&cells.len()) || is_labelled && cells.len() <= *CELLS_IN_A_ROW.end()
    })
}

/// Whether `lines` hold numbers of moves, and are not a board with numbers beside its rows.
pub(super) fn is_game(lines: &[String]) -> bool {
    let rows: Option<Vec<_>> = lines.iter().map(|line| cells(line)).collect();
    let has_move = |(index, row): (usize, &Vec<Cell>)| {
        row.iter()
            .filter_map(number)
            .any(|number| number > 0 && number != index + 1 && number != 8 - index)
    };
    rows.is_some_and(|rows| rows.iter().enumerate().any(has_move))
}

/// Reads the rows in `lines`. Where empty squares are left blank, the `letters` above them tell
/// the columns.
pub(super) fn read(lines: &[String], letters: Option<&str>) -> Result<Record, FormatError> {
    let mut rows: Vec<_> = lines.iter().filter_map(|line| cells(line)).collect();
    if rows.len() != 8 {
        return Err(FormatError::unexpected(&lines[0], "8 rows of numbered moves from here on"));
    }
    let ends: [fn(usize) -> usize; 2] = [|_| 0, |length| length.saturating_sub(1)];
    for end in ends {
        let label = |row: &Vec<Cell>| row.get(end(row.len())).and_then(number);
        if rows.iter().map(label).eq((1..=8).map(Some)) {
            rows.iter_mut().for_each(|row| drop(row.remove(end(row.len()))));
        }
    }
    let mut moves = Vec::new();
    for (index, row) in (0..).zip(&rows) {
        let malformed =
            || FormatError::unexpected(&lines[usize::from(index)], "a row of 8 squares");
        for (place, cell) in (0..).zip(row) {
            let Some(number) = number(cell).filter(|&number| number > 0) else { continue };
            let column = match (row.len(), letters) {
                (8, _) => Some(place),
                (..8, Some(letters)) => column_under(letters, cell.1),
                (6, None) if matches!(index, 3 | 4) => {
                    Some(if place < 3 { place } else { place + 2 })
                }
                _ => None,
            };
            moves.push((
                number,
                column.and_then(|it| Square::new(it, index)).ok_or_else(malformed)?,
            ));
        }
    }
    moves.sort_by_key(|&(number, _)| number);
    replay(&moves).map(Record::from)
}

/// The column whose letter is nearest to the column `at` of the text.
fn column_under(letters: &str, at: usize) -> Option<u8> {
    let places = letters.chars().enumerate().filter(|(_, letter)| letter.is_alphabetic());
    (0..8).zip(places).min_by_key(|(_, (place, _))| place.abs_diff(at)).map(|(column, _)| column)
}

/// Most records give a pass no number, and some do.
fn replay(moves: &[(usize, Square)]) -> Result<Game, FormatError> {
    if let Some(&[(found, _), _]) = moves.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(FormatError::Misnumbered { expected: found + 1, found });
    }
    let (mut game, mut last) = (Game::default(), 0);
    for &(number, square) in moves {
        if number != last + 1 && !(number == last + 2 && game.position().must_pass()) {
            return Err(FormatError::Misnumbered { expected: last + 1, found: number });
        }
        let ply = game.plies().len() + 1;
        game.play(Move::Place(square)).map_err(|cause| TranscriptError::Illegal { ply, cause })?;
        last = number;
    }
    Ok(game)
}
