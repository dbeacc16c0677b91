//! `outflank spsa`: tunes an engine's options.

use std::io;
use std::path::PathBuf;

use anyhow::ensure;
use clap::value_parser;
use serde_json::json;

use super::args::EngineWords;
use super::{for_the_user, read_openings, tables};
use crate::Shard;
use crate::cli::input::TextArgs;
use crate::cli::output::{
    Outcome, UsageError, cell, print_json, print_line, progress_bar, table, warn,
};
use crate::cli::{interrupt, plot};
use crate::matches::{
    EngineConfig, MatchFiles, Parameter, ParameterValues, Spsa, SpsaEvent, SpsaResult,
};

/// The values are printed so often in a run.
const PROGRESS_LINES: u64 = 20;

const AFTER_HELP: &str = "\
The file has a line for each option, as in OpenBench:
  name, int or float, value, min, max, c_end, r_end
  Margin, int, 40, 0, 200, 10, 0.002
c_end is how far from its value the option is tried; a twentieth of its range is usual.
r_end is the learning rate; 0.002 is usual for tens of thousands of games, and fewer need more.

Examples:
  outflank spsa --engine cmd=./bot tc=2+0.02 --params params.txt --games 20000 --out run.jsonl --resume
  outflank spsa --merge run.jsonl --plot paths.svg";

const PLAYING_FLAGS: [&str; 13] = [
    "engine",
    "each",
    "params",
    "games",
    "match_games",
    "openings",
    "seed",
    "adjudicate",
    "concurrency",
    "batch",
    "shard",
    "resume",
    "log",
];

/// Tune the numeric options of a UCI engine, or of this one, by games against itself
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(mut_arg("engine", |it| it.help("The engine and its limits, in the words of `match`")))]
pub(crate) struct Args {
    #[command(flatten)]
    engines: EngineWords,
    /// More such words
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    each: Vec<String>,
    /// The options to tune, one a line
    #[arg(long, value_name = "FILE", required_unless_present = "merge")]
    params: Option<PathBuf>,
    /// Games to learn from, two an opening
    #[arg(long, value_name = "N", required_unless_present = "merge")]
    #[arg(value_parser = value_parser!(u64).range(1..=100_000_000))]
    games: Option<u64>,
    /// Games of the result against the start [default: a tenth of --games, from 20 to 2000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=1_000_000))]
    match_games: Option<u64>,
    /// Transcripts or positions to start from, one a line [default: built in]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    openings: Vec<String>,
    #[command(flatten)]
    text: TextArgs,
    /// Decides the order of the openings, and what is tried in each pair
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// End each game at so many empty squares, with its exact score
    #[arg(long, value_name = "EMPTIES")]
    adjudicate: Option<u32>,
    /// Games played at the same time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// Pairs that may be under way at once [default: 8, or twice --concurrency]
    #[arg(long, value_name = "PAIRS", value_parser = value_parser!(u64).range(1..=100_000))]
    batch: Option<u64>,
    /// Play only part I of N of the next batch
    #[arg(long, value_name = "I/N", requires = "out")]
    shard: Option<Shard>,
    /// Play nothing, but join the --out files of one run and give its result
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = PLAYING_FLAGS)]
    merge: Vec<PathBuf>,
    /// Print the values now and then, and last the result, as JSON
    #[arg(long)]
    json: bool,
    /// Keep each result as it comes, so that the run can be resumed
    #[arg(long, value_name = "FILE", help_heading = "Files")]
    out: Option<PathBuf>,
    /// Draw the path of each option
    #[arg(long, value_name = "FILE.svg", value_parser = plot::svg_path, help_heading = "Files")]
    plot: Option<PathBuf>,
    /// Keep every line sent to and from the engine
    #[arg(long, value_name = "FILE", help_heading = "Files")]
    log: Option<PathBuf>,
    /// Go on with the run in the --out file
    #[arg(long, requires = "out", help_heading = "Files")]
    resume: bool,
    /// Replace files that exist, once the run is finished
    #[arg(long, conflicts_with = "resume", help_heading = "Files")]
    overwrite: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let Args { out, log, resume, overwrite, .. } = args.clone();
    let openings = args.openings.iter().map(PathBuf::from);
    let inputs = Vec::from_iter(openings.chain(args.params.clone()).chain(args.merge.clone()));
    let picture = args.plot.as_deref().map(plot::claim).transpose()?;
    let picture = picture.map(|it| it.apart_from(&inputs)).transpose()?;
    let files = MatchFiles { out, log, resume, overwrite, inputs, ..MatchFiles::default() };
    let result = match &args.params {
        Some(params) => {
            play(&asked(&args, Parameter::read_all(params, |it| warn(it))?, files)?, &args)?
        }
        None => Spsa::merge(&args.merge, &files).map_err(for_the_user)?,
    };
    if args.json { print_json(&result) } else { print_line(report(&result)) }?;
    if let Some(picture) = picture.filter(|_| result.games > 0) {
        picture.write(crate::plot::svg(&result.charts)?)?;
    }
    if interrupt::is_requested() && !result.complete {
        warn(if args.out.is_some() {
            "interrupted; --resume plays the rest"
        } else {
            "interrupted"
        });
        return Ok(Outcome::Interrupted);
    }
    ensure!(result.complete || args.shard.is_some(), "the files hold only a part of the run");
    Ok(Outcome::Done)
}

