//! `outflank play`: a person against the engine, in the terminal.

pub(crate) mod diagram;
mod sitting;

use std::hash::{BuildHasher, RandomState};
use std::io;

use anyhow::{Context, Result};

use self::sitting::Sitting;
pub(crate) use super::batch::input::Input;
use super::flags::{EngineFlags, LimitFlags};
use super::output::{Outcome, UsageError};
use crate::board::{Color, Game};
use crate::engine::{Engine, Options};
use crate::formats::lines::Lines;
use crate::search::Limits;

const EXAMPLES: &str = "\
Examples:
  outflank play --level 1                 an opponent that a beginner can beat
  outflank play --side white --level 6    let the engine begin
  outflank play --max-loss 4              strong, but different in every game
  outflank play f5d6c3d3c4                go on from an opening, or from a game you left

Type a square such as f5, or hint, undo, help or quit.
Each game has a new seed unless --seed gives one. NO_COLOR=1 draws the board in plain text.";

/// New seeds stay below this, to be easy to type again.
const SEED_LIMIT: u64 = 1_000_000;

/// Play against the engine in the terminal
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A transcript, a position or a file of one game to go on from
    #[arg(allow_hyphen_values = true)]
    input: Option<String>,
    /// Your colour [default: the side to move]
    #[arg(long, ignore_case = true)]
    side: Option<Side>,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Side {
    Black,
    White,
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let game = args.input.as_deref().map_or_else(|| Ok(Game::default()), first_game)?;
    let mover = game.position().side_to_move();
    let person = match args.side {
        Some(Side::Black) => Color::Black,
        Some(Side::White) => Color::White,
        None => mover,
    };
    let seed = RandomState::new().hash_one(0) % SEED_LIMIT;
    let options = args.engine.over(Options { seed, ..Options::on_all_cores() });
    let limits = args.limits.over(Limits { level: options.level, ..Limits::default() });
    let sitting = Sitting::new(game, person, Engine::new(options)?, limits);
    sitting.play(Lines::new(io::stdin().lock()))?;
    Ok(Outcome::Done)
}

fn first_game(input: &str) -> Result<Game> {
    if input == "-" {
        return Err(UsageError("standard input is needed for your moves".into()).into());
    }
    let record = Input::open(input)?.next().with_context(|| format!("no game in {input}"))?;
    Ok(record?.game)
}
