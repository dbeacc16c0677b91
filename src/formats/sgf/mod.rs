//! SGF as Quarry saves it: `(;GM[2]SZ[8];B[fe];W[ff])`, where `fe` is f5.

mod write;

use std::time::Duration;

pub(super) use self::write::write;
use super::builder::{Builder, LineId, MAIN_LINE};
use super::error::{FormatError, Remarks};
use super::fields::{Field, Fields};
use super::figures::{for_black, parse_number, parse_time};
use super::note::{Mark, Note, append_line};
use super::record::{Record, names_xot, play_as};
use super::result::GameResult;
use super::tags::Tag;
use super::tree::{Property, Token, Tree};
use crate::board::{Color, Game, Move, ParseMoveError, ParsePositionError, Position, Square};
use crate::clock::Clock;

/// The number by which SGF knows this game.
const OTHELLO: &str = "2";

/// Our own property, for the number of given plies.
const GIVEN: &str = "GIVEN";

/// What makes up the file and the game, and is never a tag.
const RESERVED: [&str; 12] = ["GM", "FF", "CA", "SZ", "AB", "AW", "AE", "PL", "B", "W", "C", GIVEN];

const FIELDS: [(&str, Field); 5] = [
    ("PB", Field::Black),
    ("PW", Field::White),
    ("EV", Field::Event),
    ("DT", Field::Date),
    ("RE", Field::Result),
];

const MARKS: [(Mark, &str, &str); 6] = [
    (Mark::Good, "TE", "1"),
    (Mark::Brilliant, "TE", "2"),
    (Mark::Mistake, "BM", "1"),
    (Mark::Blunder, "BM", "2"),
    (Mark::Interesting, "IT", ""),
    (Mark::Dubious, "DO", ""),
];

pub(super) fn read(tree: &Tree, remarks: &mut Remarks) -> Result<Record, FormatError> {
    check_rules(tree)?;
    let start = start_position(tree)?;
    let mut walk = Walk {
        builder: Builder::new(Game::new(start)),
        upside_down: is_upside_down(tree, start),
        fields: Fields::default(),
        tags: Vec::new(),
    };
    walk.read(tree)?;
    let tags = walk.tags.into_iter().map(|tag| tag.renamed(|shared| shared.sgf)).collect();
    let mut record = walk.builder.finish(Record { tags, ..Record::default() }, remarks);
    read_clocks(&mut record);

    let mut fields = walk.fields;
    if let Some(text) = fields.get(Field::Result) {
        record.result = parse_result(text, &record);
        // One with a komi or a fraction in it is also kept as it stands.
        let has_fraction = text.get(2..).and_then(parse_number).is_some_and(|it| it.fract() != 0.0);
        if record.result.is_some() && (has_fraction || record.result != GameResult::parse(text)) {
            record.tags.insert(0, Tag::new("RE", text));
            fields.set(Field::Result, "");
        }
    }
    // `ON` is the opening's name, where XOT belongs. No other opening changes the rules.
    let says_xot = record.tag("Opening").is_some_and(names_xot);
    if let Some(tag) = record.tags.iter_mut().find(|tag| tag.name == "Opening")
        && tag.values == ["XOT"]
    {
        *tag = Tag::new("Variant", "xot");
    }
    let mut record = fields.describe(record, remarks)?;
    let given = tree.get(GIVEN).and_then(|plies| plies.parse().ok());
    record.given = given.unwrap_or(record.implied_given(says_xot));
    Ok(record)
}

/// SGF's margin may have the komi taken off. Only a finished board can show that.
fn parse_result(text: &str, record: &Record) -> Option<GameResult> {
    let (counted, komi) = (record.game.position().margin(), record.komi());
    let margin = match text.split_once('+') {
        Some(("B", discs)) => parse_number(discs),
        Some(("W", discs)) => parse_number(discs).map(|discs| -discs),
        _ => parse_number(text),
    };
    let fits =
        |&counted: &i32| margin.is_some_and(|it| (it + komi - f64::from(counted)).abs() < 0.01);
    counted
        .filter(|it| komi != 0.0 && fits(it))
        .map(GameResult::by_margin)
        .or(GameResult::parse(text))
}

/// `TM` is the time of each, and an increment is written `OT[5 fischer]`.
fn read_clocks(record: &mut Record) {
    let mut take = |name: &str, unit: &str| -> Option<Duration> {
        let index = record.tags.iter().position(|tag| tag.name == name)?;
        let [value] = &record.tags[index].values[..] else { return None };
        let time = parse_time(value.strip_suffix(unit)?)?;
        record.tags.remove(index);
        Some(time)
    };
    let clock =
        take("TM", "").map(|it| Clock::new(it, take("Overtime", " fischer").unwrap_or_default()));
    (record.black.clock, record.white.clock) = (clock, clock);
}

/// One pass through the nodes of a record.
struct Walk {
    builder: Builder,
    upside_down: bool,
    fields: Fields,
    tags: Vec<Tag>,
}

/// What stands between a pair of parentheses.
struct Subtree {
    line: LineId,
    /// Set by its first child, which goes on with its line: where the other children leave that.
    fork: Option<Fork>,
}

