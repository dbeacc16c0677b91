//! A match as it is asked for, and everything that is settled from that before the first game.

use std::path::Path;
use std::{fs, io};

use super::adaptive::with_dial;
use super::config::{EngineConfig, EngineProtocol, Words};
use super::context::EngineHistory;
use super::error::{MatchError, ensure};
use super::files::MatchFiles;
use super::format::{self, MatchSettings};
use super::openings;
use super::schedule::ScheduledGame;
use crate::board::{Game, Position};
use crate::engine::BookChoice;
use crate::eval::Weights;
use crate::shard::Shard;
use crate::stats::Sprt;

const DEFAULT_GAMES: u64 = 100;
/// A solve of more may take hours.
const MOST_ADJUDICATED_EMPTIES: u32 = 36;

/// A match to be [played](Self::play). Set the `engines`, and take the rest from the default.
#[derive(Clone, Debug, Default)]
pub struct Match {
    /// Two, or more for a round robin.
    pub engines: Vec<EngineConfig>,
    /// Whether only the first engine plays each of the others.
    pub gauntlet: bool,
    /// Whether to rate the only engine, against the [dial](crate::Elo) at about its own strength.
    /// The result then has its rating in place of its lead.
    pub adaptive: bool,
    /// The games of each pairing, two an opening. None is 100, or all openings under an SPRT.
    pub games: Option<u64>,
    /// None is the built-in list.
    pub openings: Option<Vec<Game>>,
    /// Decides the order of the openings and the engines' random choices.
    pub seed: u64,
    /// Ends a match of two engines once it has its answer.
    pub sprt: Option<Sprt>,
    /// With so many empty squares left, at most 36, a game ends with its exact score.
    pub adjudicate: Option<u32>,
    /// The part of the schedule to play.
    pub shard: Shard,
    /// How many games are played at the same time, if more than one.
    pub concurrency: usize,
    /// Where the games are kept.
    pub files: MatchFiles,
}

impl Match {
    fn check(&self, openings: &[Game]) -> Result<(), String> {
        if self.adaptive {
            ensure!(self.engines.len() == 1, "one engine is rated at a time; a match takes more");
            ensure!(self.shard == Shard::default(), "a rating cannot be sharded");
        } else {
            ensure!(self.engines.len() >= 2, "a match needs at least two engines");
        }
        ensure!(
            self.engines.len() <= format::MOST_ENGINES,
            "more than {} engines",
            format::MOST_ENGINES
        );
        ensure!(self.sprt.is_none() || self.engines.len() == 2, "an SPRT compares two engines");
        ensure!(!openings.is_empty(), "there is no opening");
        ensure!(
            self.adjudicate <= Some(MOST_ADJUDICATED_EMPTIES),
            "games can be adjudicated with at most {MOST_ADJUDICATED_EMPTIES} empty squares"
        );
        let is_over = |opening: &Game| opening.position().is_over();
        ensure!(!openings.iter().any(is_over), "an opening is a game that is already over");
        let speaks_gtp =
            |it: &EngineConfig| !it.is_built_in() && it.protocol == EngineProtocol::Gtp;
        let has_positions = openings.iter().any(|opening| opening.start() != Position::START);
        ensure!(
            !has_positions || !self.engines.iter().any(speaks_gtp),
            "GTP cannot set up a position: give the openings as moves, or use another protocol"
        );
        Ok(())
    }
}

pub(super) struct Plan {
    pub engines: Vec<EngineConfig>,
    /// One for each engine.
    pub histories: Vec<EngineHistory>,
    pub settings: MatchSettings,
    shard: Shard,
    /// In the order of play.
    pub openings: Vec<Game>,
}

impl Plan {
    pub(super) fn new(asked: &Match, mut warn: impl FnMut(&str)) -> Result<Self, MatchError> {
        let engines = with_distinct_names(match &asked.engines[..] {
            [engine] if asked.adaptive => with_dial(engine),
            engines => engines.into(),
        });
        EngineConfig::idle_words(&asked.engines).iter().for_each(|text| warn(text));
        let mut openings = asked.openings.clone().unwrap_or_else(openings::built_in);
        asked.check(&openings).map_err(MatchError::Config)?;
        if let repeats @ 1.. = openings::drop_repeats(&mut openings) {
            warn(&format!("left out {repeats} openings that repeat an earlier position"));
        }

        let count = openings.len() as u64;
        let games =
            asked.games.unwrap_or(if asked.sprt.is_some() { 2 * count } else { DEFAULT_GAMES });
        let pairs = games.div_ceil(2);
        if games != 2 * pairs {
            warn(&format!("playing {} games, since each opening is played twice", 2 * pairs));
        }
        if pairs > count {
            warn(&format!("{pairs} pairs of games from {count} openings: games may repeat"));
        }
        let is_embedded = |it: &EngineConfig| it.is_built_in() && it.options.weights.is_none();
        let settings = MatchSettings {
            version: format::VERSION,
            program: env!("CARGO_PKG_VERSION").into(),
            weights: engines
                .iter()
                .any(is_embedded)
                .then(|| format!("{:08x}", Weights::embedded().checksum())),
            engines: engines.iter().map(describe).collect::<Result<_, _>>()?,
            openings: fingerprint(&openings),
            seed: asked.seed,
            games: 2 * pairs,
            sprt: asked.sprt,
            adjudicate: asked.adjudicate,
            adaptive: asked.adaptive,
            // Two engines play the same games either way.
            gauntlet: asked.gauntlet && engines.len() > 2,
        };
        let histories = engines.iter().map(|_| EngineHistory::default()).collect();
        let openings = shuffled(openings, asked.seed);
        Ok(Self { engines, histories, settings, shard: asked.shard, openings })
    }

