//! The format of `--out` files: a game a line, each with the settings of its match.
//!
//! There is no header, so lines can be counted, filtered and joined with ordinary tools.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entrant::Words;
use super::record::GameRecord;
use super::schedule::Schedule;
use super::stats::Sprt;

pub(super) const VERSION: u32 = 1;
const LINE_START: &[u8] = br#"{"game":"#;

/// All that decides what the games of a match are, and when it ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Settings {
    pub version: u32,
    /// The version of this program.
    pub program: String,
    pub engines: Vec<Words>,
    /// A checksum of the list.
    pub openings: String,
    pub seed: u64,
    /// Between each two engines.
    pub games: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
}

impl Settings {
    pub(super) fn schedule(&self) -> Schedule {
        Schedule::new(self.engines.len(), self.games / 2)
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.engines.iter().map(|words| words.get("name").cloned().unwrap_or_default()).collect()
    }

    /// Fails with the first setting in which `stored` differs. The number of games may: a match
    /// can be extended, since a longer one begins with the games of a shorter one.
    pub(super) fn check_same_match(&self, stored: &Self) -> anyhow::Result<()> {
        let comparable = |settings: &Self| serde_json::json!(Self { games: 0, ..settings.clone() });
        let (ours, theirs) = (comparable(self), comparable(stored));
        for key in ["program", "engines", "openings", "seed", "sprt"] {
            let (ours, theirs) = (&ours[key], &theirs[key]);
            ensure!(ours == theirs, "made with other settings: {key} {theirs}, not {ours}");
        }
        Ok(())
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub record: GameRecord,
    #[serde(rename = "match")]
    pub settings: Settings,
}

impl Entry {
    pub(super) fn to_line(&self) -> String {
        serde_json::json!(self).to_string() + "\n"
    }

    fn parse(line: &[u8]) -> anyhow::Result<Self> {
        const FOREIGN: &str = "not a game from `outflank match --out`";
        let object: Value = serde_json::from_slice(line).ok().context(FOREIGN)?;
        let version = object["match"]["version"].as_u64().context(FOREIGN)?;
        ensure!(
            version == u64::from(VERSION),
            "format version {version}; this is version {VERSION}"
        );

        let entry: Self = serde_json::from_value(object)?;
        let (number, planned) = (entry.record.game, entry.settings.schedule().len());
        ensure!((1..=planned).contains(&number), "game {number} in a match of {planned} games");
        ensure!(entry.record.score.unsigned_abs() <= 64, "the score is beyond 64");
        entry.record.replay()?;
        Ok(entry)
    }
}

/// The games in `bytes`, and the length of the part that holds them. A last line that a kill cut
/// short is left out.
pub(super) fn parse(bytes: &[u8]) -> anyhow::Result<(Vec<Entry>, usize)> {
    let (mut entries, mut length) = (Vec::new(), 0);
    for (number, line) in (1..).zip(bytes.split_inclusive(|&byte| byte == b'\n')) {
        if is_cut_short(line) {
            break;
        }
        if !line.trim_ascii().is_empty() {
            entries.push(Entry::parse(line).with_context(|| format!("line {number}"))?);
        }
        length += line.len();
    }
    Ok((entries, length))
}

fn is_cut_short(line: &[u8]) -> bool {
    let is_ours = line.starts_with(LINE_START) || LINE_START.starts_with(line);
    is_ours && !line.ends_with(b"\n") && serde_json::from_slice::<Value>(line).is_err()
}

/// The games of several files of one match, each once, in the order of the schedule.
pub(super) fn merge(paths: &[PathBuf]) -> anyhow::Result<(Settings, Vec<GameRecord>)> {
    let mut merger = Merger::default();
    for path in paths {
        let add_file = |merger: &mut Merger| {
            parse(&fs::read(path)?)?.0.into_iter().try_for_each(|entry| merger.add(entry))
        };
        add_file(&mut merger).with_context(|| path.display().to_string())?;
    }
    let settings = merger.settings.context("the files hold no game")?;
    Ok((settings, merger.games.into_values().collect()))
}

#[derive(Default)]
struct Merger {
    settings: Option<Settings>,
    games: BTreeMap<u64, GameRecord>,
}

impl Merger {
    fn add(&mut self, Entry { record, settings }: Entry) -> anyhow::Result<()> {
        let merged = self.settings.get_or_insert_with(|| settings.clone());
        merged.check_same_match(&settings)?;
        merged.games = merged.games.max(settings.games);

        let kept = self.games.entry(record.game).or_insert_with(|| record.clone());
        if (&kept.moves, kept.score) != (&record.moves, record.score) {
            bail!("game {} was played twice, with different moves", record.game);
        }
        Ok(())
    }
}
