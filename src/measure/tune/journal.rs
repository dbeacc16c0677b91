//! The file of a tuning: a line of JSON with its settings, and then one for each finished trial.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::phase::Phase;
use super::settings::{Criterion, Tune, TuneFile};
use super::trial::Trial;
use crate::eval::Weights;
use crate::score::Confidence;
use crate::storage::{self, Journal, ensure_same_settings};

const VERSION: u32 = 1;

pub(super) type Finished = BTreeMap<(Phase, usize, Vec<Confidence>), Trial>;

/// All that the trials depend on. The limit is not among it, so a run can be extended.
pub(super) fn header(tune: &Tune, weights: &Weights) -> Value {
    let (judge, input) = match &tune.criterion {
        Criterion::LostDiscs { positions: it, .. } => {
            let given = it.given.iter().map(|it| json!([it.position, it.known]));
            (if it.solve { "solves" } else { "discs" }, Value::from_iter(given))
        }
        Criterion::Games { openings, .. } => {
            ("games", openings.iter().flatten().map(|it| json!(it.position())).collect())
        }
    };
    json!({
        "tune": VERSION, "program": env!("CARGO_PKG_VERSION"), "weights": weights.checksum(),
        "budget": tune.budget, "judge": judge, "input": crc32fast::hash(input.to_string().as_bytes()),
        "confidence": tune.settings(), "baseline": tune.baseline, "by-phase": tune.by_phase,
        "sample-depth": tune.sample_depth, "seed": tune.options.seed, "hash": tune.options.hash_mb,
        "move-overhead": tune.options.move_overhead.as_millis(),
    })
}

pub(super) fn open(file: &TuneFile, header: &Value) -> Result<(Journal, Finished), storage::Error> {
    if file.resume {
        return Journal::resume(&file.path, |path| read(path, header));
    }
    Ok((Journal::start(&file.path, file.overwrite)?, Finished::new()))
}

pub(super) fn add(
    journal: &mut Journal,
    header: &Value,
    trial: &Trial,
) -> Result<(), storage::Error> {
    let header = if journal.is_empty() { format!("{header}\n") } else { String::new() };
    journal.append(format!("{header}{}\n", json!(trial)).as_bytes())
}

/// The trials, and the length of the file without the half line that a kill may leave.
fn read(
    path: &Path,
    header: &Value,
) -> Result<(Finished, u64), Box<dyn std::error::Error + Send + Sync>> {
    let bytes = fs::read(path)?;
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|it| it.ends_with(b"\n"));
    let stored = lines.clone().next().and_then(|line| serde_json::from_slice::<Value>(line).ok());
    let stored = stored.filter(|it| it["tune"].is_u64()).ok_or("it is not the file of a tuning")?;
    ensure_same_settings(&stored, header)?;
    let mut finished = Finished::new();
    for (number, line) in (1..).zip(lines.clone()).skip(1) {
        let trial: Trial =
            serde_json::from_slice(line).map_err(|_| format!("line {number} is damaged"))?;
        finished.insert(trial.key(), trial);
    }
    Ok((finished, lines.map(|line| line.len() as u64).sum()))
}
