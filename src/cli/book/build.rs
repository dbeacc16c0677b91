//! `book build`.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use clap::value_parser;

use super::{Out, open, tell_of};
use crate::Shard;
use crate::book_tools::{BookBuild, BookFile, BuildError, Roots};
use crate::cli::flags::{EngineFlags, usage};
use crate::cli::input::TextArgs;
use crate::cli::observer::observed_and_logged;
use crate::cli::output::{Outcome, UsageError, warn};

const EXAMPLES: &str = "\
Examples:
  outflank book build --positions 200 --depth 14 --out small.book
  outflank book build --games samples/games.pgn --plies 12 --depth 14 --out mine.book
  outflank book build --from small.book --depth 16 --out deeper.book";

/// Grow a book by search, best lines first, from the start or along some games
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Grow until the book has this many [default: 1000, but no growth with --games or --from]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// Search every position at least this deep [default: 20]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=60))]
    depth: Option<u32>,
    /// The depth of the searches that choose the positions [default: 12, at most --depth]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=60))]
    scout_depth: Option<u32>,
    /// Choose lines as if each move lost this much; less follows the best lines further [default: 0.5]
    #[arg(long, value_name = "DISCS")]
    move_cost: Option<f64>,
    /// Take in the positions of these games or lines, and grow from them
    #[arg(long, value_name = "INPUT", num_args = 1..)]
    games: Vec<String>,
    #[command(flatten)]
    text: TextArgs,
    /// Follow each game for this many plies
    #[arg(long, value_name = "N", default_value_t = 20, requires = "games")]
    plies: usize,
    /// Begin with this book: a file, or builtin
    #[arg(long, value_name = "BOOK")]
    from: Option<PathBuf>,
    /// Stop once the positions are chosen, for shards to begin --from
    #[arg(long, conflicts_with = "shard")]
    outline: bool,
    /// Deepen only part I of N of the positions; `book merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    out: Out,
    /// Go on with that file and its settings, after a stop or to make it larger or deeper
    #[arg(long, conflicts_with = "overwrite")]
    resume: bool,
    #[command(flatten)]
    engine: EngineFlags<usage::BookBuild>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Outcome> {
    if !args.resume && args.positions.is_none() && !(args.games.is_empty() && args.from.is_none()) {
        if args.scout_depth.is_some() && !args.outline {
            warn("--scout-depth has no effect without --positions");
        }
        if args.move_cost.is_some() {
            warn("--move-cost has no effect without --positions");
        }
    }
    let Out { path, overwrite } = &args.out;
    let file =
        if args.resume { BookFile::resume(path) } else { BookFile::start(path, *overwrite) }?;
    let (options, games) = (args.engine.options(), args.games.iter().map(Path::new));
    let file = file.apart_from(games.chain(options.files()))?;

    let (mut roots, mut outcome) = (Roots::default(), Outcome::Done);
    if !args.games.is_empty() {
        outcome = args.text.open(&args.games)?.for_each_good(|_, record| {
            roots.add_game(&record.game, args.plies);
            Ok(())
        })?;
        ensure!(!roots.is_empty(), "--games gives no position to build on");
    }
    let build = BookBuild {
        from: args.from.as_deref().map(open).transpose()?,
        roots,
        positions: args.positions.map(|count| count as usize),
        depth: args.depth,
        scout_depth: args.scout_depth,
        move_cost: args.move_cost,
        outline: args.outline,
        shard: args.shard,
        confidence: args.engine.has("confidence").then_some(options.confidence),
        options,
    };

    match observed_and_logged(true, |observer| build.run(file, observer))? {
        Err(BuildError::Setting(rule)) => bail!(UsageError(rule.into())),
        Err(error @ BuildError::LacksWeights(_)) => {
            bail!(
                "cannot resume {}: {error}; give --weights, or begin anew --from it",
                path.display()
            )
        }
        Err(BuildError::Stopped(Some(saved))) => {
            bail!("interrupted; --resume goes on from {}", saved.display())
        }
        // A part's depths and gaps say nothing of the whole.
        Ok(_) if args.shard.is_some() => {}
        built => tell_of(&built?, path),
    }
    Ok(outcome)
}
