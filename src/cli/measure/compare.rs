//! `outflank compare`: what each search technique saves, with MCTS beside them.

use std::path::PathBuf;

use super::{PositionArgs, ending, unless_stopped};
use crate::Confidence;
use crate::cli::flags::{EngineFlags, usage};
use crate::cli::observer::observed;
use crate::cli::output::{Outcome, print_json, print_line, table};
use crate::cli::plot;
use crate::measure::{Compare, CompareRow};

/// Measure what each search technique saves, from plain minimax to ProbCut and MCTS
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  outflank compare --depth 6 --plot compare.svg
  outflank compare endgames.obf --solve --json")]
pub(crate) struct Args {
    #[command(flatten)]
    positions: PositionArgs,
    /// The depth of every search but MCTS
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    depth: u32,
    /// The confidences of the ProbCut rows
    #[arg(long = "confidence", value_name = "P,P,..", value_delimiter = ',')]
    #[arg(default_value = "99,73")]
    confidences: Vec<Confidence>,
    /// The simulations of MCTS for each position
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    simulations: u64,
    /// Leave out a row that needs more than this many nodes on one position; never the last exact row
    #[arg(long, value_name = "N", default_value_t = 100_000_000)]
    node_limit: u64,
    /// Draw the nodes of each technique, and how MCTS improves with its budget; an old picture is replaced
    #[arg(long, value_name = "FILE.svg", value_parser = plot::svg_path)]
    plot: Option<PathBuf>,
    /// Print one JSON object for each technique
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineFlags<usage::Compare>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let Args { depth, confidences, simulations, node_limit, json, .. } = args;
    let options = args.engine.options();
    let claim = |path| args.positions.apart(plot::claim(path)?, &options);
    let picture = args.plot.as_deref().map(claim).transpose()?;
    let ((positions, outcome), charts) = (args.positions.load()?, picture.is_some());
    let compare =
        Compare { positions, depth, confidences, simulations, node_limit, charts, options };
    let (mut rows, mut printed) = (Vec::new(), Ok(()));
    let on_row = |row: &CompareRow| {
        rows.push(row.clone());
        if json && printed.is_ok() {
            printed = print_json(row);
        }
    };
    let comparison = observed(|observer| compare.run(observer, on_row))?;
    if json || rows.is_empty() { printed } else { print_table(&rows) }?;
    if let Some((comparison, picture)) = unless_stopped(comparison)?.zip(picture) {
        picture.write(crate::plot::svg(&comparison.charts)?)?;
    }
    Ok(ending(outcome))
}

fn print_table(rows: &[CompareRow]) -> std::io::Result<()> {
    let mut table =
        table(&["technique", "nodes", "seconds", "same score", "same move", "discs lost"]);
    for row in rows {
        table.add_row([
            row.technique.clone(),
            indicatif::HumanCount(row.nodes).to_string(),
            format!("{:.3}", row.seconds),
            format!("{:.1}%", row.same_score),
            format!("{:.1}%", row.same_move),
            format!("{:.3}", row.mean_loss),
        ]);
    }
    print_line(table)
}
