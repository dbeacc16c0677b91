//! Everything that is settled before the first game.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};

use super::args::Args;
use super::entrant::{Entrant, Protocol, Words};
use super::journal::{self, Settings};
use super::openings;
use super::schedule::{Fixture, Schedule};
use super::stats::Sprt;
use crate::Shard;
use crate::board::{Game, Position};
use crate::cli::output::{UsageError, warn};
use crate::engine::BookChoice;

const DEFAULT_GAMES: u64 = 100;
const BOOK_CHECKSUM: &str = "book-checksum";

pub(super) struct Plan {
    pub entrants: Vec<Entrant>,
    pub settings: Settings,
    pub shard: Shard,
    /// In the order of play.
    openings: Vec<Game>,
    schedule: Schedule,
}

impl Plan {
    pub(super) fn new(args: &Args) -> anyhow::Result<Self> {
        let entrants = Entrant::all(&args.engines.0, &args.each).map_err(wrong_usage)?;
        Entrant::idle_words(&entrants).iter().for_each(warn);
        let sprt = sprt(args).map_err(wrong_usage)?;
        let openings = match &args.openings[..] {
            [] => openings::built_in(),
            files => openings::read(args.text.open(files)?)?,
        };
        check_gtp_can_start_from(&openings, &entrants).map_err(wrong_usage)?;

        let usual_games = if sprt.is_some() { 2 * openings.len() as u64 } else { DEFAULT_GAMES };
        let settings = Settings {
            version: journal::VERSION,
            program: env!("CARGO_PKG_VERSION").into(),
            engines: entrants.iter().map(describe).collect::<Result<_, _>>()?,
            openings: fingerprint(&openings),
            seed: args.seed,
            games: whole_pairs(args.games.unwrap_or(usual_games), openings.len()),
            sprt,
            // Two engines play the same games either way.
            gauntlet: args.gauntlet && entrants.len() > 2,
        };
        Ok(Self {
            entrants,
            shard: args.shard.unwrap_or_default(),
            openings: shuffled(openings, args.seed),
            schedule: settings.schedule(),
            settings,
        })
    }

    /// The games of this shard, in order.
    pub(super) fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        let all = (0..self.schedule.len()).map(|index| self.schedule.fixture(index));
        all.filter(|fixture| fixture.is_in(self.shard))
    }

    pub(super) fn opening(&self, fixture: Fixture) -> &Game {
        &self.openings[(fixture.round % self.openings.len() as u64) as usize]
    }

    /// The same for both games of a pair and for equal engines, which therefore finish level.
    pub(super) fn seed(&self, fixture: Fixture, entrant: &Entrant) -> u64 {
        mix(mix(self.settings.seed, entrant.options.seed), fixture.round)
    }
}

fn wrong_usage(error: anyhow::Error) -> UsageError {
    UsageError(format!("{error:#}"))
}

fn sprt(args: &Args) -> anyhow::Result<Option<Sprt>> {
    let Some(&[elo0, elo1]) = args.sprt.as_deref() else { return Ok(None) };
    ensure!(args.engines.0.len() == 2, "--sprt compares two engines, not more");
    Sprt::new(elo0, elo1, args.alpha, args.beta).map(Some)
}

fn check_gtp_can_start_from(openings: &[Game], entrants: &[Entrant]) -> anyhow::Result<()> {
    let speaks_gtp =
        |entrant: &Entrant| !entrant.is_built_in() && entrant.protocol == Protocol::Gtp;
    let has_positions = openings.iter().any(|opening| opening.start() != Position::START);
    ensure!(
        !has_positions || !entrants.iter().any(speaks_gtp),
        "GTP cannot set up a position: give the openings as moves, or use another protocol"
    );
    Ok(())
}

fn whole_pairs(games: u64, openings: usize) -> u64 {
    let pairs = games.div_ceil(2);
    if games != 2 * pairs {
        warn(format_args!("playing {} games, since each opening is played twice", 2 * pairs));
    }
    if pairs > openings as u64 {
        warn(format_args!("{pairs} pairs of games from {openings} openings: games may repeat"));
    }
    2 * pairs
}

/// The entrant's words, and the checksums of its weights and book, whose names may be reused.
fn describe(entrant: &Entrant) -> anyhow::Result<Words> {
    let mut words = entrant.words.clone();
    words.insert("name".into(), entrant.name.clone());
    let weights = if entrant.is_built_in() {
        let read =
            |path| fs::read(path).with_context(|| format!("cannot read {}", Path::display(path)));
        entrant.options.weights.as_deref().map(read).transpose()?
    } else {
        // An outside engine may run on another machine, or mean no file by the word.
        entrant.outside_weights().and_then(|path| fs::read(path).ok())
    };
    words.extend(weights.map(|bytes| (journal::WEIGHTS_CHECKSUM.into(), checksum(&bytes))));
    if let (true, BookChoice::File(path)) = (entrant.is_built_in(), &entrant.options.book) {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        words.insert(BOOK_CHECKSUM.into(), checksum(&bytes));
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
fn mix(seed: u64, index: u64) -> u64 {
    const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
    let scramble = |mut bits: u64| {
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    };
    scramble(scramble(seed).wrapping_add(index.wrapping_add(1).wrapping_mul(STEP)))
}
