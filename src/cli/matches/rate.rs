//! `outflank rate`: a rating list from games, or one engine's rating from new ones.

use std::io;

use anyhow::ensure;
use clap::{ArgGroup, value_parser};

use super::args::{EngineWords, FileFlags};
use super::{for_the_user, tables, watch};
use crate::Control;
use crate::cli::input::InputArgs;
use crate::cli::interrupt;
use crate::cli::output::{Outcome, print_json, print_line, progress_bar, warn};
use crate::matches::{
    EngineConfig, Match, MatchEvent, RatingList, RatingRow, ReportPage, measure_scale,
};
use crate::storage::Destination;

const ENGINE_GAMES: u64 = 200;
const SCALE_GAMES: u64 = 3000;

const AFTER_HELP: &str = "\
`outflank match --help` lists the words of an engine. Its rating is on the scale of --elo, where a
random mover is 0. So is a list in which a player is named elo=N; any other has a mean of 0.

Examples:
  outflank rate --engine cmd=\"python3 bot.py\"
  outflank rate --engine cmd=\"gtp-rhino -b 0 -m 3\" proto=gtp --out rhino.jsonl --resume
  outflank rate monday.jsonl tuesday.jsonl
  outflank rate samples/games.pgn --anchor 'Outflank level 3=1500'";

/// Rate an engine by playing it, or all the players in files of games
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(group(ArgGroup::new("source").args(["input", "engine", "scale"]).required(true)))]
#[command(group(
    ArgGroup::new("kept").args(["out", "ggf", "pgn", "log", "resume", "overwrite", "seed"])
        .multiple(true).conflicts_with_all(["input", "scale"])
))]
#[command(mut_arg("input", |input| input.help("Files or folders of games, or - for standard input")))]
#[command(mut_arg("engine", |engine| engine.help("The engine to rate")))]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs<false>,
    /// Fix that player's rating; may be given for several
    #[arg(long, value_name = "NAME=ELO", value_parser = anchor, conflicts_with_all = ["engine", "scale"])]
    anchor: Vec<(String, f64)>,
    #[command(flatten)]
    engines: EngineWords,
    /// Measure the scale of --elo and the levels anew, which takes some minutes
    #[arg(long, conflicts_with = "report")]
    scale: bool,
    /// Games to play [default: 200; with --scale, 3000 between cheap neighbours]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=100_000_000))]
    #[arg(conflicts_with = "input")]
    games: Option<u64>,
    /// Decides the order of the openings and the engines' random choices
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Games played at the same time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    #[arg(conflicts_with = "input")]
    concurrency: u16,
    /// Print a JSON object for each player that is rated, best first
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    files: FileFlags,
}

/// A name may have `=` in it, as `depth=4` has.
fn anchor(text: &str) -> Result<(String, f64), &'static str> {
    let read = |(name, elo): (&str, &str)| Some((name.into(), elo.trim().parse().ok()?));
    text.rsplit_once('=').and_then(read).ok_or("expected a player's name, = and a number")
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    match () {
        () if args.scale => rate_scale(&args),
        () if args.input.is_empty() => rate_engine(&args),
        () => rate_files(&args),
    }
}

fn rate_files(args: &Args) -> anyhow::Result<Outcome> {
    let (input, mut list) = (args.input.open()?.with_numbered_players(), RatingList::default());
    let source = input.name().to_owned();
    let claim = |path| Destination::claim(path, true)?.apart_from(&args.input.words);
    let file = args.files.report.as_deref().map(claim).transpose()?;
    let (mut report, mut number) = (file.map(|file| (file, ReportPage::default())), 0);
    let outcome = input.for_each_good(|_, record| {
        list.add(&record);
        number += 1;
        report.iter_mut().for_each(|(_, page)| page.add(number, &record));
        Ok(())
    })?;
    let ratings = list.fit(&args.anchor).map_err(for_the_user)?;
    for (count, what) in [
        (ratings.unrated, "records that lack a result, or two players with different names"),
        (ratings.duplicates, "games that repeat an earlier one of the same players"),
    ] {
        (count > 0).then(|| warn(format_args!("left out {count} {what}")));
    }
    ensure!(!ratings.rows.is_empty(), "{source} holds no game that can be rated");
    // The page comes first, since a closed pipe ends the command.
    if let Some((file, page)) = report {
        file.write(page.html(&ratings.rows, None, &Control::new())?)?;
    }
    print_rows(args, &ratings.rows)?;
    Ok(outcome)
}

fn rate_engine(args: &Args) -> anyhow::Result<Outcome> {
    let engine = |words: &Vec<String>| EngineConfig::new(words, &[]).map_err(for_the_user);
    let asked = Match {
        engines: args.engines.0.iter().map(engine).collect::<Result<_, _>>()?,
        adaptive: true,
        games: args.games.or(Some(ENGINE_GAMES)),
        seed: args.seed,
        concurrency: args.concurrency.into(),
        files: args.files.match_files(Vec::new()),
        ..Match::default()
    };
    let control = interrupt::control()?;
    let result = watch(false, &control, |on_event| asked.play(&control, on_event))?;
    if args.json { print_json(&result.first) } else { print_line(tables::rating(&result)) }?;
    if !result.complete {
        warn(args.files.interruption());
    }
    Ok(if result.complete { Outcome::Done } else { Outcome::Interrupted })
}

fn rate_scale(args: &Args) -> anyhow::Result<Outcome> {
    let (bar, games) = (progress_bar(0), args.games.unwrap_or(SCALE_GAMES));
    let on_event = |event: MatchEvent<'_>| match event {
        MatchEvent::Started { games, .. } => {
            bar.reset();
            bar.set_length(games as u64);
        }
        MatchEvent::Game(game, _) if game.game == 1 => {
            bar.set_message(format!("{} against {}", game.black, game.white));
        }
        _ => bar.inc(1),
    };
    let rows = measure_scale(games, args.concurrency.into(), &interrupt::control()?, on_event);
    bar.finish_and_clear();
    let Some(rows) = rows? else { return Ok(Outcome::Interrupted) };
    print_rows(args, &rows)?;
    Ok(Outcome::Done)
}

fn print_rows(args: &Args, rows: &[RatingRow]) -> io::Result<()> {
    if args.json { rows.iter().try_for_each(print_json) } else { print_line(tables::list(rows)) }
}