#[derive(Clone, Copy)]
enum Fork {
    After(usize),
    /// Its line was already broken off, so they are only words too.
    Unplayable,
}

impl Walk {
    fn read(&mut self, tree: &Tree) -> Result<(), FormatError> {
        let mut open: Vec<Subtree> = Vec::new();
        for (index, tokens) in
            tree.tokens.split_inclusive(|it| !matches!(it, Token::Value(_))).enumerate()
        {
            let line = open.last().map_or(MAIN_LINE, |subtree| subtree.line);
            let properties = tokens.iter().filter_map(|token| tree.property(token));
            // What stands before a move in its node is about that move, except in the root.
            let is_root = index <= 2 && open.len() == 1;
            let first =
                properties.clone().position(|it| color(it.name).is_some()).filter(|_| !is_root);
            let others = properties.clone().enumerate().filter(|&(at, _)| Some(at) != first);
            let first = first.and_then(|first| properties.clone().nth(first));
            for property in first.into_iter().chain(others.map(|(_, property)| property)) {
                self.read_property(line, property)?;
            }
            match tokens.last() {
                Some(Token::Open) => {
                    let line = open.last_mut().map_or(MAIN_LINE, |parent| self.child(parent));
                    open.push(Subtree { line, fork: None });
                }
                Some(Token::Close) => _ = open.pop(),
                _ => {}
            }
        }
        Ok(())
    }

    /// The line of the next child of `parent`.
    fn child(&mut self, parent: &mut Subtree) -> LineId {
        match parent.fork {
            Some(Fork::After(plies)) => return self.builder.branch(parent.line, plies),
            None if !self.builder.is_broken(parent.line) => {
                parent.fork = Some(Fork::After(self.builder.length(parent.line)));
            }
            _ => parent.fork = Some(Fork::Unplayable),
        }
        parent.line
    }

    fn read_property(&mut self, line: LineId, property: Property<'_>) -> Result<(), FormatError> {
        let Property { name, value, .. } = property;
        let is_root = line == MAIN_LINE && self.builder.length(line) == 0;
        if name == "C" {
            append_line(self.builder.comment(line), value);
            return Ok(());
        }
        if !self.builder.is_broken(line) {
            let outcome = match color(name) {
                Some(side) => self.play(line, side, value.trim()),
                None if setup_cell(name).is_some() && !is_root => {
                    Err(FormatError::unexpected(name, "no set-up after the first move"))
                }
                None => {
                    self.add(line, is_root, property);
                    Ok(())
                }
            };
            outcome.or_else(|fault| self.builder.break_off(line, fault))?;
        }
        if self.builder.is_broken(line) {
            self.builder.keep(line, &format!("{name}[{value}]"));
        }
        Ok(())
    }

    fn play(&mut self, line: LineId, side: Color, value: &str) -> Result<(), FormatError> {
        match parse_move(value, self.upside_down) {
            Ok(choice) if self.builder.is_past(line, choice) => Ok(()),
            choice => play_as(&mut self.builder.line(line).game, side, choice),
        }
    }

    fn add(&mut self, line: LineId, is_root: bool, property: Property<'_>) {
        if RESERVED.contains(&property.name) {
            return;
        }
        let field = FIELDS
            .iter()
            .find(|&&(name, it)| name == property.name && self.fields.get(it).is_none());
        if let Some(&(_, field)) = field.filter(|_| line == MAIN_LINE) {
            self.fields.set(field, property.value);
        } else if is_root {
            property.add_to(&mut self.tags, property.value.to_owned());
        } else {
            let has_move = self.builder.length(line) > 0;
            let mover = !self.builder.line(line).game.position().side_to_move();
            let note = self.builder.note(line);
            if !has_move || property.is_further || read_figure(note, mover, property).is_none() {
                property.add_to(&mut note.tags, property.value.to_owned());
            }
        }
    }
}

/// None if `property` is nothing that `note` has a field for, and still lacks.
fn read_figure(note: &mut Note, mover: Color, property: Property<'_>) -> Option<()> {
    let (name, value) = (property.name, property.value.trim());
    if name == "V" && note.score.is_none() {
        note.score = Some(for_black(parse_number(value)?, mover));
    } else if name == time_left_name(mover) && note.time_left.is_none() {
        note.time_left = Some(parse_time(value)?);
    } else {
        let is_it = |it: &&(_, &str, &str)| it.1 == name && (it.2 == value || value.is_empty());
        note.mark = Some(MARKS.iter().find(is_it).filter(|_| note.mark.is_none())?.0);
    }
    Some(())
}

fn side_name(side: Color) -> &'static str {
    if side == Color::Black { "B" } else { "W" }
}

fn time_left_name(side: Color) -> &'static str {
    if side == Color::Black { "BL" } else { "WL" }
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
    for Property { name, value, .. } in tree.main_line() {
        let value = value.trim();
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
    let first_move = tree.main_line().find(|property| color(property.name).is_some());
    let is_legal = |value| parse_move(value, true).is_ok_and(|choice| start.play(choice).is_ok());
    tree.get("GM").is_none()
        && start == Position::START
        && first_move.is_some_and(|property| is_legal(property.value.trim()))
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
