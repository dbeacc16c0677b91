//! Writes SGF. As in Quarry's files, the usual start has no set-up, and a bare pass has no node.

use super::{FIELDS, GIVEN, MARKS, OTHELLO, RESERVED, parse_result, side_name, time_left_name};
use crate::board::{Color, Game, Move, Position, Square};
use crate::formats::date::Date;
use crate::formats::dropped::Dropped;
use crate::formats::escape::printable;
use crate::formats::figures::{for_black, score_text, seconds_text};
use crate::formats::note::{Note, noted_plies};
use crate::formats::record::{Record, names_xot, one_line};
use crate::formats::result::Ending;
use crate::formats::tags::Tag;

/// One line, unless a comment has several.
pub(in crate::formats) fn write(record: &Record, dropped: &mut Dropped) -> String {
    let text = format!("(;GM[{OTHELLO}]FF[4]CA[UTF-8]SZ[8]");
    let facts = [&record.black.name, &record.white.name, &record.event, &record.date];
    let unknown = FIELDS.iter().zip(facts).filter(|(_, text)| text.is_empty());
    let unknown = unknown.map(|((name, _), _)| *name).collect();
    let mut writer = Writer { text, in_node: Vec::new(), unknown, dropped };
    writer.root(record);
    writer.line(&record.game, &record.notes);
    writer.text + ")"
}

struct Writer<'a> {
    text: String,
    /// The names of the properties in the current node.
    in_node: Vec<&'a str>,
    /// The record's own properties that it lacks. A tag of such a name would be taken for one.
    unknown: Vec<&'static str>,
    dropped: &'a mut Dropped,
}

impl<'a> Writer<'a> {
    fn root(&mut self, record: &'a Record) {
        let date = Date::parse(&record.date);
        self.dropped.add_if(date.as_ref().is_some_and(|it| !it.time.is_empty()), "times of day");
        self.property("PB", &one_line(&record.black.name));
        self.property("PW", &one_line(&record.white.name));
        self.property("EV", &one_line(&record.event));
        self.property("DT", &date.map_or_else(|| one_line(&record.date), |date| date.in_sgf()));
        self.result(record);
        self.clocks(record);

        let opening = record.tag("Opening");
        let is_xot = |tag: &Tag| tag.name == "Variant" && names_xot(tag.value());
        let is_marked = opening.is_none() && record.tags.iter().any(is_xot);
        self.property("ON", if is_marked { "XOT" } else { "" });
        let given = record.stated_given(is_marked || opening.is_some_and(names_xot));
        self.property(GIVEN, &given.unwrap_or_default());
        self.setup(record.game.start());
        self.property("C", &record.comment);

        let has_result = record.settled_result().is_some();
        for tag in record.tags.iter().filter(|tag| !record.is_clock(tag)) {
            match tag.shared() {
                Some(shared) => self.tag(Some(shared.sgf).filter(|name| !name.is_empty()), tag),
                None if tag.name == "Result" && !has_result => self.tag(Some("RE"), tag),
                None if is_marked && is_xot(tag) => {}
                None => self.tag(tag.property_name(), tag),
            }
        }
    }

    fn result(&mut self, record: &Record) {
        let Some(result) = record.settled_result() else { return };
        // SGF has either a margin or a reason. Whoever gives up is usually said to lose by 64.
        let has_margin = result.margin().is_some_and(|margin| margin.abs() != 64);
        self.dropped.add_if(has_margin && result.ending() != Ending::Played, "margins of forfeits");
        let as_read = record.tags.iter().find(|tag| tag.name == "RE");
        if as_read.and_then(|tag| parse_result(tag.value(), record)) != Some(result) {
            self.property("RE", &result.to_string());
        }
    }

    /// SGF has one clock for both.
    fn clocks(&mut self, record: &Record) {
        let (black, white) = (&record.black, &record.white);
        self.dropped.add_if(black.grace.or(white.grace).is_some(), "grace times");
        self.dropped.add_if(black.clock != white.clock, "unequal clocks");
        if let Some(clock) = black.clock.filter(|_| black.clock == white.clock) {
            self.property("TM", &seconds_text(clock.remaining()));
            if !clock.increment().is_zero() {
                self.property("OT", &(seconds_text(clock.increment()) + " fischer"));
            }
        }
    }

