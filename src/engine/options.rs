//! The engine's options, and the one table from which flags, UCI options and match words are made.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::ValueEnum;

use crate::kernel::KernelChoice;
use crate::mcts::{Leaf, Policy};
use crate::score::{Confidence, Estimate};
use crate::search::Level;

const THREADS: RangeInclusive<u64> = 1..=1024;
const HASH_MB: RangeInclusive<u64> = 1..=1 << 24;
const MULTIPV: RangeInclusive<u64> = 1..=Options::ALL_MOVES as u64;
const MOVE_OVERHEAD_MS: RangeInclusive<u64> = 0..=10_000;

/// How an [`Engine`](super::Engine) searches. Options have the names of the program's flags.
///
/// ```
/// let mut options = outflank::Options::default();
/// options.set("threads", "2")?;
/// options.set("confidence", "96.5")?;
/// assert!(options.set("confidence", "101").is_err());
/// # Ok::<(), outflank::OptionError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub(crate) threads: usize,
    pub(crate) hash_mb: usize,
    pub(crate) confidence: Confidence,
    /// None leaves the choice to the limits.
    pub(crate) endgame_confidence: Option<Confidence>,
    pub(crate) algorithm: Algorithm,
    pub(crate) mcts_policy: Policy,
    pub(crate) mcts_leaf: Leaf,
    pub(crate) exploration: f64,
    pub(crate) multipv: usize,
    pub(crate) seed: u64,
    /// None is the embedded weights.
    pub(crate) weights: Option<PathBuf>,
    pub(crate) kernel: KernelChoice,
    /// None is [`Level::DEFAULT`].
    pub(crate) level: Option<Level>,
    /// None leaves the choice to the level.
    pub(crate) max_loss: Option<Estimate>,
    pub(crate) move_overhead: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Algorithm {
    Alphabeta,
    Mcts,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: 1,
            hash_mb: 128,
            confidence: Confidence::DEFAULT,
            endgame_confidence: None,
            algorithm: Algorithm::Alphabeta,
            mcts_policy: Policy::Ucb1,
            mcts_leaf: Leaf::Playout,
            exploration: std::f64::consts::SQRT_2,
            multipv: 1,
            seed: 1,
            weights: None,
            kernel: KernelChoice::Auto,
            level: None,
            max_loss: None,
            move_overhead: Duration::from_millis(30),
        }
    }
}

impl Options {
    /// A `multipv` that covers every move of any position.
    pub(crate) const ALL_MOVES: usize = 64;

    /// The defaults of the commands that have the machine to themselves.
    pub(crate) fn on_all_cores() -> Self {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        Self { threads, ..Self::default() }
    }

    /// Sets the option with the flag or UCI name `name`, in any case.
    ///
    /// # Errors
    /// If there is no such option, or `value` does not suit it. Nothing is changed then.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let spec = OptionSpec::named(name)
            .ok_or_else(|| OptionError(format!("unknown option {name:?}")))?;
        (spec.set)(self, value.trim())
            .map_err(|cause| OptionError(format!("{} {value:?}: {cause}", spec.flag)))
    }
}

/// An unknown option, or a value that does not suit it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OptionError(String);

/// One option, described for every front end.
pub(crate) struct OptionSpec {
    pub flag: &'static str,
    /// None for an option that UCI does not list.
    pub uci: Option<&'static str>,
    pub placeholder: &'static str,
    pub help: &'static str,
    pub kind: OptionKind,
    /// The current value, in a form that `set` reads back.
    pub get: fn(&Options) -> String,
    set: fn(&mut Options, &str) -> Result<(), String>,
}

pub(crate) enum OptionKind {
    Number(RangeInclusive<u64>),
    Choice(&'static [&'static str]),
    Text,
}

impl OptionSpec {
    /// Case, spaces, hyphens and underscores do not matter.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        let letters = |text: &str| text.replace([' ', '-', '_'], "").to_ascii_lowercase();
        OPTION_SPECS.iter().find(|spec| letters(spec.flag) == letters(name))
    }
}

