//! `outflank tune`: which confidence is best for a budget.

use std::path::PathBuf;

use clap::{ArgGroup, value_parser};

use super::{PositionArgs, ending, tables, unless_stopped};
use crate::cli::files::write_if_new;
use crate::cli::flags::{EngineFlags, usage};
use crate::cli::matches::read_openings;
use crate::cli::observer::observed;
use crate::cli::output::{Outcome, UsageError, print_json, print_line, warn};
use crate::cli::{interrupt, plot};
use crate::measure::{Budget, Criterion, Tune, TuneFile, Tuning};
use crate::storage::Destination;
use crate::{Confidence, Options};

const USUAL_GAMES: u64 = 200;
const USUAL_MAX_LOSS: f64 = 0.05;
/// A round robin grows with their square, and the curve fills in what lies between them.
const MOST_CONFIDENCES: usize = 64;

const AFTER_HELP: &str = "\
Give one budget. Games judge it if there is --games or --tc, and else the discs that its moves lose.
Each search has one thread, and --threads of them run at a time.

Examples:
  outflank tune --nodes 10000 --games 2000         which confidence wins the most games
  outflank tune --tc 1+0 --out tune.jsonl --resume --plot tune.svg
  outflank tune --movetime 20 --by-phase           which finds the best moves, in each phase
  outflank tune --depth 10 --confidence 73,87,99   which is fastest without losing much
  outflank tune --solve --json --samples nodes.jsonl";

/// Find the best ProbCut confidence for a depth, a number of nodes, a move time or a clock
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(group(ArgGroup::new("budget").args(["depth", "nodes", "movetime", "tc"])))]
pub(crate) struct Args {
    #[command(flatten)]
    positions: PositionArgs,
    /// The confidences to try
    #[arg(long = "confidence", value_name = "P,P,..", value_delimiter = ',')]
    #[arg(default_value = "60,73,90,99")]
    confidences: Vec<Confidence>,
    /// The confidence to keep unless another is better; it plays in all games
    #[arg(long, value_name = "P", default_value_t = Options::default().confidence)]
    baseline: Confidence,
    /// Give a row for each phase of the game, and advise a --confidence-schedule
    #[arg(long, conflicts_with = "solve")]
    by_phase: bool,
    /// Print one JSON object for each row
    #[arg(long)]
    json: bool,

    /// The depth of every search
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    #[arg(help_heading = "Budget")]
    depth: u32,
    /// The nodes of every search
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), help_heading = "Budget")]
    nodes: Option<u64>,
    /// The milliseconds of every search
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..), help_heading = "Budget")]
    movetime: Option<u64>,
    /// The clock of each side in a game
    #[arg(long, value_name = "SECONDS+INCREMENT", value_parser = clock, help_heading = "Budget")]
    tc: Option<String>,

    /// Judge by games, at most this many for each confidence; INPUT gives the openings [default: 200 with --tc]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=100_000_000))]
    #[arg(help_heading = "Judge")]
    games: Option<u64>,
    /// At a depth, the best confidence is the fastest that loses at most this much a move [default: 0.05]
    #[arg(long = "max-loss", value_name = "DISCS", value_parser = discs, help_heading = "Judge")]
    allowed_loss: Option<f64>,
    /// How many of the nodes where ProbCut was tried are checked, for each row at most
    #[arg(long, value_name = "N", default_value_t = 5000, help_heading = "Judge")]
    sample_size: usize,
    /// Check only nodes with at least this depth left; deep ones are dear
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=60))]
    #[arg(help_heading = "Judge")]
    sample_depth: u32,

    /// Draw the result; an old picture is replaced
    #[arg(long, value_name = "FILE.svg", value_parser = plot::svg_path, help_heading = "Files")]
    plot: Option<PathBuf>,
    /// Write the checked nodes to this new file, as JSON lines
    #[arg(long, value_name = "FILE", help_heading = "Files")]
    samples: Option<PathBuf>,
    /// Keep the work in this new file as it goes
    #[arg(long, value_name = "FILE", help_heading = "Files")]
    out: Option<PathBuf>,
    /// Go on with the work in the --out file, also to a higher limit
    #[arg(long, requires = "out", help_heading = "Files")]
    resume: bool,
    /// Replace the files of --samples and, without --resume, of --out
    #[arg(long, help_heading = "Files")]
    overwrite: bool,

    #[command(flatten)]
    engine: EngineFlags<usage::Tune>,
}

