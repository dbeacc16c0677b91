//! SGF as Quarry saves it: `(;GM[2]SZ[8];B[fe];W[ff])`, where `fe` is f5.

use super::tree::Tree;
use super::{FormatError, Record, play_as};
use crate::board::{Color, Game, Move, ParseMoveError, ParsePositionError, Position, Square};

/// The number by which SGF knows this game.
const OTHELLO: &str = "2";

/// Reads the main line of the first game of `text`.
pub(crate) fn parse(text: &str) -> Result<Game, FormatError> {
    Ok(read(&Tree::parse(text)?)?.game)
}

pub(super) fn read(tree: &Tree) -> Result<Record, FormatError> {
    check_rules(tree)?;
    let mut game = Game::new(start_position(tree)?);
    let upside_down = is_upside_down(tree, game.position());
    for (name, value) in tree.properties() {
        if let Some(side) = color(name) {
            play_as(&mut game, side, parse_move(value, upside_down))?;
        } else if setup_cell(name).is_some() && !game.plies().is_empty() {
            return Err(FormatError::unexpected(name, "no set-up after the first move"));
        }
    }
    let names = ["PB", "PW"].map(|name| tree.get(name).unwrap_or_default().to_owned());
    Ok(Record { names, ..game.into() })
}

fn check_rules(tree: &Tree) -> Result<(), FormatError> {
    match (tree.get("GM").unwrap_or(OTHELLO), tree.get("SZ").unwrap_or("8")) {
        (OTHELLO, "8" | "8:8") => Ok(()),
        (OTHELLO, size) => Err(FormatError::unexpected(size, "a board of size 8")),
        (game, _) => Err(FormatError::unexpected(&format!("GM[{game}]"), "GM[2], for Othello")),
    }
}

/// The usual start, with the record's set-up laid over it.
fn start_position(tree: &Tree) -> Result<Position, FormatError> {
    let cell_at_start = |square| Position::START.disc(square).map_or('-', Color::letter);
    let usual: Vec<char> = Square::all().map(cell_at_start).collect();
    let mut cells = usual.clone();
    let mut mover = None;
    for (name, value) in tree.properties() {
        if let Some(cell) = setup_cell(name) {
            parse_area(value)?.for_each(|square| cells[square.index()] = cell);
        } else if name == "PL" {
            mover = color(value);
        } else if let Some(side) = color(name) {
            mover = mover.or((cells != usual).then_some(side));
            break;
        }
    }
    let mover = mover.or((cells == usual).then_some(Color::Black));
    cells.push(mover.ok_or(ParsePositionError::NoMover)?.letter());
    Ok(String::from_iter(cells).parse()?)
}

/// GoGui writes no `GM` and counts rows from the bottom. No first move is legal both ways.
fn is_upside_down(tree: &Tree, start: Position) -> bool {
    let first_move = tree.properties().find(|(name, _)| color(name).is_some());
    let is_legal = |value| parse_move(value, true).is_ok_and(|choice| start.play(choice).is_ok());
    tree.get("GM").is_none()
        && start == Position::START
        && first_move.is_some_and(|(_, value)| is_legal(value))
}

fn color(name: &str) -> Option<Color> {
    match name {
        "B" => Some(Color::Black),
        "W" => Some(Color::White),
        _ => None,
    }
}

fn setup_cell(name: &str) -> Option<char> {
    match name {
        "AB" => Some('X'),
        "AW" => Some('O'),
        "AE" => Some('-'),
        _ => None,
    }
}

fn parse_move(value: &str, upside_down: bool) -> Result<Move, ParseMoveError> {
    let turned = |square: Square| Square::new(square.column(), 7 - square.row());
    match parse_point(value).and_then(if upside_down { turned } else { Some }) {
        Some(square) => Ok(Move::Place(square)),
        None if ["", "tt"].contains(&value) => Ok(Move::Pass),
        None => value.parse(),
    }
}

fn parse_point(value: &str) -> Option<Square> {
    let [column, row] = *value.as_bytes() else { return None };
    Square::new(column.wrapping_sub(b'a'), row.wrapping_sub(b'a'))
}

/// Reads a point, or a rectangle such as `aa:cd`.
fn parse_area(value: &str) -> Result<impl Iterator<Item = Square>, FormatError> {
    let (first, last) = value.split_once(':').unwrap_or((value, value));
    let (first, last) = parse_point(first)
        .zip(parse_point(last))
        .filter(|(first, last)| first.column() <= last.column() && first.row() <= last.row())
        .ok_or_else(|| FormatError::unexpected(value, "a point from aa to hh, or a rectangle"))?;
    Ok(Square::all().filter(move |square| {
        (first.column()..=last.column()).contains(&square.column())
            && (first.row()..=last.row()).contains(&square.row())
    }))
}