    /// The games of this shard, in order.
    pub(super) fn games(&self) -> impl Iterator<Item = ScheduledGame> {
        let schedule = self.settings.schedule();
        let all = (0..schedule.len()).map(move |index| schedule.game(index));
        all.filter(|game| game.is_in(self.shard))
    }

    pub(super) fn opening(&self, round: u64) -> &Game {
        &self.openings[(round % self.openings.len() as u64) as usize]
    }

    /// The same for both games of a pair and for equal engines, which therefore finish level.
    pub(super) fn seed(&self, round: u64, engine: &EngineConfig) -> u64 {
        mix(mix(self.settings.seed, engine.options.seed), round)
    }
}

fn with_distinct_names(mut engines: Vec<EngineConfig>) -> Vec<EngineConfig> {
    for index in 0..engines.len() {
        while engines[..index].iter().any(|earlier| earlier.name == engines[index].name) {
            engines[index].name += &format!(" #{}", index + 1);
        }
    }
    engines
}

/// The engine's words, and the checksums of its weights and book, whose names may be reused.
fn describe(engine: &EngineConfig) -> Result<Words, MatchError> {
    let sum_of = |path: &Path| {
        // A device may have no end, and a pipe can be read only once.
        let read = |found: fs::Metadata| {
            if found.is_file() { fs::read(path) } else { Err(io::Error::other("it is not a file")) }
        };
        let bytes = fs::metadata(path).and_then(read).map_err(|cause| {
            MatchError::Engine(
                engine.name.clone(),
                format!("cannot read {}: {cause}", path.display()),
            )
        });
        bytes.map(|bytes| checksum(&bytes))
    };
    let weights = if engine.is_built_in() {
        engine.options.weights.as_deref().map(sum_of).transpose()?
    } else {
        // An outside engine may run on another machine, or mean no file by the word.
        engine.outside_weights().and_then(|path| sum_of(&path).ok())
    };
    let mut words = engine.words.clone();
    words.insert("name".into(), engine.name.clone());
    words.extend(weights.map(|sum| (format::WEIGHTS_CHECKSUM.into(), sum)));
    if let (true, BookChoice::File(path)) = (engine.is_built_in(), &engine.options.book) {
        words.insert("book-checksum".into(), sum_of(path)?);
    }
    Ok(words)
}

fn fingerprint(openings: &[Game]) -> String {
    let text: String = openings.iter().map(|game| format!("{} {game}\n", game.start())).collect();
    checksum(text.as_bytes())
}

/// Any file that ends in its own CRC has one and the same CRC, so the bytes go in backwards.
fn checksum(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(&bytes.iter().rev().copied().collect::<Vec<_>>()))
}

/// The order is ours and not a library's, so that a seed means the same in every version.
fn shuffled(openings: Vec<Game>, seed: u64) -> Vec<Game> {
    let mut keyed: Vec<_> = (0..).map(|index| mix(seed, index)).zip(openings).collect();
    keyed.sort_by_key(|&(key, _)| key);
    keyed.into_iter().map(|(_, opening)| opening).collect()
}

/// Output number `index` of a SplitMix64 generator whose start is scrambled from `seed`.
pub(super) fn mix(seed: u64, index: u64) -> u64 {
    const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
    let scramble = |mut bits: u64| {
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    };
    scramble(scramble(seed).wrapping_add(index.wrapping_add(1).wrapping_mul(STEP)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_engine_gets_a_name_of_its_own() {
        let words = ["", "", "depth=2", "cmd='/bin/rhino -m 3' proto=gtp", "name=outflank"];
        let engines = with_distinct_names(words.map(|text| text.parse().unwrap()).into());
        let names: Vec<_> = engines.iter().map(|engine| &engine.name).collect();
        assert_eq!(names, ["outflank", "outflank #2", "depth=2", "rhino", "outflank #5"]);
    }
}
