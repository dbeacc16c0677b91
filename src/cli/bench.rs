//! `outflank bench`: fixed searches, whose node count is the signature of the search.

use serde_json::json;

use crate::cli::output::{Outcome, print_json, print_line};
use crate::json::rounded;
use crate::{KernelChoice, bench};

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

pub(crate) fn run(Args { mut kernel, json }: Args) -> anyhow::Result<Outcome> {
    let (mut nodes, mut seconds) = (0, 0.0);
    for part in bench::run(kernel)? {
        let time = part.elapsed.as_secs_f64();
        (kernel, nodes, seconds) = (part.kernel, nodes + part.nodes, seconds + time);
        if !json {
            let (name, nodes) = (part.name, part.nodes);
            print_line(format!("{name:<18} {nodes:>10} in {time:.3} s, {kernel} kernel"))?;
        }
    }
    let nps = (nodes as f64 / seconds) as u64;
    if json {
        let (kernel, seconds) = (kernel.to_string(), rounded(seconds, 6));
        print_json(&json!({ "kernel": kernel, "nodes": nodes, "seconds": seconds, "nps": nps }))?;
    } else {
        print_line(format!("{nodes} nodes {nps} nps"))?;
    }
    Ok(Outcome::Done)
}
