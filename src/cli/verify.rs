//! `outflank verify`: checks the proof of a solve.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Serialize;

use super::flags::{EngineFlags, usage};
use super::interrupt;
use super::output::{Outcome, print_json, print_line, progress_bar, warn};
use crate::storage::Destination;
use crate::verify::{Proof, ProofError};
use crate::{Bound, Engine, Position};

const EXAMPLES: &str = "\
Examples:
  outflank verify long.proof                              the tree, and every leaf
  outflank verify long.proof --sample 100                 the tree, and 100 leaves at random
  outflank verify long.proof --sample 0 --leaves out.obf  the tree; another solver gets the leaves";

/// Check a proof from `solve --proof`: its tree by the rules, and its leaves by solving them again
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The proof, or - for standard input
    file: PathBuf,
    /// Solve only this many of the leaves, picked at random [default: all]
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Of that choice [default: a new one]
    #[arg(long, value_name = "N", requires = "sample")]
    seed: Option<u32>,
    /// Write all leaves with their bounds as OBF, for another solver
    #[arg(long, value_name = "FILE")]
    leaves: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "leaves")]
    overwrite: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineFlags<usage::Proof>,
}

/// What was checked of a proof whose tree is sound.
#[derive(Serialize)]
struct Checked {
    position: Position,
    score: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<Bound>,
    leaves: usize,
    solved: usize,
    sampled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u32>,
}

/// The line of `--json`.
#[derive(Serialize)]
struct VerdictRow {
    #[serde(flatten)]
    checked: Option<Checked>,
    valid: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Outcome> {
    let (name, options) = (args.file.display(), args.engine.options());
    let inputs = || options.files().chain([args.file.as_path()]);
    let claim = |path| Destination::claim(path, args.overwrite)?.apart_from(inputs());
    let leaves = args.leaves.as_deref().map(claim).transpose()?;
    let (checked, verdict) = match read(&args.file) {
        Err(error) => (None, Err(error)),
        Ok(proof) => {
            let text = || String::from_iter(proof.leaves().iter().map(|it| format!("{it}\n")));
            leaves.map(|file| file.write(text())).transpose()?;
            let (checked, verdict) = solve(&proof, args, &mut Engine::new(options)?)?;
            (Some(checked), verdict)
        }
    };
    let (line, error) = match verdict {
        Ok(()) => (None, None),
        Err(ProofError::Invalid { line, cause, .. }) => {
            warn(format_args!("{name} is not valid: line {line}: {cause}"));
            (Some(line), Some(cause))
        }
        Err(error @ ProofError::Interrupted) => {
            warn(error);
            return Ok(Outcome::Interrupted);
        }
        Err(error) => return Err(error).context(format!("cannot read {name}")),
    };
    let valid = error.is_none();
    if args.json {
        print_json(&VerdictRow { checked, valid, line, error })?;
    } else if let Some(checked) = checked.filter(|_| valid) {
        print_line(describe(&checked))?;
    }
    Ok(if valid { Outcome::Done } else { Outcome::Flawed })
}

fn read(path: &Path) -> Result<Proof, ProofError> {
    if path == "-" { Proof::read(io::stdin()) } else { Proof::read(File::open(path)?) }
}

fn solve(
    proof: &Proof,
    args: &Args,
    engine: &mut Engine,
) -> io::Result<(Checked, Result<(), ProofError>)> {
    let leaves = proof.leaves().len();
    let count = args.sample.unwrap_or(leaves).min(leaves);
    // Whoever made the proof must not know which leaves will be solved.
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(0) as u32);
    let (bar, control) = (progress_bar(count as u64), interrupt::control()?);
    let verdict = proof.solve_leaves(count, seed.into(), engine, &control, || bar.inc(1));
    let (solved, sampled) = (bar.position() as usize, count < leaves);
    bar.finish_and_clear();
    let (score, bound) = proof.score();
    let seed = (sampled && count > 0).then_some(seed);
    Ok((
        Checked { position: proof.position(), score, bound, leaves, solved, sampled, seed },
        verdict,
    ))
}

fn describe(checked: &Checked) -> String {
    let Checked { position, score, leaves, solved, .. } = checked;
    let side = match checked.bound {
        None => "",
        Some(Bound::AtLeast) => "at least ",
        Some(Bound::AtMost) => "at most ",
    };
    let extent = match checked.seed {
        _ if !checked.sampled => format!("all {leaves} leaves were solved again"),
        None => format!("none of the {leaves} leaves was solved: they are taken on trust"),
        Some(seed) => format!(
            "a sample of {solved} of the {leaves} leaves (--seed {seed}) was solved again; \
             the others are taken on trust"
        ),
    };
    format!("{position} scores {side}{score:+}.\nThe tree is valid, and {extent}.")
}
