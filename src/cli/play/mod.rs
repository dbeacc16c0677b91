//! `outflank play`: a person against the engine, in the terminal.

mod diagram;
mod game;

use std::io;
use std::num::NonZero;

use anyhow::{Context, Result, ensure};

use self::game::TerminalGame;
use super::flags::{EngineFlags, usage};
use super::input::InputArgs;
use super::output::{Outcome, UsageError, warn};
use crate::formats::{Lines, Record};
use crate::{Color, Engine};

const EXAMPLES: &str = "\
Examples:
  outflank play --level 1                 an opponent that a beginner can beat
  outflank play --elo 900                 any strength, from a random mover's 0 up
  outflank play --side white --level 6    let the engine begin
  outflank play --max-loss 4              strong, but different in every game
  outflank play f5d6c3d3c4                go on from an opening, or from a game you left
  outflank play samples/game.sgf --ply 42 try a moment of a game again

Type a square such as f5, or hint, undo, review, help or quit.
Each game has a new seed unless --seed gives one. NO_COLOR=1 draws the board in plain text.";

const INPUT_HELP: &str = "A transcript, a position or files of games or positions to go on from";

/// Play against the engine in the terminal
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("input", |input| input.help(INPUT_HELP)))]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs<false>,
    /// Go on from the Nth record of the input [default: the first]
    #[arg(long, value_name = "N", requires = "input")]
    game: Option<NonZero<usize>>,
    /// Go on from the position after N plies of that game [default: its last]
    #[arg(long, value_name = "N", requires = "input")]
    ply: Option<usize>,
    /// Your colour [default: the side to move]
    #[arg(long, ignore_case = true)]
    side: Option<Side>,
    #[command(flatten)]
    engine: EngineFlags<usage::Play>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Side {
    Black,
    White,
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let start = args.start()?;
    let person = match args.side {
        Some(Side::Black) => Color::Black,
        Some(Side::White) => Color::White,
        None => start.game.position().side_to_move(),
    };
    let options = args.engine.options();
    let limits = args.engine.limits();
    let game = TerminalGame::new(start, person, Engine::new(options)?, limits);
    game.play(Lines::new(io::stdin().lock()))?;
    Ok(Outcome::Done)
}

impl Args {
    fn start(&self) -> Result<Record> {
        if self.input.is_empty() {
            return Ok(Record::default());
        }
        if self.input.has_stdin() {
            return Err(UsageError("standard input is needed for your moves".into()).into());
        }
        let mut input = self.input.open()?;
        let (source, number) =
            (input.name().to_owned(), self.game.unwrap_or(NonZero::<usize>::MIN));
        let record = input.nth(number.get() - 1);
        let (place, record) = record.with_context(|| format!("{source} has no game {number}"))?;
        let mut record = record.context(place)?;
        if self.game.is_none() && input.next().is_some() {
            warn(format_args!("{source}: this is the first of its records; --game picks another"));
        }
        let length = record.game.plies().len();
        let ply = self.ply.unwrap_or(length);
        ensure!(ply <= length, "{source}: there is no ply {ply}; the game has {length}");
        record.truncate(ply);
        Ok(record)
    }
}
