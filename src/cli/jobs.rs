//! `outflank jobs`: the two ends of a solve on many machines, and what more machines would gain.

use std::io;
use std::path::PathBuf;

use anyhow::Context;
use serde::Deserialize;
use serde_json::json;

use super::batch::kept::KeptArgs;
use super::flags::{EngineFlags, usage};
use super::input::InputArgs;
use super::interrupt;
use super::output::{Outcome, UsageError, print_json, print_line, table};
use crate::prover::{JobResult, ProofJob, Simulation};
use crate::{Control, Engine, OptionError, Options};

/// The parts of a solve on many machines, which `scripts/cluster.py prove` joins
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: JobsCommand,
}

#[derive(Debug, clap::Subcommand)]
enum JobsCommand {
    /// Plan one solve: answer each line of results on stdin with a line of new jobs
    Deal(DealArgs),
    /// Answer each job on stdin with a line that has its result
    Run(EngineFlags<usage::Proof>),
    /// Tell from a finished checkpoint how much faster more workers would be
    #[command(after_help = "Example:\n  outflank jobs simulate long.jsonl --workers 16,256,4096")]
    Simulate(SimulateArgs),
}

#[derive(Debug, clap::Args)]
struct AimArgs {
    /// As in `solve`: only whether the mover wins, loses or draws
    #[arg(long)]
    wld: bool,
    /// As in `solve`: how many of the best moves get a score, or all
    #[arg(long, value_name = "N", default_value = "1", value_parser = lines)]
    multipv: usize,
}

fn lines(text: &str) -> Result<usize, OptionError> {
    let mut options = Options::default();
    options.set("multipv", text).map(|()| options.multipv)
}

#[derive(Debug, clap::Args)]
struct DealArgs {
    #[command(flatten)]
    input: InputArgs,
    /// Take the position after N plies of the game [default: the last]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    #[command(flatten)]
    aim: AimArgs,
    /// Those of each worker, to which the size of a job is suited
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Print the result, after the last line of jobs, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    kept: KeptArgs,
}

#[derive(Debug, clap::Args)]
struct SimulateArgs {
    /// The checkpoint of a finished solve
    checkpoint: PathBuf,
    /// How many jobs may run at a time, in each simulation
    #[arg(long, value_name = "N,..", value_delimiter = ',', default_value = "16,256,4096")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    workers: Vec<u32>,
    #[command(flatten)]
    aim: AimArgs,
    /// Print one JSON object for each simulation
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineFlags<usage::Proof>,
}

/// A line for `jobs deal`.
#[derive(Deserialize)]
struct Delivery {
    results: Vec<JobResult>,
    /// The most new jobs that are wanted.
    room: usize,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    match args.command {
        JobsCommand::Deal(args) => deal(args),
        JobsCommand::Run(engine) => work(engine.options()),
        JobsCommand::Simulate(args) => simulate(&args),
    }
}

/// The JSON values on stdin, each as soon as it is whole.
fn messages<T: serde::de::DeserializeOwned>() -> impl Iterator<Item = anyhow::Result<T>> {
    let values = serde_json::Deserializer::from_reader(io::stdin().lock()).into_iter();
    values.map(|value| value.context("cannot read standard input"))
}

fn deal(args: DealArgs) -> anyhow::Result<Outcome> {
    if args.input.has_stdin() {
        return Err(UsageError("standard input is for the results, not the position".into()).into());
    }
    let mut options = Options::default();
    (options.multipv, options.threads) = (args.aim.multipv, args.threads.into());
    let mut solve = args.kept.open(&args.input, args.ply, args.aim.wld, &options)?;
    for delivery in messages() {
        let Delivery { results, room } = delivery?;
        let recorded = results.iter().try_for_each(|result| solve.prover.record(result));
        recorded.map_err(|error| solve.with_advice(error))?;
        let jobs = Vec::from_iter(std::iter::from_fn(|| solve.prover.next_job()).take(room));
        let done = solve.prover.is_done();
        print_json(&json!({"jobs": jobs, "done": done}))?;
        if done {
            break;
        }
        solve.show_news();
    }
    solve.end(args.json, true)
}

fn work(options: Options) -> anyhow::Result<Outcome> {
    let mut engine = Engine::new(options)?;
    for job in messages::<ProofJob>() {
        print_json(&job?.run(&mut engine, &Control::new()))?;
    }
    Ok(Outcome::Done)
}

fn simulate(args: &SimulateArgs) -> anyhow::Result<Outcome> {
    let mut simulation = Simulation::open(&args.checkpoint, args.aim.multipv, args.aim.wld)?;
    let (mut engine, control) = (Engine::new(args.engine.options())?, interrupt::control()?);
    let mut rows = table(&["workers", "seconds", "speed-up", "work", "jobs", "unrecorded"]);
    for &workers in &args.workers {
        let run = match simulation.run(workers as usize, &mut engine, &control) {
            Err(_) if control.is_stopped() => break,
            run => run?,
        };
        if args.json {
            print_json(&run)?;
        }
        let figures = [(run.seconds, 3), (run.speed_up, 1), (run.work, 2)];
        let figures = figures.map(|(figure, decimals)| format!("{figure:.decimals$}"));
        let counts = [run.jobs, run.unrecorded].map(|count| count.to_string());
        rows.add_row([workers.to_string()].into_iter().chain(figures).chain(counts));
    }
    if !args.json {
        print_line(rows)?;
    }
    Ok(if control.is_stopped() { Outcome::Interrupted } else { Outcome::Done })
}
