//! GGF, the format of the Generic Game Server and of NBoard.

use std::fmt::Write;
use std::time::Duration;

use super::error::{FormatError, Remarks};
use super::fields::Field;
use super::note::Note;
use super::record::{Player, Record, XOT_PLIES, one_line, push_move};
use super::result::{Ending, GameResult, parse_margin};
use super::tree::Tree;
use crate::board::{Color, Game, Position};
use crate::clock::Clock;

/// NBoard refuses a tag that it does not know, so the place stands for the event.
const FIELDS: [(&str, Field); 4] =
    [("PC", Field::Event), ("DT", Field::Date), ("PB", Field::Black), ("PW", Field::White)];

/// The place of a game that has no event.
const OWN_PLACE: &str = "Outflank";

/// GGF has no way to give only the winner. No game on the usual board ends with this margin.
const UNKNOWN_MARGIN: i32 = 1;

/// GGF has no escapes, so what could end a value or a game is written as in a URL.
const ESCAPES: [(char, &str); 5] =
    [('[', "%5B"), (']', "%5D"), ('\\', "%5C"), (';', "%3B"), ('%', "%25")];

pub(super) fn is_ggf(tree: &Tree) -> bool {
    match tree.get("GM") {
        Some(game) => game.contains(char::is_alphabetic),
        None => tree.get("BO").or(tree.get("TY")).is_some(),
    }
}

pub(super) fn read(tree: &Tree, remarks: &mut Remarks) -> Result<Record, FormatError> {
    check_rules(tree)?;
    let start = tree.get("BO").map_or(Ok(Position::START), parse_board)?;
    let mut record = Record::from(Game::new(start));
    for (name, value) in tree.properties() {
        let side = match name {
            "B" => Color::Black,
            "W" => Color::White,
            _ => continue,
        };
        let (choice, note) = split_move(value);
        record.play_as(side, choice.parse(), note)?;
    }
    let player = |tags: [&str; 3]| tags.iter().find_map(|tag| tree.get(tag)).and_then(parse_clock);
    record.black = player(["TB", "TI", "BT"]).unwrap_or_default();
    record.white = player(["TW", "TI", "WT"]).unwrap_or_default();

    let mut fields = tree.fields(&FIELDS, unescaped);
    if fields.get(Field::Event) == Some(OWN_PLACE) {
        fields.set(Field::Event, "");
    }
    if tree.get("CO").is_some_and(|comment| comment.eq_ignore_ascii_case("xot")) {
        fields.set(Field::Variant, "xot");
    }
    let result = tree.get("RE").unwrap_or_default();
    record.result = parse_result(result);
    if record.result.is_none() {
        fields.set(Field::Result, result);
    }
    fields.describe(record, remarks)
}

/// Refuses other games, other boards and anti-Reversi, whose moves would be legal but misjudged.
fn check_rules(tree: &Tree) -> Result<(), FormatError> {
    let game = tree.get("GM").unwrap_or("Othello");
    if !["othello", "reversi"].iter().any(|name| game.eq_ignore_ascii_case(name)) {
        return Err(FormatError::unexpected(game, "the game Othello"));
    }
    let kind = tree.get("TY").unwrap_or_default();
    let size = kind.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty());
    if size.is_some_and(|size| size != "8") || kind.contains('a') {
        return Err(FormatError::unexpected(kind, "the usual rules on a board of size 8"));
    }
    Ok(())
}

fn parse_board(value: &str) -> Result<Position, FormatError> {
    let cells = value.trim_start_matches(|c: char| c.is_ascii_digit());
    if value.strip_suffix(cells) != Some("8") {
        return Err(FormatError::unexpected(value, "a board of size 8"));
    }
    Ok(cells.parse()?)
}

/// Reads Black's margin, and after it `:r` for a resignation or `:t` for a loss on time.
fn parse_result(text: &str) -> Option<GameResult> {
    let (margin, mark) = text.split_once(':').unwrap_or((text, ""));
    let margin = parse_margin(margin)?;
    let mut result = GameResult::by_margin(margin);
    if margin.abs() == UNKNOWN_MARGIN {
        result = GameResult::won_by(result.winner()?);
    }
    Some(result.ended_by(match mark {
        "r" => Ending::Resignation,
        "t" => Ending::Time,
        _ => Ending::Played,
    }))
}

