//! The one serialised shape of a record, for the program, Python and the page. `docs/records.md`
//! lists the keys.
//!
//! Variations are listed side by side and name their parent. Nested, a deep tree would pass the
//! limit that JSON parsers set on nesting.

use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::board::{Game, Move, Position};
use crate::clock::Clock;
use crate::formats::builder::{Builder, LineId, MAIN_LINE};
use crate::formats::error::{FormatError, Remarks};
use crate::formats::figures::seconds_text;
use crate::formats::note::{Mark, Note, Variation, append_line, note_at, noted_plies};
use crate::formats::record::{Player, Record};
use crate::formats::tags::Tag;
use crate::formats::transcript;
use crate::score::Score;

/// The keys of [`Row`], which no tag may take.
pub(super) const KEYS: [&str; 17] = [
    "black",
    "white",
    "event",
    "date",
    "result",
    "score",
    "start",
    "moves",
    "position",
    "given",
    "known",
    "black_clock",
    "white_clock",
    "tags",
    "comment",
    "notes",
    "variations",
];

#[derive(Serialize)]
struct Row<'a> {
    black: Option<&'a str>,
    white: Option<&'a str>,
    event: Option<&'a str>,
    date: Option<&'a str>,
    result: Option<String>,
    score: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Position>,
    moves: String,
    position: Position,
    #[serde(skip_serializing_if = "Option::is_none")]
    given: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    known: Vec<KnownScore>,
    #[serde(skip_serializing_if = "Option::is_none")]
    black_clock: Option<TimeControl>,
    #[serde(skip_serializing_if = "Option::is_none")]
    white_clock: Option<TimeControl>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<Vec<String>>,
    #[serde(skip_serializing_if = "str::is_empty")]
    comment: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<PlyNote>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variations: Vec<SideLine>,
    #[serde(flatten)]
    other_keys: Map<String, Value>,
}

#[derive(Serialize)]
struct KnownScore {
    #[serde(rename = "move")]
    choice: Move,
    score: Score,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TimeControl {
    seconds: Seconds,
    increment: Seconds,
    #[serde(skip_serializing_if = "Option::is_none")]
    grace: Option<Seconds>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PlyNote {
    /// From 1, within its line.
    ply: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<Seconds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds_left: Option<Seconds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<Mark>,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<Vec<String>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SideLine {
    /// The index of the variation that it leaves, unless it leaves the main line.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<usize>,
    /// The ply of that line which its first move replaces.
    ply: usize,
    moves: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<PlyNote>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "f64", try_from = "f64")]
struct Seconds(Duration);

impl From<Seconds> for f64 {
    /// By way of its digits, since `as_secs_f64` may miss the nearest number.
    fn from(seconds: Seconds) -> Self {
        seconds_text(seconds.0).parse().unwrap_or_default()
    }
}

impl TryFrom<f64> for Seconds {
    type Error = std::time::TryFromFloatSecsError;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        Duration::try_from_secs_f64(seconds).map(Self)
    }
}

/// As [`Format::Json`](crate::formats::Format::Json) has it.
impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut tags, mut other_keys, mut variations) = (Vec::new(), Map::new(), Vec::new());
        for tag in &self.tags {
            let is_free = !KEYS.contains(&&*tag.name) && !other_keys.contains_key(&tag.name);
            match tag.json.as_deref().filter(|value| is_free && tag.values == values_of(value)) {
                Some(value) => _ = other_keys.insert(tag.name.clone(), value.clone()),
                None => tags.push(tag_row(tag)),
            }
        }
        let notes = list_notes(&self.game, &self.notes, None, &mut variations);
        let [black, white, event, date] =
            [&self.black.name, &self.white.name, &self.event, &self.date]
                .map(|text| (!text.is_empty()).then_some(text.as_str()));
        let [black_clock, white_clock] = [&self.black, &self.white].map(TimeControl::of);
        let known = self.known.iter().map(|&(choice, score)| KnownScore { choice, score });
        let result = self.settled_result();
        let start = Some(self.game.start()).filter(|&start| start != Position::START);
        let row = Row {
            black,
            white,
            event,
            date,
            result: result.map(|result| result.to_string()),
            score: result.and_then(|result| result.margin()),
            start,
            moves: transcript::moves(&self.game),
            position: self.game.position(),
            given: Some(self.given).filter(|&given| given > 0 || super::implied_given(self) > 0),
            known: known.collect(),
            black_clock,
            white_clock,
            tags,
            comment: &self.comment,
            notes,
            variations,
            other_keys,
        };
        row.serialize(serializer)
    }
}

/// A key's value as a tag's: none for a list, an object or `null`.
pub(super) fn values_of(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Number(_) | Value::Bool(_) => vec![value.to_string()],
        _ => Vec::new(),
    }
}

/// The name, and then the values.
fn tag_row(tag: &Tag) -> Vec<String> {
    [&tag.name].into_iter().chain(&tag.values).cloned().collect()
}

fn tags_of(rows: Vec<Vec<String>>) -> impl Iterator<Item = Tag> {
    let rows = rows.into_iter().map(Vec::into_iter);
    rows.filter_map(|mut row| Some(Tag::with_values(row.next()?, row.collect())))
}