fn asked(args: &Args, parameters: Vec<Parameter>, files: MatchFiles) -> anyhow::Result<Spsa> {
    let [words] = &args.engines.0[..] else {
        return Err(UsageError("give --engine once: it plays against itself".into()).into());
    };
    let engine = EngineConfig::new(words, &args.each);
    Ok(Spsa {
        engine: engine.map_err(|cause| UsageError(format!("engine: {cause}")))?,
        parameters,
        games: args.games.unwrap_or_default(),
        match_games: args.match_games,
        batch: args.batch,
        shard: args.shard,
        openings: (!args.openings.is_empty())
            .then(|| read_openings(args.text.open(&args.openings)?))
            .transpose()?,
        seed: args.seed,
        adjudicate: args.adjudicate,
        concurrency: args.concurrency.into(),
        files,
    })
}

fn play(asked: &Spsa, args: &Args) -> anyhow::Result<SpsaResult> {
    let (control, bar) = (interrupt::control()?, progress_bar(0));
    let (interval, mut printed) = (asked.games.div_ceil(PROGRESS_LINES), io::Result::Ok(()));
    let result = asked.run(&control, |event| match event {
        SpsaEvent::Progress { games, total, values } => {
            let is_start = bar.length() != Some(total);
            bar.set_length(total);
            bar.set_position(games);
            let is_tuning = games < asked.games;
            bar.set_message(if is_tuning { cell(&words(values, "")) } else { "the match".into() });
            if is_start {
                bar.reset_eta();
            } else if is_tuning && games.is_multiple_of(interval) && printed.is_ok() {
                let print = || match args.json {
                    true => print_json(&json!({"games": games, "values": values})),
                    false => print_line(format!("{games} games: {}", words(values, ""))),
                };
                printed = bar.suspend(print).inspect_err(|_| control.stop());
            }
        }
        SpsaEvent::Warning(text) => bar.suspend(|| warn(text)),
    });
    bar.finish_and_clear();
    printed?;
    result.map_err(for_the_user)
}

/// `NAME=VALUE` for each, as a shell takes it.
fn words(values: &ParameterValues, prefix: &str) -> String {
    let word = |(name, value)| {
        let name: String = name;
        format!("{prefix}{}={value}", shlex::try_quote(&name).unwrap_or_default())
    };
    Vec::from_iter(values.options().into_iter().map(word)).join(" ")
}

fn report(result: &SpsaResult) -> String {
    let mut rows = table(&["Option", "Start", "Tuned", "Min", "Max"]);
    for (it, found) in &result.params.0 {
        let numbers = [it.value, *found, it.min, it.max].map(|number| number.to_string());
        rows.add_row([cell(&it.name)].into_iter().chain(numbers));
    }
    let SpsaResult { games, forfeits, .. } = result;
    let closing = result.closing.as_ref().map(|it| format!("\n\n{}", tables::report(it)));
    format!(
        "{}\n\n{games} games to learn from, {forfeits} forfeits. In the words of a match:\n{}{}",
        rows.trim_fmt(),
        words(&result.params, "option."),
        closing.unwrap_or_default()
    )
}
