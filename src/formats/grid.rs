//! A board in eight rows, as NBoard copies it and as Edax, GGS and this program print it. The rows
//! may also hold a [numbered] game.

use super::board::{self, TURN_PHRASES};
use super::error::FormatError;
use super::numbered;
use super::record::Record;
use super::source::{Source, narrow};
use super::title;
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
    let is_first = is_row(line) || numbered::fits(line, 0) && !title::is_count(line.trim());
    let is_second = |next: &str| fits(next) || is_rule(next) || numbered::fits(next, 1);
    is_letters(line) || (is_first || is_rule(line)) && source.peek().is_some_and(is_second)
}

pub(super) fn read(first: &str, source: &mut Source<'_>) -> Result<Record, FormatError> {
    let (mut letters, mut lines) = (None, Vec::new());
    let (mut next, mut last_line, mut spacing) = (Some(first.to_owned()), source.number(), 1);
    while let Some(line) = next.take() {
        (last_line, spacing) = (source.number(), source.number() - last_line);
        if is_letters(&line) {
            letters = Some(line);
        } else if !is_rule(&line) {
            lines.push(line);
        }
        let count = lines.len();
        let belongs = |line: &str| {
            let is_heading = count == 0 && letters.is_none() && is_letters(line);
            is_heading
                || is_rule(line)
                || fits(line)
                || numbered::fits(line, count) && !is_letters(line)
        };
        if count < 8 {
            next = source.take(|line| belongs(line).then(|| line.to_owned()));
        }
    }
    // The frame's lower edge, and the letters again. If they stand apart, they head the next board.
    for is_frame in [is_rule, is_letters, is_rule] {
        if source.peek().is_some_and(is_frame) && source.number() <= last_line + spacing {
            last_line = source.number();
            source.next();
        }
    }
    if numbered::is_game(&lines) {
        return numbered::read(&lines, letters.as_deref());
    }
    let rows: Result<Vec<_>, _> = lines.iter().map(|line| read_row(line).ok_or(line)).collect();
    let beside = rows.as_ref().ok().and_then(|rows| {
        let after_last = board::lone_mover(&rows.last()?.panel);
        rows.iter().find_map(|row| mover_in(&row.panel)).or(after_last)
    });
    let mover = beside.or_else(|| read_below(source));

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

/// Takes a line that names the mover.
fn read_below(source: &mut Source<'_>) -> Option<Color> {
    source.take(|line| {
        let is_sentence = !board::has_cells(line) && !fits(line);
        board::lone_mover(line).or_else(|| mover_in(line).filter(|_| is_sentence))
    })
}

fn is_spacing(character: char) -> bool {
    character.is_whitespace() || "|│┃║,;\"".contains(character)
}

/// Whether `line` is part of a frame, such as `+--+--+`, and not a row of empty squares.
fn is_rule(line: &str) -> bool {
    let is_drawn = |c: char| ('─'..='╿').contains(&c) && !is_spacing(c);
    let is_frame = line.chars().all(|c| is_drawn(c) || is_spacing(c) || "+-=:".contains(c));
    let is_solid = line.contains("---") && line.contains('|') && line.matches('-').count() > 8;
    is_frame && (is_solid || line.contains(|c| c == '+' || is_drawn(c)))
}

fn is_letters(line: &str) -> bool {
    let letters = || line.chars().filter(|&c| !is_spacing(c)).flat_map(char::to_lowercase).take(8);
    letters().eq('a'..='h') || letters().eq('ａ'..='ｈ')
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
