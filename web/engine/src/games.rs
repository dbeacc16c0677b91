//! The rules, the readers and the writers, for the page.

use outflank::book::opening_name;
use outflank::formats::{Dropped, Format, ReadError, Reader, Record};
use outflank::{Color, Game, Position};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Outcome;

/// The page lists every record of a file and keeps them all, which bounds their number.
const MOST_RECORDS: usize = 20_000;
const RECORDS_PER_POST: usize = 200;

/// A game as the page keeps it.
#[derive(Deserialize)]
pub(crate) struct Moves {
    /// None for the usual start.
    start: Option<String>,
    moves: Vec<String>,
}

impl Moves {
    pub(crate) fn played(&self) -> Outcome<Game> {
        let start = self.start.as_deref().map_or(Ok(Position::START), str::parse)?;
        Ok(Game::new(start).followed_by(&self.moves.join(" "))?)
    }

    /// This game with what still holds for it of the record in `text`, which may be empty.
    pub(crate) fn in_record(&self, text: &str) -> Outcome<Record> {
        let game = self.played()?;
        let mut record: Record = if text.is_empty() { Record::default() } else { text.parse()? };
        // A record without moves only names the players, wherever their game starts.
        if record.game == Game::default() {
            record.game = Game::new(game.start());
        }
        Ok(record.with_game(&game))
    }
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
            "over": position.is_over(),
            "opening": opening,
        })
    };
    game.positions().map(describe).collect()
}

/// The text, and what its format could not hold. Without a `format` it is the shortest that holds
/// all, for a link.
pub(crate) fn write(record: &Record, format: Option<&str>) -> Outcome<Value> {
    let written = |format: Format| {
        let mut dropped = Dropped::default();
        json!({ "text": record.write(format, &mut dropped), "dropped": dropped.to_string() })
    };
    let mut whole =
        [Format::Transcript, Format::Pgn].into_iter().map(written).filter(|it| it["dropped"] == "");
    Ok(match format {
        Some(name) => written(name.parse()?),
        None => whole.next().unwrap_or_else(|| written(Format::Json)),
    })
}

/// Tells of the records of `file`, good and bad, some at a time.
pub(crate) fn read(file: &[u8], tell: impl Fn(Value)) -> Outcome {
    let mut reader = Reader::new(file)?;
    let mut entries = std::iter::from_fn(|| {
        let mut entry = match reader.next()? {
            Ok(record) => entry(&record),
            Err(cause) => json!({ "problem": cause.to_string() }),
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

fn entry(record: &Record) -> Value {
    let start = Some(record.game.start()).filter(|&start| start != Position::START);
    json!({
        "start": start,
        "moves": Vec::from_iter(record.game.moves().map(|choice| choice.to_string())).join(" "),
        "black": record.black.name,
        "white": record.white.name,
        "event": record.event,
        "date": record.date,
        "result": record.result.map(|result| result.to_string()).unwrap_or_default(),
        "record": record.to_text(Format::Json),
    })
}
