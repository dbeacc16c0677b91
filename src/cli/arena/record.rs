//! A game as the `--out` file and `--json` give it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::board::{ByColor, Game, Move, Position};
use crate::formats::{Ending, Format, GameResult, Player, Record};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PlayedGame {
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

impl PlayedGame {
    pub(super) fn index(&self) -> u64 {
        self.game - 1
    }

    pub(super) fn replay(&self) -> anyhow::Result<Game> {
        self.game_of(&self.moves)
    }

    fn game_of(&self, transcript: &str) -> anyhow::Result<Game> {
        let start = self.start.as_deref().map_or(Ok(Position::START), str::parse)?;
        Ok(Game::new(start).followed_by(transcript)?)
    }

    /// How many moves each engine was asked for.
    pub(super) fn moves_asked(&self) -> anyhow::Result<ByColor<u32>> {
        let (game, given) = (self.replay()?, self.game_of(&self.opening)?.plies().len());
        let mut counts = ByColor::default();
        for (position, choice) in game.plies().iter().skip(given) {
            counts[position.side_to_move()] += u32::from(*choice != Move::Pass);
        }
        Ok(counts)
    }

    pub(super) fn ggf_line(&self) -> anyhow::Result<String> {
        // Beside a loss on time, GGF's only mark for an early end is a resignation's.
        let result = self.forfeit.as_ref().map(|forfeit| {
            let is_late = forfeit.reason == Reason::Time;
            GameResult::by_margin(self.score).ended_by(if is_late {
                Ending::Time
            } else {
                Ending::Resignation
            })
        });
        let [black, white] = [&self.black, &self.white].map(Player::named);
        let record = Record { black, white, result, ..Record::from(self.replay()?) };
        Ok(record.to_text(Format::Ggf) + "\n")
    }

    /// Whether `line` has the moves of this game, whichever version wrote it.
    pub(super) fn is_in_ggf(&self, line: &str) -> bool {
        line.parse::<Record>().is_ok_and(|read| read.game.to_string() == self.moves)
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
