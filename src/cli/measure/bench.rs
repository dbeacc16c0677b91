//! `outflank bench`: fixed searches, whose node count is the signature of the search.

use serde::Serialize;

use super::yardstick::answers;
use crate::bench::{HASH_MB, parts};
use crate::cli::output::{Outcome, print_json, print_line, rounded};
use crate::engine::{Engine, Options};
use crate::kernel::KernelChoice;

/// Run fixed searches on one thread; the node count is the same on every run, CPU and kernel
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  outflank bench --kernel portable")]
pub(crate) struct Args {
    /// The instruction set to use: auto, portable, avx2, avx512, neon or simd128
    #[arg(long, value_name = "NAME", default_value_t)]
    kernel: KernelChoice,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Json {
    kernel: String,
    nodes: u64,
    seconds: f64,
    nps: u64,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let options = Options { hash_mb: HASH_MB, kernel: args.kernel, ..Options::default() };
    let mut engine = Engine::new(options)?;
    let kernel = engine.kernel().name();

    let (mut nodes, mut seconds) = (0, 0.0);
    for (name, positions, limits) in parts() {
        let found = answers(&mut engine, &positions, limits, name);
        let part_nodes: u64 = found.iter().map(|answer| answer.nodes).sum();
        let part_seconds: f64 = found.iter().map(|answer| answer.seconds).sum();
        if !args.json {
            print_line(format!(
                "{name:<18} {part_nodes:>10} in {part_seconds:.3} s, {kernel} kernel"
            ))?;
        }
        (nodes, seconds) = (nodes + part_nodes, seconds + part_seconds);
    }

    let nps = (nodes as f64 / seconds) as u64;
    if args.json {
        print_json(&Json { kernel: kernel.to_string(), nodes, seconds: rounded(seconds, 6), nps })?;
    } else {
        print_line(format!("{nodes} nodes {nps} nps"))?;
    }
    Ok(Outcome::Done)
}
