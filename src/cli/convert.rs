//! `outflank convert`: the records of an input in another format.

use std::io::{self, BufWriter, Write};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::input::InputArgs;
use super::output::{Outcome, escaped, verbatim, warn};
use super::pick::PickArgs;
use crate::formats::{Dropped, Format, Record, Repeats};
use crate::storage::ensure_stdout_apart_from;
use crate::{Game, Position};

const EXAMPLES: &str = "\
Examples:
  outflank convert samples/games.pgn --to ggf                          for NBoard
  outflank convert samples/games.pgn --to obf --empties 14 --unique    endgames to solve
  outflank convert samples/games.pgn --to transcript --ply 8 --unique  openings for a match
  outflank convert samples/games.pgn --to json --player 'Outflank level 3'";

/// Write games and positions to stdout in another format
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = formats())]
    to: Format,
    #[command(flatten)]
    pick: PickArgs,
    /// Cut each game after N plies, passes included, and leave out the shorter ones
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Cut each game at N empty squares, and leave out those that never have that many
    #[arg(long, value_name = "N", conflicts_with = "ply", value_parser = clap::value_parser!(u32).range(..=64))]
    empties: Option<u32>,
    /// Leave out repeats under symmetry: of the position for obf or a cut game, else of the game
    #[arg(long)]
    unique: bool,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    let names = PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name()));
    names.try_map(|name| name.parse::<Format>())
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    ensure_stdout_apart_from(&args.input.words)?;
    let input = args.input.open()?;
    let source = input.name().to_owned();
    let is_position = args.to == Format::Obf || args.ply.is_some() || args.empties.is_some();
    let mut seen = Repeats::default();
    let mut is_repeat = |game: &Game| {
        seen.is_repeat(&if is_position { Game::new(game.position()) } else { game.clone() })
    };
    let mut stdout = BufWriter::new(io::stdout().lock());
    let (mut outcome, mut too_short, mut repeats) = (Outcome::Done, 0_u64, 0_u64);
    let mut dropped = Dropped::default();

    args.pick.for_each(input, |place, record| {
        match record.map(|record| args.cut(record)) {
            Ok(None) => too_short += 1,
            Ok(Some(record)) if args.unique && is_repeat(&record.game) => repeats += 1,
            Ok(Some(record)) => {
                let text = record.write(args.to, &mut dropped) + args.to.terminator();
                let safe = if args.to == Format::Json { escaped } else { verbatim };
                stdout.write_all(safe(&text).as_bytes())?;
            }
            Err(error) => {
                outcome = Outcome::Flawed;
                warn(format_args!("{place}: {error}"));
            }
        }
        Ok(())
    })?;
    stdout.flush()?;

    if !dropped.is_empty() {
        warn(format_args!("{} cannot hold: {dropped}", args.to));
    }
    for (count, why) in [(too_short, "for never getting there"), (repeats, "as repeats")] {
        if count > 0 {
            warn(format_args!("{source}: left out {count} {why}"));
        }
    }
    Ok(outcome)
}

impl Args {
    /// `record` up to the moment that the flags name, if it gets there.
    fn cut(&self, mut record: Record) -> Option<Record> {
        // Of two positions with as many empty squares, the one after the pass has moves.
        let fits = |&(ply, position): &(usize, Position)| {
            self.ply.is_none_or(|it| it == ply)
                && self.empties.is_none_or(|it| it == position.empties())
        };
        record.truncate(record.game.positions().enumerate().filter(fits).last()?.0);
        Some(record)
    }
}
