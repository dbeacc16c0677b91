//! `outflank tune`: what each confidence buys and costs, and which to use.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use clap::{ArgGroup, value_parser};

use super::{PositionArgs, tables};
use crate::cli::files::write_if_new;
use crate::cli::flags::{EngineFlags, usage};
use crate::cli::matches::read_openings;
use crate::cli::observer::observed;
use crate::cli::output::{Outcome, warn};
use crate::cli::{interrupt, plot};
use crate::measure::{Budget, Positions, Tune};
use crate::storage::Destination;
use crate::{Confidence, Limits, Options};

/// The discs a move that the advice allows, unless `--max-loss` says otherwise.
const USUAL_ALLOWED_LOSS: f64 = 0.05;

const AFTER_HELP: &str = "\
With --nodes, --movetime or --tc each search has one thread, and --threads of them run at a time.

Examples:
  outflank tune --nodes 100000                     which confidence finds the best moves
  outflank tune --movetime 20 --by-phase           the same for each phase of the game
  outflank tune --tc 1+0.02 --games 400            which wins the most games
  outflank tune --depth 10 --confidence 73,87,99   what each saves and loses at one depth
  outflank tune --solve --json --samples nodes.jsonl";

/// The flags of a run at one depth, where the cost is what differs.
const DEPTH_FLAGS: [&str; 5] = ["depth", "allowed_loss", "sample_size", "sample_depth", "samples"];

/// Find the ProbCut confidence to use: at one depth, at equal cost, or by games
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(group(ArgGroup::new("equal").args(["nodes", "movetime", "tc"]).conflicts_with_all(DEPTH_FLAGS)))]
pub(crate) struct Args {
    #[command(flatten)]
    positions: PositionArgs,
    /// The confidences to measure
    #[arg(long = "confidence", value_name = "P,P,..", value_delimiter = ',')]
    #[arg(default_value = "60,73,90,99")]
    confidences: Vec<Confidence>,
    /// Give a row for each phase of the game, and advise a --confidence-schedule
    #[arg(long, conflicts_with = "solve")]
    by_phase: bool,
    /// Draw the result; an old picture is replaced
    #[arg(long, value_name = "FILE.svg", value_parser = plot::svg_path)]
    plot: Option<PathBuf>,
    /// Print one JSON object for each row
    #[arg(long)]
    json: bool,

    /// Give every search this many nodes
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    #[arg(help_heading = "At equal cost")]
    nodes: Option<u64>,
    /// Give every search this many milliseconds
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..))]
    #[arg(help_heading = "At equal cost")]
    movetime: Option<u64>,

    /// Play each confidence against the baseline on this clock; INPUT gives the openings
    #[arg(long, value_name = "SECONDS+INCREMENT", value_parser = clock, help_heading = "By games")]
    #[arg(conflicts_with_all = ["solve", "positions"])]
    tc: Option<String>,
    /// The games of each row
    #[arg(long, value_name = "N", default_value_t = 200, help_heading = "By games")]
    #[arg(value_parser = value_parser!(u64).range(1..=100_000_000), requires = "tc")]
    #[arg(conflicts_with_all = ["nodes", "movetime", "depth"])]
    games: u64,
    /// The confidence of the opponent
    #[arg(long, value_name = "P", default_value_t = Options::default().confidence, requires = "tc")]
    #[arg(conflicts_with_all = ["nodes", "movetime", "depth"], help_heading = "By games")]
    baseline: Confidence,

    /// The depth of every search
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    #[arg(help_heading = "At one depth")]
    depth: u32,
    /// Name the fastest confidence whose moves lose at most this much on average
    #[arg(long = "max-loss", value_name = "DISCS", value_parser = discs, help_heading = "At one depth")]
    allowed_loss: Option<f64>,
    /// How many of the nodes where ProbCut was tried are searched in full, for each row
    #[arg(long, value_name = "N", default_value_t = 5000, help_heading = "At one depth")]
    sample_size: usize,
    /// Sample only nodes with at least this depth left; deep ones are dear to search in full
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=60))]
    #[arg(help_heading = "At one depth")]
    sample_depth: Option<u32>,
    /// Write those nodes to this new file, as JSON lines
    #[arg(long, value_name = "FILE", help_heading = "At one depth")]
    samples: Option<PathBuf>,
    /// Replace the file of --samples if it exists
    #[arg(long, help_heading = "At one depth")]
    overwrite: bool,

    #[command(flatten)]
    engine: EngineFlags<usage::Tune>,
}

