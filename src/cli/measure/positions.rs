//! The positions to measure on: the user's, or built-in ones.

use anyhow::ensure;
use clap::ValueHint;

use crate::board::{Game, Position};
use crate::cli::batch::input::{Input, not_a_flag};
use crate::cli::output::{Outcome, warn};
use crate::formats;

/// Self-play games of this engine that no weights were fitted to.
const GAMES: &str = include_str!("games.txt");

/// Built-in midgames run from this many empty squares down to [`LAST_MIDGAME_EMPTIES`].
const FIRST_MIDGAME_EMPTIES: u32 = 54;
const LAST_MIDGAME_EMPTIES: u32 = 24;

/// One position from each built-in game, spread evenly over the midgame.
pub(super) fn midgames() -> impl Iterator<Item = Position> {
    // This stride visits every stage, and already the first few positions lie far apart.
    from_games((LAST_MIDGAME_EMPTIES..=FIRST_MIDGAME_EMPTIES).cycle().step_by(12))
}

/// The position with `empties` empty squares from each built-in game.
pub(super) fn endgames(empties: u32) -> impl Iterator<Item = Position> {
    from_games(std::iter::repeat(empties))
}

fn from_games(stages: impl Iterator<Item = u32>) -> impl Iterator<Item = Position> {
    GAMES.lines().zip(stages).filter_map(|(transcript, empties)| {
        let game: Game = transcript.parse().expect("the built-in games are legal");
        game.plies()
            .iter()
            .map(|&(position, _)| position)
            .rfind(|position| position.empties() == empties)
    })
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct PositionArgs {
    /// A file of positions or games, - for standard input, or one position [default: built in]
    #[arg(allow_hyphen_values = true, value_parser = not_a_flag, value_hint = ValueHint::FilePath)]
    input: Option<String>,
    /// Use only the first N positions [default: all of INPUT, or 62 of the 124 built-in ones]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// Search to the end of the game, and measure against exact scores
    #[arg(long, conflicts_with = "depth")]
    pub solve: bool,
}

impl PositionArgs {
    /// The positions that have a move to find. Bad records are named on stderr and left out.
    pub(super) fn load(
        &self,
        built_in_solve_empties: u32,
    ) -> anyhow::Result<(Vec<Position>, Outcome)> {
        const USUAL_BUILT_IN: u32 = 62;
        let Some(text) = &self.input else {
            let count = self.positions.unwrap_or(USUAL_BUILT_IN) as usize;
            let positions = if self.solve {
                endgames(built_in_solve_empties).take(count).collect()
            } else {
                midgames().take(count).collect()
            };
            return Ok((positions, Outcome::Done));
        };
        let mut input = Input::new(formats::open(text)?);
        let (name, mut positions, mut outcome) =
            (input.name().to_owned(), Vec::new(), Outcome::Done);
        while self.positions.is_none_or(|count| positions.len() < count as usize)
            && let Some(record) = input.next()
        {
            match record {
                Ok(record) if record.game.position().is_over() => {
                    warn(format_args!(
                        "{name}: line {}: left out, since the game is over",
                        record.line
                    ));
                }
                Ok(record) => positions.push(record.game.position()),
                Err(error) => {
                    warn(format_args!("{name}: {error}"));
                    outcome = Outcome::Flawed;
                }
            }
        }
        ensure!(!positions.is_empty(), "{name} gives no position to measure on");
        Ok((positions, outcome))
    }
}
