//! A board in eight rows, as NBoard copies it and as Edax, GGS and this program print it.

use super::board::{self, TURN_PHRASES};
use super::error::FormatError;
use super::record::Record;
use super::source::{Source, narrow};
use crate::board::{Color, Game, ParsePositionError};

struct Row {
    /// From 0, if the row has its number before it.
    index: Option<usize>,
    cells: String,
    /// What stands to the right of the cells.
    panel: String,
}

/// Whether `line` is the letters above a board, or its first row.
pub(super) fn starts(line: &str, source: &mut Source<'_>) -> bool {
    let is_row = |line: &str| read_row(line).is_some();
    is_letters(line) || is_row(line) && source.peek().is_some_and(|next| is_row(next) || fits(next))
}

pub(super) fn read(first: &str, source: &mut Source<'_>) -> Result<Record, FormatError> {
    let mut lines: Vec<String> = (!is_letters(first)).then(|| first.into()).into_iter().collect();
    while lines.len() < 8 {
        let Some(line) = source.take(|line| fits(line).then(|| line.to_owned())) else { break };
        lines.push(line);
    }
    let rows: Result<Vec<_>, _> = lines.iter().map(|line| read_row(line).ok_or(line)).collect();
    let beside = rows.as_ref().ok().and_then(|rows| {
        let after_last = board::lone_mover(&rows.last()?.panel);
        rows.iter().find_map(|row| mover_in(&row.panel)).or(after_last)
    });
    let mover = read_below(source, beside);

    let mut rows = rows.map_err(|line| FormatError::unexpected(line, "a row of 8 cells"))?;
    if rows.first().is_some_and(|row| row.index == Some(7)) {
        rows.reverse();
    }
    for (index, row) in rows.iter().enumerate() {
        if row.index.is_some_and(|label| label != index) {
            return Err(FormatError::unexpected(&lines[index], "the rows from 1 to 8"));
        }
        if index < 7 && board::lone_mover(&row.panel).is_some() && row.panel.len() == 1 {
            return Err(FormatError::unexpected(&lines[index], "a row of 8 cells"));
        }
    }
    let mut cells: String = rows.iter().map(|row| row.cells.as_str()).collect();
    if cells.len() != 64 {
        return Err(ParsePositionError::CellCount(cells.len()).into());
    }
    // Where X is black, a star marks a legal move.
    if cells.contains(['X', 'x']) {
        cells = cells.replace('*', "-");
    }
    let mover = mover.ok_or(ParsePositionError::NoMover)?;
    Ok(Game::new(format!("{cells} {}", mover.letter()).parse()?).into())
}

/// Takes the letters under the board and a line that names the mover, which is else `beside` it.
fn read_below(source: &mut Source<'_>, beside: Option<Color>) -> Option<Color> {
    source.take_at_hand(|line| is_letters(line).then_some(()));
    beside.or_else(|| {
        source.take(|line| {
            let is_sentence = !board::has_cells(line) && !fits(line);
            board::lone_mover(line).or_else(|| mover_in(line).filter(|_| is_sentence))
        })
    })
}

fn is_spacing(character: char) -> bool {
    character.is_whitespace() || "|,;\"".contains(character)
}

fn is_letters(line: &str) -> bool {
    let letters = line.chars().filter(|&c| !is_spacing(c)).map(|c| c.to_ascii_lowercase());
    letters.take(8).eq('a'..='h')
}

/// Whether `line` is meant as a row, even a damaged one.
fn fits(line: &str) -> bool {
    let marks = line.chars().filter(|&character| !is_spacing(character));
    let (length, cells) = (marks.clone().count(), marks.filter(|&c| board::is_cell(c)).count());
    read_row(line).is_some() || (6..=12).contains(&length) && 3 * cells >= 2 * length
}

fn read_row(line: &str) -> Option<Row> {
    let line = narrow(line);
    let line = line.trim_start_matches(is_spacing);
    let label = line.chars().next()?.to_digit(9).filter(|&number| number > 0);
    let mut rest = line[usize::from(label.is_some())..].chars();
    let cells: String = rest.by_ref().filter(|&c| !is_spacing(c)).take(8).collect();
    let panel = rest.as_str().trim_matches(is_spacing);

    let is_more_cells = panel.split(is_spacing).next().is_some_and(|word| {
        word.len() > 1 && word.chars().all(board::is_cell) || word.starts_with(['-', '.'])
    });
    let has_panel = label.is_some() && rest.as_str().starts_with(is_spacing) && !is_more_cells;
    let ends_well = panel.is_empty() || has_panel || board::lone_mover(panel).is_some();
    (cells.len() == 8 && cells.chars().all(board::is_cell) && ends_well).then(|| Row {
        index: label.map(|number| number as usize - 1),
        cells,
        panel: panel.to_owned(),
    })
}

/// The side that `text` says is to move, among whatever else it says.
fn mover_in(text: &str) -> Option<Color> {
    let text = text.to_ascii_lowercase();
    let (before, _) = TURN_PHRASES.iter().find_map(|phrase| text.split_once(phrase))?;
    board::lone_mover(before.split_whitespace().next_back()?)
}
