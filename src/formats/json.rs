//! Games in JSON: Othello Quest's, and flat objects such as this program writes. They may stand
//! one on a line, in an array, or in an object's `games`.

use std::time::Duration;

use serde_json::{Map, Value};

use super::error::{FormatError, Remarks};
use super::fields::{Field, Fields};
use super::note::Note;
use super::record::Record;
use super::result::GameResult;
use super::source::{Line, Source};
use super::{SIZE_LIMIT, board, pgn, sheet};
use crate::board::{Color, Game, Move};

/// `line` from its first object on, if it starts with one. An array is never held whole: its
/// punctuation is skipped, and its objects are read one by one.
pub(super) fn start(line: &str) -> Option<&str> {
    let text = line.trim_start_matches(is_array_punctuation);
    let inside = text.strip_prefix('{')?.trim_start();
    (inside.is_empty() || inside.starts_with('"')).then_some(text)
}

pub(super) fn is_array_punctuation(character: char) -> bool {
    character.is_whitespace() || "[],".contains(character)
}

/// The games of the object that starts in `line`.
pub(super) fn read_object(
    mut line: Line,
    source: &mut Source<'_>,
) -> Result<Vec<Value>, FormatError> {
    let mut skipped = line.len() - start(&line).unwrap_or_default().len();
    let (mut text, mut depth, mut size) = (String::new(), 0, 0);
    loop {
        let rest = &line[skipped..];
        let end = find_end(rest, &mut depth);
        size += end.unwrap_or(rest.len()) + 1;
        if size <= SIZE_LIMIT {
            text.extend([&rest[..end.unwrap_or(rest.len())], "\n"]);
        }
        if let Some(end) = end {
            let left = rest.len() - end;
            source.put_back_end(line, left);
            break;
        }
        let expects_value = rest.trim_end().ends_with(['[', ',', ':']);
        match source.next() {
            Some(Ok(next)) if goes_on(&next, expects_value) => (line, skipped) = (next, 0),
            next => {
                source.put_back(next);
                return Err(FormatError::Unclosed("a \"{\""));
            }
        }
    }
    if size > SIZE_LIMIT {
        return Err(FormatError::TooLong);
    }
    let mut object: Value =
        serde_json::from_str(&text).map_err(|error| FormatError::Json(error.to_string()))?;
    Ok(match object.get_mut("games").map(Value::take) {
        Some(Value::Array(games)) if !games.is_empty() => games,
        _ => vec![object],
    })
}

/// Where in `line` the outermost object ends. No string runs over the end of a line.
fn find_end(line: &str, depth: &mut usize) -> Option<usize> {
    let (mut in_string, mut is_escaped) = (false, false);
    for (at, byte) in line.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = in_string,
            b'"' => in_string = !in_string,
            b'{' if !in_string => *depth += 1,
            b'}' if !in_string && *depth == 1 => return Some(at + 1),
            b'}' if !in_string => *depth -= 1,
            _ => {}
        }
    }
    None
}

/// Whether `line` can be part of an open object. One that was cut short must not swallow the next.
fn goes_on(line: &str, expects_value: bool) -> bool {
    let starts_object = line.starts_with('{') && !expects_value;
    let is_json = |c: char| "{}[],:\"".contains(c) || c.is_whitespace();
    !starts_object && (line.is_empty() || line.starts_with(is_json))
}

