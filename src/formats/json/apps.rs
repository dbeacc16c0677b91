//! The games that Othello Quest and Egaroucid save.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::shape::take;
use crate::board::{Color, Game, Move, Square};
use crate::formats::error::FormatError;
use crate::formats::figures::for_black;
use crate::formats::note::Note;
use crate::formats::pgn;
use crate::formats::record::Record;
use crate::formats::result::{Ending, GameResult};

/// Each of Quest's moves has a square `m` and milliseconds `t`. The last may have a status `s`.
pub(super) fn read_quest(position: &Value) -> Result<Record, FormatError> {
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
            record.result =
                read_status(status, side).map(|it| it.ended_by(Ending::in_words(status)));
        }
    }
    Ok(record)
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

/// A position of Egaroucid's, under the number of its discs. Its squares count back from h8.
#[derive(Deserialize)]
struct Snapshot {
    board_player: u64,
    board_opponent: u64,
    /// The mover: 0 for Black.
    player: u8,
    /// The move that led here.
    policy: i64,
    /// Black's score, if it is within ±64.
    value: Option<f64>,
}

pub(super) fn is_egaroucid(object: &Map<String, Value>) -> bool {
    let is_count = |key: &str| (0..=64).any(|discs: u8| discs.to_string() == key);
    object.iter().any(|(key, value)| value.get("board_player").is_some() && is_count(key))
}

pub(super) fn read_egaroucid(object: &mut Map<String, Value>) -> Result<Record, FormatError> {
    let mut record = None;
    for discs in (0..=64).map(|discs: u8| discs.to_string()) {
        if !object.contains_key(&discs) {
            continue;
        }
        let damaged = || FormatError::unexpected(&discs, "a position as Egaroucid saves it");
        let snapshot: Snapshot = take(object, &discs).ok_or_else(damaged)?;
        let mover = if snapshot.player == 0 { Color::Black } else { Color::White };
        let cell = |square: Square| match [snapshot.board_player, snapshot.board_opponent]
            .map(|discs| discs >> (63 - square.index()) & 1)
        {
            [1, _] => mover.letter(),
            [_, 1] => (!mover).letter(),
            _ => '-',
        };
        let position =
            String::from_iter(Square::all().map(cell).chain([mover.letter()])).parse()?;
        let Some(record) = &mut record else {
            record = Some(Record::from(Game::new(position)));
            continue;
        };
        let square = Square::all().find(|square| 63 - square.index() as i64 == snapshot.policy);
        let side = acting_side(&record.game, false);
        let score = snapshot.value.filter(|it| it.abs() <= 64.0).map(|it| for_black(it, side));
        let note = Note { score, ..Note::default() };
        record.play_as(side, Ok(Move::Place(square.ok_or_else(damaged)?)), note)?;
        if Square::all().any(|square| record.game.position().disc(square) != position.disc(square))
        {
            return Err(FormatError::unexpected(&discs, "the position that its move leads to"));
        }
    }
    let mut record = record.ok_or(FormatError::NoGame)?;
    // The counts are -1 until the game has ended.
    let counts = ["black_discs", "white_discs"].map(|key| take::<i8>(object, key));
    if let [Some(black @ 0..), Some(white @ 0..)] = counts {
        record.result = Some(GameResult::by_margin(i32::from(black) - i32::from(white)));
    }
    Ok(record)
}
