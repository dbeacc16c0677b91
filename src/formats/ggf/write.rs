//! Writes GGF: one line, with nothing between the tags, as NBoard needs it.

use std::fmt::Write;
use std::time::Duration;

use super::{AGREED, CLOCKS, ESCAPES, GIVEN, OWN_PLACE, UNKNOWN_MARGIN, check_type, read_clocks};
use crate::board::Color;
use crate::formats::dropped::Dropped;
use crate::formats::escape::printable;
use crate::formats::fields::known;
use crate::formats::figures::score_text;
use crate::formats::note::{Note, noted_plies};
use crate::formats::record::{Player, Record, names_xot, one_line, push_move};
use crate::formats::result::{Ending, GameResult};
use crate::formats::tags::Tag;

/// What is written from a record's own fields.
const RESERVED: [&str; 12] = ["GM", "CA", "PC", "DT", "PB", "PW", "RE", "TY", "BO", "B", "W", "CO"];

/// NBoard refuses a tag that it does not know, so what surely belongs to SGF or PGN stays out.
const FOREIGN: [&str; 30] = [
    "AR", "BL", "CR", "DD", "DM", "ECO", "FG", "GB", "GW", "HO", "KO", "LB", "LN", "MA", "MN", "N",
    "NAG", "OB", "OW", "PL", "PM", "SL", "SQ", "ST", "TM", "TR", "UC", "V", "VW", "WL",
];

pub(in crate::formats) fn write(record: &Record, dropped: &mut Dropped) -> String {
    let mut writer = Writer { text: String::from("(;GM[Othello]"), dropped };
    writer.head(record);
    for (position, choice, note) in noted_plies(&record.game, &record.notes) {
        writer.text.push_str(if position.side_to_move() == Color::Black { "B[" } else { "W[" });
        push_move(&mut writer.text, choice, "PA");
        match note {
            Some(note) => writer.note(note),
            None => writer.text.push(']'),
        }
    }
    writer.text + ";)"
}

struct Writer<'a> {
    text: String,
    dropped: &'a mut Dropped,
}