impl Args {
    fn warn_of_idle_flags(&self) {
        if self.overwrite && self.samples.is_none() {
            warn("--overwrite has no effect without --samples");
        }
        if self.engine.has("seed") && self.nodes.or(self.movetime).is_some() {
            warn("--seed has no effect at equal cost, where nothing is left to chance");
        }
        if self.engine.has("move-overhead") && self.tc.is_none() && self.movetime.is_none() {
            warn("--move-overhead has no effect without a limit of time");
        }
    }

    fn budget(&self) -> anyhow::Result<Budget> {
        let Self { games, baseline, depth, sample_size, sample_depth, .. } = *self;
        let (input, limits) = (&self.positions.input, Limits::default());
        Ok(match (self.tc.clone(), self.nodes, self.movetime) {
            (Some(clock), ..) => {
                let openings = (!input.is_empty()).then(|| read_openings(input.open()?));
                Budget::Games { clock, games, baseline, openings: openings.transpose()? }
            }
            (_, Some(nodes), _) => Budget::Cost(limits.nodes(nodes)),
            (.., Some(time)) => Budget::Cost(limits.move_time(Duration::from_millis(time))),
            _ => {
                let max_loss = self.allowed_loss.unwrap_or(USUAL_ALLOWED_LOSS);
                Budget::Depth { depth, max_loss, sample_size, sample_depth }
            }
        })
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let options = args.engine.options();
    args.warn_of_idle_flags();
    let apart = |file| args.positions.apart(file, &options);
    let claim_samples = |path| apart(Destination::claim(path, args.overwrite)?);
    let samples = args.samples.as_deref().map(claim_samples).transpose()?;
    let picture = args.plot.as_deref().map(|path| apart(plot::claim(path)?)).transpose()?;
    let (positions, outcome) = match args.tc {
        Some(_) => (Positions::default(), Outcome::Done),
        None => args.positions.load()?,
    };
    let (confidences, budget) = (args.confidences.clone(), args.budget()?);
    let is_at_depth = matches!(budget, Budget::Depth { .. });
    let tune = Tune { positions, confidences, by_phase: args.by_phase, budget, options };
    let tuning = observed(|observer| tune.run(observer))??;

    tables::print_rows(&tuning.rows, &args.confidences, args.json)?;
    if args.by_phase || !is_at_depth {
        tables::print_advice(&tuning.advice, args.json)?;
    } else if let Some(max_loss) = args.allowed_loss {
        tables::print_fastest(&tuning.advice, max_loss, args.json)?;
    }
    let lines = tuning.samples.iter().map(|it| serde_json::to_string(it).map(|line| line + "\n"));
    let (lines, svg) = (lines.collect::<Result<_, _>>()?, crate::plot::svg(&tuning.charts)?);
    let is_partial = interrupt::is_requested();
    for (file, text) in [(samples, lines), (picture, svg)] {
        match file {
            Some(file) if is_partial => write_if_new(file, text)?,
            Some(file) => file.write(text)?,
            None => {}
        }
    }
    ensure!(!is_partial, "interrupted; the figures rest on the work that was finished");
    Ok(outcome)
}

fn clock(text: &str) -> Result<String, &'static str> {
    crate::matches::parse_clock(text).map(|_| text.to_owned())
}

fn discs(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|discs| (0.0..=128.0).contains(discs))
        .ok_or("expected a number from 0 to 128")
}
