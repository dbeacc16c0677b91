//! Games in JSON: flat objects such as this program writes, Othello Quest's and Egaroucid's. They
//! may stand one on a line, in an array, or in an object's `games`.

mod apps;
mod shape;
mod stream;

use std::mem;
use std::time::Duration;

use serde_json::{Map, Value};

use self::shape::{KEYS, take, values_of};
pub(super) use self::stream::read_object;
use super::error::{FormatError, Remarks};
use super::fields::{Field, Fields};
use super::record::{Record, names_xot};
use super::result::GameResult;
use super::tags::Tag;
use super::{board, sheet};
use crate::board::Game;

type Object = Map<String, Value>;

pub(super) fn write(record: &Record) -> String {
    serde_json::to_string(record).expect("its keys are text")
}

/// Each step takes out the keys that it understands, and those that are left become tags.
pub(super) fn read_game(game: Value, remarks: &mut Remarks) -> Result<Record, FormatError> {
    let Value::Object(mut object) = game else { return Err(FormatError::NoGame) };
    let mut tags = Vec::new();
    let is_quest = object.get("position").is_some_and(Value::is_object);
    if is_quest {
        rename_quest_keys(&mut object);
    }
    let fields = take_fields(&mut object, &mut tags);
    let mut record = if is_quest {
        fields.describe(
            apps::read_quest(&take(&mut object, "position").unwrap_or_default())?,
            remarks,
        )?
    } else if apps::is_egaroucid(&object) {
        fields.describe(apps::read_egaroucid(&mut object)?, remarks)?
    } else {
        sheet::read_fields(&fields, remarks)?
    };

    // In a match's file and in what `convert` writes, this is Black's margin.
    let has_players = fields.has(Field::Black) || fields.has(Field::Result);
    if let Some(margin @ -64..=64) =
        object.get("score").and_then(Value::as_i64).filter(|_| has_players)
    {
        let counted = GameResult::by_margin(margin as i32);
        record.result = Some(counted.ended_by(record.result.unwrap_or(counted).ending()));
        object.retain(|key, _| key != "score");
    }
    let mut record = shape::read_rest(record, &mut object, remarks)?;
    let opening = object
        .get("opening")
        .and_then(Value::as_str)
        .and_then(|it| opening_plies(it, &record.game));
    let given = take(&mut object, "given").or(opening);
    record.given =
        given.unwrap_or(if record.given > 0 { record.given } else { implied_given(&record) });
    read_plies(&mut object, &mut record);
    read_scores(&mut object, &mut record)?;

    record.tags.extend(tags);
    for (name, value) in
        object.into_iter().filter(|(key, it)| !it.is_null() || !KEYS.contains(&&**key))
    {
        // A key that this program uses, or would take for a player's, can only be a tag.
        let is_player = matches!(Field::named(&name), Some((Field::Black | Field::White, _)));
        record.tags.push(match values_of(&value) {
            values if !KEYS.contains(&&*name) && !is_player => {
                Tag { name, values, json: Some(value.into()) }
            }
            values => Tag::new(name, values.into_iter().next().unwrap_or(value.to_string())),
        });
    }
    Ok(record)
}

fn implied_given(record: &Record) -> usize {
    record.implied_given(record.tag("Variant").is_some_and(names_xot))
}

/// Quest lists its players, and tells of XOT and of other rules in a game's type or attributes.
fn rename_quest_keys(object: &mut Object) {
    if let Some(players) = take::<[Object; 2]>(object, "players") {
        for (side, mut player) in ["black", "white"].into_iter().zip(players) {
            let id = player.get("id").cloned().unwrap_or_default();
            player.entry("name").or_insert(id);
            object.insert(side.to_owned(), player.into());
        }
    }
    let kind =
        ["gtype", "attrs"].map(|key| object.get(key).map(Value::to_string).unwrap_or_default());
    let kind = kind.join(" ");
    if kind.to_ascii_lowercase().contains("anti") {
        object.entry("variant").or_insert(kind.into());
    } else if names_xot(&kind) {
        object.entry("variant").or_insert("xot".into());
    }
}