impl Writer<'_> {
    fn head(&mut self, record: &Record) {
        let mut tags: Vec<&Tag> = record.tags.iter().filter(|tag| !record.is_clock(tag)).collect();
        // The value of the first tag with this name for which GGF has a place of its own.
        let mut take = |name: &str, fits: &dyn Fn(&str) -> bool| {
            let is_it = |tag: &&Tag| tag.is(name) && matches!(&tag.values[..], [it] if fits(it));
            Some(tags.remove(tags.iter().position(is_it)?).value())
        };
        let (event, result) = (one_line(&record.event), record.settled_result());
        let site = take("Site", &|site| event.is_empty() && known(site).is_some());
        let unread = take("Result", &|_| result.is_none()).unwrap_or("?");
        let is_played = result.is_some_and(|result| result.ending() == Ending::Played);
        let is_agreed = take("Termination", &|words| is_played && words == AGREED).is_some();
        let is_usual =
            |kind: &str| kind.chars().all(char::is_alphanumeric) && check_type(kind).is_ok();
        let kind = take("GameType", &is_usual);
        let is_xot = take("Variant", &names_xot).is_some();

        self.property("PC", site.unwrap_or(if event.is_empty() { OWN_PLACE } else { &event }));
        if !record.date.is_empty() {
            self.property("DT", &one_line(&record.date));
        }
        self.property("PB", &one_line(&record.black.name));
        self.property("PW", &one_line(&record.white.name));
        let is_forfeit = result.is_some_and(|result| result.ending() == Ending::Forfeit);
        self.dropped.add_if(is_forfeit, "forfeits (written as resignations)");
        let result = result.map(|result| result_text(result, record.komi(), is_agreed));
        self.property("RE", result.as_deref().unwrap_or(unread));
        self.clocks(record, &mut tags);
        self.property("TY", kind.unwrap_or("8"));
        for tag in tags {
            self.tag(tag.shared().map(|shared| shared.ggf).or(tag.property_name()), tag);
        }
        self.property("BO", &format!("8 {}", record.game.start()).replace('X', "*"));
        self.comment(if is_xot { "XOT" } else { "" });
        if let Some(given) = record.stated_given(is_xot || site.is_some_and(names_xot)) {
            self.comment(&(given + GIVEN));
        }
        self.comment(&record.comment);
    }

    /// Clocks that were read with more than a record's can hold are written as they were.
    fn clocks(&mut self, record: &Record, tags: &mut Vec<&Tag>) {
        let players = [&record.black, &record.white];
        let is_clock = |tag: &&Tag| CLOCKS.contains(&&*tag.name);
        let as_read = read_clocks(|name| Some(tags.iter().find(|tag| tag.name == name)?.value()));
        if tags.iter().any(is_clock) && as_read == players.map(|it| (it.clock, it.grace)) {
            for tag in tags.extract_if(.., |tag| is_clock(tag)) {
                self.values(&tag.name, &tag.values);
            }
            return;
        }
        let mut clocks = players.iter().filter_map(|player| player.clock);
        let is_fine =
            clocks.any(|it| it.remaining().subsec_nanos() + it.increment().subsec_nanos() > 0);
        self.dropped.add_if(is_fine, "fractions of a second in clocks");
        match players.map(clock_text) {
            [Some(black), Some(white)] if black == white => self.property("TI", &black),
            [black, white] => {
                black.inspect(|clock| self.property("TB", clock));
                white.inspect(|clock| self.property("TW", clock));
            }
        }
    }

    /// Ends the move's own value, and adds what follows it.
    fn note(&mut self, note: &Note) {
        let score = note.score.map(score_text).unwrap_or_default();
        let _ = match note.time {
            Some(time) => write!(self.text, "/{score}/{:.3}]", time.as_secs_f64()),
            None if score.is_empty() => write!(self.text, "]"),
            None => write!(self.text, "/{score}]"),
        };
        self.comment(&note.comment);
        for tag in note.tags.iter().filter(|tag| !note.is_mark(tag)) {
            self.tag(tag.property_name(), tag);
        }
        self.dropped.add_if(!note.variations.is_empty(), "variations");
        self.dropped.add_if(note.mark.is_some(), "marks");
        self.dropped.add_if(note.time_left.is_some(), "times left");
    }

    fn comment(&mut self, comment: &str) {
        if !comment.is_empty() {
            self.property("CO", comment);
        }
    }

    fn tag(&mut self, name: Option<&str>, tag: &Tag) {
        let is_free = |name: &&str| {
            ![&RESERVED[..], &CLOCKS, &FOREIGN, &[""]].iter().any(|names| names.contains(name))
        };
        match name.filter(is_free).filter(|_| !tag.values.is_empty()) {
            Some(name) => self.values(name, &tag.values),
            None => self.dropped.add_tag(tag),
        }
    }

    fn values(&mut self, name: &str, values: &[String]) {
        for (index, value) in values.iter().enumerate() {
            self.property(if index == 0 { name } else { "" }, value);
        }
    }

    fn property(&mut self, name: &str, value: &str) {
        self.text.extend([name, "["]);
        ESCAPES.push(&mut self.text, &printable(value));
        self.text.push(']');
    }
}

fn result_text(result: GameResult, komi: f64, is_agreed: bool) -> String {
    let sign = if result.winner() == Some(Color::White) { -1 } else { 1 };
    let (komi, mark) = match result.ending() {
        Ending::Played => (komi, if is_agreed { ":s" } else { "" }),
        Ending::Time => (0.0, ":t"),
        Ending::Resignation | Ending::Forfeit => (0.0, ":r"),
    };
    format!("{:+.3}{mark}", f64::from(result.margin().unwrap_or(sign * UNKNOWN_MARGIN)) - komi)
}

/// In whole seconds, since a dot marks days here.
fn clock_text(player: &Player) -> Option<String> {
    let time = |time: Duration| format!("{:02}:{:02}", time.as_secs() / 60, time.as_secs() % 60);
    let clock = player.clock?;
    let increment = Some(clock.increment()).filter(|increment| increment.as_secs() > 0);
    let fields = [Some(clock.remaining()), increment, player.grace];
    let fields = fields.map(|field| field.map(time).unwrap_or_default());
    Some(fields.join("/").trim_end_matches('/').to_owned())
}
