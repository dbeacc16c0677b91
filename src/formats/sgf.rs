//! SGF as Quarry saves it: `(;GM[2]SZ[8];B[fe];W[ff])`, where `fe` is f5.

use std::fmt::Write;

use super::error::{FormatError, Remarks};
use super::fields::{Field, names_xot};
use super::note::Note;
use super::record::{Record, XOT_PLIES, one_line};
use super::tree::Tree;
use crate::board::{Color, Game, Move, ParseMoveError, ParsePositionError, Position, Square};

/// The number by which SGF knows this game.
const OTHELLO: &str = "2";

/// `ON` is the opening's name, where XOT belongs.
const FIELDS: [(&str, Field); 6] = [
    ("PB", Field::Black),
    ("PW", Field::White),
    ("EV", Field::Event),
    ("DT", Field::Date),
    ("RE", Field::Result),
    ("ON", Field::Variant),
];

pub(super) fn read(tree: &Tree, remarks: &mut Remarks) -> Result<Record, FormatError> {
    check_rules(tree)?;
    let mut record = Record::from(Game::new(start_position(tree)?));
    let upside_down = is_upside_down(tree, record.game.position());
    for (name, value) in tree.properties() {
        if let Some(side) = color(name) {
            record.play_as(side, parse_move(value, upside_down), Note::default())?;
        } else if setup_cell(name).is_some() && !record.game.plies().is_empty() {
            return Err(FormatError::unexpected(name, "no set-up after the first move"));
        }
    }
    let mut fields = tree.fields(&FIELDS, str::to_owned);
    // No other opening changes the rules, whatever it is called.
    if !fields.get(Field::Variant).is_some_and(names_xot) {
        fields.set(Field::Variant, "");
    }
    fields.describe(record, remarks)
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
            mover = color(&value.to_ascii_uppercase());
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

/// Reads a point, which Edax writes as a square's name, or a rectangle such as `aa:cd`.
fn parse_area(value: &str) -> Result<impl Iterator<Item = Square>, FormatError> {
    let (first, last) = value.split_once(':').unwrap_or((value, value));
    let point = |text: &str| parse_point(text).or_else(|| Square::from_name(text.as_bytes()));
    let (first, last) = point(first)
        .zip(point(last))
        .filter(|(first, last)| first.column() <= last.column() && first.row() <= last.row())
        .ok_or_else(|| FormatError::unexpected(value, "a point from aa to hh, or a rectangle"))?;
    Ok(Square::all().filter(move |square| {
        (first.column()..=last.column()).contains(&square.column())
            && (first.row()..=last.row()).contains(&square.row())
    }))
}

/// One line. As in Quarry's files, the usual start has no set-up and a pass has no node.
pub(super) fn write(record: &Record) -> String {
    let mut text = format!("(;GM[{OTHELLO}]FF[4]CA[UTF-8]SZ[8]");
    let result = record.settled_result().map(|result| result.to_string()).unwrap_or_default();
    let opening = if record.given == XOT_PLIES { "XOT" } else { "" };
    let (black, white) = (&record.black.name, &record.white.name);
    let values: [&str; FIELDS.len()] =
        [black, white, &record.event, &record.date, &result, opening];
    for ((name, _), value) in FIELDS.iter().zip(values) {
        push_property(&mut text, name, value);
    }
    push_setup(&mut text, record.game.start());

    // The main line comes first at each fork, so the variations follow the end of the game.
    let mut forks = Vec::new();
    for (ply, (position, choice, note)) in (1..).zip(record.noted_plies()) {
        if choice == Move::Pass && ply < record.game.plies().len() {
            continue;
        }
        if let Some(note) = note.filter(|note| !note.variations.is_empty()) {
            text.push('(');
            forks.push((position, &note.variations));
        }
        push_node(&mut text, position, choice);
        if let Some(note) = note {
            push_note(&mut text, position.side_to_move(), note);
        }
    }
    for (position, variations) in forks.into_iter().rev() {
        text.push(')');
        variations.iter().for_each(|line| push_variation(&mut text, position, line.game()));
    }
    text + ")"
}

fn push_property(text: &mut String, name: &str, value: &str) {
    if !value.is_empty() {
        let value = one_line(value).replace('\\', "\\\\").replace(']', "\\]");
        text.extend([name, "[", &value, "]"]);
    }
}

fn push_setup(text: &mut String, start: Position) {
    if start == Position::START {
        return;
    }
    for (name, disc) in [("AB", Some(Color::Black)), ("AW", Some(Color::White)), ("AE", None)] {
        let is_needed = |&square: &Square| disc.is_some() || Position::START.disc(square).is_some();
        let squares = Square::all().filter(|&square| start.disc(square) == disc).filter(is_needed);
        for (index, square) in squares.enumerate() {
            text.push_str(if index == 0 { name } else { "" });
            push_point(text, square);
        }
    }
    push_property(text, "PL", side_name(start));
}

fn side_name(position: Position) -> &'static str {
    if position.side_to_move() == Color::Black { "B" } else { "W" }
}

fn push_point(text: &mut String, square: Square) {
    text.extend([b'[', b'a' + square.column(), b'a' + square.row(), b']'].map(char::from));
}

fn push_node(text: &mut String, position: Position, choice: Move) {
    text.extend([";", side_name(position)]);
    match choice {
        Move::Place(square) => push_point(text, square),
        Move::Pass => text.push_str("[]"),
    }
}

fn push_note(text: &mut String, mover: Color, note: &Note) {
    if let Some(score) = note.score {
        // SGF's value is Black's. Adding zero keeps the sign off a draw.
        let _ = write!(text, "V[{:.2}]", if mover == Color::Black { score } else { -score } + 0.0);
    }
    push_property(text, "C", &note.comment);
}

/// Writes `moves` as far as they are legal.
fn push_variation(text: &mut String, start: Position, line: &Game) {
    if line.start() != start {
        return;
    }
    let mut nodes = String::new();
    for &(position, choice) in line.plies().iter().filter(|(_, choice)| *choice != Move::Pass) {
        push_node(&mut nodes, position, choice);
    }
    if !nodes.is_empty() {
        text.extend(["(", &nodes, ")"]);
    }
}