/// A player may be an object with a name, whose other keys are added to `tags`.
fn take_fields(object: &mut Object, tags: &mut Vec<Tag>) -> Fields {
    let as_text = |value: &Value| match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Array(words) => {
            words.iter().map(Value::as_str).collect::<Option<Vec<_>>>().map(|words| words.join(" "))
        }
        _ => value["name"].as_str().map(str::to_owned),
    };
    // A match's file gives the first moves of each game as its opening.
    let is_candidate = |key: &str| !["opening", "notes", "variations", "tags"].contains(&key);
    let mut entries: Vec<_> = object
        .iter()
        .filter(|(key, _)| is_candidate(key))
        .filter_map(|(key, value)| Some((key.clone(), as_text(value)?)))
        .collect();
    let (mut fields, mut taken) = (Fields::default(), Vec::new());
    for (field, index) in Field::among(entries.iter().map(|(key, _)| &**key)) {
        let (key, text) = mem::take(&mut entries[index]);
        fields.set(field, text);
        for (detail, value) in object[&key].as_object().into_iter().flatten() {
            let text = values_of(value).pop().unwrap_or_else(|| value.to_string());
            tags.extend((detail != "name").then(|| Tag::new(format!("{key}_{detail}"), text)));
        }
        // These two may mean something else, and are not always used.
        taken.extend((!matches!(field, Field::Mover | Field::Winner)).then_some(key));
    }
    // Any other spelling of the game would be out of date as soon as the game is changed.
    let is_game = |it: (Field, usize)| matches!(it.0, Field::Start | Field::Board | Field::Moves);
    let others = entries.into_iter().map(|(key, _)| key);
    taken.extend(others.filter(|key| !key.is_empty() && Field::named(key).is_some_and(is_game)));
    let taken: std::collections::HashSet<_> = taken.into_iter().collect();
    object.retain(|key, _| !taken.contains(key));
    fields
}

/// The length of `opening`, if it is moves with which `game` starts.
fn opening_plies(opening: &str, game: &Game) -> Option<usize> {
    let opening = Game::new(game.start()).followed_by(opening).ok()?;
    Some(opening.plies().len()).filter(|&it| it > 0 && game.plies().starts_with(opening.plies()))
}

/// A match gives each mover's score and time, for all plies or for those that were not given.
fn read_plies(object: &mut Object, record: &mut Record) {
    let Some(plies) = object.get("plies").and_then(Value::as_array) else { return };
    let first = record.game.plies().len().checked_sub(plies.len());
    let Some(first) = first.filter(|first| [0, record.given].contains(first)) else { return };
    if !plies.iter().all(|ply| ply.is_object() || ply.is_null()) {
        return;
    }
    for (index, ply) in (first..).zip(plies) {
        let time = ply["seconds"].as_f64().and_then(|it| Duration::try_from_secs_f64(it).ok());
        if time.is_some() || ply["score"].is_number() {
            let note = record.note_mut(index);
            (note.score, note.time) = (ply["score"].as_f64(), time);
        }
    }
    object.retain(|key, _| key != "plies");
}

/// Reads `known`, or the exact scores in an answer of `solve`, whose other keys become one tag.
fn read_scores(object: &mut Object, record: &mut Record) -> Result<(), FormatError> {
    let mut scored: Vec<Value> = take(object, "known").unwrap_or_default();
    if object.contains_key("pv") && object.contains_key("exact") {
        // The first score is taken for the best, so none counts unless that one is exact.
        let lines =
            object.get("moves").and_then(Value::as_array).filter(|_| object["exact"] == true);
        scored.extend(lines.into_iter().flatten().filter(|line| is_exact(line)).cloned());
        let analysis = mem::take(object);
        object.insert("analysis".to_owned(), analysis.into());
    }
    if scored.is_empty() {
        return Ok(());
    }
    let field = |it: &Value| format!("{}:{}", it["move"].as_str().unwrap_or_default(), it["score"]);
    let fields: Vec<_> = scored.iter().map(field).collect();
    record.known = board::read_scores(fields.iter().map(String::as_str), record.game.position())?;
    Ok(())
}

/// Neither an estimate nor a bound.
fn is_exact(line: &Value) -> bool {
    let is_point = line["range"][0] == line["score"] && line["range"][1] == line["score"];
    line["score"].is_i64() && line["bound"].is_null() && line["exact"].as_bool().unwrap_or(is_point)
}
