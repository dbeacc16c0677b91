//! What is kept of a game.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::board::{Game, Position};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct GameRecord {
    /// The game's place in the schedule, counted from 1.
    pub game: u64,
    pub black: String,
    pub white: String,
    /// Set unless the game began in the standard position.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    pub opening: String,
    /// The whole transcript, opening included.
    pub moves: String,
    /// Black's final disc difference. A forfeit loses by 64.
    pub score: i32,
    pub forfeit: Option<Forfeit>,
    /// The thinking time of Black and of White.
    pub seconds: [f64; 2],
}

impl GameRecord {
    pub(super) fn index(&self) -> u64 {
        self.game - 1
    }

    pub(super) fn replay(&self) -> anyhow::Result<Game> {
        let start = self.start.as_deref().map_or(Ok(Position::START), str::parse)?;
        Ok(Game::new(start).followed_by(&self.moves)?)
    }
}

/// A game lost by anything but the discs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Forfeit {
    pub engine: String,
    pub reason: Reason,
    pub detail: String,
}

impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} forfeits ({}): {}", self.engine, self.reason, self.detail)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Reason {
    /// It answered with an illegal move, or with something that is no move.
    IllegalMove,
    /// It ended, or closed its output.
    Crash,
    /// It gave no answer within its timeout.
    Silence,
    /// Its clock or its move time ran out.
    Time,
    /// It wrote without end.
    Flood,
    /// It refused a command that the game cannot go on without.
    Refusal,
    Resignation,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