impl TimeControl {
    fn of(player: &Player) -> Option<Self> {
        let [seconds, increment] =
            player.clock.map(|it| [it.remaining(), it.increment()])?.map(Seconds);
        Some(Self { seconds, increment, grace: player.grace.map(Seconds) })
    }
}

/// The notes of a line. Its variations, and theirs, are added to `listed`.
fn list_notes(
    game: &Game,
    notes: &[Note],
    parent: Option<usize>,
    listed: &mut Vec<SideLine>,
) -> Vec<PlyNote> {
    let mut rows = Vec::new();
    for (ply, (position, _, note)) in (1..).zip(noted_plies(game, notes)) {
        let Some(note) = note else { break };
        let row = PlyNote {
            ply,
            score: note.score,
            seconds: note.time.map(Seconds),
            seconds_left: note.time_left.map(Seconds),
            mark: note.mark,
            comment: note.comment.clone(),
            tags: note.tags.iter().map(tag_row).collect(),
        };
        rows.extend(Some(row).filter(|row| *row != PlyNote { ply, ..PlyNote::default() }));
        for variation in note.variations_from(position) {
            let (index, comment) = (listed.len(), variation.comment.clone());
            let moves = transcript::moves(&variation.game);
            listed.push(SideLine { parent, ply, moves, comment, notes: Vec::new() });
            listed[index].notes =
                list_notes(&variation.game, &variation.notes, Some(index), listed);
        }
    }
    rows
}

/// Takes `key` out of `object` if it has this shape. Other programs have keys of the same names.
pub(super) fn take<T: for<'a> Deserialize<'a>>(
    object: &mut Map<String, Value>,
    key: &str,
) -> Option<T> {
    let value = T::deserialize(object.get(key)?).ok()?;
    object.retain(|other, _| other != key);
    Some(value)
}

/// `record` with what only this shape has: the clocks, the tags and the tree.
pub(super) fn read_rest(
    mut record: Record,
    object: &mut Map<String, Value>,
    remarks: &mut Remarks,
) -> Result<Record, FormatError> {
    for (key, player) in [("black_clock", &mut record.black), ("white_clock", &mut record.white)] {
        if let Some(TimeControl { seconds, increment, grace }) = take(object, key) {
            player.clock = Some(Clock::new(seconds.0, increment.0));
            player.grace = grace.map(|grace| grace.0);
        }
    }
    record.tags.extend(tags_of(take(object, "tags").unwrap_or_default()));
    for key in ["comment", "memo"] {
        append_line(&mut record.comment, &take::<String>(object, key).unwrap_or_default());
    }
    let notes: Vec<PlyNote> = take(object, "notes").unwrap_or_default();
    let variations: Vec<SideLine> = take(object, "variations").unwrap_or_default();
    if notes.is_empty() && variations.is_empty() {
        return Ok(record);
    }

    let mut builder = Builder::new(Game::default());
    *builder.line(MAIN_LINE) = record.take_line();
    add_notes(&mut builder, MAIN_LINE, notes, 0)?;
    let mut lines = Vec::new();
    for SideLine { parent, ply, moves, comment, notes } in variations {
        let unknown = || FormatError::unexpected("parent", "the index of an earlier variation");
        let (parent, skipped) =
            parent.map_or(Some((MAIN_LINE, 0)), |it| lines.get(it).copied()).ok_or_else(unknown)?;
        let index = index_of(&builder, parent, ply, skipped)?;
        let (start, choice) = builder.line(parent).game.plies()[index];
        let game = Game::new(start).followed_by(&moves)?;
        let line = builder.branch(parent, index);
        // The builder steps over a pass.
        let skipped = usize::from(choice == Move::Pass && builder.line(line).game.start() != start);
        let moves: Vec<_> = game.moves().skip(skipped).collect();
        *builder.line(line) = Variation::new(builder.line(line).game.start(), &moves, comment);
        add_notes(&mut builder, line, notes, skipped)?;
        lines.push((line, skipped));
    }
    Ok(builder.finish(record, remarks))
}

fn index_of(
    builder: &Builder,
    line: LineId,
    ply: usize,
    skipped: usize,
) -> Result<usize, FormatError> {
    let index = ply.checked_sub(1).map(|index| index.saturating_sub(skipped));
    let missing = || FormatError::unexpected(&ply.to_string(), "a ply of its line, from 1");
    index.filter(|&index| index < builder.length(line)).ok_or_else(missing)
}

fn add_notes(
    builder: &mut Builder,
    line: LineId,
    rows: Vec<PlyNote>,
    skipped: usize,
) -> Result<(), FormatError> {
    for row in rows {
        let index = index_of(builder, line, row.ply, skipped)?;
        let note = note_at(&mut builder.line(line).notes, index);
        note.score = row.score.or(note.score);
        note.time = row.seconds.map(|it| it.0).or(note.time);
        note.time_left = row.seconds_left.map(|it| it.0).or(note.time_left);
        note.mark = row.mark.or(note.mark);
        append_line(&mut note.comment, &row.comment);
        note.tags.extend(tags_of(row.tags));
    }
    Ok(())
}
