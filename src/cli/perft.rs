//! `outflank perft`: counts the leaves of the game tree, to check the move generator.

use std::time::Instant;

use serde::Serialize;

use super::output::{Outcome, print_json, print_line};
use crate::board::{Board, Position};
use crate::engine::EngineError;
use crate::kernel::{AnyKernel, Kernel, KernelChoice, KernelTask, accelerate};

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

#[derive(Serialize)]
struct Json {
    depth: u32,
    leaves: u64,
    seconds: f64,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let kernel = AnyKernel::chosen(args.kernel).ok_or(EngineError::Kernel(args.kernel))?;
    let began = Instant::now();
    let board = args.position.unwrap_or(Position::START).board();
    let leaves = kernel.run(Perft { board, depth: args.depth });
    let seconds = began.elapsed().as_secs_f64();
    if args.json {
        print_json(&Json { depth: args.depth, leaves, seconds })?;
    } else {
        print_line(format!("depth {}, {} kernel, {seconds:.3} s", args.depth, kernel.name()))?;
        print_line(leaves)?;
    }
    Ok(Outcome::Done)
}

struct Perft {
    board: Board,
    depth: u32,
}

impl KernelTask for Perft {
    type Output = u64;

    fn run<K: Kernel>(self, kernel: K) -> u64 {
        if self.depth == 0 { 1 } else { leaves(kernel, self.board, self.depth) }
    }
}

fn leaves<K: Kernel>(kernel: K, board: Board, depth: u32) -> u64 {
    accelerate!(kernel, || {
        let moves = board.moves(kernel);
        if depth == 1 {
            return u64::from(moves.len().max(1));
        }
        if moves.is_empty() {
            let over = board.pass().moves(kernel).is_empty();
            return if over { 1 } else { leaves(kernel, board.pass(), depth - 1) };
        }
        let mut count = 0;
        for square in moves {
            count += leaves(kernel, board.play(kernel, square), depth - 1);
        }
        count
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_counts_the_known_leaves() {
        let known = [1, 4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284, 212258800];
        for kernel in AnyKernel::available() {
            for (depth, count) in (0..).zip(known) {
                assert_eq!(kernel.run(Perft { board: Board::START, depth }), count);
            }
        }
    }
}
