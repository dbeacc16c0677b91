//! `outflank puzzles`: the positions in which a game went wrong and one move is plainly best.

use anyhow::Result;

use super::items::{GameArgs, InputGame, Skipped};
use super::refuse;
use crate::Engine;
use crate::cli::batch::progress::Progress;
use crate::cli::flags::{EngineFlags, usage};
use crate::cli::interrupt;
use crate::cli::output::{Outcome, print_json, print_line, warn};
use crate::formats::diagram;
use crate::review::{self, Puzzle, ReviewEvent};

const EXAMPLES: &str = "\
Examples:
  outflank puzzles samples/game.sgf                each board, with its solution below it
  outflank puzzles samples/game.sgf --color white  White's mistakes only
  outflank puzzles samples/games.pgn --json        one JSON object for each puzzle";

/// Find the positions in which a game went wrong and one move is plainly best
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("player", |flag| flag.help("Take only this player's mistakes; the name must be whole, in any case")))]
pub(crate) struct Args {
    #[command(flatten)]
    games: GameArgs,
    /// Print one JSON object for each puzzle
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineFlags<usage::Review>,
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let (options, limits) = (args.engine.options(), args.engine.limits());
    let (games, filter, control) = (args.games.open()?, args.games.filter(), interrupt::control()?);
    let (items, mut engine) = (games.items(false, &control)?, Engine::new(options)?);
    let (progress, mut outcome, mut searched, mut found) = (Progress::new(), Outcome::Done, 0, 0);
    let observe =
        |game: &InputGame, ply| progress.observer(format!("game {}, ply {ply}", game.place.number));
    let ended = review::puzzles(&mut engine, items, limits, &filter, &control, observe, |event| {
        match event {
            ReviewEvent::Ply(game, puzzle) => {
                progress.make_way_for_output();
                found += 1;
                print(game, puzzle, args.json)?;
            }
            ReviewEvent::Game(..) => searched += 1,
            ReviewEvent::Skipped(Skipped::Bad(place, error)) => {
                progress.clear();
                outcome = refuse(&place, &error, args.json)?;
            }
            ReviewEvent::Skipped(Skipped::Missing(error)) => return Err(error),
            ReviewEvent::Skipped(Skipped::Kept(_) | Skipped::Lost(_)) => {}
        }
        Ok(())
    });
    progress.clear();
    ended?;
    if interrupt::is_requested() {
        return Ok(Outcome::Interrupted);
    }
    if found == 0 && searched > 0 {
        warn("no puzzle was found: no mistake missed one plainly best move");
    }
    Ok(outcome)
}

fn print(game: &InputGame, puzzle: &Puzzle, json: bool) -> std::io::Result<()> {
    let Puzzle { ply, position, .. } = *puzzle;
    if json {
        return print_json(&game.row(position.side_to_move(), puzzle));
    }
    let (title, board) = (game.title(), diagram::plain(position));
    print_line(format_args!("{title}, ply {ply}\n{position}\n{board}\nSolution: {puzzle}\n"))
}
