//! `outflank perft`: counts the leaves of the game tree, to check the move generator.

use std::time::Instant;

use serde_json::json;

use super::output::{Outcome, print_json, print_line};
use crate::{KernelChoice, Position, perft};

/// Count the leaves of the game tree; a pass is a ply, and a finished game is one leaf
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  outflank perft 11")]
pub(crate) struct Args {
    /// Plies from the starting position
    #[arg(value_parser = clap::value_parser!(u32).range(..=128))]
    depth: u32,
    /// Start from this position instead
    #[arg(long, allow_hyphen_values = true)]
    position: Option<Position>,
    /// The instruction set to use: auto, portable, avx2, avx512, neon or simd128
    #[arg(long, value_name = "NAME", default_value_t)]
    kernel: KernelChoice,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let began = Instant::now();
    let (leaves, kernel) =
        perft(args.position.unwrap_or(Position::START), args.depth, args.kernel)?;
    let seconds = began.elapsed().as_secs_f64();
    if args.json {
        print_json(&json!({"depth": args.depth, "leaves": leaves, "seconds": seconds}))?;
    } else {
        print_line(format!("depth {}, {kernel} kernel, {seconds:.3} s", args.depth))?;
        print_line(leaves)?;
    }
    Ok(Outcome::Done)
}
