//! A record for scripts. `docs/files.md` lists the keys.

use serde::Serialize;

use super::record::Record;
use super::transcript;
use crate::board::Position;

#[derive(Serialize)]
struct Game<'a> {
    black: Option<&'a str>,
    white: Option<&'a str>,
    event: Option<&'a str>,
    date: Option<&'a str>,
    result: Option<String>,
    score: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    moves: String,
    position: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    given: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    known: Vec<Known>,
}

#[derive(Serialize)]
struct Known {
    #[serde(rename = "move")]
    choice: String,
    score: i32,
}

pub(super) fn write(record: &Record) -> String {
    serde_json::to_string(&Game::new(record)).expect("its keys are text")
}

impl<'a> Game<'a> {
    fn new(record: &'a Record) -> Self {
        let text = |text: &'a String| (!text.is_empty()).then_some(text.as_str());
        let start = Some(record.game.start()).filter(|&start| start != Position::START);
        let known = record.known.iter();
        // The moves are a transcript's last word, after any board.
        let transcript = transcript::write(record);
        let moves = transcript.rsplit(' ').next().filter(|_| !record.game.plies().is_empty());
        Self {
            black: text(&record.black.name),
            white: text(&record.white.name),
            event: text(&record.event),
            date: text(&record.date),
            result: record.result.map(|result| result.to_string()),
            score: record.result.and_then(|result| result.margin()),
            start: start.map(|start| start.to_string()),
            moves: moves.unwrap_or_default().to_owned(),
            position: record.game.position().to_string(),
            given: Some(record.given).filter(|&given| given > 0),
            known: known
                .map(|(choice, score)| Known {
                    choice: choice.to_string(),
                    score: score.discs() as i32,
                })
                .collect(),
        }
    }
}
