//! Writes PGN.

use std::fmt::Write;

use super::{CLOCKS, GIVEN, IN_TAG, comment, field_of};
use crate::board::{Color, Move, Position};
use crate::formats::date::Date;
use crate::formats::dropped::Dropped;
use crate::formats::escape::printable;
use crate::formats::figures::time_control_text;
use crate::formats::first_line::is_in_name;
use crate::formats::note::{GLYPH, Note, noted_plies};
use crate::formats::record::{Record, names_xot, one_line, push_move};
use crate::formats::result::{Ending, GameResult};
use crate::formats::tags::Tag;

pub(in crate::formats) fn write(record: &Record, dropped: &mut Dropped) -> String {
    const WIDTH: usize = 79;
    let result = record.settled_result();
    let score = result.map_or_else(|| "*".to_owned(), result_text);
    let mut text = head(record, result, &score, dropped);

    // A line breaks only before a numbered move, so none starts as a comment or a tag does.
    let (mut line_start, mut turn) = (text.len(), String::new());
    text.push('\n');
    let mut add = |turn: &mut String| {
        if text.len() - line_start + turn.len() > WIDTH && text.len() > line_start + 1 {
            line_start = text.len();
            text.push('\n');
        }
        text.push_str(if text.ends_with('\n') { turn.trim_start() } else { turn });
        turn.clear();
    };
    comment::push(&mut turn, None, &record.comment);
    let first = usize::from(record.game.start().side_to_move() == Color::White);
    for (index, ply) in (first..).zip(noted_plies(&record.game, &record.notes)) {
        if index % 2 == 0 && index > 0 {
            add(&mut turn);
        }
        push_ply(&mut turn, index, index == first, ply, dropped);
    }
    turn.extend([" ", &score]);
    add(&mut turn);
    text
}

/// The tags: first PGN's usual seven, as far as they are known.
fn head(record: &Record, result: Option<GameResult>, score: &str, dropped: &mut Dropped) -> String {
    let (dates, mut tags): (Vec<_>, Vec<_>) = record.tags.iter().partition(|it| it.name == "Date");
    let mut take = |fits: &dyn Fn(&Tag) -> bool| {
        let index = tags.iter().position(|tag| tag.values.len() == 1 && fits(tag))?;
        Some(tags.remove(index).value())
    };
    let mut text = String::with_capacity(512);
    let mut push = |name: &str, value: Option<&str>| {
        value.inspect(|value| push_tag(&mut text, name, value));
    };
    let or = |text: &str, unknown: &str| one_line(if text.is_empty() { unknown } else { text });
    let date = Date::parse(&record.date);

    push("Event", Some(&or(&record.event, "?")));
    push("Site", take(&|tag| tag.is("Site")));
    // Of several dates, the last counts.
    dates.iter().flat_map(|tag| &tag.values).for_each(|earlier| push("Date", Some(earlier)));
    push("Date", Some(&date.as_ref().map_or_else(|| or(&record.date, "????.??.??"), Date::in_pgn)));
    push("Round", take(&|tag| tag.is("Round")));
    push("Black", Some(&or(&record.black.name, "?")));
    push("White", Some(&or(&record.white.name, "?")));
    push("Result", take(&|tag| tag.name == "Result" && result.is_none()).or(Some(score)));

    let ending = result.filter(|result| result.winner().is_some()).map(GameResult::ending);
    let agrees = |tag: &Tag| ending.is_none_or(|ending| ending == Ending::in_words(tag.value()));
    let words = ending.map(Ending::words).filter(|words| !words.is_empty());
    push("Termination", take(&|tag| tag.name == "Termination" && agrees(tag)).or(words));
    let is_usual = |tag: &Tag| !tag.value().to_ascii_lowercase().contains("anti");
    let variant = take(&|tag| tag.name == "Variant" && is_usual(tag));
    push("Variant", variant);
    push(GIVEN, record.stated_given(variant.is_some_and(names_xot)).as_deref());
    let start = Some(record.game.start()).filter(|&start| start != Position::START);
    push("FEN", start.map(|start| start.to_string()).as_deref());

    let time = date.as_ref().map(|date| &*date.time).filter(|time| !time.is_empty());
    let has_time = time.is_some() && record.tag("Time").is_some();
    dropped.add_if(has_time, "times of day");
    push("Time", time.filter(|_| !has_time));
    dropped.add_if(record.black.grace.or(record.white.grace).is_some(), "grace times");
    let [black, white] = [&record.black, &record.white].map(|it| it.clock.map(time_control_text));
    if black == white {
        push(CLOCKS[0], take(&|tag| record.is_clock(tag)).or(black.as_deref()));
    } else {
        push(CLOCKS[1], black.as_deref());
        push(CLOCKS[2], white.as_deref());
    }

    for tag in tags {
        match name_of(tag) {
            Some(name) => tag.values.iter().for_each(|value| push(&name, Some(value))),
            None => dropped.add_tag(tag),
        }
    }
    text
}

