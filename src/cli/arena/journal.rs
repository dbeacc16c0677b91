//! The format of `--out` files: a game a line, each with the settings of its match.
//!
//! There is no header, so lines can be counted, filtered and joined with ordinary tools.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entrant::Words;
use super::record::PlayedGame;
use super::schedule::Schedule;
use super::stats::Sprt;
use crate::cli::output::warn;

pub(super) const VERSION: u32 = 1;
/// The word under which an engine's settings hold the checksum of its weights.
pub(super) const WEIGHTS_CHECKSUM: &str = "weights-checksum";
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
    /// For each pairing.
    pub games: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gauntlet: bool,
}

impl Settings {
    pub(super) fn schedule(&self) -> Schedule {
        let arrange = if self.gauntlet { Schedule::gauntlet } else { Schedule::round_robin };
        arrange(self.engines.len(), self.games / 2)
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.engines.iter().map(|words| words.get("name").cloned().unwrap_or_default()).collect()
    }

    /// Fails with the first setting in which `stored` differs. The number of games may: a match
    /// can be extended, since a longer one begins with the games of a shorter one.
    pub(super) fn check_same_match(&self, stored: &Self) -> anyhow::Result<()> {
        check_same("engines", &self.engines_beside(stored), &stored.engines_beside(self))?;
        check_same("openings", &self.openings, &stored.openings)?;
        check_same("seed", &self.seed, &stored.seed)?;
        check_same("sprt", &self.sprt, &stored.sprt)?;
        check_same("gauntlet", &self.gauntlet, &stored.gauntlet)
    }

    /// The engines, less the checksums that `other` lacks: older files have none for outside engines.
    fn engines_beside(&self, other: &Self) -> Vec<Words> {
        let mut engines = self.engines.clone();
        for (ours, theirs) in engines.iter_mut().zip(&other.engines) {
            ours.retain(|key, _| key != WEIGHTS_CHECKSUM || theirs.contains_key(key));
        }
        engines
    }
}

fn check_same<T: PartialEq + Serialize>(key: &str, ours: &T, theirs: &T) -> anyhow::Result<()> {
    if ours != theirs {
        let (ours, theirs) = (serde_json::to_string(ours)?, serde_json::to_string(theirs)?);
        bail!("made with other settings: {key} {theirs}, not {ours}");
    }
    Ok(())
}

/// A match outlasts an update of this program, though its own engine may then play differently.
pub(super) fn warn_of_versions<'a>(settings: impl IntoIterator<Item = &'a Settings>) {
    let versions: BTreeSet<_> = settings.into_iter().map(|settings| &*settings.program).collect();
    if versions.len() > 1 {
        let versions = Vec::from_iter(versions).join(" and ");
        warn(format_args!("this match pools games that versions {versions} of this program ran"));
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub record: PlayedGame,
    #[serde(rename = "match")]
    pub settings: Settings,
}

impl Entry {
    pub(super) fn line(record: &PlayedGame, settings: &Settings) -> anyhow::Result<String> {
        let entry = Self { record: record.clone(), settings: settings.clone() };
        Ok(serde_json::to_string(&entry)? + "\n")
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
pub(super) fn merge(paths: &[PathBuf]) -> anyhow::Result<(Settings, Vec<PlayedGame>)> {
    let mut merger = Merger::default();
    for path in paths {
        let add_file = |merger: &mut Merger| {
            let bytes = fs::read(path)?;
            let (entries, length) = parse(&bytes)?;
            if length < bytes.len() {
                warn(format_args!(
                    "{}: its last game is cut short, and is dropped",
                    path.display()
                ));
            }
            entries.into_iter().try_for_each(|entry| merger.add(entry))
        };
        add_file(&mut merger).with_context(|| path.display().to_string())?;
    }
    warn_of_versions(&merger.settings);
    // The fullest account of the weights, and the longest match.
    let games = merger.settings.iter().map(|settings| settings.games).max().unwrap_or_default();
    let fullest = merger
        .settings
        .into_iter()
        .max_by_key(|settings| settings.engines.iter().flatten().count());
    let settings = Settings { games, ..fullest.context("the files hold no game")? };
    Ok((settings, merger.games.into_values().collect()))
}

#[derive(Default)]
struct Merger {
    /// Each form of them that was met.
    settings: Vec<Settings>,
    games: BTreeMap<u64, PlayedGame>,
}

impl Merger {
    fn add(&mut self, Entry { record, settings }: Entry) -> anyhow::Result<()> {
        if !self.settings.contains(&settings) {
            self.settings.iter().try_for_each(|earlier| earlier.check_same_match(&settings))?;
            self.settings.push(settings);
        }

        let kept = self.games.entry(record.game).or_insert_with(|| record.clone());
        if (&kept.moves, kept.score) != (&record.moves, record.score) {
            bail!("game {} was played twice, with different moves", record.game);
        }
        Ok(())
    }
}