    fn setup(&mut self, start: Position) {
        if start == Position::START {
            return;
        }
        for (name, disc) in [("AB", Some(Color::Black)), ("AW", Some(Color::White)), ("AE", None)] {
            let is_needed = |&it: &Square| disc.is_some() || Position::START.disc(it).is_some();
            let squares = Square::all().filter(|&it| start.disc(it) == disc).filter(is_needed);
            for (index, square) in squares.enumerate() {
                self.text.push_str(if index == 0 { name } else { "" });
                self.point(square);
            }
        }
        self.property("PL", side_name(start.side_to_move()));
    }

    /// The main line comes first at each fork, so the variations follow its end.
    fn line(&mut self, game: &'a Game, notes: &'a [Note]) {
        let mut forks = Vec::new();
        for (ply, (position, choice, note)) in (1..).zip(noted_plies(game, notes)) {
            let note = note.filter(|note| !note.is_empty());
            if choice == Move::Pass && ply < game.plies().len() && note.is_none() {
                continue;
            }
            if let Some(note) = note.filter(|note| note.variations_from(position).count() > 0) {
                self.text.push('(');
                forks.push(note.variations_from(position));
            }
            self.node();
            self.text.push_str(side_name(position.side_to_move()));
            match choice {
                Move::Place(square) => self.point(square),
                Move::Pass => self.text.push_str("[]"),
            }
            note.inspect(|note| self.note(position.side_to_move(), note));
        }
        for variations in forks.into_iter().rev() {
            self.text.push(')');
            for variation in variations {
                self.text.push('(');
                if !variation.comment.is_empty() {
                    self.node();
                    self.property("C", &variation.comment);
                }
                self.line(&variation.game, &variation.notes);
                self.text.push(')');
            }
        }
    }

    fn note(&mut self, mover: Color, note: &'a Note) {
        self.dropped.add_if(note.time.is_some(), "move times");
        self.property(time_left_name(mover), &note.time_left.map(seconds_text).unwrap_or_default());
        let score = note.score.map(|score| score_text(for_black(score, mover)));
        self.property("V", &score.unwrap_or_default());
        if let Some((_, name, value)) = MARKS.iter().find(|(mark, ..)| note.mark == Some(*mark)) {
            self.name(name);
            self.value(value);
        }
        self.property("C", &note.comment);
        for tag in note.tags.iter().filter(|tag| !note.is_mark(tag)) {
            self.tag(tag.property_name(), tag);
        }
    }

    fn tag(&mut self, name: Option<&'a str>, tag: &Tag) {
        let is_free = |name: &str| !RESERVED.contains(&name) && !self.unknown.contains(&name);
        match name.filter(|name| is_free(name) && !tag.values.is_empty()) {
            Some(name) => {
                self.name(name);
                tag.values.iter().for_each(|value| self.value(value));
            }
            None => self.dropped.add_tag(tag),
        }
    }

    fn node(&mut self) {
        self.text.push(';');
        self.in_node.clear();
    }

    /// Writes nothing for an empty value.
    fn property(&mut self, name: &'a str, value: &str) {
        if !value.is_empty() {
            self.name(name);
            self.value(value);
        }
    }

    /// A node has each name once, so a repeat opens another. So does a crowd, to keep this quick.
    fn name(&mut self, name: &'a str) {
        const MOST_IN_NODE: usize = 256;
        if self.in_node.contains(&name) || self.in_node.len() == MOST_IN_NODE {
            self.node();
        }
        self.in_node.push(name);
        self.text.push_str(name);
    }

    fn value(&mut self, value: &str) {
        self.text.push('[');
        for character in printable(value).chars() {
            // A line with `(;GM[` would be taken for the start of the next record.
            if matches!(character, '\\' | ']') || character == '[' && self.text.ends_with("GM") {
                self.text.push('\\');
            }
            self.text.push(character);
        }
        self.text.push(']');
    }

    fn point(&mut self, square: Square) {
        self.text.extend([b'[', b'a' + square.column(), b'a' + square.row(), b']'].map(char::from));
    }
}