pub(super) fn read_game(game: &Value, remarks: &mut Remarks) -> Result<Record, FormatError> {
    let object = game.as_object().ok_or(FormatError::NoGame)?;
    let fields = fields_of(object);
    if game["position"].is_object() {
        return read_quest(game, fields, remarks);
    }
    let mut record = sheet::read_fields(&fields, remarks)?;
    if let Some(given) = game["given"].as_u64() {
        record.given = given.try_into().unwrap_or(usize::MAX);
    }
    // In a match's file and in what `convert` writes, this is Black's margin.
    let has_players = fields.has(Field::Black) || fields.has(Field::Result);
    if let Some(margin @ -64..=64) = game["score"].as_i64().filter(|_| has_players) {
        let counted = GameResult::by_margin(margin as i32);
        let ending = record.result.unwrap_or(counted).ending();
        record.result = Some(counted.ended_by(ending));
    }
    if let Some(known) = game["known"].as_array() {
        let field = |known: &Value| format!("{}:{}", text(&known["move"]), known["score"]);
        let fields: Vec<_> = known.iter().map(field).collect();
        let fields = fields.iter().map(String::as_str);
        record.known = board::read_scores(fields, record.game.position())?;
    }
    Ok(record)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn fields_of(object: &Map<String, Value>) -> Fields {
    let as_text = |value: &Value| match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Array(words) => {
            words.iter().map(Value::as_str).collect::<Option<Vec<_>>>().map(|words| words.join(" "))
        }
        _ => value["name"].as_str().map(str::to_owned),
    };
    // A match's file gives the first moves of each game as its opening.
    let entries: Vec<_> = object
        .iter()
        .filter(|(key, _)| *key != "opening")
        .filter_map(|(key, value)| Some((key.as_str(), as_text(value)?)))
        .collect();
    let mut fields = Fields::default();
    for (field, index) in Field::among(entries.iter().map(|(key, _)| *key)) {
        fields.set(field, &entries[index].1);
    }
    fields
}

/// Each of Quest's moves has a square `m` and milliseconds `t`. The last may have a status `s`.
fn read_quest(
    game: &Value,
    mut fields: Fields,
    remarks: &mut Remarks,
) -> Result<Record, FormatError> {
    let position = &game["position"];
    if !position["size"].is_null() && position["size"] != 8 {
        return Err(FormatError::unexpected(&position["size"].to_string(), "a board of size 8"));
    }
    let entries = position["moves"].as_array().ok_or(FormatError::NoGame)?;
    let start = position["startPos"].as_str().filter(|start| !start.is_empty());
    let mut record = Record::from(start.map_or_else(|| Ok(Game::default()), pgn::read_fen)?);
    record.given = record.game.plies().len();

    for entry in entries {
        let side = acting_side(&record.game, entry["m"].as_str().is_some_and(is_pass));
        match (entry["m"].as_str(), entry["s"].as_str()) {
            (None, None) => return Err(FormatError::unexpected(&entry.to_string(), "a move")),
            (None, Some(_)) => {}
            (Some(choice), _) => {
                let choice = if is_pass(choice) { Ok(Move::Pass) } else { choice.parse() };
                let time = entry["t"].as_u64().map(Duration::from_millis);
                record.play_as(side, choice, Note { time, ..Note::default() })?;
            }
        }
        if let Some(status) = entry["s"].as_str() {
            record.result = read_status(status, side);
            fields.set(Field::Termination, status);
        }
    }
    for (field, player) in [(Field::Black, 0), (Field::White, 1)] {
        let player = &game["players"][player];
        fields.set(field, player["name"].as_str().unwrap_or(text(&player["id"])));
    }
    if !fields.has(Field::Variant) {
        fields.set(Field::Variant, format!("{} {}", game["gtype"], game["attrs"]));
    }
    fields.describe(record, remarks)
}

fn is_pass(choice: &str) -> bool {
    choice == "-" || choice.parse() == Ok(Move::Pass)
}

/// Who acts next. A side that must pass does so unasked, unless the pass is what it does.
fn acting_side(game: &Game, passes: bool) -> Color {
    let position = game.position();
    if position.must_pass() && !passes { !position.side_to_move() } else { position.side_to_move() }
}

/// Reads a status such as `LOSE:RESIGN`, which is that of `side`.
fn read_status(status: &str, side: Color) -> Option<GameResult> {
    match status.split(':').next()? {
        "WIN" => Some(GameResult::won_by(side)),
        "LOSE" => Some(GameResult::won_by(!side)),
        "DRAW" => Some(GameResult::by_margin(0)),
        _ => None,
    }
}