pub(crate) static OPTION_SPECS: [OptionSpec; 15] = [
    OptionSpec {
        flag: "threads",
        uci: Some("Threads"),
        placeholder: "N",
        help: "Search threads [default: 1 under a protocol or in a match, else all cores]",
        kind: OptionKind::Number(THREADS),
        get: |options| options.threads.to_string(),
        set: |options, text| whole(text, THREADS).map(|count| options.threads = count as usize),
    },
    OptionSpec {
        flag: "hash",
        uci: Some("Hash"),
        placeholder: "MB",
        help: "Memory for the transposition table or the MCTS tree [default: 128]",
        kind: OptionKind::Number(HASH_MB),
        get: |options| options.hash_mb.to_string(),
        set: |options, text| whole(text, HASH_MB).map(|size| options.hash_mb = size as usize),
    },
    OptionSpec {
        flag: "confidence",
        uci: Some("Confidence"),
        placeholder: "P",
        help: "ProbCut's confidence, from 50 to 100; 100 prunes nothing [default: 73]",
        kind: OptionKind::Text,
        get: |options| options.confidence.to_string(),
        set: |options, text| parsed(text).map(|confidence| options.confidence = confidence),
    },
    OptionSpec {
        flag: "endgame-confidence",
        uci: Some("EndgameConfidence"),
        placeholder: "P",
        help: "The confidence of searches that reach the end of the game [default: auto]",
        kind: OptionKind::Text,
        get: |options| or_auto(options.endgame_confidence),
        set: |options, text| unless_auto(text, parsed).map(|p| options.endgame_confidence = p),
    },
    OptionSpec {
        flag: "algorithm",
        uci: Some("Algorithm"),
        placeholder: "NAME",
        help: "The search algorithm [default: alphabeta]",
        kind: OptionKind::Choice(&["alphabeta", "mcts"]),
        get: |options| name_of(&options.algorithm),
        set: |options, text| chosen(text).map(|algorithm| options.algorithm = algorithm),
    },
    OptionSpec {
        flag: "mcts-policy",
        uci: Some("MctsPolicy"),
        placeholder: "NAME",
        help: "How MCTS shares out its simulations [default: ucb1]",
        kind: OptionKind::Choice(&["ucb1", "ucb1-tuned", "flat"]),
        get: |options| name_of(&options.mcts_policy),
        set: |options, text| chosen(text).map(|policy| options.mcts_policy = policy),
    },
    OptionSpec {
        flag: "mcts-leaf",
        uci: Some("MctsLeaf"),
        placeholder: "NAME",
        help: "How MCTS values a leaf [default: playout]",
        kind: OptionKind::Choice(&["playout", "eval"]),
        get: |options| name_of(&options.mcts_leaf),
        set: |options, text| chosen(text).map(|leaf| options.mcts_leaf = leaf),
    },
    OptionSpec {
        flag: "exploration",
        uci: Some("Exploration"),
        placeholder: "C",
        help: "The exploration constant of ucb1 [default: the square root of 2]",
        kind: OptionKind::Text,
        get: |options| options.exploration.to_string(),
        set: |options, text| real(text, 100.0).map(|constant| options.exploration = constant),
    },
    OptionSpec {
        flag: "multipv",
        uci: Some("MultiPV"),
        placeholder: "N|all",
        help: "How many of the best moves get a score [default: 1]",
        kind: OptionKind::Number(MULTIPV),
        get: |options| options.multipv.to_string(),
        set: |options, text| line_count(text).map(|count| options.multipv = count),
    },
    OptionSpec {
        flag: "seed",
        uci: Some("Seed"),
        placeholder: "N",
        help: "The seed of every random choice [default: 1]",
        kind: OptionKind::Text,
        get: |options| options.seed.to_string(),
        set: |options, text| whole(text, 0..=u64::MAX).map(|seed| options.seed = seed),
    },
    OptionSpec {
        flag: "weights",
        uci: Some("Weights"),
        placeholder: "FILE",
        help: "A weights file from `outflank train` [default: embedded]",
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
        flag: "kernel",
        uci: None,
        placeholder: "NAME",
        help: "The instruction set to use [default: auto]",
        kind: OptionKind::Choice(&["auto", "portable", "avx2", "avx512"]),
        get: |options| options.kernel.to_string(),
        set: |options, text| parsed(text).map(|kernel| options.kernel = kernel),
    },
    OptionSpec {
        flag: "level",
        uci: Some("Level"),
        placeholder: "N",
        help: "Strength from 1 to 60, used when nothing else limits a search [default: 21]",
        kind: OptionKind::Number(1..=60),
        get: |options| options.level.unwrap_or(Level::DEFAULT).to_string(),
        set: |options, text| parsed(text).map(|level| options.level = Some(level)),
    },
    OptionSpec {
        flag: "max-loss",
        uci: Some("MaxLoss"),
        placeholder: "DISCS",
        help: "Play varied moves that lose at most this much [default: auto, 0 from level 5 on]",
        kind: OptionKind::Text,
        get: |options| or_auto(options.max_loss.map(Estimate::as_discs)),
        set: |options, text| {
            unless_auto(text, |text| real(text, 64.0))
                .map(|loss| options.max_loss = loss.map(Estimate::from_discs))
        },
    },
    OptionSpec {
        flag: "move-overhead",
        uci: Some("Move Overhead"),
        placeholder: "MS",
        help: "Time kept back on a clock for delays outside the engine [default: 30]",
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

fn chosen<T: ValueEnum>(text: &str) -> Result<T, String> {
    T::from_str(text, true).map_err(|_| {
        let names: Vec<_> = T::value_variants().iter().map(name_of).collect();
        format!("expected one of {}", names.join(", "))
    })
}

fn name_of(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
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
