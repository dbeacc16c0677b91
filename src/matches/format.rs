//! The format of match files: a game a line, each with the settings of its match.
//!
//! There is no header, so lines can be counted, filtered and joined with ordinary tools.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::config::Words;
use super::error::ensure;
use super::game::PlayedGame;
use super::schedule::Schedule;
use crate::stats::Sprt;
use crate::storage::ensure_same_settings;

pub(super) const VERSION: u32 = 1;
/// The word under which an engine's settings hold the checksum of its weights.
pub(super) const WEIGHTS_CHECKSUM: &str = "weights-checksum";
const LINE_START: &[u8] = br#"{"game":"#;

/// All that decides what the games of a match are, and when it ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MatchSettings {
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

impl MatchSettings {
    pub(super) fn schedule(&self) -> Schedule {
        Schedule::new(self.engines.len(), self.games / 2, self.gauntlet)
    }

    /// Fails with the settings in which `stored` differs.
    pub(super) fn check_same_match(&self, stored: &Self) -> Result<(), String> {
        let same = ensure_same_settings(&stored.comparable_to(self), &self.comparable_to(stored));
        same.map_err(|cause| cause.to_string())
    }

    /// Without what may differ within a match: the program; the number of games, since a longer
    /// match begins with the games of a shorter one; and the checksums that `other` lacks.
    fn comparable_to(&self, other: &Self) -> Self {
        let mut ours = Self { program: String::new(), games: 0, ..self.clone() };
        for (ours, theirs) in ours.engines.iter_mut().zip(&other.engines) {
            ours.retain(|key, _| key != WEIGHTS_CHECKSUM || theirs.contains_key(key));
        }
        ours
    }
}

/// A match outlasts an update of this program, though its own engine may then play differently.
pub(super) fn version_warning<'a>(all: impl Iterator<Item = &'a MatchSettings>) -> Option<String> {
    let versions = Vec::from_iter(BTreeSet::from_iter(all.map(|settings| &*settings.program)));
    let list = (versions.len() > 1).then(|| versions.join(" and "))?;
    Some(format!("this match pools games that versions {list} of this program ran"))
}

/// One line.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct StoredGame {
    #[serde(flatten)]
    pub played: PlayedGame,
    #[serde(rename = "match")]
    pub settings: MatchSettings,
}

impl StoredGame {
    pub(super) fn line(&self) -> String {
        serde_json::to_string(self).expect("the keys are text") + "\n"
    }

    fn parse(line: &[u8]) -> Result<Self, String> {
        const FOREIGN: &str = "not a game from `outflank match --out`";
        let object: Value = serde_json::from_slice(line).or(Err(FOREIGN))?;
        let version = object["match"]["version"].as_u64().ok_or(FOREIGN)?;
        ensure!(
            version == u64::from(VERSION),
            "format version {version}; this is version {VERSION}"
        );

        let stored: Self = serde_json::from_value(object).map_err(|cause| cause.to_string())?;
        let (number, planned) = (stored.played.game, stored.settings.schedule().len());
        ensure!((1..=planned).contains(&number), "game {number} in a match of {planned} games");
        ensure!(stored.played.score.unsigned_abs() <= 64, "the score is beyond 64");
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
        let (bytes, mut found) =
            (fs::read(path).map_err(|cause| cause.to_string())?, Self::default());
        for (number, line) in (1..).zip(bytes.split_inclusive(|&byte| byte == b'\n')) {
            if is_cut_short(line) {
                return Ok(Self { is_cut_short: true, ..found });
            }
            if !line.trim_ascii().is_empty() {
                let game = StoredGame::parse(line);
                found.games.push(game.map_err(|cause| format!("line {number}: {cause}"))?);
            }
            found.length += line.len() as u64;
            found.lacks_line_end = !line.ends_with(b"\n");
        }
        Ok(found)
    }
}

fn is_cut_short(line: &[u8]) -> bool {
    let is_ours = line.starts_with(LINE_START) || LINE_START.starts_with(line);
    is_ours && !line.ends_with(b"\n") && serde_json::from_slice::<Value>(line).is_err()
}
