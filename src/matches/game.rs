//! A game as the `--out` file and `--json` give it.

use std::fmt;
use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::error::ensure;
use crate::board::{ByColor, Game, Move, Position};
use crate::formats::{Ending, Format, GameResult, Player, Record, Tag};

/// A finished game of a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayedGame {
    /// The game's place in the schedule, counted from 1.
    pub game: u64,
    /// The name of the engine with the black discs.
    pub black: String,
    /// The name of the other.
    pub white: String,
    /// Set unless the game began in the standard position.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// The moves that were given to the engines.
    pub opening: String,
    /// The whole transcript, opening included.
    pub moves: String,
    /// Black's final disc difference. A forfeit loses by 64.
    pub score: i32,
    /// Set unless the game was played out.
    pub forfeit: Option<Forfeit>,
    /// The thinking time of Black and of White.
    pub seconds: [f64; 2],
    /// Whether it was ended early, with the score of perfect play.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adjudicated: bool,
    /// Those after the opening, passes included. An old file has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plies: Vec<PlayedPly>,
}

/// One move of a [`PlayedGame`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayedPly {
    /// The move.
    #[serde(rename = "move", deserialize_with = "parse_move")]
    pub choice: Move,
    /// In discs, as the mover saw it, if it said.
    pub score: Option<f64>,
    /// The mover's thinking time.
    pub seconds: f64,
}

fn parse_move<'de, D: Deserializer<'de>>(from: D) -> Result<Move, D::Error> {
    String::deserialize(from)?.parse().map_err(D::Error::custom)
}

impl PlayedGame {
    pub(super) fn index(&self) -> u64 {
        self.game - 1
    }

    /// The game as the file formats know it. Fails if its moves are not legal.
    pub fn record(&self) -> Result<Record, String> {
        ensure!(self.score.unsigned_abs() <= 64, "the score is beyond 64");
        let ending = match self.forfeit.as_ref().map(|forfeit| forfeit.reason) {
            None => Ending::Played,
            Some(ForfeitReason::Time) => Ending::Time,
            Some(ForfeitReason::Resignation) => Ending::Resignation,
            Some(_) => Ending::Forfeit,
        };
        let result = Some(GameResult::by_margin(self.score).ended_by(ending));
        let [black, white] = [&self.black, &self.white].map(Player::named);
        let (game, opening) = (self.replay(&self.moves)?, self.replay(&self.opening)?);
        ensure!(
            game.plies().starts_with(opening.plies()),
            "the moves do not begin with the opening"
        );
        let given = opening.plies().len();
        // A script may have changed the moves and left these as they were.
        let is_aligned = self.plies.iter().map(|ply| ply.choice).eq(game.moves().skip(given));
        let plies = if is_aligned { &self.plies[..] } else { &[] };

        let mut record = Record { black, white, result, given, ..Record::from(game) };
        record.tags.extend(self.adjudicated.then(|| Tag::new("Termination", "adjudication")));
        for (index, ply) in (given..).zip(plies).filter(|(_, it)| it.choice != Move::Pass) {
            let note = record.note_mut(index);
            (note.score, note.time) = (ply.score, Duration::try_from_secs_f64(ply.seconds).ok());
        }
        Ok(record)
    }

    fn replay(&self, transcript: &str) -> Result<Game, String> {
        let start = self.start.as_deref().map_or(Ok(Position::START), str::parse);
        let game = Game::new(start.map_err(|cause| cause.to_string())?);
        game.followed_by(transcript).map_err(|cause| cause.to_string())
    }

    /// How many moves each engine was asked for.
    pub(super) fn moves_asked(&self) -> Result<ByColor<u32>, String> {
        let (record, mut counts) = (self.record()?, ByColor::default());
        for (position, choice) in &record.game.plies()[record.given..] {
            counts[position.side_to_move()] += u32::from(*choice != Move::Pass);
        }
        Ok(counts)
    }

    /// The game as it stands in a file of `format`.
    pub(super) fn text(&self, format: Format) -> String {
        let mut record = self.record().expect("a game is checked as it is read");
        record
            .tags
            .extend((format == Format::Pgn).then(|| Tag::new("Round", self.game.to_string())));
        record.to_text(format) + format.terminator()
    }
}

/// A game lost by anything but the discs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forfeit {
    /// The loser's name.
    pub engine: String,
    /// What it did.
    pub reason: ForfeitReason,
    /// The same in words, for people.
    pub detail: String,
}

impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} forfeits ({}): {}", self.engine, self.reason, self.detail)
    }
}

/// Why an engine forfeits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ForfeitReason {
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
    /// It resigned.
    Resignation,
}

impl fmt::Display for ForfeitReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