/// Splits `f5/1.50/0.25` into the move and its note. A note that makes no sense is left out.
pub(crate) fn split_move(text: &str) -> (&str, Note) {
    let Some((choice, figures)) = text.split_once('/') else {
        return (text.trim(), Note::default());
    };
    let (choice, mut fields) = (choice.trim(), figures.split('/').map(str::trim));
    let score = fields.next().and_then(parse_number);
    (choice, Note { score, time: fields.next().and_then(parse_time), ..Note::default() })
}

/// Reads `main/increment/grace`, where each time may be followed by a comma and a move count.
fn parse_clock(text: &str) -> Option<Player> {
    let mut times = text.split('/').map(|field| field.split(',').next().and_then(parse_time));
    let clock = Clock::new(times.next()??, times.next().flatten().unwrap_or_default());
    Some(Player { clock: Some(clock), grace: times.next().flatten(), ..Player::default() })
}

/// Reads `[[[days.]hours:]minutes:]seconds`.
fn parse_time(text: &str) -> Option<Duration> {
    let (days, text) = match text.split_once('.') {
        Some((days, rest)) if rest.contains(':') => (parse_number(days)?, rest),
        _ => (0.0, text),
    };
    let seconds = text.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + parse_number(part)?));
    Duration::try_from_secs_f64(86_400.0 * days + seconds?).ok()
}

/// NBoard writes a decimal comma where its user's locale has one.
fn parse_number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// One line, with nothing between the tags, as NBoard needs it.
pub(super) fn write(record: &Record) -> String {
    let mut text = String::from("(;GM[Othello]");
    let mut tag = |name: &str, value: &str| text.extend([name, "[", value, "]"]);
    tag("PC", &escaped(if record.event.is_empty() { OWN_PLACE } else { &record.event }));
    if !record.date.is_empty() {
        tag("DT", &escaped(&record.date));
    }
    tag("PB", &escaped(&record.black.name));
    tag("PW", &escaped(&record.white.name));
    tag("RE", &record.settled_result().map_or_else(|| "?".to_owned(), result_text));
    match [&record.black, &record.white].map(clock_text) {
        [Some(black), Some(white)] if black == white => tag("TI", &black),
        [black, white] => {
            black.inspect(|clock| tag("TB", clock));
            white.inspect(|clock| tag("TW", clock));
        }
    }
    tag("TY", "8");
    tag("BO", &format!("8 {}", record.game.start()).replace('X', "*"));
    if record.given == XOT_PLIES {
        tag("CO", "XOT");
    }

    for (position, choice, note) in record.noted_plies() {
        text.push_str(if position.side_to_move() == Color::Black { "B[" } else { "W[" });
        push_move(&mut text, choice, "PA");
        if let Some(note) = note {
            push_figures(&mut text, note);
        }
        text.push(']');
        if let Some(note) = note.filter(|note| !note.comment.is_empty()) {
            text.extend(["CO[", &escaped(&note.comment), "]"]);
        }
    }
    text + ";)"
}

fn result_text(result: GameResult) -> String {
    let sign = if result.winner() == Some(Color::White) { -1 } else { 1 };
    let mark = match result.ending() {
        Ending::Played => "",
        Ending::Time => ":t",
        Ending::Resignation | Ending::Forfeit => ":r",
    };
    format!("{:+}.000{mark}", result.margin().unwrap_or(sign * UNKNOWN_MARGIN))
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

fn push_figures(text: &mut String, note: &Note) {
    let score = note.score.map(|score| format!("{score:.2}")).unwrap_or_default();
    let _ = match note.time {
        Some(time) => write!(text, "/{score}/{:.3}", time.as_secs_f64()),
        None if score.is_empty() => Ok(()),
        None => write!(text, "/{score}"),
    };
}

fn escape_at(text: &str) -> Option<(char, &'static str)> {
    ESCAPES.into_iter().find(|(_, code)| text.starts_with(code))
}

/// A percent sign stays as it is, unless it would be read as an escape.
fn escaped(text: &str) -> String {
    let (text, mut written) = (one_line(text), String::new());
    for (at, character) in text.char_indices() {
        match ESCAPES.iter().find(|(special, _)| *special == character) {
            Some(('%', _)) if escape_at(&text[at..]).is_none() => written.push('%'),
            Some((_, code)) => written.push_str(code),
            None => written.push(character),
        }
    }
    written
}

fn unescaped(text: &str) -> String {
    if !text.contains('%') {
        return text.to_owned();
    }
    // The percent sign comes last, so that what it uncovers is not read again.
    ESCAPES.iter().fold(text.to_owned(), |text, (character, code)| {
        text.replace(code, character.encode_utf8(&mut [0; 4]))
    })
}
