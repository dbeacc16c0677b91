//! The options as text: the one table from which flags, UCI options and match words are made.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use super::error::OptionError;
use super::opening::BookChoice;
use super::options::{Algorithm, Options};
use crate::mcts::{Leaf, Policy};
use crate::search::Limits;

const THREADS: RangeInclusive<u64> = 1..=1024;
const HASH_MB: RangeInclusive<u64> = 1..=1 << 24;
const MULTIPV: RangeInclusive<u64> = 1..=Options::ALL_MOVES as u64;
const MOVE_OVERHEAD_MS: RangeInclusive<u64> = 0..=10_000;
/// Over thirty years, and far from where sums of times overflow.
const LONGEST_MOVE_TIME_MS: f64 = 1e12;

impl Options {
    /// Every option, in the order in which they are listed.
    pub const SPECS: &[OptionSpec] = &OPTION_SPECS;

    /// Sets the option with the flag or UCI name `name`, in any case.
    ///
    /// # Errors
    /// If there is no such option, or `value` does not suit it. Nothing is changed then.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        OptionSpec::named(name).ok_or_else(|| OptionError::Unknown(name.into()))?.apply(self, value)
    }

    /// Holds the fields to the ranges that [`set`](Self::set) allows.
    pub(super) fn check(&self) -> Result<(), OptionError> {
        let mut scratch = Self::default();
        OPTION_SPECS.iter().try_for_each(|spec| spec.apply(&mut scratch, &(spec.get)(self)))
    }
}

impl Limits {
    /// Sets the limit with the flag `name`: `depth`, `nodes`, or `movetime` in milliseconds.
    ///
    /// # Errors
    /// If there is no such limit, or `value` does not suit it. Nothing is changed then.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let text = value.trim();
        let (option, limits) = match name {
            "depth" => ("depth", whole(text, 1..=u32::MAX.into()).map(|it| self.depth(it as u32))),
            "nodes" => ("nodes", whole(text, 1..=u64::MAX).map(|count| self.nodes(count))),
            "movetime" => ("movetime", milliseconds(text).map(|time| self.move_time(time))),
            _ => return Err(OptionError::Unknown(name.into())),
        };
        *self =
            limits.map_err(|cause| OptionError::Invalid { option, value: value.into(), cause })?;
        Ok(())
    }
}

/// One of the [`Options`], described for every front end.
#[derive(Debug)]
pub struct OptionSpec {
    /// Its name as a flag and as a word of a match, without dashes before it.
    pub flag: &'static str,
    /// None if UCI does not list it.
    pub uci: Option<&'static str>,
    /// What a help text calls its value.
    pub placeholder: &'static str,
    /// One line for people.
    pub help: &'static str,
    /// The values that it takes.
    pub kind: OptionKind,
    /// The current value, in a form that `set` reads back.
    pub get: fn(&Options) -> String,
    set: fn(&mut Options, &str) -> Result<(), String>,
}

/// How a GUI can offer an option.
#[derive(Debug)]
pub enum OptionKind {
    /// A whole number in this range.
    Number(RangeInclusive<u64>),
    /// One of these names.
    Choice(&'static [&'static str]),
    /// Anything else.
    Text,
}

impl OptionSpec {
    /// The option with this flag or UCI name. Case, spaces, hyphens and underscores do not matter.
    pub fn named(name: &str) -> Option<&'static Self> {
        let letters = |text: &str| text.replace([' ', '-', '_'], "").to_ascii_lowercase();
        OPTION_SPECS.iter().find(|spec| letters(spec.flag) == letters(name))
    }

    fn apply(&self, options: &mut Options, value: &str) -> Result<(), OptionError> {
        let refusal =
            |cause| OptionError::Invalid { option: self.flag, value: value.into(), cause };
        (self.set)(options, value.trim()).map_err(refusal)
    }
}

