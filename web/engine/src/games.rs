//! The rules, the readers and the writers, for the page.

use outflank::book::opening_name;
use outflank::formats::{Dropped, Format, FormatError, ReadError, Reader, Record, RecordError};
use outflank::{Color, Game, Move, Position, TranscriptError};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Outcome;

/// The page lists every record of a file and keeps them all, which bounds their number.
const MOST_RECORDS: usize = 20_000;
const RECORDS_PER_POST: usize = 200;
/// A study is kept as JSON, of which the library reads so many bytes for one record.
const LARGEST_STUDY: usize = 1 << 20;
/// The bytes of one game's moves, however they are numbered and spaced.
const LONGEST_TRANSCRIPT: usize = 1000;

/// A line as the page names it.
#[derive(Deserialize)]
pub(crate) struct Moves {
    /// None for the usual start.
    start: Option<Position>,
    moves: Vec<Move>,
}

impl Moves {
    pub(crate) fn played(&self) -> Outcome<Game> {
        played(self.start.unwrap_or(Position::START), &self.moves)
    }
}

pub(crate) fn played(start: Position, moves: &[Move]) -> Outcome<Game> {
    let mut game = Game::new(start);
    moves.iter().try_for_each(|&choice| game.play(choice))?;
    Ok(game)
}

/// What the page shows of each position of `game`, from its start on.
pub(crate) fn replay(game: &Game) -> Value {
    let mut opening = None;
    let describe = |position: Position| {
        opening = opening_name(&Game::new(position)).or(opening);
        json!({
            "text": position,
            "mover": position.side_to_move(),
            "legal": position.legal_moves(),
            "discs": {
                "black": position.disc_count(Color::Black),
                "white": position.disc_count(Color::White),
            },
            "margin": position.margin(),
            "over": position.is_over(),
            "opening": opening,
        })
    };
    game.positions().map(describe).collect()
}

/// The text in the first of `formats` that gives all of `record` back, or else in the last, with
/// what that could not hold.
pub(crate) fn write(record: &Record, formats: &[String]) -> Outcome<Value> {
    let (whole, mut written) = (record.to_text(Format::Json), Value::Null);
    for name in formats {
        let mut dropped = Dropped::default();
        let text = record.write(name.parse()?, &mut dropped);
        written = json!({ "format": name, "text": text, "dropped": dropped.to_string() });
        if text.parse().is_ok_and(|it: Record| it.to_text(Format::Json) == whole) {
            break;
        }
    }
    Ok(written)
}

/// Tells of the records of `file`, good and bad, some at a time.
pub(crate) fn read(file: &[u8], tell: impl Fn(Value)) -> Outcome {
    if let Some(game) = wrapped_game(file) {
        tell(json!([entry(&game.into())]));
        return Ok(());
    }
    let mut reader = Reader::new(file)?;
    let mut entries = std::iter::from_fn(|| {
        let mut entry = match reader.next()? {
            Ok(record) => Some(entry(&record))
                .filter(|it| it["record"].as_str().is_some_and(|text| text.len() < LARGEST_STUDY))
                .unwrap_or_else(|| json!({ "problem": "as a study it is longer than 1 MiB" })),
            Err(cause) => json!({ "problem": problem(&cause) }),
        };
        if let Some(remark) = reader.remarks().last() {
            entry["remark"] = remark.to_string().into();
        }
        Some(entry)
    });
    for posts in 0.. {
        let batch: Vec<_> = entries.by_ref().take(RECORDS_PER_POST).collect();
        match (posts, batch.is_empty()) {
            (0, true) => return Err(ReadError::Empty.into()),
            (_, true) => break,
            _ if posts * RECORDS_PER_POST >= MOST_RECORDS => {
                return Err(format!("it has more than {MOST_RECORDS} records").into());
            }
            _ => tell(batch.into()),
        }
    }
    Ok(())
}

/// One game that a mail or a chat has broken into lines, which are then no games by themselves.
fn wrapped_game(file: &[u8]) -> Option<Game> {
    let text = str::from_utf8(file).ok().filter(|text| text.len() <= LONGEST_TRANSCRIPT)?;
    let joined = String::from_iter(text.lines().map(str::trim));
    joined.parse().ok().filter(|_| Reader::from_text(text).any(|record| record.is_err()))
}

/// The page numbers moves by their discs, where the library counts plies with the passes.
fn problem(error: &RecordError) -> String {
    let text = error.to_string();
    match &error.cause {
        FormatError::Transcript(TranscriptError::Illegal { ply, cause }) => {
            text.replacen(&format!("ply {ply}"), &format!("move {}", cause.number()), 1)
        }
        _ => text,
    }
}

/// All of `record` as text, and what a list shows of it.
pub(crate) fn entry(record: &Record) -> Value {
    let start = Some(record.game.start()).filter(|&start| start != Position::START);
    let heading = json!({
        "title": record.title().unwrap_or_default(),
        "black": record.black.name,
        "white": record.white.name,
        "event": record.event,
        "date": record.date,
        "result": record.result.map(|result| result.to_string()).unwrap_or_default(),
        "given": record.given,
        "start": start,
        "moves": Vec::from_iter(record.game.moves().map(|choice| choice.to_string())).join(" "),
        "opening": opening_name(&record.game).unwrap_or_default(),
    });
    json!({ "record": record.to_text(Format::Json), "heading": heading })
}
