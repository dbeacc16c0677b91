//! The format of match files: a game a line, each with the settings of its match.
//!
//! There is no header, so lines can be counted, filtered and joined with ordinary tools.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::config::Words;
use super::error::ensure;
use super::game::PlayedGame;
use super::schedule::Schedule;
use crate::stats::Sprt;
use crate::storage::ensure_same_settings;

pub(super) const VERSION: u32 = 1;
/// The word under which an engine's settings hold the checksum of its weights.
pub(super) const WEIGHTS_CHECKSUM: &str = "weights-checksum";
/// A round robin of more would not fit in memory.
pub(super) const MOST_ENGINES: usize = 1000;
pub(super) const LONGEST_LINE: u64 = 1 << 20;
/// A file with more empty or repeated lines than this, and ten for each game, is taken for endless.
const IDLE_LINES: usize = 10_000;
const FOREIGN: &str = "not a game from `outflank match --out`";
const LINE_START: &[u8] = br#"{"game":"#;

/// All that decides what the games of a match are, and when it ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MatchSettings {
    pub version: u32,
    /// The version of this program.
    pub program: String,
    /// The checksum of its embedded weights, if it plays with them. Version 0.1.0 kept none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weights: Option<String>,
    pub engines: Vec<Words>,
    /// A checksum of the list.
    pub openings: String,
    pub seed: u64,
    /// For each pairing.
    pub games: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjudicate: Option<u32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gauntlet: bool,
    /// The second engine is the dial, and each game names it by its rating.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adaptive: bool,
}

impl MatchSettings {
    pub(super) fn schedule(&self) -> Schedule {
        Schedule::new(self.engines.len(), self.games / 2, self.gauntlet)
    }

    /// Fails with the settings in which `stored` differs.
    pub(super) fn check_same_match(&self, stored: &Self) -> Result<(), String> {
        let same = ensure_same_settings(&stored.comparable_to(self), &self.comparable_to(stored));
        same.map_err(|cause| cause.to_string())
    }

    /// Without what may differ within a match: the program, the checksums that `other` lacks, and
    /// the number of games, since a longer match begins with the games of a shorter one.
    fn comparable_to(&self, other: &Self) -> Self {
        let mut ours = Self { program: String::new(), weights: None, games: 0, ..self.clone() };
        for (ours, theirs) in ours.engines.iter_mut().zip(&other.engines) {
            ours.retain(|key, _| key != WEIGHTS_CHECKSUM || theirs.contains_key(key));
        }
        ours
    }
}

/// A match outlasts an update of this program, though its own engine may then play differently.
pub(super) fn version_warning(all: &[&MatchSettings]) -> Option<String> {
    let list =
        |values: BTreeSet<&str>| (values.len() > 1).then(|| Vec::from_iter(values).join(" and "));
    let by_version = list(all.iter().map(|settings| &*settings.program).collect())
        .map(|list| format!("this match pools games that versions {list} of this program ran"));
    let by_weights = list(all.iter().filter_map(|settings| settings.weights.as_deref()).collect())
        .map(|list| format!("this match pools games of different embedded weights, {list}"));
    by_version.or(by_weights)
}

/// One line.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct StoredGame {
    #[serde(flatten)]
    pub played: PlayedGame,
    #[serde(rename = "match")]
    pub settings: MatchSettings,
    /// Keys that a user or a later version has added.
    #[serde(flatten)]
    pub others: Map<String, Value>,
}

impl StoredGame {
    pub(super) fn line(&self) -> String {
        serde_json::to_string(self).expect("the keys are text") + "\n"
    }

    fn parse(line: &[u8]) -> Result<Self, String> {
        let object: Value = serde_json::from_slice(line).or(Err(FOREIGN))?;
        let version = object["match"]["version"].as_u64().ok_or(FOREIGN)?;
        ensure!(
            version == u64::from(VERSION),
            "format version {version}; this is version {VERSION}"
        );

        let stored: Self = serde_json::from_value(object).map_err(|cause| cause.to_string())?;
        ensure!(stored.settings.engines.len() <= MOST_ENGINES, "more than {MOST_ENGINES} engines");
        let (number, planned) = (stored.played.game, stored.settings.schedule().len());
        ensure!((1..=planned).contains(&number), "game {number} in a match of {planned} games");
        stored.played.record()?;
        Ok(stored)
    }
}

/// What a match file holds.
#[derive(Default)]
pub(super) struct StoredMatch {
    pub games: Vec<StoredGame>,
    /// Of the part that holds them.
    pub length: u64,
    /// Whether a last line follows that a kill cut short.
    pub is_cut_short: bool,
    pub lacks_line_end: bool,
}

impl StoredMatch {
    pub(super) fn read(path: &Path) -> Result<Self, String> {
        let mut file = BufReader::new(File::open(path).map_err(|cause| cause.to_string())?);
        let (mut found, mut line, mut seen) = (Self::default(), Vec::new(), HashSet::new());
        for number in 1.. {
            line.clear();
            let read = file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line);
            let length = read.map_err(|cause| cause.to_string())? as u64;
            ensure!(length < LONGEST_LINE, "line {number}: over 1 MiB, so {FOREIGN}");
            ensure!(
                number <= IDLE_LINES + 10 * seen.len(),
                "line {number}: too many lines that are empty or repeat a game"
            );
            found.is_cut_short = length > 0 && is_cut_short(&line);
            if length == 0 || found.is_cut_short {
                break;
            }
            if !line.trim_ascii().is_empty() {
                let game =
                    StoredGame::parse(&line).map_err(|cause| format!("line {number}: {cause}"))?;
                seen.insert(game.played.game);
                found.games.push(game);
            }
            found.length += length;
            found.lacks_line_end = !line.ends_with(b"\n");
        }
        Ok(found)
    }
}

fn is_cut_short(line: &[u8]) -> bool {
    let is_ours = line.starts_with(LINE_START) || LINE_START.starts_with(line);
    is_ours && !line.ends_with(b"\n") && serde_json::from_slice::<Value>(line).is_err()
}
