//! The command line of `outflank tune`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::{ArgGroup, value_parser};

use crate::cli::flags::{EngineFlags, usage};
use crate::cli::measure::positions::PositionArgs;
use crate::cli::output::warn;
use crate::cli::plot;
use crate::score::Confidence;
use crate::search::Limits;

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
    pub(super) positions: PositionArgs,
    /// The confidences to measure
    #[arg(long = "confidence", value_name = "P,P,..", value_delimiter = ',')]
    #[arg(default_value = "60,73,90,99")]
    pub(super) confidences: Vec<Confidence>,
    /// Give a row for each phase of the game, and advise a --confidence-schedule
    #[arg(long, conflicts_with = "solve")]
    pub(super) by_phase: bool,
    /// Draw the result; an old picture is replaced
    #[arg(long, value_name = "FILE.svg", value_parser = plot::svg_path)]
    pub(super) plot: Option<PathBuf>,
    /// Print one JSON object for each row
    #[arg(long)]
    pub(super) json: bool,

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
    pub(super) tc: Option<String>,
    /// The games of each row
    #[arg(long, value_name = "N", default_value_t = 200, help_heading = "By games")]
    #[arg(value_parser = value_parser!(u64).range(1..=100_000_000), requires = "tc")]
    #[arg(conflicts_with_all = ["nodes", "movetime", "depth"])]
    pub(super) games: u64,
    /// The confidence of the opponent
    #[arg(long, value_name = "P", default_value_t = Confidence::DEFAULT, requires = "tc")]
    #[arg(conflicts_with_all = ["nodes", "movetime", "depth"], help_heading = "By games")]
    pub(super) baseline: Confidence,

    /// The depth of every search
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    #[arg(help_heading = "At one depth")]
    pub(super) depth: u32,
    /// Name the fastest confidence whose moves lose at most this much on average
    #[arg(long = "max-loss", value_name = "DISCS", value_parser = discs, help_heading = "At one depth")]
    pub(super) allowed_loss: Option<f64>,
    /// How many of the nodes where ProbCut was tried are searched in full, for each row
    #[arg(long, value_name = "N", default_value_t = 5000, help_heading = "At one depth")]
    pub(super) sample_size: usize,
    /// Sample only nodes with at least this depth left; deep ones are dear to search in full
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=60))]
    #[arg(help_heading = "At one depth")]
    pub(super) sample_depth: Option<u32>,
    /// Write those nodes to this new file, as JSON lines
    #[arg(long, value_name = "FILE", help_heading = "At one depth")]
    pub(super) samples: Option<PathBuf>,
    /// Replace the file of --samples if it exists
    #[arg(long, help_heading = "At one depth")]
    pub(super) overwrite: bool,

    #[command(flatten)]
    pub(super) engine: EngineFlags<usage::Tune>,
}

impl Args {
    pub(super) fn warn_of_idle_flags(&self) {
        if self.overwrite && self.samples.is_none() {
            warn("--overwrite has no effect without --samples");
        }
        if self.engine.has("seed") && self.cost().is_some() {
            warn("--seed has no effect at equal cost, where nothing is left to chance");
        }
        if self.engine.has("move-overhead") && self.tc.is_none() && self.movetime.is_none() {
            warn("--move-overhead has no effect without a limit of time");
        }
    }

    /// The limits that give every search the same cost, if that is asked for.
    pub(super) fn cost(&self) -> Option<Limits> {
        let limits = self.nodes.map(|count| Limits::default().nodes(count));
        let timed = |ms| limits.unwrap_or_default().move_time(std::time::Duration::from_millis(ms));
        self.movetime.map(timed).or(limits)
    }

    /// The confidences to measure, each once and in the order given.
    pub(super) fn distinct_confidences(&self) -> Vec<Confidence> {
        let mut seen = BTreeSet::new();
        self.confidences.iter().copied().filter(|&confidence| seen.insert(confidence)).collect()
    }
}

fn clock(text: &str) -> anyhow::Result<String> {
    crate::matches::parse_clock(text).map(|_| text.to_owned()).map_err(anyhow::Error::msg)
}

fn discs(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|discs| (0.0..=128.0).contains(discs))
        .ok_or("expected a number from 0 to 128")
}