static OPTION_SPECS: [OptionSpec; 18] = [
    OptionSpec {
        flag: "threads",
        uci: Some("Threads"),
        placeholder: "N",
        help: "Search threads",
        kind: OptionKind::Number(THREADS),
        get: |options| options.threads.to_string(),
        set: |options, text| whole(text, THREADS).map(|count| options.threads = count as usize),
    },
    OptionSpec {
        flag: "hash",
        uci: Some("Hash"),
        placeholder: "MB",
        help: "The most memory for the transposition table or the MCTS tree",
        kind: OptionKind::Number(HASH_MB),
        get: |options| options.hash_mb.to_string(),
        set: |options, text| whole(text, HASH_MB).map(|size| options.hash_mb = size as usize),
    },
    OptionSpec {
        flag: "confidence",
        uci: Some("Confidence"),
        placeholder: "P",
        help: "ProbCut's confidence, from 50 to 100; 100 prunes nothing",
        kind: OptionKind::Text,
        get: |options| options.confidence.to_string(),
        set: |options, text| parsed(text).map(|confidence| options.confidence = confidence),
    },
    OptionSpec {
        flag: "confidence-schedule",
        uci: Some("ConfidenceSchedule"),
        placeholder: "EMPTIES:P,...",
        help: "From that many empty squares on, that confidence, as in 60:65,40:73,28:90",
        kind: OptionKind::Text,
        get: |options| options.confidence_schedule.to_string(),
        set: |options, text| parsed(text).map(|schedule| options.confidence_schedule = schedule),
    },
    OptionSpec {
        flag: "endgame-confidence",
        uci: Some("EndgameConfidence"),
        placeholder: "P",
        help: "The confidence of searches that reach the end of the game",
        kind: OptionKind::Text,
        get: |options| or_auto(options.endgame_confidence),
        set: |options, text| unless_auto(text, parsed).map(|p| options.endgame_confidence = p),
    },
    OptionSpec {
        flag: "algorithm",
        uci: Some("Algorithm"),
        placeholder: "NAME",
        help: "The search algorithm",
        kind: OptionKind::Choice(Algorithm::NAMES),
        get: |options| options.algorithm.to_string(),
        set: |options, text| parsed(text).map(|algorithm| options.algorithm = algorithm),
    },
    OptionSpec {
        flag: "mcts-policy",
        uci: Some("MctsPolicy"),
        placeholder: "NAME",
        help: "How MCTS shares out its simulations",
        kind: OptionKind::Choice(Policy::NAMES),
        get: |options| options.mcts_policy.to_string(),
        set: |options, text| parsed(text).map(|policy| options.mcts_policy = policy),
    },
    OptionSpec {
        flag: "mcts-leaf",
        uci: Some("MctsLeaf"),
        placeholder: "NAME",
        help: "How MCTS values a leaf",
        kind: OptionKind::Choice(Leaf::NAMES),
        get: |options| options.mcts_leaf.to_string(),
        set: |options, text| parsed(text).map(|leaf| options.mcts_leaf = leaf),
    },
    OptionSpec {
        flag: "exploration",
        uci: Some("Exploration"),
        placeholder: "C",
        help: "The exploration constant of ucb1 and puct; auto suits it to the leaf",
        kind: OptionKind::Text,
        get: |options| or_auto(options.exploration),
        set: |options, text| {
            unless_auto(text, |text| real(text, 100.0))
                .map(|constant| options.exploration = constant)
        },
    },
    OptionSpec {
        flag: "multipv",
        uci: Some("MultiPV"),
        placeholder: "N|all",
        help: "How many of the best moves get a score",
        kind: OptionKind::Number(MULTIPV),
        get: |options| options.multipv.to_string(),
        set: |options, text| line_count(text).map(|count| options.multipv = count),
    },
    OptionSpec {
        flag: "seed",
        uci: Some("Seed"),
        placeholder: "N",
        help: "The seed of every random choice",
        kind: OptionKind::Text,
        get: |options| options.seed.to_string(),
        set: |options, text| whole(text, 0..=u64::MAX).map(|seed| options.seed = seed),
    },
    OptionSpec {
        flag: "weights",
        uci: Some("Weights"),
        placeholder: "FILE",
        help: "A weights file from `outflank train`",
        kind: OptionKind::Text,
        get: |options| {
            options.weights.as_ref().map_or("embedded".into(), |path| path.display().to_string())
        },
        set: |options, text| {
            let embedded = ["", "embedded", "<empty>"].contains(&text);
            options.weights = (!embedded).then(|| text.into());
            Ok(())
        },
    },
    OptionSpec {
        flag: "book",
        uci: Some("Book"),
        placeholder: "FILE",
        help: "The opening book, for play on a clock or from level 8 on: builtin, off or a file",
        kind: OptionKind::Text,
        get: |options| options.book.to_string(),
        set: |options, text| {
            options.book = BookChoice::named(text);
            Ok(())
        },
    },
    OptionSpec {
        flag: "kernel",
        uci: None,
        placeholder: "NAME",
        help: "The instruction set to use",
        kind: OptionKind::Choice(&["auto", "portable", "avx2", "avx512", "neon", "simd128"]),
        get: |options| options.kernel.to_string(),
        set: |options, text| parsed(text).map(|kernel| options.kernel = kernel),
    },
    OptionSpec {
        flag: "level",
        uci: Some("Level"),
        placeholder: "N",
        help: "Strength from 1 to 60, which caps a search; auto is 21 when nothing else limits it",
        kind: OptionKind::Number(1..=60),
        get: |options| or_auto(options.level),
        set: |options, text| unless_auto(text, parsed).map(|level| options.level = level),
    },
    OptionSpec {
        flag: "elo",
        // UCI has a pair of options for this, which its dialect keeps.
        uci: None,
        placeholder: "N",
        help: "Play at this rating, on a scale where a random mover is 0",
        kind: OptionKind::Text,
        get: |options| options.elo.map_or_else(|| "off".into(), |elo| elo.to_string()),
        set: |options, text| {
            let rating = (!text.eq_ignore_ascii_case("off")).then(|| parsed(text));
            rating.transpose().map(|elo| options.elo = elo)
        },
    },
    OptionSpec {
        flag: "max-loss",
        uci: Some("MaxLoss"),
        placeholder: "DISCS",
        help: "Play varied moves that lose at most this much; auto is 0 from level 5 on",
        kind: OptionKind::Text,
        get: |options| or_auto(options.max_loss),
        set: |options, text| {
            unless_auto(text, |text| real(text, 64.0)).map(|loss| options.max_loss = loss)
        },
    },
    OptionSpec {
        flag: "move-overhead",
        uci: Some("Move Overhead"),
        placeholder: "MS",
        help: "Time kept back for delays outside the engine",
        kind: OptionKind::Number(MOVE_OVERHEAD_MS),
        get: |options| options.move_overhead.as_millis().to_string(),
        set: |options, text| {
            whole(text, MOVE_OVERHEAD_MS)
                .map(|ms| options.move_overhead = Duration::from_millis(ms))
        },
    },
];

