//! The file of a tuning run: a line of settings, and then a line for each game, in any order.
//!
//! The values follow from the results, so they are not stored. Lines may repeat, so that the files
//! of shards can be joined as they are.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::parameter::Parameter;
use crate::matches::error::ensure;
use crate::matches::format::{LONGEST_LINE, MatchSettings};
use crate::matches::game::{Forfeit, PlayedGame};
use crate::storage::ensure_same_settings;

pub(super) const VERSION: u32 = 1;
const FOREIGN: &str = "not from `outflank spsa --out`";
const LINE_STARTS: [&[u8]; 2] = [br#"{"spsa":"#, br#"{"game":"#];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Header {
    pub spsa: SpsaSettings,
    /// Those of the closing match, which also hold for the games before it.
    #[serde(rename = "match")]
    pub closing: MatchSettings,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SpsaSettings {
    pub version: u32,
    pub games: u64,
    pub match_games: u64,
    pub params: Vec<Parameter>,
}

/// All that is kept of a game before the closing match.
#[derive(Serialize, Deserialize)]
pub(super) struct Trial {
    game: u64,
    score: i32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<Forfeit>,
}

/// The games so far, each under its index.
pub(super) struct Ledger {
    pub header: Header,
    pub trials: BTreeMap<u64, Trial>,
    pub closing: BTreeMap<u64, PlayedGame>,
}

impl Header {
    pub(super) fn check_same_run(&self, stored: &Self) -> Result<(), String> {
        ensure_same_settings(&stored.spsa, &self.spsa).map_err(|cause| cause.to_string())?;
        self.closing.check_same_match(&stored.closing)
    }

    fn parse(object: Value) -> Result<Self, String> {
        let version = object["spsa"]["version"].as_u64().ok_or(FOREIGN)?;
        ensure!(
            version == u64::from(VERSION),
            "format version {version}; this is version {VERSION}"
        );
        let header: Self = serde_json::from_value(object).map_err(|cause| cause.to_string())?;
        header.spsa.check()?;
        ensure!(header.closing.engines.len() == 2, "{FOREIGN}");
        Ok(header)
    }
}

impl SpsaSettings {
    pub(super) fn check(&self) -> Result<(), String> {
        const MOST_GAMES: u64 = 100_000_000;
        let is_sane = |games: u64| games.is_multiple_of(2) && games <= MOST_GAMES;
        ensure!(
            self.games > 0 && is_sane(self.games) && is_sane(self.match_games),
            "the games must be from 2 to {MOST_GAMES}"
        );
        Parameter::check_all(&self.params)
    }
}

impl Ledger {
    pub(super) fn new(header: Header) -> Self {
        Self { header, trials: BTreeMap::new(), closing: BTreeMap::new() }
    }

    /// The pairs before the closing match.
    pub(super) fn pairs(&self) -> u64 {
        self.header.spsa.games / 2
    }

    /// The games that are played, and all of them, the closing match included.
    pub(super) fn progress(&self) -> [u64; 2] {
        let SpsaSettings { games, match_games, .. } = self.header.spsa;
        [(self.trials.len() + self.closing.len()) as u64, games + match_games]
    }

    pub(super) fn has(&self, index: u64) -> bool {
        self.trials.contains_key(&index) || self.closing.contains_key(&index)
    }

    /// The wins of the first side of `pair` less its losses, once both games are played.
    pub(super) fn lead(&self, pair: u64) -> Option<i32> {
        let sign = |leg: u64| Some(self.trials.get(&(2 * pair + leg))?.score.signum());
        Some(sign(0)? - sign(1)?)
    }

    /// Takes in `game`, and gives its line.
    pub(super) fn add(&mut self, game: PlayedGame) -> String {
        let index = game.index();
        if index >= self.header.spsa.games {
            return line(self.closing.entry(index).or_insert(game));
        }
        let PlayedGame { game, score, forfeit, .. } = game;
        line(self.trials.entry(index).or_insert(Trial { game, score, forfeit }))
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = String> {
        let games = self.trials.values().map(line).chain(self.closing.values().map(line));
        [line(&self.header)].into_iter().chain(games)
    }

    /// Adds the file at `path` to the `ledger`, which its header starts if there is none. Gives
    /// the length of its whole lines: a kill may have cut the last one short.
    pub(super) fn read(ledger: &mut Option<Self>, path: &Path) -> Result<u64, String> {
        let mut file = BufReader::new(File::open(path).map_err(|cause| cause.to_string())?);
        let (mut text, mut length) = (Vec::new(), 0);
        for number in 1_u64.. {
            text.clear();
            let read = file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut text);
            let read = read.map_err(|cause| cause.to_string())? as u64;
            if !text.ends_with(b"\n") {
                let is_ours = |start: &&[u8]| start.iter().zip(&text).all(|(a, b)| a == b);
                let is_cut_short = read < LONGEST_LINE && LINE_STARTS.iter().any(is_ours);
                ensure!(is_cut_short, "line {number}: {FOREIGN}");
                break;
            }
            Self::add_line(ledger, &text, number == 1)
                .map_err(|cause| format!("line {number}: {cause}"))?;
            length += read;
        }
        Ok(length)
    }

    fn add_line(ledger: &mut Option<Self>, text: &[u8], is_first: bool) -> Result<(), String> {
        let object: Value = serde_json::from_slice(text).or(Err(FOREIGN))?;
        if is_first || object.get("spsa").is_some() {
            let header = Header::parse(object)?;
            let ledger = ledger.get_or_insert_with(|| Self::new(header.clone()));
            return ledger.header.check_same_run(&header);
        }
        let ledger = ledger.as_mut().ok_or(FOREIGN)?;
        let trial = Trial::deserialize(&object).or(Err(FOREIGN))?;
        let (number, [_, total]) = (trial.game, ledger.progress());
        ensure!((1..=total).contains(&number), "game {number} in a run of {total} games");
        if number <= ledger.header.spsa.games {
            ledger.trials.entry(number - 1).or_insert(trial);
        } else {
            let game = PlayedGame::deserialize(object).map_err(|cause| cause.to_string())?;
            game.record()?;
            ledger.add(game);
        }
        Ok(())
    }
}

pub(super) fn line(object: &impl Serialize) -> String {
    serde_json::to_string(object).expect("the keys are text") + "\n"
}