impl Args {
    fn tune(&self, options: Options) -> anyhow::Result<(Tune, Outcome)> {
        let Self { baseline, by_phase, sample_size, sample_depth, resume, overwrite, .. } = *self;
        let PositionArgs { input, positions, solve } = &self.positions;
        let budget = (self.tc.clone().map(Budget::Clock))
            .or(self.nodes.map(Budget::Nodes))
            .or(self.movetime.map(Budget::MoveTime))
            .unwrap_or(Budget::Depth(self.depth));
        let games = self.games.or(self.tc.as_ref().map(|_| USUAL_GAMES));
        let is_for_discs = positions.is_some() || *solve || self.allowed_loss.is_some();
        let refusal = match budget {
            Budget::Clock(_) if is_for_discs => {
                "only games can judge a clock, so --tc does not go with --positions, --solve or --max-loss; for lost discs, use --movetime"
            }
            _ if games.is_some() && is_for_discs => {
                "--games judges by games, and --positions, --solve and --max-loss are for lost discs"
            }
            Budget::Nodes(_) | Budget::MoveTime(_) if self.allowed_loss.is_some() => {
                "--max-loss is for a --depth; at equal cost the best confidence is the one that loses least"
            }
            _ if self.confidences.len() > MOST_CONFIDENCES => {
                &format!("--confidence takes at most {MOST_CONFIDENCES} settings")
            }
            _ => "",
        };
        anyhow::ensure!(refusal.is_empty(), UsageError(refusal.into()));
        if overwrite && self.samples.is_none() && (resume || self.out.is_none()) {
            warn("--overwrite has no effect without --samples or a new --out");
        }
        if self.engine.has("move-overhead") && self.tc.is_none() && self.movetime.is_none() {
            warn("--move-overhead has no effect without a limit of time");
        }
        let (criterion, outcome) = if let Some(games) = games {
            let openings = (!input.is_empty()).then(|| read_openings(input.open()?)).transpose()?;
            (Criterion::Games { games, openings }, Outcome::Done)
        } else {
            let (positions, outcome) = self.positions.load()?;
            let max_loss = self.allowed_loss.unwrap_or(USUAL_MAX_LOSS);
            (Criterion::LostDiscs { positions, max_loss }, outcome)
        };
        let (confidences, file) = (
            self.confidences.clone(),
            self.out.clone().map(|path| TuneFile { path, resume, overwrite }),
        );
        let tune = Tune {
            budget,
            criterion,
            confidences,
            baseline,
            by_phase,
            sample_size,
            sample_depth,
            options,
            file,
        };
        Ok((tune, outcome))
    }

    /// A table has every row, and JSON just those that were asked for, in that order.
    fn print(&self, Tuning { rows, advice, .. }: &Tuning) -> std::io::Result<()> {
        if !self.json {
            tables::print_table(rows)?;
            // The note is a comment to a shell, so the whole line can be pasted.
            return print_line(format_args!("\n{}   # {}", advice.flags, advice.note));
        }
        let place = |confidence| self.confidences.iter().position(|&it| it == confidence);
        let mut asked = Vec::from_iter(rows.iter().filter(|row| place(row.confidence).is_some()));
        asked.sort_by_key(|row| (std::cmp::Reverse(row.phase), place(row.confidence)));
        asked.iter().try_for_each(print_json)?;
        let is_plain_depth = rows[0].figures.contains_key("speedup")
            && self.allowed_loss.is_none()
            && !self.by_phase;
        if is_plain_depth { Ok(()) } else { print_json(advice) }
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let options = args.engine.options();
    let claim =
        |path, overwrite| args.positions.apart(Destination::claim(path, overwrite)?, &options);
    let samples = args.samples.as_deref().map(|path| claim(path, args.overwrite)).transpose()?;
    let picture = args.plot.as_deref().map(|path| claim(path, true)).transpose()?;
    // The run claims this one for itself.
    drop(args.out.as_deref().map(|path| claim(path, true)).transpose()?);
    let (tune, outcome) = args.tune(options.clone())?;
    if let Some(tuning) = unless_stopped(observed(|observer| tune.run(observer))?)? {
        args.print(&tuning)?;
        let lines =
            tuning.samples.iter().map(|it| serde_json::to_string(it).map(|line| line + "\n"));
        let (lines, svg) = (lines.collect::<Result<_, _>>()?, crate::plot::svg(&tuning.charts)?);
        for (file, text) in [(samples, lines), (picture, svg)] {
            match file {
                Some(file) if interrupt::is_requested() => write_if_new(file, text)?,
                Some(file) => file.write(text)?,
                None => {}
            }
        }
    }
    Ok(ending(outcome))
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