fn parsed<T: FromStr<Err: Display>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|cause: T::Err| cause.to_string())
}

fn whole(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number
        .ok_or_else(|| format!("expected a whole number from {} to {}", range.start(), range.end()))
}

fn milliseconds(text: &str) -> Result<Duration, String> {
    let count = real(text, LONGEST_MOVE_TIME_MS).map_err(|cause| cause + " milliseconds")?;
    Ok(Duration::from_secs_f64(count / 1000.0))
}

fn real(text: &str, highest: f64) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (0.0..=highest).contains(number));
    number.ok_or_else(|| format!("expected a number from 0 to {highest}"))
}

fn line_count(text: &str) -> Result<usize, String> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(Options::ALL_MOVES);
    }
    let count = text.parse::<usize>().ok().filter(|&count| count > 0);
    Ok(count.ok_or("expected a whole number from 1 up, or all")?.min(Options::ALL_MOVES))
}

fn unless_auto<T>(text: &str, read: fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
    if text.eq_ignore_ascii_case("auto") { Ok(None) } else { read(text).map(Some) }
}

fn or_auto(value: Option<impl Display>) -> String {
    value.map_or_else(|| "auto".into(), |value| value.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_option_reads_back_what_it_shows_under_both_names() {
        for spec in &OPTION_SPECS {
            let mut options = Options::default();
            let shown = (spec.get)(&options);
            options.set(spec.uci.unwrap_or(spec.flag), &shown).unwrap();
            assert_eq!((spec.get)(&options), shown);
            if let OptionKind::Choice(names) = spec.kind {
                for name in names {
                    options.set(spec.flag, name).unwrap();
                    assert_eq!((spec.get)(&options), *name);
                }
            }
        }
    }

    #[test]
    fn a_refused_value_changes_nothing() {
        let mut options = Options::default();
        for (name, value) in [("threads", "0"), ("exploration", "NaN"), ("colour", "red")] {
            assert!(options.set(name, value).unwrap_err().to_string().contains(name));
        }
        assert_eq!(options, Options::default());
    }
}
