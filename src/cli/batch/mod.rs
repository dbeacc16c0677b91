//! `outflank solve` and `outflank analyze`: one search for each record of the input.

pub(crate) mod kept;
pub(crate) mod progress;
mod table;

use std::time::Instant;

use serde::Serialize;

use self::kept::KeptArgs;
use self::progress::Progress;
use self::table::ResultTable;
use super::flags::{EngineFlags, usage};
use super::input::InputArgs;
use super::interrupt;
use super::output::{Outcome, UsageError, cell, print_json, warn};
use crate::formats::Place;
use crate::problem::{Answer, Batch, Verdict};
use crate::prover::Forecast;
use crate::{Confidence, Engine, Limits, Options, Shard};

const SOLVE_EXAMPLES: &str = "\
Examples:
  outflank solve samples/endgames.obf                    exact scores, checked against the file's
  outflank solve samples/endgames.obf --multipv all      the score of every move
  outflank solve samples/endgames.obf --wld              only who wins, which is faster
  outflank solve samples/endgames.obf --confidence 95    probable scores, faster still
  outflank solve samples/endgames.obf --shard 2/8 --json one machine's part of the file
  outflank solve samples/game.sgf --ply 32 --checkpoint long.jsonl --proof long.proof
  outflank solve 'OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O'";

const ANALYZE_EXAMPLES: &str = "\
Examples:
  outflank analyze f5d6c3 --multipv all            score every move after these three
  outflank analyze startpos --movetime 2000        think for two seconds
  outflank analyze samples/games.pgn --ply 20      the same moment of each game
  outflank analyze samples/endgames.obf --depth 8  how close depth 8 comes to the known scores
  outflank analyze - --json --level 12             answer each line of stdin as it comes";

/// Play each position out to the end, and check the scores that an OBF line carries
#[derive(Debug, clap::Args)]
#[command(after_help = SOLVE_EXAMPLES)]
#[command(mut_group("files", |files| files.conflicts_with_all(["depth", "shard"])))]
pub(crate) struct SolveArgs {
    /// Find only whether the mover wins, loses or draws
    #[arg(long)]
    wld: bool,
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    engine: EngineFlags<usage::Solve>,
    #[command(flatten)]
    kept: KeptArgs,
}

/// Search each position within the limits given
#[derive(Debug, clap::Args)]
#[command(after_help = ANALYZE_EXAMPLES)]
pub(crate) struct AnalyzeArgs {
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    engine: EngineFlags<usage::Analyze>,
}

#[derive(Debug, clap::Args)]
struct BatchArgs {
    #[command(flatten)]
    input: InputArgs,
    /// Take the position after N plies of each game, passes included [default: the last]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    /// Do only part I of N; the parts' JSON, sorted by the first key, is that of a whole run
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

/// A line of `--json`.
#[derive(Serialize)]
struct JsonRow<'a> {
    #[serde(flatten)]
    place: &'a Place,
    #[serde(flatten)]
    answer: Option<&'a Answer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

pub(crate) fn solve(SolveArgs { wld, batch, engine, kept }: SolveArgs) -> anyhow::Result<Outcome> {
    let (options, limits) = (engine.options(), engine.limits().solving(wld));
    if !kept.is_given() {
        return run(&batch, options, limits, true);
    }
    if options.endgame_confidence.is_some_and(|it| it < Confidence::CERTAIN) {
        return Err(UsageError("a checkpoint or a proof needs a confidence of 100".into()).into());
    }
    let mut solve = kept.open(&batch.input, batch.ply, wld, &options)?;
    let control = interrupt::control()?;
    solve.run(&mut Engine::new(options)?, limits, &control)?;
    solve.end(batch.json, control.is_stopped())
}

pub(crate) fn analyze(AnalyzeArgs { batch, engine }: AnalyzeArgs) -> anyhow::Result<Outcome> {
    run(&batch, engine.options(), engine.limits(), false)
}

fn run(
    args: &BatchArgs,
    options: Options,
    limits: Limits,
    is_solve: bool,
) -> anyhow::Result<Outcome> {
    let input = args.input.open_live()?;
    let mut batch = Batch::new(limits);
    (batch.ply, batch.shard) = (args.ply, args.shard.unwrap_or_default());
    batch.is_live = args.input.is_stream();
    let mut table = (!args.json).then(|| ResultTable::new(is_solve, &options));
    let forecast = options.endgame_confidence.filter(|_| is_solve).map(Forecast::new);
    let mut engine = Engine::new(options)?;

    let (progress, began, mut outcome) = (Progress::new(), Instant::now(), Outcome::Done);
    let control = interrupt::control()?;
    let observe = |place: &Place| {
        let label = if place.is_one_of_several {
            cell(&place.to_string())
        } else {
            format!("line {}", place.line)
        };
        progress.observer_with(label, forecast)
    };
    batch.run(&mut engine, input, &control, observe, |place, answer| {
        let (error, answer) = (answer.as_ref().err().map(ToString::to_string), answer.ok());
        let flaw = match answer.as_ref().map(|answer| &answer.verdict) {
            Some(Verdict::Missed(misses)) => Some(format!("missed: {misses}")),
            _ => error.clone(),
        };
        progress.make_way_for_output();
        match (&mut table, answer.as_ref()) {
            (Some(table), answer) => answer.map_or(Ok(()), |it| table.print(place, it))?,
            (None, answer) => print_json(&JsonRow { place, answer, error })?,
        }
        if let Some(flaw) = flaw {
            outcome = Outcome::Flawed;
            progress.clear();
            if answer.is_some() || !args.json {
                warn(format_args!("{place}: {flaw}"));
            }
        }
        Ok(())
    })?;
    progress.clear();
    table.map_or(Ok(()), |table| table.print_totals(began.elapsed()))?;
    if control.is_stopped() {
        warn(
            "interrupted; each search that was under way gave the best result that it had finished",
        );
        outcome = Outcome::Interrupted;
    }
    Ok(outcome)
}