/// None if PGN has no way to spell it, or would take it for one of the record's own fields.
fn name_of(tag: &Tag) -> Option<String> {
    let is_pgn = tag.name.starts_with(char::is_uppercase) && tag.name.chars().all(is_in_name);
    let name = match tag.shared().filter(|_| !is_pgn) {
        Some(shared) => shared.pgn.to_owned(),
        None => tag.name.replace([' ', '-', '.'], "_"),
    };
    let is_spelt = !name.is_empty() && name.chars().all(is_in_name);
    (is_spelt && !tag.values.is_empty() && field_of(&name).is_none() && name != GIVEN)
        .then_some(name)
}

fn push_tag(text: &mut String, name: &str, value: &str) {
    text.extend(["[", name, " \""]);
    IN_TAG.push(text, &printable(value).replace('\\', "\\\\").replace('"', "\\\""));
    text.push_str("\"]\n");
}

/// Black's discs and White's, or only who won.
fn result_text(result: GameResult) -> String {
    match (result.margin(), result.winner()) {
        (Some(margin), _) => format!("{}-{}", (64 + margin) / 2, (64 + margin) / 2 - margin),
        (None, Some(Color::Black)) => "1-0".to_owned(),
        (None, _) => "0-1".to_owned(),
    }
}

/// `index` counts plies from 0, and is even for Black.
fn push_ply(
    text: &mut String,
    index: usize,
    is_first: bool,
    (position, choice, note): (Position, Move, Option<&Note>),
    dropped: &mut Dropped,
) {
    if index.is_multiple_of(2) || is_first {
        let dots = if index.is_multiple_of(2) { "." } else { "..." };
        let _ = write!(text, " {}{dots}", index / 2 + 1);
    }
    text.push(' ');
    push_move(text, choice, "pass");
    let Some(note) = note else { return };

    // A mark that was read as a glyph is written as one.
    let is_glyph = |tag: &&Tag| {
        tag.name == GLYPH && matches!(&tag.values[..], [glyph] if glyph.parse::<u8>().is_ok())
    };
    let (glyphs, others): (Vec<_>, Vec<_>) = note.tags.iter().partition(is_glyph);
    if let Some(mark) = note.mark.filter(|_| !glyphs.first().is_some_and(|it| note.is_mark(it))) {
        text.push_str(mark.symbol());
    }
    glyphs.iter().for_each(|glyph| text.extend([" $", glyph.value()]));
    let commands = comment::commands(note, others.into_iter(), position.side_to_move(), dropped);
    comment::push(text, Some(&commands), &note.comment);
    for variation in note.variations_from(position) {
        let mut inside = String::new();
        comment::push(&mut inside, None, &variation.comment);
        for (at, ply) in (index..).zip(noted_plies(&variation.game, &variation.notes)) {
            push_ply(&mut inside, at, at == index, ply, dropped);
        }
        text.extend([" (", inside.trim_start(), ")"]);
    }
}
